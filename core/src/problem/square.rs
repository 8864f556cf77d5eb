//! Rows, columns, squares and the lines through them.
//!
//! The code counts from 0 (`index`), and users count from 1 (`number`). This file is the only place
//! that converts between the two.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! coordinate {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(into = "u64", try_from = "u64")]
        pub struct $name(u32);

        impl $name {
            /// Creates it from a position counted from 0. A position that is too large for any
            /// board stays too large.
            pub fn from_index(index: usize) -> Self {
                Self(u32::try_from(index).unwrap_or(u32::MAX))
            }

            /// Creates it from a position counted from 1. Returns `None` if no board has that
            /// position.
            pub fn from_number(number: u64) -> Option<Self> {
                u32::try_from(number.checked_sub(1)?).ok().map(Self)
            }

            /// The position counted from 0.
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The position counted from 1, as all output shows it.
            pub fn number(self) -> u64 {
                u64::from(self.0) + 1
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.number().fmt(f)
            }
        }

        impl From<$name> for u64 {
            fn from(position: $name) -> u64 {
                position.number()
            }
        }

        impl TryFrom<u64> for $name {
            type Error = &'static str;

            fn try_from(number: u64) -> Result<Self, Self::Error> {
                Self::from_number(number).ok_or("rows and columns count from 1")
            }
        }
    };
}

coordinate! {
    /// A row. The first is at the top.
    Row
}
coordinate! {
    /// A column. The first is on the left.
    Col
}

/// A square of the board. Squares sort row by row, and print as `(row,column)`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "(Row, Col)", from = "(Row, Col)")]
pub struct Square {
    /// The square's row.
    pub row: Row,
    /// The square's column.
    pub col: Col,
}

impl Square {
    /// The square at a row and a column that are counted from 0.
    pub fn at(row: usize, col: usize) -> Self {
        Self {
            row: Row::from_index(row),
            col: Col::from_index(col),
        }
    }

    /// Row and column, counted from 0.
    pub fn indices(self) -> (usize, usize) {
        (self.row.index(), self.col.index())
    }

    /// Whether the two squares are on one row, column or diagonal. A square is in line with itself.
    #[doc(hidden)]
    pub fn in_line_with(self, other: Square) -> bool {
        let rows = self.row.0.abs_diff(other.row.0);
        let cols = self.col.0.abs_diff(other.col.0);
        rows == 0 || cols == 0 || rows == cols
    }

    #[doc(hidden)]
    pub fn attacks(self, other: Square) -> bool {
        self != other && self.in_line_with(other)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

impl From<Square> for (Row, Col) {
    fn from(square: Square) -> Self {
        (square.row, square.col)
    }
}

impl From<(Row, Col)> for Square {
    fn from((row, col): (Row, Col)) -> Self {
        Self { row, col }
    }
}

/// The four directions in which a queen attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Direction {
    Row,
    Column,
    /// Top left to bottom right: `row - col` is constant.
    Falling,
    /// Bottom left to top right: `row + col` is constant.
    Rising,
}

impl Direction {
    pub const ALL: [Direction; 4] = [Self::Row, Self::Column, Self::Falling, Self::Rising];

    pub(crate) fn is_diagonal(self) -> bool {
        matches!(self, Self::Falling | Self::Rising)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Falling | Self::Rising => "diagonal",
        }
    }
}

/// A row, column or diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Line {
    #[doc(hidden)]
    pub direction: Direction,
    pub index: usize,
}

impl Line {
    /// The row with this index, counted from 0.
    pub fn row(index: usize) -> Self {
        Self {
            direction: Direction::Row,
            index,
        }
    }

    /// The column with this index, counted from 0.
    pub fn column(index: usize) -> Self {
        Self {
            direction: Direction::Column,
            index,
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            self.direction.noun(),
            Row::from_index(self.index)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_counts_from_one() {
        assert_eq!(serde_json::to_string(&Square::at(1, 0)).unwrap(), "[2,1]");
        assert!(serde_json::from_str::<Square>("[0,1]").is_err());
    }
}
