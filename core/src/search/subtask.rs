//! Counts or lists solutions as an intermediate step of a run.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::engine::Engine;
use super::optimum;
use super::outcome::EndStatus;
use super::request::{Goal, Options};
use super::run::{Receiver, Run};
use crate::limit::{Flow, Stop};
use crate::problem::{Problem, Solution, Square};

impl Run<'_> {
    /// Counts the solutions, and proves any optimum. Returns `None` as soon as there are more than
    /// `most`.
    pub(crate) fn count_up_to(&self, engine: &dyn Engine, most: u64) -> Result<Option<u64>, Stop> {
        let tally = &AtomicU64::new(0);
        let is_over = || tally.load(Relaxed) > most;
        let pace = |_| if is_over() { Err(Stop(())) } else { Ok(()) };
        let flow = optimum::search(
            engine,
            &Run {
                goal: Goal::Count,
                tally,
                pace: Some(&pace),
                ..*self
            },
        );
        self.monitor.notes().large_count = None;
        if is_over() {
            Ok(None)
        } else {
            flow.map(|()| Some(tally.load(Relaxed)))
        }
    }

    /// Passes on each validated solution of a problem without an objective. It uses one thread and
    /// no seed, so the order is always the same.
    pub(crate) fn list(
        &self,
        engine: &dyn Engine,
        problem: &Problem,
        each: Receiver<'_, Solution>,
    ) -> Flow {
        let options = &Options {
            threads: NonZeroUsize::MIN,
            seed: None,
            ..self.options.clone()
        };
        let deliver = &|board: Vec<Square>| {
            each(
                Solution::new(problem, &board)
                    .map_err(|violation| self.monitor.end(EndStatus::invalid_board(&violation)))?,
            )
        };
        self.introduce(engine);
        engine.search(
            problem,
            &Run {
                problem,
                goal: Goal::All,
                options,
                tally: &AtomicU64::new(0),
                deliver,
                seeks_optimum: false,
                ..*self
            },
        )
    }
}
