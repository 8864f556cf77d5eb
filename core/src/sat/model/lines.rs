//! The lines model, for covering a board. It adds to the direct model a variable for each line,
//! which is true if the line is occupied. A square is covered if one of the lines through it is
//! occupied:
//!
//! ```text
//! occupied(line) <-> x(a) or x(b) or ...               for the squares of each line
//! occupied(row) or occupied(column) or ...             for the lines through each square
//! at most k of the occupied(line) of one direction     if the board has room for k pieces
//! ```
//!
//! The last constraint follows from the others, but only by counting, which is hard for a SAT
//! solver. Under rules without covering, this model is the same as the direct model.

use std::collections::HashMap;

use itertools::Itertools;

use super::board::NumberedBoard;
use super::direct;
use super::kind::Model;
use crate::problem::{Direction, Rule, Shape};
use crate::sat::Cnf;

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    let geometry = &board.open.geometry;
    let rules = board.rules().iter();
    direct::encode(
        rules
            .clone()
            .filter(|rule| covering_directions(rule).is_empty()),
        board,
        cnf,
    );

    let (_, most_pieces) = geometry.rules.bounds_on(&Shape::Board);
    let room = most_pieces.saturating_sub(board.open.standing().len());
    let mut occupied = HashMap::new();
    for &direction in rules.clone().flat_map(covering_directions).unique() {
        let lines = Rule::new(Shape::Line(direction), 0, Rule::UNBOUNDED);
        let mut variables = Vec::new();
        cnf.section(|| {
            format!(
                "{} lines are occupied if and only if they hold a piece",
                lines.shape.word()
            )
        });
        for line in board.open_groups(&lines) {
            let is_occupied = cnf.auxiliary();
            for &square in &line.members {
                cnf.implies(square, is_occupied);
            }
            cnf.clause(&[&[!is_occupied], &line.members[..]].concat());
            occupied.insert((direction, line.number), is_occupied);
            variables.push(is_occupied);
        }
        cnf.section(|| format!("at most {room} {} lines are occupied", lines.shape.word()));
        board.bounds.at_most(room, &variables, cnf);
    }

    for rule in rules.filter(|rule| !covering_directions(rule).is_empty()) {
        cnf.section(|| {
            format!(
                "{}: a line through it is occupied",
                rule.lower_bound(board.piece())
            )
        });
        let covered = geometry.tally(&rule.shape, board.open.standing());
        for (square, pieces) in geometry.size.squares().zip(covered) {
            if pieces > 0 || geometry.is_wall(square) {
                continue;
            }
            let mut clause = Vec::new();
            for &direction in covering_directions(rule) {
                clause.extend(occupied.get(&(direction, geometry.line_through(direction, square))));
            }
            cnf.clause(&clause);
        }
    }
}

/// If the rule only says that every square must be covered along lines, returns the directions of
/// those lines.
fn covering_directions(rule: &Rule) -> &'static [Direction] {
    match (&rule.shape, rule.at_least, rule.at_most) {
        (Shape::Reach(piece), 1, Rule::UNBOUNDED) => piece.directions(),
        _ => &[],
    }
}

pub(super) const MODEL: Model = Model {
    name: "lines",
    summary: "For domination. Like direct, with a variable for each line and bounds on those.",
    encode,
    repeats_direct: |geometry| {
        geometry
            .rules
            .list()
            .iter()
            .all(|rule| covering_directions(rule).is_empty())
    },
    ..direct::MODEL
};
