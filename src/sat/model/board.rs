//! What a model is given: the board, line by line.

use itertools::Itertools;

use crate::problem::{Direction, OpenBoard, Square};
use crate::sat::at_most_one::Encoding;
use crate::sat::cnf::Size;
use crate::sat::literal::Lit;
use crate::sat::numbering::Numbering;

/// What the given queens and the blocks leave open, and its variables. On a plain board, everything.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(crate) open: OpenBoard,
    /// It has every open square, and may have others.
    pub(crate) numbering: Numbering,
    pub(crate) encoding: Encoding,
    pub(crate) rows_only: bool,
}

impl Board {
    /// The variables of each row, or each column, that has no given queen.
    pub(super) fn lines_without_a_queen(
        &self,
        direction: Direction,
    ) -> impl Iterator<Item = Vec<Lit>> {
        let lines = self
            .open
            .needy_lines()
            .into_iter()
            .filter(move |line| line.direction == direction);
        lines.map(|line| self.numbering.placing(self.numbering.squares_on(line)))
    }

    /// The variables of the open squares of each line.
    pub(super) fn open_lines(&self, direction: Direction) -> impl Iterator<Item = Vec<Lit>> {
        let n = self.open.n;
        let line_of = move |square: &Square| direction.index_of(*square, n);
        let mut squares = self.open.squares.clone();
        squares.sort_by_key(line_of);
        let mut start = 0;
        std::iter::from_fn(move || {
            let line = squares[start..]
                .chunk_by(|a, b| line_of(a) == line_of(b))
                .next()?;
            start += line.len();
            Some(self.numbering.placing(line.iter().copied()))
        })
    }

    /// The variables of the open squares of each row, or each column, that has no given queen.
    pub(super) fn open_squares_of_each(
        &self,
        direction: Direction,
    ) -> impl Iterator<Item = Vec<Lit>> {
        let lines = self
            .open
            .needy_lines()
            .into_iter()
            .filter(move |line| line.direction == direction);
        lines.map(|line| self.numbering.placing(self.open.squares_on(line)))
    }

    /// Each two open squares of different rows that attack each other.
    pub(super) fn attacking_pairs(&self) -> impl Iterator<Item = [Square; 2]> {
        Direction::ALL[1..].iter().flat_map(|direction| {
            let lines = self
                .open
                .squares
                .iter()
                .copied()
                .into_group_map_by(|&square| direction.index_of(square, self.open.n));
            lines
                .into_iter()
                .sorted()
                .flat_map(|(_, line)| line.into_iter().array_combinations())
        })
    }

    pub(super) fn size_of_attacking_pairs(&self) -> Size {
        let lengths = Direction::ALL[1..]
            .iter()
            .flat_map(|&direction| self.lengths_of_open_lines(direction));
        lengths
            .map(|length| Size::new(0, length * length.saturating_sub(1) / 2))
            .sum()
    }

    pub(super) fn size_of_at_most_one(&self, direction: Direction) -> Size {
        self.lengths_of_open_lines(direction)
            .map(|length| self.encoding.size(length))
            .sum()
    }

    /// The number of rows that have variables.
    pub(super) fn numbered_rows(&self) -> usize {
        self.numbering.len() / self.open.n
    }

    pub(super) fn lengths_of_open_lines(
        &self,
        direction: Direction,
    ) -> impl Iterator<Item = usize> {
        let mut lengths = vec![0_u32; 2 * self.open.n];
        for &square in &self.open.squares {
            lengths[direction.index_of(square, self.open.n)] += 1;
        }
        lengths.into_iter().map(|length| length as usize)
    }
}
