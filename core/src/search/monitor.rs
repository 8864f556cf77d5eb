//! The live state of a run. Another thread may read it at any time, even while the engine is stuck in
//! a call that cannot be interrupted.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::identity::{Identity, Techniques};
use super::outcome::{Breakdown, Ending, LayerProgress, Notes, Outcome, Pieces, Status};
use crate::limit::Stop;
use crate::problem::Problem;
use crate::sat::Size;

#[derive(Debug, Default)]
pub struct Monitor {
    pub(super) found: AtomicU64,
    pub(super) tasks_done: AtomicU64,
    pub(super) tasks_to_do: AtomicU64,
    notes: Mutex<Notes>,
    /// Set if the engine, or whoever takes its solutions, ended the run.
    ending: Mutex<Option<Ending>>,
    /// Whether there is an ending, for threads to poll.
    has_ended: AtomicBool,
}

impl Monitor {
    /// The outcome if the run ended now.
    pub fn outcome(&self, ending: Ending, time: Duration) -> Outcome {
        let (found, notes) = (self.found.load(Relaxed), lock(&self.notes).clone());
        Outcome {
            ending,
            found,
            solution: None,
            time,
            notes,
        }
    }

    /// Tasks finished by this run, and how many it set out to do; 0 if the work is not split.
    pub fn tasks(&self) -> (u64, u64) {
        (
            self.tasks_done.load(Relaxed),
            self.tasks_to_do.load(Relaxed),
        )
    }

    /// Makes all threads of the run wind down. The first ending stands.
    pub fn end(&self, ending: impl Into<Ending>) -> Stop {
        lock(&self.ending).get_or_insert(ending.into());
        self.has_ended.store(true, Relaxed);
        Stop(())
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        lock(&self.ending).clone()
    }

    /// If the engine gave up, forgets that it did, so that another can try.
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

/// Where an engine writes what it wants known besides its solutions.
pub(crate) struct Notebook<'a>(pub(super) &'a Monitor);

impl Notebook<'_> {
    /// Corrects what the engine says of itself, where this run uses less, or more.
    pub(crate) fn techniques(&self, correct: impl FnOnce(&mut Techniques)) {
        if let Some(engine) = &mut self.0.notes().engine {
            correct(&mut engine.techniques);
        }
    }

    /// The number of board variables, and the rest of the formula's size. It is asked for once.
    pub(crate) fn formula(&self, measure: impl FnOnce() -> (usize, Size)) {
        self.0.notes().formula.get_or_insert_with(measure);
    }

    /// In a search for the fewest pieces: no placement has so many, or fewer.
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

    /// Drops what a search has noted about itself, once another method has won.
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

/// Nothing kept under a lock here can be left half-changed, so poison is ignored.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
