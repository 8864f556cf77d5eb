//! The direct model: one variable for each square, true where a queen stands.
//!
//! Size: with pairwise clauses, n^2 variables and about 5n^3/3 clauses.
//! Source: Walsh, "SAT v CSP", 2000, names it the direct encoding.

use super::board::{Board, Choices};
use crate::problem::Direction::{self, Column, Row};
use crate::sat::cnf::{Cnf, Size};
use crate::sat::section::Section;

pub(crate) fn encode(board: &Board, choices: Choices, cnf: &mut Cnf<'_>) {
    cnf.section(Section::AtLeastOne(Row));
    for row in board.lines_without_a_queen(Row) {
        cnf.clause(&row);
    }

    if !choices.rows_only {
        cnf.section(Section::AtLeastOne(Column));
        for column in board.lines_without_a_queen(Column) {
            cnf.clause(&column);
        }
    }

    for direction in Direction::ALL {
        cnf.section(Section::AtMostOne(direction));
        for line in board.open_lines(direction) {
            choices.encoding.at_most_one(&line, cnf);
        }
    }
}

/// What [`encode`] would write, without making a clause.
pub(crate) fn sizes(board: &Board, choices: Choices) -> impl Iterator<Item = (Section, Size)> {
    let columns = if choices.rows_only { 0 } else { board.open.cols.len() };
    let at_least_one = [(Row, board.open.rows.len()), (Column, columns)]
        .map(|(direction, lines)| (Section::AtLeastOne(direction), Size::new(0, lines)));
    at_least_one.into_iter().chain(Direction::ALL.map(|direction| {
        let lines = board.lengths_of_open_lines(direction).map(|length| choices.encoding.size(length));
        (Section::AtMostOne(direction), lines.sum())
    }))
}
