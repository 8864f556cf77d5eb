//! The value of a state: how many placements lead to it, and their cost under an objective.
//!
//! A value is a few 64-bit words, the lowest first. The highest bits of its last word are the cost,
//! and the rest is the count. Placements with a higher cost than others of the same state are
//! dropped.

use num_bigint::BigUint;

use crate::count::Count;

/// A cost is at most the number of squares, which is at most a million.
const COST_BITS: u32 = 20;
const COST_SHIFT: u32 = 64 - COST_BITS;
const COUNT_MASK: u64 = (1 << COST_SHIFT) - 1;

/// Returns the number of words in a value whose count has up to `count_bits` bits.
pub(super) fn words_for(count_bits: u32) -> usize {
    (count_bits + COST_BITS).div_ceil(64) as usize
}

#[inline(always)]
pub(super) fn cost(value: &[u64]) -> u64 {
    value[value.len() - 1] >> COST_SHIFT
}

/// The words of the count, the lowest first.
#[inline(always)]
pub(super) fn digits(value: &[u64]) -> impl Iterator<Item = u64> {
    let last = value.len() - 1;
    value[..last]
        .iter()
        .copied()
        .chain([value[last] & COUNT_MASK])
}

pub(super) fn is_zero(value: &[u64]) -> bool {
    digits(value).all(|digit| digit == 0)
}

/// The number of bits in the largest count among the values.
pub(super) fn count_bits<'a>(values: impl Iterator<Item = &'a [u64]>, words: usize) -> u32 {
    let mut union = vec![0; words];
    for value in values {
        union
            .iter_mut()
            .zip(value)
            .for_each(|(all, word)| *all |= word);
    }
    let lengths = (0..).zip(digits(&union)).filter(|&(_, digit)| digit != 0);
    lengths
        .map(|(word, digit)| 64 * word + digit.ilog2() + 1)
        .last()
        .unwrap_or(0)
}

/// Copies a value into another number of words, which must have room for its count.
#[inline(always)]
pub(super) fn resize(from: &[u64], to: &mut [u64]) {
    let mut digits = digits(from);
    to.iter_mut()
        .for_each(|word| *word = digits.next().unwrap_or(0));
    add_cost(to, cost(from));
}

#[inline(always)]
pub(super) fn add_cost(value: &mut [u64], cost: u64) {
    value[value.len() - 1] += cost << COST_SHIFT;
}

/// Adds the placements of `other`, at a cost that is higher by `extra_cost`. Both have the same
/// length.
#[inline(always)]
pub(super) fn merge(value: &mut [u64], other: &[u64], extra_cost: u64) {
    let last = other.len() - 1;
    let value = &mut value[..=last];
    let own_cost = cost(value);
    let other_cost = cost(other) + extra_cost;
    if own_cost == other_cost {
        let mut carry = 0;
        for word in 0..last {
            let sum = u128::from(value[word]) + u128::from(other[word]) + carry;
            value[word] = sum as u64;
            carry = sum >> 64;
        }
        value[last] += (other[last] & COUNT_MASK) + carry as u64;
    } else if other_cost < own_cost {
        value.copy_from_slice(other);
        add_cost(value, extra_cost);
    }
}

/// Adds the product of `factor` and the count of `value` to `sum`, which must have room for the
/// result.
pub(super) fn add_product(sum: &mut [u64], factor: &[u64], value: &[u64]) {
    for (offset, digit) in digits(value)
        .enumerate()
        .take(sum.len())
        .filter(|&(_, digit)| digit != 0)
    {
        let mut carry = 0;
        for (word, &other) in sum[offset..].iter_mut().zip(factor) {
            let total = u128::from(*word) + u128::from(digit) * u128::from(other) + carry;
            *word = total as u64;
            carry = total >> 64;
        }
    }
}

pub(super) fn to_count(digits: impl Iterator<Item = u64>) -> Count {
    Count(BigUint::new(
        digits
            .flat_map(|digit| [digit as u32, (digit >> 32) as u32])
            .collect(),
    ))
}
