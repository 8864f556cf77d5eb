//! Counts the pairs of keys, one from each of two lists, that share no bit.
//!
//! A sieve splits the longer list on the most frequently used diagonals. Keys that have such a bit
//! need to be compared only with the other list's keys that lack it. Each split saves about a fifth
//! of the pairs. The remaining pairs are compared one [block](super::block) at a time.

use super::block::{BLOCK, Tables};
use super::key::Layout;
use super::key_list::Keys;
use crate::search::{Run, Stop};
use crate::vector::{Kernel, Lanes, Vector};

pub(super) struct Matcher<'a> {
    run: &'a Run<'a>,
    /// The bits to sieve on, those nearest the middle of the cut first.
    sieve: Vec<u64>,
    tables: Tables,
    spare: Vec<Keys>,
    probes: u64,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(layout: Layout, run: &'a Run<'a>) -> Self {
        let width = layout.width();
        let mut bits: Vec<usize> = (0..2 * width).collect();
        bits.sort_by_key(|bit| (2 * (bit % width) + 1).abs_diff(width));
        Self {
            run,
            sieve: bits.into_iter().map(|bit| 1 << bit).collect(),
            tables: Tables::for_keys_of(2 * width),
            spare: Vec::new(),
            probes: 0,
        }
    }

    /// Returns how often a key was compared with a block since the last call.
    pub(super) fn take_probes(&mut self) -> u64 {
        std::mem::take(&mut self.probes)
    }

    /// Counts the pairs, and reorders both lists. In one of the lists, the bits beyond the two
    /// diagonal fields must be zero.
    pub(super) fn disjoint_pairs(&mut self, a: &mut [u64], b: &mut [u64]) -> Result<u64, Stop> {
        if a.len() >= b.len() {
            self.sift(a, b, 0)
        } else {
            self.sift(b, a, 0)
        }
    }

    fn sift(&mut self, stored: &mut [u64], probes: &[u64], depth: usize) -> Result<u64, Stop> {
        if probes.is_empty() {
            return Ok(0);
        }
        let Some(depth) = self.next_useful_bit(stored, depth) else {
            return Ok(stored
                .chunks(BLOCK)
                .map(|block| self.compare(block, probes))
                .sum());
        };
        if stored.len() > 64 * BLOCK {
            self.run.keep_going()?;
        }
        let bit = self.sieve[depth];
        let mut kept = self.spare.pop().unwrap_or_default();
        let having = self.run.backend().run(MoveToFront {
            keys: stored,
            bit,
            scratch: &mut kept,
        });

        // Only whole blocks are split off. The keys left over are tested on this bit like any
        // other.
        let (having, rest) = stored.split_at_mut(having - having % BLOCK);
        self.run.backend().run(KeepLacking {
            keys: probes,
            bits: bit,
            out: &mut kept,
        });
        let pairs = self.sift(having, kept.as_slice(), depth + 1)?;
        self.spare.push(kept);
        Ok(pairs + self.sift(rest, probes, depth + 1)?)
    }

    /// The first place in the sieve, from `depth` on, whose bit would split off a block of
    /// `stored`.
    fn next_useful_bit(&self, stored: &[u64], depth: usize) -> Option<usize> {
        // About half of the keys have such a bit, so the answer is in doubt only for lists of
        // medium length. For those, counting is much cheaper than moving the keys unnecessarily.
        if stored.len() < 3 * BLOCK / 2 {
            return None;
        }
        let splits = |bit: u64| {
            stored.len() >= 3 * BLOCK
                || self.run.backend().vectorize(
                    #[inline(always)]
                    || {
                        stored
                            .iter()
                            .map(|key| (key & bit) >> bit.trailing_zeros())
                            .sum::<u64>()
                            >= BLOCK as u64
                    },
                )
        };
        (depth..self.sieve.len()).find(|&depth| splits(self.sieve[depth]))
    }

    fn compare(&mut self, block: &[u64], probes: &[u64]) -> u64 {
        self.probes += probes.len() as u64;
        self.tables
            .disjoint_pairs(self.run.backend(), block, probes)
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
            vector
                .compress(mask ^ ((1 << V::U64s::COUNT) - 1))
                .store(&mut others[at - having..]);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::search::Job;
    use crate::vector::Backend;

    /// The widest keys belong to boards that are too large to count in a test.
    #[test]
    fn keys_of_every_width_match_as_pair_by_pair() {
        let problem = Problem::plain(1);
        let mut rng = fastrand::Rng::with_seed(8);
        for n in 2..=super::super::key::MAX_N {
            let mut keys = |count: usize, bits: usize| -> Vec<u64> {
                (0..count)
                    .map(|_| (rng.u64(..) & rng.u64(..)) >> (64 - bits))
                    .collect()
            };
            let (a, b) = (keys(200 * n, 64), keys(3000, 2 * (n - 1)));
            let expected = a
                .iter()
                .map(|a| b.iter().filter(|&b| a & b == 0).count() as u64)
                .sum();
            for backend in Backend::available() {
                let outcome =
                    Job::new(&problem)
                        .backend(backend)
                        .run_as(&super::super::Halves, |run| {
                            run.add_to_count(
                                Matcher::new(Layout::new(n), run)
                                    .disjoint_pairs(&mut a.clone(), &mut b.clone())?,
                            );
                            Ok(())
                        });
                assert_eq!(outcome.count(), Ok(expected), "n = {n}, {backend:?}");
            }
        }
    }
}
