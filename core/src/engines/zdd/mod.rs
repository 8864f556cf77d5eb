//! The engine `zdd`, which counts without listing. Read `textbook/frontier.rs` first: it is the
//! same search in a few plain loops, and it is what `trace` shows.
//!
//! [`order`] chooses the order of the squares, and [`program`] packs the states into bits.
//! [`layer`] makes one layer from the last. A count is a [`sweep`], which keeps only one layer. The
//! counts for each square, samples and lists of solutions need the whole [`diagram`].

mod branch;
mod budget;
mod diagram;
mod layer;
mod order;
mod program;
mod sweep;
#[cfg(test)]
mod tests;
mod value;

use std::sync::Mutex;

use super::textbook;
use crate::count::Count;
use crate::problem::{Incidence, MAX_N_UNDER_RULES, OpenBoard, Problem};
use crate::search::{About, Counters, Engine, Family, Flow, Goal, Run, Step, Stop, lock};
use crate::words::memory_in_words;
use budget::Budget;
pub(super) use diagram::Diagram;
use program::{MAX_STATE_BITS, Program};
use sweep::Sweep;
pub(super) use sweep::Totals;

/// A search works alone for this long, in nanoseconds, because it often needs no longer.
const HEAD_START: u64 = 2_000_000;

/// A trace uses the textbook's version, whose states take much more memory.
const MAX_STATES_IN_TRACE: usize = 20_000;

pub(crate) struct Zdd;

impl Engine for Zdd {
    fn about(&self) -> About {
        let about = About::new(
            "zdd",
            "Counts without listing, by dynamic programming on a decision diagram.",
        );
        About {
            family: Family::Tuned,
            optimises: true,
            ..about
                .taking_any_rules()
                .taking_any_board()
                .using_threads()
                .traceable()
                .up_to(MAX_N_UNDER_RULES)
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        if run.is_tracing() {
            let board = Incidence::new(&OpenBoard::new(problem));
            textbook::count_by_layers(&board, &order::choose(&board), &|step| {
                if matches!(step, Step::Layer { states, .. } if states > MAX_STATES_IN_TRACE) {
                    return Err(run.give_up(format!("a layer has over {MAX_STATES_IN_TRACE} states, which is too many to show. Try a smaller board")));
                }
                run.trace(|| step).and_then(|()| run.keep_going())
            })?;
        }
        if run.goal() == Goal::Count {
            report(&count(problem, false, run)?, problem, run);
            return Ok(());
        }
        let diagram = diagram(problem, run)?;
        run.note().optimum(problem, diagram.optimum);
        if let Some(pieces) = diagram.optimum {
            run.trace(|| Step::Optimum { pieces })?;
        }
        for number in 0..diagram.count.saturated() {
            run.found(diagram.solution(Count::from(number)))?;
        }
        Ok(())
    }
}

/// Makes the totals the answer of the run.
pub(super) fn report(totals: &Totals, problem: &Problem, run: &Run<'_>) {
    run.set_count(&totals.count);
    run.note().optimum(problem, totals.optimum);
}

/// Counts the solutions, or gives up if the layers need too much memory.
pub(super) fn count(problem: &Problem, by_pieces: bool, run: &Run<'_>) -> Result<Totals, Stop> {
    let budget = Budget::new(run.options().max_memory);
    let mut sweep = Sweep::new(program(problem, by_pieces, run)?, &budget)?;
    let mut flow = Ok(());
    while flow.is_ok() && !sweep.is_finished() {
        run.note().layers(sweep.progress());
        flow = sweep.advance(run).map(drop);
    }
    run.add_counters(sweep.counters());
    flow.map(|()| sweep.totals())
        .map_err(|stop| explain(stop, &budget, run))
}

/// Builds the whole diagram, or gives up if it needs too much memory.
pub(super) fn diagram(problem: &Problem, run: &Run<'_>) -> Result<Diagram, Stop> {
    let budget = Budget::new(run.options().max_memory);
    Diagram::build(program(problem, false, run)?, &budget, run)
        .map_err(|stop| explain(stop, &budget, run))
}

fn program(problem: &Problem, by_pieces: bool, run: &Run<'_>) -> Result<Program, Stop> {
    Program::new(problem, by_pieces).ok_or_else(|| {
        run.give_up(format!("a state would need over {MAX_STATE_BITS} bits, so the layers would be far too wide. Try a narrower board, or another engine"))
    })
}

/// If the work stopped for lack of memory, tells the user how far it got.
fn explain(stop: Stop, budget: &Budget, run: &Run<'_>) -> Stop {
    if !budget.is_exceeded() {
        return stop;
    }
    let limit = memory_in_words(budget.limit());
    let (limit, remedy) = if budget.is_limited_by_system() {
        (
            format!("the {limit} that this system can spare"),
            "a machine with more memory",
        )
    } else {
        (
            format!("its memory limit of {limit}"),
            "a higher --max-memory",
        )
    };
    let progress = run
        .note()
        .layer_progress()
        .map(|progress| format!(" {progress}"))
        .unwrap_or_default();
    run.give_up(format!(
        "the engine reached {limit}{progress}. Try {remedy}, a narrower board, or another engine"
    ))
}

/// The state of the sweep in [`count_alongside`].
enum SweepState {
    Waiting,
    Sweeping(Box<Sweep>),
    Won(Totals, Box<Counters>),
    GaveUp,
}

/// Runs a search and a count by layers in turns, each for the same amount of work. Returns the
/// totals if the layers finish first, and `None` if the search does.
///
/// The search must report its work in nanoseconds. The layers are dropped when they outgrow the
/// memory, or when `is_wanted` returns false.
pub(super) fn count_alongside(
    problem: &Problem,
    by_pieces: bool,
    run: &Run<'_>,
    is_wanted: &(dyn Fn() -> bool + Sync),
    search: impl FnOnce(&Run<'_>) -> Flow,
) -> Result<Option<Totals>, Stop> {
    let budget = Budget::new(run.options().max_memory);
    // Setting the layers up takes about this long.
    let start = HEAD_START + 200 * problem.geometry().memberships(problem.rules().list());
    let shared = Mutex::new((SweepState::Waiting, -(start as i64)));
    let take_turn = |work: u64| {
        let (rival, credit) = &mut *lock(&shared);
        *credit = credit.saturating_add_unsigned(work);
        loop {
            *rival = match rival {
                SweepState::Won(..) => return Err(Stop(())),
                SweepState::GaveUp => break,
                _ if *credit <= 0 => break,
                _ if !is_wanted() => SweepState::GaveUp,
                SweepState::Waiting => {
                    *credit += start as i64;
                    let sweep = Program::new(problem, by_pieces)
                        .and_then(|program| Sweep::new(program, &budget).ok());
                    sweep.map_or(SweepState::GaveUp, |sweep| {
                        SweepState::Sweeping(Box::new(sweep))
                    })
                }
                SweepState::Sweeping(sweep) if sweep.is_finished() => {
                    SweepState::Won(sweep.totals(), Box::new(sweep.counters()))
                }
                SweepState::Sweeping(sweep) => match sweep.advance(run) {
                    Ok(work) => {
                        *credit -= if sweep.is_finished() { 0 } else { work as i64 };
                        run.note().layers(sweep.progress());
                        continue;
                    }
                    Err(_) if budget.is_exceeded() => SweepState::GaveUp,
                    Err(stop) => {
                        *rival = SweepState::GaveUp;
                        return Err(stop);
                    }
                },
            };
            run.note().no_layers();
        }
        run.keep_going()
    };
    let flow = run.paced(&take_turn, search);
    run.note().no_layers();
    match std::mem::replace(&mut lock(&shared).0, SweepState::GaveUp) {
        SweepState::Won(totals, counters) => {
            run.introduce(&Zdd);
            run.note().forget_search();
            run.add_counters(*counters);
            Ok(Some(totals))
        }
        _ => flow.map(|()| None),
    }
}
