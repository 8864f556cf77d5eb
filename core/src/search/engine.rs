//! The trait that every engine implements.

use super::about::About;
use super::request::{Goal, Options};
use super::run::Run;
use super::strategy::Part;
use crate::limit::{Flow, Stop};
use crate::problem::Problem;

/// A way to solve N-queens. An engine can also support other rules: see
/// [`About::taking_any_rules`].
///
/// To use your own engine in every command, add it to [`Engines`](crate::engines::Engines) and pass
/// them to `run_cli`. `examples/own_engine.rs` shows how.
pub trait Engine: Send + Sync {
    /// The engine's name and limits.
    fn about(&self) -> About;

    /// Searches for solutions. Report each solution once to [`Run::found`], and pass on its
    /// [`Stop`] with `?`.
    ///
    /// Returning `Ok` claims that there is no other solution. The problem is always within the
    /// engine's limits, its pre-placed queens break no rule, and it has no objective.
    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop>;

    /// Returns a reason not to run a job, although the job is within the limits of [`Self::about`].
    fn declines(&self, _problem: &Problem, _goal: Goal, _options: &Options) -> Option<String> {
        None
    }
}

impl Run<'_> {
    /// Records that this engine is doing the work.
    pub(crate) fn introduce(&self, engine: &dyn Engine) {
        self.monitor.introduce(engine.about().identity());
    }
}

/// Runs the engines one after the other, until one of them does not give up.
pub(crate) fn delegate(engines: &[&dyn Engine], problem: &Problem, run: &Run<'_>) -> Flow {
    for (position, engine) in engines.iter().enumerate() {
        run.introduce(*engine);
        let flow = engine.search(problem, run);
        if position + 1 == engines.len() || run.take_back_giving_up().is_none() {
            return flow;
        }
    }
    Err(run.fail("no engine supports this problem"))
}

/// Returns why the engine does not support the job, as the end of a sentence that starts with the
/// engine's name.
pub(crate) fn unsupported_reason(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> Option<String> {
    let about = engine.about();
    if options.no_symmetry && about.techniques.symmetry && !about.can_forgo_symmetry {
        return Some("depends on symmetry, so it does not support --no-symmetry".to_owned());
    }
    if (about.own_parts)(options.strategy).is_none() {
        let restarts = options.strategy.restarts.unwrap_or_default().name();
        return Some(format!(
            "does not support --restarts {restarts} (csp supports luby, and hill-climbing \
             supports always)"
        ));
    }
    about
        .unsupported_reason(problem, goal)
        .or_else(|| engine.declines(problem, goal, options))
}
