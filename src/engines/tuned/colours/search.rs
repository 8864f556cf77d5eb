//! Counts a colour by searching the other class from each listed placement. It suits many queens,
//! where few pairs fit.
//!
//! As in `simd`, each row has a buffer of states that wait to place a queen there, and a pass advances
//! a batch of them without a branch. Invariant: a buffer is filled only while it holds less than a
//! batch, so two batches always fit.

use super::class::{ClassRow, Placements, WIDEST};
use super::table::{LANES, Table};
use crate::vector::{Kernel, Lanes, MOST_LANES, Vector};

const BATCH: usize = 256;
const CAPACITY: usize = 2 * BATCH + MOST_LANES;

/// A state's `progress` has, from its lowest bit: the squares of this row that are yet to be tried,
/// its lane in the table, and the columns that it has taken.
const UNTRIED: u32 = (1 << WIDEST) - 1;
const LANE_AT: u32 = WIDEST as u32;
const TAKEN_AT: u32 = LANE_AT + LANES.ilog2();

#[derive(Clone, Copy)]
struct States<L> {
    falling: L,
    rising: L,
    progress: L,
}

#[derive(Clone)]
#[repr(align(64))]
struct Buffer {
    states: States<[u32; CAPACITY]>,
    len: usize,
}

impl Buffer {
    #[inline(always)]
    fn load<L: Lanes<Word = u32>>(&self, at: usize) -> States<L> {
        assert!(at <= 2 * BATCH);
        let States {
            falling,
            rising,
            progress,
        } = &self.states;
        States {
            falling: L::load(&falling[at..]),
            rising: L::load(&rising[at..]),
            progress: L::load(&progress[at..]),
        }
    }

    /// Writes the states that are alive, and returns the position after them.
    #[inline(always)]
    fn pack<L: Lanes<Word = u32>>(&mut self, at: usize, states: States<L>, alive: u32) -> usize {
        assert!(at <= 2 * BATCH);
        states
            .falling
            .compress(alive)
            .store(&mut self.states.falling[at..]);
        states
            .rising
            .compress(alive)
            .store(&mut self.states.rising[at..]);
        states
            .progress
            .compress(alive)
            .store(&mut self.states.progress[at..]);
        at + L::members(alive)
    }

    /// Where the last batch starts. The lanes past its end get nothing to try.
    #[inline(always)]
    fn last_batch<V: Vector>(&mut self) -> usize {
        V::U32s::splat(0).store(&mut self.states.progress[self.len..]);
        self.len.saturating_sub(BATCH)
    }
}

/// One thread's buffers, which are empty between searches.
#[derive(Default)]
pub(super) struct Buffers(Vec<Buffer>);

pub(super) struct Fitting<'a> {
    pub(super) listed: &'a Placements,
    pub(super) batch: &'a [u32],
    /// Of the other class. There is at least one.
    pub(super) rows: &'a [ClassRow],
    pub(super) buffers: &'a mut Buffers,
    pub(super) table: &'a mut Table,
}

impl Kernel for Fitting<'_> {
    /// Queens placed. No count in the table is larger.
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> u64 {
        let (rows, zeros) = (self.rows.len(), [0; CAPACITY]);
        if self.buffers.0.len() < rows {
            let states = States {
                falling: zeros,
                rising: zeros,
                progress: zeros,
            };
            self.buffers.0.resize(rows, Buffer { states, len: 0 });
        }
        let mut steps = 0;
        for (lane, &set) in (0..).zip(self.batch) {
            let all = self.listed.on(set);
            for first in all.clone().step_by(BATCH) {
                self.start::<V>(lane, first, all.end.min(first + BATCH));
                steps += self.work_off::<V>(0, BATCH);
            }
        }
        for top in 0..rows {
            steps += self.work_off::<V>(top, 1);
        }
        steps
    }
}

impl Fitting<'_> {
    /// Puts some listed placements into the first buffer.
    #[inline(always)]
    fn start<V: Vector>(&mut self, lane: u32, first: usize, end: usize) {
        let (buffer, progress) = (&mut self.buffers.0[0], V::U32s::splat(lane << LANE_AT));
        for at in (first..end).step_by(V::U32s::COUNT) {
            let (falling, rising) = (&self.listed.falling[at..], &self.listed.rising[at..]);
            let states = States {
                falling: V::U32s::load(falling),
                rising: V::U32s::load(rising),
                progress,
            };
            let (states, alive) = arrive::<V>(states, self.rows);
            buffer.len = buffer.pack(
                buffer.len,
                states,
                alive & ((1 << (end - at).min(V::U32s::COUNT)) - 1),
            );
        }
    }

    /// Advances until the buffer at `top` has fewer than `fewest` states, and each below it less than a batch.
    #[inline(always)]
    fn work_off<V: Vector>(&mut self, top: usize, fewest: usize) -> u64 {
        let (buffers, mut depth, mut steps) = (&mut self.buffers.0[..self.rows.len()], top, 0);
        loop {
            let waiting = buffers[depth].len;
            if depth == top && waiting < fewest {
                return steps;
            } else if depth > top && waiting < BATCH {
                depth -= 1;
                continue;
            }
            steps += waiting.min(BATCH) as u64;
            match &mut buffers[depth..] {
                [parents, children, ..] => {
                    pass::<V>(parents, children, &self.rows[depth..]);
                    depth += usize::from(children.len >= BATCH);
                }
                last => last_pass::<V>(&mut last[0], self.table),
            }
        }
    }
}

/// Gives states the safe squares of the first of `rows` to try, and says which of them are alive:
/// those that have one there and in the next row.
#[inline(always)]
fn arrive<V: Vector>(states: States<V::U32s>, rows: &[ClassRow]) -> (States<V::U32s>, u32) {
    let first = safe::<V>(states, rows[0]);
    let mut alive = first.overlapping(first);
    if let Some(&next) = rows.get(1) {
        let second = safe::<V>(states, next);
        alive &= second.overlapping(second);
    }
    (
        States {
            progress: states.progress | first,
            ..states
        },
        alive,
    )
}

#[inline(always)]
fn safe<V: Vector>(states: States<V::U32s>, row: ClassRow) -> V::U32s {
    let attacked = V::shift_right(states.falling, V::U32s::splat(row.falling))
        | V::shift_right(states.rising, V::U32s::splat(row.rising))
        | V::shift_right(states.progress, V::U32s::splat(TAKEN_AT));
    V::without(V::U32s::splat(row.allowed), attacked)
}

/// Advances the last batch of `parents` by a queen in the first of `rows`.
#[inline(always)]
fn pass<V: Vector>(parents: &mut Buffer, children: &mut Buffer, rows: &[ClassRow]) {
    let (untried, row, later) = (V::U32s::splat(UNTRIED), rows[0], &rows[1..]);
    let start = parents.last_batch::<V>();
    let (mut kept, mut born) = (start, children.len);
    for at in (start..parents.len).step_by(V::U32s::COUNT) {
        let parent: States<V::U32s> = parents.load(at);
        let queen = V::lowest_bit(parent.progress);
        let progress = parent.progress ^ queen;
        kept = parents.pack(
            kept,
            States { progress, ..parent },
            progress.overlapping(untried),
        );

        let child = States {
            falling: parent.falling | V::shift_left(queen, V::U32s::splat(row.falling)),
            rising: parent.rising | V::shift_left(queen, V::U32s::splat(row.rising)),
            progress: V::without(progress, untried)
                | V::shift_left(queen, V::U32s::splat(TAKEN_AT)),
        };
        let (child, alive) = arrive::<V>(child, later);
        born = children.pack(born, child, alive & queen.overlapping(queen));
    }
    (parents.len, children.len) = (kept, born);
}

/// As [`pass`] in the last row, where each queen completes a placement of the colour.
#[inline(always)]
fn last_pass<V: Vector>(parents: &mut Buffer, table: &mut Table) {
    let (start, mut cells) = (parents.last_batch::<V>(), [0; BATCH + MOST_LANES]);
    let (waiting, mut kept) = (&mut parents.states.progress, start);
    for at in (start..parents.len).step_by(V::U32s::COUNT) {
        let progress = V::U32s::load(&waiting[at..]);
        let queen = V::lowest_bit(progress);
        let complete = progress | V::shift_left(queen, V::U32s::splat(TAKEN_AT));
        V::shift_right(complete, V::U32s::splat(LANE_AT)).store(&mut cells[at - start..]);
        let alive = (progress ^ queen).overlapping(V::U32s::splat(UNTRIED));
        (progress ^ queen)
            .compress(alive)
            .store(&mut waiting[kept..]);
        kept += V::U32s::members(alive);
    }
    for &cell in &cells[..parents.len - start] {
        let count = &mut table[cell as usize / LANES].0[cell as usize % LANES];
        *count = count.wrapping_add(1);
    }
    parents.len = kept;
}
