//! What is left to decide once the given queens stand: the form in which engines see a problem.

use itertools::Either;

use super::{Direction, Line, Problem, Square};

/// The rows and columns that have no queen yet, and the squares where one may still go.
///
/// Its size depends on the open rows alone: a board of 2,550 rows with all but ten queens given
/// has at most 100 squares here.
#[derive(Clone, Debug)]
pub(crate) struct OpenBoard {
    pub(crate) n: usize,
    /// Ascending.
    pub(crate) rows: Vec<usize>,
    /// Ascending.
    pub(crate) cols: Vec<usize>,
    /// Ascending. None is blocked or attacked.
    pub(crate) squares: Vec<Square>,
}

impl OpenBoard {
    pub(crate) fn new(problem: &Problem) -> Self {
        let n = problem.n();
        let [row_taken, col_taken, falling_taken, rising_taken] = problem.taken_lines();
        let rows: Vec<usize> = (0..n).filter(|&row| !row_taken[row]).collect();
        let cols: Vec<usize> = (0..n).filter(|&col| !col_taken[col]).collect();
        let mut squares = Vec::with_capacity(rows.len() * cols.len());
        for &row in &rows {
            squares.extend(
                cols.iter()
                    .map(|&col| Square::at(row, col))
                    .filter(|&square| {
                        !falling_taken[Direction::Falling.index_of(square, n)]
                            && !rising_taken[Direction::Rising.index_of(square, n)]
                            && !problem.is_blocked(square)
                    }),
            );
        }
        Self {
            n,
            rows,
            cols,
            squares,
        }
    }

    /// The board that is left after these queens, which stand on open squares, are put down.
    pub(crate) fn after(&self, queens: &[Square]) -> Self {
        let mut rest = self.clone();
        for queen in queens {
            rest.rows.retain(|&row| row != queen.row.index());
            rest.cols.retain(|&col| col != queen.col.index());
            rest.squares.retain(|square| !square.in_line_with(*queen));
        }
        rest
    }

    /// The open squares of one row.
    pub(crate) fn row(&self, row: usize) -> &[Square] {
        let start = self
            .squares
            .partition_point(|square| square.row.index() < row);
        let end = self
            .squares
            .partition_point(|square| square.row.index() <= row);
        &self.squares[start..end]
    }

    /// The open rows, then the open columns: the lines that each still need a queen.
    pub(crate) fn needy_lines(&self) -> Vec<Line> {
        let rows = self.rows.iter().map(|&row| Line::row(row));
        rows.chain(self.cols.iter().map(|&col| Line::column(col)))
            .collect()
    }

    /// Where an open square's row and column stand in [`Self::needy_lines`].
    pub(crate) fn needy_lines_of(&self, square: Square) -> [usize; 2] {
        let row = self.rows.partition_point(|&row| row < square.row.index());
        let col = self.cols.partition_point(|&col| col < square.col.index());
        [row, self.rows.len() + col]
    }

    /// The open row or column with the fewest open squares, and those squares.
    pub(crate) fn tightest_line(&self) -> Option<(Line, Vec<Square>)> {
        let lines = self.needy_lines();
        let mut sizes = vec![0_usize; lines.len()];
        for position in self
            .squares
            .iter()
            .flat_map(|&square| self.needy_lines_of(square))
        {
            sizes[position] += 1;
        }
        let (line, _) = lines.into_iter().zip(sizes).min_by_key(|&(_, size)| size)?;
        Some((line, self.squares_on(line).collect()))
    }

    pub(crate) fn squares_on(&self, line: Line) -> impl Iterator<Item = Square> {
        let is_open = |square: &Square| self.squares.binary_search(square).is_ok();
        // A nearly full board has fewer open squares than a line has squares, and an empty one far more.
        match self.squares.len() > 16 * self.n {
            true => Either::Left(line.squares(self.n).filter(is_open)),
            false => Either::Right(
                self.squares
                    .iter()
                    .copied()
                    .filter(move |&square| line.contains(square, self.n)),
            ),
        }
    }

    /// The share of the crossings of open rows and open columns that are open.
    pub(crate) fn density(&self) -> f64 {
        self.squares.len() as f64 / (self.rows.len() * self.cols.len()).max(1) as f64
    }
}
