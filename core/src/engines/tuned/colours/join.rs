//! Counts the solutions of a tile. For each set of rows, the counts of white and of black are
//! joined on their columns.

use std::cmp::Reverse;

use super::class::{ClassRow, OpenSquares};
use super::pairs::{self, Lookups, Pairs};
use super::placements::Placements;
use super::search::{Buffers, Fitting};
use super::table::{Counts, LANES, Table};
use super::tiles::Tiles;
use crate::search::{Flow, Run, Stop};

/// A division of the even rows, or of the odd rows: white gets the members of a set, and black gets
/// the other rows.
struct Rows {
    /// The colour that has the even columns here, with all its placements.
    listed: Placements,
    /// The rows of the other colour, with their placements if `pairs` is used.
    others: Vec<ClassRow>,
    paired: Option<Placements>,
}

/// One thread's working space.
pub(super) struct Joiner<'a> {
    board: &'a OpenSquares,
    tiles: &'a Tiles,
    /// The counts for white and for black. They are zero between batches.
    tables: [Counts; 2],
    counter: Counter<'a>,
}

struct Counter<'a> {
    run: &'a Run<'a>,
    lookups: Lookups,
    buffers: Buffers,
    steps: u64,
}

impl<'a> Joiner<'a> {
    pub(super) fn new(board: &'a OpenSquares, tiles: &'a Tiles, run: &'a Run<'a>) -> Self {
        let tables = [(); 2].map(|()| Counts::new(1 << (board.0.len() / 2)));
        Self {
            board,
            tiles,
            tables,
            counter: Counter {
                run,
                lookups: Lookups::new(),
                buffers: Buffers::default(),
                steps: 0,
            },
        }
    }

    /// Returns the number of iterations of the innermost loops since the last call.
    pub(super) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.counter.steps)
    }

    pub(super) fn count(&mut self, tile: usize) -> Result<u64, Stop> {
        let (([evens, odds], columns), weights) = (self.tiles.get(tile), self.tiles.weights);
        let odd_rows: Vec<Rows> = odds
            .iter()
            .map(|&odd| self.rows(1, odd))
            .collect::<Result<_, _>>()?;
        let mut solutions = 0;
        for &even in evens {
            let even_rows = self.rows(0, even)?;
            let mut columns = Columns::new(self.tiles, columns, even);
            for (&odd, odd_rows) in odds.iter().zip(&odd_rows) {
                let weight = u64::from(weights.of_rows(even, odd));
                if weight > 0 {
                    solutions += weight * self.join(&even_rows, odd_rows, &mut columns)?;
                }
            }
        }
        Ok(solutions)
    }

    fn rows(&self, parity: usize, white: u32) -> Result<Rows, Stop> {
        let black = self.tiles.open_rows[parity] ^ white;
        let (listed, others) = if parity == 0 {
            (white, black)
        } else {
            (black, white)
        };
        let list = |rows: &[ClassRow], parity: usize| {
            Placements::new(rows, self.tiles.open_columns[parity], self.counter.run)
        };
        let others = self.board.rows(parity, 1, others);
        let is_light = (1..=pairs::MAX_ROWS).contains(&others.len());
        let paired = is_light.then(|| list(&others, 1)).transpose()?;
        Ok(Rows {
            listed: list(&self.board.rows(parity, 0, listed), 0)?,
            others,
            paired,
        })
    }

    /// The weighted sum, over all sets of columns, of white's count times black's.
    fn join(
        &mut self,
        even_rows: &Rows,
        odd_rows: &Rows,
        columns: &mut Columns,
    ) -> Result<u64, Stop> {
        let [open_even, open_odd] = self.tiles.open_columns;
        let sizes = |set: u32| {
            [
                even_rows.listed.on(set).len(),
                odd_rows.listed.on(open_even ^ set).len(),
            ]
        };
        // Group the sets that need a similar number of blocks, so that little of each block is
        // wasted. `search` uses no blocks.
        let blocks = |listed: usize, rows: &Rows| {
            rows.paired
                .as_ref()
                .map_or(0, |_| pairs::half_blocks(listed))
        };
        columns.even.sort_by_cached_key(|&(set, _)| {
            let [white, black] = Some(sizes(set)).filter(|sizes| !sizes.contains(&0))?;
            let white = blocks(white, odd_rows);
            let black = blocks(black, even_rows);
            Some(Reverse((white + black, white)))
        });
        let first = columns
            .even
            .partition_point(|&(set, _)| sizes(set).contains(&0));

        let ([white, black], mut solutions) = (self.tables.each_mut().map(Counts::table), 0);
        for batch in columns.even[first..].chunks(LANES) {
            let mut sets = [[0; LANES]; 2];
            for (lane, &(set, _)) in batch.iter().enumerate() {
                (sets[0][lane], sets[1][lane]) = (set, open_even ^ set);
            }
            self.counter.count(
                &even_rows.listed,
                &sets[0][..batch.len()],
                odd_rows,
                &columns.wanted[0],
                white,
            )?;
            self.counter.count(
                &odd_rows.listed,
                &sets[1][..batch.len()],
                even_rows,
                &columns.wanted[1],
                black,
            )?;
            let sums = self.counter.run.backend().vectorize(
                #[inline(always)]
                || products(white, black, &columns.odd, open_odd),
            );
            for (lane, (_, weights)) in batch.iter().enumerate() {
                solutions += weights
                    .iter()
                    .zip(&sums)
                    .map(|(&weight, sums)| u64::from(weight) * sums[lane])
                    .sum::<u64>();
            }
        }
        Ok(solutions)
    }
}

/// White's sets of columns, weighted for one set of even rows.
struct Columns {
    even: Vec<(u32, [u8; 3])>,
    /// The sets of odd columns, grouped by weight.
    odd: [Vec<u32>; 3],
    /// The sets of odd columns whose weight is not 0: first for white, and then their complements
    /// for black.
    wanted: [Vec<u32>; 2],
}

impl Columns {
    fn new(tiles: &Tiles, [evens, odds]: &[Vec<u32>; 2], even_rows: u32) -> Self {
        let weighted = evens
            .iter()
            .map(|&set| (set, tiles.weights.of_even_columns(even_rows, set)));
        let mut odd = [const { Vec::new() }; 3];
        odds.iter().for_each(|&set| {
            odd[usize::from(tiles.weights.of_odd_columns(even_rows, set))].push(set)
        });
        let wanted = [0, tiles.open_columns[1]]
            .map(|flipped| odd[1..].iter().flatten().map(|set| set ^ flipped).collect());
        Self {
            even: weighted.filter(|(_, weights)| *weights != [0; 3]).collect(),
            odd,
            wanted,
        }
    }
}

/// For each weight and lane, sums the products of white's and black's counts. It resets the tables
/// to zero.
#[inline(always)]
fn products(
    white: &mut Table,
    black: &mut Table,
    sets: &[Vec<u32>; 3],
    open: u32,
) -> [[u64; LANES]; 3] {
    let mut sums = [[0; LANES]; 3];
    for (sets, total) in sets.iter().zip(&mut sums) {
        let mut sums = [0; LANES];
        for &set in sets {
            let white = std::mem::take(&mut white[set as usize]);
            let black = std::mem::take(&mut black[(open ^ set) as usize]);
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += u64::from(white[lane]) * u64::from(black[lane]);
            }
        }
        *total = sums;
    }
    sums
}

impl Counter<'_> {
    /// Adds a colour's placements to its table. They combine the placements of `listed` on the sets
    /// of `batch` with any placement on `rows`.
    fn count(
        &mut self,
        listed: &Placements,
        batch: &[u32],
        rows: &Rows,
        sets: &[u32],
        table: &mut Table,
    ) -> Flow {
        let (
            Self {
                run,
                lookups,
                buffers,
                ..
            },
            Rows {
                others: rows,
                paired,
                ..
            },
        ) = (&mut *self, rows);
        let steps = match paired {
            Some(others) => run.backend().run(Pairs {
                listed,
                batch,
                rows,
                others,
                sets,
                lookups,
                table,
            }),
            None if rows.is_empty() => {
                table[0]
                    .iter_mut()
                    .zip(batch)
                    .for_each(|(count, &set)| *count = listed.on(set).len() as u32);
                0
            }
            None => run.backend().run(Fitting {
                listed,
                batch,
                rows,
                buffers,
                table,
            }),
        };
        self.steps += steps;
        // A step adds at most 32 to a count. At n = 28, sampled batches needed less than a fortieth
        // of this many steps.
        if steps > u64::from(u32::MAX) >> if paired.is_some() { 5 } else { 0 } {
            return Err(self
                .run
                .fail("a count of one colour may not fit in 32 bits"));
        }
        self.run.keep_going()
    }
}
