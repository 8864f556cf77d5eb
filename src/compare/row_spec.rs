//! What a row of a comparison is to measure, in a form that can be sent to another process.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engines::{ChoiceError, ChoiceNames, Engines};
use crate::problem::{Problem, StoredProblem};
use crate::search::{Goal, Options, Strategy};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Runner {
    Engine(String),
    /// The command line of a solver, which gets our model.
    Solver(String),
    /// The command line of a program that solves the problem in its own way.
    Program(String),
}

impl Runner {
    pub(crate) fn name(&self) -> &str {
        let (Self::Engine(name) | Self::Solver(name) | Self::Program(name)) = self;
        name
    }

    pub(crate) fn is_ours(&self) -> bool {
        matches!(self, Self::Engine(_))
    }
}

/// A formula from an encoder that is a function of the caller, and has therefore already run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Encoded {
    pub(crate) clauses: Vec<Vec<i64>>,
    pub(crate) seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RowSpec {
    pub(crate) problem: StoredProblem,
    pub(crate) runner: Runner,
    /// The command line of a program whose CNF the runner solves.
    pub(crate) encoder: Option<String>,
    /// If this is set, `encoder` is only a name.
    pub(crate) encoded: Option<Encoded>,
    pub(crate) goal: Goal,
    pub(crate) timeout: Duration,
    threads: NonZeroUsize,
    seed: Option<u64>,
    choices: ChoiceNames,
    strategy: Strategy,
    no_symmetry: bool,
    max_memory: u64,
}

impl RowSpec {
    pub(super) fn new(
        problem: &Problem,
        runner: Runner,
        encoder: Option<String>,
        goal: Goal,
        timeout: Duration,
        options: &Options,
    ) -> Self {
        Self {
            problem: problem.parts().clone(),
            runner,
            encoder,
            encoded: None,
            goal,
            timeout,
            threads: options.threads,
            seed: options.seed,
            choices: ChoiceNames::of(options),
            strategy: options.strategy,
            no_symmetry: options.no_symmetry,
            max_memory: options.max_memory,
        }
    }

    pub(super) fn options(&self, engines: &Engines) -> Result<Options, ChoiceError> {
        let rest = Options {
            threads: self.threads,
            seed: self.seed,
            strategy: self.strategy,
            no_symmetry: self.no_symmetry,
            max_memory: self.max_memory,
            ..Options::default()
        };
        self.choices.applied_to(rest, engines)
    }
}

/// Asks for one sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SampleRequest {
    pub(crate) stats: bool,
    /// Whether this is a warm-up run, whose time counts only if it is long.
    pub(crate) is_warm_up: bool,
}
