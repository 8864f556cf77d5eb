//! Sets of lines and diagonals, as bits.

/// Falling diagonal `col - row + n - 1`, then rising diagonal `col + row`.
pub(super) type Diagonals = [u128; 2];

/// Converts between a row's columns and the diagonals through those squares.
#[derive(Clone, Copy)]
pub(super) struct DiagonalMap(pub(super) usize);

impl DiagonalMap {
    #[inline(always)]
    pub(super) fn in_row(self, diagonals: Diagonals, row: usize) -> [u64; 2] {
        [
            (diagonals[0] >> ((self.0 - 1 - row) % 64)) as u64,
            (diagonals[1] >> (row % 64)) as u64,
        ]
    }

    #[inline(always)]
    pub(super) fn of_row(self, columns: u64, row: usize) -> Diagonals {
        [
            u128::from(columns) << ((self.0 - 1 - row) % 64),
            u128::from(columns) << (row % 64),
        ]
    }

    #[inline(always)]
    pub(super) fn covered_in_row(self, diagonals: Diagonals, row: usize) -> u64 {
        let [falling, rising] = self.in_row(diagonals, row);
        falling | rising
    }

    #[inline(always)]
    pub(super) fn covered_in_column(self, diagonals: Diagonals, col: usize) -> u64 {
        self.reversed((diagonals[0] >> (col % 64)) as u64) | (diagonals[1] >> (col % 64)) as u64
    }

    #[inline(always)]
    pub(super) fn of_column(self, rows: u64, col: usize) -> Diagonals {
        [self.reversed(rows), rows].map(|rows| u128::from(rows) << (col % 64))
    }

    #[inline(always)]
    pub(super) fn reversed(self, lines: u64) -> u64 {
        lines.reverse_bits() >> (64 - self.0)
    }
}

#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
