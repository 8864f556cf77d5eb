//! `queens verify`

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};

use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json};
use super::problems::ProblemArgs;
use crate::analysis::decode::Judged;
use crate::formats::text::Source;
use crate::formats::{drawing, placement};
use crate::problem::Problem;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens verify 8 board.txt
  echo 1 5 8 6 3 7 2 4 | queens verify 8 -
  echo a2 b4 c1 d3 | queens verify 4 -")]
pub(super) struct Args {
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    problem: ProblemArgs,
    /// A drawn board, a list of columns (from 0 or from 1), or chess squares; - is standard input
    #[arg(value_name = "FILE", help_heading = None::<&str>)]
    file: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        if self.file == Path::new("-") && self.problem.problem == self.file {
            return Err(Failure::usage("only one of the problem and the placement can be standard input"));
        }
        let (problem, _) = self.problem.load()?;
        let judged = Judged::new(&problem, placement::read(Source::open(&self.file)?, problem.n())?);
        match (self.format, judged.solution()) {
            (TextOrJson::Json, _) => print_json(faults_as_json(&judged))?,
            (TextOrJson::Text, Some(_)) => print("Valid: the placement solves the problem.\n")?,
            (TextOrJson::Text, None) => print(&format!("Invalid.\n{}", faults_as_text(&problem, &judged)))?,
        }
        Ok(if judged.solution().is_some() { Exit::Answered } else { Exit::No })
    }
}

pub(super) fn faults_as_json(judged: &Judged) -> Value {
    match judged {
        Judged::Valid(_) => json!({ "verdict": "valid", "conflicts": [] }),
        Judged::Invalid { faults, .. } => {
            let conflicts =
                faults.iter().map(|fault| json!({ "text": fault.to_string(), "queens": fault.queens() }));
            json!({ "verdict": "invalid", "conflicts": conflicts.collect_vec() })
        }
    }
}

/// The board with its guilty queens marked, and a line for each fault.
pub(super) fn faults_as_text(problem: &Problem, judged: &Judged) -> String {
    let Judged::Invalid { queens, faults } = judged else { return String::new() };
    let blamed = faults.iter().flat_map(|fault| fault.queens()).collect_vec();
    let more =
        if faults.len() == Judged::MOST_FAULTS { "There may be more; the list stops here.\n" } else { "" };
    format!(
        "{}{}{more}",
        drawing::numbered(problem, queens, &blamed),
        faults.iter().map(|fault| format!("{fault}\n")).join("")
    )
}
