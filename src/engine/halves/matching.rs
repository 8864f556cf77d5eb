//! Counts the pairs of keys, one from each of two lists, that share no bit.
//!
//! A sieve splits the longer list on the busiest diagonals. Keys that have such a bit need only meet
//! the other list's keys that lack it, which saves about a fifth of the pairs with each split. What
//! is left is compared a block at a time: the block is turned into tables that give, for six bits of
//! a probing key, the set of stored keys that have none of them. A probe is then a few loads, their
//! intersection, and a bit count.

use super::key::{Keys, Layout};
use crate::engine::{Run, Stop};
use crate::vector::{Kernel, Lanes, Vector};

const BLOCK: usize = 512;
const WORDS: usize = BLOCK / 64;
/// With six bits the tables of n = 20 take 28 kB, and stay in the first-level cache.
const TABLE_BITS: usize = 6;
const MOST_TABLES: usize = 9;

/// One bit for each key of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Set([u64; WORDS]);

type Table = [Set; 1 << TABLE_BITS];

pub(super) struct Matcher<'a> {
    run: &'a Run<'a>,
    /// The bits to sieve on, those nearest the middle of the cut first.
    sieve: Vec<u64>,
    tables: Vec<Table>,
    spare: Vec<Keys>,
    probes: u64,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(layout: Layout, run: &'a Run<'a>) -> Self {
        let width = layout.width();
        let mut bits: Vec<usize> = (0..2 * width).collect();
        bits.sort_by_key(|bit| (2 * (bit % width) + 1).abs_diff(width));
        let tables = vec![[Set([0; WORDS]); 1 << TABLE_BITS]; (2 * width).div_ceil(TABLE_BITS).max(5)];
        Self {
            run,
            sieve: bits.into_iter().map(|bit| 1 << bit).collect(),
            tables,
            spare: Vec::new(),
            probes: 0,
        }
    }

    /// How often a key was compared with a block since the last call.
    pub(super) fn take_probes(&mut self) -> u64 {
        std::mem::take(&mut self.probes)
    }

    /// Reorders the lists. Bits beyond the two diagonal fields must be zero in one of them.
    pub(super) fn disjoint_pairs(&mut self, a: &mut [u64], b: &mut [u64]) -> Result<u64, Stop> {
        if a.len() >= b.len() { self.sift(a, b, 0) } else { self.sift(b, a, 0) }
    }

    fn sift(&mut self, stored: &mut [u64], probes: &[u64], depth: usize) -> Result<u64, Stop> {
        let bit = match self.sieve.get(depth) {
            _ if probes.is_empty() || stored.is_empty() => return Ok(0),
            Some(&bit) if stored.len() > BLOCK => bit,
            _ => return Ok(stored.chunks(BLOCK).map(|block| self.compare(block, probes)).sum()),
        };
        if stored.len() > 64 * BLOCK {
            self.run.keep_going()?;
        }
        let mut kept = self.spare.pop().unwrap_or_default();
        let having = self.run.backend.run(MoveToFront { keys: stored, bit, scratch: &mut kept });

        // Only whole blocks are split off. The keys left over are tested on this bit like any other.
        let (having, rest) = stored.split_at_mut(having - having % BLOCK);
        let mut pairs = 0;
        if !having.is_empty() {
            self.run.backend.run(KeepLacking { keys: probes, bits: bit, out: &mut kept });
            pairs = self.sift(having, kept.as_slice(), depth + 1)?;
        }
        self.spare.push(kept);
        Ok(pairs + self.sift(rest, probes, depth + 1)?)
    }

    fn compare(&mut self, block: &[u64], probes: &[u64]) -> u64 {
        self.probes += probes.len() as u64;
        let (backend, tables) = (self.run.backend, self.tables.as_mut_slice());
        match tables.len() {
            5 => backend.run(Compare::<5> { block, probes, tables }),
            6 => backend.run(Compare::<6> { block, probes, tables }),
            7 => backend.run(Compare::<7> { block, probes, tables }),
            8 => backend.run(Compare::<8> { block, probes, tables }),
            _ => backend.run(Compare::<MOST_TABLES> { block, probes, tables }),
        }
    }
}

/// Moves the keys that have `bit` to the front, and returns how many they are.
struct MoveToFront<'a> {
    keys: &'a mut [u64],
    bit: u64,
    scratch: &'a mut Keys,
}

impl Kernel for MoveToFront<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let MoveToFront { keys, bit, scratch } = self;
        scratch.clear();
        let others = scratch.room(keys.len());
        let whole = keys.len() - keys.len() % V::U64s::COUNT;
        let mut having = 0;
        for at in (0..whole).step_by(V::U64s::COUNT) {
            let vector = V::U64s::load(&keys[at..]);
            let mask = vector.overlapping(V::U64s::splat(bit));
            vector.compress(mask ^ ((1 << V::U64s::COUNT) - 1)).store(&mut others[at - having..]);
            vector.compress(mask).store(&mut keys[having..]);
            having += V::U64s::members(mask);
        }
        // The few keys after the last whole vector stay at the back, which is never wrong.
        keys[having..whole].copy_from_slice(&others[..whole - having]);
        having
    }
}

/// Lists the keys that have none of `bits`.
pub(super) struct KeepLacking<'a> {
    pub(super) keys: &'a [u64],
    pub(super) bits: u64,
    pub(super) out: &'a mut Keys,
}

impl Kernel for KeepLacking<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let KeepLacking { keys, bits, out } = self;
        out.clear();
        let room = out.room(keys.len());
        let vectors = keys.chunks_exact(V::U64s::COUNT);
        let tail = vectors.remainder();
        let mut written = 0;
        for vector in vectors {
            let vector = V::U64s::load(vector);
            let lacking = vector.disjoint(V::U64s::splat(bits));
            vector.compress(lacking).store(&mut room[written..]);
            written += V::U64s::members(lacking);
        }
        for &key in tail {
            room[written] = key;
            written += usize::from(key & bits == 0);
        }
        out.advance(written);
    }
}

/// Counts the disjoint pairs of one block and any number of probes.
struct Compare<'a, const TABLES: usize> {
    block: &'a [u64],
    probes: &'a [u64],
    tables: &'a mut [Table],
}

impl<const TABLES: usize> Kernel for Compare<'_, TABLES> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let tables = &mut self.tables[..TABLES];
        fill_tables::<V, TABLES>(self.block, tables);

        let mut totals = V::U64s::splat(0);
        for &probe in self.probes {
            for word in (0..WORDS).step_by(V::U64s::COUNT) {
                let mut fitting = V::U64s::splat(u64::MAX);
                for (position, table) in tables.iter().enumerate() {
                    let bits = (probe >> (position * TABLE_BITS)) as usize % table.len();
                    fitting = fitting & V::U64s::load(&table[bits].0[word..]);
                }
                totals = V::add_bit_counts(totals, fitting);
            }
        }
        let mut lanes = [0; WORDS];
        totals.store(&mut lanes);
        lanes.iter().sum()
    }
}

#[inline(always)]
fn fill_tables<V: Vector, const TABLES: usize>(block: &[u64], tables: &mut [Table]) {
    // For each bit, the keys that lack it. Missing keys of a short block are in no set.
    let mut lacking = [Set([0; WORDS]); 64];
    let mut present = Set([0; WORDS]);
    for (word, keys) in block.chunks(64).enumerate().take(WORDS) {
        present.0[word] = u64::MAX >> (64 - keys.len());
        let mut padded = [0; 64];
        padded[..keys.len()].copy_from_slice(keys);
        for byte in 0..(TABLES * TABLE_BITS).div_ceil(8) {
            let mut bytes = [0; 64];
            for (target, key) in bytes.iter_mut().zip(padded) {
                *target = (key >> (8 * byte)) as u8;
            }
            for (bit, plane) in V::bit_planes(&bytes).into_iter().enumerate() {
                lacking[8 * byte + bit].0[word] = !plane;
            }
        }
    }

    for (table, lacking) in tables.iter_mut().zip(lacking.chunks_exact(TABLE_BITS)) {
        table[0] = present;
        for (bit, lacking) in lacking.iter().enumerate() {
            let (without_bit, with_bit) = table.split_at_mut(1 << bit);
            for (source, target) in without_bit.iter().zip(with_bit) {
                for word in (0..WORDS).step_by(V::U64s::COUNT) {
                    (V::U64s::load(&source.0[word..]) & V::U64s::load(&lacking.0[word..]))
                        .store(&mut target.0[word..]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;
    use crate::engine::run::Monitor;
    use crate::problem::Problem;
    use crate::vector::Backend;

    /// The widest keys belong to boards that are too large to count in a test.
    #[test]
    fn keys_of_every_width_match_as_pair_by_pair() {
        let (problem, options, monitor) = (Problem::plain(1), Options::default(), Monitor::default());
        let mut rng = fastrand::Rng::with_seed(8);
        for n in 2..=crate::engine::halves::key::LARGEST_N {
            let mut keys = |count: usize, bits: usize| -> Vec<u64> {
                (0..count).map(|_| (rng.u64(..) & rng.u64(..)) >> (64 - bits)).collect()
            };
            let (a, b) = (keys(200 * n, 64), keys(3000, 2 * (n - 1)));
            let expected = a.iter().map(|a| b.iter().filter(|&b| a & b == 0).count() as u64).sum();
            for backend in Backend::available() {
                let run = Run::new(&problem, &options, backend, &monitor);
                let pairs = Matcher::new(Layout::new(n), &run).disjoint_pairs(&mut a.clone(), &mut b.clone());
                assert_eq!(pairs.ok(), Some(expected), "n = {n}, {backend:?}");
            }
        }
    }
}
