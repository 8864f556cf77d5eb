//! `queens trace`

use std::fmt::Write;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::Context;
use super::arguments::ModelArgs;
use super::exit::{Exit, Failure};
use super::output::{json, say, stream};
use super::problems::ProblemArgs;
use crate::analysis::trace::{self, Event, LARGEST_N, MOST_EVENTS, Trace};
use crate::report::pages;
use crate::search::{Family, Goal, Options, Status};

const MOST_ENGINES: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens trace 4
  queens trace 8 --engine recursive,first-fail --output lesson.html
  queens trace 5 --engine sat --all

A trace stops after 100000 steps for each engine, and says so. Boards go up to n = 64.")]
pub(super) struct Args {
    /// The engines; on a page they run side by side
    #[arg(short, long = "engine", value_name = "A,B", value_delimiter = ',', default_value = "recursive")]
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

#[derive(Serialize)]
struct Document<'a> {
    problem: &'a str,
    n: usize,
    truncated: bool,
    limit: usize,
    engines: &'a [Trace],
    events: Vec<&'a Event>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, Failure> {
        let (problem, subject) = self.problem.load()?;
        if problem.n() > LARGEST_N || self.engines.len() > MOST_ENGINES {
            return Err(Failure::usage(format!(
                "a trace goes up to n = {LARGEST_N} and {MOST_ENGINES} engines; for more, `solve --stats` gives the totals"
            )));
        }
        let (goal, options) = (
            if self.all { Goal::All } else { Goal::First },
            Options { seed: self.seed, ..self.model.options() },
        );
        let mut traces = Vec::new();
        for name in self.engines.iter().unique() {
            if !context.engine(name)?.about().traces {
                let able = context
                    .engines
                    .iter()
                    .map(|engine| engine.about())
                    .filter(|about| about.traces)
                    .map(|about| about.name)
                    .join(", ");
                return Err(Failure::usage(format!(
                    "{name} has no single steps to show; choose from {able}"
                )));
            }
            let engine = context.engine_for(name, &problem, goal, &options)?;
            traces.push(trace::record(engine.as_ref(), &problem, goal, &options));
        }

        let truncated = traces.iter().any(|trace| trace.truncated);
        let by_extension = self
            .output
            .as_ref()
            .and_then(|path| clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok());
        let text = match self.format.or(by_extension).unwrap_or(Format::Text) {
            Format::Text => traces.iter().map(as_text).join("\n"),
            Format::Json => {
                let events = traces.iter().flat_map(|trace| &trace.events).collect();
                json(Document {
                    problem: &subject.problem,
                    n: problem.n(),
                    truncated,
                    limit: MOST_EVENTS,
                    engines: &traces,
                    events,
                })?
            }
            Format::Html => pages::trace(
                &if subject.is_size() { format!("n = {}", problem.n()) } else { subject.problem },
                &problem,
                &traces,
            )?,
        };
        stream(self.output.as_deref(), |out| out.write_all(text.as_bytes()))?;
        if truncated {
            say(
                "note",
                format!(
                    "the trace stops at its limit of {MOST_EVENTS} steps; a smaller board shows a whole search"
                ),
            );
        }
        Ok(if traces.iter().any(|trace| trace.status == Status::GaveUp) {
            Exit::NoAnswer
        } else {
            Exit::Answered
        })
    }
}

/// Steps are indented by the number of queens on the board, so that the text shows the tree.
fn as_text(trace: &Trace) -> String {
    let mut text = format!("{}: {}\n", trace.engine, trace.summary);
    let is_tree = trace.family != Family::Local;
    for (number, event) in (1..).zip(&trace.events) {
        let depth = if is_tree { event.depth.saturating_sub(usize::from(event.kind == "place")) } else { 0 };
        let _ = writeln!(text, "{number:>6}  {}{}", "  ".repeat(depth), event.text);
    }
    let _ = writeln!(text, "{}", trace.ending);
    if trace.counters.placements.is_some() {
        let _ = writeln!(text, "In all: {}.", trace.counters);
    }
    text
}
