//! The options that state a problem: a size or a file, and what is added to it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Once;

use itertools::Itertools;

use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use super::ranges::{self, Values};
use super::rules::RuleOptions;
use crate::compare::Subject;
use crate::formats::squares::TypedSquare;
use crate::formats::{ProblemFile, typed};
use crate::message::{Hint, Message};
use crate::problem::{BoardSize, Problem, Square};

#[derive(Clone, Debug)]
pub(crate) enum ProblemSource {
    Size(BoardSize),
    /// A word of a command line: a size, a range of sizes, a file or a folder.
    Word(PathBuf),
    File(Input),
    /// The label of each square.
    Regions(Vec<Vec<String>>),
}

impl From<OsString> for ProblemSource {
    fn from(word: OsString) -> Self {
        Self::Word(word.into())
    }
}

impl ProblemSource {
    /// The path of the file or the folder, if the user named one.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Word(word) if size_in(word).is_none() && range_in(word).is_none() => Some(word),
            Self::File(Input::Path(path)) => Some(path),
            _ => None,
        }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.path().filter(|path| path.is_dir())
    }

    pub(crate) fn is_range(&self) -> bool {
        matches!(self, Self::Word(word) if range_in(word).is_some())
    }

    /// Replaces a range by its sizes, and a folder by its files.
    pub(crate) fn expand(&self) -> Result<Vec<Self>, CommandError> {
        #[cfg(feature = "host")]
        if let Some(folder) = self.folder() {
            let files = crate::host::files::files_in(folder)?;
            return Ok(files
                .into_iter()
                .map(|file| Self::File(Input::Path(file)))
                .collect());
        }
        match self {
            Self::Word(word) if self.is_range() => {
                let sizes = range_in(word).into_iter().flatten_ok();
                sizes
                    .map_ok(Self::Size)
                    .try_collect()
                    .map_err(CommandError::input)
            }
            _ => Ok(vec![self.clone()]),
        }
    }

    /// What reports call the problem.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Size(size) => size.to_string(),
            Self::Word(path) | Self::File(Input::Path(path)) => path.display().to_string(),
            Self::File(input) => input.name(),
            Self::Regions(_) => "regions".to_owned(),
        }
    }
}

/// A word such as `8` or `4x6` is a size, even if a file has that name; `./8` names the file.
fn size_in(word: &Path) -> Option<Result<BoardSize, String>> {
    typed::board_size(word.to_str()?)
}

fn range_in(word: &Path) -> Option<Result<Vec<BoardSize>, String>> {
    let text = word.to_str()?;
    ranges::size_range(text, "..")
        .or_else(|| ranges::size_range(text, "-").filter(|_| !word.exists()))
}

/// What is added to a size or a file.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Additions {
    /// Pre-place a piece, as ROW,COL or in chess notation (b4)
    ///
    /// Rows and columns count from 1, from the top left. Can be repeated.
    #[arg(short, long = "queen", value_name = "SQUARE")]
    pub(crate) queens: Vec<TypedSquare>,
    /// Block a square, so that no piece can stand on it
    ///
    /// Attacks pass through a blocked square. Can be repeated.
    #[arg(short, long = "block", value_name = "SQUARE")]
    pub(crate) blocks: Vec<TypedSquare>,
    /// Put a wall on a square, which also stops attacks
    ///
    /// No piece can stand on a wall. Can be repeated.
    #[arg(short, long = "wall", value_name = "SQUARE")]
    pub(crate) walls: Vec<TypedSquare>,
    /// Exclude only the first D diagonals that the file lists. compare and export accept a range
    /// [default: all]
    #[arg(long, value_name = "D")]
    pub(crate) diagonals: Option<Values>,
    #[command(flatten)]
    pub(crate) rules: RuleOptions,
}

#[derive(Clone, clap::Args)]
pub(crate) struct ProblemOptions {
    /// A board size, such as 8 or 4x6, or a file with a problem
    ///
    /// The file can be a CSPLib instance, a drawn board or a grid of regions. Use - for standard
    /// input.
    #[arg(value_name = "PROBLEM", allow_negative_numbers = true)]
    pub(crate) source: ProblemSource,
    #[command(flatten)]
    pub(crate) additions: Additions,
    /// The file that the problem was read from earlier, so that reports can name it.
    #[arg(skip)]
    pub(crate) name: Option<String>,
}

impl ProblemOptions {
    pub(crate) fn load(&self, context: &Context) -> Result<(Problem, Subject), CommandError> {
        let (problem, subject) = self.additions.load_one(&self.source, context)?;
        let subject = self
            .name
            .clone()
            .map_or(subject, |name| Subject::of(name, &problem));
        Ok((problem, subject))
    }

    /// The files that the problem is read from, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.source
            .path()
            .into_iter()
            .chain(self.additions.rules.file())
    }
}

impl Additions {
    /// Whether no square or diagonal is added. There may still be rules.
    pub(crate) fn is_empty(&self) -> bool {
        self.queens.is_empty()
            && self.blocks.is_empty()
            && self.walls.is_empty()
            && self.diagonals.is_none()
    }

    pub(crate) fn has_range(&self) -> bool {
        self.diagonals
            .as_ref()
            .is_some_and(|values| values.is_range)
    }

    /// Loads the problem of a command that takes only one.
    pub(crate) fn load_one(
        &self,
        source: &ProblemSource,
        context: &Context,
    ) -> Result<(Problem, Subject), CommandError> {
        if source.is_range() || self.has_range() {
            return Err(CommandError::input(
                "this command works on one problem, so give it one number; only count, compare \
                 and export accept a range",
            ));
        }
        match self.load(source, context)?.pop() {
            Some((problem, subject)) if self.diagonals.is_none() || subject.diagonals.is_some() => {
                Ok((problem, subject))
            }
            _ => Err(CommandError::input(
                "--diagonals needs a file that lists excluded diagonals; name such a file, or \
                 leave the flag out",
            )),
        }
    }

    /// Loads one problem, or from a file of excluded diagonals one for each number of diagonals.
    pub(crate) fn load(
        &self,
        source: &ProblemSource,
        context: &Context,
    ) -> Result<Vec<(Problem, Subject)>, CommandError> {
        let problem = match source {
            ProblemSource::Size(size) => self.rules.load(context)?.empty_board(*size)?,
            ProblemSource::Regions(labels) => self
                .rules
                .load(context)?
                .apply(Problem::of_regions(labels)?)?,
            ProblemSource::File(input) => return self.load_file(input, source.name(), context),
            ProblemSource::Word(word) => {
                let source = match size_in(word) {
                    Some(size) => ProblemSource::Size(size.map_err(CommandError::input)?),
                    None => ProblemSource::File(Input::Path(word.clone())),
                };
                return self.load(&source, context);
            }
        };

        Ok(vec![self.add_to(problem, source.name(), None)?])
    }

    fn load_file(
        &self,
        input: &Input,
        name: String,
        context: &Context,
    ) -> Result<Vec<(Problem, Subject)>, CommandError> {
        let flags = self.rules.load(context)?;
        let file = input.read(context, move |input, limit| {
            ProblemFile::read_with(input.open(limit)?, &flags)
        })?;
        let shown_name = input.name();
        for warning in file.warnings() {
            context.warn(format!("{shown_name}: {warning}"));
        }
        for note in file.notes() {
            context.note(format!("{shown_name}: {note}"));
        }
        let Some(listed) = file.diagonals() else {
            return Ok(vec![self.add_to(file.problem(None)?, name, None)?]);
        };
        let counts = self
            .diagonal_counts(listed, &shown_name, context)
            .into_iter();
        counts
            .map(|count| {
                self.add_to(
                    file.clone().problem(Some(count))?,
                    name.clone(),
                    Some(count),
                )
            })
            .collect()
    }

    /// The numbers of diagonals to take from a file that lists `listed` of them.
    fn diagonal_counts(&self, listed: usize, name: &str, context: &Context) -> Vec<usize> {
        let Some(values) = &self.diagonals else {
            // Show this tip only once, even for a whole folder of such files.
            static TIP: Once = Once::new();
            TIP.call_once(|| {
                context.tip(format!(
                    "{name}: all {listed} diagonals are excluded; use --diagonals D to exclude \
                     only the first D"
                ))
            });
            return vec![listed];
        };
        let (fitting, too_many): (Vec<usize>, Vec<usize>) =
            values.sizes().partition(|&count| count <= listed);
        if fitting.is_empty() {
            // The reader then reports that the file has too few.
            return too_many;
        } else if !too_many.is_empty() {
            context.warn(format!(
                "{name} lists only {listed} diagonals, so larger values of --diagonals are skipped"
            ));
        }
        fitting
    }

    fn add_to(
        &self,
        problem: Problem,
        name: String,
        diagonals: Option<usize>,
    ) -> Result<(Problem, Subject), CommandError> {
        let size = problem.size();
        let on_board = |hint: Hint, typed: &[TypedSquare]| -> Result<Vec<Square>, CommandError> {
            let squares = typed.iter().map(|square| square.on_board(size));
            squares
                .try_collect()
                .map_err(|error| CommandError::input(Message::from(hint) + format!(" {error}")))
        };
        let queens = on_board(Hint::Queen, &self.queens)?;
        let blocks = on_board(Hint::Block, &self.blocks)?;
        let problem = problem
            .with_walls(on_board(Hint::Wall, &self.walls)?)?
            .with_queens(queens.iter().copied())?
            .with_blocks(blocks.iter().copied())?;
        let subject = Subject {
            queens,
            blocks,
            diagonals,
            ..Subject::of(name, &problem)
        };
        Ok((problem, subject))
    }
}
