//! Modulo totalizer: the totalizer's tree, but each sum is `p * upper + lower`, with both parts in
//! unary. With p near the square root of k, both are short. Children a and b give their parent s:
//!
//! ```text
//! a.lower >= i and b.lower >= j            ->  s.lower >= i + j or carry     if i + j < p
//! a.lower >= i and b.lower >= j            ->  carry                         if i + j = p
//! a.lower >= i and b.lower >= j            ->  s.lower >= i + j - p          if i + j > p
//! a.upper >= i and b.upper >= j            ->  s.upper >= i + j              or false, past k / p
//! a.upper >= i and b.upper >= j and carry  ->  s.upper >= i + j + 1          likewise
//! ```
//!
//! It is smaller than the totalizer, and unit propagation sees less in it.
//! Size: about n log k auxiliary variables, about n sqrt(k) clauses.
//! Source: Ogawa, Liu, Hasegawa, Koshimura and Fujita, "Modulo Based CNF Encoding of Cardinality
//! Constraints and Its Application to MaxSAT Solvers", 2013.

use itertools::iproduct;

use super::{Cardinality, at_least, implication};
use crate::sat::{Cnf, Lit};

struct Sum {
    upper: Vec<Lit>,
    lower: Vec<Lit>,
}

fn at_most(k: usize, literals: &[Lit], cnf: &mut Cnf<'_>) {
    let p = k.isqrt() + 1;
    let total = sum(k, p, literals, cnf);
    for &too_much in &total.lower[k % p..] {
        implication(&[at_least(&total.upper, k / p), Some(too_much)], &[], cnf);
    }
}

fn sum(k: usize, p: usize, literals: &[Lit], cnf: &mut Cnf<'_>) -> Sum {
    if literals.len() == 1 {
        return Sum {
            upper: Vec::new(),
            lower: literals.to_vec(),
        };
    }
    let (left, right) = literals.split_at(literals.len() / 2);
    let (a, b) = (sum(k, p, left, cnf), sum(k, p, right, cnf));
    let upper = cnf.auxiliaries(literals.len().min(k) / p);
    let lower = cnf.auxiliaries(literals.len().min(p - 1));
    let carry = (literals.len() >= p).then(|| cnf.auxiliary());

    for (i, j) in iproduct!(0..=a.lower.len(), 0..=b.lower.len()).skip(1) {
        let premises = [at_least(&a.lower, i), at_least(&b.lower, j)];
        let overflow = if i + j <= p { carry } else { None };
        implication(&premises, &[at_least(&lower, (i + j) % p), overflow], cnf);
    }
    for (i, j) in iproduct!(0..=a.upper.len(), 0..=b.upper.len()) {
        let (a, b) = (at_least(&a.upper, i), at_least(&b.upper, j));
        if i + j > 0 {
            implication(&[a, b], &[upper.get(i + j - 1).copied()], cnf);
        }
        if carry.is_some() {
            implication(&[a, b, carry], &[upper.get(i + j).copied()], cnf);
        }
    }
    Sum { upper, lower }
}

pub(super) const CARDINALITY: Cardinality = Cardinality {
    name: "modulo",
    summary: "A totalizer whose sums have two unary digits. About n sqrt(k) clauses.",
    at_most,
};
