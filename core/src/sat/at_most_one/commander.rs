//! Commander: split the line into groups of three, each with a commander that is true exactly when
//! one of its group is. At most one in each group; then, in the same way, at most one commander.
//!
//! Size: about k/2 auxiliaries, about 3.5k clauses.
//! Source: Klieber and Kwon, "Efficient CNF Encoding for Selecting 1 from N Objects", 2007.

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
    summary: "A tree of groups of three. About k/2 auxiliaries, 3.5k clauses.",
    encode,
    size: Some(size),
    auxiliaries_are_determined: true,
};
