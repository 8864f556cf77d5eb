//! The Lagrangian bound. Each column and each diagonal gets a multiplier, which acts as a price.
//!
//! A column can have any multiplier, and a diagonal can have any multiplier of at least 0. The cost
//! of a square is the sum of the multipliers of its three lines. A solution uses every column once
//! and no diagonal twice, so its queens cost at most the sum of all multipliers. They also cost at
//! least the sum of the cheapest square of each row. The difference between these two sums is the
//! *slack*. If the slack is negative, there is no solution. If a square costs more than the slack
//! above the cheapest square of its row, it is in no solution.
//!
//! A diagonal that is known to need a queen is like a column, and can have any multiplier.
//!
//! The argument holds for any multipliers. They are integers, so the bound has no rounding errors.
//! Floating point is used only to find good multipliers, in [`super::scaling`]. Source: Fisher,
//! "The Lagrangian Relaxation Method for Solving Integer Programming Problems", 1981.

use crate::problem::{OpenBoard, Square};

/// The largest board for which multipliers are used.
pub(super) const MAX_N: usize = 64;
/// Multipliers are kept within this, so that no sum over a square overflows.
pub(super) const MAX_MULTIPLIER: i32 = 1 << 22;

/// A set of falling diagonals and one of rising ones, numbered as by [`Node::diagonals`].
pub(super) type Diagonals = [u128; 2];

/// A board of at most `W` rows part-way through the search, with the multipliers found so far.
#[derive(Clone)]
pub(super) struct Node<const W: usize> {
    /// For each row, its possible squares.
    pub(super) rows: [u64; W],
    /// The rows and the columns that need a queen.
    pub(super) open_rows: u64,
    pub(super) open_columns: u64,
    /// The diagonals that also need a queen.
    pub(super) required: Diagonals,
    pub(super) multipliers: PerLine<i32, W>,
}

/// A value for each column and each diagonal.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct PerLine<T, const W: usize>(pub(super) [[T; W]; 5]);

impl<T: Copy, const W: usize> PerLine<T, W> {
    pub(super) const FALLING: usize = W;
    pub(super) const RISING: usize = 3 * W;

    #[inline(always)]
    pub(super) fn filled(value: T) -> Self {
        Self([[value; W]; 5])
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[T] {
        self.0.as_flattened()
    }

    #[inline(always)]
    pub(super) fn all_mut(&mut self) -> &mut [T] {
        self.0.as_flattened_mut()
    }

    /// The values of the columns, falling diagonals and rising diagonals that cross a row, each in
    /// the order of the row's squares.
    #[inline(always)]
    pub(super) fn crossing(&self, row: usize) -> [[T; W]; 3] {
        let all = self.all();
        let row = row % W;
        [
            self.0[0],
            window(all, Self::FALLING + (W - 1 - row)),
            window(all, Self::RISING + row),
        ]
    }
}

/// A copy of the `W` values from `start` on.
#[inline(always)]
pub(super) fn window<T: Copy, const W: usize>(values: &[T], start: usize) -> [T; W] {
    values[start..start + W].as_chunks().0[0]
}

/// The positions of the set bits, ascending.
#[inline(always)]
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(position)
    })
}

/// What each square costs above the cheapest of its row, and the slack.
pub(super) struct Excess<const W: usize> {
    /// Only the open rows are kept up to date. Impossible squares have a value near
    /// [`Self::IMPOSSIBLE`].
    pub(super) squares: [[i32; W]; W],
    pub(super) slack: i64,
}

impl<const W: usize> Excess<W> {
    const IMPOSSIBLE: i32 = 1 << 30;

    pub(super) fn new() -> Self {
        Self {
            squares: [[0; W]; W],
            slack: 0,
        }
    }
}

impl<const W: usize> Node<W> {
    pub(super) fn new(board: &OpenBoard) -> Self {
        let mask = |lines: &[usize]| lines.iter().map(|line| 1 << line).sum();
        let mut rows = [0; W];
        for square in &board.squares {
            rows[square.row.index()] |= 1 << square.col.index();
        }
        Self {
            rows,
            open_rows: mask(&board.rows),
            open_columns: mask(&board.cols),
            required: [0; 2],
            multipliers: PerLine::filled(0),
        }
    }

    /// The falling and the rising diagonals through some squares of a row.
    #[inline(always)]
    pub(super) fn diagonals(row: usize, squares: u64) -> Diagonals {
        Self::shifts(row).map(|shift| match W {
            ..=32 => u128::from(squares << shift),
            _ => u128::from(squares) << shift,
        })
    }

    #[inline(always)]
    fn shifts(row: usize) -> [usize; 2] {
        [W - 1 - row % W, row % W]
    }

    /// The squares of a row that lie on any of these diagonals, and maybe some beyond the board.
    #[inline(always)]
    fn squares_on(row: usize, [falling, rising]: Diagonals) -> u64 {
        let shifts = Self::shifts(row);
        (falling >> shifts[0] | rising >> shifts[1]) as u64
    }

    pub(super) fn require(&mut self, [falling, rising]: Diagonals) {
        self.required = [self.required[0] | falling, self.required[1] | rising];
    }

    /// Whether these additional queens occupy every required diagonal.
    pub(super) fn is_served_by(&self, queens: &mut dyn Iterator<Item = Square>) -> bool {
        let served = queens.map(|queen| Self::diagonals(queen.row.index(), 1 << queen.col.index()));
        served.fold(self.required, |required, served| {
            [required[0] & !served[0], required[1] & !served[1]]
        }) == [0; 2]
    }

    /// Rules out every square of these diagonals.
    pub(super) fn exclude(&mut self, diagonals: Diagonals) {
        for row in bits(self.open_rows) {
            self.rows[row] &= !Self::squares_on(row, diagonals);
        }
    }

    #[inline(always)]
    pub(super) fn squares_left(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(super) fn place(&mut self, queen: Square) {
        let (row, col) = queen.indices();
        let bit = 1_u64 << col;
        for (other, squares) in self.rows.iter_mut().enumerate() {
            let distance = other.abs_diff(row) % 64;
            *squares &= !(bit | bit << distance | bit >> distance);
        }
        self.rows[row] = 0;
        self.open_rows ^= 1 << row;
        self.open_columns ^= bit;
        let [falling, rising] = Self::diagonals(row, bit);
        self.required = [self.required[0] & !falling, self.required[1] & !rising];
    }

    /// Places a queen wherever a line needs one and has only one square left. Returns false at a
    /// dead end.
    #[inline(always)]
    pub(super) fn place_forced(&mut self, standing: &mut Vec<Square>) -> bool {
        loop {
            // For columns and for both kinds of diagonals: the lines with at least one square, and
            // with at least two.
            let mut once = [0; 3];
            let mut twice = [0; 3];
            let mut forced = None;
            for row in bits(self.open_rows) {
                let squares = self.rows[row];
                if squares == 0 {
                    return false;
                }
                if squares.is_power_of_two() {
                    forced = Some((row, squares));
                }
                let [falling, rising] = Self::diagonals(row, squares);
                for (kind, lines) in [squares.into(), falling, rising].into_iter().enumerate() {
                    twice[kind] |= once[kind] & lines;
                    once[kind] |= lines;
                }
            }
            let required = [self.open_columns.into(), self.required[0], self.required[1]];
            if (0..3).any(|kind| required[kind] & !once[kind] != 0) {
                return false;
            }
            let [columns, falling, rising] = [0, 1, 2].map(|kind| required[kind] & !twice[kind]);
            if forced.is_none() && columns | falling | rising != 0 {
                let only = |row| {
                    self.rows[row] & (columns as u64 | Self::squares_on(row, [falling, rising]))
                };
                forced = bits(self.open_rows)
                    .map(|row| (row, only(row)))
                    .find(|&(_, only)| only != 0);
            }
            let Some((row, squares)) = forced else {
                return true;
            };
            let queen = Square::at(row, squares.trailing_zeros() as usize);
            self.place(queen);
            standing.push(queen);
        }
    }

    /// The columns that need a queen, and these diagonals, in the five parts of a [`PerLine`].
    #[inline(always)]
    pub(super) fn with_open_columns(&self, [falling, rising]: Diagonals) -> [u64; 5] {
        [
            self.open_columns,
            falling as u64,
            (falling >> W) as u64,
            rising as u64,
            (rising >> W) as u64,
        ]
    }

    /// Sets the multiplier of each line that has no possible square to 0, which can only tighten
    /// the bound.
    #[inline(always)]
    pub(super) fn forget_dead_lines(&mut self) {
        let mut alive = [0; 2];
        for row in bits(self.open_rows) {
            let [falling, rising] = Self::diagonals(row, self.rows[row]);
            alive = [alive[0] | falling, alive[1] | rising];
        }
        let alive = self.with_open_columns(alive);
        for (multipliers, alive) in self.multipliers.0.iter_mut().zip(alive) {
            for (position, multiplier) in multipliers.iter_mut().enumerate() {
                *multiplier = if has_bit(alive, position) {
                    *multiplier
                } else {
                    0
                };
            }
        }
    }

    /// Computes the bound. Every open row must have a possible square, and every column that is not
    /// open must have a multiplier of 0.
    #[inline(always)]
    pub(super) fn assess(&self, excess: &mut Excess<W>) {
        excess.slack = self
            .multipliers
            .all()
            .iter()
            .map(|&multiplier| i64::from(multiplier))
            .sum();
        for row in bits(self.open_rows) {
            let [column, falling, rising] = self.multipliers.crossing(row);
            let mut costs = [0; W];
            for col in 0..W {
                let cost = column[col] + falling[col] + rising[col];
                costs[col] = if has_bit(self.rows[row], col) {
                    cost
                } else {
                    Excess::<W>::IMPOSSIBLE
                };
            }
            let cheapest = costs.iter().copied().fold(i32::MAX, i32::min);
            costs.iter_mut().for_each(|cost| *cost -= cheapest);
            excess.squares[row] = costs;
            excess.slack -= i64::from(cheapest);
        }
    }

    /// Rules out the squares whose extra cost exceeds the slack.
    #[inline(always)]
    pub(super) fn rule_out_costly_squares(&mut self, excess: &Excess<W>) {
        let slack = excess.slack.min(i64::from(i32::MAX)) as i32;
        for row in bits(self.open_rows) {
            let costs = excess.squares[row].iter().enumerate();
            self.rows[row] &= costs.fold(0, |kept, (col, &cost)| {
                kept | u64::from(cost <= slack) << col
            });
        }
    }
}

/// Tests the bit in a 32-bit half of the mask, which vectorizes better next to 32-bit values.
#[inline(always)]
pub(super) fn has_bit(mask: u64, position: usize) -> bool {
    (if position < 32 {
        mask as u32
    } else {
        (mask >> 32) as u32
    }) & 1 << (position % 32)
        != 0
}
