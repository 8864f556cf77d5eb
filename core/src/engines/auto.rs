//! Picks the best engine for a problem and a goal.

use super::construction::Construction;
use super::csp::Csp;
use super::estimate::colours_is_faster;
use super::groups::Groups;
use super::local::{HillClimbing, MinConflicts};
use super::racers::racer;
use super::sat::{Sat, SatCubes};
use super::textbook::{Bitmask, Dlx};
use super::tuned::{Colours, FirstFail, Frames, Simd};
use super::zdd::{self, Zdd};
use crate::problem::{OpenBoard, Problem};
use crate::sat::Model;
use crate::search::race::race;
use crate::search::{
    About, Engine, Family, Goal, Options, Run, Stop, Strategy, delegate, optimum,
    unsupported_reason,
};

pub struct Auto;

/// What `auto` does without `zdd`: it chooses among the searches, or lets them race.
pub(super) struct Searches;

/// `simd` is faster than `colours` on plain boards below this size. It is also faster on any board
/// that has fewer open rows than `MIN_ROWS_FOR_COLOURS`.
const PLAIN_FOR_COLOURS: usize = 14;
const MIN_ROWS_FOR_COLOURS: usize = 13;
/// Up to these sizes plain backtracking finds a solution at once, and lists them in ascending
/// order.
const SMALL_PLAIN: usize = 24;
const SMALL_CONSTRAINED: usize = 16;
/// If at least this share of the squares is open, `simd` is faster than `first-fail`, because
/// looking ahead costs more than it saves.
const DENSE: f64 = 0.62;
/// Up to this many open rows `first-fail` is quick, and local search gets only a brief try.
const NARROW: usize = 64;

const MAX_EASY_STAR_BATTLE: usize = 10;
const MIN_N_FOR_FRAMES: usize = 7;
/// Backtracking beats `sat` on a large Star Battle only if it has many solutions, so it gets few
/// turns.
const STAR_BATTLE_HANDICAP: f64 = 16.0;

impl Engine for Auto {
    fn about(&self) -> About {
        let splitter = |problem: &Problem, options: &Options| {
            let engines = plan(problem, Goal::Count, options);
            if problem.is_queens() {
                engines.first()?.about().splitter?(problem, options)
            } else {
                // `dlx` cannot split a count into tasks, so `groups` is used instead.
                let mut splitters = engines.iter().map(|engine| {
                    if engine.about().name == Dlx.about().name {
                        Groups.about()
                    } else {
                        engine.about()
                    }
                });
                splitters.find_map(|about| about.splitter)?(problem, options)
            }
        };
        About {
            splitter: Some(splitter),
            family: Family::Chooser,
            optimises: true,
            ..About::new(
                "auto",
                "Chooses the best engine for the problem and the goal.",
            )
            .taking_any_rules()
            .taking_any_board()
        }
    }

    fn declines(&self, problem: &Problem, goal: Goal, options: &Options) -> Option<String> {
        if let Some(engine) = asked_for(options.strategy).next() {
            let reason = unsupported_reason(engine, problem, goal, options)?;
            return Some(format!(
                "uses {} for these flags, and that engine {reason}",
                engine.about().name
            ));
        }
        // Some engine supports every smaller board, so skip the planning there to save time.
        let widest: &dyn Engine = if problem.is_queens() {
            &FirstFail
        } else {
            &Sat
        };
        let may_count = goal == Goal::Count && !problem.is_queens();
        (!may_count && problem.open_rows() > NARROW && plan(problem, goal, options).is_empty())
            .then(|| unsupported_reason(widest, problem, goal, options))?
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        if problem.open_rows() > NARROW
            && plan(problem, run.goal(), run.options()).is_empty()
            && run.goal() == Goal::Count
        {
            return delegate(&[&Zdd], problem, run);
        } else if !may_suit_zdd(problem, run) {
            return optimum::search(&Searches, run);
        }
        // To show solutions, the layers are needed only until the search has proved the optimum.
        let is_wanted = || run.goal() == Goal::Count || !run.has_proved_optimum();
        let Some(totals) = zdd::count_alongside(problem, false, run, &is_wanted, |run| {
            optimum::search(&Searches, run)
        })?
        else {
            return Ok(());
        };
        if run.goal() == Goal::Count {
            zdd::report(&totals, problem, run);
            return Ok(());
        }
        run.note().optimum(problem, totals.optimum);
        let Some(pieces) = totals.optimum else {
            return Ok(());
        };
        let flow = Zdd.search(problem, run);
        if run.take_back_giving_up().is_none() {
            return flow;
        }
        Searches.search(&problem.with_total(Some((pieces, pieces))), run)
    }
}

/// Whether `auto` counts this problem with a tuned engine for N-queens, the torus or superqueens.
pub fn has_tuned_counter(problem: &Problem) -> bool {
    problem.geometry().classic().is_some()
}

/// Whether `zdd` should take part. It can finish a count or prove an optimum first, unless a tuned
/// engine supports these rules or the user asked for a particular search.
fn may_suit_zdd(problem: &Problem, run: &Run<'_>) -> bool {
    let options = run.options();
    let is_chosen = options.asks_for_sat() || asked_for(options.strategy).next().is_some();
    let has_tuned_engine = has_tuned_counter(problem) || frames_is_best(problem, run);
    (run.goal() == Goal::Count || run.seeks_optimum()) && !is_chosen && !has_tuned_engine
}

/// On an empty board, `frames` finds the fewest queens much faster than any other engine.
fn frames_is_best(problem: &Problem, run: &Run<'_>) -> bool {
    suits_frames(problem) && problem.is_plain() && run.seeks_optimum()
}

impl Engine for Searches {
    fn about(&self) -> About {
        About {
            optimises: false,
            ..Auto.about()
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let engines = plan(problem, run.goal(), run.options());
        // A model that is made for these rules is faster than the direct model.
        let knows_more = |model: &Model| {
            model.is_idle(Problem::plain(1).geometry()) && model.suits(problem.geometry())
        };
        match Model::all()
            .find(knows_more)
            .filter(|_| !run.options().asks_for_sat())
        {
            Some(model) => run.with_model(model, |run| search_with(&engines, problem, run)),
            None => search_with(&engines, problem, run),
        }
    }
}

/// Runs the engines. For N-queens the best engine is known, so the next engine runs only if that
/// one gives up. Under other rules the engines race.
fn search_with(
    engines: &[&'static dyn Engine],
    problem: &Problem,
    run: &Run<'_>,
) -> Result<(), Stop> {
    // A single engine also runs in a race if `zdd` takes part, because the race measures the work
    // that decides when `zdd` gets its turn.
    let is_known = problem.is_queens() || frames_is_best(problem, run);
    if is_known || engines.is_empty() || engines.len() == 1 && !run.is_racing() {
        return delegate(engines, problem, run);
    }
    let racers = engines.iter().enumerate().map(|(position, &engine)| {
        let is_outsider = position > 0 && is_large_star_battle(problem);
        racer(
            engine,
            if is_outsider {
                STAR_BATTLE_HANDICAP
            } else {
                1.0
            },
            problem,
            run,
        )
    });
    race(&racers.collect::<Vec<_>>(), problem, run)
}

/// Adds to the reason why an engine does not support a job the name of an engine that does.
pub fn with_advice(reason: &str, problem: &Problem, goal: Goal, options: &Options) -> String {
    if goal == Goal::Count && outgrows_a_count(problem) {
        return format!(
            "{reason}. No engine can count this board, because it probably has more than 2^64 \
             solutions"
        );
    }
    match native_plan(problem, goal, options).first() {
        Some(other) => format!("{reason}; use the engine {} instead", other.about().name),
        None => format!(
            "{reason}. No engine can {} on a board this large; try a smaller board",
            goal.verb()
        ),
    }
}

/// Estimates whether the count exceeds 64 bits. From n = 20 on, every known count of a plain board
/// is 20 to 40 times (0.143 n)^n. On other boards the estimate is lower, because each queen must
/// also land on an open square.
fn outgrows_a_count(problem: &Problem) -> bool {
    let rows = problem.open_rows() as f64;
    let exponent = |density: f64| rows * (0.143 * rows * density).log2() + 5.0;
    problem.is_queens()
        && exponent(1.0) > 64.0
        && (problem.is_plain()
            || problem.open_rows() > 2_000
            || exponent(OpenBoard::new(problem).density()) > 64.0)
}

/// Whether there is a seed, but the first engine that `auto` tries makes no use of it.
pub fn ignores_seed(problem: &Problem, goal: Goal, options: &Options) -> bool {
    let is_chosen_by_user = asked_for(options.strategy).next().is_some();
    let is_seeded = || {
        plan(problem, goal, options)
            .first()
            .is_some_and(|engine| engine.about().is_seeded)
    };
    options.seed.is_some() && !is_chosen_by_user && !is_seeded()
}

/// Returns the engines that the user implies by setting options of `csp` or `hill-climbing`.
pub fn asked_for(strategy: Strategy) -> impl Iterator<Item = &'static dyn Engine> {
    let csp = strategy
        .asks_for_csp()
        .then_some(&Csp::FROM_OPTIONS as &dyn Engine);
    csp.into_iter().chain(
        strategy
            .asks_for_climbing()
            .then_some(&HillClimbing as &dyn Engine),
    )
}

/// Returns the engines to try, in order. Each runs only if the engines before it gave up.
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
    let accepts =
        |engine: &&dyn Engine| unsupported_reason(*engine, problem, goal, options).is_none();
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
    let n = problem.n();
    let plain = problem.is_plain();
    let narrow = problem.open_rows() <= NARROW;
    let is_dense = |share: f64| plain || OpenBoard::new(problem).density() >= share;
    let mut engines: Vec<&'static dyn Engine> = match goal {
        Goal::Count
            if !problem.is_queens()
                && unsupported_reason(&Simd, problem, goal, options).is_none() =>
        {
            vec![&Simd]
        }
        _ if !problem.is_queens() => candidates(problem, goal, options),
        Goal::Count
            if unsupported_reason(&Colours, problem, goal, options).is_none()
                && suits_colours(problem, options) =>
        {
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
    engines.retain(|engine| unsupported_reason(*engine, problem, goal, options).is_none());
    engines
}

/// Returns the engines that race under rules other than N-queens, with the most likely winner
/// first. A count that is split into shards does not race. It uses the first engine that can split,
/// so stored shards depend on this order.
fn candidates(problem: &Problem, goal: Goal, options: &Options) -> Vec<&'static dyn Engine> {
    let is_exact_cover = unsupported_reason(&Dlx, problem, goal, options).is_none();
    let backtracking: &dyn Engine = if is_exact_cover { &Dlx } else { &Groups };
    if suits_frames(problem) {
        vec![&Frames, backtracking, &Sat]
    } else if is_large_star_battle(problem)
        || goal == Goal::First && problem.size().side() > SMALL_PLAIN
    {
        vec![&Sat, backtracking]
    } else {
        vec![backtracking, &Sat]
    }
}

fn suits_frames(problem: &Problem) -> bool {
    Frames.about().supports(problem) && problem.n() >= MIN_N_FOR_FRAMES
}

fn is_large_star_battle(problem: &Problem) -> bool {
    let rules = problem.rules();
    rules.has_regions() && rules.needs_cardinality() && problem.n() > MAX_EASY_STAR_BATTLE
}

fn suits_colours(problem: &Problem, options: &Options) -> bool {
    if problem.is_plain() && !options.no_symmetry {
        return problem.n() >= PLAIN_FOR_COLOURS;
    }
    problem.open_rows() >= MIN_ROWS_FOR_COLOURS
        && colours_is_faster(&OpenBoard::new(problem), &options.group(problem))
}
