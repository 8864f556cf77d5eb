//! `queens verify`

use std::path::{Path, PathBuf};

use std::time::Duration;

use super::exit::{Exit, Failure};
use super::gradebook::{Format, Problems, mark_all, only_file, roster};
use super::output::{print, print_json, say};
use super::problems::{self, ProblemArgs};
use crate::analysis::Verification;
use crate::analysis::verify::{Wanted, verify_against};
use crate::formats::text::InputError;
use crate::formats::typed;
use crate::host::files::{NOT_ANSWERS, read_within};
use crate::host::signals::listen_for_signals;
use crate::limit::Limit;
use crate::problem::Problem;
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

    /// In place of PROBLEM: a folder with a problem for each student. ada.txt is judged on the problem named ada
    #[arg(long = "problem", value_name = "DIR", help_heading = "Problem")]
    named_problem: Option<PathBuf>,
    /// Files or folders with one placement or many, as people and programs write them; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "named_problem", help_heading = None::<&str>)]
    files: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Failure> {
        if let Some(problem) = self.named_problem.take() {
            self.files
                .insert(0, std::mem::replace(&mut self.problem.problem, problem));
        }
        if self.problem.problem == Path::new("-") && self.files.contains(&self.problem.problem) {
            return Err(Failure::usage(
                "only one of the problem and the placement can be standard input",
            ));
        }
        let limit = listen_for_signals();
        let counting = limit.within(self.timeout);
        let word = self.problem.problem.as_path();
        if problems::size(word).is_none() && word.is_dir() {
            let roster = roster(
                &self.files,
                NOT_ANSWERS,
                Problems::InFolder(word, &self.problem.additions),
                &limit,
            )?;
            return mark_all(&roster, self.format, &limit, |entry| {
                let limit = limit.within(self.timeout);
                let judge = |problems: Vec<Problem>| {
                    judge(
                        &entry.file,
                        &problems[0],
                        self.wanted(&problems[0], &limit),
                        &limit,
                    )
                };
                Submission::of(entry.problems.clone().and_then(judge).as_ref())
            });
        }
        let problem = self.problem.load(&counting)?.0;
        let wanted = self.wanted(&problem, &counting);
        let Some(path) = only_file(&self.files, self.format) else {
            let roster = roster(&self.files, NOT_ANSWERS, Problems::Same(Vec::new()), &limit)?;
            return mark_all(&roster, self.format, &limit, |entry| {
                let path = entry.file.as_path();
                let is_alone = self.files == [path];
                let limit = if is_alone {
                    counting.clone()
                } else {
                    limit.within(self.timeout)
                };
                Submission::of(judge(path, &problem, wanted, &limit).as_ref())
            });
        };
        let verification = judge(path, &problem, wanted, &counting)?;
        if self.format == Format::Json {
            print_json(&verification)?
        } else {
            print(&verification.to_string())?
        }
        Ok(Status::at(&limit).map_or(verification.verdict().into(), Exit::from))
    }

    fn wanted(&self, problem: &Problem, limit: &Limit) -> Wanted {
        if !self.all {
            return Wanted {
                up_to_symmetry: self.up_to_symmetry,
                ..Wanted::default()
            };
        }
        let options = Options {
            threads: typed::all_cores(),
            ..Options::default()
        };
        Wanted::all(problem, self.up_to_symmetry, &options, &limit.first_half())
    }
}

fn judge(
    path: &Path,
    problem: &Problem,
    wanted: Wanted,
    limit: &Limit,
) -> Result<Verification, InputError> {
    let (problem, own_limit) = (problem.clone(), limit.clone());
    let verification = read_within(path, limit, move |source| {
        verify_against(&problem, source, wanted, &own_limit)
    })?;
    verification
        .notes
        .iter()
        .for_each(|note| say("note", format!("{}: {note}", verification.file)));
    Ok(verification)
}
