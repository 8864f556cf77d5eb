//! Sequential counter: walk along the literals x, and count the true ones in unary. The auxiliary
//! variable s(c, j) says "more than c are true, up to x(c + j)".
//!
//! ```text
//! s(c-1, j) and x(c+j)  ->  s(c, j)      one more is true; for c = 0 there is no first premise
//! s(c, j)               ->  s(c, j+1)    a count stays
//! s(k-1, j) and x(k+j)  ->  false        that would be one too many
//! ```
//!
//! Size: k(n - k) auxiliary variables, about 2k(n - k) clauses.
//! Source: Sinz, "Towards an Optimal CNF Encoding of Boolean Cardinality Constraints", 2005, without
//! the counts that can no longer pass k.

use super::{Cardinality, implication};
use crate::sat::{Cnf, Lit};

fn at_most(k: usize, literals: &[Lit], cnf: &mut Cnf<'_>) {
    let width = literals.len() - k;
    let mut one_less = Vec::new();
    for count in 0..=k {
        let more_than = cnf.auxiliaries(if count < k { width } else { 0 });
        for j in 0..width {
            let premises = [one_less.get(j).copied(), Some(literals[count + j])];
            implication(&premises, &[more_than.get(j).copied()], cnf);
        }
        for step in more_than.windows(2) {
            cnf.implies(step[0], step[1]);
        }
        one_less = more_than;
    }
}

pub(super) const CARDINALITY: Cardinality = Cardinality {
    name: "sequential",
    summary: "A running count in unary. k(n-k) auxiliary variables, about twice as many clauses.",
    at_most,
};
