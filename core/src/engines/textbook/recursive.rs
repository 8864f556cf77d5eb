//! Backtracking, row by row. `columns[row]` is where that row's queen stands.

use super::open_lines::{OpenLines, queens_by_row};
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

fn place_queens(
    row: usize,
    columns: &mut [usize],
    lines: &OpenLines,
    observer: &mut impl Observer,
) -> Flow {
    observer.call();
    if row == columns.len() {
        return observer.solution(queens_by_row(columns));
    }
    for &col in &lines.positions[row] {
        let square = Square::at(row, col);
        if observer.test(square, is_safe(row, col, columns)) {
            columns[row] = col;
            observer.place(square)?;
            place_queens(lines.after(row), columns, lines, observer)?;
            observer.remove(square);
        }
    }
    Ok(())
}

/// Tests the square against the queens of the rows above. Two queens share a diagonal if their rows
/// and their columns are equally far apart.
pub(super) fn is_safe(row: usize, col: usize, columns: &[usize]) -> bool {
    (0..row)
        .all(|earlier| columns[earlier] != col && columns[earlier].abs_diff(col) != row - earlier)
}

pub(crate) struct Recursive;

impl Observed for Recursive {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        About::backtracking(
            "recursive",
            "Row by row. Compares each new queen with the queens above it.",
        )
        .up_to(OpenLines::MAX_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let lines = OpenLines::by_rows(problem);
        place_queens(lines.first(), &mut lines.start.clone(), &lines, observer)
    }
}
