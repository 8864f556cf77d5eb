//! The sequential counter. After each literal comes an auxiliary variable that means "a true
//! literal has been seen". If it is true, the next such variable is also true, and the next literal
//! must be false.
//!
//! Size: k - 1 auxiliary variables, 3k - 4 clauses. Source: Sinz, "Towards an Optimal CNF Encoding
//! of Boolean Cardinality Constraints", 2005.

use super::encoding::Encoding;
use crate::sat::{Cnf, Lit, Size};

fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    let seen = cnf.auxiliaries(literals.len() - 1);
    for i in 0..seen.len() {
        cnf.implies(literals[i], seen[i]);
        cnf.implies(seen[i], !literals[i + 1]);
        if i + 1 < seen.len() {
            cnf.implies(seen[i], seen[i + 1]);
        }
    }
}

fn size(k: usize) -> Size {
    Size::new(k - 1, 3 * k - 4)
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "sequential",
    summary: "A chain of \"seen one already\" flags. k-1 auxiliary variables, 3k-4 clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: false,
};
