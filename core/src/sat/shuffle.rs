//! Puts a formula in a random order. A solver's time on one order is partly luck, and shuffling is
//! the only way to vary most solvers.

use itertools::Itertools;

use super::cnf::{Clauses, Sink};
use super::literal::{Lit, Var};
use super::numbering::Numbering;

/// Renames the variables, and reorders the clauses and the literals of each.
pub(super) fn shuffle(
    clauses: &Clauses,
    numbering: &Numbering,
    variables: usize,
    seed: u64,
) -> (Clauses, Numbering) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut order = |length: usize| (0..length).sorted_by_cached_key(|_| rng.u64(..));
    let mut names = vec![0; variables];
    for (new, old) in order(variables).enumerate() {
        names[old] = new;
    }
    let rename = |lit: Lit| Var::from_index(names[lit.var().index()]).is(lit.is_positive());

    let mut shuffled = Clauses::default();
    for clause in order(clauses.len()).map(|position| clauses.get(position)) {
        let literals = order(clause.len()).map(|place| rename(clause[place]));
        shuffled.clause(&literals.collect_vec());
    }
    let entries = numbering
        .entries()
        .map(|(square, literals)| (square, literals.into_iter().map(rename).collect()));
    (shuffled, Numbering::table(numbering.size(), entries))
}
