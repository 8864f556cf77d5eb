//! Handles symmetry with weights. Of the eight images of a solution, about one is counted, with a
//! weight that stands for all of them.
//!
//! A solution has four sets: the even rows and the odd rows of its queens on white squares, and
//! their even and odd columns. Each set has a *rank*, which no symmetry changes. If a symmetry
//! swaps two things, the image with the greater one first has weight 2, and the other image has
//! weight 0. On a tie, both have weight 1.
//!
//! - Transposing swaps rows with columns. The highest rank of each decides.
//! - On an odd board, a reflection only reverses the sets of rows, or the sets of columns. The even
//!   set decides.
//! - On an even board, a reflection also swaps the colours. One reflection turns the even rows into
//!   the odd rows, and their ranks decide. The other only complements the sets of rows, and the
//!   even set decides.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weights {
    /// No symmetry is used, so every solution has weight 1.
    Ones,
    /// Holds the number of even rows.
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

    /// Returns the smallest image of a set.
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

    /// Returns a value from 0 to 2, where 0 means that these columns need not be counted.
    pub(super) fn of_odd_columns(self, even_rows: u32, columns: u32) -> u8 {
        match self {
            Self::EvenBoard(_) => self.outranking(even_rows, columns),
            _ => 1,
        }
    }
}
