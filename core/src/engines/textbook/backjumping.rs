//! Conflict-directed backjumping. Each row collects the earlier rows that are to blame for its failures:
//! its conflict set. When it has no square left, the search jumps back to the latest of those, since
//! moving any queen in between would change nothing.
//! Source: Prosser, "Hybrid Algorithms for the Constraint Satisfaction Problem", 1993.

use std::collections::BTreeSet;

use super::open_lines::OpenLines;
use crate::problem::{Line, Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Step, Stop};

/// Returns the conflict set: the rows whose queens, as they stand, leave nothing more to find.
fn place_queens(
    row: usize,
    queens: &mut Vec<Square>,
    lines: &OpenLines,
    observer: &mut impl Observer,
) -> Result<BTreeSet<usize>, Stop> {
    observer.call();
    if row == lines.positions.len() {
        observer.solution(queens.iter().copied())?;
        // No row is to blame for a solution. Naming them all makes the search back up by one.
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
            "Row by row; from a dead end it jumps to the last row that is to blame.",
        )
        .up_to(OpenLines::LARGEST_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let lines = OpenLines::by_rows(problem);
        place_queens(lines.first(), &mut Vec::new(), &lines, observer).map(drop)
    }
}
