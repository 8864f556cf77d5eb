//! Counts a colour by searching the other class, starting from each listed placement. This is
//! fastest with many queens, where few pairs are compatible.
//!
//! As in `simd`, each row has a buffer of states that wait to place a queen in that row. One pass
//! advances a batch of states without branching. Invariant: a buffer is filled only while it holds
//! less than one batch, so room for two batches is enough.
//!
//! Most of the work is packing states, and most states are near the last row. So those states are
//! smaller: if only one or two rows follow, a state stores their safe squares instead of its
//! diagonals.

use super::class::{ClassRow, MAX_WIDTH};
use super::placements::Placements;
use super::table::{LANES, Table};
use crate::vector::{Kernel, Lanes, MAX_LANES, Vector};

const BATCH: usize = 256;
const CAPACITY: usize = 2 * BATCH + MAX_LANES;

/// From the lowest bit up, a state's `progress` holds the untried squares of this row, its lane in
/// the table, and the columns that it has used.
const UNTRIED: u32 = (1 << MAX_WIDTH) - 1;
const LANE_AT: u32 = MAX_WIDTH as u32;
const TAKEN_AT: u32 = LANE_AT + LANES.ilog2();

/// A state is its progress, followed by its falling and rising diagonals. Near the last row, the
/// safe squares of the later rows replace the diagonals, with 16 bits for each row.
type State<L> = [L; 3];

/// Returns the number of words in a state that has `later` rows after its own.
const fn words(later: usize) -> usize {
    match later {
        0 => 1,
        1 | 2 => 2,
        _ => 3,
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Buffer {
    states: State<[u32; CAPACITY]>,
    len: usize,
}

impl Buffer {
    #[inline(always)]
    fn load<L: Lanes<Word = u32>>(&self, at: usize) -> State<L> {
        assert!(at <= 2 * BATCH);
        let [progress, falling, rising] = &self.states;
        [
            L::load(&progress[at..]),
            L::load(&falling[at..]),
            L::load(&rising[at..]),
        ]
    }

    /// Writes the states that are alive, and returns the position after them.
    #[inline(always)]
    fn pack<L: Lanes<Word = u32>>(
        &mut self,
        at: usize,
        state: State<L>,
        later: usize,
        alive: u32,
    ) -> usize {
        assert!(at <= 2 * BATCH);
        for (word, all) in state.iter().zip(&mut self.states).take(words(later)) {
            word.compress(alive).store(&mut all[at..]);
        }
        at + L::members(alive)
    }

    /// Returns where the last batch starts. The lanes past the end of the buffer get no squares to
    /// try.
    #[inline(always)]
    fn last_batch<V: Vector>(&mut self) -> usize {
        V::U32s::splat(0).store(&mut self.states[0][self.len..]);
        self.len.saturating_sub(BATCH)
    }
}

/// One thread's buffers, which are empty between searches.
#[derive(Default)]
pub(super) struct Buffers(Vec<Buffer>);

pub(super) struct Fitting<'a> {
    pub(super) listed: &'a Placements,
    pub(super) batch: &'a [u32],
    /// The rows of the other class. There is at least one.
    pub(super) rows: &'a [ClassRow],
    pub(super) buffers: &'a mut Buffers,
    pub(super) table: &'a mut Table,
}

impl Kernel for Fitting<'_> {
    /// The number of queens that were placed. No count in the table is larger.
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> u64 {
        let rows = self.rows.len();
        if self.buffers.0.len() < rows {
            let states = [[0; CAPACITY]; 3];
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
        let buffer = &mut self.buffers.0[0];
        let progress = V::U32s::splat(lane << LANE_AT);
        for at in (first..end).step_by(V::U32s::COUNT) {
            let (falling, rising) = (&self.listed.falling[at..], &self.listed.rising[at..]);
            let state = [progress, V::U32s::load(falling), V::U32s::load(rising)];
            let later = self.rows.len() - 1;
            let within = (1 << (end - at).min(V::U32s::COUNT)) - 1;
            let (state, alive) = arrive::<V>(state, self.rows, later);
            buffer.len = buffer.pack(buffer.len, state, later, alive & within);
        }
    }

    /// Advances until the buffer at `top` has fewer than `fewest` states, and each below it less
    /// than a batch.
    #[inline(always)]
    fn work_off<V: Vector>(&mut self, top: usize, fewest: usize) -> u64 {
        let buffers = &mut self.buffers.0[..self.rows.len()];
        let mut depth = top;
        let mut steps = 0;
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
                    let rows = &self.rows[depth..];
                    match rows.len() - 1 {
                        1 => pass::<V, 1>(parents, children, rows),
                        2 => pass::<V, 2>(parents, children, rows),
                        3 => pass::<V, 3>(parents, children, rows),
                        _ => pass::<V, 4>(parents, children, rows),
                    }
                    depth += usize::from(children.len >= BATCH);
                }
                last => last_pass::<V>(&mut last[0], self.table),
            }
        }
    }
}

/// Turns a state with diagonals into the state that waits in the first of `rows`. That state is
/// alive if this row and the next two each have a safe square.
#[inline(always)]
fn arrive<V: Vector>(
    [progress, falling, rising]: State<V::U32s>,
    rows: &[ClassRow],
    later: usize,
) -> (State<V::U32s>, u32) {
    let taken = V::shift_right(progress, V::U32s::splat(TAKEN_AT));
    let mut safe = [V::U32s::splat(0); 3];
    let mut alive = u32::MAX;
    for (safe, row) in safe.iter_mut().zip(&rows[..=later.min(2)]) {
        let attacked = V::shift_right(falling, V::U32s::splat(row.falling))
            | V::shift_right(rising, V::U32s::splat(row.rising));
        *safe = V::without(V::U32s::splat(row.allowed), attacked | taken);
        alive &= safe.overlapping(*safe);
    }
    let second = if later > 2 {
        falling
    } else {
        safe[1] | V::shift_left(safe[2], V::U32s::splat(16))
    };
    ([progress | safe[0], second, rising], alive)
}

/// Advances the last batch of `parents` by placing a queen in the first of `rows`. `LATER` is the
/// number of rows after it, or stands for any number above 4.
#[inline(always)]
fn pass<V: Vector, const LATER: usize>(
    parents: &mut Buffer,
    children: &mut Buffer,
    rows: &[ClassRow],
) {
    let splat = V::U32s::splat;
    // Work on a copy. No store can change it, so the compiler keeps it in registers.
    let rows: [ClassRow; 4] = std::array::from_fn(|row| rows[row.min(LATER)]);
    let start = parents.last_batch::<V>();
    let mut kept = start;
    let mut born = children.len;
    for at in (start..parents.len).step_by(V::U32s::COUNT) {
        let [progress, second, third] = parents.load::<V::U32s>(at);
        let queen = V::lowest_bit(progress);
        let stays = (progress ^ queen).overlapping(splat(UNTRIED));
        kept = parents.pack(kept, [progress ^ queen, second, third], LATER, stays);

        let progress = V::without(progress, splat(UNTRIED)) | V::shift_left(queen, splat(TAKEN_AT));
        let (child, alive) = if LATER > 2 {
            let falling = second | V::shift_left(queen, splat(rows[0].falling));
            let rising = third | V::shift_left(queen, splat(rows[0].rising));
            arrive::<V>([progress, falling, rising], &rows[1..], LATER - 1)
        } else {
            let mut safe = [second & splat(UNTRIED), V::shift_right(second, splat(16))];
            let mut alive = u32::MAX;
            for (safe, row) in safe.iter_mut().zip(&rows[1..=LATER]) {
                // Taking the remainder tells the compiler that the shifts need no range check.
                let distance = splat(rows[0].rising.abs_diff(row.rising) % 16);
                *safe = V::without(
                    *safe,
                    queen | V::shift_left(queen, distance) | V::shift_right(queen, distance),
                );
                alive &= safe.overlapping(*safe);
            }
            ([progress | safe[0], safe[1], third], alive)
        };
        born = children.pack(born, child, LATER - 1, alive & queen.overlapping(queen));
    }
    (parents.len, children.len) = (kept, born);
}

/// Like [`pass`] in the last row, where each queen completes a placement of the colour.
#[inline(always)]
fn last_pass<V: Vector>(parents: &mut Buffer, table: &mut Table) {
    let start = parents.last_batch::<V>();
    let mut cells = [0; BATCH + MAX_LANES];
    let waiting = &mut parents.states[0];
    let mut kept = start;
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
    let counts = table.as_flattened_mut();
    for &cell in &cells[..parents.len - start] {
        let count = &mut counts[cell as usize];
        *count = count.wrapping_add(1);
    }
    parents.len = kept;
}
