//! The goal and the options for a run.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::strategy::Strategy;
use crate::problem::Problem;
use crate::problem::symmetry::Symmetries;
use crate::sat::{Cardinality, Choices, Encoding, Formula, Model};

/// What an engine should compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Goal {
    /// The number of solutions.
    Count,
    /// One solution, or proof that there is none.
    First,
    /// The solutions themselves, one after another.
    All,
}

impl Goal {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::First => "first",
            Self::All => "all",
        }
    }

    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::First => "show a solution",
            Self::All => "list more than one solution",
        }
    }
}

/// Settings for an engine. Start from the default and change fields.
#[derive(Clone, Debug)]
pub struct Options {
    /// How many threads an engine may use. The default is one.
    pub threads: NonZeroUsize,
    /// Seeds the engines that make random choices.
    pub seed: Option<u64>,
    /// The model of the SAT engines; `None` means `direct`.
    pub model: Option<Model>,
    /// The at-most-one encoding of the SAT engines; `None` means `pairwise`.
    pub encoding: Option<Encoding>,
    /// How the SAT engines encode bounds above one; `None` means `sequential`.
    pub cardinality: Option<Cardinality>,
    /// See [`Choices::rows_only`].
    pub rows_only: bool,
    /// See [`Choices::break_symmetry`]. Engines still report all solutions.
    pub break_symmetry: bool,
    /// The options of `csp` and `hill-climbing`.
    pub strategy: Strategy,
    /// Whether to collect [`Counters`](crate::search::Counters), which costs some time.
    pub stats: bool,
    /// Whether engines must not use symmetry. Engines that depend on symmetry do not support this.
    pub no_symmetry: bool,
    /// The most memory that `zdd` may take, in bytes. The default is 2 GB.
    pub max_memory: u64,
    /// A formula for the SAT engines to solve instead of our own.
    #[doc(hidden)]
    pub foreign_formula: Option<Formula>,
}

impl Default for Options {
    fn default() -> Self {
        let threads = NonZeroUsize::MIN;
        Self {
            threads,
            seed: None,
            model: None,
            encoding: None,
            cardinality: None,
            rows_only: false,
            break_symmetry: false,
            strategy: Strategy::default(),
            stats: false,
            no_symmetry: false,
            max_memory: 2_000_000_000,
            foreign_formula: None,
        }
    }
}

impl Options {
    #[doc(hidden)]
    pub fn choices(&self) -> Choices {
        let model = self.model.unwrap_or_default();
        let encoding = self.encoding.unwrap_or_default();
        Choices {
            model,
            encoding,
            cardinality: self.cardinality.unwrap_or_default(),
            rows_only: self.rows_only,
            break_symmetry: self.break_symmetry,
        }
    }

    /// Returns the formula that a SAT engine solves.
    pub(crate) fn formula(&self, problem: &Problem) -> Formula {
        self.foreign_formula
            .clone()
            .unwrap_or_else(|| Formula::of_open_squares(problem, self.choices()))
    }

    /// The symmetries that an engine may use.
    pub(crate) fn group(&self, problem: &Problem) -> Symmetries {
        if self.no_symmetry {
            Symmetries::trivial(problem.size())
        } else {
            Symmetries::of(problem)
        }
    }

    /// Whether any option is set that applies only to SAT engines.
    #[doc(hidden)]
    pub fn asks_for_sat(&self) -> bool {
        self.model.is_some()
            || self.encoding.is_some()
            || self.cardinality.is_some()
            || self.rows_only
            || self.break_symmetry
    }

    #[doc(hidden)]
    pub fn rng(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed.unwrap_or(1))
    }
}
