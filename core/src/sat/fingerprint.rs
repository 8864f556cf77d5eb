//! A short digest that is the same for two formulas only if they have the same clauses in the same
//! order.

use sha2::{Digest, Sha256};

use super::{Formula, Lit, Sink};
use crate::problem::short_digest;

/// Hashing a larger formula would noticeably delay a comparison.
const MAX_CLAUSES: u64 = 10_000_000;

impl Sink for Sha256 {
    fn clause(&mut self, literals: &[Lit]) {
        for literal in literals {
            self.update(literal.to_dimacs().to_le_bytes());
        }
        self.update(0_i64.to_le_bytes());
    }
}

impl Formula {
    /// Returns the digest of the clauses, or `None` if there are too many to hash.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Option<String> {
        if self.size().clauses > MAX_CLAUSES {
            return None;
        }
        let mut hasher = Sha256::new_with_prefix(self.variables().to_le_bytes());
        self.write(&mut hasher);
        Some(short_digest(hasher))
    }
}
