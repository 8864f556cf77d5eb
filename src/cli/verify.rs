//! `queens verify`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::exit::{Exit, Failure};
use super::gradebook::{Format, mark_all, only_file};
use super::output::{print, print_json};
use super::problems::ProblemArgs;
use crate::analysis::verify::{Wanted, verify_against};
use crate::formats::typed;
use crate::host::files::read_within;
use crate::host::signals::listen_for_signals;
use crate::report::Submission;
use crate::search::{Options, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens verify 8 board.txt
  echo 1 5 8 6 3 7 2 4 | queens verify 8 -
  queens verify 8 proof/solutions.txt --all
  queens verify 8 homework/ --all --format csv > marks.csv")]
pub(super) struct Args {
    /// Each file must also hold every solution, exactly once
    #[arg(short, long)]
    all: bool,
    /// Let a solution stand for its class: with --all, each file must hold one of each
    #[arg(long)]
    up_to_symmetry: bool,
    /// The time limit for each file [default: none, or 60s with --all]
    #[arg(long, value_name = "TIME", default_value_if("all", "true", "60s"), value_parser = typed::duration)]
    timeout: Option<Duration>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    problem: ProblemArgs,
    /// Files or folders with one placement or many, as people and programs write them; - is standard input
    #[arg(value_name = "FILE", required = true, help_heading = None::<&str>)]
    files: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        if self.problem.problem == Path::new("-") && self.files.contains(&self.problem.problem) {
            return Err(Failure::usage(
                "only one of the problem and the placement can be standard input",
            ));
        }
        let limit = listen_for_signals();
        let counting = limit.within(self.timeout);
        let problem = Arc::new(self.problem.load(&counting)?.0);
        let options = Options {
            threads: typed::all_cores(),
            ..Options::default()
        };
        let wanted = match self.all {
            true => Wanted::all(
                &problem,
                self.up_to_symmetry,
                &options,
                &counting.first_half(),
            ),
            false => Wanted {
                up_to_symmetry: self.up_to_symmetry,
                ..Wanted::default()
            },
        };
        let judge = |path: &Path| {
            let is_alone = self.files == [path];
            let (problem, limit) = (
                Arc::clone(&problem),
                if is_alone {
                    counting.clone()
                } else {
                    limit.within(self.timeout)
                },
            );
            read_within(path, &limit.clone(), move |source| {
                verify_against(&problem, source, wanted, &limit)
            })
        };
        let Some(path) = only_file(&self.files, self.format) else {
            return mark_all(&self.files, self.format, &limit, |path| {
                Submission::of(judge(path).as_ref())
            });
        };
        let verification = judge(path)?;

        if self.format == Format::Json {
            print_json(&verification)?
        } else {
            print(&verification.to_string())?
        }
        Ok(Status::at(&limit).map_or(verification.verdict().into(), Exit::from))
    }
}
