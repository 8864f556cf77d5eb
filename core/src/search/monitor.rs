//! The live state of a run. Another thread may read it at any time, even while the engine is stuck
//! in a call that cannot be interrupted.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::identity::{Identity, Techniques};
use super::outcome::{Breakdown, EndStatus, LayerProgress, Notes, Outcome, Pieces, Status};
use crate::limit::Stop;
use crate::problem::Problem;
use crate::sat::Size;

#[derive(Debug, Default)]
pub struct Monitor {
    pub(super) found: AtomicU64,
    pub(super) tasks_done: AtomicU64,
    pub(super) tasks_to_do: AtomicU64,
    notes: Mutex<Notes>,
    /// Set if the engine, or the receiver of its solutions, ended the run.
    ending: Mutex<Option<EndStatus>>,
    /// Whether the run has ended. Threads poll this flag.
    has_ended: AtomicBool,
}

impl Monitor {
    /// The outcome if the run ended now.
    pub fn outcome(&self, ending: EndStatus, time: Duration) -> Outcome {
        let found = self.found.load(Relaxed);
        let notes = lock(&self.notes).clone();
        Outcome {
            ending,
            found,
            solution: None,
            time,
            notes,
        }
    }

    /// Returns the number of tasks that this run has finished, and their total. Both are 0 if the
    /// work is not split.
    pub fn tasks(&self) -> (u64, u64) {
        (
            self.tasks_done.load(Relaxed),
            self.tasks_to_do.load(Relaxed),
        )
    }

    /// Tells all threads of the run to stop. If the run has already ended, the first reason is
    /// kept.
    pub fn end(&self, ending: impl Into<EndStatus>) -> Stop {
        lock(&self.ending).get_or_insert(ending.into());
        self.has_ended.store(true, Relaxed);
        Stop(())
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    pub(super) fn ending(&self) -> Option<EndStatus> {
        lock(&self.ending).clone()
    }

    /// If the engine gave up, clears that state so that another engine can try, and returns the
    /// reason.
    pub(super) fn take_back_giving_up(&self) -> Option<String> {
        let ending = lock(&self.ending).take_if(|ending| ending.status == Status::GaveUp)?;
        self.has_ended.store(false, Relaxed);
        Some(ending.reason.unwrap_or_default())
    }

    pub(super) fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }

    pub(super) fn introduce(&self, engine: Identity) {
        self.notes().engine = Some(engine);
    }
}

/// Lets an engine report facts other than its solutions.
pub(crate) struct NoteWriter<'a>(pub(super) &'a Monitor);

impl NoteWriter<'_> {
    /// Corrects the engine's declared techniques, if this run uses fewer or more of them.
    pub(crate) fn techniques(&self, correct: impl FnOnce(&mut Techniques)) {
        if let Some(engine) = &mut self.0.notes().engine {
            correct(&mut engine.techniques);
        }
    }

    /// Records the number of board variables and the rest of the formula's size. `measure` is
    /// called only once.
    pub(crate) fn formula(&self, measure: impl FnOnce() -> (usize, Size)) {
        self.0.notes().formula.get_or_insert_with(measure);
    }

    /// In a search for the fewest pieces, records that every placement has more than `pieces`.
    pub(crate) fn needs_more_than(&self, pieces: usize) {
        if let Some(bound) = &mut self.0.notes().pieces.bound {
            *bound = (*bound).max(pieces + 1);
        }
    }

    /// Under an objective, records the proved optimum. It is `None` if there is no solution.
    pub(crate) fn optimum(&self, problem: &Problem, optimum: Option<usize>) {
        if problem.rules().objective().is_some() {
            self.0.notes().pieces = Pieces {
                pieces: optimum,
                bound: optimum,
            };
        }
    }

    pub(crate) fn layers(&self, progress: LayerProgress) {
        self.0.notes().layers = Some(progress);
    }

    pub(crate) fn no_layers(&self) {
        self.0.notes().layers = None;
    }

    pub(crate) fn layer_progress(&self) -> Option<LayerProgress> {
        self.0.notes().layers
    }

    pub(crate) fn breakdown(&self, breakdown: Breakdown) {
        self.0.notes().breakdown = Some(breakdown);
    }

    /// Discards the notes of a search after another method has won.
    pub(crate) fn forget_search(&self) {
        let mut notes = self.0.notes();
        *notes = Notes {
            engine: notes.engine,
            pieces: notes.pieces,
            ..Notes::default()
        };
    }

    pub(crate) fn time_spent_encoding(&self, time: Duration) {
        self.0.notes().encode_time += time;
    }
}

/// Locks a mutex and ignores poisoning. That is safe, because no data under these locks can be left
/// half-changed.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
