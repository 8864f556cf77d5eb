//! Removes from the user's command the options that `mark` sets itself, because solvers reject a
//! repeated option.

/// Removes the options with these names, which take no value or have it joined on, as in
/// `--quiet=1` or `-V0`.
pub(super) fn remove_switches(command: &mut Vec<String>, names: &[&str]) {
    command.retain(|word| {
        !names.iter().any(|name| {
            joined_value(word, name).is_some_and(|value| {
                value.is_empty() || value.starts_with(|sign: char| sign.is_ascii_digit())
            })
        })
    });
}

/// Removes the options with these names, which take a value, and returns their values.
pub(super) fn take_values(command: &mut Vec<String>, names: &[&str]) -> Vec<String> {
    let mut values = Vec::new();
    let mut words = std::mem::take(command).into_iter();
    while let Some(word) = words.next() {
        match names.iter().find_map(|name| joined_value(&word, name)) {
            Some("") => values.extend(words.next()),
            Some(value) => values.push(value.to_owned()),
            None => command.push(word),
        }
    }
    values
}

/// Splits settings such as `n = 8` into a name and a value.
pub(super) fn assignments<'a>(settings: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    let pairs = settings.filter_map(|setting| setting.split_once('='));
    pairs
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .collect()
}

/// What follows the name in `word`, if the word is this option.
fn joined_value<'a>(word: &'a str, name: &str) -> Option<&'a str> {
    let rest = word.strip_prefix(name)?;
    if rest.is_empty() || !name.starts_with("--") {
        Some(rest)
    } else {
        rest.strip_prefix('=')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_found_in_every_spelling() {
        let line = "clingo -c n=4 -cm=5 --const=k=6 --constant --quiet=1 -q -V0 -t 2";
        let mut command: Vec<String> = line.split(' ').map(str::to_owned).collect();
        assert_eq!(
            take_values(&mut command, &["-c", "--const"]),
            ["n=4", "m=5", "k=6"]
        );
        remove_switches(&mut command, &["-q", "--quiet", "-V"]);
        assert_eq!(command.join(" "), "clingo --constant -t 2");
    }
}
