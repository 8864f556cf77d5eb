//! The S-expressions of SMT-LIB, one level at a time, so that nesting has no limit.

use std::collections::BTreeMap;

/// Returns the atoms and lists of a text, without its comments. Returns `None` if a bracket or a
/// quote is not closed.
pub fn forms(text: &str) -> Option<Vec<&str>> {
    let mut forms = Vec::new();
    let mut depth = 0_usize;
    let mut start = 0;
    let mut at = 0;
    while let Some(sign) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_end = |sign: char| sign.is_whitespace() || "();|\"".contains(sign);
        let length = match sign {
            ';' => rest.find('\n').unwrap_or(rest.len()),
            '|' | '"' => rest[1..].find(sign)? + 2,
            _ if is_end(sign) => sign.len_utf8(),
            _ => rest.find(is_end).unwrap_or(rest.len()),
        };
        if depth == 0 {
            start = at;
        }
        depth = (depth + usize::from(sign == '(')).checked_sub(usize::from(sign == ')'))?;
        at += length;
        if depth == 0 && sign != ';' && !sign.is_whitespace() {
            forms.push(&text[start..at]);
        }
    }
    (depth == 0).then_some(forms)
}

/// The members of a list. An atom has none.
pub fn members(form: &str) -> Vec<&str> {
    let inner = form
        .strip_prefix('(')
        .and_then(|form| form.strip_suffix(')'));
    inner.and_then(forms).unwrap_or_default()
}

/// Variables whose names differ only in their numbers, such as `q1` to `q8`, or `x_1_1` to `x_8_8`.
pub struct Series<T> {
    /// The name, with `#` in place of each number.
    pub(crate) name: String,
    /// The variables, in the order of their numbers.
    pub members: Vec<T>,
    /// Whether there is one number, and it goes up by one.
    pub is_consecutive: bool,
}

pub fn series<'a, T>(variables: impl IntoIterator<Item = (&'a str, T)>) -> Vec<Series<T>> {
    let mut by_name: BTreeMap<String, BTreeMap<Vec<u32>, T>> = BTreeMap::new();
    for (name, value) in variables {
        let words = name
            .split(|sign: char| sign.is_ascii_digit())
            .filter(|word| !word.is_empty());
        let numbers = name.split(|sign: char| !sign.is_ascii_digit());
        let numbers: Vec<u32> = numbers.filter_map(|number| number.parse().ok()).collect();
        if !numbers.is_empty() {
            let name = Vec::from_iter(words).join("#")
                + if name.ends_with(char::is_numeric) {
                    "#"
                } else {
                    ""
                };
            by_name.entry(name).or_default().insert(numbers, value);
        }
    }
    let one = |(name, members): (String, BTreeMap<Vec<u32>, T>)| {
        let mut neighbours = members.keys().zip(members.keys().skip(1));
        Series {
            name,
            is_consecutive: neighbours.all(|(a, b)| a.len() == 1 && b[0] - a[0] == 1),
            members: members.into_values().collect(),
        }
    };
    by_name.into_iter().map(one).collect()
}
