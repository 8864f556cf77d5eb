//! Cuts what people and programs print into numbers, words and brackets.

use super::typed::TIMES;
use crate::problem::BoardSize;
use crate::words::is_letter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Number(u32),
    /// Letters, or anything else that is clearly not a coordinate, such as a date or `0.3s`.
    Word,
    /// A number that is not a whole number, such as `-1` or `1.5`.
    Odd,
    /// `=`, `:` or an arrow.
    Is,
    Open,
    Close,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    pub(super) line: usize,
    /// Whether this token follows the previous one directly, or after an underscore.
    pub(super) is_joined: bool,
}

impl Token<'_> {
    pub(super) fn number(&self) -> Option<u32> {
        if let TokenKind::Number(value) = self.kind {
            Some(value)
        } else {
            None
        }
    }

    /// The two numbers of `8x2`.
    pub(super) fn shape(&self) -> Option<BoardSize> {
        let (rows, cols) = self.text.split_once(TIMES)?;
        let side = |digits: &str| digits.parse().ok().filter(|&side| side > 0);
        Some(BoardSize {
            rows: side(rows)?,
            cols: side(cols)?,
        })
    }

    pub(super) fn is_word(&self, words: &[&str]) -> bool {
        self.kind == TokenKind::Word
            && words
                .iter()
                .any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

/// A position in the text. It is cheap to copy, so a parser can try one interpretation and go back.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    pub(super) rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(line: usize, text: &'a str) -> Self {
        Self { rest: text, line }
    }

    pub(super) fn peek(&self) -> Option<Token<'a>> {
        { *self }.next()
    }

    /// Advances only if `read` finds what it is looking for.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    pub(super) fn take_if(
        &mut self,
        is_wanted: impl FnOnce(&Token<'a>) -> bool,
    ) -> Option<Token<'a>> {
        self.attempt(|ahead| ahead.next().filter(is_wanted))
    }

    pub(super) fn a(&mut self, kind: TokenKind) -> Option<Token<'a>> {
        self.take_if(|token| token.kind == kind)
    }

    pub(super) fn word(&mut self, words: &[&str]) -> Option<Token<'a>> {
        self.take_if(|token| token.is_word(words))
    }

    pub(super) fn number(&mut self) -> Option<u32> {
        self.attempt(|ahead| ahead.next()?.number())
    }

    /// Reads a number that is followed by another number, and so cannot be part of a phrase. Long
    /// lists consist almost entirely of such numbers, so this is a fast path.
    pub(super) fn number_amid_numbers(&mut self, most_digits: usize) -> Option<u32> {
        let start = self.rest.trim_start_matches([' ', ',', '\t']);
        let rest = start.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let digits = &start[..start.len() - rest.len()];
        let is_amid = digits.len() <= most_digits
            && rest
                .trim_start_matches([' ', ',', '\t'])
                .starts_with(|sign: char| sign.is_ascii_digit());
        digits
            .parse()
            .ok()
            .filter(|_| is_amid)
            .inspect(|_| self.rest = rest)
    }

    /// Skips separators and comments.
    fn skip(&mut self) -> bool {
        let mut is_joined = true;
        loop {
            let length = match self.rest.as_bytes() {
                [b'#', b'0'..=b'9', ..] => 1,
                // A spreadsheet's `#REF!` or `#N/A` is not a comment.
                [b'#', b'A'..=b'Z', b'A'..=b'Z' | b'/', ..] => return is_joined,
                [b'#' | b'%', ..] | [b'/', b'/', ..] => {
                    self.rest.find('\n').unwrap_or(self.rest.len())
                }
                [b'-', b'0'..=b'9' | b'>', ..] | [b'=', b'>', ..] => return is_joined,
                [b'=', b'=', ..] => self.rest.len() - self.rest.trim_start_matches('=').len(),
                [byte, ..] if b" \t\n,;|\"'`._-+*~!".contains(byte) => 1,
                _ => match self.rest.chars().next() {
                    Some(rule @ '\u{2500}'..='\u{257F}') => rule.len_utf8(),
                    _ => return is_joined,
                },
            };
            is_joined &= self.rest.starts_with('_');
            self.line += usize::from(self.rest.starts_with('\n'));
            self.rest = &self.rest[length..];
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_joined = self.skip();
        let rest = self.rest;
        let first = self.rest.chars().next()?;
        let span =
            |belongs: fn(char) -> bool| rest.find(|sign| !belongs(sign)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '[' | '(' | '{' => (TokenKind::Open, 1),
            ']' | ')' | '}' => (TokenKind::Close, 1),
            '-' | '=' if rest[1..].starts_with('>') => (TokenKind::Is, 2),
            '=' | ':' | '→' => (TokenKind::Is, first.len_utf8()),
            '-' | '0'..='9' => {
                let text = rest
                    [..span(|sign| sign.is_ascii_alphanumeric() || ".-+/×".contains(sign))]
                    .trim_end_matches(['.', '-', '+']);
                (kind_of_number(text), text.len())
            }
            '#' => (
                TokenKind::Word,
                span(|sign| sign.is_ascii_alphanumeric() || "#/".contains(sign)),
            ),
            _ if is_letter(first) => (TokenKind::Word, span(|sign| is_letter(sign) || sign == '/')),
            _ => (TokenKind::Word, first.len_utf8()),
        };
        self.rest = &rest[length..];
        Some(Token {
            kind,
            text: &rest[..length],
            line: self.line,
            is_joined,
        })
    }
}

/// Spreadsheets and NumPy write whole numbers as `2.00` or `2E+00`. But `1.000` may be a thousand.
fn kind_of_number(text: &str) -> TokenKind {
    let is_date = || {
        text.split(['-', '/', '.']).count() == 3
            && text.split(['-', '/', '.']).any(|part| part.len() == 4)
    };
    match text
        .parse::<u32>()
        .map(f64::from)
        .or_else(|_| text.parse::<f64>())
    {
        Ok(value)
            if value >= 0.0
                && value.fract() == 0.0
                && !text.ends_with(".000")
                && !text.starts_with('-') =>
        {
            TokenKind::Number(value as u32)
        }
        Err(_) if text.contains(is_letter) || text.contains('×') || is_date() => TokenKind::Word,
        _ => TokenKind::Odd,
    }
}

pub(super) fn whole_number(text: &str) -> Option<u32> {
    match text
        .starts_with(|sign: char| sign.is_ascii_digit())
        .then(|| kind_of_number(text))?
    {
        TokenKind::Number(value) => Some(value),
        _ => None,
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    ["#", "%", "//", "$"]
        .iter()
        .any(|mark| line.trim_start().starts_with(mark))
}

/// Whether a line says that rows and columns count from 0 or from 1, as `# from 0` does.
pub(super) fn stated_first_number(line: &str) -> Option<u32> {
    let mut tokens = Tokens::new(0, line.trim_start_matches(['#', '%', '/']));
    tokens.find(|token| token.is_word(&["from"]))?;
    tokens
        .number()
        .filter(|&first| first <= 1 && tokens.number().is_none())
}

/// How many numbers and how many words a text has.
pub(super) fn census(text: &str) -> (usize, usize) {
    Tokens::new(0, text).fold((0, 0), |(numbers, words), token| match token.kind {
        TokenKind::Number(_) | TokenKind::Odd => (numbers + 1, words),
        TokenKind::Word => (numbers, words + 1),
        _ => (numbers, words),
    })
}

/// Reads `8x8`, `4x6` or `4 x 6`.
fn shape(tokens: &mut Tokens<'_>) -> Option<BoardSize> {
    let spaced = |tokens: &mut Tokens<'_>| {
        let side = |tokens: &mut Tokens<'_>| {
            tokens
                .number()
                .filter(|&side| side > 1)
                .map(|side| side as usize)
        };
        let rows = side(tokens)?;
        tokens.word(&["x", "×", "by"])?;
        Some(BoardSize {
            rows,
            cols: side(tokens)?,
        })
    };
    tokens
        .attempt(|tokens| tokens.next()?.shape())
        .or_else(|| tokens.attempt(spaced))
}

/// The first size such as `4x6` in a title or a comment.
pub(super) fn first_shape(title: &str) -> Option<BoardSize> {
    find_in_title(title, shape).next()
}

/// Reads `n = 8`, `size: 8` or `4x6`. A single number is the number of rows, so it can confirm the
/// `expected` size.
pub(super) fn stated_size(tokens: &mut Tokens<'_>, expected: BoardSize) -> Option<BoardSize> {
    tokens.attempt(|tokens| {
        let has_name = tokens
            .attempt(|tokens| tokens.word(&["n", "size"]).and(tokens.a(TokenKind::Is)))
            .is_some();
        tokens.attempt(|tokens| tokens.next()?.shape()).or_else(|| {
            let n = tokens
                .number()
                .filter(|_| has_name && { *tokens }.number().is_none())?
                as usize;
            Some(if n == expected.rows {
                expected
            } else {
                n.into()
            })
        })
    })
}

/// A size that a title states, if it is not the `expected` one. Beside regions, `8x2` gives the
/// stars.
pub(super) fn other_size(title: &str, expected: BoardSize, has_regions: bool) -> Option<BoardSize> {
    let fits = |size: BoardSize| size == expected || has_regions && size.rows == expected.rows;
    find_in_title(title, |tokens| stated_size(tokens, expected)).find(|&size| !fits(size))
}

/// Everything that `read` finds in a title or a comment.
fn find_in_title<'a, T>(
    title: &'a str,
    read: impl Fn(&mut Tokens<'a>) -> Option<T>,
) -> impl Iterator<Item = T> {
    let mut tokens = Tokens::new(0, title.trim_start_matches(['#', '%', '/']));
    std::iter::from_fn(move || {
        read(&mut tokens)
            .map(Some)
            .or_else(|| tokens.next().map(|_| None))
    })
    .flatten()
}
