//! What a model is given: the board, line by line, and the user's choices.

use crate::problem::{Direction, OpenBoard, Square};
use crate::sat::at_most_one::Encoding;
use crate::sat::literal::Lit;
use crate::sat::numbering::Numbering;

/// The modelling choices. Start from the default and change fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choices {
    /// How to say "at most one".
    pub encoding: Encoding,
    /// Leave out the at-least-one clauses on columns. They follow from the rest, but only by a
    /// pigeonhole argument, which a SAT solver is bad at.
    pub rows_only: bool,
    /// Keep only the least solution of each symmetry class.
    pub break_symmetry: bool,
}

/// What the given queens and the blocks leave open, and its variables. On a plain board, everything.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(crate) open: OpenBoard,
    /// It has every open square, and may have others.
    pub(crate) numbering: Numbering,
}

impl Board {
    /// The variables of each row, or each column, that has no given queen.
    pub(super) fn lines_without_a_queen(&self, direction: Direction) -> impl Iterator<Item = Vec<Lit>> {
        let lines = self.open.needy_lines().into_iter().filter(move |line| line.direction == direction);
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
            let line = squares[start..].chunk_by(|a, b| line_of(a) == line_of(b)).next()?;
            start += line.len();
            Some(self.numbering.placing(line.iter().copied()))
        })
    }

    pub(super) fn lengths_of_open_lines(&self, direction: Direction) -> impl Iterator<Item = usize> {
        let mut lengths = vec![0_u32; 2 * self.open.n];
        for &square in &self.open.squares {
            lengths[direction.index_of(square, self.open.n)] += 1;
        }
        lengths.into_iter().map(|length| length as usize)
    }
}
