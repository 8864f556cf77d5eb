//! Encodings of "at most one of these k literals is true".
//!
//! Each file has one encoding and a formula for its size. The size is needed before any clause is
//! made, to write the DIMACS header and to reject a job that is too large. To add an encoding,
//! write its file and list it below.

mod bimander;
mod binary;
mod commander;
mod encoding;
mod pairwise;
mod product;
mod sequential;

use std::str::FromStr;

use itertools::Itertools;

pub use encoding::Encoding;

const ALL: &[Encoding] = &[
    pairwise::ENCODING,
    sequential::ENCODING,
    binary::ENCODING,
    commander::ENCODING,
    product::ENCODING,
    bimander::ENCODING,
];

impl Encoding {
    /// Every built-in encoding.
    pub fn all() -> impl Iterator<Item = Encoding> + Clone {
        ALL.iter().copied()
    }

    /// Finds the encoding with this name among `known`.
    pub(crate) fn named(name: &str, known: &[Encoding]) -> Result<Self, UnknownEncoding> {
        let found = known
            .iter()
            .copied()
            .find(|encoding| encoding.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownEncoding {
            name: name.to_owned(),
            known: known.iter().map(|encoding| encoding.name()).join(", "),
        })
    }
}

impl Default for Encoding {
    fn default() -> Self {
        pairwise::ENCODING
    }
}

/// The error for a name that no encoding has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no encoding '{name}'; choose from {known}")]
pub struct UnknownEncoding {
    name: String,
    known: String,
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        Self::named(name, ALL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::{Clauses, Cnf, Lit, Size, Var};

    fn encoded(encoding: Encoding, k: usize) -> (Clauses, Size) {
        let mut clauses = Clauses::default();
        let mut cnf = Cnf::new(&mut clauses, k);
        encoding.at_most_one(
            &(0..k)
                .map(|i| Var::from_index(i).is(true))
                .collect::<Vec<_>>(),
            &mut cnf,
        );
        let size = cnf.size();
        (clauses, size)
    }

    #[test]
    fn short_lines_accept_exactly_the_assignments_with_at_most_one() {
        for encoding in Encoding::all() {
            for k in 0..=10 {
                let (clauses, size) = encoded(encoding, k);
                for line in 0..1u32 << k {
                    let satisfies = |auxiliaries: &u32| {
                        let is_true = |lit: &Lit| {
                            ((line | auxiliaries << k) >> lit.var().index() & 1 == 1)
                                == lit.is_positive()
                        };
                        clauses.iter().all(|clause| clause.iter().any(is_true))
                    };
                    let models = (0..1u32 << size.auxiliaries).filter(satisfies).count();
                    assert_eq!(
                        models > 0,
                        line.count_ones() <= 1,
                        "{encoding:?}, k = {k}, {line:b}"
                    );
                    assert!(
                        models <= 1 || !encoding.auxiliaries_are_determined,
                        "{encoding:?}, k = {k}"
                    );
                }
            }
        }
    }

    #[test]
    fn one_true_literal_strikes_all_others_by_unit_propagation() {
        for (encoding, k) in itertools::iproduct!(Encoding::all(), 2..=20) {
            let clauses = Vec::from_iter(encoded(encoding, k).0.iter().map(<[Lit]>::to_vec));
            let literals = Vec::from_iter((0..k).map(|index| Var::from_index(index).is(true)));
            for &own in &literals {
                let known = crate::testing::propagate(&clauses, [own]).unwrap();
                assert!(
                    literals
                        .iter()
                        .all(|&other| other == own || known.contains(&!other)),
                    "{encoding:?}, k = {k}"
                );
            }
        }
    }

    #[test]
    fn the_size_formulas_are_exact() {
        for encoding in Encoding::all() {
            for k in 0..300 {
                assert_eq!(
                    encoding.size(k),
                    encoded(encoding, k).1,
                    "{encoding:?}, k = {k}"
                );
                assert_eq!(
                    encoding.size(k),
                    Encoding::new("", "", encoding.encode).size(k)
                );
            }
        }
    }
}
