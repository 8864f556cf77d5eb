//! The order model: each row has a ladder of variables, and the k-th says "the queen is past column k".
//! The queen stands where the ladder turns from true to false, so each row has exactly one.
//!
//! ```text
//! past(r,k+1) -> past(r,k)                           for each row and k: the ladder
//! not (past(r,c-1) and not past(r,c) and
//!      past(s,d-1) and not past(s,d))                for each two squares (r,c) and (s,d) that attack
//! ```
//!
//! Size: n(n - 1) variables, and about 7n^3/6 clauses of four literals.
//! Source: Tamura, Taga, Kitagawa and Banbara, "Compiling Finite Linear CSP into SAT", 2009.

use super::board::NumberedBoard;
use super::direct;
use super::kind::{Code, Model, unless_binary};
use crate::sat::{Cnf, Lit};

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    cnf.section(|| "a ladder in each row: past one column is past the one before".to_owned());
    for row in 0..board.numbered_rows() {
        ladder(&CODE.variables(row, board.width()), cnf);
    }
    board.forbid_clashes(cnf);
}

/// Whatever is past one place is past the place before it.
pub(super) fn ladder(past: &[Lit], cnf: &mut Cnf<'_>) {
    for step in past.windows(2) {
        cnf.implies(step[1], step[0]);
    }
}

/// To be at a place is to be past the one before it, and not past it. The two ends need one literal.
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
    summary: "n-1 variables a row: \"the column is past k\". A clause for each attacking pair.",
    code: Some(CODE),
    uses_encoding: false,
    fills_columns: false,
    lacks: unless_binary,
    encode,
    ..direct::MODEL
};
