//! Random choices for generated problems.

use fastrand::Rng;

/// Draws 32-bit numbers only, so that a seed gives the same problem on every machine.
pub(super) fn below(bound: usize, rng: &mut Rng) -> usize {
    rng.u32(..bound as u32) as usize
}

pub(super) fn sample<T>(mut items: Vec<T>, count: usize, rng: &mut Rng) -> Vec<T> {
    (0..count)
        .map(|_| items.swap_remove(below(items.len(), rng)))
        .collect()
}
