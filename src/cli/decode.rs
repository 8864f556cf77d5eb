//! `queens decode`

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json, say, stream};
use super::verify::{faults_as_json, faults_as_text};
use crate::analysis::decode::{self, Judged, Verdict};
use crate::formats::dimacs_reader;
use crate::formats::drawing::{self, LARGEST_DRAWN};
use crate::formats::solver_output::{self, SolverOutput};
use crate::formats::text::{Flaw, Source};
use crate::problem::Problem;
use crate::words::counted;

/// The largest board whose squares DIMACS can number.
const LARGEST_N: i64 = 46_340;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens export 8 | cadical | queens decode -
  queens decode result.txt --size 8
  queens decode result.txt --cnf puzzle.cnf    also checks given queens and blocks")]
pub(super) struct Args {
    /// What the solver printed; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The board size, where the output does not tell it
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=LARGEST_N))]
    size: Option<u32>,
    /// The formula that was solved. It tells the size, and its unit clauses the given queens and blocks
    #[arg(long, value_name = "FILE")]
    cnf: Option<PathBuf>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let source = Source::open(&self.file)?;
        let name = source.name().to_owned();
        let output = solver_output::read(source)?;
        let problem = self.problem(&output)?;
        if output.models.is_empty() {
            return self.without_boards(decode::without_models(&output).map_err(|flaw| flaw.in_file(&name))?);
        }
        let problem = problem.ok_or_else(|| {
            Flaw::general("the board size cannot be told from this; add --size N or --cnf FILE")
                .in_file(&name)
        })?;
        let boards = output.models.iter().map(|model| {
            model.queens(&crate::sat::Numbering::row_major(problem.n())).map_err(|flaw| flaw.in_file(&name))
        });
        let boards: Vec<_> = boards.try_collect()?;
        let judged = boards.into_iter().unique().map(|queens| Judged::new(&problem, queens)).collect_vec();
        if judged.len() < output.models.len() {
            say(
                "note",
                format!(
                    "the {} models make {}, since some differ only in helper variables",
                    output.models.len(),
                    counted(judged.len(), "board")
                ),
            );
        }

        let invalid = judged.iter().filter(|board| board.solution().is_none()).count();
        match self.format {
            TextOrJson::Json => print_json(json!({
                "verdict": if invalid == 0 { Verdict::Valid } else { Verdict::Invalid },
                "n": problem.n(),
                "solutions": judged.iter().filter_map(Judged::solution).collect_vec(),
                "invalid": judged.iter().filter(|board| board.solution().is_none()).map(faults_as_json).collect_vec(),
            }))?,
            TextOrJson::Text => stream(None, |out| {
                for (number, board) in (1..).zip(&judged) {
                    let Some(solution) = board.solution() else {
                        writeln!(out, "Board {number} is invalid.\n{}", faults_as_text(&problem, board))?;
                        continue;
                    };
                    let drawn = if problem.n() <= LARGEST_DRAWN {
                        drawing::plain(&problem, solution.columns())
                    } else {
                        String::new()
                    };
                    writeln!(
                        out,
                        "Board {number} is valid: [{}]\n{drawn}",
                        solution.columns().iter().format(",")
                    )?;
                }
                match invalid {
                    0 => writeln!(out, "{} verified.", counted(judged.len(), "board")),
                    _ => writeln!(out, "Invalid: {invalid} of {}.", counted(judged.len(), "board")),
                }
            })?,
        }
        Ok(if invalid == 0 { Exit::Answered } else { Exit::No })
    }

    /// `None` if nothing tells the size.
    fn problem(&self, output: &SolverOutput) -> Result<Option<Problem>, Failure> {
        let formula = self.cnf.as_deref().map(|path| dimacs_reader::read(Source::open(path)?)).transpose()?;
        let size = self.size.map(|n| n as usize);
        if let (Some(size), Some(stated)) = (size, formula.as_ref().and_then(|formula| formula.remarks.size))
            && size != stated
        {
            return Err(Failure::usage(format!(
                "--size is {size}, but the formula is of n = {stated}; leave --size out"
            )));
        }
        let told = || {
            formula
                .as_ref()
                .and_then(decode::size_of_formula)
                .or_else(|| decode::size_of(output.models.first()?))
        };
        let problem = size.or_else(told).map(|n| {
            formula.as_ref().map_or(Problem::new(n), |formula| decode::problem_of_formula(formula, n))
        });
        Ok(problem.transpose()?)
    }

    fn without_boards(&self, verdict: Verdict) -> Result<Exit, Failure> {
        let (text, exit) = match verdict {
            Verdict::Unsatisfiable => {
                ("Unsatisfiable: the solver says that there is no solution.\n", Exit::No)
            }
            _ => (
                "Unknown: the solver gave no answer, so there may or may not be a solution.\n",
                Exit::NoAnswer,
            ),
        };
        match self.format {
            TextOrJson::Json => {
                print_json(json!({ "verdict": verdict, "n": self.size, "solutions": [], "invalid": [] }))?
            }
            TextOrJson::Text => print(text)?,
        }
        Ok(exit)
    }
}
