//! The AVX2 back end, with 256 bits. AVX2 has no compress instruction, so a table of permutations
//! replaces it.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::shared::{bit_operators, positions};
use super::{Kernel, Lanes, Vector};

/// Exists only if the CPU has the features that [`enter`] enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token(());

impl Token {
    pub(super) fn detect() -> Option<Token> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Token(()))
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // SAFETY: the token shows that the features were detected.
        unsafe { enter(kernel) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn enter<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

struct Avx2;

#[derive(Clone, Copy)]
struct Ymm<Word>(__m256i, PhantomData<Word>);

impl<Word> Ymm<Word> {
    #[inline(always)]
    fn new(bits: __m256i) -> Self {
        Self(bits, PhantomData)
    }

    /// The set bits of each byte, from a table of half bytes.
    #[inline(always)]
    fn byte_counts(self) -> __m256i {
        // SAFETY: this type is only reachable through a `Token`.
        unsafe {
            let counts = _mm_set_epi32(0x0403_0302, 0x0302_0201, 0x0302_0201, 0x0201_0100);
            let counts = _mm256_broadcastsi128_si256(counts);
            let nibble = _mm256_set1_epi8(15);
            let (low, high) = (self.0, _mm256_srli_epi16::<4>(self.0));
            _mm256_add_epi8(
                _mm256_shuffle_epi8(counts, _mm256_and_si256(low, nibble)),
                _mm256_shuffle_epi8(counts, _mm256_and_si256(high, nibble)),
            )
        }
    }
}

bit_operators!(Ymm: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

macro_rules! lanes {
    ($word:ty, $count:literal, $splat:ident, $equal:ident, $cast:ident, $signs:ident) => {
        impl Lanes for Ymm<$word> {
            type Word = $word;
            const COUNT: usize = $count;

            #[inline(always)]
            fn splat(word: $word) -> Self {
                // SAFETY: this type is only reachable through a `Token`.
                Self::new(unsafe { $splat(word.cast_signed()) })
            }

            #[inline(always)]
            fn load(words: &[$word]) -> Self {
                // SAFETY: as in `splat`; the slice is cut to exactly the 32 bytes that are read.
                Self::new(unsafe { _mm256_loadu_si256(words[..$count].as_ptr().cast()) })
            }

            #[inline(always)]
            fn store(self, words: &mut [$word]) {
                // SAFETY: as in `splat`; the slice is cut to exactly the 32 bytes that are written.
                unsafe { _mm256_storeu_si256(words[..$count].as_mut_ptr().cast(), self.0) }
            }

            #[inline(always)]
            fn disjoint(self, other: Self) -> u32 {
                // SAFETY: this type is only reachable through a `Token`.
                unsafe { $signs($cast($equal((self & other).0, _mm256_setzero_si256()))) as u32 }
            }

            #[inline(always)]
            fn compress(self, mask: u32) -> Self {
                static ORDERS: [[u8; 8]; 1 << $count] = positions();
                let order = i64::from_le_bytes(ORDERS[mask as usize]);
                // SAFETY: this type is only reachable through a `Token`.
                Self::new(unsafe {
                    _mm256_permutevar8x32_epi32(
                        self.0,
                        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(order)),
                    )
                })
            }
        }
    };
}

lanes!(
    u32,
    8,
    _mm256_set1_epi32,
    _mm256_cmpeq_epi32,
    _mm256_castsi256_ps,
    _mm256_movemask_ps
);
lanes!(
    u64,
    4,
    _mm256_set1_epi64x,
    _mm256_cmpeq_epi64,
    _mm256_castsi256_pd,
    _mm256_movemask_pd
);

impl Vector for Avx2 {
    type U32s = Ymm<u32>;
    type U64s = Ymm<u64>;

    #[inline(always)]
    fn lowest_bit(words: Ymm<u32>) -> Ymm<u32> {
        // SAFETY: `Avx2` is only reachable through a `Token`.
        words & Ymm::new(unsafe { _mm256_sub_epi32(_mm256_setzero_si256(), words.0) })
    }

    #[inline(always)]
    fn without(words: Ymm<u32>, bits: Ymm<u32>) -> Ymm<u32> {
        // SAFETY: `Avx2` is only reachable through a `Token`.
        Ymm::new(unsafe { _mm256_andnot_si256(bits.0, words.0) })
    }

    #[inline(always)]
    fn shift_left(words: Ymm<u32>, places: Ymm<u32>) -> Ymm<u32> {
        // SAFETY: `Avx2` is only reachable through a `Token`.
        Ymm::new(unsafe { _mm256_sllv_epi32(words.0, places.0) })
    }

    #[inline(always)]
    fn shift_right(words: Ymm<u32>, places: Ymm<u32>) -> Ymm<u32> {
        // SAFETY: `Avx2` is only reachable through a `Token`.
        Ymm::new(unsafe { _mm256_srlv_epi32(words.0, places.0) })
    }

    #[inline(always)]
    fn add_byte_counts(totals: Ymm<u32>, words: Ymm<u32>) -> Ymm<u32> {
        // SAFETY: `Avx2` is only reachable through a `Token`.
        Ymm::new(unsafe { _mm256_add_epi8(totals.0, words.byte_counts()) })
    }

    #[inline(always)]
    fn add_bit_counts(totals: Ymm<u64>, words: Ymm<u64>) -> Ymm<u64> {
        // SAFETY: `Avx2` is only reachable through a `Token`.
        Ymm::new(unsafe {
            let counts = _mm256_sad_epu8(words.byte_counts(), _mm256_setzero_si256());
            _mm256_add_epi64(totals.0, counts)
        })
    }

    #[inline(always)]
    fn bit_planes(bytes: &[u8; 64]) -> [u64; 8] {
        let mut planes = [0; 8];
        for (half, bytes) in bytes.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: `Avx2` is only reachable through a `Token`; the chunk has the 32 bytes that
            // are read.
            unsafe {
                let mut bytes = _mm256_loadu_si256(bytes.as_ptr().cast());
                for plane in planes.iter_mut().rev() {
                    *plane |= u64::from(_mm256_movemask_epi8(bytes) as u32) << (32 * half);
                    bytes = _mm256_add_epi8(bytes, bytes);
                }
            }
        }
        planes
    }

    #[inline(always)]
    fn prefetch(words: &[u64]) {
        prefetch(words);
    }
}

#[inline(always)]
pub(super) fn prefetch(words: &[u64]) {
    for word in words.iter().step_by(8).chain(words.last()) {
        // SAFETY: every x86-64 CPU has this instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast()) }
    }
}
