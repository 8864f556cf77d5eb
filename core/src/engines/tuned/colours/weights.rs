//! Symmetry, as weights: of the eight images of a solution about one is counted, for all of them.
//!
//! A solution has four sets: the even and the odd rows of its white queens, and their even and odd
//! columns. Each set has a rank, which no symmetry changes. Where a symmetry swaps two things, the
//! image that has the greater first counts twice, the other not at all, and a tie once.
//!
//! - Transposing swaps rows with columns. It is settled by their highest rank.
//! - On an odd board a mirror only reverses the sets of rows, or of columns. The even set settles it.
//! - On an even board a mirror also swaps the colours. One makes the even rows the odd ones, and is
//!   settled by their ranks. The other only complements the rows, and the even set settles it.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weights {
    /// Every solution counts for itself.
    Ones,
    /// With the number of even rows.
    OddBoard(u32),
    EvenBoard(u32),
}

fn settled(first_to_second: Ordering) -> u8 {
    (first_to_second as i8 + 1) as u8
}

fn reversed(set: u32, width: u32) -> u32 {
    set.reverse_bits() >> (u32::BITS - width)
}

impl Weights {
    pub(super) fn of_symmetric_board(n: usize) -> Self {
        let width = n.div_ceil(2) as u32;
        if n.is_multiple_of(2) {
            Self::EvenBoard(width)
        } else {
            Self::OddBoard(width)
        }
    }

    /// The least image of a set.
    pub(super) fn rank(self, set: u32) -> u32 {
        match self {
            Self::Ones => set,
            Self::OddBoard(width) => set.min(reversed(set, width)),
            Self::EvenBoard(width) => {
                let rank = |set| Self::OddBoard(width).rank(set);
                rank(set).min(rank(set ^ ((1 << width) - 1)))
            }
        }
    }

    fn outranking(self, even_rows: u32, other: u32) -> u8 {
        settled(self.rank(even_rows).cmp(&self.rank(other)))
    }

    pub(super) fn of_rows(self, even: u32, odd: u32) -> u8 {
        match self {
            Self::Ones => 1,
            Self::OddBoard(width) => settled(even.cmp(&reversed(even, width))),
            Self::EvenBoard(width) => {
                let black = even ^ ((1 << width) - 1);
                settled((even.count_ones(), even).cmp(&(black.count_ones(), black)))
                    * self.outranking(even, odd)
            }
        }
    }

    /// The weight of some even columns, for each value of [`Self::of_odd_columns`].
    pub(super) fn of_even_columns(self, even_rows: u32, columns: u32) -> [u8; 3] {
        match self {
            Self::Ones => [0, 1, 1],
            Self::OddBoard(_) => {
                let weight = self.of_rows(columns, 0) * self.outranking(even_rows, columns);
                [0, weight, weight]
            }
            Self::EvenBoard(_) => [0, 1, 2].map(|odd| self.outranking(even_rows, columns).min(odd)),
        }
    }

    /// From 0, for columns that do not matter, to 2.
    pub(super) fn of_odd_columns(self, even_rows: u32, columns: u32) -> u8 {
        match self {
            Self::EvenBoard(_) => self.outranking(even_rows, columns),
            _ => 1,
        }
    }
}
