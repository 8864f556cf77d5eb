//! A *class* is the squares of one colour on the even rows, or on the odd rows. It forms a board of
//! half the size.
//!
//! The rows and columns of a class are numbered by halving the board's numbers, and so are the
//! diagonals of its colour. Sets of rows, columns and diagonals are bit masks.

/// The largest number of rows or columns in a class.
pub(super) const MAX_WIDTH: usize = 14;

/// The open squares of a board, as the columns of each row.
pub(super) struct OpenSquares(pub(super) Vec<u32>);

/// One row of a class.
#[derive(Clone, Copy)]
pub(super) struct ClassRow {
    pub(super) allowed: u32,
    /// The diagonals through column 0. The numbers of the diagonals through column j are j higher.
    pub(super) falling: u32,
    pub(super) rising: u32,
}

impl OpenSquares {
    /// Returns some rows of a class. The rows in the middle come first, because a queen there rules
    /// out the most squares.
    pub(super) fn rows(&self, row_parity: usize, column_parity: usize, set: u32) -> Vec<ClassRow> {
        let n = self.0.len();
        let mut rows: Vec<usize> = (row_parity..n)
            .step_by(2)
            .filter(|row| set >> (row / 2) & 1 == 1)
            .collect();
        rows.sort_by_key(|row| (2 * row + 1).abs_diff(n));
        let row = |row: usize| ClassRow {
            allowed: every_other(self.0[row], column_parity),
            falling: ((column_parity + n - 1 - row) / 2) as u32,
            rising: ((column_parity + row) / 2) as u32,
        };
        rows.into_iter().map(row).collect()
    }
}

/// Returns the even or the odd members of a set, each divided by two.
pub(super) fn every_other(set: u32, parity: usize) -> u32 {
    (0..MAX_WIDTH)
        .map(|half| (set >> (2 * half + parity) & 1) << half)
        .sum()
}
