//! The variable numbering: which literals mean "a queen stands here". All code that reads or writes
//! a model uses this type, and no other code assumes that a variable is a square.

use std::ops::Deref;

use itertools::Either;

use super::cnf::{Clauses, Sink};
use super::literal::{Lit, Var};
use crate::problem::{BoardSize, Problem, ProblemError, Square};

/// For each square, the literals that together mean "a queen stands here".
///
/// A square may have no entry. The formula then does not decide that square, for example because it
/// is blocked or has a pre-placed queen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbering {
    size: BoardSize,
    layout: Layout,
}

/// The first two layouts are special cases of the third that need less memory. Squares are in
/// ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Layout {
    RowMajor,
    InOrder(Vec<Square>),
    Table(Vec<Square>, Clauses),
}

impl Numbering {
    /// A numbering of a board of size `n`. If a square comes twice, its first entry counts.
    ///
    /// ```
    /// use queens::Square;
    /// use queens::sat::{Lit, Numbering};
    ///
    /// // One bit for each row of a 2 by 2 board.
    /// let entry = |(row, col, number)| (Square::at(row, col), Vec::from_iter(Lit::from_dimacs(number)));
    /// let numbering = Numbering::new(2, [(0, 0, -1), (0, 1, 1), (1, 0, -2), (1, 1, 2)].map(entry))?;
    /// assert_eq!(numbering.literals(Square::at(1, 0)).ok_or("no entry")?[0].to_dimacs(), -2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(
        n: usize,
        entries: impl IntoIterator<Item = (Square, Vec<Lit>)>,
    ) -> Result<Self, ProblemError> {
        let numbering = Self::table(n, entries);
        Problem::new(n)?.with_blocks(numbering.squares())?;
        Ok(numbering)
    }

    /// Like [`Self::new`], for squares that are known to be on the board.
    #[doc(hidden)]
    pub fn table(
        size: impl Into<BoardSize>,
        entries: impl IntoIterator<Item = (Square, Vec<Lit>)>,
    ) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|&(square, _)| square);
        entries.dedup_by_key(|&mut (square, _)| square);
        let mut conjunctions = Clauses::default();
        entries
            .iter()
            .for_each(|(_, literals)| conjunctions.clause(literals));
        Self {
            size: size.into(),
            layout: Layout::Table(
                entries.into_iter().map(|(square, _)| square).collect(),
                conjunctions,
            ),
        }
    }

    /// Square (r, c) is variable `(r-1)*columns + c`.
    #[doc(hidden)]
    pub fn row_major(size: impl Into<BoardSize>) -> Self {
        Self {
            size: size.into(),
            layout: Layout::RowMajor,
        }
    }

    /// The i-th of these ascending squares is variable i.
    #[doc(hidden)]
    pub fn in_order(size: impl Into<BoardSize>, squares: Vec<Square>) -> Self {
        debug_assert!(squares.is_sorted());
        Self {
            size: size.into(),
            layout: Layout::InOrder(squares),
        }
    }

    /// The number of rows of the board.
    pub fn n(&self) -> usize {
        self.size.rows
    }

    #[doc(hidden)]
    pub fn size(&self) -> BoardSize {
        self.size
    }

    /// The squares that have an entry, row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        match &self.layout {
            Layout::RowMajor => Either::Left(self.size.squares()),
            Layout::InOrder(squares) | Layout::Table(squares, _) => {
                Either::Right(squares.iter().copied())
            }
        }
    }

    /// How many squares have an entry.
    #[doc(hidden)]
    pub fn len(&self) -> usize {
        match &self.layout {
            Layout::RowMajor => self.size.area(),
            Layout::InOrder(squares) | Layout::Table(squares, _) => squares.len(),
        }
    }

    /// The square's entry.
    #[inline]
    pub fn literals(&self, square: Square) -> Option<impl Deref<Target = [Lit]>> {
        let variable = |index: usize| Conjunction::One([Var::from_index(index).is(true)]);
        match &self.layout {
            Layout::RowMajor => self
                .size
                .contains(square)
                .then(|| variable(self.size.index_of(square))),
            Layout::InOrder(squares) => squares.binary_search(&square).ok().map(variable),
            Layout::Table(squares, conjunctions) => squares
                .binary_search(&square)
                .ok()
                .map(|position| Conjunction::Many(conjunctions.get(position))),
        }
    }

    /// All literals of these squares, which together put a queen on each.
    #[doc(hidden)]
    pub fn placing(&self, queens: impl IntoIterator<Item = Square>) -> Vec<Lit> {
        let queens = queens.into_iter();
        let mut literals = Vec::with_capacity(queens.size_hint().0);
        for conjunction in queens.filter_map(|queen| self.literals(queen)) {
            literals.extend(conjunction.iter().copied());
        }
        literals
    }

    /// The clause "not all of these queens".
    #[doc(hidden)]
    pub fn forbidding(&self, queens: impl IntoIterator<Item = Square>) -> Vec<Lit> {
        self.placing(queens)
            .into_iter()
            .map(|literal| !literal)
            .collect()
    }

    /// Returns the queens of the assignment in which exactly these variables are true. The
    /// variables must be in ascending order.
    #[doc(hidden)]
    pub fn queens(&self, true_variables: impl IntoIterator<Item = Var>) -> Vec<Square> {
        let indices = true_variables.into_iter().map(Var::index);
        match &self.layout {
            Layout::RowMajor => indices
                .filter(|&index| index < self.len())
                .map(|index| self.size.square_at(index))
                .collect(),
            Layout::InOrder(squares) => indices
                .filter_map(|index| squares.get(index).copied())
                .collect(),
            Layout::Table(squares, conjunctions) => {
                let indices = Vec::from_iter(indices);
                let holds = |lit: &Lit| {
                    indices.binary_search(&lit.var().index()).is_ok() == lit.is_positive()
                };
                let entries = squares.iter().zip(conjunctions.iter());
                entries
                    .filter(|(_, literals)| literals.iter().all(holds))
                    .map(|(&square, _)| square)
                    .collect()
            }
        }
    }

    /// The literals of every entry.
    #[doc(hidden)]
    pub fn all_literals(&self) -> impl Iterator<Item = Lit> {
        match &self.layout {
            Layout::Table(_, conjunctions) => Either::Left(conjunctions.literals().iter().copied()),
            _ => Either::Right((0..self.len()).map(|index| Var::from_index(index).is(true))),
        }
    }

    /// Each square that has an entry, with its literals.
    #[doc(hidden)]
    pub fn entries(&self) -> impl Iterator<Item = (Square, Vec<Lit>)> {
        self.squares()
            .map(|square| (square, self.placing([square])))
    }

    /// The number of variables up to the last that stands for squares. Auxiliary variables come
    /// after them.
    #[doc(hidden)]
    pub fn variables(&self) -> usize {
        match &self.layout {
            Layout::Table(_, conjunctions) => conjunctions
                .literals()
                .iter()
                .map(|lit| lit.var().index() + 1)
                .max()
                .unwrap_or(0),
            _ => self.len(),
        }
    }
}

enum Conjunction<'a> {
    One([Lit; 1]),
    Many(&'a [Lit]),
}

impl Deref for Conjunction<'_> {
    type Target = [Lit];

    #[inline]
    fn deref(&self) -> &[Lit] {
        match self {
            Self::One(literal) => literal,
            Self::Many(literals) => literals,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_layouts_mean_what_their_tables_do() {
        let some = vec![Square::at(0, 2), Square::at(1, 0), Square::at(2, 2)];
        for short in [Numbering::row_major(3), Numbering::in_order(3, some)] {
            let table = Numbering::table(
                3,
                short
                    .squares()
                    .map(|square| (square, short.placing([square]))),
            );
            assert_eq!(
                (short.variables(), short.len()),
                (table.variables(), table.len())
            );
            assert!(short.squares().eq(table.squares()));
            for bits in 0..1 << 10 {
                let true_variables = || {
                    (0..10)
                        .filter(|index| bits >> index & 1 == 1)
                        .map(Var::from_index)
                };
                assert_eq!(
                    short.queens(true_variables()),
                    table.queens(true_variables())
                );
            }
        }
    }
}
