//! The direct model: one variable for each square, true where a queen stands.
//!
//! Size: with pairwise clauses, n^2 variables and about 5n^3/3 clauses.
//! Source: Walsh, "SAT v CSP", 2000, names it the direct encoding.

use super::board::{Board, Choices};
use crate::problem::Direction::{self, Column, Row};
use crate::sat::cnf::{Cnf, Size};

pub(crate) fn encode(board: &Board, choices: Choices, cnf: &mut Cnf<'_>) {
    cnf.section("at least one queen in each row");
    for row in board.lines_without_a_queen(Row) {
        cnf.clause(&row);
    }

    if !choices.rows_only {
        cnf.section("at least one queen in each column");
        for column in board.lines_without_a_queen(Column) {
            cnf.clause(&column);
        }
    }

    for direction in Direction::ALL {
        cnf.section(format_args!("at most one queen {}", direction.on_each()));
        for line in board.open_lines(direction) {
            choices.encoding.at_most_one(&line, cnf);
        }
    }
}

pub(crate) fn size(board: &Board, choices: Choices) -> Size {
    let at_least_one = board.open.rows.len() + if choices.rows_only { 0 } else { board.open.cols.len() };
    let lines = Direction::ALL.into_iter().flat_map(|direction| board.lengths_of_open_lines(direction));
    lines.fold(Size::new(0, at_least_one), |size, length| size + choices.encoding.size(length))
}
