//! What is left to decide once the given queens stand: the form in which engines see a problem.

use itertools::Either;

use super::geometry::{Geometry, Group};
use super::{Classic, Line, Problem, Rule, Shape, Square};

/// The rows and columns that have room for a piece, and the squares where one may still go.
///
/// Its size depends on the open rows alone: a board of 2,550 rows with all but ten queens given
/// has at most 100 squares here.
#[derive(Clone, Debug)]
pub struct OpenBoard {
    /// The number of rows. Only the engines for square boards may take it for the number of columns too.
    pub(crate) n: usize,
    /// Ascending.
    pub(crate) rows: Vec<usize>,
    /// Ascending.
    pub(crate) cols: Vec<usize>,
    /// Ascending. None is given, blocked, or in a group that is full.
    pub squares: Vec<Square>,
    pub(crate) geometry: Geometry,
    standing: Vec<Square>,
}

impl OpenBoard {
    pub fn new(problem: &Problem) -> Self {
        let (n, geometry, given) = (problem.n(), problem.geometry(), problem.queens());
        // Only these rules can have a group that is full.
        let rules = geometry
            .rules
            .list()
            .iter()
            .filter(|rule| rule.at_most <= given.len());
        let tallies = Vec::from_iter(rules.map(|rule| (rule, geometry.tally(&rule.shape, given))));
        let has_walls = !problem.walls().is_empty();
        let lines_with_room = |shape: Shape, count: usize| {
            let mut lines = Vec::from_iter(0..count);
            // A line with a wall has several runs, and one full run does not close the others.
            for (rule, held) in tallies
                .iter()
                .filter(|(rule, _)| rule.shape == shape && !has_walls)
            {
                lines.retain(|&line| (held[line] as usize) < rule.at_most);
            }
            lines
        };
        let rows = lines_with_room(Shape::ROW, n);
        let cols = lines_with_room(Shape::COLUMN, problem.width());

        let mut squares = Vec::with_capacity(rows.len() * cols.len());
        for &row in &rows {
            squares.extend(cols.iter().map(|&col| Square::at(row, col)));
        }
        for (rule, held) in &tallies {
            squares.retain(|&square| {
                let mut has_room = true;
                geometry.groups_through(&rule.shape, square, |group| {
                    has_room &= (held[group] as usize) < rule.at_most
                });
                has_room
            });
        }
        if has_walls || !problem.is_plain() {
            squares.retain(|&square| !problem.is_blocked(square) && !problem.is_given(square));
        }
        Self {
            n,
            rows,
            cols,
            squares,
            geometry: geometry.clone(),
            standing: given.to_vec(),
        }
    }

    /// What the rule asks of the open squares. `members` has what stands for each of those.
    pub fn groups<T: Copy>(
        &self,
        rule: &Rule,
        members: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = Group<T>> {
        self.geometry.groups(
            rule,
            self.squares.iter().copied().zip(members),
            &self.standing,
        )
    }

    /// The pieces that are given, or were put down since.
    pub(crate) fn standing(&self) -> &[Square] {
        &self.standing
    }

    /// The board that is left after these queens, which stand on open squares, are put down. The
    /// engines that cut a problem into parts do this millions of times, so it knows only the classic rules.
    pub(crate) fn after(&self, queens: &[Square]) -> Self {
        let (mut rest, classic) = (self.clone(), self.classic());
        rest.standing = [&self.standing, queens].concat();
        for queen in queens {
            rest.rows.retain(|&row| row != queen.row.index());
            rest.cols.retain(|&col| col != queen.col.index());
            rest.squares
                .retain(|&square| !classic.clash(square, *queen, self.n));
        }
        rest
    }

    pub(crate) fn classic(&self) -> Classic {
        debug_assert!(self.geometry.classic().is_some());
        self.geometry.classic().unwrap_or(Classic::Queens)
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
    pub(crate) fn primary_items(&self) -> Vec<Line> {
        let rows = self.rows.iter().map(|&row| Line::row(row));
        rows.chain(self.cols.iter().map(|&col| Line::column(col)))
            .collect()
    }

    /// Where an open square's row and column stand in [`Self::primary_items`].
    pub(crate) fn primary_items_of(&self, square: Square) -> [usize; 2] {
        let row = self.rows.partition_point(|&row| row < square.row.index());
        let col = self.cols.partition_point(|&col| col < square.col.index());
        [row, self.rows.len() + col]
    }

    /// The open row or column with the fewest open squares, and those squares.
    pub(crate) fn tightest_line(&self) -> Option<(Line, Vec<Square>)> {
        let lines = self.primary_items();
        let mut sizes = vec![0_usize; lines.len()];
        for position in self
            .squares
            .iter()
            .flat_map(|&square| self.primary_items_of(square))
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
