//! The result of running an engine.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::counters::Counters;
use super::identity::Identity;
use crate::count::Count;
use crate::limit::Limit;
use crate::problem::{Solution, Violation};
use crate::sat::{Model, Size};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The answer is exact.
    Complete,
    /// The time ran out.
    Timeout,
    /// The run was cancelled.
    Interrupted,
    /// The engine cannot tell whether there is a solution.
    GaveUp,
    /// A comparison skipped the run, because a smaller board had timed out.
    Skipped,
    /// The engine does not support this job.
    Unsupported,
    /// The engine could not run, or its answer was wrong.
    Failed,
}

impl Status {
    /// Returns the status of work that this limit has stopped, or `None` if the limit is not
    /// reached.
    #[doc(hidden)]
    pub fn at(limit: &Limit) -> Option<Self> {
        limit.is_reached().then(|| {
            if limit.is_cancelled() {
                Self::Interrupted
            } else {
                Self::Timeout
            }
        })
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Timeout => "timeout",
            Self::Interrupted => "interrupted",
            Self::GaveUp => "gave-up",
            Self::Skipped => "skipped",
            Self::Unsupported => "unsupported",
            Self::Failed => "failed",
        }
    }
}

#[derive(Clone, Debug)]
pub struct EndStatus {
    pub status: Status,
    pub reason: Option<String>,
    /// Whether the engine claimed something false.
    pub is_wrong: bool,
}

impl EndStatus {
    pub fn because(status: Status, reason: impl ToString) -> Self {
        Self {
            reason: Some(reason.to_string()),
            ..status.into()
        }
    }

    pub(crate) fn invalid_board(violation: &Violation) -> Self {
        Self::wrong(format!("it returned an invalid board: {violation}"))
    }

    pub(crate) fn wrong(reason: impl ToString) -> Self {
        Self {
            is_wrong: true,
            ..Self::because(Status::Failed, reason)
        }
    }
}

impl From<Status> for EndStatus {
    fn from(status: Status) -> Self {
        Self {
            status,
            reason: None,
            is_wrong: false,
        }
    }
}

/// What an engine reports besides solutions.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// The engine that does the work. For `auto`, it is the engine that `auto` chose.
    pub engine: Option<Identity>,
    /// The model, if `auto` chose one.
    pub model: Option<Model>,
    pub counters: Counters,
    /// The number of board variables, and the rest of the formula's size.
    pub formula: Option<(usize, Size)>,
    pub encode_time: Duration,
    pub pieces: Pieces,
    /// Under an objective, the best placement so far.
    pub(crate) best: Option<Solution>,
    /// The count, if it does not fit in 64 bits.
    pub(crate) large_count: Option<Count>,
    pub breakdown: Option<Breakdown>,
    pub layers: Option<LayerProgress>,
}

/// A count, broken down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Breakdown {
    /// Each number of pieces that some solution has, ascending, with the number of those solutions.
    ByPieces(Vec<CountOfPieces>),
    /// For each square, row by row, the number of solutions with a piece there.
    BySquare(Vec<Vec<Count>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CountOfPieces {
    pub pieces: usize,
    pub count: Count,
}

/// How far a count by layers has got. It prints as the end of a sentence.
#[derive(Clone, Copy, Debug)]
pub struct LayerProgress {
    pub decided: usize,
    pub squares: usize,
    pub widest: u64,
}

impl fmt::Display for LayerProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "after {} of {} squares, with {} states in the widest layer",
            self.decided, self.squares, self.widest
        )
    }
}

/// The result of [`Job::run`](crate::search::Job::run).
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome {
    #[doc(hidden)]
    pub ending: EndStatus,
    pub found: u64,
    pub solution: Option<Solution>,
    pub time: Duration,
    #[doc(hidden)]
    pub notes: Notes,
}

impl Outcome {
    /// How the run ended.
    pub fn status(&self) -> Status {
        self.ending.status
    }

    /// The number of solutions, or why it is not known. For
    /// [`Goal::First`](crate::search::Goal::First) it is 0 or 1. If it does not fit in 64 bits, the
    /// error is [`Error::TooLarge`].
    pub fn count(&self) -> Result<u64, Error> {
        let count = self.count_exact()?;
        count.to_u64().ok_or_else(|| {
            Error::TooLarge(format!(
                "the count {count} does not fit in 64 bits; use count_exact"
            ))
        })
    }

    /// The solutions that were found, however the run ended, and however many they are.
    #[doc(hidden)]
    pub fn found_exact(&self) -> Count {
        self.notes
            .large_count
            .clone()
            .unwrap_or_else(|| self.found.into())
    }

    /// Like [`Self::count`], for a number of any size.
    pub fn count_exact(&self) -> Result<Count, Error> {
        let reason = |otherwise: &str| {
            self.ending
                .reason
                .as_deref()
                .unwrap_or(otherwise)
                .to_owned()
        };
        Err(match self.status() {
            Status::Complete => return Ok(self.found_exact()),
            Status::Timeout => Error::Stopped(reason("time ran out")),
            Status::Interrupted | Status::Skipped => {
                Error::Stopped(reason("the search was cancelled"))
            }
            Status::Unsupported => {
                Error::Unsupported(reason("the engine does not support this problem"))
            }
            Status::GaveUp => Error::GaveUp(reason("the engine gave up")),
            Status::Failed => Error::Failed(reason("the engine failed")),
        })
    }

    /// How many solutions were found, however the run ended.
    pub fn lower_bound(&self) -> u64 {
        self.found
    }

    /// For [`Goal::First`](crate::search::Goal::First), the solution.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// The number of pieces in each solution, if the rules make that number the same for all
    /// solutions. Under an objective it is the best number that was found. That is the optimum once
    /// it equals [`Self::bound`].
    pub fn pieces(&self) -> Option<usize> {
        let Pieces { pieces, bound } = self.notes.pieces;
        pieces.filter(|_| self.found > 0 || bound.is_some())
    }

    /// Under an objective, the best placement that was found, however the run ended.
    pub fn best(&self) -> Option<&Solution> {
        self.notes.best.as_ref()
    }

    /// Under an objective, the best number of pieces that may still be possible.
    pub fn bound(&self) -> Option<usize> {
        self.notes.pieces.bound
    }

    /// The engine that did the work: for `auto`, the one that it chose.
    pub fn engine(&self) -> Option<&'static str> {
        self.notes.engine.map(|engine| engine.name)
    }

    /// The search's counters, if [`Options::stats`](crate::search::Options::stats) was set.
    pub fn counters(&self) -> Counters {
        self.notes.counters
    }

    /// How long the engine ran.
    pub fn time(&self) -> Duration {
        self.time
    }
}

/// Why a run has no answer. Each variant holds a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine does not support this job.
    #[error("{0}")]
    Unsupported(String),
    /// The engine cannot tell whether there is a solution.
    #[error("{0}")]
    GaveUp(String),
    /// The engine could not run, or returned a board that is not a solution.
    #[error("{0}")]
    Failed(String),
    /// The count is known, but does not fit in 64 bits. [`Outcome::count_exact`] returns it.
    #[error("{0}")]
    TooLarge(String),
    /// The [`Limit`] was reached.
    #[error("{0}")]
    Stopped(String),
}

/// What is known about the number of pieces in each solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pieces {
    /// Under an objective, the best number that was found.
    pub pieces: Option<usize>,
    /// Under an objective, the best number that may still be possible.
    pub bound: Option<usize>,
}
