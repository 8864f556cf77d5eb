//! The pairwise encoding. For every two literals, one clause says that they are not both true.
//!
//! Size: no auxiliary variables, k(k-1)/2 clauses. Source: folklore. It is also called the binomial
//! or naive encoding.

use super::encoding::Encoding;
use crate::sat::{Cnf, Lit, Size};

pub(super) fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    for (position, &first) in literals.iter().enumerate() {
        for &second in &literals[position + 1..] {
            cnf.clause(&[!first, !second]);
        }
    }
}

pub(super) fn size(k: usize) -> Size {
    Size::new(0, k * k.saturating_sub(1) / 2)
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "pairwise",
    summary: "One clause for each pair. No auxiliary variables, k(k-1)/2 clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: true,
};
