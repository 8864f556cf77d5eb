//! The channel model links two views of the same board. Each row has a *ladder* of order variables
//! for its queen's column, as in `order.rs`. Each column has a ladder for its queen's row. A square
//! is true if and only if both ladders change from true to false there. This links the views, and
//! gives every row and column exactly one queen. All other rules are encoded as in `direct`.
//!
//! ```text
//! past(r,k+1) -> past(r,k)                   the ladder of each row, and likewise of each column
//! x(r,c) <-> past(r,c-1) and not past(r,c)   for each square, and likewise with its column's ladder
//! ```
//!
//! Size: about 3n^2 variables and 8n^2 clauses, plus the clauses for the diagonals. Source: Hnich,
//! Smith and Walsh, "Dual Modelling of Permutation and Injection Problems", 2004.

use super::board::NumberedBoard;
use super::kind::Model;
use super::order::{at, ladder};
use super::{direct, sizes};
use crate::problem::{Rule, Shape};
use crate::sat::{Cnf, Lit};

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    let views = [Shape::ROW, Shape::COLUMN];
    for view in &views {
        let piece = board.piece().name();
        cnf.section(|| {
            format!(
                "order variables for each {}, which change value at its {piece}",
                view.word()
            )
        });
        for line in board.open_groups(&Rule::new(view.clone(), 1, 1)) {
            cnf.part(
                || sizes::channel(line.members.len()),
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
    let past = cnf.auxiliaries(squares.len().saturating_sub(1));
    ladder(&past, cnf);
    for (place, &square) in squares.iter().enumerate() {
        let turn = at(&past, place);
        for &rung in &turn {
            cnf.implies(square, rung);
        }
        cnf.not_all(&[&turn[..], &[!square]].concat());
    }
}

pub(super) const MODEL: Model = Model {
    name: "channel",
    summary: "A variable for each square, linked to order variables for each row and column.",
    fills_columns: false,
    lacks: |geometry| {
        (!geometry.is_permutation()).then_some(
            "put one piece in each row and in each column of a square board without walls",
        )
    },
    encode,
    ..direct::MODEL
};
