//! The cost of one step of each engine. `auto` uses these costs when it lets engines race under
//! rules other than N-queens.
//!
//! The costs are in nanoseconds, and were fitted on one machine. They only decide how the turns are
//! shared. If a cost is wrong by some factor, a race takes longer by at most that factor, and its
//! answer is the same.

use crate::problem::{Incidence, OpenBoard, Problem, Shape};
use crate::search::race::Racer;
use crate::search::{Engine, Run};

/// The cost of one byte of varisat's proof, and the minimum cost of one solution.
const SAT_STEP: f64 = 50.0;
const SAT_SOLUTION: f64 = 20_000.0;
const FRAMES_STEP: f64 = 100.0;

/// Returns the engine with its costs. A `handicap` above 1 divides the engine's share of turns by
/// that factor.
pub(super) fn racer(
    engine: &'static dyn Engine,
    handicap: f64,
    problem: &Problem,
    run: &Run<'_>,
) -> Racer {
    let (step_cost, solution_cost) = match engine.about().name {
        "sat" => (SAT_STEP, SAT_SOLUTION),
        "frames" => (FRAMES_STEP / run.options().threads.get() as f64, 0.0),
        _ => (placement_cost(problem), 0.0),
    };
    Racer {
        engine,
        step_cost: step_cost * handicap,
        solution_cost: solution_cost * handicap,
    }
}

/// The cost of one placement of `groups` or `dlx`.
fn placement_cost(problem: &Problem) -> f64 {
    let board = Incidence::new(&OpenBoard::new(problem));
    let squares = board.squares.len().max(1) as f64;
    let memberships: usize = board.groups.iter().map(|group| group.members.len()).sum();
    let needy = || board.groups.iter().filter(|group| group.at_least > 0);
    // Each placement updates the groups of a few squares, and looks for the tightest group.
    let mut cost = 30.0 + 10.0 * memberships as f64 / squares + 1.5 * needy().count() as f64;
    if needy().all(|group| group.at_most > group.at_least) {
        // Once no group needs a piece, each placement looks through the squares for the first open
        // one.
        cost += 0.7 * squares;
    }
    if (0..board.groups.len()).any(|group| board.rule_of(group).shape == Shape::Board) {
        // A bound on all pieces is checked against every square, and every group that needs a
        // piece.
        cost +=
            1.5 * squares + 0.2 * needy().map(|group| group.members.len()).sum::<usize>() as f64;
    }
    cost
}
