//! `queens export`

use std::io::IsTerminal;
use std::path::PathBuf;

use super::arguments::ModelArgs;
use super::exit::{Exit, Failure};
use super::output::{by_extension, file_path, say, stream};
use super::problems::ProblemArgs;
use super::status_line::StatusLine;
use crate::engines::Engines;
use crate::formats::minizinc;
use crate::report::figures::grouped;
use crate::sat::Formula;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens export 8 --output queens8.cnf
  queens export 50 --encoding sequential | cadical | queens decode -
  queens export 8 --format minizinc")]
pub(super) struct Args {
    /// The kind of model [default: dimacs, or minizinc if --output ends in .mzn]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a CNF even if it has over 100 million clauses
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Clauses, for SAT solvers and model counters
    #[value(alias = "cnf")]
    Dimacs,
    /// Three `alldifferent` constraints
    #[value(alias = "mzn")]
    Minizinc,
}

impl Args {
    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        let (problem, _) = self.problem.load()?;
        let (choices, output) = (self.model.options(engines)?.choices(), self.output.as_deref());
        if let Some(fault) = problem.contradiction() {
            say("note", format!("the model has no solution: {}", fault.as_given()));
        }
        if self.format.or(by_extension(output)) == Some(Format::Minizinc) {
            stream(output, |out| minizinc::write(out, &problem, choices.break_symmetry))?;
            return Ok(Exit::Answered);
        }

        let model = Formula::within_limits(&problem, choices, self.force)?;
        let clauses = model.size().clauses;
        let status_line = StatusLine::new(
            clauses > 10_000_000 && (file_path(output).is_some() || !std::io::stdout().is_terminal()),
        );
        status_line.keep_showing(format!("writing {} clauses", grouped(clauses)));
        stream(output, |out| model.write_dimacs(out))?;
        Ok(Exit::Answered)
    }
}
