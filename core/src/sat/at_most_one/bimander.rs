//! The bimander encoding combines groups, as in the commander encoding, with numbers, as in the
//! binary encoding.
//!
//! Split the literals into pairs. The two literals of a pair cannot both be true. A true literal
//! forces the auxiliary variables to spell the number of its pair in binary.
//!
//! Size: b = ceil(log2(k/2)) auxiliary variables, k * b + k/2 clauses. Source: Nguyen and Mai, "A
//! New Method to Encode the At-Most-One Constraint into SAT", 2015.

use super::encoding::Encoding;
use super::{binary, pairwise};
use crate::sat::{Cnf, Lit, Size};

fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    let bits = cnf.auxiliaries(binary::bits_for(literals.len().div_ceil(2)));
    for (number, pair) in literals.chunks(2).enumerate() {
        pairwise::encode(pair, cnf);
        for &literal in pair {
            binary::spell(literal, number, &bits, cnf);
        }
    }
}

fn size(k: usize) -> Size {
    let bits = binary::bits_for(k.div_ceil(2));
    Size::new(bits, k * bits + k / 2)
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "bimander",
    summary: "Groups of two, numbered in binary. log(k/2) auxiliary variables, about k log k clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: false,
};
