//! The order model: each row has a ladder of variables, and the k-th says "the queen is past column k".
//! The queen stands where the ladder turns from true to false, so each row has exactly one.
//!
//! Size: n(n - 1) variables, and about 7n^3/6 clauses of four literals.
//! Source: Tamura, Taga, Kitagawa and Banbara, "Compiling Finite Linear CSP into SAT", 2009.

use super::board::Board;
use super::kind::{Code, Model};
use crate::problem::Direction::Row;
use crate::sat::{Cnf, Lit, Section, Size};

fn encode(board: &Board, cnf: &mut Cnf<'_>) {
    cnf.section(Section::Ladders(Row));
    for row in 0..board.numbered_rows() {
        ladder(&CODE.variables(row, board.open.n), cnf);
    }
    cnf.section(Section::Attacks);
    for pair in board.attacking_pairs() {
        cnf.clause(&board.numbering.forbidding(pair));
        if cnf.is_closed() {
            return;
        }
    }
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

fn sizes(board: &Board) -> Vec<(Section, Size)> {
    let ladders = Size::new(0, board.open.n.saturating_sub(2)) * board.numbered_rows();
    vec![
        (Section::Ladders(Row), ladders),
        (Section::Attacks, board.size_of_attacking_pairs()),
    ]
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
    encode,
    sizes,
    rough_size: |n| (7.0 * n * n * n / 6.0, 4.0),
};
