//! The product encoding. Arrange the literals in a grid. A true literal selects its row and its
//! column of that grid. At most one row and at most one column may be selected. These are again
//! at-most-one constraints, but on fewer literals.
//!
//! Size: about 2 sqrt(k) auxiliary variables, about 2k + 4 sqrt(k) clauses. Source: Chen, "A New
//! SAT Encoding of the At-Most-One Constraint", 2010.

use super::encoding::Encoding;
use super::pairwise;
use crate::sat::{Cnf, Lit, Size};

/// With at most this many literals, a grid would only add clauses.
const SHORT: usize = 4;

fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    if literals.len() <= SHORT {
        return pairwise::encode(literals, cnf);
    }
    let (height, width) = grid(literals.len());
    let (rows, columns) = (cnf.auxiliaries(height), cnf.auxiliaries(width));
    for (position, &literal) in literals.iter().enumerate() {
        cnf.implies(literal, rows[position / width]);
        cnf.implies(literal, columns[position % width]);
    }
    encode(&rows, cnf);
    encode(&columns, cnf);
}

/// The height and width of a nearly square grid with room for `k`.
fn grid(k: usize) -> (usize, usize) {
    let width = (k - 1).isqrt() + 1;
    (k.div_ceil(width), width)
}

fn size(k: usize) -> Size {
    if k <= SHORT {
        return pairwise::size(k);
    }
    let (height, width) = grid(k);
    Size::new(height + width, 2 * k) + size(height) + size(width)
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "product",
    summary: "One row and one column of a grid. About 2 sqrt(k) auxiliary variables, 2k clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: false,
};
