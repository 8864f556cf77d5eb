//! Compares a block of stored keys with many probing keys.
//!
//! The block is turned into tables. For six bits of a probe, a table gives the set of stored keys
//! that have none of those bits. Testing a probe then takes a few loads, an intersection and a bit
//! count.

use crate::vector::{Backend, Kernel, Lanes, Vector};

pub(super) const BLOCK: usize = 512;
const WORDS: usize = BLOCK / 64;
/// With six bits the tables of n = 20 take 28 kB, and stay in the first-level cache.
const TABLE_BITS: usize = 6;
const MAX_TABLES: usize = 9;

/// One bit for each key of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Set([u64; WORDS]);

type Table = [Set; 1 << TABLE_BITS];

/// Room for the tables of one block.
pub(super) struct Tables(Vec<Table>);

impl Tables {
    pub(super) fn for_keys_of(bits: usize) -> Self {
        Self(vec![
            [Set([0; WORDS]); 1 << TABLE_BITS];
            bits.div_ceil(TABLE_BITS).max(5)
        ])
    }

    /// Counts the pairs of a key of `block` and a probe that share no bit.
    pub(super) fn disjoint_pairs(
        &mut self,
        backend: Backend,
        block: &[u64],
        probes: &[u64],
    ) -> u64 {
        let tables = self.0.as_mut_slice();
        match tables.len() {
            5 => backend.run(Compare::<5> {
                block,
                probes,
                tables,
            }),
            6 => backend.run(Compare::<6> {
                block,
                probes,
                tables,
            }),
            7 => backend.run(Compare::<7> {
                block,
                probes,
                tables,
            }),
            8 => backend.run(Compare::<8> {
                block,
                probes,
                tables,
            }),
            _ => backend.run(Compare::<MAX_TABLES> {
                block,
                probes,
                tables,
            }),
        }
    }
}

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

        // Counting bits is slow on most CPUs. So the sets of four probes are first added,
        // separately in each bit position. Only the carries out of `ones` and `twos` are counted.
        let mut ones = Set([0; WORDS]);
        let mut twos = Set([0; WORDS]);
        let mut totals = [V::U64s::splat(0); 3];
        let (fours, left_over) = self.probes.as_chunks::<4>();
        for &[a, b, c, d] in fours {
            for word in (0..WORDS).step_by(V::U64s::COUNT) {
                let first = add(
                    &mut ones.0[word..],
                    fitting::<V>(tables, a, word),
                    fitting::<V>(tables, b, word),
                );
                let second = add(
                    &mut ones.0[word..],
                    fitting::<V>(tables, c, word),
                    fitting::<V>(tables, d, word),
                );
                totals[2] = V::add_bit_counts(totals[2], add(&mut twos.0[word..], first, second));
            }
        }
        for word in (0..WORDS).step_by(V::U64s::COUNT) {
            for &probe in left_over {
                totals[0] = V::add_bit_counts(totals[0], fitting::<V>(tables, probe, word));
            }
            totals[0] = V::add_bit_counts(totals[0], V::U64s::load(&ones.0[word..]));
            totals[1] = V::add_bit_counts(totals[1], V::U64s::load(&twos.0[word..]));
        }
        let mut pairs = 0;
        for (place, total) in totals.into_iter().enumerate() {
            let mut lanes = [0; WORDS];
            total.store(&mut lanes);
            pairs += lanes.iter().sum::<u64>() << place;
        }
        pairs
    }
}

/// Returns the set of stored keys that share no bit with `probe`. Only one vector of the set is
/// returned, starting at `word`.
#[inline(always)]
fn fitting<V: Vector>(tables: &[Table], probe: u64, word: usize) -> V::U64s {
    let mut keys = V::U64s::splat(u64::MAX);
    for (position, table) in tables.iter().enumerate() {
        keys = keys & V::U64s::load(&V::entry(table, probe, position).0[word..]);
    }
    keys
}

/// A full adder in each bit position: adds `a` and `b` to `sums`, and returns the carries.
#[inline(always)]
fn add<L: Lanes<Word = u64>>(sums: &mut [u64], a: L, b: L) -> L {
    let old = L::load(sums);
    (old ^ a ^ b).store(sums);
    a & b | old & (a ^ b)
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
