//! Hill climbing: from a random start, always make the move that removes the most attacking pairs.
//! It is stuck where no move improves, which at n = 8 is a solution 14% of the time. Three remedies:
//! sideways moves cross a plateau; first choice takes any better move, and so looks at fewer;
//! restarts try again from elsewhere.
//! Source: Russell and Norvig, "Artificial Intelligence: A Modern Approach", on local search.

use fastrand::Rng;

use super::state::{self, State, pick};
use crate::problem::{Problem, Square};
use crate::search::{
    About, Counters, Engine, Flow, Observer, Restarts, Run, Step, Stop, Strategy, observe,
};

/// Else a board without a solution would keep it busy for ever.
const MOST_RESTARTS: usize = 100_000;

fn climb(state: &mut State, rng: &mut Rng, run: &Run<'_>, observer: &mut impl Observer) -> Flow {
    let strategy = run.options().strategy;
    let mut sideways = 0;
    while state.cost > 0 {
        run.keep_going()?;
        let better = match strategy.first_choice {
            true => first_better_move(state, rng),
            false => best_move(state, -1, rng),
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

/// One of the moves that lower the cost the most, unless even they change it by more than `worst`.
fn best_move(state: &State, worst: i64, rng: &mut Rng) -> Option<Square> {
    let (mut least, mut best) = (worst, Vec::new());
    for &to in &state.squares {
        match state.change(to) {
            Some(change) if change < least => (least, best) = (change, vec![to]),
            Some(change) if change == least => best.push(to),
            _ => {}
        }
    }
    pick(&best, rng)
}

/// Draws moves, none of them twice, until one lowers the cost.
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
    for _ in 0..=MOST_RESTARTS {
        let mut state = State::random(problem, rng, run, observer)?;
        climb(&mut state, rng, run, observer)?;
        if state.cost == 0 {
            return observer.solution(state.queens());
        }
        if run.options().strategy.restarts != Some(Restarts::Always) {
            return Err(run.give_up(format!(
                "stuck with {}, and no move leaves fewer; try another --seed, --sideways 100 or --restarts always",
                state.attacking_pairs()
            )));
        }
        observer.show(|| Step::Stuck);
        state.queens().for_each(|queen| observer.remove(queen));
        observer.restart();
    }
    Err(run.give_up(format!("stuck again after {MOST_RESTARTS} restarts; a backtracking engine can tell whether there is a solution")))
}

pub(crate) struct HillClimbing;

impl Engine for HillClimbing {
    fn about(&self) -> About {
        let about = state::about(
            "hill-climbing",
            "The best move of one queen, until no move improves.",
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
