//! The support model says what a queen allows, instead of what it forbids. A queen on a square
//! implies that each other row has a queen on a square that it does not attack.
//!
//! ```text
//! exactly one of x(r,1), ..., x(r,n)     for each row
//! x(a) -> x(b) or x(c) or ...            for each square a and each other row: those that a leaves safe
//! ```
//!
//! Unit propagation on these clauses rules out exactly the same squares as arc consistency between
//! the rows.
//!
//! Size: n^2 variables, and about n^3 clauses of n literals. Source: Gent, "Arc Consistency in
//! SAT", 2002, after Kasif, 1990.

use super::board::NumberedBoard;
use super::kind::{Model, unless_binary};
use super::{direct, sizes};
use crate::problem::{Incidence, Rule, Shape};
use crate::sat::Cnf;

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    direct::encode([Rule::new(Shape::ROW, 1, 1)].iter(), board, cnf);
    cnf.section(|| {
        format!(
            "a {} implies a safe square in each other row",
            board.piece().name()
        )
    });
    let squares = board.open.squares.len();
    let rows = board.open.rows.len();
    cnf.part(
        || sizes::supports(squares, rows),
        |cnf| supports(board, cnf),
    );
}

fn supports(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    let incidence = Incidence::new(&board.open);
    let variables = board.numbering.placing(board.open.squares.iter().copied());
    for (queen, square) in board.open.squares.iter().enumerate() {
        let mut is_safe = vec![true; variables.len()];
        for &group in &incidence.groups_of[queen] {
            for &attacked in &incidence.groups[group].members {
                is_safe[attacked] = false;
            }
        }
        let mut first = 0;
        for &row in &board.open.rows {
            let others = first..first + board.open.row(row).len();
            first = others.end;
            if row != square.row.index() {
                let mut clause = vec![!variables[queen]];
                clause.extend(
                    others
                        .filter(|&other| is_safe[other])
                        .map(|other| variables[other]),
                );
                cnf.clause(&clause);
            }
        }
        if cnf.is_closed() {
            return;
        }
    }
}

pub(super) const MODEL: Model = Model {
    name: "support",
    summary: "A variable for each square. A queen implies a safe square in each other row.",
    fills_columns: false,
    lacks: unless_binary,
    encode,
    ..direct::MODEL
};
