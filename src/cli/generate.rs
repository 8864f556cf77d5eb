//! `queens generate`

use std::path::PathBuf;

use super::exit::{Exit, Failure};
use super::output::stream;
use crate::analysis::generate::{Instance, Kind};
use crate::formats::param;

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

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let Self { kind, n, seed, .. } = self;
        if !(1..=kind.largest_n()).contains(&n) {
            return Err(Failure::usage(format!(
                "N must be from 1 to {} for this kind of problem",
                kind.largest_n()
            )));
        }
        let count = self.count.unwrap_or_else(|| kind.hardest(n));
        if count > kind.most(n) {
            return Err(Failure::usage(format!("--count can be {} at most on this board", kind.most(n))));
        }
        let instance = kind.generate(n, count, &mut fastrand::Rng::with_seed(seed));
        let instance = instance.ok_or_else(|| {
            Failure::usage(format!(
                "random queens run out of safe squares before there are {count}; lower --count"
            ))
        })?;
        stream(self.output.as_deref(), |out| match &instance {
            Instance::Blocked(blocks) => param::write_blocked(out, n, blocks),
            Instance::Completion(queens) => param::write_completion(out, n, queens),
            Instance::Diagonals(diagonals) => param::write_diagonals(out, n, diagonals),
        })?;
        Ok(Exit::Answered)
    }
}
