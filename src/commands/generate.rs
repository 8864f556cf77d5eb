//! `generate`: random problems.

use itertools::{Itertools, iproduct};

use super::context::Context;
use super::error::CommandError;
use super::ranges::Values;
use crate::analysis::generate::{Solvability, generate_solvable};
use crate::analysis::{Instance, Kind};

const MAX_PROBLEMS: usize = 100_000;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The kind of puzzle
    #[arg(value_name = "KIND", ignore_case = true)]
    pub(crate) kind: ProblemKind,
    /// The board size. With --output DIR, this size, --count and --seed can be ranges
    #[arg(value_name = "N")]
    pub(crate) n: Values,
    /// The number of blocked squares, queens or diagonals [default: a number for which about half
    /// of the problems are solvable]
    #[arg(short, long, value_name = "K")]
    pub(crate) count: Option<Values>,
    /// For regions: the number of stars in each row, column and region [default: 1]
    #[arg(long, value_name = "K", conflicts_with = "count")]
    pub(crate) stars: Option<usize>,
    /// Make only problems that have a solution, or exactly one
    #[arg(long, value_name = "HOW MANY", ignore_case = true)]
    pub(crate) solutions: Option<Solutions>,
    /// The same seed gives the same problem [default: 1]
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<Values>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ProblemKind {
    /// Connected regions, with exactly one solution
    Regions,
    /// Blocked squares
    Blocked,
    /// Pre-placed queens that do not attack each other
    Completion,
    /// Excluded diagonals
    Diagonals,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Solutions {
    /// At least one solution
    Some,
    /// Exactly one solution
    One,
}

impl Request {
    pub(crate) fn has_range(&self) -> bool {
        [Some(&self.n), self.count.as_ref(), self.seed.as_ref()]
            .into_iter()
            .flatten()
            .any(|values| values.is_range)
    }
}

/// Passes each problem to `each`, with a name for its file.
pub(crate) fn run(
    request: &Request,
    context: &Context,
    each: &mut dyn FnMut(Instance, String) -> Result<(), CommandError>,
) -> Result<(), CommandError> {
    let (kind, extension) = match request.kind {
        ProblemKind::Regions => (Kind::Regions, "txt"),
        ProblemKind::Blocked => (Kind::Blocked, "param"),
        ProblemKind::Completion => (Kind::Completion, "param"),
        ProblemKind::Diagonals => (Kind::Diagonals, "param"),
    };
    if kind == Kind::Regions && request.count.is_some() {
        return Err(CommandError::input(
            "a board of size N always has N regions; leave out --count",
        ));
    } else if kind != Kind::Regions && request.stars.is_some() {
        return Err(CommandError::input(
            "only puzzles with regions have stars; leave out --stars",
        ));
    }
    let counts = request
        .count
        .as_ref()
        .map_or(vec![request.stars], |counts| {
            counts.sizes().map(Some).collect_vec()
        });
    let seeds = request.seed.as_ref().map_or(&[1][..], |seeds| &seeds.list);
    let total = request
        .n
        .list
        .len()
        .saturating_mul(counts.len())
        .saturating_mul(seeds.len());
    if total > MAX_PROBLEMS {
        return Err(CommandError::input(format!(
            "these ranges would make {total} files, but the limit is {MAX_PROBLEMS}; use smaller \
             ranges"
        )));
    }
    let wanted = request.solutions.map(|solutions| match solutions {
        Solutions::Some => Solvability::Some,
        Solutions::One => Solvability::One,
    });
    let generate = |n, count, seed| generate_solvable(kind, n, count, seed, wanted, &context.limit);

    // A count that fits no board is reported before any problem is passed on.
    if total > 1 {
        for (n, &count) in iproduct!(request.n.sizes(), &counts) {
            generate(n, count, seeds[0])?;
        }
    }
    for (n, &count, &seed) in iproduct!(request.n.sizes(), &counts, seeds) {
        let instance = generate(n, count, seed)?;
        let name = format!("{}-s{seed}.{extension}", instance.name());
        each(instance, name)?;
    }
    Ok(())
}
