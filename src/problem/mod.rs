//! The problem, its symmetries and the validator. Nothing here depends on the rest of the crate.

mod open_board;
pub(crate) mod published;
mod published_counts;
mod square;
pub(crate) mod symmetry;
pub(crate) mod validate;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use open_board::OpenBoard;
pub(crate) use square::Direction;
pub use square::{Col, Line, Row, Square};
pub(crate) use validate::Fault;
pub use validate::Solution;

/// The largest board size.
pub(crate) const LARGEST_N: usize = 100_000_000;

/// A board size, the queens that are given, and the squares where no queen may stand.
///
/// Memory is in proportion to what was given, so a plain board of any size is a few words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Parts);

/// Each list is sorted, free of repeats, and on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parts {
    n: usize,
    queens: Vec<Square>,
    blocks: Vec<Square>,
    excluded: Vec<Line>,
}

/// Why a [`Problem`] cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// The size is 0 or too large.
    #[error("a board cannot have size {0}; give a size from 1 to {LARGEST_N}")]
    Size(usize),
    /// A square lies outside a board of this size.
    #[error("square {0} is off the board; rows and columns run from 1 to {1}")]
    OffBoard(Square, usize),
}

impl Problem {
    /// The empty board of `n` rows and columns.
    pub fn new(n: usize) -> Result<Self, ProblemError> {
        if !(1..=LARGEST_N).contains(&n) {
            return Err(ProblemError::Size(n));
        }
        Ok(Self::plain(n))
    }

    /// For a size that is known to be valid.
    pub(crate) fn plain(n: usize) -> Self {
        Self(Parts {
            n,
            queens: Vec::new(),
            blocks: Vec::new(),
            excluded: Vec::new(),
        })
    }

    /// Adds given queens. If they attack each other, the problem simply has no solution.
    pub fn with_queens(
        mut self,
        queens: impl IntoIterator<Item = Square>,
    ) -> Result<Self, ProblemError> {
        add_squares(&mut self.0.queens, queens, self.0.n)?;
        Ok(self)
    }

    /// Adds squares on which no queen may stand.
    pub fn with_blocks(
        mut self,
        blocks: impl IntoIterator<Item = Square>,
    ) -> Result<Self, ProblemError> {
        add_squares(&mut self.0.blocks, blocks, self.0.n)?;
        Ok(self)
    }

    /// Adds given queens and blocks that are known to be on the board.
    pub(crate) fn with(
        mut self,
        queens: impl IntoIterator<Item = Square>,
        blocks: impl IntoIterator<Item = Square>,
    ) -> Self {
        let added = add_squares(&mut self.0.queens, queens, self.0.n).and(add_squares(
            &mut self.0.blocks,
            blocks,
            self.0.n,
        ));
        debug_assert_eq!(added, Ok(()));
        self
    }

    /// Blocks whole diagonals.
    pub(crate) fn with_excluded(mut self, diagonals: impl IntoIterator<Item = Line>) -> Self {
        self.0.excluded.extend(diagonals);
        self.0.excluded.sort_unstable();
        self.0.excluded.dedup();
        self
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.0.n
    }

    /// The given queens, row by row.
    pub fn queens(&self) -> &[Square] {
        &self.0.queens
    }

    /// Whether the problem forbids a queen on this square. Attacks by given queens do not count.
    pub fn is_blocked(&self, square: Square) -> bool {
        let excludes = |direction: Direction| {
            self.0
                .excluded
                .binary_search(&direction.line_through(square, self.n()))
                .is_ok()
        };
        !square.is_on_board(self.n())
            || self.0.blocks.binary_search(&square).is_ok()
            || excludes(Direction::Falling)
            || excludes(Direction::Rising)
    }

    /// Whether the board has no given queens and no blocked squares.
    pub fn is_plain(&self) -> bool {
        self.0.queens.is_empty() && !self.has_blocks()
    }

    /// The numbers of single blocks and of excluded diagonals.
    pub(crate) fn block_counts(&self) -> (usize, usize) {
        (self.0.blocks.len(), self.0.excluded.len())
    }

    pub(crate) fn has_blocks(&self) -> bool {
        !(self.0.blocks.is_empty() && self.0.excluded.is_empty())
    }

    pub(crate) fn is_given(&self, square: Square) -> bool {
        self.0.queens.binary_search(&square).is_ok()
    }

    /// For each of [`Direction::ALL`], whether each of its lines holds a given queen.
    pub(crate) fn taken_lines(&self) -> [Vec<bool>; 4] {
        Direction::ALL.map(|direction| {
            let mut taken = vec![false; 2 * self.n()];
            for &queen in self.queens() {
                taken[direction.index_of(queen, self.n())] = true;
            }
            taken
        })
    }

    /// Every blocked square, those of excluded diagonals included. A square may come more than once.
    pub fn blocked_squares(&self) -> impl Iterator<Item = Square> {
        let on_diagonals = self
            .0
            .excluded
            .iter()
            .flat_map(|line| line.squares(self.n()));
        self.0.blocks.iter().copied().chain(on_diagonals)
    }

    /// How many queens are still to be placed: the size that decides how hard the problem is.
    pub(crate) fn open_rows(&self) -> usize {
        self.n().saturating_sub(self.0.queens.len())
    }

    /// A rule that the given queens already break.
    pub(crate) fn contradiction(&self) -> Option<Fault> {
        validate::misplaced(self, self.queens(), 1).pop()
    }

    /// Tells problems apart in stored files. What goes into it must never change.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hasher = Sha256::new();
        let Parts {
            n,
            queens,
            blocks,
            excluded,
        } = &self.0;
        let squares = queens
            .iter()
            .chain(blocks)
            .flat_map(|square| <[usize; 2]>::from(square.indices()));
        let diagonals = excluded
            .iter()
            .flat_map(|line| [line.index, usize::from(line.direction == Direction::Rising)]);
        for number in [*n, queens.len(), blocks.len()]
            .into_iter()
            .chain(squares)
            .chain(diagonals)
        {
            hasher.update((number as u64).to_le_bytes());
        }
        short_digest(hasher)
    }

    /// The problem as data, for worker processes.
    pub(crate) fn parts(&self) -> &Parts {
        &self.0
    }

    pub(crate) fn from_parts(parts: Parts) -> Result<Self, ProblemError> {
        let problem = Self::new(parts.n)?
            .with_queens(parts.queens)?
            .with_blocks(parts.blocks)?;
        Ok(problem.with_excluded(parts.excluded))
    }
}

fn add_squares(
    list: &mut Vec<Square>,
    squares: impl IntoIterator<Item = Square>,
    n: usize,
) -> Result<(), ProblemError> {
    list.extend(squares);
    list.sort_unstable();
    list.dedup();
    match list.iter().find(|square| !square.is_on_board(n)) {
        Some(&square) => Err(ProblemError::OffBoard(square, n)),
        None => Ok(()),
    }
}

/// Sixteen hexadecimal digits: enough against accidents, which is all that they are for.
pub(crate) fn short_digest(hasher: Sha256) -> String {
    hasher.finalize()[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
