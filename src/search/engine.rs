//! The trait that every engine implements.

use super::{About, Goal, Options, Run, Stop};
use crate::problem::Problem;

/// A way to solve N-queens.
///
/// Write one, add it to [`Engines`], and pass those to [`run_cli`](crate::run_cli): every command
/// then knows it. `examples/own_engine.rs` does so.
pub trait Engine: Send + Sync {
    /// The engine's name and limits.
    fn about(&self) -> About;

    /// Reports each solution once to [`Run::found`], and passes its [`Stop`] on with `?`.
    ///
    /// Returning `Ok` claims that there is no other solution. The problem is within the engine's
    /// limits, and its given queens break no rule.
    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop>;

    /// A reason to refuse a job that is within the limits of [`Self::about`].
    fn declines(&self, _problem: &Problem, _goal: Goal, _options: &Options) -> Option<String> {
        None
    }
}

pub(crate) fn own_refusal(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> Option<String> {
    engine.about().refusal(problem, goal).or_else(|| engine.declines(problem, goal, options))
}
