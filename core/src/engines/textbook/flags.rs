//! Backtracking, column by column, with a flag for each row and each diagonal. Testing a square for
//! attacks takes three array lookups. Along a rising diagonal, `row + col` is constant. Along a
//! falling diagonal, `row - col` is constant. Source: Wirth, "Program Development by Stepwise
//! Refinement", 1971.

use super::open_lines::OpenLines;
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

fn place_queens(
    col: usize,
    board: &mut Occupied,
    lines: &OpenLines,
    observer: &mut impl Observer,
) -> Flow {
    observer.call();
    if col == board.n {
        return observer.solution(
            board
                .rows
                .iter()
                .enumerate()
                .map(|(col, &row)| Square::at(row, col)),
        );
    }
    for &row in &lines.positions[col] {
        let square = Square::at(row, col);
        if observer.test(square, board.is_safe(row, col)) {
            board.rows[col] = row;
            board.set_flags(row, col, true);
            observer.place(square)?;
            place_queens(lines.after(col), board, lines, observer)?;
            board.set_flags(row, col, false);
            observer.remove(square);
        }
    }
    Ok(())
}

struct Occupied {
    n: usize,
    /// `rows[col]` is where that column's queen stands.
    rows: Vec<usize>,
    row_taken: Vec<bool>,
    rising_taken: Vec<bool>,
    falling_taken: Vec<bool>,
}

impl Occupied {
    fn is_safe(&self, row: usize, col: usize) -> bool {
        !self.row_taken[row]
            && !self.rising_taken[row + col]
            && !self.falling_taken[self.n + row - col]
    }

    fn set_flags(&mut self, row: usize, col: usize, taken: bool) {
        debug_assert_eq!(
            self.is_safe(row, col),
            taken,
            "each flag belongs to one queen"
        );
        self.row_taken[row] = taken;
        self.rising_taken[row + col] = taken;
        self.falling_taken[self.n + row - col] = taken;
    }
}

pub(crate) struct Flags;

impl Observed for Flags {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        About::backtracking(
            "flags",
            "Column by column. Keeps a flag for each row and each diagonal.",
        )
        .up_to(OpenLines::MAX_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let n = problem.n();
        let lines = OpenLines::by_columns(problem);
        let mut board = Occupied {
            n,
            rows: lines.start.clone(),
            row_taken: vec![false; n],
            rising_taken: vec![false; 2 * n],
            falling_taken: vec![false; 2 * n],
        };
        place_queens(lines.first(), &mut board, &lines, observer)
    }
}
