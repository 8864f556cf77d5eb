//! The [`Engine`] trait, and the one list of engines.

mod about;
pub(crate) mod auto;
mod construction;
mod cubes;
mod first_fail;
mod halves;
mod incidence;
mod limit;
mod min_conflicts;
pub(crate) mod observer;
mod outcome;
pub(crate) mod run;
pub(crate) mod sat;
mod simd;
pub(crate) mod split;
#[cfg(test)]
mod tests;
mod textbook;

use std::sync::Arc;

pub use about::About;
pub(crate) use about::Techniques;
pub(crate) use limit::Limit;
pub(crate) use outcome::{Answer, Outcome, Status, find_one};
pub use outcome::{Error, count, solve};
pub use run::{Goal, Options, Run, Stop};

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

/// The engines that a program offers. The default holds the built-in ones.
#[derive(Clone)]
pub struct Engines(Vec<Arc<dyn Engine>>);

impl Default for Engines {
    fn default() -> Self {
        Self(vec![
            Arc::new(textbook::Recursive),
            Arc::new(textbook::Iterative),
            Arc::new(textbook::Board),
            Arc::new(textbook::Flags),
            Arc::new(textbook::Bitmask),
            Arc::new(simd::Simd),
            Arc::new(halves::Halves),
            Arc::new(sat::Sat),
            Arc::new(sat::SatCubes),
            Arc::new(textbook::ForwardChecking),
            Arc::new(first_fail::FirstFail),
            Arc::new(textbook::Dlx),
            Arc::new(min_conflicts::MinConflicts::PATIENT),
            Arc::new(construction::Construction),
            Arc::new(auto::Auto),
        ])
    }
}

impl Engines {
    /// Adds an engine, in place of any that has the same name.
    #[must_use]
    pub fn with(mut self, engine: impl Engine + 'static) -> Self {
        self.0.retain(|other| !other.about().name.eq_ignore_ascii_case(engine.about().name));
        self.0.push(Arc::new(engine));
        self
    }

    /// The engine of this name.
    pub fn get(&self, name: &str) -> Option<&dyn Engine> {
        self.shared(name).map(Arc::as_ref)
    }

    /// Every engine.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Engine> {
        self.0.iter().map(Arc::as_ref)
    }

    pub(crate) fn shared(&self, name: &str) -> Option<&Arc<dyn Engine>> {
        self.0.iter().find(|engine| engine.about().name.eq_ignore_ascii_case(name.trim()))
    }
}

/// Why the engine will not take the job, and which one would.
pub(crate) fn refusal(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> Option<String> {
    let reason = own_refusal(engine, problem, goal, options)?;
    let name = engine.about().name;
    Some(match auto::native_plan(problem, goal, options).first() {
        Some(other) => format!("{name} {reason}; {} can do it", other.about().name),
        None => format!("{name} {reason}; no engine can {} on a board this large", goal.verb()),
    })
}

fn own_refusal(engine: &dyn Engine, problem: &Problem, goal: Goal, options: &Options) -> Option<String> {
    engine.about().refusal(problem, goal).or_else(|| engine.declines(problem, goal, options))
}
