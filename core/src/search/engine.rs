//! The trait that every engine implements.

use super::about::About;
use super::request::{Goal, Options};
use super::run::Run;
use super::strategy::Part;
use crate::limit::{Flow, Stop};
use crate::problem::Problem;

/// A way to solve N-queens, or the problems of other rules too: see [`About::taking_any_rules`].
///
/// Write one, add it to [`Engines`](crate::engines::Engines), and pass those to `run_cli`: every command
/// then knows it. `examples/own_engine.rs` does so.
pub trait Engine: Send + Sync {
    /// The engine's name and limits.
    fn about(&self) -> About;

    /// Reports each solution once to [`Run::found`], and passes its [`Stop`] on with `?`.
    ///
    /// Returning `Ok` claims that there is no other solution. The problem is within the engine's
    /// limits, its given queens break no rule, and it has no objective.
    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop>;

    /// A reason to refuse a job that is within the limits of [`Self::about`].
    fn declines(&self, _problem: &Problem, _goal: Goal, _options: &Options) -> Option<String> {
        None
    }
}

impl Run<'_> {
    /// Records that this engine is at work.
    pub(crate) fn introduce(&self, engine: &dyn Engine) {
        self.monitor.introduce(engine.about().identity());
    }
}

/// Lets each engine search in turn, for as long as they give up.
pub(crate) fn delegate(engines: &[&dyn Engine], problem: &Problem, run: &Run<'_>) -> Flow {
    for (position, engine) in engines.iter().enumerate() {
        run.introduce(*engine);
        let flow = engine.search(problem, run);
        if position + 1 == engines.len() || run.take_back_giving_up().is_none() {
            return flow;
        }
    }
    Err(run.fail("no engine takes this problem"))
}

/// Why the engine will not take the job, as the end of a sentence that starts with its name.
pub(crate) fn refusal(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> Option<String> {
    let about = engine.about();
    if options.no_symmetry && about.techniques.symmetry && !about.can_forgo_symmetry {
        return Some("is built on symmetry, and cannot do without".to_owned());
    }
    if (about.own_parts)(options.strategy).is_none() {
        let restarts = options.strategy.restarts.unwrap_or_default().name();
        return Some(format!(
            "does not take --restarts {restarts}: luby is for csp, and always for hill-climbing"
        ));
    }
    about
        .refusal(problem, goal)
        .or_else(|| engine.declines(problem, goal, options))
}
