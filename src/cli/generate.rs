//! `queens generate`

use std::path::{Path, PathBuf};

use itertools::{Itertools, iproduct};

use super::exit::{Exit, Failure};
use super::output::{folder, say, stream, stream_into};
use super::ranges::Values;
use crate::analysis::generate::{Solvability, generate_solvable};
use crate::analysis::{self, GenerateError, Instance};
use crate::host::files::name_of;
use crate::limit::Limit;
use crate::report::puzzle_picture;
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens generate blocked 28 --seed 7 --output blocked.param
  queens generate diagonals 20 | queens solve -
  queens generate completion 10 --solutions one
  queens generate regions 9 --seed 1..30 --output class/     a puzzle for each student
  queens generate regions 10 --stars 2
  queens generate diagonals 14 --count 20 --seed 1..100 --output family/")]
pub(super) struct Args {
    /// What the problem is made of
    #[arg(value_name = "KIND", ignore_case = true)]
    kind: Kind,
    /// The board size. With --output DIR this, --count and --seed may be ranges
    #[arg(value_name = "N")]
    n: Values,
    /// How many blocks, queens or diagonals [default: so many that about half of the problems are solvable]
    #[arg(short, long, value_name = "K")]
    count: Option<Values>,
    /// For regions: the stars in each row, column and region [default: 1]
    #[arg(long, value_name = "K", conflicts_with = "count")]
    stars: Option<usize>,
    /// Write only problems that have a solution, or exactly one
    #[arg(long, value_name = "HOW MANY", ignore_case = true)]
    solutions: Option<Solutions>,

    /// The same seed gives the same problem
    #[arg(long, value_name = "S", default_value = "1")]
    seed: Values,
    /// Write to this file, or for ranges to this folder. A name that ends in .svg gets a picture
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// Blocked squares
    Blocked,
    /// Given queens that do not attack each other
    Completion,
    /// Excluded diagonals
    Diagonals,
    /// Connected regions, with exactly one solution
    Regions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Solutions {
    /// At least one solution
    Some,
    /// Exactly one solution
    One,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let kind = match self.kind {
            Kind::Blocked => analysis::Kind::Blocked,
            Kind::Completion => analysis::Kind::Completion,
            Kind::Diagonals => analysis::Kind::Diagonals,
            Kind::Regions => analysis::Kind::Regions,
        };
        let extension = match (self.kind, &self.count, self.stars) {
            (Kind::Regions, None, _) => "txt",
            (Kind::Regions, Some(_), _) => {
                return Err(Failure::usage(
                    "a board of size N has N regions; leave out --count",
                ));
            }
            (_, _, Some(_)) => {
                return Err(Failure::usage("only regions have stars; leave out --stars"));
            }
            _ => "param",
        };
        let counts = self.count.as_ref().map_or(vec![self.stars], |counts| {
            counts.sizes().map(Some).collect_vec()
        });
        let wanted = self.solutions.map(|solutions| match solutions {
            Solutions::Some => Solvability::Some,
            Solutions::One => Solvability::One,
        });
        let mut instances = iproduct!(self.n.sizes(), counts.clone(), self.seed.list.iter()).map(
            |(n, count, &seed)| match generate_solvable(
                kind,
                n,
                count,
                seed,
                wanted,
                &Limit::default(),
            ) {
                Ok(instance) => Ok((instance, seed)),
                Err(error @ GenerateError::TooHard) => Err(Failure::new(Exit::NoAnswer, error)),
                Err(error) => Err(Failure::usage(error)),
            },
        );
        let (output, files) = (
            self.output.as_deref(),
            self.n
                .list
                .len()
                .saturating_mul(counts.len())
                .saturating_mul(self.seed.list.len()),
        );
        let is_family = [Some(&self.n), self.count.as_ref(), Some(&self.seed)]
            .into_iter()
            .flatten()
            .any(|values| values.is_range);
        if !is_family
            && !output.is_some_and(|path| path.is_dir() || path.to_string_lossy().ends_with('/'))
        {
            return instances
                .try_for_each(|made| made.and_then(|(instance, _)| write_one(&instance, output)))
                .map(|()| Exit::Answered);
        }
        let folder = folder(output)?;
        if files > MOST_FILES {
            return Err(Failure::usage(format!(
                "these ranges make {files} files, and the limit is {MOST_FILES}; narrow them"
            )));
        }
        // A count that fits no board is found out before any file is written.
        instances
            .clone()
            .step_by(self.seed.list.len())
            .try_for_each(|made| made.map(drop))?;
        for made in instances {
            let (instance, seed) = made?;
            stream_into(
                &folder.join(format!("{}-s{seed}.{extension}", instance.name())),
                |out| write!(out, "{instance}"),
            )?;
        }
        say(
            "note",
            format!("wrote {} to {}", counted(files, "file"), name_of(folder)),
        );
        Ok(Exit::Answered)
    }
}

/// Writes a problem as text, or as a picture if the file's name ends in `.svg`.
fn write_one(instance: &Instance, output: Option<&Path>) -> Result<(), Failure> {
    let extension = output.and_then(Path::extension).unwrap_or_default();
    let text = if extension.eq_ignore_ascii_case("svg") {
        puzzle_picture(&instance.problem())?
    } else {
        instance.to_string()
    };
    stream(output, |out| out.write_all(text.as_bytes()))
}

const MOST_FILES: usize = 100_000;
