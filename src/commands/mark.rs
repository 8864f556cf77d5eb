//! `mark`: runs students' models and programs, and grades their boards.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::class::{self, Gradebook, Problems};
use super::context::Context;
use super::error::CommandError;
use super::problems::{Additions, ProblemSource};
use super::ranges::Sizes;
use crate::analysis::grading::Mark;
use crate::formats::typed;
use crate::host::files::NOT_PROGRAMS;
use crate::host::{Assignment, SolverCommand, Workers};
use crate::search::Goal;

const DEFAULT_SIZES: std::ops::RangeInclusive<usize> = 4..=8;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const DEFAULT_MAX_MEMORY: u64 = 2_000_000_000;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Files or folders: MiniZinc, clingo (.lp), SMT-LIB, CNF, Python or executables
    #[arg(value_name = "SUBMISSION", required = true)]
    pub(crate) files: Vec<PathBuf>,
    /// The board sizes, such as 8, 4..8, 4,6,8 or 4x6 [default: 4..8]
    ///
    /// By default, a submission that is written for one size is marked at that size.
    #[arg(short = 'n', long, value_name = "SIZES", conflicts_with = "problem")]
    pub(crate) size: Option<Sizes>,
    /// The command that runs a submission, such as 'java {file}'
    ///
    /// It can contain {file} and the placeholders of `compare --program`. The size is also written
    /// to its standard input. The default depends on the kind of file.
    #[arg(long, value_name = "CMD")]
    pub(crate) run: Option<SolverCommand>,
    /// What a submission must print [default: all]
    #[arg(long, ignore_case = true)]
    pub(crate) goal: Option<MarkGoal>,
    /// Accept a submission that breaks symmetry
    ///
    /// It may leave out a solution if it has a rotation or reflection of it.
    #[arg(long)]
    pub(crate) up_to_symmetry: bool,
    /// The time limit for each run [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    /// The memory limit for each run [default: 2GB]
    #[arg(long, value_name = "SIZE", value_parser = typed::memory)]
    pub(crate) max_memory: Option<u64>,
    /// Let submissions also read this file or folder. Can be repeated
    #[arg(long, value_name = "PATH")]
    pub(crate) allow_read: Vec<PathBuf>,
    /// Run submissions without a sandbox, with your full rights. This is needed on systems that
    /// cannot confine them
    #[arg(long)]
    pub(crate) unconfined: bool,
    /// How many submissions run at the same time [default: one for each core]
    #[arg(short, long, value_name = "K", value_parser = typed::threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// The puzzle to solve, or a folder with a puzzle for each student
    ///
    /// In a folder, ada.mzn gets the puzzle named ada.
    #[arg(long, value_name = "FILE|DIR")]
    pub(crate) problem: Option<ProblemSource>,
    #[command(flatten)]
    pub(crate) additions: Additions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum MarkGoal {
    /// Every solution, exactly once
    All,
    /// One solution, or the answer that there is none
    First,
    /// The number of solutions
    Count,
}

/// Adds a row for each submission to the gradebook.
pub(crate) fn run(
    request: &Request,
    context: &Context,
    gradebook: &mut dyn Gradebook<Mark>,
) -> Result<(), CommandError> {
    let roster = class::roster(
        &request.files,
        NOT_PROGRAMS,
        problems(request, context)?,
        context,
    )?;
    let assignment = Assignment {
        sizes_are_chosen: request.size.is_some() || request.problem.is_some(),
        problem_path: request
            .problem
            .as_ref()
            .and_then(ProblemSource::path)
            .map(Path::to_owned),
        is_confined: !request.unconfined,
        allow_read: request.allow_read.clone(),
        max_memory: request.max_memory.unwrap_or(DEFAULT_MAX_MEMORY),
        run: request.run.clone(),
        goal: match request.goal {
            None | Some(MarkGoal::All) => Goal::All,
            Some(MarkGoal::First) => Goal::First,
            Some(MarkGoal::Count) => Goal::Count,
        },
        up_to_symmetry: request.up_to_symmetry,
        timeout: request.timeout.unwrap_or(DEFAULT_TIMEOUT),
        threads: request.threads.unwrap_or_else(typed::all_cores),
        workers: context
            .workers
            .clone()
            .unwrap_or_else(Workers::this_program),
    };
    gradebook.begin(&roster);
    let mut added = Ok(());
    let add = |mark: Mark| {
        added = gradebook.add(Mark {
            wording: context.wording,
            ..mark
        });
        if added.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    assignment
        .mark(&roster.entries, &context.limit, add)
        .map_err(|error| CommandError::input(error.message()))?;
    added
}

fn problems<'a>(request: &'a Request, context: &Context) -> Result<Problems<'a>, CommandError> {
    if let Some(folder) = request.problem.as_ref().and_then(ProblemSource::folder) {
        return Ok(Problems::InFolder(folder, &request.additions));
    }
    let sources = match (&request.problem, &request.size) {
        (Some(source), _) => vec![source.clone()],
        (None, Some(sizes)) => sizes.0.iter().copied().map(ProblemSource::Size).collect(),
        (None, None) => DEFAULT_SIZES
            .map(|n| ProblemSource::Size(n.into()))
            .collect(),
    };
    let loaded = sources
        .iter()
        .map(|source| request.additions.load_one(source, context));
    Ok(Problems::Same(
        loaded.map_ok(|(problem, _)| problem).try_collect()?,
    ))
}
