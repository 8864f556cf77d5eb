//! Records the steps of a real engine, and puts each into words.

mod event;
mod narrator;
mod reasoner;

use std::ops::ControlFlow;

use itertools::Itertools;
use serde::Serialize;

pub(crate) use super::vocabulary::Glossary;
use super::vocabulary::Vocabulary;
use crate::engines::{Engines, auto};
use crate::problem::Problem;
use crate::search::{Counters, Engine, Error, Family, Goal, Job, Limit, Options, Status};
use crate::words::counted;
pub(crate) use event::Event;
use narrator::Narrator;
use reasoner::Reasoner;

/// The limit for each engine. The whole search has 18,000 events at n = 8, and 81,000 at n = 9.
pub(crate) const MAX_EVENTS: usize = 100_000;
/// A SAT solver grows with each model, so its trace also stops when the models have this many
/// queens in total.
const MAX_QUEENS_IN_MODELS: usize = 175_000;
const MAX_N: usize = 64;
const MAX_ENGINES: usize = 6;

/// The searches of some engines on one problem. [`Traces::page`] plays them.
#[derive(Clone, Debug)]
pub struct Traces {
    pub(crate) name: String,
    pub(crate) problem: Problem,
    pub(crate) runs: Vec<Trace>,
}

impl Traces {
    /// Whether a search was cut off, at 100,000 steps or, for SAT on a large board, sooner.
    pub(crate) fn is_truncated(&self) -> bool {
        self.runs.iter().any(|trace| trace.truncated)
    }
}

/// Why there is no trace.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The board is too large, or there are too many engines.
    #[error(
        "a trace supports sizes up to n = {MAX_N} and up to {MAX_ENGINES} engines; for a \
         larger search, `queens solve --stats` prints the totals"
    )]
    TooLarge,
    /// An engine is unknown, does not support the problem, cannot be traced, or gave a wrong
    /// answer.
    #[error(transparent)]
    Engine(#[from] Error),
}

/// Records the named engines, up to their first solution or, with any other goal, to their end.
/// Without a name it takes the plainest backtracking that suits the rules.
///
/// ```
/// use queens::{Engines, Goal, Limit, Options, Problem};
///
/// let (engines, problem) = (Engines::default(), Problem::new(4)?);
/// let traces = queens::analysis::trace(&engines, &["dlx"], &problem, Goal::First, &Options::default(), &Limit::default())?;
/// assert!(traces.to_string().contains("Place a queen on (1,1)."));
/// assert!(traces.page()?.starts_with("<!doctype html>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn trace(
    engines: &Engines,
    names: &[impl AsRef<str>],
    problem: &Problem,
    goal: Goal,
    options: &Options,
    limit: &Limit,
) -> Result<Traces, TraceError> {
    let mut names = engines.with_families_opened(names, |about| {
        about.traces && about.goals.contains(&goal) && about.supports(problem)
    });
    if names.is_empty() {
        names.extend(auto::asked_for(options.strategy).map(|engine| engine.about().name));
    }
    if names.is_empty() {
        names.push(if problem.is_queens() {
            "recursive"
        } else {
            "groups"
        });
    }
    if problem.size().side() > MAX_N || names.len() > MAX_ENGINES {
        return Err(TraceError::TooLarge);
    }
    let goal = if goal == Goal::First { goal } else { Goal::All };
    let mut runs = Vec::new();
    for name in names.into_iter().unique() {
        if engines
            .get(name)
            .is_some_and(|engine| !engine.about().traces)
        {
            let able = engines.names(|about| about.traces);
            return Err(Error::Unsupported(format!(
                "{name} cannot be traced step by step; choose from {able}"
            ))
            .into());
        }
        runs.push(record(
            engines.taking(name, problem, goal, options)?.as_ref(),
            problem,
            goal,
            options,
            limit,
        )?);
    }
    Ok(Traces {
        name: problem.size().to_string(),
        problem: problem.clone(),
        runs,
    })
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Trace {
    pub(crate) engine: &'static str,
    pub(crate) summary: &'static str,
    #[serde(skip)]
    pub(crate) family: Family,
    #[serde(skip)]
    pub(crate) events: Vec<Event>,
    #[serde(skip)]
    pub(crate) glossary: Option<Glossary>,
    /// The SAT model, if the engine has a formula.
    pub(crate) model: Option<&'static str>,
    pub(crate) status: Status,
    /// Whether the trace stopped at one of its own limits.
    pub(crate) truncated: bool,
    pub(crate) count: u64,
    pub(crate) counters: Counters,
    /// How the search ended, as a sentence.
    pub(crate) ending: String,
}

fn record(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
    limit: &Limit,
) -> Result<Trace, Error> {
    let about = engine.about();
    // Only a SAT engine has a formula, so only its choices are known to suit the rules.
    let choices = if about.family == Family::Sat {
        options.choices()
    } else {
        Default::default()
    };
    let reasoner = Reasoner::new(Vocabulary::new(problem, choices));
    let mut narrator = Narrator {
        problem,
        standing: Vec::new(),
        solutions: 0,
        original: None,
        reasoner,
    };
    let mut events = Vec::new();
    let mut truncated = false;
    let options = Options {
        stats: true,
        ..options.clone()
    };
    let job = Job::new(problem)
        .goal(goal)
        .options(&options)
        .limit(limit)
        .observe(|step| {
            truncated |= events.len() == MAX_EVENTS
                || about.family == Family::Sat
                    && narrator.solutions as usize * problem.n() > MAX_QUEENS_IN_MODELS;
            if truncated {
                return ControlFlow::Break(());
            }
            let event = narrator.narrate(step);
            events.push(Event {
                engine: about.name,
                depth: narrator.standing.len() + narrator.reasoner.level,
                ..event
            });
            ControlFlow::Continue(())
        });
    let outcome = job.run(engine);
    if let Err(Error::Failed(reason)) = outcome.count() {
        return Err(Error::Failed(format!("{}: {reason}", about.name)));
    }

    let count = narrator.solutions;
    let is_sat = about.family == Family::Sat;
    let is_exhausted = outcome.status() == Status::Complete && (goal == Goal::All || count == 0);
    let last_answer = if is_sat && is_exhausted && events.iter().all(|event| event.level.is_none())
    {
        "The solver answers \"unsatisfiable\". "
    } else {
        ""
    };
    let ending = match (problem.contradiction(), &outcome.ending.reason) {
        _ if truncated => {
            format!(
                "The trace has reached its limit of {} steps. The search is not finished.",
                events.len()
            )
        }
        (Some(violation), _) => format!(
            "There is nothing to search: {}.",
            violation.about_preplaced()
        ),
        (_, Some(reason)) => format!("The engine gives up: {reason}."),
        _ if outcome.status() != Status::Complete => {
            "The search was stopped here, before it had finished.".to_owned()
        }
        _ if count == 0 => format!("{last_answer}The search is over: there is no solution."),
        _ if goal == Goal::First => "The search stops at its first solution.".to_owned(),
        _ => format!(
            "{last_answer}The search is over, with {}.",
            counted(count as usize, "solution")
        ),
    };
    let status = outcome.status();
    let counters = outcome.counters();
    Ok(Trace {
        engine: about.name,
        summary: about.summary,
        family: about.family,
        events,
        glossary: is_sat.then(|| narrator.reasoner.vocabulary.glossary()),
        model: is_sat.then(|| options.choices().model.name()),
        status,
        truncated,
        count,
        counters,
        ending,
    })
}
