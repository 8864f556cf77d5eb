//! Runs work on a thread of its own, so that its time limit holds even if the work is stuck.
//!
//! Work can be stuck while it waits for input, or inside a call of varisat. The caller then goes on
//! without it. The caller wakes many times a second, and can show progress or save a checkpoint
//! then.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use web_time::Instant;

use crate::problem::Solution;
use crate::search::lock;
use crate::search::threads::STACK_BYTES;

/// The longest time that [`Supervisor::poll`] waits.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// The time that work gets to report what it found, after it has noticed its limit.
pub(crate) const GRACE: Duration = Duration::from_millis(300);

/// The work waits while its unread solutions have this many pieces in total.
const PIECES_IN_A_BATCH: usize = 1 << 16;

/// Where commands run, which decides what can be done about work that is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runtime {
    /// The process ends with the command, so stuck work can be left behind.
    Process,
    /// The process goes on after the command, as Python does. Engines must stop by themselves.
    Embedded,
    /// There are no threads, so the work runs in the caller.
    Browser,
}

pub(crate) struct Supervisor<T> {
    outbox: Arc<Outbox<T>>,
    grace: Duration,
    due_since: Option<Instant>,
}

pub(crate) enum Poll<T> {
    Running,
    /// The result of the work, or its panic.
    Ended(thread::Result<T>),
    /// The work has not ended, although it was due for longer than the grace period.
    Overdue,
}

/// The results that the work has ready for its supervisor.
pub(crate) struct Outbox<T> {
    contents: Mutex<Contents<T>>,
    changed: Condvar,
}

struct Contents<T> {
    solutions: Vec<Solution>,
    is_full: bool,
    /// Whether another thread is taking the solutions. If not, the work must not wait for that.
    has_reader: bool,
    result: Option<thread::Result<T>>,
}

impl<T> Outbox<T> {
    /// Hands a solution to the supervisor, and waits if many are still unread.
    pub(crate) fn post(&self, solution: Solution) {
        let mut contents = lock(&self.contents);
        contents.is_full =
            (contents.solutions.len() + 1) * solution.len().max(1) >= PIECES_IN_A_BATCH;
        contents.solutions.push(solution);
        if contents.is_full && contents.has_reader {
            self.changed.notify_all();
            drop(
                self.changed
                    .wait_while(contents, |contents| contents.is_full && contents.has_reader),
            );
        }
    }
}

impl<T: Send + 'static> Supervisor<T> {
    /// Starts the work. If no thread can be started, this call does all the work before it returns.
    pub(crate) fn start(
        runtime: Runtime,
        grace: Duration,
        work: impl FnOnce(&Outbox<T>) -> T + Send + 'static,
    ) -> Self {
        let contents = Contents {
            solutions: Vec::new(),
            is_full: false,
            has_reader: true,
            result: None,
        };
        let outbox = Arc::new(Outbox {
            contents: Mutex::new(contents),
            changed: Condvar::new(),
        });
        let shared = Arc::clone(&outbox);
        let work = Mutex::new(Some(work));
        let run: Arc<dyn Fn() + Send + Sync> = Arc::new(move || {
            let Some(work) = lock(&work).take() else {
                return;
            };
            let result = panic::catch_unwind(AssertUnwindSafe(|| work(&shared)));
            lock(&shared.contents).result = Some(result);
            shared.changed.notify_all();
        });
        if runtime == Runtime::Browser || !spawn(Arc::clone(&run)) {
            lock(&outbox.contents).has_reader = false;
            run();
        }
        Self {
            outbox,
            grace,
            due_since: None,
        }
    }

    /// Waits for a [`TICK`] at most. Returns the solutions since the last call, and the state of
    /// the work. `is_due` says whether the work should have ended by now.
    pub(crate) fn poll(&mut self, is_due: bool) -> (Vec<Solution>, Poll<T>) {
        let mut contents = lock(&self.outbox.contents);
        let is_quiet = |contents: &mut Contents<T>| !contents.is_full && contents.result.is_none();
        if is_quiet(&mut contents) {
            let waited = self
                .outbox
                .changed
                .wait_timeout_while(contents, TICK, is_quiet);
            contents = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        contents.is_full = false;
        self.outbox.changed.notify_all();
        let state = match contents.result.take() {
            Some(result) => Poll::Ended(result),
            None if is_due
                && self.due_since.get_or_insert_with(Instant::now).elapsed() >= self.grace =>
            {
                Poll::Overdue
            }
            None => Poll::Running,
        };
        (std::mem::take(&mut contents.solutions), state)
    }

    /// Waits for the result. Returns `None` if the work is overdue, and passes on its panic.
    pub(crate) fn wait(mut self, mut is_due: impl FnMut() -> bool) -> Option<T> {
        let mut was_due = false;
        loop {
            match self.poll(was_due).1 {
                Poll::Running => was_due = is_due(),
                Poll::Ended(result) => {
                    return Some(result.unwrap_or_else(|panic| panic::resume_unwind(panic)));
                }
                Poll::Overdue => return None,
            }
        }
    }
}

fn spawn(run: Arc<dyn Fn() + Send + Sync>) -> bool {
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || run())
        .is_ok()
}

impl<T> Drop for Supervisor<T> {
    fn drop(&mut self) {
        lock(&self.outbox.contents).has_reader = false;
        self.outbox.changed.notify_all();
    }
}
