//! Running an engine, and what comes of it.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::Limit;
use super::run::{Flow, Monitor, Notes};
use super::{Engine, Goal, Options, Run, Stop, refusal};
use crate::problem::{Problem, Solution, Square};
use crate::vector::Backend;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Complete,
    Timeout,
    Interrupted,
    GaveUp,
    Skipped,
    Unsupported,
    Failed,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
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
pub(crate) struct Outcome {
    pub(crate) status: Status,
    pub(crate) reason: Option<String>,
    /// Exact if the status is `Complete`, else a lower bound.
    pub(crate) count: u64,
    pub(crate) notes: Notes,
}

impl Monitor {
    /// The outcome if the run ended now.
    pub(crate) fn outcome(&self, status: Status, reason: Option<String>) -> Outcome {
        Outcome { status, reason, count: self.found.load(Relaxed), notes: self.notes().clone() }
    }
}

impl Run<'_> {
    /// Runs the engine to its end, unless it declines.
    pub(crate) fn execute(&self, engine: &dyn Engine) -> Outcome {
        self.execute_as(engine, || engine.search(self.problem, self))
    }

    /// As [`Self::execute`], with `work` in place of the engine's own search.
    pub(crate) fn execute_as(&self, engine: &dyn Engine, work: impl FnOnce() -> Flow) -> Outcome {
        self.monitor.notes().engine = Some(engine.about());
        if self.problem.contradiction().is_some() {
            return self.monitor.outcome(Status::Complete, None);
        }
        if let Some(reason) = refusal(engine, self.problem, self.goal, self.options) {
            return self.monitor.outcome(Status::Unsupported, Some(reason));
        }
        let flow = work();
        let verdict = self.monitor.notes().verdict.clone();
        let (status, reason) = verdict.unwrap_or_else(|| match flow {
            Ok(()) => (Status::Complete, None),
            Err(_) => (self.monitor.limit.reached().unwrap_or(Status::Interrupted), None),
        });
        self.monitor.outcome(status, reason)
    }
}

/// Why [`count`] or [`solve`] has no answer. Each variant holds a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine does not take this job.
    #[error("{0}")]
    Unsupported(String),
    /// The engine cannot tell whether there is a solution.
    #[error("{0}")]
    GaveUp(String),
    /// The engine could not run, or returned a board that is not a solution.
    #[error("{0}")]
    Failed(String),
}

impl Outcome {
    fn into_count(self) -> Result<u64, Error> {
        let reason = self.reason.unwrap_or_else(|| "the engine stopped early".to_owned());
        match self.status {
            Status::Complete => Ok(self.count),
            Status::Unsupported => Err(Error::Unsupported(reason)),
            Status::GaveUp => Err(Error::GaveUp(reason)),
            _ => Err(Error::Failed(reason)),
        }
    }
}

fn backend() -> Result<Backend, Error> {
    Backend::chosen().map_err(|error| Error::Failed(error.to_string()))
}

/// Counts the problem's solutions.
pub fn count(engine: &dyn Engine, problem: &Problem, options: &Options) -> Result<u64, Error> {
    Run::new(problem, options, backend()?, &Monitor::default()).execute(engine).into_count()
}

/// Passes validated solutions to `each`, and returns how many there were.
///
/// With [`Goal::First`] there is at most one. With [`Goal::All`] they come until `each` breaks. With
/// [`Goal::Count`] they are only counted.
pub fn solve(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
    mut each: impl FnMut(Solution) -> ControlFlow<()> + Send,
) -> Result<u64, Error> {
    if goal == Goal::Count {
        return count(engine, problem, options);
    }
    let mut fault = None;
    let listener = Mutex::new(|queens: Vec<Square>| {
        let solution = Solution::new(problem, &queens).map_err(|found| fault = Some(found));
        if solution.is_ok_and(|solution| each(solution).is_continue()) { Ok(()) } else { Err(Stop(())) }
    });
    let monitor = Monitor::default();
    let outcome = Run::new(problem, options, backend()?, &monitor).listening(goal, &listener).execute(engine);
    match fault {
        Some(fault) => {
            Err(Error::Failed(format!("{} returned an invalid board: {fault}", engine.about().name)))
        }
        None => outcome.into_count(),
    }
}

/// What a search for one solution came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes(Solution),
    No,
    Unknown,
}

/// Looks for one solution within a limit: the question that the analyses ask over and over.
pub(crate) fn find_one(engine: &dyn Engine, problem: &Problem, options: &Options, limit: &Limit) -> Answer {
    let Ok(backend) = Backend::chosen() else { return Answer::Unknown };
    let mut found = None;
    let listener = Mutex::new(|queens: Vec<Square>| {
        found = Some(Solution::new(problem, &queens));
        Ok(())
    });
    let monitor = Monitor::new(limit.clone());
    let outcome =
        Run::new(problem, options, backend, &monitor).listening(Goal::First, &listener).execute(engine);
    match found {
        Some(Ok(solution)) => Answer::Yes(solution),
        None if outcome.status == Status::Complete => Answer::No,
        _ => Answer::Unknown,
    }
}
