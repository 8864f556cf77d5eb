//! Totalizer: add the literals up in a binary tree. Each node has its sum in unary, with no more
//! than k digits. If its children have the sums a and b, and its own is s:
//!
//! ```text
//! a >= i and b >= j  ->  s >= i + j      or false, where i + j = k + 1
//! ```
//!
//! Size: about n log k auxiliary variables, about n k clauses.
//! Source: Bailleux and Boufkhad, "Efficient CNF Encoding of Boolean Cardinality Constraints", 2003.

use super::{Cardinality, at_least, implication};
use crate::sat::{Cnf, Lit};

fn sum(k: usize, literals: &[Lit], cnf: &mut Cnf<'_>) -> Vec<Lit> {
    if literals.len() == 1 {
        return literals.to_vec();
    }
    let (left, right) = literals.split_at(literals.len() / 2);
    let (a, b) = (sum(k, left, cnf), sum(k, right, cnf));
    let digits = cnf.auxiliaries(literals.len().min(k));
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            if (1..=k + 1).contains(&(i + j)) {
                let premises = [at_least(&a, i), at_least(&b, j)];
                implication(&premises, &[digits.get(i + j - 1).copied()], cnf);
            }
        }
    }
    digits
}

pub(super) const CARDINALITY: Cardinality = Cardinality {
    name: "totalizer",
    summary: "A tree of sums in unary. About n log k auxiliary variables and n k clauses.",
    at_most: |k, literals, cnf| _ = sum(k, literals, cnf),
};
