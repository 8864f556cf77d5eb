//! Random problems, and a reference solver that is simple enough to be obviously correct.

mod bit_board;
mod rules;

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::engines::{Answer, find_one};
use crate::problem::symmetry::Symmetry;
use crate::problem::{Direction, Line, Problem, Square};
use crate::sat::Lit;
use crate::search::{Limit, Options};

pub(crate) use rules::RandomPuzzle;

/// A few pre-placed queens, blocks and excluded diagonals. One in three is symmetric on purpose.
pub(crate) fn random_problem(rng: &mut Rng, largest_n: usize) -> Problem {
    let n = rng.usize(1..=largest_n);
    let symmetries = Symmetry::all().collect_vec();
    let symmetry = if rng.u8(..3) == 0 {
        symmetries[rng.usize(..8)]
    } else {
        Symmetry::IDENTITY
    };
    let mut squares = |most: usize| {
        let seeds = (0..rng.usize(..=most))
            .map(|_| Square::at(rng.usize(..n), rng.usize(..n)))
            .collect_vec();
        let orbit = |seed| {
            std::iter::successors(Some(seed), |&square| Some(symmetry.apply(square, n))).take(4)
        };
        seeds.into_iter().flat_map(orbit).collect_vec()
    };
    let queens = squares(n / 4 + usize::from(n < 4));
    let blocks = squares(n);
    let diagonal = Line {
        direction: if rng.bool() {
            Direction::Rising
        } else {
            Direction::Falling
        },
        index: rng.usize(..2 * n - 1),
    };
    let problem = Problem::plain(n)
        .with_queens(queens)
        .unwrap()
        .with_blocks(blocks)
        .unwrap();
    problem.with_excluded((rng.u8(..5) == 0).then_some(diagonal))
}

/// A random solution with all but `open_rows` of its queens given.
pub(crate) fn planted_completion(n: usize, open_rows: usize, seed: u64) -> Problem {
    let options = Options {
        seed: Some(seed),
        ..Options::default()
    };
    let Answer::Yes(solution) = find_one(&Problem::plain(n), &options, &Limit::default()) else {
        panic!("n = {n}")
    };
    let mut queens = solution.queens().collect_vec();
    options.rng().shuffle(&mut queens);
    Problem::plain(n)
        .with_queens(queens.split_off(open_rows))
        .unwrap()
}

/// Tries every permutation. The solutions come in ascending order.
pub(crate) fn naive_solutions(problem: &Problem) -> Vec<Vec<Square>> {
    let n = problem.n();
    let is_peaceful = |columns: &Vec<usize>| {
        (0..n).all(|a| (0..a).all(|b| columns[a].abs_diff(columns[b]) != a - b))
    };
    let boards = (0..n).permutations(n).filter(is_peaceful);
    let boards = boards.map(|columns| {
        columns
            .into_iter()
            .enumerate()
            .map(|(row, col)| Square::at(row, col))
            .collect_vec()
    });
    // Not `is_blocked`, which the engines use.
    let blocked = problem.blocked_squares().collect_vec();
    let obeys = |board: &Vec<Square>| {
        problem.queens().iter().all(|queen| board.contains(queen))
            && !board.iter().any(|queen| blocked.contains(queen))
    };
    boards.filter(obeys).collect()
}

/// Returns everything that unit propagation derives from the assumed literals, or `None` at a
/// conflict.
pub(crate) fn propagate(
    clauses: &[Vec<Lit>],
    assumed: impl IntoIterator<Item = Lit>,
) -> Option<BTreeSet<Lit>> {
    let mut known = BTreeSet::from_iter(assumed);
    loop {
        let before = known.len();
        for clause in clauses {
            match clause
                .iter()
                .filter(|&&lit| !known.contains(&!lit))
                .dedup()
                .take(2)
                .collect_vec()[..]
            {
                [] => return None,
                [&only] => _ = known.insert(only),
                _ => {}
            }
        }
        if known.len() == before {
            return Some(known).filter(|known| known.iter().all(|&lit| !known.contains(&!lit)));
        }
    }
}

/// Seeded, so that a failure can be repeated, and with no file of past failures.
pub(crate) fn proptest_config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Chooses between a quick sample and the whole sweep, which runs when `QUEENS_EXHAUSTIVE` is set.
pub(crate) fn sample<T>(quick: T, exhaustive: T) -> T {
    if std::env::var_os("QUEENS_EXHAUSTIVE").is_some() {
        exhaustive
    } else {
        quick
    }
}
