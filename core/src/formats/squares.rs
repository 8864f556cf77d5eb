//! Squares as people type them: `2,1` or `b4`.

use std::str::FromStr;

use crate::problem::{BoardSize, Col, Row, Square};
use crate::words::quoted;

/// A square whose meaning may depend on the board size: chess counts ranks from the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedSquare {
    Numbers(Square),
    Chess { file: char, rank: u64 },
}

impl TypedSquare {
    pub fn on_board(self, size: BoardSize) -> Result<Square, String> {
        let n = size.rows;
        match self {
            Self::Numbers(square) if size.contains(square) => Ok(square),
            Self::Numbers(square) => Err(format!("{square} is off the board; {}", size.extent())),
            Self::Chess { file, rank } => {
                let row = (n as u64 + 1).checked_sub(rank).and_then(Row::from_number);
                let square = row.map(|row| Square {
                    row,
                    col: Col::from_index(usize::from(file as u8 - b'a')),
                });
                let last_file = char::from(b'a' + (size.cols.min(26) - 1) as u8);
                square.filter(|&square| size.contains(square)).ok_or_else(|| {
                    format!("{file}{rank} is off the board; its squares run from a1 to {last_file}{n}")
                })
            }
        }
    }

    /// `b4`, `B4` or `Qb4`.
    pub(super) fn from_chess(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        match letters.as_bytes() {
            &[file @ b'a'..=b'z'] | &[b'q', file @ b'a'..=b'z'] => Some(Self::Chess {
                file: char::from(file),
                rank: digits.parse().ok()?,
            }),
            _ => None,
        }
    }
}

impl FromStr for TypedSquare {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.trim().trim_matches(['(', ')', '[', ']']);
        let numbers = bare
            .split_once(',')
            .and_then(|(row, col)| Some((row.trim().parse().ok()?, col.trim().parse().ok()?)));
        match numbers.map(|(row, col)| Row::from_number(row).zip(Col::from_number(col))) {
            Some(Some(square)) => Ok(Self::Numbers(square.into())),
            Some(None) => Err(format!(
                "{} is off the board; rows and columns count from 1",
                quoted(text)
            )),
            None => Self::from_chess(bare).ok_or_else(|| {
                format!(
                    "{} is not a square; write ROW,COL as in 2,1, or b4",
                    quoted(text)
                )
            }),
        }
    }
}
