//! A class is the squares of one colour on the even rows, or on the odd ones: a board of half the size.
//!
//! Its rows and columns are numbered by halving, and so are the diagonals of its colour. A set of
//! any of them is a bit mask.

use std::ops::Range;

use crate::search::{Flow, Run, Stop};
use crate::vector::MOST_LANES;

/// The most rows or columns of a class.
pub(super) const WIDEST: usize = 14;

/// The open squares of a board, as the columns of each row.
pub(super) struct OpenSquares(pub(super) Vec<u32>);

/// One row of a class.
#[derive(Clone, Copy)]
pub(super) struct ClassRow {
    pub(super) allowed: u32,
    /// The diagonals through column 0. Those through column j are j higher.
    pub(super) falling: u32,
    pub(super) rising: u32,
}

impl OpenSquares {
    /// Some rows of a class. Those in the middle come first, since a queen there rules out most.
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

/// The even or the odd members of a set, halved.
pub(super) fn every_other(set: u32, parity: usize) -> u32 {
    (0..WIDEST)
        .map(|half| (set >> (2 * half + parity) & 1) << half)
        .sum()
}

/// Every way to put a queen in each of some rows of a class, sorted by the set of columns.
pub(super) struct Placements {
    /// The diagonals that each uses.
    pub(super) falling: Vec<u32>,
    pub(super) rising: Vec<u32>,
    /// A byte for each two of its first eight rows: the one's column, plus the other's times [`WIDEST`].
    pub(super) columns: Vec<[u8; 4]>,
    starts: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Placement {
    falling: u32,
    rising: u32,
    set: u32,
    columns: u32,
}

impl Placements {
    pub(super) fn new(rows: &[ClassRow], width: usize, run: &Run<'_>) -> Result<Self, Stop> {
        let mut found = Vec::new();
        extend(rows, 0, Placement::default(), &mut found, run)?;

        let mut starts = vec![0; (1 << width) + 1];
        found
            .iter()
            .for_each(|placement| starts[placement.set as usize] += 1);
        (1..starts.len()).for_each(|set| starts[set] += starts[set - 1]);
        // A vector may be read from the last of them.
        let size = found.len() + MOST_LANES;
        let (mut falling, mut rising, mut columns) =
            (vec![0; size], vec![0; size], vec![[0; 4]; size]);
        for placement in found {
            starts[placement.set as usize] -= 1;
            let at = starts[placement.set as usize] as usize;
            (falling[at], rising[at]) = (placement.falling, placement.rising);
            columns[at] = placement.columns.to_le_bytes();
        }
        Ok(Self {
            falling,
            rising,
            columns,
            starts,
        })
    }

    /// Where those with this set of columns are.
    #[inline(always)]
    pub(super) fn on(&self, set: u32) -> Range<usize> {
        self.starts[set as usize] as usize..self.starts[set as usize + 1] as usize
    }
}

fn extend(
    rows: &[ClassRow],
    depth: usize,
    so_far: Placement,
    found: &mut Vec<Placement>,
    run: &Run<'_>,
) -> Flow {
    let Some(row) = rows.get(depth) else {
        found.push(so_far);
        return Ok(());
    };
    if rows.len() - depth == 6 {
        run.keep_going()?;
    }
    let unit = [1, WIDEST as u32][depth % 2].unbounded_shl(depth as u32 / 2 * 8);
    let mut safe =
        row.allowed & !(so_far.set | so_far.falling >> row.falling | so_far.rising >> row.rising);
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        safe ^= queen;
        let longer = Placement {
            falling: so_far.falling | queen << row.falling,
            rising: so_far.rising | queen << row.rising,
            set: so_far.set | queen,
            columns: so_far.columns + queen.trailing_zeros() * unit,
        };
        match depth + 1 == rows.len() {
            true => found.push(longer),
            false => extend(rows, depth + 1, longer, found, run)?,
        }
    }
    Ok(())
}
