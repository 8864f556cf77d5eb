//! `queens solve`

mod printer;

use std::io::IsTerminal;
use std::num::NonZeroU64;
use std::sync::{Arc, Mutex};

use super::Context;
use super::arguments::{EngineArgs, ModelArgs};
use super::exit::{Exit, Failure};
use super::problems::ProblemArgs;
use super::supervise::{StatusLine, listen_for_signals, supervise};
use crate::compare::Record;
use crate::compare::protocol::Sample;
use crate::search::{Goal, Job, Limit, Monitor, Status, lock};
use printer::{Format, Printer};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens solve 8
  queens solve 8 --unique                      the 12 classes, each with its size
  queens solve 12 --all --format lines | head
  queens solve 8 --engine board --queen 2,1 --stats
  queens solve 1000000 --engine min-conflicts > million.txt")]
pub(super) struct Args {
    /// Show every solution
    #[arg(short, long)]
    all: bool,
    /// Show at most K solutions
    #[arg(short, long, value_name = "K")]
    limit: Option<NonZeroU64>,
    /// Show one solution of each symmetry class, with the size of the class
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// Seed the random choices; with it `auto` finds a random solution of a plain board
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The form of the solutions
    #[arg(short, long, default_value = "boards", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, Failure> {
        let (problem, subject) = self.problem.load()?;
        let most = self.limit.map_or(if self.all || self.unique { u64::MAX } else { 1 }, NonZeroU64::get);
        let goal = if most == 1 { Goal::First } else { Goal::All };
        let mut options = self.engine.options(&self.model);
        options.seed = self.seed;
        let engine = context.engine_for(&self.engine.engine, &problem, goal, &options)?;

        let problem = Arc::new(problem);
        let printer =
            Arc::new(Mutex::new(Printer::new(Arc::clone(&problem), self.format, most, self.unique)?));
        let limit = listen_for_signals().within(self.engine.timeout);
        let work = {
            let (printer, options) = (Arc::clone(&printer), options.clone());
            move |monitor: &Monitor, limit: &Limit| {
                let job = Job::new(&problem).goal(goal).options(&options).limit(limit).supervised(monitor);
                job.on_solution(|solution| match lock(&printer).show(&Vec::from_iter(solution.queens())) {
                    Ok(()) => std::ops::ControlFlow::Continue(()),
                    Err(_) => std::ops::ControlFlow::Break(()),
                })
                .run(engine.as_ref())
            }
        };
        // A stream of boards on the terminal is progress enough.
        let status_line = StatusLine::new(goal == Goal::First || !std::io::stdout().is_terminal());
        let flush = || printer.try_lock().map_or(Ok(()), |mut printer| printer.flush());
        let outcome = supervise(&limit, status_line, work, flush)?;

        let mut record =
            Record::of_one_run(subject, &self.engine.engine, goal, &options, Sample::of(outcome, &options));
        lock(&printer).finish(&mut record)?;
        let shown = record.count.unwrap_or_default();
        let so_far = if shown == 0 {
            "before any solution was found".to_owned()
        } else {
            format!("after {shown} solutions; there may be more")
        };
        match (record.status, record.reason) {
            (Status::Complete, _) => Ok(if shown == 0 { Exit::No } else { Exit::Answered }),
            (_, Some(reason)) if record.wrong_answer => {
                Err(Failure::new(Exit::Disagreement, format!("{}: {reason}", record.engine)))
            }
            (status, Some(reason)) => {
                Err(Failure::new(status.into(), format!("{}: {reason}", record.engine)))
            }
            (Status::Timeout, None) => Err(Failure::new(Exit::NoAnswer, format!("time ran out {so_far}"))),
            (status, None) => Err(Failure::new(status.into(), format!("interrupted {so_far}"))),
        }
    }
}
