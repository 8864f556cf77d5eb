//! Simulated annealing: try random moves. Accept every move that is not worse, and accept a worse
//! move with probability e^(-change / temperature). As the temperature falls, worse moves become
//! rare. Source: Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing", 1983.

use super::state::{self, State, pick};
use crate::problem::Problem;
use crate::search::{About, Engine, Flow, Observer, Run, Step, Stop, observe};

const HOT: f64 = 0.4;
const COLD: f64 = 0.04;
/// The cooling is slow enough for each possible move to be tried about this many times.
const TRIES_FOR_EACH_MOVE: usize = 500;

fn anneal(problem: &Problem, run: &Run<'_>, observer: &mut impl Observer) -> Flow {
    let rng = &mut run.options().rng();
    let mut state = State::random(problem, rng, run, observer)?;
    let tries = TRIES_FOR_EACH_MOVE * state.squares.len();
    let mut temperature = HOT;
    let cooling = (COLD / HOT).powf(1.0 / tries as f64);
    for time in 0..=tries {
        if state.cost == 0 {
            return observer.solution(state.queens());
        }
        if let Some(to) = pick(&state.squares, rng)
            && let Some(change) = state.change(to)
            && (change <= 0 || rng.f64() < (-change as f64 / temperature).exp())
        {
            if change > 0 {
                observer.show(|| Step::uphill(change, temperature));
            }
            state.move_to(to, observer)?;
        }
        temperature *= cooling;
        if time % 4096 == 0 {
            run.keep_going()?;
        }
    }
    Err(run.give_up(format!(
        "the temperature reached its minimum with {} left; try another --seed",
        state.attacking_pairs()
    )))
}

pub(crate) struct Annealing;

impl Engine for Annealing {
    fn about(&self) -> About {
        state::about(
            "annealing",
            "Simulated annealing. Makes random moves, and accepts ever fewer bad ones.",
        )
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        observe!(run, |observer| anneal(problem, run, observer))
    }
}
