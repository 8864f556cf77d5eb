//! Hill climbing: start from a random board, and always make the move that removes the most
//! attacking pairs. The search stops when no move improves the board. At n = 8, only 14% of the
//! runs stop at a solution.
//!
//! There are three variants. Sideways moves, which leave the cost unchanged, cross a plateau.
//! First-choice hill climbing makes the first better move that it finds, so it looks at fewer
//! moves. Random restarts try again from a new board. Source: Russell and Norvig, "Artificial
//! Intelligence: A Modern Approach", on local search.

use fastrand::Rng;

use super::state::{self, State, pick};
use crate::problem::{Problem, Square};
use crate::search::{
    About, Counters, Engine, Flow, Observer, Restarts, Run, Step, Stop, Strategy, observe,
};

/// Without this limit, the search would never end on a board that has no solution.
const MAX_RESTARTS: usize = 100_000;

fn climb(state: &mut State, rng: &mut Rng, run: &Run<'_>, observer: &mut impl Observer) -> Flow {
    let strategy = run.options().strategy;
    let mut sideways = 0;
    while state.cost > 0 {
        run.keep_going()?;
        let better = if strategy.first_choice {
            first_better_move(state, rng)
        } else {
            best_move(state, -1, rng)
        };
        if let Some(to) = better {
            sideways = 0;
            state.move_to(to, observer)?;
        } else if sideways < strategy.sideways.unwrap_or(0)
            && let Some(to) = best_move(state, 0, rng)
        {
            sideways += 1;
            state.move_to(to, observer)?;
        } else {
            break;
        }
    }
    Ok(())
}

/// Returns a random one of the moves that lower the cost the most. Returns `None` if even the best
/// move changes the cost by more than `worst`.
fn best_move(state: &State, worst: i64, rng: &mut Rng) -> Option<Square> {
    let mut least = worst;
    let mut best = Vec::new();
    for &to in &state.squares {
        match state.change(to) {
            Some(change) if change < least => (least, best) = (change, vec![to]),
            Some(change) if change == least => best.push(to),
            _ => {}
        }
    }
    pick(&best, rng)
}

/// Tries the moves in random order, and returns the first that lowers the cost.
fn first_better_move(state: &State, rng: &mut Rng) -> Option<Square> {
    let mut untried = state.squares.clone();
    while !untried.is_empty() {
        let to = untried.swap_remove(rng.u32(..untried.len() as u32) as usize);
        if state.change(to).is_some_and(|change| change < 0) {
            return Some(to);
        }
    }
    None
}

fn search(problem: &Problem, run: &Run<'_>, observer: &mut impl Observer) -> Flow {
    let rng = &mut run.options().rng();
    for _ in 0..=MAX_RESTARTS {
        let mut state = State::random(problem, rng, run, observer)?;
        climb(&mut state, rng, run, observer)?;
        if state.cost == 0 {
            return observer.solution(state.queens());
        }
        if run.options().strategy.restarts != Some(Restarts::Always) {
            return Err(run.give_up(format!(
                "the search is stuck with {}, because no move reduces that number; try another \
                 --seed, --sideways 100 or --restarts always",
                state.attacking_pairs()
            )));
        }
        observer.show(|| Step::Stuck);
        state.queens().for_each(|queen| observer.remove(queen));
        observer.restart();
    }
    Err(run.give_up(format!(
        "the search is still stuck after {MAX_RESTARTS} restarts; use a backtracking engine to \
         find out whether there is a solution"
    )))
}

pub(crate) struct HillClimbing;

impl Engine for HillClimbing {
    fn about(&self) -> About {
        let about = state::about(
            "hill-climbing",
            "Makes the best move of one queen, until no move improves the board.",
        );
        About {
            own_parts: Strategy::for_climbing,
            ..about
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let may_restart = run.options().strategy.restarts == Some(Restarts::Always);
        run.add_counters(Counters {
            restarts: may_restart.then_some(0),
            ..Counters::default()
        });
        observe!(run, |observer| search(problem, run, observer))
    }
}
