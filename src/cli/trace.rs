//! `queens trace`

use std::path::PathBuf;

use super::exit::Exit;
use super::output::{by_extension, spare, stream, write_json};
use crate::commands::{CommandError, Context, trace};
use crate::search::Status;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens trace 4
  queens trace 8 --engine recursive,first-fail --output lesson.html
  queens trace 6 --inference alldifferent --variable mrv
  queens trace 5 --engine sat --all
  queens trace 6 --engine dpll,cdcl --output learning.html

A trace stops after 100000 steps for each engine at most, and says so. Boards go up to n = 64.")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: trace::Request,
    /// The output format [default: from the name of --output, or else text]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let output = self.output.as_deref();
        spare(output, self.request.problem.files())?;
        let traces = trace::run(&self.request, context)?;
        match self.format.or(by_extension(output)).unwrap_or(Format::Text) {
            Format::Text => stream(output, |out| write!(out, "{traces}"))?,
            Format::Json => stream(output, |out| write_json(out, &traces))?,
            Format::Html => {
                let page = traces.page()?;
                stream(output, |out| out.write_all(page.as_bytes()))?;
            }
        }
        let gave_up = traces
            .runs
            .iter()
            .any(|trace| trace.status == Status::GaveUp);
        Ok(if gave_up {
            Exit::NoAnswer
        } else {
            Exit::Answered
        })
    }
}
