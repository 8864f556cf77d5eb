//! Small helpers for messages, and for users' text in them.

/// The start of a user's text, in quotes, for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let start: String = text.chars().take(SHOWN).collect();
    format!("'{}{}'", printable(&start), if start.len() < text.len() { "..." } else { "" })
}

/// "1 square", "2 squares".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", noun_for(count, noun))
}

/// The noun, in the plural unless there is one.
pub(crate) fn noun_for(count: usize, noun: &str) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

/// The text with control characters spelled out, so that it cannot break a line or steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown
}
