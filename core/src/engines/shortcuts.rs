//! The commonest jobs, each in one call.

use std::ops::ControlFlow;

use super::auto::{Auto, with_advice};
use crate::problem::{Problem, Solution};
use crate::search::{Engine, Error, Goal, Job, Limit, Options, Status};

/// Counts the problem's solutions. [`Job`] can do that within a limit.
pub fn count(engine: &dyn Engine, problem: &Problem, options: &Options) -> Result<u64, Error> {
    solve(engine, problem, Goal::Count, options, |_| {
        ControlFlow::Continue(())
    })
}

/// Passes validated solutions to `each`, and returns how many there were.
///
/// With [`Goal::First`] there is at most one. With [`Goal::All`] they come until `each` breaks. With
/// [`Goal::Count`] they are only counted.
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
    outcome.count().map_err(|error| match error {
        Error::Unsupported(reason) => {
            Error::Unsupported(with_advice(&reason, problem, goal, options))
        }
        Error::Failed(reason) if outcome.ending.is_wrong => Error::Failed(format!(
            "{} {}",
            engine.about().name,
            reason.trim_start_matches("it ")
        )),
        error => error,
    })
}

/// What a search for one solution came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes(Solution),
    No,
    Unknown,
}

/// Looks for one solution within a limit: the question that the analyses ask over and over.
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
