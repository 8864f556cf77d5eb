//! `queens mark`

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exit::{Exit, Failure};
use super::gradebook::{Format, Gradebook, Problems, roster};
use super::problems::Additions;
use super::ranges::Values;
use crate::formats::typed;
use crate::host::files::NOT_PROGRAMS;
use crate::host::signals::listen_for_signals;
use crate::host::{Assignment, DEFAULT_SIZES, SolverCommand, Workers};
use crate::search::Goal;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens mark class/ --size 4..8
  queens mark class/ --size 4..8 --timeout 10s --format csv > marks.csv
  queens mark class/*.java --run 'java {file}' --goal first
  queens mark class/ --size 4..6 --rules domination
  queens mark class/ --problem puzzles/        a puzzle for each student")]
pub(super) struct Args {
    /// Files or folders: MiniZinc, clingo (.lp), SMT-LIB, CNF, Python or executables
    #[arg(value_name = "SUBMISSION", required = true)]
    files: Vec<PathBuf>,

    /// The board sizes, such as 8, 4..8 or 4,6,8 [default: 4..8, or the one size that a submission is written for]
    #[arg(short = 'n', long, value_name = "SIZES", conflicts_with = "problem")]
    size: Option<Values>,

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

    /// The most memory for each run
    #[arg(long, value_name = "SIZE", default_value = "2GB", value_parser = typed::memory)]
    max_memory: u64,

    /// Let submissions read this file or folder too; may be repeated
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,

    /// Run submissions with your full rights; needed where the system cannot confine them
    #[arg(long)]
    unconfined: bool,

    /// How many run at a time [default: one for each core]
    #[arg(short, long, value_name = "K", value_parser = typed::threads)]
    threads: Option<NonZeroUsize>,

    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,

    /// The puzzle that they are to solve, or a folder with one for each student: ada.mzn gets the puzzle named ada
    #[arg(long, value_name = "FILE|DIR", help_heading = "Problem")]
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
        let load = |word: &Path| Ok::<_, Failure>(self.additions.load_one(word, &limit)?.0);
        let problems = match &self.problem {
            Some(folder) if folder.is_dir() => Problems::InFolder(folder, &self.additions),
            Some(file) => Problems::Same(vec![load(file)?]),
            None => {
                let sizes: Vec<usize> = self
                    .size
                    .as_ref()
                    .map_or(DEFAULT_SIZES.collect(), |sizes| sizes.sizes().collect());
                Problems::Same(
                    sizes
                        .iter()
                        .map(|n| load(n.to_string().as_ref()))
                        .collect::<Result<_, _>>()?,
                )
            }
        };
        let roster = roster(&self.files, NOT_PROGRAMS, problems, &limit)?;
        let assignment = Assignment {
            sizes_are_chosen: self.size.is_some() || self.problem.is_some(),
            problem_path: self.problem,
            is_confined: !self.unconfined,
            allow_read: self.allow_read,
            max_memory: self.max_memory,
            run: self.run,
            goal: [Goal::All, Goal::First, Goal::Count][self.goal as usize],
            up_to_symmetry: self.up_to_symmetry,
            timeout: self.timeout,
            threads: self.threads.unwrap_or_else(typed::all_cores),
            workers,
        };
        let mut gradebook = Gradebook::new(&roster, self.format);
        let mut printed = Ok(());
        let add = |mark| {
            printed = gradebook.add(mark);
            if printed.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        assignment
            .mark(&roster.entries, &limit, add)
            .map_err(Failure::usage)?;
        printed.and_then(|()| gradebook.close(Some(assignment.is_confined), &limit))
    }
}
