//! The options that say what a formula is about.

use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use super::problems::{Additions, ProblemSource};
use crate::analysis::{Clues, Scheme};
use crate::formats::typed;
use crate::message::{Hint, text};
use crate::problem::{BoardSize, Problem, Rules};
use crate::sat::Numbering;

#[derive(Clone, Default, clap::Args)]
pub(crate) struct ClueOptions {
    /// The board size, such as 8 or 4x6 [default: detect it]
    #[arg(short = 'n', long, value_name = "N", value_parser = typed::one_board_size)]
    pub(crate) size: Option<BoardSize>,
    /// Which variable stands for which square [default: auto]
    #[arg(long, ignore_case = true)]
    pub(crate) numbering: Option<NumberingKind>,
    /// A file with the numbering: one line ROW COL LITERAL... for each square
    #[arg(long, value_name = "FILE", conflicts_with = "numbering")]
    pub(crate) map: Option<Input>,
    /// The puzzle that the formula should describe
    ///
    /// This is a CSPLib instance, a drawn board or a grid of regions. `check` also accepts a folder
    /// with a problem for each student.
    #[arg(long, value_name = "FILE|DIR")]
    pub(crate) problem: Option<ProblemSource>,
    #[command(flatten)]
    pub(crate) additions: Additions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum NumberingKind {
    /// Detect the numbering from the clauses
    Auto,
    /// Square (r, c) is variable (r-1)*n + c
    RowMajor,
    /// Square (2,3) is variable 23, or 203 from n = 10 on
    Digits,
    /// Each row has variables that say "the column is above k"
    Order,
    /// Each row's column is a binary number
    Log,
}

impl ClueOptions {
    /// Loads the clues. If the puzzle consists only of pre-placed pieces or blocked squares and its
    /// size is not known, [`Self::complete`] adds it later.
    pub(crate) fn load(&self, context: &Context) -> Result<Clues, CommandError> {
        let problem = match (&self.problem, self.size) {
            (Some(source), _) => Some(self.additions.load_one(source, context)?.0),
            (None, Some(size)) if !self.additions.is_empty() || !size.is_square() => {
                Some(self.puzzle_of_size(size, context)?)
            }
            (None, _) => None,
        };
        self.with_problem(problem, context)
    }

    pub(super) fn with_problem(
        &self,
        problem: Option<Problem>,
        context: &Context,
    ) -> Result<Clues, CommandError> {
        let scheme = match self.numbering {
            None | Some(NumberingKind::Auto) => Scheme::Auto,
            Some(NumberingKind::RowMajor) => Scheme::RowMajor,
            Some(NumberingKind::Digits) => Scheme::Digits,
            Some(NumberingKind::Order) => Scheme::Order,
            Some(NumberingKind::Log) => Scheme::Log,
        };
        let map = self
            .map
            .as_ref()
            .map(|map| map.read(context, |map, limit| Numbering::read(map.open(limit)?)))
            .transpose()?;
        if let Some((size, problem)) = self
            .size
            .zip(problem.as_ref())
            .filter(|(size, problem)| *size != problem.size())
        {
            return Err(CommandError::input(
                text(format!(
                    "the problem has {}; leave out ",
                    problem.size().label()
                )) + Hint::Size(Some(size.to_string())),
            ));
        }
        let mut clues = Clues {
            n: self.size.map(|size| size.rows),
            scheme,
            map,
            problem,
            rules: None,
        };
        // The number of stars cannot be applied until a student's own problem is known.
        let awaits_problem = clues.problem.is_none() && self.problem.is_some();
        if !self.additions.rules.is_empty() && !awaits_problem {
            clues.rules = Some(match &clues.problem {
                Some(problem) => problem.rules().clone(),
                None => self
                    .additions
                    .rules
                    .load(context)?
                    .resolve(&Rules::default())?,
            });
        }
        clues
            .contradiction()
            .map_or(Ok(clues), |cause| Err(CommandError::input(cause)))
    }

    /// Adds the puzzle to the clues, if it was waiting for the board size. `find_size` detects that
    /// size.
    pub(super) fn complete(
        &self,
        clues: &Clues,
        find_size: impl FnOnce() -> Option<BoardSize>,
        context: &Context,
    ) -> Result<Clues, CommandError> {
        if clues.problem.is_some() || self.additions.is_empty() {
            return Ok(clues.clone());
        }
        let size = find_size().ok_or_else(|| {
            CommandError::input(
                text("the size of the puzzle cannot be detected; add ") + Hint::Size(None),
            )
        })?;
        Ok(Clues {
            problem: Some(self.puzzle_of_size(size, context)?),
            ..clues.clone()
        })
    }

    fn puzzle_of_size(&self, size: BoardSize, context: &Context) -> Result<Problem, CommandError> {
        Ok(self
            .additions
            .load_one(&ProblemSource::Size(size), context)?
            .0)
    }
}
