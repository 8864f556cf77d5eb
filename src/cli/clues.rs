//! The flags that say what a formula is about.

use std::path::PathBuf;

use super::exit::Failure;
use super::gradebook::Problems;
use super::problems::Additions;
use crate::analysis::{Clues, Scheme};
use crate::host::files::read_within;
use crate::limit::Limit;
use crate::problem::{LARGEST_N, Problem, Rules};
use crate::sat::Numbering;

#[derive(Clone, clap::Args)]
pub(super) struct ClueArgs {
    /// The board size [default: told from the file]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=LARGEST_N as i64))]
    size: Option<u32>,
    /// Which variables are which squares; all others are auxiliaries
    #[arg(long, default_value = "auto", ignore_case = true)]
    numbering: Kind,
    /// The numbering itself: a line of ROW COL LITERAL... for each square, from 1
    #[arg(long, value_name = "FILE", conflicts_with = "numbering")]
    map: Option<PathBuf>,
    /// The puzzle that the formula is meant to say: a CSPLib instance, a drawn board or regions. `check` also takes a folder with a problem for each student
    #[arg(long, value_name = "FILE|DIR", help_heading = "Problem")]
    problem: Option<PathBuf>,
    #[command(flatten)]
    additions: Additions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Whichever the clauses bear out
    Auto,
    /// Square (r, c) is variable (r-1)*n + c
    RowMajor,
    /// Square (2,3) is variable 23; from n = 10 on, 203
    Digits,
    /// A ladder for each row: "the column is past k"
    Order,
    /// The bits of each row's column
    Log,
}

impl ClueArgs {
    /// Where only `--queen` or `--block` pose a puzzle, and nothing gives its size, [`Self::complete`] is still to come.
    pub(super) fn load(&self, limit: &Limit) -> Result<Clues, Failure> {
        let problem = match (&self.problem, self.size) {
            (Some(path), _) => Some(self.additions.load_one(path, limit)?.0),
            (None, Some(n)) if !self.additions.is_empty() => Some(self.pose(n as usize)?),
            (None, _) => None,
        };
        self.with_problem(problem, limit)
    }

    pub(super) fn folder_of_problems(&self) -> Option<Problems<'_>> {
        Some(Problems::InFolder(
            self.problem.as_deref().filter(|path| path.is_dir())?,
            &self.additions,
        ))
    }

    pub(super) fn with_problem(
        &self,
        problem: Option<Problem>,
        limit: &Limit,
    ) -> Result<Clues, Failure> {
        let scheme = match self.numbering {
            Kind::Auto => Scheme::Auto,
            Kind::RowMajor => Scheme::RowMajor,
            Kind::Digits => Scheme::Digits,
            Kind::Order => Scheme::Order,
            Kind::Log => Scheme::Log,
        };
        let map = self
            .map
            .as_ref()
            .map(|path| read_within(path, limit, Numbering::read))
            .transpose()?;
        let mut clues = Clues {
            n: self.size.map(|n| n as usize),
            scheme,
            map,
            problem,
            rules: None,
        };
        // Until a student's problem is known, `--stars` cannot be applied.
        let awaits_problem = clues.problem.is_none() && self.folder_of_problems().is_some();
        if !self.additions.rules.is_empty() && !awaits_problem {
            let flags = self.additions.rules.load(limit)?;
            let rules = clues.problem.as_ref().map_or_else(
                || flags.resolve(&Rules::default()),
                |problem| Ok(problem.rules().clone()),
            );
            clues.rules = Some(rules.map_err(Failure::usage)?);
        }
        clues
            .contradiction()
            .map_or(Ok(clues), |cause| Err(Failure::usage(cause)))
    }

    /// The clues, with the puzzle posed on a board of the size that `find_size` tells, if it is not yet.
    pub(super) fn complete(
        &self,
        clues: &Clues,
        find_size: impl FnOnce() -> Option<usize>,
    ) -> Result<Clues, Failure> {
        if clues.problem.is_some() || self.additions.is_empty() {
            return Ok(clues.clone());
        }
        let n = find_size()
            .ok_or_else(|| Failure::usage("the size of the puzzle cannot be told; add --size N"))?;
        Ok(Clues {
            problem: Some(self.pose(n)?),
            ..clues.clone()
        })
    }

    fn pose(&self, n: usize) -> Result<Problem, Failure> {
        Ok(self
            .additions
            .load_one(n.to_string().as_ref(), &Limit::default())?
            .0)
    }
}
