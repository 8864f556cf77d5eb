//! An engine's search under a supervisor, as `count` and `solve` run it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use web_time::Instant;

use super::context::{Context, Progress, SearchProgress};
use super::error::{CommandError, ErrorKind};
use super::supervisor::{Poll, Runtime, Supervisor};
use crate::compare::Record;
use crate::problem::{Problem, Solution};
use crate::search::{EndStatus, Goal, Job, Monitor, Outcome, Status};

/// A search that is under way. Dropping it stops the engine.
pub(super) struct Search {
    supervisor: Supervisor<Outcome>,
    /// Holds what the engine has found so far, even while the engine is stuck.
    monitor: Arc<Monitor>,
    context: Context,
    started: Instant,
}

impl Search {
    /// Starts a search for up to `max_solutions`. `work` gets the job, adds its options, and runs
    /// it.
    pub(super) fn start(
        problem: Arc<Problem>,
        goal: Goal,
        max_solutions: u64,
        context: &Context,
        work: impl FnOnce(Job<'_>) -> Outcome + Send + 'static,
    ) -> Self {
        let monitor = Arc::new(Monitor::default());
        let started = Instant::now();
        let shared_monitor = Arc::clone(&monitor);
        let limit = context.limit.clone();
        let may_overrun = context.runtime == Runtime::Process;
        let supervisor = Supervisor::start(context.runtime, Duration::ZERO, move |outbox| {
            let mut job = Job::new(&problem)
                .goal(goal)
                .limit(&limit)
                .monitored(&shared_monitor, may_overrun);
            let mut found = 0;
            if goal == Goal::All {
                job = job.on_solution(move |solution| {
                    outbox.post(solution);
                    found += 1;
                    if found < max_solutions {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                });
            }
            work(job)
        });
        Self {
            supervisor,
            monitor,
            context: context.clone(),
            started,
        }
    }

    /// Waits briefly, and shows the progress. Returns the new solutions, and at the end the
    /// outcome.
    pub(super) fn poll(&mut self) -> (Vec<Solution>, Option<Outcome>) {
        let stopped = Status::at(&self.context.limit);
        let (mut solutions, state) = self.supervisor.poll(stopped.is_some());
        let mut outcome = match state {
            Poll::Running => None,
            Poll::Ended(Ok(outcome)) => Some(outcome),
            Poll::Ended(Err(_)) => {
                Some(self.outcome(EndStatus::because(Status::Failed, "the engine crashed")))
            }
            Poll::Overdue => stopped.map(|status| self.outcome(status.into())),
        };
        match &mut outcome {
            Some(outcome) => solutions.extend(outcome.solution.take()),
            None => self.context.progress(Progress::Search(&self.progress())),
        }
        (solutions, outcome)
    }

    /// Waits for the outcome, and calls `tick` many times a second until then.
    pub(super) fn finish(
        mut self,
        mut tick: impl FnMut() -> Result<(), CommandError>,
    ) -> Result<Outcome, CommandError> {
        loop {
            if let (_, Some(outcome)) = self.poll() {
                return Ok(outcome);
            }
            tick()?;
        }
    }

    /// The outcome if the search ended now, in this way.
    pub(super) fn outcome(&self, ending: EndStatus) -> Outcome {
        self.monitor.outcome(ending, self.started.elapsed())
    }

    fn progress(&self) -> SearchProgress {
        let so_far = self.outcome(Status::Interrupted.into());
        let (tasks_done, tasks_to_do) = self.monitor.tasks();
        SearchProgress {
            engine: so_far.engine(),
            found: so_far.found,
            best: so_far.pieces().zip(so_far.bound()),
            elapsed: so_far.time,
            layers: so_far.notes.layers,
            tasks_done,
            tasks_to_do,
        }
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.monitor.end(Status::Interrupted);
    }
}

/// Returns an error that says how far the search got, unless its result is complete.
pub(crate) fn check_complete(record: &Record) -> Result<(), CommandError> {
    let kind = match record.status {
        Status::Complete => return Ok(()),
        _ if record.wrong_answer => ErrorKind::WrongAnswer,
        Status::GaveUp => ErrorKind::GaveUp,
        // An engine that supports a job can still reject it later, but only for lack of memory.
        Status::Unsupported => ErrorKind::TooLarge,
        Status::Failed => ErrorKind::Failed,
        _ => ErrorKind::Stopped,
    };
    let found = record.found();
    let how = if record.status == Status::Timeout {
        "time ran out"
    } else {
        "interrupted"
    };
    let message = match (&record.reason, unproved(record)) {
        (Some(reason), _) => format!("{}: {reason}", record.engine),
        (None, Some(known)) => format!("{how} {known}"),
        _ if record.goal == Goal::Count && found == 0 => {
            format!("{how} before the count was finished")
        }
        _ if record.goal == Goal::Count => format!("{how}; there are at least {found} solutions"),
        _ if found == 0 => format!("{how} before any solution was found"),
        _ => format!("{how} after {found} solutions; there may be more"),
    };
    Err(CommandError {
        lower_bound: found,
        counters: Box::new(record.counters.unwrap_or_default()),
        ..CommandError::new(kind, message)
    })
}

/// If a run ended before its optimum was proved, returns the end of a sentence that says how far it
/// got.
pub(crate) fn unproved(record: &Record) -> Option<String> {
    let bound = record.bound.filter(|&bound| record.pieces != Some(bound))?;
    Some(match record.pieces.zip(record.best.as_ref()) {
        Some((pieces, squares)) => format!(
            "before the optimum was proved. The best placement found has {pieces} pieces, but one \
             with {bound} may still exist\n{}",
            squares.iter().join(" ")
        ),
        None => format!(
            "before any placement was found. A placement with {bound} pieces may still exist, but \
             no better one does"
        ),
    })
}
