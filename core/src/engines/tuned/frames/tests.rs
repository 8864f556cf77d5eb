use std::sync::Mutex;

use itertools::Itertools;
use proptest::prelude::*;

use super::Frames;
use crate::engines::groups::Groups;
use crate::engines::sat::SatFrames;
use crate::engines::tests::assert_finds;
use crate::engines::{FrameFormulas, Framing};
use crate::long_run::{self, Progress};
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Rules, Square, published};
use crate::sat::Cardinality;
use crate::search::{Engine, Goal, Job, Options};
use crate::testing::proptest_config;

fn domination(n: usize, pieces: Option<usize>) -> Problem {
    let rules = Rules::named("domination").unwrap();
    let rules = pieces.map_or(Ok(rules.clone()), |pieces| {
        rules.with_pieces(pieces..=pieces)
    });
    Problem::plain(n).with_rules(rules.unwrap()).unwrap()
}

/// Tries every set of squares.
fn dominating_sets(problem: &Problem, k: usize) -> Vec<Vec<Square>> {
    let n = problem.n();
    let cover = |queen: Square| {
        let covered =
            Square::all(n).positions(|square| square == queen || square.in_line_with(queen));
        (
            queen,
            covered.map(|position| 1_u64 << position).sum::<u64>(),
        )
    };
    let allowed = Square::all(n).filter(|&square| !problem.is_blocked(square));
    let sets = allowed.map(cover).combinations(k);
    let dominating = sets
        .filter(|set| set.iter().fold(0, |all, (_, own)| all | own).count_ones() as usize == n * n);
    let boards = dominating.map(|set| set.into_iter().map(|(queen, _)| queen).collect_vec());
    boards
        .filter(|board| problem.queens().iter().all(|given| board.contains(given)))
        .collect()
}

proptest! {
    #![proptest_config(proptest_config(40))]

    #[test]
    fn the_cases_hold_each_placement_once(n in 3..=crate::testing::sample(5, 7_usize), k in 1..=4_usize, givens in 0..3_usize, blocks in 0..12_usize, seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let is_mirrored = rng.bool();
        let mut squares = |count| {
            let some = (0..count).map(|_| (rng.usize(..n), rng.usize(..n))).collect_vec();
            let images = some.clone().into_iter().filter(move |_| is_mirrored).map(|(row, col)| (col, row));
            some.into_iter().chain(images).map(|(row, col)| Square::at(row, col)).collect_vec()
        };
        let problem = domination(n, Some(k)).with(squares(givens / 2), squares(blocks.saturating_sub(4)));
        let expected = dominating_sets(&problem, k);
        let options = Options { cardinality: Cardinality::all().nth(seed as usize % 4), no_symmetry: seed % 5 == 0, ..Options::default() };
        for engine in [&Frames as &dyn Engine, &SatFrames] {
            assert_finds(engine, &problem, &options, &expected);
            let split = long_run::split(engine, &problem, &options).unwrap();
            let progress = Mutex::new(Progress::default());
            let outcome = Job::new(&problem).options(&options).run_as(engine, |run| long_run::count_share(split.as_ref(), 0..split.tasks(), &progress, run));
            prop_assert_eq!(outcome.count(), Ok(expected.len() as u64));
        }
    }

    #[test]
    fn the_optimum_of_a_puzzle_is_that_of_plain_backtracking(n in 1..=8_usize, givens in 0..3_usize, blocks in 0..40_usize, seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut squares = |count| (0..count).map(|_| Square::at(rng.usize(..n), rng.usize(..n))).collect_vec();
        let problem = domination(n, None).with(squares(givens), squares(blocks));
        let [ours, theirs] = [&Frames as &dyn Engine, &Groups].map(|engine| Job::new(&problem).run(engine));
        prop_assert_eq!((ours.count(), ours.pieces(), ours.bound()), (theirs.count(), theirs.pieces(), theirs.bound()));
    }
}

#[test]
fn counts_and_optima_are_the_published_ones() {
    for (engine, counted, solved) in [
        (
            &Frames as &dyn Engine,
            12,
            vec![13, 14, 16, 17, 18, 19, 21, 23],
        ),
        (&SatFrames, 7, vec![10, 11]),
    ] {
        let jobs = (1..=counted)
            .map(|n| (n, Goal::Count))
            .chain(solved.into_iter().map(|n| (n, Goal::First)));
        for (n, goal) in jobs {
            let problem = domination(n, None);
            let outcome = Job::new(&problem).goal(goal).run(engine);
            let known = published::of(&problem);
            let count = if goal == Goal::Count {
                known.count
            } else {
                Some(1)
            };
            assert_eq!(
                (outcome.count().ok(), outcome.pieces()),
                (count, known.optimum),
                "n = {n}"
            );
        }
    }
}

#[test]
fn more_queens_than_are_needed_are_counted_too() {
    for (n, k) in [(6, 5), (7, 5), (9, 5)] {
        let problem = domination(n, Some(k));
        assert_eq!(
            Job::new(&problem).run(&Frames).count(),
            Job::new(&problem).run(&Groups).count()
        );
    }
}

#[test]
fn there_are_as_many_cases_as_the_paper_has() {
    for (n, k, cases) in [
        (14, 7, 824),
        (15, 8, 7_916),
        (20, 10, 2_451),
        (26, 13, 5_663),
    ] {
        let problem = domination(n, Some(k));
        let framing = Framing::new(&problem, &Symmetries::of(&problem), k);
        assert_eq!(FrameFormulas::of(framing).cases.len(), cases);
    }
}
