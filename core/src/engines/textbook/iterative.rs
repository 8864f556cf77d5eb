//! The search of `recursive`, written as a loop. The array `tried` replaces the call stack: it
//! records how many columns each row has tried.

use super::open_lines::{OpenLines, queens_by_row};
use super::recursive::is_safe;
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

fn place_queens(columns: &mut [usize], lines: &OpenLines, observer: &mut impl Observer) -> Flow {
    let n = columns.len();
    let mut tried = vec![0; n];
    let mut row = lines.first();
    loop {
        if row == n {
            observer.solution(queens_by_row(columns))?;
        } else if let Some(&col) = lines.positions[row].get(tried[row]) {
            tried[row] += 1;
            if observer.test(Square::at(row, col), is_safe(row, col, columns)) {
                columns[row] = col;
                observer.place(Square::at(row, col))?;
                row = lines.after(row);
            }
            continue;
        } else {
            tried[row] = 0;
        }

        // The board is full, or this row has no column left: backtrack.
        debug_assert!(
            tried[row..].iter().all(|&count| count == 0),
            "the rows below start afresh"
        );
        let Some(previous) = lines.before(row) else {
            return Ok(());
        };
        row = previous;
        observer.remove(Square::at(row, columns[row]));
    }
}

pub(crate) struct Iterative;

impl Observed for Iterative {
    const IS_RECURSIVE: bool = false;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        About::backtracking(
            "iterative",
            "The same search as recursive, written as a loop.",
        )
        .up_to(OpenLines::MAX_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let lines = OpenLines::by_rows(problem);
        place_queens(&mut lines.start.clone(), &lines, observer)
    }
}
