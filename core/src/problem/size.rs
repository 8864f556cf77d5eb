//! The number of rows and columns of a board, and the squares and lines that follow from that.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::square::{Direction, Line, Square};

/// The size of a board. It prints as users type it: `8` or `4x6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BoardSize {
    pub rows: usize,
    pub cols: usize,
}

impl From<usize> for BoardSize {
    fn from(n: usize) -> Self {
        Self { rows: n, cols: n }
    }
}

impl BoardSize {
    pub fn is_square(self) -> bool {
        self.rows == self.cols
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        self.rows.saturating_mul(self.cols)
    }

    /// The side of the smallest square board that has at least as many squares. Limits are stated
    /// for square boards, so they are compared with this number.
    pub fn side(self) -> usize {
        if self.is_square() {
            self.rows
        } else {
            self.area().saturating_sub(1).isqrt() + 1
        }
    }

    pub fn contains(self, square: Square) -> bool {
        square.row.index() < self.rows && square.col.index() < self.cols
    }

    /// Every square, row by row.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Square::at(row, col)))
    }

    /// The position of a square in [`Self::squares`].
    pub fn index_of(self, square: Square) -> usize {
        square.row.index() * self.cols + square.col.index()
    }

    /// The square at a position in [`Self::squares`].
    pub fn square_at(self, index: usize) -> Square {
        Square::at(index / self.cols, index % self.cols)
    }

    /// The number of lines in this direction.
    pub(crate) fn lines(self, direction: Direction) -> usize {
        match direction {
            Direction::Row => self.rows,
            Direction::Column => self.cols,
            Direction::Falling | Direction::Rising => self.rows + self.cols - 1,
        }
    }

    /// The size in a sentence: "n = 8" or "size 4x6".
    pub fn label(self) -> String {
        if self.is_square() {
            format!("n = {self}")
        } else {
            format!("size {self}")
        }
    }

    /// Tells the user which squares exist.
    pub fn extent(self) -> String {
        if self.is_square() {
            format!("rows and columns run from 1 to {self}")
        } else {
            format!(
                "rows run from 1 to {}, and columns from 1 to {}",
                self.rows, self.cols
            )
        }
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_square() {
            self.rows.fmt(f)
        } else {
            f.pad(&format!("{}x{}", self.rows, self.cols))
        }
    }
}

impl Square {
    /// Every square of an n by n board, row by row.
    #[doc(hidden)]
    pub fn all(n: usize) -> impl Iterator<Item = Square> {
        BoardSize::from(n).squares()
    }
}

impl Direction {
    /// Which of this direction's lines holds the square: a number below `rows + cols - 1`.
    pub fn index_of(self, square: Square, size: impl Into<BoardSize>) -> usize {
        let (row, col) = square.indices();
        match self {
            Self::Row => row,
            Self::Column => col,
            Self::Falling => row + (size.into().cols - 1 - col),
            Self::Rising => row + col,
        }
    }

    pub fn line_through(self, square: Square, size: impl Into<BoardSize>) -> Line {
        Line {
            direction: self,
            index: self.index_of(square, size),
        }
    }

    /// The direction in which two different squares are in line, if they are.
    pub fn between(a: Square, b: Square, n: usize) -> Option<Direction> {
        Self::ALL
            .into_iter()
            .find(|way| way.index_of(a, n) == way.index_of(b, n))
    }
}

impl Line {
    pub(crate) fn contains(self, square: Square, n: usize) -> bool {
        self.direction.index_of(square, n) == self.index
    }

    /// The line's squares, in ascending order.
    #[doc(hidden)]
    pub fn squares(self, size: impl Into<BoardSize>) -> impl Iterator<Item = Square> {
        let Line { direction, index } = self;
        let BoardSize { rows, cols } = size.into();
        let steps = match direction {
            Direction::Row => 0..cols,
            Direction::Column => 0..rows,
            Direction::Falling | Direction::Rising => {
                (index + 1).saturating_sub(cols)..rows.min(index + 1)
            }
        };
        steps.map(move |step| match direction {
            Direction::Row => Square::at(index, step),
            Direction::Column => Square::at(step, index),
            Direction::Falling => Square::at(step, step + (cols - 1) - index),
            Direction::Rising => Square::at(step, index - step),
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn a_line_lists_exactly_the_squares_that_it_contains() {
        for (rows, cols, direction) in iproduct!(1..7, 1..7, Direction::ALL) {
            let size = BoardSize { rows, cols };
            for index in 0..size.lines(direction) {
                let contained = size
                    .squares()
                    .filter(|&square| direction.index_of(square, size) == index)
                    .collect_vec();
                assert!(!contained.is_empty());
                assert_eq!(
                    Line { direction, index }.squares(size).collect_vec(),
                    contained
                );
            }
        }
    }
}
