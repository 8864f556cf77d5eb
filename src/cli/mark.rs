//! `queens mark`

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::exit::{Exit, Failure};
use super::gradebook::{Format, Gradebook};
use super::problems::Additions;
use super::ranges::Values;
use crate::formats::typed;
use crate::host::files::{NOT_PROGRAMS, submissions};
use crate::host::signals::listen_for_signals;
use crate::host::{Assignment, SolverCommand, Workers};
use crate::search::Goal;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens mark class/ --size 4..8
  queens mark class/ --size 4..8 --timeout 10s --format csv > marks.csv
  queens mark class/*.java --run 'java {file}' --goal first
  queens mark class/ --size 4..6 --rules domination")]
pub(super) struct Args {
    /// Files or folders: MiniZinc, clingo (.lp), SMT-LIB, CNF, Python or executables
    #[arg(value_name = "SUBMISSION", required = true)]
    files: Vec<PathBuf>,

    /// The board sizes, such as 8, 4..8 or 4,6,8
    #[arg(
        short = 'n',
        long,
        value_name = "SIZES",
        default_value = "4..8",
        conflicts_with = "problem"
    )]
    size: Values,

    /// How to run a submission, with {file} and the placeholders of `compare --program`; the size is on its standard input [default: by its kind]
    #[arg(long, value_name = "CMD")]
    run: Option<SolverCommand>,

    /// What it has to print
    #[arg(long, default_value = "all", ignore_case = true)]
    goal: Wanted,

    /// Accept a submission that leaves solutions out, if it has a rotation or reflection of each
    #[arg(long)]
    up_to_symmetry: bool,

    /// The time limit for each run
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = typed::duration)]
    timeout: Duration,

    /// How many run at a time [default: one for each core]
    #[arg(short, long, value_name = "K", value_parser = typed::threads)]
    threads: Option<NonZeroUsize>,

    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,

    /// The one puzzle that they are to solve: a CSPLib instance, a drawn board or regions
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    problem: Option<PathBuf>,

    #[command(flatten)]
    additions: Additions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Wanted {
    /// Every solution, once
    All,
    /// One solution, or that there is none
    First,
    /// The number of solutions
    Count,
}

impl Args {
    pub(super) fn run(self, workers: Workers) -> Result<Exit, Failure> {
        let limit = listen_for_signals();
        let sizes = || self.size.sizes().map(|n| n.to_string().into()).collect();
        let words: Vec<PathBuf> = self.problem.map_or_else(sizes, |file| vec![file]);
        let problems = words
            .iter()
            .map(|word| Ok(self.additions.load_one(word, &limit)?.0));
        let assignment = Assignment {
            problems: problems.collect::<Result<_, Failure>>()?,
            run: self.run,
            goal: [Goal::All, Goal::First, Goal::Count][self.goal as usize],
            up_to_symmetry: self.up_to_symmetry,
            timeout: self.timeout,
            threads: self.threads.unwrap_or_else(typed::all_cores),
            workers,
        };
        let (files, passed_over) = submissions(&self.files, NOT_PROGRAMS)?;
        let (mut gradebook, mut printed) =
            (Gradebook::new(&files, &passed_over, self.format), Ok(()));
        let add = |mark| {
            printed = gradebook.add(mark);
            if printed.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        assignment
            .mark(&files, &limit, add)
            .map_err(Failure::usage)?;
        printed.and_then(|()| gradebook.close(&limit))
    }
}
