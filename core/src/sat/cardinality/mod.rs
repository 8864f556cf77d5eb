//! Encodings of "at most k of these n literals are true", for k from 2 to n - 1.
//!
//! "At least k of the literals" is encoded as "at most n - k of their negations". To add an
//! encoding, write its file and list it below.

mod modulo;
mod network;
mod sequential;
mod totalizer;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Cnf, Lit};
use crate::words::quoted;

const ALL: &[Cardinality] = &[
    sequential::CARDINALITY,
    totalizer::CARDINALITY,
    modulo::CARDINALITY,
    network::CARDINALITY,
];

/// An encoding of bounds above one as clauses. The default is `sequential`; get others by name, as
/// in `"totalizer".parse()`.
#[derive(Clone, Copy)]
pub struct Cardinality {
    name: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    pub(super) at_most: fn(usize, &[Lit], &mut Cnf<'_>),
}

impl Cardinality {
    /// Every cardinality encoding.
    pub fn all() -> impl Iterator<Item = Cardinality> + Clone {
        ALL.iter().copied()
    }

    /// The name for `--cardinality`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl Default for Cardinality {
    fn default() -> Self {
        sequential::CARDINALITY
    }
}

impl PartialEq for Cardinality {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Cardinality {}

impl fmt::Debug for Cardinality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The error for a name that no cardinality encoding has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no cardinality encoding {}; choose from {}", quoted(.0), Cardinality::all().map(Cardinality::name).join(", "))]
pub struct UnknownCardinality(String);

impl FromStr for Cardinality {
    type Err = UnknownCardinality;

    fn from_str(name: &str) -> Result<Self, UnknownCardinality> {
        Self::all()
            .find(|known| known.name.eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownCardinality(name.to_owned()))
    }
}

/// Returns the literal that says that a unary number is at least `value`. Digit i of the number
/// means "more than i". Every number is at least 0, so for 0 the result is `None`.
fn at_least(digits: &[Lit], value: usize) -> Option<Lit> {
    value.checked_sub(1).map(|index| digits[index])
}

/// Adds the clause "if all premises are true, then one of the conclusions is true". Entries that
/// are `None` are left out.
fn implication(premises: &[Option<Lit>], conclusions: &[Option<Lit>], cnf: &mut Cnf<'_>) {
    let denied = premises.iter().flatten().map(|&premise| !premise);
    cnf.clause(
        &denied
            .chain(conclusions.iter().flatten().copied())
            .collect_vec(),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::solver::Solver;
    use crate::sat::{Clauses, Var};
    use crate::testing::propagate;

    fn literals(n: usize) -> Vec<Lit> {
        (0..n)
            .map(|index| Var::from_index(index).is(true))
            .collect()
    }

    #[test]
    fn each_accepts_just_the_assignments_within_its_bound() {
        for (cardinality, n) in Cardinality::all().cartesian_product(3..=10) {
            for k in 2..n {
                let mut solver = Solver::new();
                (cardinality.at_most)(k, &literals(n), &mut Cnf::new(&mut solver, n));
                for bits in 0..1_u32 << n {
                    let values = (0..n).map(|i| Var::from_index(i).is(bits >> i & 1 == 1));
                    let is_accepted = solver.solve_assuming(&values.collect_vec()).unwrap();
                    assert_eq!(
                        is_accepted,
                        bits.count_ones() as usize <= k,
                        "{cardinality:?}: {k} of {bits:b}"
                    );
                }
            }
        }
    }

    #[test]
    fn k_true_literals_propagate_the_rest_to_false_in_all_but_modulo() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (cardinality, _) in Cardinality::all().cartesian_product(0..40) {
            let n = rng.usize(3..30);
            let mut clauses = Clauses::default();
            let k = rng.usize(2..n);
            let mut order = literals(n);
            (cardinality.at_most)(k, &order, &mut Cnf::new(&mut clauses, n));
            rng.shuffle(&mut order);
            let clauses = clauses.iter().map(<[Lit]>::to_vec).collect_vec();
            let known = propagate(&clauses, order[..k].iter().copied()).unwrap();
            let strikes_all = order[k..].iter().all(|&other| known.contains(&!other));
            assert!(
                strikes_all || cardinality.name == "modulo",
                "{cardinality:?}: {k} of {n}"
            );
        }
    }
}
