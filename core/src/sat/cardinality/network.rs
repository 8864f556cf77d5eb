//! Cardinality network: sort the literals, the true ones first, by odd-even merge sort, and forbid
//! output k + 1. No later output matters, so each sorted half is cut off there. A comparator is:
//!
//! ```text
//! a -> greater      b -> greater      a and b -> lesser
//! ```
//!
//! Size: about n (log k)^2 auxiliary variables, and half as many clauses again.
//! Source: Asín, Nieuwenhuis, Oliveras and Rodríguez-Carbonell, "Cardinality Networks and Their
//! Applications", 2009.

use super::Cardinality;
use crate::sat::{Cnf, Lit};

fn at_most(k: usize, literals: &[Lit], cnf: &mut Cnf<'_>) {
    let sorted = sort(literals, k + 1, cnf);
    cnf.clause(&[!sorted[k]]);
}

fn sort(literals: &[Lit], wanted: usize, cnf: &mut Cnf<'_>) -> Vec<Lit> {
    if literals.len() == 1 {
        return literals.to_vec();
    }
    let (left, right) = literals.split_at(literals.len() / 2);
    let (left, right) = (sort(left, wanted, cnf), sort(right, wanted, cnf));
    let mut sorted = merge(&left, &right, cnf);
    sorted.truncate(wanted);
    sorted
}

/// Merges two sorted lists. It merges the odd positions of both lists, and then the even positions.
/// When those two results are interleaved, only neighbours can be out of order.
fn merge(a: &[Lit], b: &[Lit], cnf: &mut Cnf<'_>) -> Vec<Lit> {
    match (a, b) {
        ([], only) | (only, []) => return only.to_vec(),
        (&[a], &[b]) => return compare(a, b, cnf).to_vec(),
        _ => {}
    }
    let odd = merge(&every_other(a), &every_other(b), cnf);
    let even = merge(&every_other(&a[1..]), &every_other(&b[1..]), cnf);
    let mut sorted = vec![odd[0]];
    for place in 0..odd.len() {
        match (even.get(place), odd.get(place + 1)) {
            (Some(&a), Some(&b)) => sorted.extend(compare(a, b, cnf)),
            (last, other) => sorted.extend(last.or(other)),
        }
    }
    sorted
}

fn every_other(literals: &[Lit]) -> Vec<Lit> {
    literals.iter().copied().step_by(2).collect()
}

fn compare(a: Lit, b: Lit, cnf: &mut Cnf<'_>) -> [Lit; 2] {
    let greater = cnf.auxiliary();
    let lesser = cnf.auxiliary();
    cnf.implies(a, greater);
    cnf.implies(b, greater);
    cnf.clause(&[!a, !b, lesser]);
    [greater, lesser]
}

pub(super) const CARDINALITY: Cardinality = Cardinality {
    name: "network",
    summary: "A sorting network for the first k+1 outputs. About n (log k)^2 clauses.",
    at_most,
};
