//! Backtracking, column by column, on a two-dimensional array. `board[row][col]` is true where a
//! queen stands.

use super::open_lines::OpenLines;
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

fn place_queens(
    col: usize,
    board: &mut [Vec<bool>],
    lines: &OpenLines,
    observer: &mut impl Observer,
) -> Flow {
    observer.call();
    if col == board.len() {
        let has_queen = |square: &Square| board[square.row.index()][square.col.index()];
        return observer.solution(Square::all(board.len()).filter(has_queen));
    }
    debug_assert!(
        board.iter().all(|row| !row[col]),
        "this column has no queen yet"
    );
    for &row in &lines.positions[col] {
        let square = Square::at(row, col);
        if observer.test(square, is_safe(row, col, board)) {
            board[row][col] = true;
            observer.place(square)?;
            place_queens(lines.after(col), board, lines, observer)?;
            board[row][col] = false;
            observer.remove(square);
        }
    }
    Ok(())
}

/// Looks for an attacker to the left, up and to the left, and down and to the left. The columns to
/// the right are still empty.
fn is_safe(row: usize, col: usize, board: &[Vec<bool>]) -> bool {
    let leftwards = || (0..col).rev();
    leftwards().all(|c| !board[row][c])
        && (0..row).rev().zip(leftwards()).all(|(r, c)| !board[r][c])
        && (row + 1..board.len())
            .zip(leftwards())
            .all(|(r, c)| !board[r][c])
}

pub(crate) struct BoardScan;

impl Observed for BoardScan {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        About::backtracking(
            "board",
            "Column by column. Scans a two-dimensional board to test for attacks.",
        )
        .up_to(OpenLines::MAX_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let mut board = vec![vec![false; problem.n()]; problem.n()];
        for given in problem.queens() {
            board[given.row.index()][given.col.index()] = true;
        }
        let lines = OpenLines::by_columns(problem);
        place_queens(lines.first(), &mut board, &lines, observer)
    }
}
