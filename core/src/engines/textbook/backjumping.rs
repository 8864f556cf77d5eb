//! Conflict-directed backjumping.
//!
//! Each row collects a *conflict set*: the earlier rows whose queens caused its squares to fail.
//! When a row has no square left, the search jumps back to the latest row in that set. Moving any
//! queen in between would not help. Source: Prosser, "Hybrid Algorithms for the Constraint
//! Satisfaction Problem", 1993.

use std::collections::BTreeSet;

use super::open_lines::OpenLines;
use crate::problem::{Line, Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Step, Stop};

/// Fills the remaining rows, and returns the conflict set. Nothing more can be found until the
/// queen of one of those rows moves.
fn place_queens(
    row: usize,
    queens: &mut Vec<Square>,
    lines: &OpenLines,
    observer: &mut impl Observer,
) -> Result<BTreeSet<usize>, Stop> {
    observer.call();
    if row == lines.positions.len() {
        observer.solution(queens.iter().copied())?;
        // After a solution, return all rows, so that the search goes back by only one row.
        return Ok(queens.iter().map(|queen| queen.row.index()).collect());
    }
    let mut conflicts = BTreeSet::new();
    for square in lines.positions[row].iter().map(|&col| Square::at(row, col)) {
        let topmost_attacker = queens
            .iter()
            .find(|queen| queen.attacks(square))
            .map(|queen| queen.row.index());
        conflicts.extend(topmost_attacker);
        if observer.test(square, topmost_attacker.is_none()) {
            queens.push(square);
            observer.place(square)?;
            let mut below = place_queens(lines.after(row), queens, lines, observer)?;
            queens.pop();
            observer.remove(square);
            if !below.remove(&row) {
                return Ok(below);
            }
            conflicts.extend(below);
        }
    }
    if conflicts.last().copied() != lines.before(row) {
        observer.show(|| Step::JumpBack {
            from: Line::row(row),
            culprits: conflicts.iter().copied().map(Line::row).collect(),
        });
    }
    Ok(conflicts)
}

pub(crate) struct Backjumping;

impl Observed for Backjumping {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        About::backtracking(
            "backjumping",
            "Row by row. At a dead end, jumps back to the last row that caused it.",
        )
        .up_to(OpenLines::MAX_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let lines = OpenLines::by_rows(problem);
        place_queens(lines.first(), &mut Vec::new(), &lines, observer).map(drop)
    }
}
