//! Depth-first search over batches of states, so that no branch depends on any one of them.
//!
//! Each open row has a buffer of states that are waiting to place a queen there. A pass takes a
//! batch from one buffer and puts a queen on the lowest untried square of each state. Parents with
//! squares left are packed back; children that have a safe square in the next row are packed into
//! the next buffer. When that one holds a batch, the search goes down.
//!
//! Invariant: a buffer is filled only while it holds less than a batch, so two batches always fit.

use crate::search::{Counters, Run, Stop};
use crate::vector::{Kernel, Lanes, MOST_LANES, Vector};

/// Small enough that two buffers stay in the first-level cache.
const BATCH: usize = 256;
const CAPACITY: usize = 2 * BATCH + MOST_LANES;
const PASSES_BETWEEN_CHECKS: u32 = 1 << 14;

pub(super) struct OpenRow {
    pub(super) index: usize,
    /// How far above the previous open row is.
    pub(super) from_previous: u32,
    pub(super) allowed: u32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    solutions: u64,
    /// Queens placed, over all lanes.
    steps: u64,
}

/// States, as one array for each of their parts.
#[repr(align(64))]
struct Buffer {
    above: [u32; CAPACITY],
    falling: [u32; CAPACITY],
    rising: [u32; CAPACITY],
    untried: [u32; CAPACITY],
    len: usize,
}

#[derive(Clone, Copy)]
struct States<L> {
    above: L,
    falling: L,
    rising: L,
    untried: L,
}

impl Buffer {
    fn new() -> Self {
        let zeros = [0; CAPACITY];
        Self {
            above: zeros,
            falling: zeros,
            rising: zeros,
            untried: zeros,
            len: 0,
        }
    }

    #[inline(always)]
    fn load<L: Lanes<Word = u32>>(&self, at: usize) -> States<L> {
        assert!(at <= 2 * BATCH);
        States {
            above: L::load(&self.above[at..]),
            falling: L::load(&self.falling[at..]),
            rising: L::load(&self.rising[at..]),
            untried: L::load(&self.untried[at..]),
        }
    }

    /// Writes the states that have a square left to try, and returns the position after them.
    #[inline(always)]
    fn pack<L: Lanes<Word = u32>>(&mut self, at: usize, states: States<L>, alive: u32) -> usize {
        assert!(at <= 2 * BATCH);
        states.above.compress(alive).store(&mut self.above[at..]);
        states
            .falling
            .compress(alive)
            .store(&mut self.falling[at..]);
        states.rising.compress(alive).store(&mut self.rising[at..]);
        states
            .untried
            .compress(alive)
            .store(&mut self.untried[at..]);
        at + L::members(alive)
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Levels(Vec<Buffer>);

impl Levels {
    /// Counts the ways to put a queen in each of `rows`.
    pub(super) fn count(&mut self, rows: &[OpenRow], run: &Run<'_>) -> Result<u64, Stop> {
        let tally = self.tally(rows, run)?;
        run.add_counters(Counters {
            steps: Some(tally.steps),
            ..Counters::default()
        });
        Ok(tally.solutions)
    }

    fn tally(&mut self, rows: &[OpenRow], run: &Run<'_>) -> Result<Tally, Stop> {
        match rows {
            [] => {
                return Ok(Tally {
                    solutions: 1,
                    steps: 0,
                });
            }
            [only] => {
                return Ok(Tally {
                    solutions: u64::from(only.allowed.count_ones()),
                    steps: 0,
                });
            }
            _ if rows[0].allowed == 0 => return Ok(Tally::default()),
            _ => {}
        }
        if self.0.len() < rows.len() {
            self.0.resize_with(rows.len(), Buffer::new);
        }
        self.0.iter_mut().for_each(|buffer| buffer.len = 0);
        self.0[0].pack(
            0,
            States {
                above: 0,
                falling: 0,
                rising: 0,
                untried: rows[0].allowed,
            },
            1,
        );
        self.0[0].len = 1;
        run.backend().run(Batches {
            buffers: &mut self.0,
            rows,
            run,
        })
    }
}

struct Batches<'a> {
    buffers: &'a mut [Buffer],
    rows: &'a [OpenRow],
    run: &'a Run<'a>,
}

impl Kernel for Batches<'_> {
    type Output = Result<Tally, Stop>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Batches { buffers, rows, run } = self;
        let last = rows.len() - 1;
        let mut tally = Tally::default();
        // The buffers above `top` are empty for good, so the one at `top` is drained even if short.
        let (mut top, mut depth, mut passes) = (0, 0, 0_u32);
        while top < last {
            let (upper, lower) = buffers.split_at_mut(depth + 1);
            let (parents, children) = (&mut upper[depth], &mut lower[0]);
            tally.steps += pass::<V>(parents, children, &rows[depth + 1]) as u64;

            if depth + 1 == last {
                // One column is left for the last row, so each state that has a square is one solution.
                tally.solutions += std::mem::take(&mut children.len) as u64;
            }
            if children.len >= BATCH {
                depth += 1;
                continue;
            }
            while depth > top && buffers[depth].len < BATCH {
                depth -= 1;
            }
            while depth == top && top < last && buffers[top].len == 0 {
                (top, depth) = (top + 1, depth + 1);
            }
            passes = passes.wrapping_add(1);
            if passes.is_multiple_of(PASSES_BETWEEN_CHECKS) {
                run.keep_going()?;
            }
        }
        Ok(tally)
    }
}

/// Advances the last batch of `parents` by one queen each, and returns how many that was.
#[inline(always)]
fn pass<V: Vector>(parents: &mut Buffer, children: &mut Buffer, next_row: &OpenRow) -> usize {
    let (allowed, distance) = (
        V::U32s::splat(next_row.allowed),
        V::U32s::splat(next_row.from_previous),
    );
    let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
    // Lanes past the end get nothing to try, so they leave neither parent nor child.
    V::U32s::splat(0).store(&mut parents.untried[end..]);

    let (mut read, mut kept, mut born) = (start, start, children.len);
    while read < end {
        let parent: States<V::U32s> = parents.load(read);
        let queen = V::lowest_bit(parent.untried);
        let untried = parent.untried ^ queen;
        kept = parents.pack(
            kept,
            States { untried, ..parent },
            untried.overlapping(untried),
        );

        let above = parent.above | queen;
        let falling = V::shift_left(parent.falling | queen, distance);
        let rising = V::shift_right(parent.rising | queen, distance);
        let safe = V::without(allowed, above | falling | rising);
        let alive = safe.overlapping(safe) & queen.overlapping(queen);
        born = children.pack(
            born,
            States {
                above,
                falling,
                rising,
                untried: safe,
            },
            alive,
        );
        read += V::U32s::COUNT;
    }
    (parents.len, children.len) = (kept, born);
    end - start
}
