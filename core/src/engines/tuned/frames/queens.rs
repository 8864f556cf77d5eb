//! Places the queens after the lines are decided. Each row, column and diagonal that must be
//! occupied gets a queen.

use super::bits::{DiagonalMap, Diagonals, members};
use crate::problem::Square;
use crate::search::{Flow, Run};

/// The lines that still need a queen, and the number of queens that are left.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    /// Rows, then columns.
    pub(super) lines: [u64; 2],
    pub(super) diagonals: Diagonals,
    pub(super) queens: u32,
}

impl Demand {
    pub(super) fn after(self, row: usize, col: usize, slant: DiagonalMap) -> Self {
        let [falling, rising] = slant.of_row(1 << col, row);
        Self {
            lines: [self.lines[0] & !(1 << row), self.lines[1] & !(1 << col)],
            diagonals: [self.diagonals[0] & !falling, self.diagonals[1] & !rising],
            queens: self.queens - 1,
        }
    }

    /// For rows, columns and each kind of diagonal, returns how many of the remaining queens are
    /// not needed for those lines. Returns `None` if too few queens are left.
    #[inline(always)]
    fn spare(&self) -> Option<[u32; 4]> {
        let spare = |needed: u32| self.queens.checked_sub(needed);
        let ([rows, columns], [falling, rising]) = (self.lines, self.diagonals);
        Some([
            spare(rows.count_ones())?,
            spare(columns.count_ones())?,
            spare(falling.count_ones())?,
            spare(rising.count_ones())?,
        ])
    }

    /// Uses sums to prune. The rows and columns of the queens determine the sum of c - r, the sum
    /// of c + r, and the sum of their squares. If one diagonal of a kind is unknown, these sums
    /// determine it or show a contradiction.
    #[inline(always)]
    fn balance(&mut self, spare: [u32; 2], n: usize) -> bool {
        let moments = |set: u128, origin: usize| {
            let all = members(set as u64).chain(members((set >> 64) as u64).map(|line| line + 64));
            all.map(|line| line as i32 - origin as i32)
                .fold((0, 0), |(sum, squares), x| (sum + x, squares + x * x))
        };
        let rows = moments(self.lines[0].into(), 0);
        let columns = moments(self.lines[1].into(), 0);
        let falling = moments(self.diagonals[0], n - 1);
        let rising = moments(self.diagonals[1], 0);
        let missing = [
            columns.0 - rows.0 - falling.0,
            columns.0 + rows.0 - rising.0,
        ];
        let missing_squares = 2 * (rows.1 + columns.1) - falling.1 - rising.1;
        for (kind, origin) in [(0, n as i32 - 1), (1, 0)] {
            match (spare[kind], missing[kind] + origin) {
                (0, _) if missing[kind] != 0 => return false,
                (1, line) if !(0..2 * n as i32 - 1).contains(&line) => return false,
                (1, line) => self.diagonals[kind] |= 1 << line,
                _ => {}
            }
        }
        // Among numbers with a given sum, equal numbers have the smallest sum of squares.
        let least = |kind: usize| missing[kind].pow(2) / spare[kind].max(1) as i32;
        match spare {
            [0 | 1, 0 | 1] => missing_squares == least(0) + least(1),
            _ => missing_squares >= least(0) + least(1),
        }
    }
}

pub(super) struct QueenSearch<'a> {
    pub(super) slant: DiagonalMap,
    pub(super) queens: Vec<Square>,
    pub(super) steps: &'a mut u64,
    pub(super) run: &'a Run<'a>,
    pub(super) each: &'a mut dyn FnMut(&[Square]) -> Flow,
}

impl QueenSearch<'_> {
    /// Queens may go to the `allowed` columns of these `rows`.
    pub(super) fn search(
        &mut self,
        mut demand: Demand,
        mut rows: u64,
        allowed: &[u64; 64],
    ) -> Flow {
        *self.steps += 1;
        if self.steps.is_multiple_of(super::STEPS_BETWEEN_REPORTS) {
            self.run.count_steps(super::STEPS_BETWEEN_REPORTS)?;
        }
        let mut left = [0; 64];
        let narrowed = self.run.backend().vectorize(
            #[inline(always)]
            || self.narrow(&mut demand, &mut rows, allowed, &mut left),
        );
        let Some(branching_rows) = narrowed else {
            return Ok(());
        };
        if demand.queens == 0 {
            return (self.each)(&self.queens);
        }
        for row in members(branching_rows) {
            for col in members(left[row]) {
                // Later branches leave this square empty, so no placement comes twice.
                left[row] &= !(1 << col);
                self.queens.push(Square::at(row, col));
                self.search(demand.after(row, col, self.slant), rows, &left)?;
                self.queens.pop();
            }
        }
        Ok(())
    }

    /// Keeps in `left` only the squares that the demand allows. Returns some rows, one of which
    /// gets the next queen.
    #[inline(always)]
    fn narrow(
        &self,
        demand: &mut Demand,
        rows: &mut u64,
        allowed: &[u64; 64],
        left: &mut [u64; 64],
    ) -> Option<u64> {
        if let [0, 0, falling, rising] = demand.spare()?
            && !demand.balance([falling, rising], self.slant.0)
        {
            return None;
        }
        // If no queen is spare, each queen must go on a line that needs one.
        let [spare_rows, spare_columns, spare_falling, spare_rising] = demand.spare()?;
        let unless = |spare: u32, needed: u128| if spare > 0 { u128::MAX } else { needed };
        *rows &= unless(spare_rows, demand.lines[0].into()) as u64;
        let columns = unless(spare_columns, demand.lines[1].into()) as u64;
        let diagonals = [
            unless(spare_falling, demand.diagonals[0]),
            unless(spare_rising, demand.diagonals[1]),
        ];

        let mut unmet = *demand;
        let mut tightest = (u32::MAX, *rows);
        for row in members(*rows) {
            let [falling, rising] = self.slant.in_row(diagonals, row);
            left[row] = allowed[row] & columns & falling & rising;
            let [falling, rising] = self.slant.of_row(left[row], row);
            unmet.lines[1] &= !left[row];
            unmet.diagonals = [unmet.diagonals[0] & !falling, unmet.diagonals[1] & !rising];
            if demand.lines[0] >> row & 1 == 1 {
                tightest = tightest.min((left[row].count_ones(), 1 << row));
            }
        }
        (unmet.lines[1] == 0 && unmet.diagonals == [0; 2]).then_some(tightest.1)
    }
}
