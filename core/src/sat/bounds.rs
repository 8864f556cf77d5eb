//! Writes any bound on a group of literals, with the encodings that the user chose.

use super::{Cardinality, Cnf, Encoding, Lit};

#[derive(Clone, Copy, Debug, Default)]
pub struct BoundEncoder {
    pub(super) encoding: Encoding,
    pub(super) cardinality: Cardinality,
}

impl BoundEncoder {
    /// Adds clauses that let at most `k` of the literals be true.
    pub fn at_most(self, k: usize, literals: &[Lit], cnf: &mut Cnf<'_>) {
        match k {
            _ if k >= literals.len() => {}
            0 => literals.iter().for_each(|&literal| cnf.clause(&[!literal])),
            1 => self.encoding.at_most_one(literals, cnf),
            _ if cnf.is_closed() => {}
            _ => (self.cardinality.at_most)(k, literals, cnf),
        }
    }

    /// Adds clauses that make at least `k` of the literals true.
    pub fn at_least(self, k: usize, literals: &[Lit], cnf: &mut Cnf<'_>) {
        match k {
            0 => {}
            1 => cnf.clause(literals),
            _ if k > literals.len() => cnf.clause(&[]),
            _ => {
                let negations = Vec::from_iter(literals.iter().map(|&literal| !literal));
                self.at_most(literals.len() - k, &negations, cnf);
            }
        }
    }
}
