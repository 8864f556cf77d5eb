//! Functions that run the most common jobs in one call.

use std::ops::ControlFlow;

use super::auto::{Auto, with_advice};
use crate::count::Count;
use crate::problem::{Problem, Solution};
use crate::search::{Engine, Error, Goal, Job, Limit, Options, Outcome, Status};

/// Counts the problem's solutions. [`Job`] can do that within a limit.
///
/// If the number does not fit in 64 bits, the error is [`Error::TooLarge`]. [`count_exact`] has no
/// such limit.
pub fn count(engine: &dyn Engine, problem: &Problem, options: &Options) -> Result<u64, Error> {
    solve(engine, problem, Goal::Count, options, |_| {
        ControlFlow::Continue(())
    })
}

/// Counts the problem's solutions, however many there are.
///
/// ```
/// use queens::{Engines, Options, Problem, Rules};
///
/// let rules = Rules::named("kings").ok_or("unknown")?.with_pieces(..)?;
/// let problem = Problem::new(12)?.with_rules(rules)?;
/// let engines = Engines::default();
/// let zdd = engines.get("zdd").ok_or("no such engine")?;
/// assert_eq!(queens::count_exact(zdd, &problem, &Options::default())?.to_string(), "69645620389200894313");
/// assert!(queens::count(zdd, &problem, &Options::default()).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn count_exact(
    engine: &dyn Engine,
    problem: &Problem,
    options: &Options,
) -> Result<Count, Error> {
    let outcome = Job::new(problem).options(options).run(engine);
    outcome
        .count_exact()
        .map_err(|error| explained(error, &outcome, engine, problem, Goal::Count, options))
}

/// Passes validated solutions to `each`, and returns how many there were.
///
/// With [`Goal::First`] there is at most one. With [`Goal::All`] they come until `each` breaks.
/// With [`Goal::Count`] they are only counted.
pub fn solve(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
    each: impl FnMut(Solution) -> ControlFlow<()> + Send,
) -> Result<u64, Error> {
    let outcome = Job::new(problem)
        .goal(goal)
        .options(options)
        .on_solution(each)
        .run(engine);
    outcome
        .count()
        .map_err(|error| explained(error, &outcome, engine, problem, goal, options))
}

/// Adds to an error which engine was wrong, or which engine supports the job.
fn explained(
    error: Error,
    outcome: &Outcome,
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> Error {
    match error {
        Error::Unsupported(reason) => {
            Error::Unsupported(with_advice(&reason, problem, goal, options))
        }
        Error::Failed(reason) if outcome.ending.is_wrong => Error::Failed(format!(
            "{} {}",
            engine.about().name,
            reason.trim_start_matches("it ")
        )),
        error => error,
    }
}

/// The result of a search for one solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes(Solution),
    No,
    Unknown,
}

/// Looks for one solution within a limit. The analyses call this many times.
pub fn find_one(problem: &Problem, options: &Options, limit: &Limit) -> Answer {
    let outcome = Job::new(problem)
        .goal(Goal::First)
        .options(options)
        .limit(limit)
        .run(&Auto);
    match (outcome.status(), outcome.solution) {
        (_, Some(solution)) => Answer::Yes(solution),
        (Status::Complete, None) => Answer::No,
        _ => Answer::Unknown,
    }
}
