//! Binary: the auxiliaries spell a number in binary, and a true literal forces them to spell its own
//! position. They cannot spell two positions at once.
//!
//! Size: b = ceil(log2 k) auxiliaries, k * b clauses.
//! Source: Frisch, Peugniez, Doggett and Nightingale, "Solving Non-Boolean Satisfiability Problems
//! with Stochastic Local Search", 2005.

use super::encoding::Encoding;
use crate::sat::{Cnf, Lit, Size};

fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    let bits = cnf.auxiliaries(bits_for(literals.len()));
    for (position, &literal) in literals.iter().enumerate() {
        spell(literal, position, &bits, cnf);
    }
}

/// If `literal` is true, `bits` spell `number`.
pub(super) fn spell(literal: Lit, number: usize, bits: &[Lit], cnf: &mut Cnf<'_>) {
    for (place, &bit) in bits.iter().enumerate() {
        cnf.implies(literal, if number >> place & 1 == 1 { bit } else { !bit });
    }
}

/// How many bits tell `count` things apart.
pub(super) fn bits_for(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

fn size(k: usize) -> Size {
    Size::new(bits_for(k), k * bits_for(k))
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "binary",
    summary: "Auxiliaries spell the position in binary. log k auxiliaries, k log k clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: false,
};
