//! A job on a thread of its own, under a time limit that always holds.
//!
//! If the limit is reached and the engine does not stop, as inside a call of varisat, it is left behind
//! for the end of the process, and the outcome is read from its monitor.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::problem::{Problem, Solution};
use crate::search::threads::STACK_BYTES;
use crate::search::{Ending, Goal, Job, Limit, Monitor, Outcome, Status, lock};

pub(crate) const TICK: Duration = Duration::from_millis(50);
/// The engine waits while solutions with this many queens in all are not yet taken.
const QUEENS_IN_A_BATCH: usize = 1 << 16;

pub(crate) struct Supervised {
    shared: Arc<Shared>,
    limit: Limit,
    started: Instant,
}

#[derive(Default)]
struct Shared {
    monitor: Monitor,
    mailbox: Mutex<Mailbox>,
    changed: Condvar,
}

#[derive(Default)]
struct Mailbox {
    solutions: Vec<Solution>,
    is_full: bool,
    outcome: Option<Outcome>,
    is_abandoned: bool,
}

impl Shared {
    fn post(&self, solution: Solution) {
        let mut mailbox = lock(&self.mailbox);
        mailbox.is_full =
            (mailbox.solutions.len() + 1) * solution.len().max(1) >= QUEENS_IN_A_BATCH;
        mailbox.solutions.push(solution);
        if mailbox.is_full {
            self.changed.notify_all();
            drop(
                self.changed
                    .wait_while(mailbox, |mailbox| mailbox.is_full && !mailbox.is_abandoned),
            );
        }
    }

    fn end(&self, outcome: Outcome) {
        lock(&self.mailbox).outcome = Some(outcome);
        self.changed.notify_all();
    }

    fn fail(&self, reason: impl ToString) {
        self.end(
            self.monitor
                .outcome(Ending::because(Status::Failed, reason), Duration::ZERO),
        );
    }
}

impl Supervised {
    /// `work` gets the job, adds its options, and runs it. It ends after `most` solutions.
    pub(crate) fn start(
        problem: Arc<Problem>,
        goal: Goal,
        mut most: u64,
        limit: &Limit,
        work: impl FnOnce(Job<'_>) -> Outcome + Send + 'static,
    ) -> Self {
        let supervised = Self {
            shared: Arc::default(),
            limit: limit.clone(),
            started: Instant::now(),
        };
        let (shared, limit) = (Arc::clone(&supervised.shared), limit.clone());
        let run = move || {
            let mut job = Job::new(&problem)
                .goal(goal)
                .limit(&limit)
                .supervised(&shared.monitor);
            if goal == Goal::All {
                job = job.on_solution(|solution| {
                    shared.post(solution);
                    most = most.saturating_sub(1);
                    if most == 0 {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
            }
            match panic::catch_unwind(AssertUnwindSafe(|| work(job))) {
                Ok(outcome) => shared.end(outcome),
                Err(_) => shared.fail("the engine crashed"),
            }
        };
        if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
            supervised
                .shared
                .fail(format!("cannot start a thread: {error}"));
        }
        supervised
    }

    /// Waits for a [`TICK`] at most. Gives the solutions since the last call, and at the end the outcome.
    pub(crate) fn poll(&self) -> (Vec<Solution>, Option<Outcome>) {
        let (shared, overdue) = (&self.shared, Status::at(&self.limit));
        let is_quiet = |mailbox: &mut Mailbox| !mailbox.is_full && mailbox.outcome.is_none();
        let waited = shared
            .changed
            .wait_timeout_while(lock(&shared.mailbox), TICK, is_quiet);
        let Mailbox {
            mut solutions,
            mut outcome,
            ..
        } = std::mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0);
        shared.changed.notify_all();
        solutions.extend(outcome.as_mut().and_then(|outcome| outcome.solution.take()));
        (
            solutions,
            outcome.or_else(|| {
                Some(
                    shared
                        .monitor
                        .outcome(overdue?.into(), self.started.elapsed()),
                )
            }),
        )
    }

    /// The outcome if the job were cancelled now.
    pub(crate) fn so_far(&self) -> Outcome {
        self.shared
            .monitor
            .outcome(Status::Interrupted.into(), self.started.elapsed())
    }

    pub(crate) fn progress(&self) -> Progress {
        let so_far = self.so_far();
        let (tasks_done, tasks_to_do) = self.shared.monitor.tasks();
        Progress {
            engine: so_far.engine(),
            found: so_far.found,
            best: so_far.pieces().zip(so_far.bound()),
            elapsed: so_far.time,
            tasks_done,
            tasks_to_do,
            has_ended: false,
        }
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.shared.monitor.end(Status::Interrupted);
        lock(&self.shared.mailbox).is_abandoned = true;
        self.shared.changed.notify_all();
    }
}

pub(crate) struct Progress {
    /// Under an objective: the best number of pieces so far, and the best that is not yet refuted.
    pub(crate) best: Option<(usize, usize)>,
    pub(crate) engine: Option<&'static str>,
    pub(crate) found: u64,
    pub(crate) elapsed: Duration,
    pub(crate) tasks_done: u64,
    /// 0 if the work is not split.
    pub(crate) tasks_to_do: u64,
    pub(crate) has_ended: bool,
}

impl Progress {
    /// Tasks are done in an order that samples them evenly, so the pace so far is a fair guide.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        const ENOUGH_FOR_AN_ESTIMATE: u64 = 20;
        let ratio =
            self.tasks_to_do.saturating_sub(self.tasks_done) as f64 / self.tasks_done as f64;
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * ratio)
            .ok()
            .filter(|_| self.tasks_done >= ENOUGH_FOR_AN_ESTIMATE)
    }
}
