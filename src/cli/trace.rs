//! `queens trace`

use std::path::PathBuf;

use super::arguments::{ModelArgs, PartArgs, note_idle_flags};
use super::exit::{Exit, Failure};
use super::output::{by_extension, say, stream, write_json};
use super::problems::ProblemArgs;
use crate::analysis::trace::{TraceError, Traces, trace};
use crate::engines::Engines;
use crate::search::{Error, Goal, Limit, Options, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens trace 4
  queens trace 8 --engine recursive,first-fail --output lesson.html
  queens trace 6 --inference alldifferent --variable mrv
  queens trace 5 --engine sat --all
  queens trace 6 --engine dpll,cdcl --output learning.html

A trace stops after 100000 steps for each engine at most, and says so. Boards go up to n = 64.")]
pub(super) struct Args {
    /// The engines, or a family (local, solvers); on a page they run side by side [default: recursive; under other rules, groups]
    #[arg(short, long = "engine", value_name = "A,B", value_delimiter = ',')]
    engines: Vec<String>,
    /// Go on past the first solution, to the end of the search
    #[arg(short, long)]
    all: bool,
    /// Seed the random choices
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The form of the trace [default: by the extension of --output, or else text]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line for each step
    Text,
    /// A list of events
    Json,
    /// One page that plays the search, and works offline
    #[value(alias = "htm")]
    Html,
}

impl Args {
    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        self.problem.spare(self.output.as_deref())?;
        let (problem, subject) = self.problem.load(&Limit::default())?;
        let goal = if self.all { Goal::All } else { Goal::First };
        let options = Options {
            seed: self.seed,
            strategy: self.parts.one()?,
            ..self.model.options(engines)?
        };
        let traces = trace(
            engines,
            &self.engines,
            &problem,
            goal,
            &options,
            &Limit::default(),
        )
        .map_err(|error| match error {
            TraceError::Engine(Error::Failed(_)) => Failure::new(Exit::Disagreement, error),
            _ => Failure::usage(error),
        })?;
        let traces = Traces {
            name: subject.problem,
            ..traces
        };
        traces.runs.iter().for_each(|trace| {
            engines
                .get(trace.engine)
                .into_iter()
                .for_each(|engine| note_idle_flags(&engine.about(), &options))
        });

        let output = self.output.as_deref();
        match self.format.or(by_extension(output)).unwrap_or(Format::Text) {
            Format::Text => stream(output, |out| write!(out, "{traces}"))?,
            Format::Json => stream(output, |out| write_json(out, &traces))?,
            Format::Html => {
                let page = traces.page()?;
                stream(output, |out| out.write_all(page.as_bytes()))?;
            }
        }
        if let Some(cut) = traces.runs.iter().find(|trace| trace.truncated) {
            say(
                "note",
                format!(
                    "the trace stops at its limit of {} steps; a smaller board shows a whole search",
                    cut.events.len()
                ),
            );
        }
        Ok(
            if traces
                .runs
                .iter()
                .any(|trace| trace.status == Status::GaveUp)
            {
                Exit::NoAnswer
            } else {
                Exit::Answered
            },
        )
    }
}
