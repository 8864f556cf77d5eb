//! The text of a MiniZinc model or an ASP program, cut into words and statements so that we can
//! edit it.

use std::ops::Range;

use super::model::SizeConstant;

pub(super) struct ModelText {
    text: String,
    /// The text with spaces in place of its comments and strings. A position is the same in both.
    code: String,
}

impl ModelText {
    /// A comment goes from `%` to the end of the line, or from `open` to `close`.
    pub(super) fn new(text: String, open: &str, close: &str) -> Self {
        let mut code = String::new();
        while let Some(sign) = text[code.len()..].chars().next() {
            let rest = &text[code.len()..];
            let length = if rest.starts_with(open) {
                rest.find(close).map(|end| end + close.len())
            } else if sign == '%' {
                rest.find('\n')
            } else if sign == '"' {
                string_length(rest)
            } else {
                code.push(sign);
                continue;
            };
            code.extend(std::iter::repeat_n(' ', length.unwrap_or(rest.len())));
        }
        Self { text, code }
    }

    pub(super) fn code(&self) -> &str {
        &self.code
    }

    /// The names and numbers in a part of the code, each with its position.
    pub(super) fn words(&self, part: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        let words = self.code[part].split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        words
            .filter(|word| !word.is_empty())
            .map(|word| (word.as_ptr().addr() - self.code.as_ptr().addr(), word))
    }

    /// Returns each statement, from its first character up to and including `end`. An `end` inside
    /// brackets does not end a statement, and neither do the two dots of a range.
    pub(super) fn statements(&self, end: u8) -> Vec<Range<usize>> {
        let bytes = self.code.as_bytes();
        let mut statements = Vec::new();
        let mut start = None;
        let mut depth = 0_usize;
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ if byte.is_ascii_whitespace() => continue,
                _ => {}
            }
            let first = *start.get_or_insert(at);
            let is_doubled = bytes.get(at + 1) == Some(&end) || bytes[..at].last() == Some(&end);
            if byte == end && depth == 0 && (end != b'.' || !is_doubled) {
                statements.push(first..at + 1);
                start = None;
            }
        }
        statements.extend(start.map(|first| first..bytes.len()));
        statements
    }

    /// The constant `name`, to which the model gives the number that starts at `start`.
    pub(super) fn constant_with_value(
        &self,
        name: &str,
        start: usize,
        number: &str,
    ) -> SizeConstant {
        let copies = self
            .words(0..self.code.len())
            .filter(|&(_, word)| word == number);
        SizeConstant {
            name: name.to_owned(),
            value_at: Some(start..start + number.len()),
            is_repeated: copies.count() > 1,
        }
    }

    /// The text with some parts replaced. The parts must not overlap. Every line keeps its number.
    pub(super) fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> String {
        edits.sort_by_key(|(part, _)| part.start);
        let mut edited = String::new();
        let mut copied = 0;
        for (part, replacement) in edits {
            edited += &self.text[copied..part.start];
            edited += &replacement;
            edited.extend(self.text[part.clone()].matches('\n'));
            copied = part.end;
        }
        edited + &self.text[copied..]
    }
}

/// The length of the string that `text` starts with, if it is closed.
fn string_length(text: &str) -> Option<usize> {
    let mut signs = text.char_indices().skip(1);
    loop {
        match signs.next()? {
            (at, '"') => return Some(at + 1),
            (_, '\\') => _ = signs.next(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_ranges_end_no_statement() {
        let text = ModelText::new(
            "a(1..n). % b.\n%* c. *% d(\"\\\".\") :- e(X), X = 1..2.".into(),
            "%*",
            "*%",
        );
        let statements: Vec<&str> = text
            .statements(b'.')
            .into_iter()
            .map(|part| &text.text[part])
            .collect();
        assert_eq!(statements, ["a(1..n).", "d(\"\\\".\") :- e(X), X = 1..2."]);
    }
}
