//! What a user says about a formula.

use itertools::Itertools;

use crate::formats::Dimacs;
use crate::message::{Hint, Message, text};
use crate::problem::{BoardSize, Problem, ProblemError, Rules};
use crate::sat::Numbering;

/// A kind of numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// Detect the numbering from the clauses.
    #[default]
    Auto,
    /// Square (r, c) is variable `(r-1)*n + c`.
    RowMajor,
    /// Square (2,3) is variable 23; from n = 10 on, 203.
    Digits,
    /// Order variables for each row, which say "the column is past k".
    Order,
    /// The bits of each row's column.
    Log,
}

impl Scheme {
    /// The name for `--numbering`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::RowMajor => "row-major",
            Self::Digits => "digits",
            Self::Order => "order",
            Self::Log => "log",
        }
    }
}

/// What is known about a formula; the rest is found from its clauses. Start from the default and
/// change fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Clues {
    /// The size of a square board. For a rectangle, set `problem` instead. The size alone is not
    /// evidence for any numbering.
    pub n: Option<usize>,
    /// The kind of numbering. Any scheme except [`Scheme::Auto`] is trusted without a test.
    pub scheme: Scheme,
    /// The numbering itself, which is trusted without a test. A pre-placed queen needs no entry.
    pub map: Option<Numbering>,
    /// The problem that the formula should describe, if it is not the plain board.
    pub problem: Option<Problem>,
    /// The rules of the plain board, if they are not `queens`. A `problem` has its own rules.
    pub rules: Option<Rules>,
}

impl Clues {
    pub(crate) fn size(&self) -> Option<BoardSize> {
        self.problem
            .as_ref()
            .map(Problem::size)
            .or(self.n.map(BoardSize::from))
    }

    pub(crate) fn names_the_numbering(&self) -> bool {
        self.map.is_some() || self.scheme != Scheme::Auto
    }

    pub(crate) fn rules(&self) -> Rules {
        self.problem
            .as_ref()
            .map(Problem::rules)
            .or(self.rules.as_ref())
            .cloned()
            .unwrap_or_default()
    }

    /// Whether the formula is meant to say N-queens, which has the most ways to detect a numbering.
    pub(crate) fn are_of_queens(&self) -> bool {
        self.problem
            .as_ref()
            .map_or_else(|| self.rules().are_queens(), Problem::is_queens)
    }

    pub(crate) fn problem_for(&self, size: BoardSize) -> Result<Problem, ProblemError> {
        self.problem
            .clone()
            .map_or_else(|| Problem::of_size(size, self.rules()), Ok)
    }

    /// Like [`Self::problem_for`], for cases that cannot fail: there is a problem, or the rules are
    /// those of N-queens.
    pub(crate) fn problem_of_size(&self, size: BoardSize) -> Problem {
        debug_assert!(self.problem.is_some() || self.rules().are_queens());
        self.problem_for(size)
            .unwrap_or_else(|_| Problem::plain(size))
    }

    /// Returns an error if the formula's comments name rules, stars or walls that the user did not
    /// give. Checking it against the defaults would blame a correct formula.
    pub(crate) fn misfit(&self, file: &Dimacs) -> Option<Message> {
        if !file.remarks.walls.is_empty()
            && self
                .problem
                .as_ref()
                .is_none_or(|problem| problem.walls().is_empty())
        {
            let walls = crate::words::shortened(&file.remarks.walls.iter().join(" "), 60);
            return Some(
                text(format!(
                    "the formula says that its board has walls on {walls}; give them with "
                )) + Hint::Wall,
            );
        }
        let ours = self.rules();
        let title = file
            .remarks
            .rules
            .as_ref()
            .filter(|_| self.rules.is_none())?;
        let is_by_default = ours.are_default() || ours == Rules::of_regions();
        (is_by_default && *title != ours.stored().title()).then(|| {
            text(format!(
                "the formula says that its rules are {}; give them with ",
                crate::words::quoted(title)
            )) + Hint::Rules
                + ", and any "
                + Hint::Stars
                + " or "
                + Hint::Pieces
        })
    }

    /// How the clues contradict each other, if they do.
    pub(crate) fn contradiction(&self) -> Option<Message> {
        let size = self.size()?;
        match (self.n, &self.map) {
            _ if Problem::new(size.rows).is_err() => {
                Some(text(format!("a board cannot have size {size}")))
            }
            (Some(n), _) if n != size.rows => Some(
                text(format!("the problem has {}; leave out ", size.label()))
                    + Hint::Size(Some(n.to_string())),
            ),
            (_, Some(map)) => {
                let outside = map.squares().find(|&square| !size.contains(square))?;
                Some(text(format!(
                    "the map has the square {outside}, which is off a board of size {size}; \
                     correct the map or the size"
                )))
            }
            _ => None,
        }
    }
}
