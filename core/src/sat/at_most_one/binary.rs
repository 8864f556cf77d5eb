//! The binary encoding. The auxiliary variables spell a number in binary, and a true literal forces
//! them to spell its own position. They cannot spell two positions at once, so at most one literal
//! is true.
//!
//! Size: b = ceil(log2 k) auxiliary variables, k * b clauses. Source: Frisch, Peugniez, Doggett and
//! Nightingale, "Solving Non-Boolean Satisfiability Problems with Stochastic Local Search", 2005.

use super::encoding::Encoding;
use crate::sat::{Cnf, Lit, Size};

fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    let bits = cnf.auxiliaries(bits_for(literals.len()));
    for (position, &literal) in literals.iter().enumerate() {
        spell(literal, position, &bits, cnf);
    }
}

/// Adds the clauses "if `literal` is true, then `bits` spell `number` in binary".
pub(super) fn spell(literal: Lit, number: usize, bits: &[Lit], cnf: &mut Cnf<'_>) {
    for (place, &bit) in bits.iter().enumerate() {
        cnf.implies(literal, if number >> place & 1 == 1 { bit } else { !bit });
    }
}

/// Returns the number of bits that are needed to number `count` things.
pub(super) fn bits_for(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

fn size(k: usize) -> Size {
    Size::new(bits_for(k), k * bits_for(k))
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "binary",
    summary: "The position as a binary number. log k auxiliary variables, k log k clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: false,
};
