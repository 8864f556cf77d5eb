//! A depth-first search over batches of states, so that no branch instruction depends on a single
//! state.
//!
//! Each open row has a buffer of states that wait to place a queen in that row. One pass takes a
//! batch from a buffer, and puts a queen on the lowest untried square of each state. Parents that
//! have squares left are packed back into their buffer. Children that have a safe square in the
//! next row are packed into the next buffer. When that buffer holds a batch, the search moves down
//! to it.
//!
//! Invariant: a buffer is filled only while it holds less than one batch, so room for two batches
//! is enough.

use crate::problem::Classic;
use crate::search::{Counters, Run, Stop};
use crate::vector::{Kernel, Lanes, MAX_LANES, Vector};

/// Small enough that two buffers stay in the first-level cache.
const BATCH: usize = 256;
const CAPACITY: usize = 2 * BATCH + MAX_LANES;
const PASSES_BETWEEN_CHECKS: u32 = 1 << 14;

pub(super) struct OpenRow {
    pub(super) index: usize,
    /// The distance to the previous open row.
    pub(super) from_previous: u32,
    pub(super) allowed: u32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    solutions: u64,
    /// The number of queens that were placed, over all lanes.
    steps: u64,
}

/// States, as one array for each of their parts.
#[repr(align(64))]
struct Buffer {
    above: [u32; CAPACITY],
    falling: [u32; CAPACITY],
    rising: [u32; CAPACITY],
    untried: [u32; CAPACITY],
    latest: [u32; CAPACITY],
    len: usize,
}

#[derive(Clone, Copy)]
struct States<L> {
    above: L,
    falling: L,
    rising: L,
    untried: L,
    /// The queen of the previous open row. It is stored only if queens also move as knights.
    latest: L,
}

impl Buffer {
    fn new() -> Self {
        let zeros = [0; CAPACITY];
        Self {
            above: zeros,
            falling: zeros,
            rising: zeros,
            untried: zeros,
            latest: zeros,
            len: 0,
        }
    }

    #[inline(always)]
    fn load<L: Lanes<Word = u32>, const LEAPS: bool>(&self, at: usize) -> States<L> {
        assert!(at <= 2 * BATCH);
        States {
            above: L::load(&self.above[at..]),
            falling: L::load(&self.falling[at..]),
            rising: L::load(&self.rising[at..]),
            untried: L::load(&self.untried[at..]),
            latest: if LEAPS {
                L::load(&self.latest[at..])
            } else {
                L::splat(0)
            },
        }
    }

    /// Writes the states that have a square left to try, and returns the position after them.
    #[inline(always)]
    fn pack<L: Lanes<Word = u32>, const LEAPS: bool>(
        &mut self,
        at: usize,
        states: States<L>,
        alive: u32,
    ) -> usize {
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
        if LEAPS {
            states.latest.compress(alive).store(&mut self.latest[at..]);
        }
        at + L::members(alive)
    }
}

/// One thread's buffers.
pub(super) struct Levels {
    buffers: Vec<Buffer>,
    classic: Classic,
    n: usize,
}

impl Levels {
    pub(super) fn new(classic: Classic, n: usize) -> Self {
        Self {
            buffers: Vec::new(),
            classic,
            n,
        }
    }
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
        let buffers = &mut self.buffers;
        let n = self.n as u32;
        if buffers.len() < rows.len() {
            buffers.resize_with(rows.len(), Buffer::new);
        }
        buffers.iter_mut().for_each(|buffer| buffer.len = 0);
        let start = States {
            above: 0,
            falling: 0,
            rising: 0,
            untried: rows[0].allowed,
            latest: 0,
        };
        buffers[0].len = buffers[0].pack::<u32, true>(0, start, 1);
        match self.classic {
            Classic::Queens => run.backend().run(Batches::<false, false> {
                buffers,
                rows,
                n,
                run,
            }),
            Classic::Torus => run.backend().run(Batches::<true, false> {
                buffers,
                rows,
                n,
                run,
            }),
            Classic::Superqueens => run.backend().run(Batches::<false, true> {
                buffers,
                rows,
                n,
                run,
            }),
        }
    }
}

struct Batches<'a, const WRAPS: bool, const LEAPS: bool> {
    n: u32,
    buffers: &'a mut [Buffer],
    rows: &'a [OpenRow],
    run: &'a Run<'a>,
}

impl<const WRAPS: bool, const LEAPS: bool> Kernel for Batches<'_, WRAPS, LEAPS> {
    type Output = Result<Tally, Stop>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Batches {
            buffers,
            rows,
            n,
            run,
        } = self;
        let last = rows.len() - 1;
        let mut tally = Tally::default();
        // The buffers above `top` will stay empty, so the buffer at `top` is processed even if it
        // holds less than a batch.
        let mut top = 0;
        let mut depth = 0;
        let mut passes = 0_u32;
        while top < last {
            let (upper, lower) = buffers.split_at_mut(depth + 1);
            let parents = &mut upper[depth];
            let children = &mut lower[0];
            tally.steps +=
                pass::<V, WRAPS, LEAPS>(parents, children, &rows[depth], &rows[depth + 1], n)
                    as u64;

            if depth + 1 == last {
                // One column is left for the last row, so each state that has a square is one
                // solution.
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

/// Advances each state in the last batch of `parents` by one queen, and returns the number of
/// queens.
#[inline(always)]
fn pass<V: Vector, const WRAPS: bool, const LEAPS: bool>(
    parents: &mut Buffer,
    children: &mut Buffer,
    row: &OpenRow,
    next_row: &OpenRow,
    n: u32,
) -> usize {
    let allowed = V::U32s::splat(next_row.allowed);
    let distance = V::U32s::splat(next_row.from_previous);
    let round = V::U32s::splat(n - next_row.from_previous);
    let board = V::U32s::splat(u32::MAX >> (32 - n));
    // A knight goes two columns aside in the next row, and one in the row after that.
    let leaps = |is_near: bool, aside: u32| {
        (
            V::U32s::splat(if is_near { u32::MAX } else { 0 }),
            V::U32s::splat(aside),
        )
    };
    let own_leap = leaps(
        next_row.from_previous < 3,
        3_u32.saturating_sub(next_row.from_previous),
    );
    let earlier_leap = leaps(row.from_previous + next_row.from_previous == 2, 1);
    let start = parents.len.saturating_sub(BATCH);
    let end = parents.len;
    // Lanes past the end get no squares to try, so they produce neither a parent nor a child.
    V::U32s::splat(0).store(&mut parents.untried[end..]);

    let mut read = start;
    let mut kept = start;
    let mut born = children.len;
    while read < end {
        let parent: States<V::U32s> = parents.load::<_, LEAPS>(read);
        let queen = V::lowest_bit(parent.untried);
        let untried = parent.untried ^ queen;
        kept = parents.pack::<_, LEAPS>(
            kept,
            States { untried, ..parent },
            untried.overlapping(untried),
        );

        let above = parent.above | queen;
        let on_falling = parent.falling | queen;
        let on_rising = parent.rising | queen;
        let mut falling = V::shift_left(on_falling, distance);
        let mut rising = V::shift_right(on_rising, distance);
        if WRAPS {
            falling = (falling | V::shift_right(on_falling, round)) & board;
            rising = (rising | V::shift_left(on_rising, round)) & board;
        }
        let mut attacked = above | falling | rising;
        if LEAPS {
            for (knight, (reaches, aside)) in [(queen, own_leap), (parent.latest, earlier_leap)] {
                attacked = attacked
                    | (V::shift_left(knight, aside) | V::shift_right(knight, aside)) & reaches;
            }
        }
        let safe = V::without(allowed, attacked);
        let alive = safe.overlapping(safe) & queen.overlapping(queen);
        born = children.pack::<_, LEAPS>(
            born,
            States {
                above,
                falling,
                rising,
                untried: safe,
                latest: queen,
            },
            alive,
        );
        read += V::U32s::COUNT;
    }
    (parents.len, children.len) = (kept, born);
    end - start
}
