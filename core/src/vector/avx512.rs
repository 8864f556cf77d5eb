//! The AVX-512 back end: 512 bits, with masks and compression in hardware.
//!
//! The first CPUs with AVX-512 lack its bit-count instruction, so there are two flavours.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::shared::bit_operators;
use super::{Kernel, Lanes, Vector, avx2};

/// Exists only if the CPU has the features that its flavour's entry point enables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    counts_bits: bool,
}

impl Token {
    /// The flavours that this CPU has, the faster last.
    pub(super) fn detect() -> impl Iterator<Item = Token> {
        let basic = avx2::Token::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        let counting = basic
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("avx512bitalg");
        basic
            .then_some(Token { counts_bits: false })
            .into_iter()
            .chain(counting.then_some(Token { counts_bits: true }))
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // SAFETY: the token shows that the features of this flavour were detected.
        unsafe {
            if self.counts_bits {
                enter_counting(kernel)
            } else {
                enter_basic(kernel)
            }
        }
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
fn enter_basic<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512<false>>()
}

#[target_feature(
    enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt,avx512vpopcntdq,avx512bitalg"
)]
fn enter_counting<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512<true>>()
}

struct Avx512<const COUNTS_BITS: bool>;

#[derive(Clone, Copy)]
struct Zmm<Word, const COUNTS_BITS: bool>(__m512i, PhantomData<Word>);

impl<Word, const COUNTS_BITS: bool> Zmm<Word, COUNTS_BITS> {
    #[inline(always)]
    fn new(bits: __m512i) -> Self {
        Self(bits, PhantomData)
    }

    /// The set bits of each byte.
    #[inline(always)]
    fn byte_counts(self) -> __m512i {
        // SAFETY: this type is only reachable through a `Token`, and with `COUNTS_BITS` only
        // through one that has the bit-count instructions.
        unsafe {
            if COUNTS_BITS {
                return _mm512_popcnt_epi8(self.0);
            }
            let counts = _mm512_set4_epi32(0x0403_0302, 0x0302_0201, 0x0302_0201, 0x0201_0100);
            let nibble = _mm512_set1_epi8(15);
            let (low, high) = (self.0, _mm512_srli_epi16::<4>(self.0));
            _mm512_add_epi8(
                _mm512_shuffle_epi8(counts, _mm512_and_si512(low, nibble)),
                _mm512_shuffle_epi8(counts, _mm512_and_si512(high, nibble)),
            )
        }
    }
}

bit_operators!(Zmm<COUNTS_BITS>: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

macro_rules! lanes {
    ($word:ty, $count:literal, $splat:ident, $disjoint:ident, $overlapping:ident, $compress:ident) => {
        impl<const COUNTS_BITS: bool> Lanes for Zmm<$word, COUNTS_BITS> {
            type Word = $word;
            const COUNT: usize = $count;

            #[inline(always)]
            fn splat(word: $word) -> Self {
                // SAFETY: this type is only reachable through a `Token`.
                Self::new(unsafe { $splat(word.cast_signed()) })
            }

            #[inline(always)]
            fn load(words: &[$word]) -> Self {
                // SAFETY: as in `splat`; the slice is cut to exactly the 64 bytes that are read.
                Self::new(unsafe { _mm512_loadu_si512(words[..$count].as_ptr().cast()) })
            }

            #[inline(always)]
            fn store(self, words: &mut [$word]) {
                // SAFETY: as in `splat`; the slice is cut to exactly the 64 bytes that are written.
                unsafe { _mm512_storeu_si512(words[..$count].as_mut_ptr().cast(), self.0) }
            }

            #[inline(always)]
            fn disjoint(self, other: Self) -> u32 {
                // SAFETY: this type is only reachable through a `Token`.
                u32::from(unsafe { $disjoint(self.0, other.0) })
            }

            #[inline(always)]
            fn overlapping(self, other: Self) -> u32 {
                // SAFETY: this type is only reachable through a `Token`.
                u32::from(unsafe { $overlapping(self.0, other.0) })
            }

            /// On AMD CPUs, the zeroing form of this instruction waits for its destination
            /// register. The merging form does not.
            #[inline(always)]
            fn compress(self, mask: u32) -> Self {
                // SAFETY: this type is only reachable through a `Token`.
                Self::new(unsafe { $compress(self.0, mask as _, self.0) })
            }
        }
    };
}

lanes!(
    u32,
    16,
    _mm512_set1_epi32,
    _mm512_testn_epi32_mask,
    _mm512_test_epi32_mask,
    _mm512_mask_compress_epi32
);
lanes!(
    u64,
    8,
    _mm512_set1_epi64,
    _mm512_testn_epi64_mask,
    _mm512_test_epi64_mask,
    _mm512_mask_compress_epi64
);

impl<const COUNTS_BITS: bool> Vector for Avx512<COUNTS_BITS> {
    type U32s = Zmm<u32, COUNTS_BITS>;
    type U64s = Zmm<u64, COUNTS_BITS>;

    #[inline(always)]
    fn lowest_bit(words: Self::U32s) -> Self::U32s {
        // SAFETY: `Avx512` is only reachable through a `Token`.
        words & Zmm::new(unsafe { _mm512_sub_epi32(_mm512_setzero_si512(), words.0) })
    }

    #[inline(always)]
    fn without(words: Self::U32s, bits: Self::U32s) -> Self::U32s {
        // SAFETY: `Avx512` is only reachable through a `Token`.
        Zmm::new(unsafe { _mm512_andnot_si512(bits.0, words.0) })
    }

    #[inline(always)]
    fn shift_left(words: Self::U32s, places: Self::U32s) -> Self::U32s {
        // SAFETY: `Avx512` is only reachable through a `Token`.
        Zmm::new(unsafe { _mm512_sllv_epi32(words.0, places.0) })
    }

    #[inline(always)]
    fn shift_right(words: Self::U32s, places: Self::U32s) -> Self::U32s {
        // SAFETY: `Avx512` is only reachable through a `Token`.
        Zmm::new(unsafe { _mm512_srlv_epi32(words.0, places.0) })
    }

    #[inline(always)]
    fn add_byte_counts(totals: Self::U32s, words: Self::U32s) -> Self::U32s {
        // SAFETY: `Avx512` is only reachable through a `Token`.
        Zmm::new(unsafe { _mm512_add_epi8(totals.0, words.byte_counts()) })
    }

    #[inline(always)]
    fn add_bit_counts(totals: Self::U64s, words: Self::U64s) -> Self::U64s {
        // SAFETY: as in `byte_counts`.
        Zmm::new(unsafe {
            let counts = if COUNTS_BITS {
                _mm512_popcnt_epi64(words.0)
            } else {
                _mm512_sad_epu8(words.byte_counts(), _mm512_setzero_si512())
            };
            _mm512_add_epi64(totals.0, counts)
        })
    }

    #[inline(always)]
    fn bit_planes(bytes: &[u8; 64]) -> [u64; 8] {
        let mut planes = [0; 8];
        // SAFETY: `Avx512` is only reachable through a `Token`; the array has the 64 bytes that are
        // read.
        unsafe {
            let bytes = _mm512_loadu_si512(bytes.as_ptr().cast());
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane =
                    _mm512_test_epi8_mask(bytes, _mm512_set1_epi8((1_u8 << bit).cast_signed()));
            }
        }
        planes
    }

    /// One instruction gives the offset in bytes, where shifting and masking take three.
    #[inline(always)]
    fn entry<T>(table: &[T; 64], key: u64, field: usize) -> &T {
        const { assert!(size_of::<T>() == 64) };
        // SAFETY: `Avx512` is only reachable through a `Token`. The offset has twelve bits, of
        // which the lowest six are zero, so it is that of one of the 64 entries.
        unsafe {
            &*table
                .as_ptr()
                .byte_add(_pext_u64(key << 6, 63 << (6 * field + 6) | 63) as usize)
        }
    }

    #[inline(always)]
    fn prefetch(words: &[u64]) {
        avx2::prefetch(words);
    }
}
