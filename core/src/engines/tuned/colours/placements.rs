//! Lists every way to put one queen in each of some rows of a class, grouped by the set of columns
//! that they use.
//!
//! The placements on a set of columns are built from the placements of one row fewer. Each column
//! of the set is added to the placements on the other columns, if it is safe.

use std::ops::Range;

use super::class::ClassRow;
use crate::engines::tuned::sets::subsets;
use crate::search::{Run, Stop};
use crate::vector::{Kernel, Lanes, MAX_LANES, Vector};

/// The placements of some rows. The lists are padded, so that a vector can be loaded starting at
/// any placement.
pub(super) struct Placements {
    /// The diagonals that each placement uses.
    pub(super) falling: Vec<u32>,
    pub(super) rising: Vec<u32>,
    /// The columns of each placement's first eight rows, with four bits for each row.
    pub(super) columns: Vec<u32>,
    /// For each set of columns, where its placements start and end.
    bounds: Vec<[u32; 2]>,
}

impl Placements {
    /// Lists the placements. `open` is the set of columns that need a queen, and must have at least
    /// as many members as there are rows.
    pub(super) fn new(rows: &[ClassRow], open: u32, run: &Run<'_>) -> Result<Self, Stop> {
        let [falling, rising, columns] = [(); 3].map(|()| vec![0; 1 + MAX_LANES]);
        let mut placements = Self {
            falling,
            rising,
            columns,
            bounds: vec![[0, 0]; open as usize + 1],
        };
        placements.bounds[0] = [0, 1];
        for (depth, &row) in rows.iter().enumerate() {
            run.keep_going()?;
            placements = run.backend().run(Extension {
                shorter: placements,
                row,
                depth,
                open,
            });
        }
        Ok(placements)
    }

    /// Returns the positions of the placements on this set of columns. The set must have one column
    /// for each row.
    #[inline(always)]
    pub(super) fn on(&self, set: u32) -> Range<usize> {
        let [start, end] = self.bounds[set as usize];
        start as usize..end as usize
    }

    /// Counts the ways to extend the placements on `sets` by one more row.
    #[inline(always)]
    fn safe_squares(&self, sets: impl Iterator<Item = u32>, row: ClassRow) -> usize {
        let mut total = 0;
        for set in sets {
            let all = self.on(set);
            for (falling, rising) in self.falling[all.clone()].iter().zip(&self.rising[all]) {
                let attacked = set | falling >> row.falling | rising >> row.rising;
                total += (row.allowed & !attacked).count_ones() as usize;
            }
        }
        total
    }
}

/// Adds a row to the placements of `depth` rows.
struct Extension {
    shorter: Placements,
    row: ClassRow,
    depth: usize,
    open: u32,
}

impl Kernel for Extension {
    type Output = Placements;

    #[inline(always)]
    fn run<V: Vector>(self) -> Placements {
        let Self {
            mut shorter,
            row,
            depth,
            open,
        } = self;
        let unit = 1_u32.unbounded_shl(4 * depth as u32);
        let size = shorter.safe_squares(subsets(open, depth), row) + MAX_LANES;
        let mut lists = [(); 3].map(|()| vec![0; size]);
        let mut len = 0;
        for set in subsets(open, depth + 1) {
            let start = len;
            let mut untried = set & row.allowed;
            while untried != 0 {
                let column = untried.trailing_zeros();
                let queen = 1 << column;
                untried ^= queen;
                let own =
                    [queen << row.falling, queen << row.rising, column * unit].map(V::U32s::splat);
                let all = shorter.on(set ^ queen);
                for at in all.clone().step_by(V::U32s::COUNT) {
                    let words = [&shorter.falling, &shorter.rising, &shorter.columns]
                        .map(|list| V::U32s::load(&list[at..]));
                    let within = (1 << (all.end - at).min(V::U32s::COUNT)) - 1;
                    let safe = words[0].disjoint(own[0]) & words[1].disjoint(own[1]) & within;
                    for (list, (word, own)) in lists.iter_mut().zip(words.into_iter().zip(own)) {
                        (word | own).compress(safe).store(&mut list[len..]);
                    }
                    len += V::U32s::members(safe);
                }
            }
            shorter.bounds[set as usize] = [start as u32, len as u32];
        }
        let [falling, rising, columns] = lists;
        Placements {
            falling,
            rising,
            columns,
            bounds: shorter.bounds,
        }
    }
}
