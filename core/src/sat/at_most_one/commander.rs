//! The commander encoding. Split the literals into groups of three. Each group gets an auxiliary
//! variable, its *commander*, which is true if and only if a literal of the group is true. Allow at
//! most one true literal in each group. Then allow at most one true commander, by the same method.
//!
//! Size: about k/2 auxiliary variables, about 3.5k clauses. Source: Klieber and Kwon, "Efficient
//! CNF Encoding for Selecting 1 from N Objects", 2007.

use super::encoding::Encoding;
use super::pairwise;
use crate::sat::{Cnf, Lit, Size};

const GROUP: usize = 3;

fn encode(literals: &[Lit], cnf: &mut Cnf<'_>) {
    if literals.len() <= GROUP {
        return pairwise::encode(literals, cnf);
    }
    let commanders = cnf.auxiliaries(literals.len().div_ceil(GROUP));
    for (group, &commander) in literals.chunks(GROUP).zip(&commanders) {
        pairwise::encode(group, cnf);
        for &member in group {
            cnf.implies(member, commander);
        }
        cnf.clause(&[&[!commander], group].concat());
    }
    encode(&commanders, cnf);
}

fn size(k: usize) -> Size {
    if k <= GROUP {
        return pairwise::size(k);
    }
    let groups = k.div_ceil(GROUP);
    let within_groups = pairwise::size(GROUP) * (k / GROUP) + pairwise::size(k % GROUP);
    within_groups + Size::new(groups, k + groups) + size(groups)
}

pub(super) const ENCODING: Encoding = Encoding {
    name: "commander",
    summary: "A tree of groups of three. About k/2 auxiliary variables and 3.5k clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: true,
};
