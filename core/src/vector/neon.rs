//! The NEON back end, with 128 bits. NEON has neither masks nor compression. A sum over the lanes
//! replaces masks, and a table of byte shuffles replaces compression.
//!
//! This module is compiled only for targets on which every CPU has NEON, so it needs no token.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::marker::PhantomData;

use super::portable::Portable;
use super::shared::{bit_operators, positions};
use super::{Lanes, Vector};

pub(super) struct Neon;

#[derive(Clone, Copy)]
pub(super) struct Quad<Word>(uint32x4_t, PhantomData<Word>);

impl<Word> Quad<Word> {
    #[inline(always)]
    fn new(bits: uint32x4_t) -> Self {
        Self(bits, PhantomData)
    }
}

bit_operators!(Quad: vandq_u32, vorrq_u32, veorq_u32);

macro_rules! lanes {
    ($word:ty, $count:literal, $weights:expr, $overlap:expr) => {
        impl Lanes for Quad<$word> {
            type Word = $word;
            const COUNT: usize = $count;

            #[inline(always)]
            fn splat(word: $word) -> Self {
                Self::load(&[word; $count])
            }

            #[inline(always)]
            fn load(words: &[$word]) -> Self {
                // SAFETY: the target has NEON; the slice is cut to exactly the 16 bytes that are
                // read.
                Self::new(unsafe { vld1q_u32(words[..$count].as_ptr().cast()) })
            }

            #[inline(always)]
            fn store(self, words: &mut [$word]) {
                // SAFETY: the target has NEON; the slice is cut to exactly the 16 bytes that are
                // written.
                unsafe { vst1q_u32(words[..$count].as_mut_ptr().cast(), self.0) }
            }

            #[inline(always)]
            fn disjoint(self, other: Self) -> u32 {
                self.overlapping(other) ^ ((1 << $count) - 1)
            }

            #[inline(always)]
            fn overlapping(self, other: Self) -> u32 {
                // SAFETY: the target has NEON.
                unsafe {
                    vaddvq_u32(vandq_u32(
                        $overlap(self.0, other.0),
                        Self::load(&$weights).0,
                    ))
                }
            }

            /// Uses a table of half bytes, because counting bits would have to move the mask to the
            /// vector unit and back.
            #[inline(always)]
            fn members(mask: u32) -> usize {
                (0x4332_3221_3221_2110_u64 >> (4 * mask) & 7) as usize
            }

            #[inline(always)]
            fn compress(self, mask: u32) -> Self {
                static ORDERS: [[u8; 16]; 1 << $count] = positions();
                let order = &ORDERS[mask as usize % (1 << $count)];
                // SAFETY: the target has NEON; `order` has the 16 bytes that are read.
                Self::new(unsafe {
                    vreinterpretq_u32_u8(vqtbl1q_u8(
                        vreinterpretq_u8_u32(self.0),
                        vld1q_u8(order.as_ptr()),
                    ))
                })
            }
        }
    };
}

lanes!(u32, 4, [1, 2, 4, 8], vtstq_u32);
lanes!(u64, 2, [1, 2], |a, b| vreinterpretq_u32_u64(vtstq_u64(
    vreinterpretq_u64_u32(a),
    vreinterpretq_u64_u32(b)
)));

impl Vector for Neon {
    type U32s = Quad<u32>;
    type U64s = Quad<u64>;

    #[inline(always)]
    fn lowest_bit(words: Quad<u32>) -> Quad<u32> {
        // SAFETY: the target has NEON.
        words & Quad::new(unsafe { vsubq_u32(vdupq_n_u32(0), words.0) })
    }

    #[inline(always)]
    fn without(words: Quad<u32>, bits: Quad<u32>) -> Quad<u32> {
        // SAFETY: the target has NEON.
        Quad::new(unsafe { vbicq_u32(words.0, bits.0) })
    }

    #[inline(always)]
    fn shift_left(words: Quad<u32>, places: Quad<u32>) -> Quad<u32> {
        // SAFETY: the target has NEON.
        Quad::new(unsafe { vshlq_u32(words.0, vreinterpretq_s32_u32(places.0)) })
    }

    #[inline(always)]
    fn shift_right(words: Quad<u32>, places: Quad<u32>) -> Quad<u32> {
        // SAFETY: the target has NEON.
        Quad::new(unsafe { vshlq_u32(words.0, vnegq_s32(vreinterpretq_s32_u32(places.0))) })
    }

    #[inline(always)]
    fn add_byte_counts(totals: Quad<u32>, words: Quad<u32>) -> Quad<u32> {
        // SAFETY: the target has NEON.
        Quad::new(unsafe {
            let counts = vcntq_u8(vreinterpretq_u8_u32(words.0));
            vaddq_u32(totals.0, vreinterpretq_u32_u8(counts))
        })
    }

    #[inline(always)]
    fn add_bit_counts(totals: Quad<u64>, words: Quad<u64>) -> Quad<u64> {
        // SAFETY: the target has NEON.
        Quad::new(unsafe {
            let counts = vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u32(words.0))));
            vreinterpretq_u32_u64(vpadalq_u32(vreinterpretq_u64_u32(totals.0), counts))
        })
    }

    #[inline(always)]
    fn bit_planes(bytes: &[u8; 64]) -> [u64; 8] {
        // SAFETY: the target has NEON; each load reads one chunk, of 16 bytes.
        unsafe {
            let quarters: [uint8x16_t; 4] =
                std::array::from_fn(|at| vld1q_u8(bytes.as_chunks::<16>().0[at].as_ptr()));
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            std::array::from_fn(|bit| {
                // Three rounds of adding neighbours gather eight weighted bytes in one.
                let [a, b, c, d] =
                    quarters.map(|bytes| vandq_u8(vtstq_u8(bytes, vdupq_n_u8(1 << bit)), weights));
                let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
                vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
            })
        }
    }

    #[inline(always)]
    fn prefetch(words: &[u64]) {
        Portable::prefetch(words);
    }
}
