//! The engines, and the one list of them.

pub(crate) mod auto;
mod construction;
mod cubes;
mod incidence;
mod local;
mod sat;
#[cfg(test)]
mod tests;
mod textbook;
mod tuned;

use std::sync::Arc;

use crate::problem::Problem;
use crate::search::{Engine, Goal, Options, own_refusal};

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
            Arc::new(tuned::Simd),
            Arc::new(tuned::Halves),
            Arc::new(sat::Sat),
            Arc::new(sat::SatCubes),
            Arc::new(textbook::ForwardChecking),
            Arc::new(tuned::FirstFail),
            Arc::new(textbook::Dlx),
            Arc::new(local::MinConflicts::PATIENT),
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
