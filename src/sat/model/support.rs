//! The support model: say what a queen allows, not what it forbids. A queen on a square implies a queen
//! on one of the squares that it leaves safe, in each other row.
//!
//! Unit propagation on these clauses strikes exactly what arc consistency between the rows strikes.
//! Size: n^2 variables, and about n^3 clauses of n literals.
//! Source: Gent, "Arc Consistency in SAT", 2002, after Kasif, 1990.

use super::board::Board;
use super::kind::Model;
use crate::problem::Direction::Row;
use crate::sat::{Cnf, Section, Size};

fn encode(board: &Board, cnf: &mut Cnf<'_>) {
    cnf.section(Section::AtLeastOne(Row));
    for row in board.lines_without_a_queen(Row) {
        cnf.clause(&row);
    }
    cnf.section(Section::AtMostOne(Row));
    for row in board.open_lines(Row) {
        board.encoding.at_most_one(&row, cnf);
    }
    cnf.section(Section::Supports);
    for &queen in &board.open.squares {
        for &other in board
            .open
            .rows
            .iter()
            .filter(|&&row| row != queen.row.index())
        {
            let safe = board
                .open
                .row(other)
                .iter()
                .copied()
                .filter(|&square| !queen.attacks(square));
            cnf.clause(
                &[
                    board.numbering.forbidding([queen]),
                    board.numbering.placing(safe),
                ]
                .concat(),
            );
        }
        if cnf.is_closed() {
            return;
        }
    }
}

fn sizes(board: &Board) -> Vec<(Section, Size)> {
    let rows = board.open.rows.len();
    vec![
        (Section::AtLeastOne(Row), Size::new(0, rows)),
        (Section::AtMostOne(Row), board.size_of_at_most_one(Row)),
        (
            Section::Supports,
            Size::new(0, board.open.squares.len()) * rows.saturating_sub(1),
        ),
    ]
}

pub(super) const MODEL: Model = Model {
    name: "support",
    summary: "A variable for each square. A queen implies a safe square in each other row.",
    code: None,
    uses_encoding: true,
    fills_columns: false,
    encode,
    sizes,
    rough_size: |n| (n * n * n, n.max(2.0)),
};
