//! Counts a colour by trying every pair of placements, 512 pairs at a time. This is fastest with
//! few queens, where many pairs are compatible.
//!
//! A block holds up to 32 listed placements for each set of a batch, with one bit for each
//! placement. For two rows of the other class, a table tells which of these placements leave any
//! two squares free. The placements that are compatible with a placement of the other class are
//! therefore the intersection of a few table entries. The bits of that intersection are counted for
//! each set.
//!
//! The first half of a cache line has 16 placements of every set, and the second half has the next
//! 16. So short lists need only half the work. The low half of a word belongs to one set, and the
//! high half to another.

use super::class::{ClassRow, MAX_WIDTH};
use super::placements::Placements;
use super::table::{CacheLine, LANES, Table};
use crate::vector::{Kernel, Lanes, Vector};

const SLOTS: usize = u32::BITS as usize;
const HALF: usize = LANES / 2;
/// With six rows `search` is about as fast as this method, and with more rows it is faster.
pub(super) const MAX_ROWS: usize = 5;
const MAX_LOOKUPS: usize = MAX_ROWS.div_ceil(2);

/// One thread's tables, indexed by the bytes of [`Placements::columns`].
pub(super) struct Lookups(Vec<[CacheLine; 256]>);

impl Lookups {
    pub(super) fn new() -> Self {
        Self(vec![[CacheLine::default(); 256]; MAX_LOOKUPS])
    }
}

pub(super) fn half_blocks(listed: usize) -> usize {
    listed.div_ceil(SLOTS / 2)
}

pub(super) struct Pairs<'a> {
    pub(super) listed: &'a Placements,
    pub(super) batch: &'a [u32],
    /// The other class has from one to [`MAX_ROWS`] rows. These are the rows, their placements,
    /// and the sets that are needed.
    pub(super) rows: &'a [ClassRow],
    pub(super) others: &'a Placements,
    pub(super) sets: &'a [u32],
    pub(super) lookups: &'a mut Lookups,
    pub(super) table: &'a mut Table,
}

impl Kernel for Pairs<'_> {
    /// The number of times that a placement was compared with a block.
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> u64 {
        let longest = self
            .batch
            .iter()
            .map(|&set| self.listed.on(set).len())
            .max()
            .unwrap_or(0);
        let mut steps = 0;
        for first in (0..longest).step_by(SLOTS) {
            let words = if half_blocks(longest - first) > 1 {
                LANES
            } else {
                HALF
            };
            self.fill_lookups::<V>(first, words);
            steps += match (self.rows.len().div_ceil(2), words) {
                (1, HALF) => self.add_fitting::<V, 1, HALF>(),
                (1, _) => self.add_fitting::<V, 1, LANES>(),
                (2, HALF) => self.add_fitting::<V, 2, HALF>(),
                (2, _) => self.add_fitting::<V, 2, LANES>(),
                (_, HALF) => self.add_fitting::<V, MAX_LOOKUPS, HALF>(),
                _ => self.add_fitting::<V, MAX_LOOKUPS, LANES>(),
            };
        }
        steps
    }
}

impl Pairs<'_> {
    /// Fills the tables for the block that starts at the `first` placement of each set and takes
    /// `words` words of a cache line.
    #[inline(always)]
    fn fill_lookups<V: Vector>(&mut self, first: usize, words: usize) {
        // An empty slot uses every diagonal, so no placement is compatible with it.
        let mut diagonals = [[CacheLine([u32::MAX; LANES]); SLOTS]; 2];
        for (lane, &set) in self.batch.iter().enumerate().take(LANES) {
            let all = self.listed.on(set);
            let own = all.end.min(all.start + first)..all.end.min(all.start + first + SLOTS);
            let (falling, rising) = (&self.listed.falling[own.clone()], &self.listed.rising[own]);
            for (slot, (&falling, &rising)) in falling.iter().zip(rising).enumerate() {
                let bit = lane / HALF * 16 + slot % 16;
                let word = slot / 16 % 2 * HALF + lane % HALF;
                (diagonals[0][bit].0[word], diagonals[1][bit].0[word]) = (falling, rising);
            }
        }
        let [falling, rising] = &mut diagonals;
        for lane in (0..words).step_by(V::U32s::COUNT) {
            transpose::<V>(falling, lane);
            transpose::<V>(rising, lane);
            let all = V::U32s::splat(u32::MAX);
            for (rows, lookup) in self.rows.chunks(2).zip(&mut self.lookups.0) {
                let mut free = [[all; MAX_WIDTH]; 2];
                let mut widths = [1; 2];
                for ((row, free), width) in rows.iter().zip(&mut free).zip(&mut widths) {
                    *width = (u32::BITS - row.allowed.leading_zeros()) as usize;
                    for (column, free) in free[..*width].iter_mut().enumerate() {
                        let falling =
                            V::U32s::load(&falling[row.falling as usize + column].0[lane..]);
                        let rising = V::U32s::load(&rising[row.rising as usize + column].0[lane..]);
                        *free = V::without(all, falling | rising);
                    }
                }
                for (&second, entries) in
                    free[1][..widths[1]].iter().zip(lookup.chunks_exact_mut(16))
                {
                    for (&first, entry) in free[0][..widths[0]].iter().zip(entries) {
                        (first & second).store(&mut entry.0[lane..]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_fitting<V: Vector, const LOOKUPS: usize, const WORDS: usize>(&mut self) -> u64 {
        let lookups = &self.lookups.0[..LOOKUPS];
        let mut steps = 0;
        for &set in self.sets {
            let others = &self.others.columns[self.others.on(set)];
            // A step adds up to 8 to a byte.
            for others in others.chunks(31) {
                let mut bytes = CacheLine::default();
                for columns in others {
                    for lane in (0..WORDS).step_by(V::U32s::COUNT) {
                        let mut fitting = V::U32s::splat(u32::MAX);
                        for (lookup, entry) in lookups.iter().zip(columns.to_le_bytes()) {
                            fitting =
                                fitting & V::U32s::load(&lookup[usize::from(entry)].0[lane..]);
                        }
                        V::add_byte_counts(V::U32s::load(&bytes.0[lane..]), fitting)
                            .store(&mut bytes.0[lane..]);
                    }
                }
                add_by_set(&bytes.0[..WORDS], &mut self.table[set as usize]);
            }
            steps += others.len() as u64;
        }
        steps
    }
}

/// Adds each byte to the count of the set that it belongs to.
#[inline(always)]
fn add_by_set(bytes: &[u32], counts: &mut [u32; LANES]) {
    let mut sums = [0; HALF];
    for half in bytes.chunks_exact(HALF) {
        for (sum, bytes) in sums.iter_mut().zip(half) {
            *sum += (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff);
        }
    }
    for (lane, sum) in sums.into_iter().enumerate() {
        counts[lane] += sum & 0xffff;
        counts[lane + HALF] += sum >> 16;
    }
}

/// Transposes a bit matrix in each lane of one vector: swaps bit i of line j with bit j of line i.
/// It swaps large squares of bits first, and then smaller ones.
#[inline(always)]
fn transpose<V: Vector>(lines: &mut [CacheLine; SLOTS], lane: usize) {
    for side in [16, 8, 4, 2, 1] {
        let places = V::U32s::splat(side as u32);
        let low_bits = V::U32s::splat(u32::MAX / ((1 << side) + 1));
        for square in lines.chunks_exact_mut(2 * side) {
            let (upper, lower) = square.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let a = V::U32s::load(&upper.0[lane..]);
                let b = V::U32s::load(&lower.0[lane..]);
                let differing = (V::shift_right(a, places) ^ b) & low_bits;
                (a ^ V::shift_left(differing, places)).store(&mut upper.0[lane..]);
                (b ^ differing).store(&mut lower.0[lane..]);
            }
        }
    }
}
