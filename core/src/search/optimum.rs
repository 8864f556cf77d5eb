//! Handles an objective with one loop outside the engines. The loop asks for a placement, and then
//! for a better one, until there is none. The solutions are the placements with as many pieces as
//! the last one that was found.
//!
//! Each question is "at most K" or "at least K", because having no placement with exactly K pieces
//! says nothing about K + 1.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use super::engine::Engine;
use super::monitor::lock;
use super::outcome::{EndStatus, Pieces};
use super::request::Goal;
use super::run::Run;
use super::step::Step;
use crate::limit::{Flow, Stop};
use crate::problem::{Objective, OpenBoard, Partial, Problem, Shape, Solution, Square};

/// Returns a best placement, if there is any. `find` must return a solution of a problem without an
/// objective.
pub fn optimise<E>(
    problem: &Problem,
    objective: Objective,
    mut find: impl FnMut(&Problem) -> Result<Option<Solution>, E>,
    mut tell: impl FnMut(Pieces),
) -> Result<Option<Solution>, E> {
    let start = Partial::new(&OpenBoard::new(problem));
    let mut bound = problem.queens().len()
        + match objective {
            Objective::Fewest => start.fewest_to_come(),
            Objective::Most => start.most_to_come(),
        };
    drop(start);

    tell(Pieces {
        pieces: None,
        bound: Some(bound),
    });
    let Some(mut best) = find(&problem.with_total(None))? else {
        tell(Pieces::default());
        return Ok(None);
    };
    loop {
        let pieces = best.len();
        tell(Pieces {
            pieces: Some(pieces),
            bound: Some(bound),
        });
        if pieces == bound {
            return Ok(Some(best));
        }
        // Far from the bound, long steps save rounds. Near the bound, each question is hard, so the
        // steps are short.
        let stride = (pieces.abs_diff(bound) / 4).saturating_sub(1);
        let to_beat = if pieces > bound {
            pieces - stride
        } else {
            pieces + stride
        };
        match find(&problem.better_than(to_beat))? {
            Some(better) => best = better,
            None => bound = to_beat,
        }
    }
}

/// Runs the engine's search. If the rules have an objective that the engine does not handle itself,
/// the search runs inside the loop of [`optimise`].
pub(crate) fn search(engine: &dyn Engine, run: &Run<'_>) -> Flow {
    let Some(objective) = run
        .problem
        .rules()
        .objective()
        .filter(|_| !engine.about().optimises)
    else {
        return engine.search(run.problem, run);
    };
    let find = |question: &Problem| find_one(engine, question, run);
    let tell = |known: Pieces| {
        // The engine may have proved a stronger bound than it was asked for.
        let noted = &mut run.monitor.notes().pieces;
        let earlier = noted
            .bound
            .filter(|_| objective == Objective::Fewest && known.bound.is_some());
        *noted = Pieces {
            bound: known.bound.max(earlier),
            ..known
        };
    };
    let Some(best) = optimise(run.problem, objective, find, tell)? else {
        return Ok(());
    };
    let pieces = best.len();
    run.trace(|| Step::Optimum { pieces })?;
    if run.goal == Goal::First {
        return run.found(best.queens());
    }
    let problem = &run.problem.with_total(Some((pieces, pieces)));
    let deliver = &|board: Vec<Square>| {
        if board.len() == pieces {
            (run.deliver)(board)
        } else {
            Err(run.monitor.end(EndStatus::wrong(
                "the engine returned a board with the wrong number of pieces",
            )))
        }
    };
    run.monitor.notes().formula = None;
    engine.search(
        problem,
        &Run {
            problem,
            deliver,
            ..*run
        },
    )
}

fn find_one(
    engine: &dyn Engine,
    problem: &Problem,
    run: &Run<'_>,
) -> Result<Option<Solution>, Stop> {
    let (at_least, at_most) = problem.rules().bounds_on(&Shape::Board);
    run.trace(|| Step::Ask { at_least, at_most })?;
    if problem.contradiction().is_some() {
        return Ok(None);
    }
    let first = Mutex::new(None);
    let deliver = &|board| {
        lock(&first).get_or_insert(board);
        Err(Stop(()))
    };
    run.monitor.notes().formula = None;
    let goal = Goal::First;
    let tally = &AtomicU64::new(0);
    let flow = engine.search(
        problem,
        &Run {
            problem,
            goal,
            tally,
            deliver,
            ..*run
        },
    );
    let Some(board) = lock(&first).take() else {
        return flow.map(|()| None);
    };
    let solution = Solution::new(problem, &board)
        .map_err(|violation| run.monitor.end(EndStatus::invalid_board(&violation)))?;
    run.trace(|| Step::Improve { queens: board })?;
    run.monitor.notes().best = Some(solution.clone());
    run.keep_going().map(|()| Some(solution))
}
