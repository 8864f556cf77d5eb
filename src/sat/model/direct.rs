//! The direct model: one variable for each square, true where a queen stands.
//!
//! Size: with pairwise clauses, n^2 variables and about 5n^3/3 clauses.
//! Source: Walsh, "SAT v CSP", 2000, names it the direct encoding.

use super::board::Board;
use super::kind::Model;
use crate::problem::Direction::{self, Column, Row};
use crate::sat::{Cnf, Section, Size};

fn encode(board: &Board, cnf: &mut Cnf<'_>) {
    cnf.section(Section::AtLeastOne(Row));
    for row in board.lines_without_a_queen(Row) {
        cnf.clause(&row);
    }
    if !board.rows_only {
        cnf.section(Section::AtLeastOne(Column));
        for column in board.lines_without_a_queen(Column) {
            cnf.clause(&column);
        }
    }
    for direction in Direction::ALL {
        cnf.section(Section::AtMostOne(direction));
        for line in board.open_lines(direction) {
            board.encoding.at_most_one(&line, cnf);
        }
    }
}

fn sizes(board: &Board) -> Vec<(Section, Size)> {
    let columns = if board.rows_only {
        0
    } else {
        board.open.cols.len()
    };
    let at_least_one = [(Row, board.open.rows.len()), (Column, columns)]
        .map(|(direction, lines)| (Section::AtLeastOne(direction), Size::new(0, lines)));
    let at_most_one = Direction::ALL.map(|direction| {
        (
            Section::AtMostOne(direction),
            board.size_of_at_most_one(direction),
        )
    });
    [&at_least_one[..], &at_most_one].concat()
}

pub(super) const MODEL: Model = Model {
    name: "direct",
    summary: "A variable for each square. At least one in a row or column, at most one on a line.",
    code: None,
    uses_encoding: true,
    fills_columns: true,
    encode,
    sizes,
    rough_size: |n| (2.0 * n, 2.0),
};
