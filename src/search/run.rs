//! One run of an engine: what it is asked, how it reports, and how it is stopped.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::about::Techniques;
use super::observer::{Counters, Step};
use super::{About, Status};
use crate::limit::Limit;
use crate::problem::{Problem, Square};
use crate::sat::Choices;
use crate::sat::{Encoding, Size};
use crate::vector::Backend;

/// What is wanted of an engine.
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
    pub(crate) fn name(self) -> &'static str {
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
#[non_exhaustive]
pub struct Options {
    /// How many threads an engine may use. The default is one.
    pub threads: NonZeroUsize,
    /// Seeds the engines that make random choices.
    pub seed: Option<u64>,
    /// The at-most-one encoding of the SAT engines; `None` means `pairwise`.
    pub encoding: Option<Encoding>,
    pub(crate) rows_only: bool,
    pub(crate) break_symmetry: bool,
    pub(crate) stats: bool,
}

impl Default for Options {
    fn default() -> Self {
        let threads = NonZeroUsize::MIN;
        Self { threads, seed: None, encoding: None, rows_only: false, break_symmetry: false, stats: false }
    }
}

impl Options {
    pub(crate) fn choices(&self) -> Choices {
        let encoding = self.encoding.unwrap_or_default();
        Choices { encoding, rows_only: self.rows_only, break_symmetry: self.break_symmetry }
    }

    /// Whether a setting was made that only means something to a SAT engine.
    pub(crate) fn asks_for_sat(&self) -> bool {
        self.encoding.is_some() || self.rows_only || self.break_symmetry
    }

    pub(crate) fn rng(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed.unwrap_or(1))
    }
}

/// The search is to end now. Pass it up with `?`.
#[derive(Debug)]
pub struct Stop(pub(crate) ());

pub(crate) type Flow = Result<(), Stop>;

/// The live state of a run. Another thread may read it at any time, even while the engine is stuck
/// in a call that cannot be interrupted.
#[derive(Debug, Default)]
pub(crate) struct Monitor {
    pub(crate) limit: Limit,
    pub(crate) found: AtomicU64,
    /// Tasks finished by this run, and how many it set out to do; 0 if the work is not split.
    pub(crate) tasks_done: AtomicU64,
    pub(crate) tasks_to_do: AtomicU64,
    /// Set once the run has a verdict, so that all its threads wind down.
    pub(crate) settled: AtomicBool,
    /// Held while a solution is reported, so that none slips in after the last one wanted.
    reporting: Mutex<()>,
    notes: Mutex<Notes>,
}

/// What an engine reports besides solutions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    /// The engine at work, which for `auto` is the one that it chose.
    pub(crate) engine: Option<About>,
    pub(crate) counters: Counters,
    /// The number of board variables, and the rest of the formula's size.
    pub(crate) formula: Option<(usize, Size)>,
    pub(crate) encode_time: Duration,
    /// Set if the engine, or its listener, ended the run.
    pub(crate) verdict: Option<(Status, Option<String>)>,
}

impl Monitor {
    pub(crate) fn new(limit: Limit) -> Self {
        Self { limit, ..Self::default() }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }
}

/// Nothing kept under a lock here can be left half-changed, so poison is ignored.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes items from any thread, one at a time. An `Err` means "that is enough".
pub(crate) trait Receiver<T>: Sync {
    fn receive(&self, item: T) -> Flow;
}

impl<T, F: FnMut(T) -> Flow + Send> Receiver<T> for Mutex<F> {
    fn receive(&self, item: T) -> Flow {
        lock(self)(item)
    }
}

/// An engine's link to whoever runs it. Threads may share it.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) goal: Goal,
    pub(crate) options: &'a Options,
    pub(crate) backend: Backend,
    pub(crate) monitor: &'a Monitor,
    tally: &'a AtomicU64,
    listener: Option<&'a dyn Receiver<Vec<Square>>>,
    tracer: Option<&'a dyn Receiver<Step>>,
}

impl<'a> Run<'a> {
    /// A run that only counts.
    pub(crate) fn new(
        problem: &'a Problem,
        options: &'a Options,
        backend: Backend,
        monitor: &'a Monitor,
    ) -> Self {
        let (goal, tally) = (Goal::Count, &monitor.found);
        Self { problem, goal, options, backend, monitor, tally, listener: None, tracer: None }
    }

    /// The listener gets all queens of each solution, not yet validated.
    pub(crate) fn listening(self, goal: Goal, listener: &'a dyn Receiver<Vec<Square>>) -> Self {
        Self { goal, listener: Some(listener), ..self }
    }

    pub(crate) fn tracing(self, tracer: &'a dyn Receiver<Step>) -> Self {
        Self { tracer: Some(tracer), ..self }
    }

    /// What is wanted.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The user's settings.
    pub fn options(&self) -> &Options {
        self.options
    }

    /// Reports a solution. Given queens may be included or left out. For [`Goal::Count`] the squares
    /// are not looked at, so a lazy iterator costs nothing.
    pub fn found(&self, queens: impl IntoIterator<Item = Square>) -> Result<(), Stop> {
        let Some(listener) = self.listener else {
            self.add_to_count(1);
            return self.keep_going();
        };
        let mut queens: Vec<Square> =
            queens.into_iter().filter(|&queen| !self.problem.is_given(queen)).collect();
        queens.extend_from_slice(self.problem.queens());
        queens.sort_unstable();

        let _turn = lock(&self.monitor.reporting);
        if self.monitor.settled.load(Relaxed) {
            return Err(Stop(()));
        }
        self.add_to_count(1);
        self.trace(|| Step::Solution(queens.clone()))?;
        if listener.receive(queens).is_err() || self.goal == Goal::First {
            return Err(self.settle(Status::Complete, None));
        }
        self.keep_going()
    }

    /// Counts solutions without showing them. Only for [`Goal::Count`].
    pub fn add_to_count(&self, solutions: u64) {
        self.tally.fetch_add(solutions, Relaxed);
    }

    /// Call this every few milliseconds at least, so that the search can be cancelled.
    pub fn keep_going(&self) -> Result<(), Stop> {
        if self.monitor.settled.load(Relaxed) { Err(Stop(())) } else { self.monitor.limit.check() }
    }

    /// Ends a search that cannot tell whether there is a solution: `return Err(run.give_up("..."))`.
    pub fn give_up(&self, reason: impl Into<String>) -> Stop {
        self.settle(Status::GaveUp, Some(reason.into()))
    }

    pub(crate) fn fail(&self, reason: impl ToString) -> Stop {
        self.settle(Status::Failed, Some(reason.to_string()))
    }

    fn settle(&self, status: Status, reason: Option<String>) -> Stop {
        self.monitor.notes().verdict.get_or_insert((status, reason));
        self.monitor.settled.store(true, Relaxed);
        Stop(())
    }

    /// If the engine gave up, forgets that it did, so that another can try.
    pub(crate) fn take_back_giving_up(&self) -> bool {
        let gave_up = self.monitor.notes().verdict.take_if(|(status, _)| *status == Status::GaveUp).is_some();
        self.monitor.settled.fetch_and(!gave_up, Relaxed);
        gave_up
    }

    pub(crate) fn is_tracing(&self) -> bool {
        self.tracer.is_some()
    }

    pub(crate) fn trace(&self, step: impl FnOnce() -> Step) -> Flow {
        let Some(tracer) = self.tracer else { return Ok(()) };
        tracer.receive(step()).map_err(|_| self.settle(Status::Complete, None))
    }

    pub(crate) fn add_counters(&self, counters: Counters) {
        if self.options.stats {
            self.monitor.notes().counters.add(counters);
        }
    }

    /// Corrects what the engine says of itself, where this run uses less, or more.
    pub(crate) fn note_techniques(&self, correct: impl FnOnce(&mut Techniques)) {
        if let Some(about) = &mut self.monitor.notes().engine {
            correct(&mut about.techniques);
        }
    }

    /// Counts a part of the work apart from the total.
    pub(crate) fn subtotal(&self, part: impl FnOnce(&Run<'_>) -> Flow) -> Result<u64, Stop> {
        let tally = AtomicU64::new(0);
        part(&Run { tally: &tally, ..*self })?;
        Ok(tally.into_inner())
    }

    pub(crate) fn thread_pool(&self, threads: usize) -> Result<rayon::ThreadPool, Stop> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        pool.map_err(|error| self.fail(format!("cannot start {threads} threads ({error}); lower --threads")))
    }
}

/// Room for the deepest recursion of any engine.
pub(crate) const STACK_BYTES: usize = 64 << 20;
