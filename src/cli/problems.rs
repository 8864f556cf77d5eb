//! From the words of a command line to problems: sizes, ranges and files.

use std::path::{Path, PathBuf};
use std::sync::Once;

use itertools::Itertools;

use super::exit::Failure;
use super::output::{say, spare};
use super::ranges::{self, Values};
use super::rules::RuleArgs;
use crate::compare::Subject;
use crate::formats::squares::TypedSquare;
use crate::formats::{ProblemFile, typed};
use crate::host::files::{files_in, name_of, read_within};
use crate::limit::Limit;
use crate::problem::{Problem, Square};

/// What flags add to a size or a file.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct Additions {
    /// A given piece, as ROW,COL (from 1, top left) or in chess notation (b4); may be repeated
    #[arg(short, long = "queen", value_name = "SQUARE")]
    queens: Vec<TypedSquare>,
    /// A square where no piece may stand; may be repeated
    #[arg(short, long = "block", value_name = "SQUARE")]
    blocks: Vec<TypedSquare>,
    /// Take the first D diagonals of an excluded-diagonals file; compare and export take a range [default: all]
    #[arg(long, value_name = "D")]
    diagonals: Option<Values>,
    #[command(flatten)]
    pub(super) rules: RuleArgs,
}

#[derive(clap::Args)]
pub(super) struct ProblemArgs {
    /// A board size, or a file: a CSPLib instance, a drawn board or regions; - is standard input
    #[arg(value_name = "PROBLEM", allow_negative_numbers = true)]
    pub(super) problem: PathBuf,
    #[command(flatten)]
    pub(super) additions: Additions,
}

impl ProblemArgs {
    /// Refuses to have the problem's file written over.
    pub(super) fn spare(&self, output: Option<&Path>) -> Result<(), Failure> {
        let file = Some(self.problem.as_path()).filter(|word| size(word).is_none());
        spare(output, file.into_iter().chain(self.additions.rules.file()))
    }

    pub(super) fn load(&self, limit: &Limit) -> Result<(Problem, Subject), Failure> {
        self.additions.load_one(&self.problem, limit)
    }
}

/// A word of digits is a size, even if a file has that name; `./8` names the file.
pub(super) fn size(word: &Path) -> Option<Result<usize, Failure>> {
    Some(typed::size(word.to_str()?)?.map_err(Failure::usage))
}

fn range(word: &Path) -> Option<Result<Vec<u64>, Failure>> {
    let text = word.to_str()?;
    let end = |end: &str| {
        Some(
            size(Path::new(end))?
                .map(|n| n as u64)
                .map_err(|failure| failure.message),
        )
    };
    let sizes = ranges::range(text, "..", end)
        .or_else(|| ranges::range(text, "-", end).filter(|_| !word.exists()));
    sizes.map(|sizes| sizes.map_err(Failure::usage))
}

/// A size or a file, out of the words that name many.
pub(super) struct Named {
    pub(super) word: PathBuf,
    /// The sizes of one range share this number.
    pub(super) range: Option<usize>,
}

/// Opens ranges and folders.
pub(super) fn each_of(words: &[PathBuf]) -> Result<Vec<Named>, Failure> {
    let mut named = Vec::new();
    for (position, word) in words.iter().enumerate() {
        match range(word).transpose()? {
            Some(sizes) => named.extend(sizes.iter().map(|n| Named {
                word: n.to_string().into(),
                range: Some(position),
            })),
            None if names_many(word) => named.extend(
                files_in(word)?
                    .into_iter()
                    .map(|word| Named { word, range: None }),
            ),
            None => named.push(Named {
                word: word.clone(),
                range: None,
            }),
        }
    }
    Ok(named
        .into_iter()
        .unique_by(|named| named.word.clone())
        .collect())
}

/// Whether it is a range or a folder.
pub(super) fn names_many(word: &Path) -> bool {
    range(word).is_some() || size(word).is_none() && word.is_dir()
}

impl Additions {
    pub(super) fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocks.is_empty() && self.diagonals.is_none()
    }

    pub(super) fn has_range(&self) -> bool {
        self.diagonals
            .as_ref()
            .is_some_and(|values| values.is_range)
    }

    /// For a command that takes one problem.
    pub(super) fn load_one(
        &self,
        word: &Path,
        limit: &Limit,
    ) -> Result<(Problem, Subject), Failure> {
        if range(word).is_some() || self.has_range() {
            return Err(Failure::usage(
                "only `queens compare` and `queens export` take a range; give one number",
            ));
        }
        match self.load(word, limit)?.pop() {
            Some((problem, subject)) if self.diagonals.is_none() || subject.diagonals.is_some() => {
                Ok((problem, subject))
            }
            _ => Err(Failure::usage(
                "--diagonals needs a file of excluded diagonals; leave it out",
            )),
        }
    }

    /// A problem for each number of diagonals, if the word names a file of those, and otherwise one.
    pub(super) fn load(
        &self,
        word: &Path,
        limit: &Limit,
    ) -> Result<Vec<(Problem, Subject)>, Failure> {
        let flags = self.rules.load(limit)?;
        if let Some(n) = size(word).transpose()? {
            return Ok(vec![self.add_to(
                flags.apply(Problem::new(n)?)?,
                n.to_string(),
                None,
            )?]);
        }
        let (file, name) = (
            read_within(word, limit, move |source| {
                ProblemFile::read_with(source, &flags)
            })?,
            word.display().to_string(),
        );
        file.warnings()
            .iter()
            .for_each(|warning| say("warning", format!("{}: {warning}", name_of(word))));
        file.notes()
            .iter()
            .for_each(|note| say("note", format!("{}: {note}", name_of(word))));
        let taken = match (file.diagonals(), &self.diagonals) {
            (None, _) => return Ok(vec![self.add_to(file.problem(None)?, name, None)?]),
            (Some(listed), Some(values)) => {
                let (fitting, beyond): (Vec<usize>, Vec<usize>) =
                    values.sizes().partition(|&taken| taken <= listed);
                if fitting.is_empty() {
                    beyond
                } else {
                    if !beyond.is_empty() {
                        say(
                            "warning",
                            format!(
                                "{} has {listed} diagonals, so it has no row for more",
                                name_of(word)
                            ),
                        );
                    }
                    fitting
                }
            }
            (Some(listed), None) => {
                // Once is enough for a folder of them.
                static SAID: Once = Once::new();
                SAID.call_once(|| {
                    say(
                        "note",
                        format!(
                            "{}: all {listed} diagonals are excluded; --diagonals D takes the first D",
                            name_of(word)
                        ),
                    )
                });
                vec![listed]
            }
        };
        taken
            .into_iter()
            .map(|taken| {
                self.add_to(
                    file.clone().problem(Some(taken))?,
                    name.clone(),
                    Some(taken),
                )
            })
            .collect()
    }

    fn add_to(
        &self,
        problem: Problem,
        name: String,
        taken: Option<usize>,
    ) -> Result<(Problem, Subject), Failure> {
        let n = problem.n();
        let on_board = |flag: &str, typed: &[TypedSquare]| -> Result<Vec<Square>, Failure> {
            typed
                .iter()
                .map(|square| {
                    square
                        .on_board(n)
                        .map_err(|error| Failure::usage(format!("{flag} {error}")))
                })
                .collect()
        };
        let (queens, blocks) = (
            on_board("--queen", &self.queens)?,
            on_board("--block", &self.blocks)?,
        );
        let problem = problem
            .with_queens(queens.iter().copied())?
            .with_blocks(blocks.iter().copied())?;
        let subject = Subject {
            queens,
            blocks,
            diagonals: taken,
            ..Subject::of(name, &problem)
        };
        Ok((problem, subject))
    }
}
