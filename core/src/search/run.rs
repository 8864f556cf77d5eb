//! The interface between an engine and the code that runs it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::counters::Counters;
use super::monitor::{Monitor, NoteWriter};
use super::outcome::{EndStatus, Status};
use super::request::{Goal, Options};
use super::step::Step;
use crate::count::Count;
use crate::limit::{Flow, Limit, Stop};
use crate::memory;
use crate::problem::{Problem, Square};
use crate::sat::Model;
use crate::vector::Backend;

/// A callback that receives items from any thread. An `Err` ends the search.
pub(super) type Receiver<'a, T> = &'a (dyn Fn(T) -> Flow + Sync);

/// The interface between an engine and the code that runs it. Several threads can share it.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub(super) problem: &'a Problem,
    pub(super) goal: Goal,
    pub(super) options: &'a Options,
    pub(super) backend: Backend,
    pub(super) limit: &'a Limit,
    /// Whether there is a limit that no other thread enforces.
    pub(super) must_keep_limit: bool,
    pub(super) monitor: &'a Monitor,
    pub(super) tally: &'a AtomicU64,
    pub(super) deliver: Receiver<'a, Vec<Square>>,
    pub(super) tracer: Option<Receiver<'a, Step>>,
    /// In a race, this callback receives the number of steps done, and returns when it is this
    /// engine's turn again.
    pub(super) pace: Option<Receiver<'a, u64>>,
    /// Whether the job has an objective, so that `problem` is one question on the way to the
    /// optimum.
    pub(super) seeks_optimum: bool,
}

impl Run<'_> {
    /// The goal of the run.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The user's settings.
    pub fn options(&self) -> &Options {
        self.options
    }

    /// Reports a solution. Pre-placed queens may be included or left out. For [`Goal::Count`] the
    /// squares are ignored, so a lazy iterator costs nothing.
    pub fn found(&self, queens: impl IntoIterator<Item = Square>) -> Result<(), Stop> {
        if self.goal == Goal::Count {
            self.add_to_count(1);
        } else {
            let mut board = Vec::with_capacity(self.problem.size().side());
            board.extend(
                queens
                    .into_iter()
                    .filter(|&queen| !self.problem.is_given(queen)),
            );
            board.extend_from_slice(self.problem.queens());
            board.sort_unstable();
            (self.deliver)(board)?;
        }
        self.keep_going()
    }

    /// Counts solutions without showing them. Only for [`Goal::Count`].
    pub fn add_to_count(&self, solutions: u64) {
        if self
            .tally
            .fetch_add(solutions, Relaxed)
            .checked_add(solutions)
            .is_none()
        {
            self.fail(
                "the count does not fit in 64 bits; split the problem with --queen, and add up \
                 the parts",
            );
        }
    }

    /// Replaces the count so far by the whole count.
    pub(crate) fn set_count(&self, count: &Count) {
        self.tally.store(count.saturated(), Relaxed);
        self.monitor.notes().large_count = count.to_u64().is_none().then(|| count.clone());
    }

    /// The count so far, and the number of pieces in each solution if that is known.
    pub(crate) fn count_and_pieces(&self) -> (Count, Option<usize>) {
        let notes = self.monitor.notes();
        (
            notes
                .large_count
                .clone()
                .unwrap_or_else(|| self.tally.load(Relaxed).into()),
            notes.pieces.pieces,
        )
    }

    pub(crate) fn has_proved_optimum(&self) -> bool {
        let known = self.monitor.notes().pieces;
        known.pieces.is_some() && known.pieces == known.bound
    }

    pub(crate) fn problem(&self) -> &Problem {
        self.problem
    }

    pub(crate) fn engine_name(&self) -> Option<&'static str> {
        self.monitor.notes().engine.map(|engine| engine.name)
    }

    /// If an engine gave up, returns its reason and lets the run go on, so that another can try.
    pub(crate) fn take_back_giving_up(&self) -> Option<String> {
        self.monitor.take_back_giving_up()
    }

    /// Runs the work, which reports its steps to `pace`. An `Err` from `pace` ends the work.
    pub(crate) fn paced(
        &self,
        pace: Receiver<'_, u64>,
        work: impl FnOnce(&Run<'_>) -> Flow,
    ) -> Flow {
        work(&Run {
            pace: Some(pace),
            ..*self
        })
    }

    /// Adds to the counters that `--stats` reports. An [`Observer`](crate::search::Observer) does
    /// this automatically.
    #[doc(hidden)]
    pub fn add_counters(&self, counters: Counters) {
        if self.options.stats {
            self.monitor.notes().counters.add(counters);
        }
    }

    /// Checks whether the search may continue. Call this at least every few milliseconds, so that
    /// the search can be cancelled.
    pub fn keep_going(&self) -> Result<(), Stop> {
        self.count_steps(0)
    }

    /// Like [`Self::keep_going`], and also reports `steps` steps of work. In a race, this may wait
    /// for the next turn.
    pub(crate) fn count_steps(&self, steps: u64) -> Flow {
        if let Some(pace) = self.pace {
            pace(steps)?;
        }
        if self.monitor.has_ended() {
            Err(Stop(()))
        } else {
            self.limit.check()
        }
    }

    /// Ends a search that cannot tell whether there is a solution: `return
    /// Err(run.give_up("..."))`.
    pub fn give_up(&self, reason: impl Into<String>) -> Stop {
        self.monitor
            .end(EndStatus::because(Status::GaveUp, reason.into()))
    }

    /// Ends the run at once if fewer than `bytes` bytes of memory are available.
    pub(crate) fn needs_memory(&self, bytes: u64) -> Flow {
        /// For a smaller job, asking the system would noticeably add to the time.
        const WORTH_ASKING: u64 = 200_000_000;
        let Some(left) = (bytes > WORTH_ASKING)
            .then(memory::available)
            .flatten()
            .filter(|&left| left < bytes)
        else {
            return Ok(());
        };
        let [needed, left] = [bytes, left].map(|bytes| bytes as f64 / 1e9);
        let reason = format!(
            "this board needs about {needed:.1} GB of memory, but only {left:.1} GB are free; use \
             a smaller board or a larger machine"
        );
        Err(self
            .monitor
            .end(EndStatus::because(Status::Unsupported, reason)))
    }

    pub(crate) fn fail(&self, reason: impl ToString) -> Stop {
        self.monitor.end(EndStatus::because(Status::Failed, reason))
    }

    pub(crate) fn is_racing(&self) -> bool {
        self.pace.is_some()
    }

    pub(crate) fn seeks_optimum(&self) -> bool {
        self.seeks_optimum
    }

    pub(crate) fn backend(&self) -> Backend {
        self.backend
    }

    /// Returns the limit if the engine must enforce it itself, for calls that cannot poll
    /// [`Self::keep_going`].
    pub(crate) fn unenforced_limit(&self) -> Option<&Limit> {
        self.must_keep_limit.then_some(self.limit)
    }

    pub(crate) fn note(&self) -> NoteWriter<'_> {
        NoteWriter(self.monitor)
    }

    pub(crate) fn is_tracing(&self) -> bool {
        self.tracer.is_some()
    }

    pub(crate) fn trace(&self, step: impl FnOnce() -> Step) -> Flow {
        self.tracer.map_or(Ok(()), |tracer| tracer(step()))
    }

    /// Runs the work with a model that `auto` has chosen.
    pub(crate) fn with_model(&self, model: Model, work: impl FnOnce(&Run<'_>) -> Flow) -> Flow {
        let options = &Options {
            model: Some(model),
            ..self.options.clone()
        };
        self.monitor.notes().model = Some(model);
        work(&Run { options, ..*self })
    }

    /// Counts a part of the work separately from the total.
    pub(crate) fn subtotal(&self, part: impl FnOnce(&Run<'_>) -> Flow) -> Result<u64, Stop> {
        let tally = AtomicU64::new(0);
        part(&Run {
            tally: &tally,
            ..*self
        })?;
        Ok(tally.into_inner())
    }
}
