//! The part of the board that is still undecided after the pre-placed queens. Engines see a problem
//! in this form.

use itertools::Either;

use super::geometry::{Geometry, Group};
use super::{Classic, Line, Problem, Rule, Shape, Square};

/// The *open* rows and columns, which have room for a piece, and the open squares, where a piece
/// may still go.
///
/// Its size depends only on the open rows. A board of 2,550 rows with all but ten queens pre-placed
/// has at most 100 squares here.
#[derive(Clone, Debug)]
pub struct OpenBoard {
    /// The number of rows. Only the engines for square boards may also use it as the number of
    /// columns.
    pub(crate) n: usize,
    /// The open rows, in ascending order.
    pub(crate) rows: Vec<usize>,
    /// The open columns, in ascending order.
    pub(crate) cols: Vec<usize>,
    /// The open squares, in ascending order. They are empty, not blocked, and not in a full group.
    pub squares: Vec<Square>,
    pub(crate) geometry: Geometry,
    standing: Vec<Square>,
}

impl OpenBoard {
    pub fn new(problem: &Problem) -> Self {
        let n = problem.n();
        let geometry = problem.geometry();
        let given = problem.queens();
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

    /// Returns what the rule requires of the open squares. `members` has one item for each open
    /// square.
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

    /// The pre-placed pieces, and the pieces that were placed since.
    pub(crate) fn standing(&self) -> &[Square] {
        &self.standing
    }

    /// Returns the board that is left after placing these queens on open squares. The engines that
    /// split a problem call this millions of times, so it supports only the classic rules.
    pub(crate) fn after(&self, queens: &[Square]) -> Self {
        let mut rest = self.clone();
        let classic = self.classic();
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
        // A nearly full board has fewer open squares than a line has squares, and an empty one far
        // more.
        if self.squares.len() > 16 * self.n {
            Either::Left(line.squares(self.n).filter(is_open))
        } else {
            Either::Right(
                self.squares
                    .iter()
                    .copied()
                    .filter(move |&square| line.contains(square, self.n)),
            )
        }
    }

    /// Returns the share of open squares among the squares where an open row crosses an open
    /// column.
    pub(crate) fn density(&self) -> f64 {
        self.squares.len() as f64 / (self.rows.len() * self.cols.len()).max(1) as f64
    }
}
