//! `queens export`

use std::io::IsTerminal;
use std::path::PathBuf;

use super::arguments::ModelArgs;
use super::exit::{Exit, Failure};
use super::output::{by_extension, file_path, say, stream};
use super::problems::ProblemArgs;
use super::status_line::StatusLine;
use crate::engines::Engines;
use crate::formats::dimacs_writer::{Comments, Projection};
use crate::formats::minizinc;
use crate::host::files::extension_among;
use crate::limit::Limit;
use crate::report::figures::grouped;
use crate::sat::{Choices, Formula};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens export 8 --output queens8.cnf
  queens export 50 --encoding sequential | cadical | queens decode -
  queens export 8 --encoding binary --projection show    for a model counter
  queens export 8 --format minizinc")]
pub(super) struct Args {
    /// The kind of model [default: dimacs, or minizinc if --output ends in .mzn]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to declare the board's variables, for programs that count models [default: none, or all where a
    /// board does not fix the helpers]
    #[arg(long, value_name = "HOW", ignore_case = true)]
    projection: Option<Declaration>,
    /// Name each group of clauses just above it; Sat4j and GLPK refuse that
    #[arg(long)]
    annotate: bool,
    /// Give only the open squares a variable; comments hold the numbering
    #[arg(long)]
    compact: bool,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Declaration {
    /// Every solver reads this
    None,
    /// `c ind`: CryptoMiniSat, ApproxMC
    Ind,
    /// `c t pmc` and `c p show`: Ganak, d4
    Show,
    /// `c project`: clasp
    Clasp,
    /// All three lines: clasp and CryptoMiniSat 5.11.4
    All,
}

/// A file with one of these extensions is expected to hold something that is not DIMACS.
const OTHER_FORMATS: &str = "7z aag aig asp bz2 csv drat dzn eprime fzn gz htm html ipynb jpg json lp md mps \
    opb param pb pdf pl png py smt smt2 svg tex tsv wcnf xlsx xml xz yaml zip zst";

impl Args {
    fn format(&self) -> Result<Format, Failure> {
        let output = self.output.as_deref();
        match (
            self.format.or(by_extension(output)),
            output.and_then(|path| extension_among(path, OTHER_FORMATS)),
        ) {
            (None, Some(extension)) => Err(Failure::usage(format!(
                "export writes no .{extension} files; end the name in .cnf or .mzn, or add --format dimacs to keep it"
            ))),
            (format, _) => Ok(format.unwrap_or(Format::Dimacs)),
        }
    }

    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        self.problem.spare(self.output.as_deref())?;
        let (format, (problem, _)) = (self.format()?, self.problem.load(&Limit::default())?);
        let (choices, output) = (self.model.options(engines)?.choices(), self.output.as_deref());
        if let Some(fault) = problem.contradiction() {
            say("note", format!("the model has no solution: {}", fault.as_given()));
        }
        if format == Format::Minizinc {
            if self.projection.is_some()
                || self.annotate
                || self.compact
                || (Choices { break_symmetry: false, ..choices }) != Choices::default()
            {
                say(
                    "note",
                    "of the flags for a CNF, only --break-symmetry does anything to a MiniZinc model",
                );
            }
            stream(output, |out| minizinc::write(out, &problem, choices.break_symmetry))?;
            return Ok(Exit::Answered);
        }

        let model = Formula::within_limits(&problem, choices, self.compact, self.force)?;
        if self.projection.is_none() && !model.helpers_are_determined() && std::io::stderr().is_terminal() {
            say(
                "note",
                "the board's variables are declared for counting, in lines that Sat4j, GLPK and newer model counters refuse; --projection none, ind or show suits those",
            );
        }
        let projection = self.projection.map(|declaration| match declaration {
            Declaration::None => Projection::None,
            Declaration::Ind => Projection::Ind,
            Declaration::Show => Projection::Show,
            Declaration::Clasp => Projection::Clasp,
            Declaration::All => Projection::All,
        });
        let clauses = model.size().clauses;
        let status_line = StatusLine::new(
            clauses > 10_000_000 && (file_path(output).is_some() || !std::io::stdout().is_terminal()),
        );
        status_line.keep_showing(format!("writing {} clauses", grouped(clauses)));
        stream(output, |out| model.write_dimacs(out, Comments { projection, annotate: self.annotate }))?;
        Ok(Exit::Answered)
    }
}
