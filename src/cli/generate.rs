//! `queens generate`

use std::path::PathBuf;

use super::exit::{Exit, Failure};
use super::output::stream;
use crate::analysis;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens generate blocked 28 --seed 7 --output blocked.param
  queens generate diagonals 20 | queens solve -
  queens generate completion 50 --count 20")]
pub(super) struct Args {
    /// What the problem is made of
    #[arg(value_name = "KIND", ignore_case = true)]
    kind: Kind,
    /// The board size
    #[arg(value_name = "N")]
    n: usize,
    /// How many blocks, queens or diagonals [default: so many that about half of the problems are solvable]
    #[arg(short, long, value_name = "K")]
    count: Option<usize>,
    /// The same seed gives the same problem
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// Blocked squares
    Blocked,
    /// Given queens that do not attack each other
    Completion,
    /// Excluded diagonals
    Diagonals,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let kind = match self.kind {
            Kind::Blocked => analysis::Kind::Blocked,
            Kind::Completion => analysis::Kind::Completion,
            Kind::Diagonals => analysis::Kind::Diagonals,
        };
        let instance = analysis::generate(kind, self.n, self.count, self.seed).map_err(Failure::usage)?;
        stream(self.output.as_deref(), |out| write!(out, "{instance}"))?;
        Ok(Exit::Answered)
    }
}
