//! Order and log models, in which several variables together say which column a row's queen is in.

use itertools::iproduct;

use super::clues::Scheme;
use crate::problem::{BoardSize, Square};
use crate::sat::{Lit, Numbering, Var};

#[derive(Clone, Copy)]
pub(super) enum RowCode {
    Ladder(Ladder),
    Bits(Bits),
}

/// The order model. A row has a variable for each column k but the last, which compares the queen's
/// column with k.
#[derive(Clone, Copy)]
pub(super) struct Ladder {
    /// Whether true means "the queen is past column k". If not, it means "the queen is at most in
    /// column k".
    means_past: bool,
    /// Some people add a variable before the first column, or one for the last. Their values never
    /// change.
    has_extra_first: bool,
    has_extra_last: bool,
}

/// The log model. A row's variables are the binary digits of the queen's column.
#[derive(Clone, Copy)]
pub(super) struct Bits {
    high_bit_first: bool,
    /// The number of the leftmost column: 0 or 1.
    first_column: usize,
}

impl RowCode {
    /// All variants. The most common one of each model comes first.
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        let ladders = iproduct!([false, true], [false, true], [true, false]).map(
            |(has_extra_first, has_extra_last, means_past)| {
                Self::Ladder(Ladder {
                    means_past,
                    has_extra_first,
                    has_extra_last,
                })
            },
        );
        let bits = iproduct!([0, 1], [false, true]).map(|(first_column, high_bit_first)| {
            Self::Bits(Bits {
                high_bit_first,
                first_column,
            })
        });
        ladders.chain(bits)
    }

    pub(super) fn scheme(self) -> Scheme {
        match self {
            Self::Ladder(_) => Scheme::Order,
            Self::Bits(_) => Scheme::Log,
        }
    }

    /// The number of variables for each row.
    pub(super) fn width(self, n: usize) -> usize {
        match self {
            Self::Ladder(ladder) => {
                n - 1 + usize::from(ladder.has_extra_first) + usize::from(ladder.has_extra_last)
            }
            Self::Bits(bits) => (n + bits.first_column).next_power_of_two().ilog2() as usize,
        }
    }

    /// Describes the code to the user.
    pub(super) fn words(self) -> String {
        match self {
            Self::Ladder(ladder) => format!(
                "order: each row's column is {} k",
                if ladder.means_past { "past" } else { "at most" }
            ),
            Self::Bits(bits) => {
                let first_bit = if bits.high_bit_first { "high" } else { "low" };
                format!(
                    "log: each row's column from {}, {first_bit} bit first",
                    bits.first_column
                )
            }
        }
    }

    /// The numbering in which `variable(row, place)` is the variable at that place of a row's code.
    pub(super) fn numbering(
        self,
        size: BoardSize,
        variable: impl Fn(usize, usize) -> Var,
    ) -> Numbering {
        let n = size.cols;
        let literals = |square: Square| {
            let (row, col) = square.indices();
            let variable = |place: usize| variable(row, place);
            match self {
                Self::Ladder(ladder) => ladder.literals(col, n, variable),
                Self::Bits(bits) => bits.literals(col, self.width(n), variable),
            }
        };
        Numbering::table(
            size,
            size.squares().map(|square| (square, literals(square))),
        )
    }
}

impl Ladder {
    /// The queen is in column `col` if it is past the column before, and not past `col`.
    fn literals(self, col: usize, n: usize, variable: impl Fn(usize) -> Var) -> Vec<Lit> {
        let is_past =
            |k: usize| variable(k + usize::from(self.has_extra_first)).is(self.means_past);
        let mut literals = Vec::new();
        if col > 0 {
            literals.push(is_past(col - 1));
        }
        if col + 1 < n {
            literals.push(!is_past(col));
        }
        literals
    }
}

impl Bits {
    /// The queen is in column `col` if each variable equals its digit of the column's number.
    fn literals(self, col: usize, width: usize, variable: impl Fn(usize) -> Var) -> Vec<Lit> {
        let number = col + self.first_column;
        let literal = |bit: usize| {
            let place = if self.high_bit_first {
                width - 1 - bit
            } else {
                bit
            };
            variable(place).is((number >> bit) & 1 == 1)
        };
        (0..width).map(literal).collect()
    }
}
