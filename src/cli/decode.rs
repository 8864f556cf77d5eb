//! `queens decode`

use std::path::PathBuf;
use std::time::Duration;

use super::clues::ClueArgs;
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print_json, say, stream};
use crate::analysis::decode;
use crate::analysis::identify::likely_size;
use crate::formats::text::Source;
use crate::formats::{Dimacs, solver_output};
use crate::limit::Limit;

/// For finding the formula's numbering.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens export 8 | cadical | queens decode -
  queens decode result.txt --size 8
  queens decode result.txt --cnf mine.cnf      finds the numbering, and checks the model")]
pub(super) struct Args {
    /// What the solver printed; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The formula that was solved. It tells the numbering, and its unit clauses the given queens and blocks
    #[arg(long, value_name = "FILE")]
    cnf: Option<PathBuf>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    clues: ClueArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        // The output is read first, so that the time of a solver at the other end of a pipe is not counted.
        let (clues, output) = (
            self.clues.load(&Limit::default())?,
            solver_output::read(Source::open(&self.file)?)?,
        );
        let formula = self
            .cnf
            .as_ref()
            .map(|path| Dimacs::read(Source::open(path)?))
            .transpose()?;
        let limit = Limit::default().within(PATIENCE);
        let clues = self
            .clues
            .complete(&clues, || likely_size(formula.as_ref()?, &clues, &limit))?;
        let decoding = decode::of_output(&output, formula.as_ref(), &clues, &limit)?;
        decoding
            .repeats()
            .into_iter()
            .for_each(|remark| say("note", remark));
        match self.format {
            TextOrJson::Json => print_json(&decoding)?,
            TextOrJson::Text => stream(None, |out| write!(out, "{decoding}"))?,
        }
        Ok(decoding.verdict().into())
    }
}
