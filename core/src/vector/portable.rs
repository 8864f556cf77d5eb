//! The back end for any CPU: vectors of one lane. The kernels still run without a branch that
//! depends on the data, which is most of their speed.

use super::{Lanes, Vector};

pub(super) struct Portable;

macro_rules! one_lane {
    ($($word:ty),*) => {$(
        impl Lanes for $word {
            type Word = $word;
            const COUNT: usize = 1;

            #[inline(always)]
            fn splat(word: $word) -> Self {
                word
            }

            #[inline(always)]
            fn load(words: &[$word]) -> Self {
                words[0]
            }

            #[inline(always)]
            fn store(self, words: &mut [$word]) {
                words[0] = self;
            }

            #[inline(always)]
            fn disjoint(self, other: Self) -> u32 {
                u32::from(self & other == 0)
            }

            #[inline(always)]
            fn compress(self, _mask: u32) -> Self {
                self
            }
        }
    )*};
}

one_lane!(u32, u64);

impl Vector for Portable {
    type U32s = u32;
    type U64s = u64;

    #[inline(always)]
    fn lowest_bit(word: u32) -> u32 {
        word & word.wrapping_neg()
    }

    #[inline(always)]
    fn without(word: u32, bits: u32) -> u32 {
        word & !bits
    }

    #[inline(always)]
    fn shift_left(word: u32, places: u32) -> u32 {
        word << places
    }

    #[inline(always)]
    fn shift_right(word: u32, places: u32) -> u32 {
        word >> places
    }

    #[inline(always)]
    fn add_byte_counts(totals: u32, word: u32) -> u32 {
        let twos = word - (word >> 1 & 0x5555_5555);
        let fours = (twos & 0x3333_3333) + (twos >> 2 & 0x3333_3333);
        totals + ((fours + (fours >> 4)) & 0x0f0f_0f0f)
    }

    #[inline(always)]
    fn add_bit_counts(total: u64, word: u64) -> u64 {
        total + u64::from(word.count_ones())
    }

    #[inline(always)]
    fn bit_planes(bytes: &[u8; 64]) -> [u64; 8] {
        let mut planes = [0; 8];
        for (group, eight) in bytes.as_chunks::<8>().0.iter().enumerate() {
            for (bit, plane) in planes.iter_mut().enumerate() {
                // The product gathers the low bit of each byte in the top byte.
                let low_bits = u64::from_le_bytes(*eight) >> bit & 0x0101_0101_0101_0101;
                *plane |= (low_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * group);
            }
        }
        planes
    }

    #[inline(always)]
    fn prefetch(words: &[u64]) {
        words
            .iter()
            .step_by(8)
            .for_each(|word| _ = std::hint::black_box(*word));
    }
}
