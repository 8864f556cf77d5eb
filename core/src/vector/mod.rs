//! Vector instructions behind one small trait, chosen at run time.
//!
//! An algorithm is written once, as a [`Kernel`] that is generic over [`Vector`]. [`Backend::run`]
//! compiles it for each instruction set, and picks one. The vector types are private to this
//! module. Other code gets them only through `run`, after the CPU has been checked, which is why
//! using them is safe.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod neon;
mod portable;
#[cfg(any(
    target_arch = "x86_64",
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    )
))]
mod shared;

use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::OnceLock;

/// A few words that are processed at once, one in each *lane*. A mask has one bit for each lane,
/// with the first lane in the lowest bit.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    type Word: Copy;
    const COUNT: usize;

    fn splat(word: Self::Word) -> Self;
    /// Reads the first `COUNT` words.
    fn load(words: &[Self::Word]) -> Self;
    /// Writes the first `COUNT` words.
    fn store(self, words: &mut [Self::Word]);
    /// The mask of the lanes in which `self` and `other` share no bit.
    fn disjoint(self, other: Self) -> u32;
    /// The mask of the lanes in which `self` and `other` share a bit.
    #[inline(always)]
    fn overlapping(self, other: Self) -> u32 {
        self.disjoint(other) ^ ((1 << Self::COUNT) - 1)
    }
    /// How many lanes a mask has.
    #[inline(always)]
    fn members(mask: u32) -> usize {
        (if Self::COUNT == 1 {
            mask
        } else {
            mask.count_ones()
        }) as usize
    }
    /// Moves the lanes of `mask` to the front, in order. The contents of the other lanes are
    /// unspecified.
    fn compress(self, mask: u32) -> Self;
}

/// The largest number of lanes in any back end, which is the padding that a buffer needs.
pub(crate) const MAX_LANES: usize = 16;

/// One instruction set.
pub(crate) trait Vector {
    type U32s: Lanes<Word = u32>;
    type U64s: Lanes<Word = u64>;

    fn lowest_bit(words: Self::U32s) -> Self::U32s;
    /// `words & !bits`.
    fn without(words: Self::U32s, bits: Self::U32s) -> Self::U32s;
    /// `places` is below 32 in each lane.
    fn shift_left(words: Self::U32s, places: Self::U32s) -> Self::U32s;
    /// `places` is below 32 in each lane.
    fn shift_right(words: Self::U32s, places: Self::U32s) -> Self::U32s;

    /// Adds the number of set bits in each byte of `words` to that byte of `totals`, where it has
    /// to fit.
    fn add_byte_counts(totals: Self::U32s, words: Self::U32s) -> Self::U32s;
    /// Adds the number of set bits in each lane of `words` to that lane of `totals`.
    fn add_bit_counts(totals: Self::U64s, words: Self::U64s) -> Self::U64s;

    /// Transposes 64 bytes: bit i of result b is bit b of byte i.
    fn bit_planes(bytes: &[u8; 64]) -> [u64; 8];
    /// Looks up the six bits of `key` from bit `6 * field` on. `field` is below 9, and an entry has
    /// 64 bytes.
    #[inline(always)]
    fn entry<T>(table: &[T; 64], key: u64, field: usize) -> &T {
        &table[(key >> (6 * field)) as usize % 64]
    }
    /// Prefetches words that will soon be read.
    fn prefetch(words: &[u64]);
}

/// An algorithm over any [`Vector`]. Mark `run`, and whatever it calls, `#[inline(always)]`: only
/// inlined code is compiled with the instruction set of the back end.
pub(crate) trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Proof that this CPU has an instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Token),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Token),
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ))]
    Neon,
}

/// `QUEENS_SIMD` names a back end that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("QUEENS_SIMD={wanted} {cause}; unset it, or choose from {available}")]
pub struct BackendError {
    wanted: String,
    cause: &'static str,
    available: String,
}

impl Backend {
    /// Every back end that this CPU has, the fastest last.
    pub(crate) fn available() -> Vec<Backend> {
        let sets = std::iter::once(Set::Portable);
        #[cfg(target_arch = "x86_64")]
        let sets = sets
            .chain(avx2::Token::detect().map(Set::Avx2))
            .chain(avx512::Token::detect().map(Set::Avx512));
        #[cfg(all(
            target_arch = "aarch64",
            target_feature = "neon",
            target_endian = "little"
        ))]
        let sets = sets.chain([Set::Neon]);
        sets.map(Backend).collect()
    }

    /// Returns the back end that `QUEENS_SIMD` names, or else the fastest. The CPU is checked only
    /// once.
    pub fn chosen() -> Result<Backend, BackendError> {
        static CHOSEN: OnceLock<Result<Backend, BackendError>> = OnceLock::new();
        let choose = || {
            let wanted = std::env::var_os("QUEENS_SIMD").unwrap_or_default();
            Self::choose(wanted.to_string_lossy().trim(), &Self::available())
        };
        CHOSEN.get_or_init(choose).clone()
    }

    fn choose(wanted: &str, available: &[Backend]) -> Result<Backend, BackendError> {
        let is_wanted = |name: &str| wanted.is_empty() || name.eq_ignore_ascii_case(wanted);
        available
            .iter()
            .copied()
            .rfind(|backend| is_wanted(backend.name()))
            .ok_or_else(|| {
                let mut names: Vec<&str> = available.iter().map(|backend| backend.name()).collect();
                names.dedup();
                let cause = if ["avx2", "avx512", "neon"].into_iter().any(is_wanted) {
                    "needs instructions that this CPU lacks"
                } else {
                    "is not the name of a vector instruction set"
                };
                BackendError {
                    wanted: wanted.to_owned(),
                    cause,
                    available: names.join(", "),
                }
            })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => "avx512",
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Set::Neon => "neon",
        }
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Set::Portable => kernel.run::<portable::Portable>(),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(token) => token.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(token) => token.run(kernel),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Set::Neon => kernel.run::<neon::Neon>(),
        }
    }

    /// Runs plain loops with the compiler free to use this instruction set. Mark the closure, and
    /// whatever it calls, `#[inline(always)]`.
    pub(crate) fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);

        impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
            type Output = T;

            #[inline(always)]
            fn run<V: Vector>(self) -> T {
                (self.0)()
            }
        }

        self.run(Plain(work))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct AgreesWithScalarCode;

    fn lanes<L: Lanes>(vector: L, zero: L::Word) -> Vec<L::Word> {
        let mut words = vec![zero; L::COUNT];
        vector.store(&mut words);
        words
    }

    impl Kernel for AgreesWithScalarCode {
        type Output = ();

        fn run<V: Vector>(self) {
            let mut rng = fastrand::Rng::with_seed(7);
            for _ in 0..500 {
                let small: Vec<u32> = (0..V::U32s::COUNT)
                    .map(|_| rng.u32(..) & rng.u32(..))
                    .collect();
                let vector = V::U32s::load(&small);
                let bits = 1 << rng.u32(..32);
                let places = rng.u32(..32);
                let each =
                    |f: &dyn Fn(u32) -> u32| small.iter().map(|&word| f(word)).collect::<Vec<_>>();
                assert_eq!(
                    lanes(V::lowest_bit(vector), 0),
                    each(&|w| w & w.wrapping_neg())
                );
                assert_eq!(
                    lanes(V::without(vector, V::U32s::splat(bits)), 0),
                    each(&|w| w & !bits)
                );
                assert_eq!(
                    lanes(V::shift_left(vector, V::U32s::splat(places)), 0),
                    each(&|w| w << places)
                );
                assert_eq!(
                    lanes(V::shift_right(vector, V::U32s::splat(places)), 0),
                    each(&|w| w >> places)
                );
                assert_eq!(
                    lanes(V::add_byte_counts(V::U32s::splat(0xf7f7_f7f7), vector), 0),
                    each(&|w| u32::from_ne_bytes(
                        w.to_ne_bytes().map(|byte| 0xf7 + byte.count_ones() as u8)
                    ))
                );
                let mask = vector.overlapping(V::U32s::splat(bits));
                let kept: Vec<_> = small
                    .iter()
                    .copied()
                    .filter(|word| word & bits != 0)
                    .collect();
                assert_eq!(
                    lanes(vector.compress(mask), 0)[..mask.count_ones() as usize],
                    kept
                );

                let large: Vec<u64> = (0..V::U64s::COUNT).map(|_| rng.u64(..)).collect();
                let vector = V::U64s::load(&large);
                let bits = 1 << rng.u32(..64);
                let mask = vector.disjoint(V::U64s::splat(bits));
                let kept: Vec<_> = large
                    .iter()
                    .copied()
                    .filter(|word| word & bits == 0)
                    .collect();
                assert_eq!(
                    lanes(vector.compress(mask), 0)[..mask.count_ones() as usize],
                    kept
                );
                let counts: Vec<_> = large
                    .iter()
                    .map(|word| 5 + u64::from(word.count_ones()))
                    .collect();
                assert_eq!(
                    lanes(V::add_bit_counts(V::U64s::splat(5), vector), 0),
                    counts
                );

                let bytes: [u8; 64] = std::array::from_fn(|_| rng.u8(..));
                let plane = |bit: usize| {
                    (0..64)
                        .map(|i| u64::from(bytes[i] >> bit & 1) << i)
                        .sum::<u64>()
                };
                assert_eq!(V::bit_planes(&bytes), std::array::from_fn(plane));

                let table: [[u8; 64]; 64] = std::array::from_fn(|index| [index as u8; 64]);
                let key = rng.u64(..);
                let field = rng.usize(..9);
                assert_eq!(
                    *V::entry(&table, key, field),
                    [(key >> (6 * field) & 63) as u8; 64]
                );
            }
        }
    }

    #[test]
    fn every_back_end_agrees_with_scalar_code() {
        for backend in Backend::available() {
            backend.run(AgreesWithScalarCode);
        }
    }

    #[test]
    fn a_back_end_that_the_cpu_lacks_is_a_clear_error() {
        let error = Backend::choose("avx512", &[Backend(Set::Portable)])
            .unwrap_err()
            .to_string();
        assert_eq!(
            error,
            "QUEENS_SIMD=avx512 needs instructions that this CPU lacks; unset it, or choose from portable"
        );
    }
}
