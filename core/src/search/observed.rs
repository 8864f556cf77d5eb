//! Engines whose whole search goes through an observer.

use super::about::About;
use super::counters::Counters;
use super::engine::Engine;
use super::observer::{Observer, observe};
use super::run::Run;
use crate::limit::{Flow, Stop};
use crate::problem::Problem;

pub(crate) trait Observed: Send + Sync {
    const IS_RECURSIVE: bool;
    const TESTS_ATTACKS: bool;

    fn about() -> About;
    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow;
}

impl<T: Observed> Engine for T {
    fn about(&self) -> About {
        T::about().traceable()
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let zero_if = |kept: bool| kept.then_some(0);
        run.add_counters(Counters {
            placements: Some(0),
            backtracks: Some(0),
            checks: zero_if(T::TESTS_ATTACKS),
            calls: zero_if(T::IS_RECURSIVE),
            ..Counters::default()
        });
        observe!(run, |observer| T::search(problem, observer))
    }
}
