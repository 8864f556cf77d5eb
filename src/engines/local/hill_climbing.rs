//! Steepest-ascent hill climbing: from a random start, always make the move that removes the most
//! attacking pairs. It stops where no move improves, which at n = 8 is a solution 14% of the time.
//! Source: Russell and Norvig, "Artificial Intelligence: A Modern Approach", on local search.

use itertools::Itertools;

use super::state::{self, State, pick};
use crate::problem::Problem;
use crate::search::{About, Engine, Flow, Observer, Run, Stop, observe};

fn climb(problem: &Problem, run: &Run<'_>, observer: &mut impl Observer) -> Flow {
    let rng = &mut run.options().rng();
    let mut state = State::random(problem, rng, run, observer)?;
    while state.cost > 0 {
        run.keep_going()?;
        let improving = state
            .squares
            .iter()
            .copied()
            .filter(|&to| state.change(to).is_some_and(|change| change < 0));
        match pick(&improving.min_set_by_key(|&to| state.change(to)), rng) {
            Some(best) => state.move_to(best, observer)?,
            None => {
                return Err(run.give_up(format!(
                    "not found: no move improves on a cost of {}; try another --seed",
                    state.cost
                )));
            }
        }
    }
    observer.solution(state.queens())
}

pub(crate) struct HillClimbing;

impl Engine for HillClimbing {
    fn about(&self) -> About {
        state::about(
            "hill-climbing",
            "The best move of one queen, until no move improves.",
        )
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        observe!(run, |observer| climb(problem, run, observer))
    }
}
