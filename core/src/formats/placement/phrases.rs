//! The ways of writing one queen, and the labels that stand before placements.

use crate::formats::squares::TypedSquare;
use crate::formats::tokens::{Token, TokenKind, Tokens};
use crate::problem::{BoardSize, Square};
use crate::words::quoted;

pub(super) const ROW: [&str; 3] = ["row", "rows", "r"];
pub(super) const COLUMN: [&str; 5] = ["col", "cols", "column", "columns", "c"];
const QUEEN: [&str; 3] = ["queen", "q", "x"];

/// A queen's row and column as they are written, from 0 or from 1.
pub(super) enum Queen<'a> {
    /// `(1,2)` or `queen(1,2)`, with the atom's name.
    Pair([u32; 2], Option<&'a str>),
    /// `q[1] = 2`. Its rows may count from 0 while its columns count from 1.
    Labelled([u32; 2]),
    /// `x_1_2 = False`.
    Absent,
}

pub(super) fn queen<'a>(tokens: &mut Tokens<'a>, size: BoardSize) -> Option<Queen<'a>> {
    let dashed = |tokens: &mut Tokens<'a>| {
        let (row, col) = tokens.a(TokenKind::Odd)?.text.split_once(['-', '/'])?;
        Some(Queen::Pair([row.parse().ok()?, col.parse().ok()?], None))
    };
    tokens
        .attempt(in_words)
        .or_else(|| tokens.attempt(|tokens| atom(tokens, size.rows)))
        .or_else(|| tokens.attempt(|tokens| labelled(tokens, size)))
        .or_else(|| tokens.attempt(dashed))
}

/// `Queen 1 is at row 1, column 2`, or with the column first.
fn in_words<'a>(tokens: &mut Tokens<'a>) -> Option<Queen<'a>> {
    let filler = |tokens: &mut Tokens<'a>| {
        while tokens
            .word(&["at", "is", "in", "on", "and", "placed", "position"])
            .is_some()
        {}
    };
    tokens
        .peek()
        .filter(|token| token.kind == TokenKind::Word)?;
    if tokens.word(&["queen"]).is_some() {
        tokens.number();
        tokens.a(TokenKind::Is);
    }
    let mut coordinate = || {
        filler(tokens);
        let axis = tokens.take_if(|token| token.is_word(&ROW) || token.is_word(&COLUMN))?;
        // `c1 r2` are chess squares.
        let is_spelled_out = tokens.a(TokenKind::Is).is_some() || axis.text.len() > 1;
        let value = tokens.number().filter(|_| is_spelled_out)?;
        Some((axis.is_word(&ROW), value))
    };
    match [coordinate()?, coordinate()?] {
        [(true, row), (false, col)] | [(false, col), (true, row)] => {
            Some(Queen::Pair([row, col], None))
        }
        _ => None,
    }
}

/// `(1,2)`, `queen(1,2)`, `x[1][2] = 1` or `x_1_2 = True`.
fn atom<'a>(tokens: &mut Tokens<'a>, n: usize) -> Option<Queen<'a>> {
    let name = tokens.attempt(|tokens| {
        tokens
            .a(TokenKind::Word)
            .filter(|_| tokens.peek().is_some_and(|next| next.is_joined))
    });
    let pair = if tokens.a(TokenKind::Open).is_some() {
        let row = tokens.number()?;
        tokens.attempt(|tokens| {
            name.and(tokens.a(TokenKind::Close))
                .and(tokens.a(TokenKind::Open))
        });
        [
            row,
            tokens
                .number()
                .filter(|_| tokens.a(TokenKind::Close).is_some() && (n != 2 || name.is_some()))?,
        ]
    } else {
        let mut joined = || {
            tokens
                .peek()
                .filter(|token| name.is_some() && token.is_joined)
                .and_then(|_| tokens.number())
        };
        [joined()?, joined()?]
    };
    if tokens.a(TokenKind::Is).is_some() {
        match tokens.next()? {
            value if value.kind == TokenKind::Number(0) || value.is_word(&["false"]) => {
                return Some(Queen::Absent);
            }
            value if value.kind == TokenKind::Number(1) || value.is_word(&["true"]) => {}
            _ => return None,
        }
    }
    Some(Queen::Pair(pair, name.map(|name| name.text)))
}

/// `1: 2`, `Q1=2`, `q[1] = 2`, `Row 1: column 2` or `column 2 -> row 1`.
fn labelled<'a>(tokens: &mut Tokens<'a>, size: BoardSize) -> Option<Queen<'a>> {
    let name = tokens.a(TokenKind::Word);
    let is_known =
        |name: Token<'_>| name.is_word(&QUEEN) || name.is_word(&ROW) || name.is_word(&COLUMN);
    tokens
        .peek()
        .filter(|next| name.is_none_or(|name| next.is_joined || is_known(name)))?;
    let is_bracketed = name.is_some() && tokens.a(TokenKind::Open).is_some();
    let label = tokens
        .number()
        .filter(|_| !is_bracketed || tokens.a(TokenKind::Close).is_some())?;
    tokens.a(TokenKind::Is)?;
    let axis = tokens
        .take_if(|token| token.text.len() > 1 && (token.is_word(&ROW) || token.is_word(&COLUMN)));
    tokens
        .peek()
        .filter(|value| !is_digit_string(value, size))?;
    let value = tokens.number()?;
    // In `1: 2 4 1 3` the label is that of a whole list.
    let mut ahead = *tokens;
    if ahead.number().is_some() && ahead.a(TokenKind::Is).is_none() {
        return None;
    }
    // `col[1] = 2` is the column of row 1, but `column 1: 2` is the row of column 1.
    let is_by_column = match (axis, name) {
        (Some(axis), _) => axis.is_word(&ROW),
        (None, Some(name)) if is_bracketed => name.is_word(&ROW),
        (None, name) => name.is_some_and(|name| name.is_word(&COLUMN)),
    };
    Some(Queen::Labelled(if is_by_column {
        [value, label]
    } else {
        [label, value]
    }))
}

/// `2413`: a digit for each row.
pub(super) fn is_digit_string(token: &Token<'_>, size: BoardSize) -> bool {
    (3..=10).contains(&size.rows)
        && size.cols <= 10
        && token.text.len() > 2
        && token.text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `b4` or `Qb4`.
pub(super) fn chess(tokens: &mut Tokens<'_>) -> Option<TypedSquare> {
    let file = tokens.a(TokenKind::Word)?;
    let rank =
        tokens.take_if(|rank| rank.is_joined && matches!(rank.kind, TokenKind::Number(_)))?;
    TypedSquare::from_chess(&format!("{}{}", file.text, rank.text))
        .filter(|_| tokens.peek().is_none_or(|next| next.kind != TokenKind::Is))
}

/// Forsyth-Edwards Notation: `1Q2/3Q/Q3/2Q1 w - - 0 1`.
pub(super) fn fen(tokens: &mut Tokens<'_>, size: BoardSize) -> Option<Result<Vec<Square>, String>> {
    let rest = tokens.rest.trim_start_matches([' ', '\t', '"', '\'', ',']);
    let length = rest
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'/')
        .unwrap_or(rest.len());
    let (ranks, after) = Some(rest.split_at(length)).filter(|(ranks, _)| {
        ranks.matches('/').nth(1).is_some()
            && ranks.contains(['Q', 'q'])
            && ranks.contains(char::is_numeric)
    })?;
    let has_state =
        after.starts_with(" w ") || after.starts_with(" b ") || [" w", " b"].contains(&after);
    let state = after
        .split_inclusive(' ')
        .take(if has_state { 6 } else { 0 })
        .collect::<String>();
    tokens.rest = &after[state
        .find(|sign: char| !sign.is_ascii_alphanumeric() && !" -".contains(sign))
        .unwrap_or(state.len())..];

    let mut queens = Vec::new();
    let rows = ranks.split('/').count();
    for (row, rank) in ranks.split('/').enumerate() {
        let mut col = 0_usize;
        for part in rank.split_inclusive(['Q', 'q']) {
            let gap = part.trim_end_matches(['Q', 'q']);
            let Ok(empty) = (if gap.is_empty() {
                Ok(0)
            } else {
                gap.parse::<u32>()
            }) else {
                return Some(Err(format!(
                    "{} has a piece that is not a queen; use only Q and numbers",
                    quoted(rank)
                )));
            };
            col = col.saturating_add(empty as usize);
            queens.extend((gap.len() < part.len()).then(|| Square::at(row, col)));
            col = col.saturating_add(part.len() - gap.len());
        }
        if col != size.cols || rows != size.rows {
            return Some(Err(format!(
                "{} does not describe a board of {} rows and {} columns; check the size",
                quoted(ranks),
                size.rows,
                size.cols
            )));
        }
    }
    Some(Ok(queens))
}

/// `q =`, `Solution 3:`, `3:`, or the `array` of `array([...])`.
pub(super) fn label(tokens: &mut Tokens<'_>) -> Option<()> {
    const MAX_LENGTH: usize = 12;
    if tokens.number().is_some() {
        return tokens.a(TokenKind::Is).map(drop);
    }
    tokens.a(TokenKind::Word)?;
    let mut numbers = 0;
    for _ in 0..MAX_LENGTH {
        match tokens.peek()?.kind {
            TokenKind::Open => return Some(()),
            TokenKind::Is => return tokens.next().map(drop),
            TokenKind::Number(_) if numbers < 2 => numbers += 1,
            TokenKind::Word => {}
            _ => return None,
        }
        tokens.next();
    }
    None
}

/// Skips what other programs print around their numbers: an index range, NumPy's types, or the size
/// of a symmetry class.
pub(super) fn decoration(tokens: &mut Tokens<'_>) -> Option<()> {
    let class = |tokens: &mut Tokens<'_>| {
        tokens.a(TokenKind::Open)?;
        tokens
            .word(&["class"])
            .and(tokens.word(&["of"]))
            .and(tokens.number())
            .and(tokens.a(TokenKind::Close))
            .map(drop)
    };
    let dtype = |tokens: &mut Tokens<'_>| {
        tokens
            .word(&["dtype"])
            .and(tokens.a(TokenKind::Is))
            .and(tokens.a(TokenKind::Word))
            .and(tokens.number())
            .map(drop)
    };
    tokens
        .take_if(|token| token.kind == TokenKind::Odd && token.text.contains(".."))
        .map(drop)
        .or_else(|| tokens.attempt(class))
        .or_else(|| tokens.attempt(dtype))
}

/// `np.int64(3)`.
pub(super) fn numpy_number(tokens: &mut Tokens<'_>) -> Option<u32> {
    tokens.word(&["np"])?;
    tokens
        .a(TokenKind::Word)
        .and(tokens.number())
        .and(tokens.a(TokenKind::Open))?;
    tokens
        .number()
        .filter(|_| tokens.a(TokenKind::Close).is_some())
}
