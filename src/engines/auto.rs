//! Picks the best engine for a problem and a goal.

use super::construction::Construction;
use super::csp::Csp;
use super::local::{HillClimbing, MinConflicts};
use super::sat::{Sat, SatCubes};
use super::textbook::{Bitmask, Dlx, Groups};
use super::tuned::{Colours, FirstFail, Halves, Simd};
use crate::problem::symmetry::Symmetries;
use crate::problem::{OpenBoard, Problem};
use crate::search::{About, Engine, Family, Goal, Options, Run, Stop, Strategy, delegate, refusal};

pub(crate) struct Auto;

/// `simd` is the fastest on smaller plain boards, and `colours` on larger ones.
const BEST_FOR_HALVES: usize = 14;
/// With so many open squares in the average open row, `colours` beats backtracking. Its work depends
/// on the rows, and far less on their squares.
const ROOMY: f64 = 14.0;
/// Up to these sizes plain backtracking finds a solution at once, and lists them in ascending order.
const SMALL_PLAIN: usize = 24;
const SMALL_CONSTRAINED: usize = 16;
/// With this share of the squares open, looking ahead costs `simd` more than it would save.
const DENSE: f64 = 0.7;
/// Up to this many open rows `first-fail` is quick, and local search gets only a brief try.
const NARROW: usize = 64;

const LARGEST_EASY_STAR_BATTLE: usize = 10;

impl Engine for Auto {
    fn about(&self) -> About {
        let splitter = |problem: &Problem, options: &Options| {
            let engines = plan(problem, Goal::Count, options);
            match problem.rules().is_queens() {
                true => engines.first()?.about().splitter?(problem, options),
                false => {
                    engines.iter().find_map(|engine| engine.about().splitter)?(problem, options)
                }
            }
        };
        About {
            splitter: Some(splitter),
            family: Family::Chooser,
            ..About::new("auto", "The best engine for the problem and the goal.").taking_any_rules()
        }
    }

    fn declines(&self, problem: &Problem, goal: Goal, options: &Options) -> Option<String> {
        if let Some(engine) = asked_for(options.strategy).next() {
            let reason = refusal(engine, problem, goal, options)?;
            return Some(format!(
                "takes {} for these flags, which {reason}",
                engine.about().name
            ));
        }
        // Every smaller board has an engine, and planning twice would add to its time.
        let widest: &dyn Engine = if problem.rules().is_queens() {
            &FirstFail
        } else {
            &Sat
        };
        (problem.open_rows() > NARROW && plan(problem, goal, options).is_empty())
            .then(|| refusal(widest, problem, goal, options))?
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        delegate(&plan(problem, run.goal(), run.options()), problem, run)
    }
}

/// An engine's reason to decline, and which engine would take the job.
pub(crate) fn with_advice(
    reason: &str,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> String {
    match native_plan(problem, goal, options).first() {
        Some(other) => format!("{reason}; {} can do it", other.about().name),
        None => format!(
            "{reason}; no engine can {} on a board this large",
            goal.verb()
        ),
    }
}

/// The engines whose parts are named.
pub(crate) fn asked_for(strategy: Strategy) -> impl Iterator<Item = &'static dyn Engine> {
    let csp = strategy
        .asks_for_csp()
        .then_some(&Csp::FROM_OPTIONS as &dyn Engine);
    csp.into_iter().chain(
        strategy
            .asks_for_climbing()
            .then_some(&HillClimbing as &dyn Engine),
    )
}

/// The engines to try: each one only if those before it gave up.
fn plan(problem: &Problem, goal: Goal, options: &Options) -> Vec<&'static dyn Engine> {
    if let Some(engine) = asked_for(options.strategy).next() {
        return vec![engine];
    }
    let by_cubes = goal == Goal::Count && !options.break_symmetry;
    let sat: &[&'static dyn Engine] = if by_cubes {
        &[&SatCubes, &Sat]
    } else {
        &[&Sat]
    };
    let accepts = |engine: &&dyn Engine| refusal(*engine, problem, goal, options).is_none();
    match options
        .asks_for_sat()
        .then(|| sat.iter().copied().find(accepts))
        .flatten()
    {
        Some(engine) => vec![engine],
        None => native_plan(problem, goal, options),
    }
}

fn native_plan(problem: &Problem, goal: Goal, options: &Options) -> Vec<&'static dyn Engine> {
    let (n, plain, narrow) = (
        problem.n(),
        problem.is_plain(),
        problem.open_rows() <= NARROW,
    );
    let is_dense = |share: f64| plain || OpenBoard::new(problem).density() >= share;
    let mut engines: Vec<&'static dyn Engine> = match goal {
        _ if !problem.rules().is_queens() && suits_learning(problem, goal) => {
            vec![&Sat, &Dlx, &Groups]
        }
        _ if !problem.rules().is_queens() => vec![&Dlx, &Groups, &Sat],
        Goal::Count if plain && n == BEST_FOR_HALVES => vec![&Halves],
        Goal::Count if refusal(&Colours, problem, goal, options).is_none() && is_roomy(problem) => {
            vec![&Colours]
        }
        Goal::Count if narrow && is_dense(DENSE) => vec![&Simd, &FirstFail],
        Goal::Count => vec![&FirstFail],
        Goal::First if plain && n > 3 && options.seed.is_some() => {
            vec![&MinConflicts::PATIENT, &Construction]
        }
        _ if n
            <= if plain {
                SMALL_PLAIN
            } else {
                SMALL_CONSTRAINED
            } =>
        {
            vec![&Bitmask]
        }
        Goal::All => vec![&FirstFail],
        Goal::First if plain => vec![&Construction],
        Goal::First if !narrow => vec![&MinConflicts::PATIENT, &FirstFail],
        Goal::First if problem.open_rows() > 32 && is_dense(0.3) => {
            vec![&MinConflicts::BRIEF, &FirstFail]
        }
        Goal::First => vec![&FirstFail],
    };
    engines.retain(|engine| refusal(*engine, problem, goal, options).is_none());
    engines
}

/// Backtracking is the faster where solutions are many, and a solver where they are hard to come by.
fn suits_learning(problem: &Problem, goal: Goal) -> bool {
    let (n, rules) = (problem.n(), problem.rules());
    rules.has_regions() && rules.needs_cardinality() && n > LARGEST_EASY_STAR_BATTLE
        || goal == Goal::First && n > SMALL_PLAIN
}

fn is_roomy(problem: &Problem) -> bool {
    let rows = problem.open_rows() as f64;
    if rows < ROOMY || problem.is_plain() {
        return rows >= ROOMY;
    }
    // A square more in each row doubles the time of `simd`, which can use any symmetry, and `colours` only all.
    let group = Symmetries::of(problem);
    let for_symmetry = if group.is_full() {
        0.0
    } else {
        (group.members().len() as f64).log2()
    };
    // Measured: with several given queens the two draw level half a square sooner.
    let for_queens = if problem.queens().len() > 1 { 0.5 } else { 0.0 };
    OpenBoard::new(problem).density() * rows >= ROOMY + for_symmetry - for_queens
}
