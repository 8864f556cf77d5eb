//! The order model. Each row has a *ladder*: a list of variables, of which the k-th says "the queen
//! is past column k". The queen stands where the ladder changes from true to false, so each row has
//! exactly one queen.
//!
//! ```text
//! past(r,k+1) -> past(r,k)                           for each row and k: the ladder
//! not (past(r,c-1) and not past(r,c) and
//!      past(s,d-1) and not past(s,d))                for each two squares (r,c) and (s,d) that attack
//! ```
//!
//! Size: n(n - 1) variables, and about 7n^3/6 clauses of four literals. Source: Tamura, Taga,
//! Kitagawa and Banbara, "Compiling Finite Linear CSP into SAT", 2009.

use super::board::NumberedBoard;
use super::direct;
use super::kind::{Code, Model, unless_binary};
use crate::sat::{Cnf, Lit};

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    cnf.section(|| "order variables for each row: a column above k is also above k-1".to_owned());
    for row in 0..board.numbered_rows() {
        ladder(&CODE.variables(row, board.width()), cnf);
    }
    board.forbid_clashes(cnf);
}

/// Adds the ladder's clauses: a queen that is past one position is also past the position before
/// it.
pub(super) fn ladder(past: &[Lit], cnf: &mut Cnf<'_>) {
    for step in past.windows(2) {
        cnf.implies(step[1], step[0]);
    }
}

/// Returns the literals that put the queen at a position: it is past the previous position, but not
/// past this one. The first and the last position need only one literal.
pub(super) fn at(past: &[Lit], place: usize) -> Vec<Lit> {
    let before = place.checked_sub(1).map(|before| past[before]);
    before
        .into_iter()
        .chain(past.get(place).map(|&own| !own))
        .collect()
}

const CODE: Code = Code {
    width: |n| n - 1,
    literals: at,
    meaning: |place, value| format!("{} {}", if value { ">" } else { "≤" }, place + 1),
    summary: "order: each row's column is past k",
};

pub(super) const MODEL: Model = Model {
    name: "order",
    summary: "n-1 variables for each row, which say \"the column is above k\".",
    code: Some(CODE),
    uses_encoding: false,
    fills_columns: false,
    lacks: unless_binary,
    encode,
    ..direct::MODEL
};
