//! Wording for messages, and for users' text in them.

/// The start of a user's text, in quotes, for a message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let start: String = text.chars().take(SHOWN).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    let advice = if text.contains(char::REPLACEMENT_CHARACTER) {
        " (save the file as UTF-8)"
    } else {
        ""
    };
    format!("'{}{more}'{advice}", printable(&start))
}

/// Whether the name is `all`, which selects every value in a list.
pub fn is_all(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("all")
}

/// "a", "a and b", "a, b and c".
pub fn enumerated(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// "1 square", "2 squares".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", noun_for(count, noun))
}

/// Returns the noun, in the plural unless the count is 1.
pub fn noun_for(count: usize, noun: &str) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns the text with control characters spelled out, so that it cannot break a line or control
/// a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}

/// Removes the middle of a text that has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let letters = Vec::from_iter(text.chars());
    let half = most.saturating_sub(3) / 2;
    if letters.len() > most {
        [
            &letters[..half],
            &['.'; 3],
            &letters[letters.len() - half..],
        ]
        .concat()
        .into_iter()
        .collect()
    } else {
        text.to_owned()
    }
}

/// Whether the character is a letter, or replaces a byte that was not UTF-8. Inside a word, such a
/// byte is nearly always a letter.
pub(crate) fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER
}

/// The width of the terminal that output is laid out for.
pub const WIDTH: usize = 100;

/// Wraps the text to fit the terminal. A word that is too long, such as a path, stays whole so that
/// it can be copied.
pub fn wrapped(text: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent("  ")
        .break_words(false);
    textwrap::fill(
        text,
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    ) + "\n"
}

/// The text as a sentence: a capital first, and a full stop.
pub fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .chain(['.'])
        .collect()
}

/// Quotes a user's text as one shell word that no program will mistake for a flag.
pub fn as_word(text: &str) -> String {
    let text = if text.starts_with('-') && text != "-" {
        format!("./{text}")
    } else {
        text.to_owned()
    };
    // shlex would also quote the commas of every square.
    if text
        .chars()
        .all(|sign| sign.is_ascii_alphanumeric() || ",.-/_".contains(sign))
        && !text.is_empty()
    {
        text
    } else {
        shlex::try_quote(&text).map_or_else(|_| "FILE".to_owned(), Into::into)
    }
}

/// "2 GB" or "500 MB".
pub fn memory_in_words(bytes: u64) -> String {
    if bytes.is_multiple_of(1_000_000_000) {
        format!("{} GB", bytes / 1_000_000_000)
    } else {
        format!("{} MB", bytes / 1_000_000)
    }
}
