//! The searches of the textbooks, written to be read. Tuning lives elsewhere.

mod bitmask;
mod board;
mod dlx;
mod flags;
mod forward_checking;
mod iterative;
mod recursive;

pub(super) use bitmask::Bitmask;
pub(super) use board::Board;
pub(super) use dlx::Dlx;
pub(super) use flags::Flags;
pub(super) use forward_checking::ForwardChecking;
pub(super) use iterative::Iterative;
pub(super) use recursive::Recursive;

use crate::problem::{OpenBoard, Problem, Square};
use crate::search::{About, Family};

/// The limits that these engines share. They bound memory and the depth of recursion, not time.
fn about(name: &'static str, summary: &'static str) -> About {
    About { most_open_rows: Some(1_000), ..About::new(name, summary).in_family(Family::Backtracking) }
}

/// Given queens and blocks, as a search that goes line by line needs them. On a plain board every
/// line is open and every position on it is tried, and the searches are exactly those of the slides.
struct Plan {
    /// For each line, the position of its given queen; 0 on an open line.
    start: Vec<usize>,
    /// For each line, the positions to try; `None` if its queen is given.
    positions: Vec<Option<Vec<usize>>>,
}

impl Plan {
    /// A plan has a few words for each line, so it stops short of the largest boards.
    const LARGEST_N: usize = 10_000;

    /// The lines are rows, and a position is a column.
    fn by_rows(problem: &Problem) -> Self {
        Self::new(problem, |square| square.indices())
    }

    /// The lines are columns, and a position is a row.
    fn by_columns(problem: &Problem) -> Self {
        Self::new(problem, |square| (square.col.index(), square.row.index()))
    }

    fn new(problem: &Problem, line_and_position: impl Fn(Square) -> (usize, usize)) -> Self {
        let mut plan = Self { start: vec![0; problem.n()], positions: vec![Some(Vec::new()); problem.n()] };
        for (line, position) in problem.queens().iter().copied().map(&line_and_position) {
            plan.start[line] = position;
            plan.positions[line] = None;
        }
        for (line, position) in OpenBoard::new(problem).squares.into_iter().map(&line_and_position) {
            plan.positions[line].get_or_insert_default().push(position);
        }
        plan
    }

    /// The first line from `line` on that needs a queen.
    fn open_from(&self, line: usize) -> Option<usize> {
        (line..self.positions.len()).find(|&line| self.positions[line].is_some())
    }

    /// The last line before `line` that needs a queen.
    fn open_before(&self, line: usize) -> Option<usize> {
        (0..line).rfind(|&line| self.positions[line].is_some())
    }

    /// The positions on a line that are neither blocked nor attacked by a given queen, ascending.
    fn positions(&self, line: usize) -> &[usize] {
        self.positions[line].as_deref().unwrap_or_default()
    }
}

/// The queens of an array that holds a column for each row.
fn queens_by_row(columns: &[usize]) -> impl Iterator<Item = Square> {
    columns.iter().enumerate().map(|(row, &col)| Square::at(row, col))
}
