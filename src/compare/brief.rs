//! What a row of a comparison is to measure, in a form that can be sent to another process.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engines::Engines;
use crate::problem::{Parts, Problem};

use crate::search::{Goal, Options};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Runner {
    Engine(String),
    /// Another program's command line.
    Solver(String),
}

impl Runner {
    pub(crate) fn name(&self) -> &str {
        let (Self::Engine(name) | Self::Solver(name)) = self;
        name
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Brief {
    pub(crate) problem: Parts,
    pub(crate) runner: Runner,
    pub(crate) goal: Goal,
    pub(crate) timeout: Duration,
    threads: NonZeroUsize,
    seed: Option<u64>,
    model: Option<String>,
    encoding: Option<String>,
    rows_only: bool,
    break_symmetry: bool,
}

impl Brief {
    pub(super) fn new(
        problem: &Problem,
        runner: Runner,
        goal: Goal,
        timeout: Duration,
        options: &Options,
    ) -> Self {
        let &Options { threads, seed, model, encoding, rows_only, break_symmetry, .. } = options;
        let (problem, encoding) =
            (problem.parts().clone(), encoding.map(|encoding| encoding.name().to_owned()));
        let model = model.map(|model| model.name().to_owned());
        Self { problem, runner, goal, timeout, threads, seed, model, encoding, rows_only, break_symmetry }
    }

    pub(super) fn options(&self, engines: &Engines) -> Result<Options, Box<dyn std::error::Error>> {
        let &Self { threads, seed, rows_only, break_symmetry, .. } = self;
        let encoding = self.encoding.as_ref().map(|name| engines.encoding(name)).transpose()?;
        let model = self.model.as_deref().map(str::parse).transpose()?;
        Ok(Options { threads, seed, model, encoding, rows_only, break_symmetry, stats: false })
    }
}

/// Asks for one sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) stats: bool,
}
