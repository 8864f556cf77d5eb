//! The channel model: two views of one board. Each row has a ladder for its queen's column, and each
//! column a ladder for its queen's row. A square is true just where both ladders turn, which ties the
//! views together, and makes "exactly one" of every row and column. Diagonals keep their "at most one".
//!
//! Size: about 3n^2 variables and 8n^2 clauses, and those of the diagonals.
//! Source: Hnich, Smith and Walsh, "Dual Modelling of Permutation and Injection Problems", 2004.

use super::board::Board;
use super::kind::Model;
use super::order::{at, ladder};
use crate::problem::Direction::{Column, Falling, Rising, Row};
use crate::sat::{Cnf, Section, Size};

fn encode(board: &Board, cnf: &mut Cnf<'_>) {
    for direction in [Row, Column] {
        cnf.section(Section::Channel(direction));
        for squares in board.open_squares_of_each(direction) {
            if squares.is_empty() {
                cnf.clause(&[]);
            }
            let past = cnf.helpers(squares.len().saturating_sub(1));
            ladder(&past, cnf);
            for (place, &square) in squares.iter().enumerate() {
                let turn = at(&past, place);
                turn.iter().for_each(|&rung| cnf.implies(square, rung));
                cnf.not_all(&[&turn[..], &[!square]].concat());
            }
        }
    }
    for direction in [Falling, Rising] {
        cnf.section(Section::AtMostOne(direction));
        for diagonal in board.open_lines(direction) {
            board.encoding.at_most_one(&diagonal, cnf);
        }
    }
}

fn sizes(board: &Board) -> Vec<(Section, Size)> {
    let views = [(Row, &board.open.rows), (Column, &board.open.cols)].map(|(direction, lines)| {
        let lengths = Vec::from_iter(board.lengths_of_open_lines(direction));
        let size = |k: usize| {
            if k < 2 {
                Size::new(0, 1)
            } else {
                Size::new(k - 1, 4 * k - 4)
            }
        };
        (
            Section::Channel(direction),
            lines.iter().map(|&line| size(lengths[line])).sum(),
        )
    });
    [
        views,
        [Falling, Rising].map(|direction| {
            (
                Section::AtMostOne(direction),
                board.size_of_at_most_one(direction),
            )
        }),
    ]
    .concat()
}

pub(super) const MODEL: Model = Model {
    name: "channel",
    summary: "Squares, tied to a ladder for each row and for each column.",
    code: None,
    uses_encoding: true,
    fills_columns: false,
    encode,
    sizes,
    rough_size: |n| (8.0 * n * n, 2.0),
};
