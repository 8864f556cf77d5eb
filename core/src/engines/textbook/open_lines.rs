//! Lets a search that goes line by line skip pre-placed queens and blocked squares.
//!
//! On a plain board, every position of every line is tried, and `after(line)` is `line + 1`. The
//! searches are then exactly those of the textbooks.

use crate::problem::{OpenBoard, Problem, Square};

pub(super) struct OpenLines {
    /// For each line, the position of its pre-placed queen, or 0 if it has none.
    pub(super) start: Vec<usize>,
    /// For each line, the positions that are neither blocked nor attacked by a pre-placed queen,
    /// ascending.
    pub(super) positions: Vec<Vec<usize>>,
    /// For each line, and for n: the first line from there on that has no pre-placed queen, or n if
    /// there is none.
    open_from: Vec<usize>,
}

impl OpenLines {
    /// This structure needs memory for each line, so it does not support the largest boards.
    pub(super) const MAX_N: usize = 10_000;

    /// The lines are rows, and a position is a column.
    pub(super) fn by_rows(problem: &Problem) -> Self {
        Self::new(problem, |square| square.indices())
    }

    /// The lines are columns, and a position is a row.
    pub(super) fn by_columns(problem: &Problem) -> Self {
        Self::new(problem, |square| (square.col.index(), square.row.index()))
    }

    fn new(problem: &Problem, line_and_position: impl Fn(Square) -> (usize, usize)) -> Self {
        let n = problem.n();
        let mut lines = Self {
            start: vec![0; n],
            positions: vec![Vec::new(); n],
            open_from: (0..=n).collect(),
        };
        for (line, position) in problem.queens().iter().copied().map(&line_and_position) {
            (lines.start[line], lines.open_from[line]) = (position, line + 1);
        }
        for line in (0..n).rev() {
            lines.open_from[line] = lines.open_from[lines.open_from[line]];
        }
        for (line, position) in OpenBoard::new(problem)
            .squares
            .into_iter()
            .map(&line_and_position)
        {
            lines.positions[line].push(position);
        }
        lines
    }

    /// Returns the first line that needs a queen, or n if there is none.
    pub(super) fn first(&self) -> usize {
        self.open_from[0]
    }

    /// Returns the next line that needs a queen, or n if there is none.
    pub(super) fn after(&self, line: usize) -> usize {
        self.open_from[line + 1]
    }

    /// The previous line that needs a queen.
    pub(super) fn before(&self, line: usize) -> Option<usize> {
        (0..line).rfind(|&earlier| self.open_from[earlier] == earlier)
    }
}

/// The queens of an array that holds a column for each row.
pub(super) fn queens_by_row(columns: &[usize]) -> impl Iterator<Item = Square> {
    columns
        .iter()
        .enumerate()
        .map(|(row, &col)| Square::at(row, col))
}
