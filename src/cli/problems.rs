//! From the words of a command line to problems: sizes, ranges and files.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::exit::Failure;
use super::output::{say, spare};
use crate::compare::Subject;
use crate::formats::ProblemFile;
use crate::formats::squares::TypedSquare;
use crate::host::files::{name_of, read_within};
use crate::limit::Limit;
use crate::problem::{LARGEST_N, Problem, Square};
use crate::words::quoted;

/// What flags add to a size or a file.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct Additions {
    /// A given queen, as ROW,COL (from 1, top left) or in chess notation (b4); may be repeated
    #[arg(short, long = "queen", value_name = "SQUARE")]
    queens: Vec<TypedSquare>,
    /// A square where no queen may stand; may be repeated
    #[arg(short, long = "block", value_name = "SQUARE")]
    blocks: Vec<TypedSquare>,
    /// Take the first D diagonals of an excluded-diagonals file [default: all]
    #[arg(long, value_name = "D")]
    diagonals: Option<usize>,
}

#[derive(clap::Args)]
pub(super) struct ProblemArgs {
    /// A board size, or a file: a CSPLib instance or a drawn board; - is standard input
    #[arg(value_name = "PROBLEM", allow_negative_numbers = true)]
    pub(super) problem: PathBuf,
    #[command(flatten)]
    additions: Additions,
}

impl ProblemArgs {
    /// Refuses to have the problem's file written over.
    pub(super) fn spare(&self, output: Option<&Path>) -> Result<(), Failure> {
        spare(output, Some(self.problem.as_path()).filter(|word| size(word).is_none()))
    }

    pub(super) fn load(&self, limit: &Limit) -> Result<(Problem, Subject), Failure> {
        self.additions.load_one(&self.problem, limit)
    }
}

/// A word of digits is a size, even if a file has that name; `./8` names the file.
pub(super) fn size(word: &Path) -> Option<Result<usize, Failure>> {
    let text = word.to_str()?.trim();
    let digits = text.trim_start_matches(['-', '+']).replace(['_', ','], "");
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    // `4,5` is more likely two sizes than 45.
    let is_grouped_well = text.split(',').skip(1).all(|group| group.len() == 3);
    let n = digits
        .parse()
        .ok()
        .filter(|n| (1..=LARGEST_N).contains(n) && !text.starts_with('-') && is_grouped_well);
    is_number.then(|| {
        n.ok_or_else(|| {
            Failure::usage(format!(
                "a board cannot have size {}; give one size from 1 to {LARGEST_N}",
                quoted(text)
            ))
        })
    })
}

/// `4..10` and `4..=10` both include 10.
pub(super) fn range(word: &Path) -> Option<Result<RangeInclusive<usize>, Failure>> {
    const MOST_SIZES: usize = 10_000;
    let text = word.to_str()?;
    let (first, last) = text.split_once("..").or_else(|| text.split_once('-').filter(|_| !word.exists()))?;
    let ends = [size(Path::new(first))?, size(Path::new(last.strip_prefix('=').unwrap_or(last)))?];
    Some(match ends {
        [Ok(first), Ok(last)] if first > last => {
            Err(Failure::usage(format!("the range {text} is empty; write {last}..{first}")))
        }
        [Ok(first), Ok(last)] if last - first >= MOST_SIZES => Err(Failure::usage(format!(
            "the range {text} has more than {MOST_SIZES} sizes; name the ones you want"
        ))),
        [Ok(first), Ok(last)] => Ok(first..=last),
        [Err(failure), _] | [_, Err(failure)] => Err(failure),
    })
}

impl Additions {
    pub(super) fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocks.is_empty() && self.diagonals.is_none()
    }

    /// For a command that takes one problem.
    pub(super) fn load_one(&self, word: &Path, limit: &Limit) -> Result<(Problem, Subject), Failure> {
        if range(word).is_some() {
            return Err(Failure::usage("only `queens compare` takes a range; give one size"));
        }
        let (problem, subject) = self.load(word, limit)?;
        match (self.diagonals, subject.diagonals) {
            (Some(_), None) => {
                Err(Failure::usage("--diagonals needs a file of excluded diagonals; leave it out"))
            }
            _ => Ok((problem, subject)),
        }
    }

    pub(super) fn load(&self, word: &Path, limit: &Limit) -> Result<(Problem, Subject), Failure> {
        let (name, problem, taken) = match size(word).transpose()? {
            Some(n) => (n.to_string(), Problem::new(n)?, None),
            None => {
                let file = read_within(word, limit, ProblemFile::read)?;
                file.warnings()
                    .iter()
                    .for_each(|warning| say("warning", format!("{}: {warning}", name_of(word))));
                if let (Some(listed), None) = (file.diagonals(), self.diagonals) {
                    let shown = name_of(word);
                    say(
                        "note",
                        format!(
                            "{shown}: all {listed} diagonals are excluded; --diagonals D takes the first D"
                        ),
                    );
                }
                let taken = file.diagonals().map(|listed| self.diagonals.unwrap_or(listed));
                (word.display().to_string(), file.problem(taken)?, taken)
            }
        };
        let n = problem.n();
        let on_board = |flag: &str, typed: &[TypedSquare]| -> Result<Vec<Square>, Failure> {
            typed
                .iter()
                .map(|square| square.on_board(n).map_err(|error| Failure::usage(format!("{flag} {error}"))))
                .collect()
        };
        let (queens, blocks) = (on_board("--queen", &self.queens)?, on_board("--block", &self.blocks)?);
        let problem = problem.with_queens(queens.iter().copied())?.with_blocks(blocks.iter().copied())?;
        let subject = Subject { queens, blocks, diagonals: taken, ..Subject::of(name, &problem) };
        Ok((problem, subject))
    }
}
