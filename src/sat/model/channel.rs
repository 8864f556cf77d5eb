//! The channel model: two views of one board. Each row has a ladder for its queen's column, and each
//! column a ladder for its queen's row. A square is true just where both ladders turn, which ties the
//! views together, and makes "exactly one" of every row and column. All other rules are as in `direct`.
//!
//! Size: about 3n^2 variables and 8n^2 clauses, and those of the diagonals.
//! Source: Hnich, Smith and Walsh, "Dual Modelling of Permutation and Injection Problems", 2004.

use super::board::Board;
use super::direct;
use super::kind::Model;
use super::order::{at, ladder};
use crate::problem::{Rule, Shape};
use crate::sat::{Cnf, Lit, Size};

fn encode(board: &Board, cnf: &mut Cnf<'_>) {
    let views = [Shape::ROW, Shape::COLUMN];
    for view in &views {
        let piece = board.piece().name();
        cnf.section(|| {
            format!(
                "a ladder in each {}, which turns at its {piece}",
                view.word()
            )
        });
        for line in board.open_groups(&Rule::new(view.clone(), 1, 1)) {
            cnf.part(
                || size(line.members.len()),
                |cnf| channel(&line.members, cnf),
            );
        }
    }
    direct::encode(
        board
            .rules()
            .iter()
            .filter(|rule| !views.contains(&rule.shape)),
        board,
        cnf,
    );
}

fn channel(squares: &[Lit], cnf: &mut Cnf<'_>) {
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

fn size(k: usize) -> Size {
    if k < 2 {
        Size::new(0, 1)
    } else {
        Size::new(k - 1, 4 * k - 4)
    }
}

pub(super) const MODEL: Model = Model {
    name: "channel",
    summary: "Squares, tied to a ladder for each row and for each column.",
    code: None,
    uses_encoding: true,
    fills_columns: false,
    lacks: |geometry| {
        (!geometry.rules.is_permutation()).then_some("put one piece in each row and in each column")
    },
    encode,
    rough_size: |n| (8.0 * n * n, 2.0),
};
