//! `zdd` against brute force, against the textbook's version, and against formulas.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use super::{Zdd, order};
use crate::count::Count;
use crate::engines::auto::Auto;
use crate::engines::groups::Groups;
use crate::engines::{census, count, count_exact, textbook};
use crate::problem::{Incidence, OpenBoard, Problem, Rules, Square};
use crate::search::{
    Breakdown, CountOfPieces, Engine, Error, Flow, Goal, Job, Options, Run, Status,
};
use crate::testing::{RandomPuzzle, proptest_config};

fn any_number(rules: &str, rows: usize, cols: usize) -> Problem {
    let rules = Rules::named(rules).unwrap().with_pieces(..).unwrap();
    Problem::rectangle(rows, cols)
        .unwrap()
        .with_rules(rules)
        .unwrap()
}

fn breakdown(
    problem: &Problem,
    engine: &dyn Engine,
    by: fn(&dyn Engine, &Run<'_>) -> Flow,
) -> (Count, Option<Breakdown>) {
    let outcome = Job::new(problem).run_as(engine, |run| by(engine, run));
    (outcome.count_exact().unwrap(), outcome.notes.breakdown)
}

fn samples(problem: &Problem, engine: &dyn Engine, how_many: u64, seed: u64) -> Vec<Vec<Square>> {
    let mut drawn = Vec::new();
    let options = Options {
        seed: Some(seed),
        ..Options::default()
    };
    let job = Job::new(problem)
        .goal(Goal::All)
        .options(&options)
        .on_solution(|solution| {
            drawn.push(solution.queens().collect());
            ControlFlow::Continue(())
        });
    let outcome = job.run_as(engine, |run| census::sample(engine, how_many, run));
    assert_eq!(outcome.status(), Status::Complete, "{outcome:?}");
    drawn
}

fn by_the_textbook(problem: &Problem) -> Count {
    let board = Incidence::new(&OpenBoard::new(problem));
    textbook::count_by_layers(&board, &order::choose(&board), &|_| Ok(())).unwrap()
}

proptest! {
    #![proptest_config(proptest_config(600))]

    #[test]
    fn totals_tables_and_samples_agree_with_brute_force(seed: u64) {
        let RandomPuzzle { problem, solutions, .. } = RandomPuzzle::new(&mut fastrand::Rng::with_seed(seed));
        prop_assume!(problem.contradiction().is_none());
        let total = Count::from(solutions.len() as u64);
        let sizes = solutions.iter().map(Vec::len).sorted().dedup_with_count();
        let by_pieces = sizes.map(|(count, pieces)| CountOfPieces { pieces, count: Count::from(count as u64) }).collect_vec();
        let with_piece = |square| Count::from(solutions.iter().filter(|pieces| pieces.contains(&square)).count() as u64);
        let by_square = problem.size().squares().map(with_piece).collect_vec();
        let by_square = by_square.chunks(problem.width()).map(<[Count]>::to_vec).collect_vec();
        for engine in [&Zdd as &dyn Engine, &Groups, &Auto] {
            let expected = (total.clone(), Some(Breakdown::ByPieces(by_pieces.clone())));
            prop_assert_eq!(breakdown(&problem, engine, census::by_pieces), expected, "{:?}", problem);
            let expected = (total.clone(), Some(Breakdown::BySquare(by_square.clone())));
            prop_assert_eq!(breakdown(&problem, engine, census::by_square), expected, "{:?}", problem);
            let drawn = samples(&problem, engine, 5, seed);
            prop_assert_eq!(drawn.len(), if solutions.is_empty() { 0 } else { 5 });
            prop_assert!(drawn.iter().all(|pieces| solutions.contains(pieces)), "{:?}", problem);
        }
        let best = problem.rules().objective().and(solutions.first()).map(|best| (best.len(), best.len()));
        prop_assert_eq!(by_the_textbook(&problem.with_total(best)), total, "{:?}", problem);
    }
}

#[test]
fn the_tuned_version_counts_as_the_textbook_does_beyond_brute_force() {
    for (rules, rows, cols) in [
        ("kings", 7, 30),
        ("knights", 4, 20),
        ("bishops", 7, 7),
        ("rooks", 8, 8),
        ("domination", 3, 7),
    ] {
        let problem = any_number(rules, rows, cols)
            .with_walls([Square::at(1, 2)])
            .unwrap();
        let problem = problem.with([Square::at(2, 5)], [Square::at(0, 0)]);
        assert_eq!(
            count_exact(&Zdd, &problem, &Options::default()),
            Ok(by_the_textbook(&problem)),
            "{rules}"
        );
    }
}

/// The layers here are wide enough to be cut into parts, and the counts have several words.
#[test]
fn wide_layers_give_the_same_count_on_any_number_of_threads() {
    let factorial = |n: u32| (1..=n).product::<BigUint>();
    let rooks = Problem::plain(21)
        .with_rules(Rules::named("rooks").unwrap())
        .unwrap();
    for threads in [1, 3] {
        let options = Options {
            threads: NonZeroUsize::new(threads).unwrap(),
            ..Options::default()
        };
        assert_eq!(
            count_exact(&Zdd, &rooks, &options),
            Ok(Count(factorial(21)))
        );
    }
}

#[test]
fn a_count_that_does_not_fit_in_64_bits_is_exact_and_never_wraps() {
    // Kings on one row are counted by the Fibonacci numbers.
    let fibonacci = (0..500)
        .fold((BigUint::from(1_u8), BigUint::from(2_u8)), |(a, b), _| {
            (b.clone(), a + b)
        })
        .0;
    let problem = any_number("kings", 1, 500);
    for engine in [&Zdd as &dyn Engine, &Auto] {
        assert_eq!(
            count_exact(engine, &problem, &Options::default()),
            Ok(Count(fibonacci.clone()))
        );
        let too_large = count(engine, &problem, &Options::default());
        assert!(
            matches!(&too_large, Err(Error::TooLarge(message)) if message.contains("count_exact")),
            "{too_large:?}"
        );
    }
}

#[test]
fn the_two_tables_agree_on_the_number_of_all_pieces() {
    let problem = any_number("kings", 7, 40);
    let (total, Some(Breakdown::ByPieces(rows))) = breakdown(&problem, &Auto, census::by_pieces)
    else {
        panic!()
    };
    let (same_total, Some(Breakdown::BySquare(squares))) =
        breakdown(&problem, &Auto, census::by_square)
    else {
        panic!()
    };
    assert!(total == same_total && total.to_u64().is_none());
    let pieces = rows.iter().map(|row| &row.count.0 * row.pieces).sum();
    assert_eq!(squares.iter().flatten().sum::<Count>(), Count(pieces));
    assert_eq!(squares[0][0], squares[6][39]);
}

#[test]
fn the_order_of_the_squares_follows_the_rules() {
    let widest = |problem: &Problem| {
        let options = Options {
            stats: true,
            ..Options::default()
        };
        Job::new(problem)
            .options(&options)
            .run(&Zdd)
            .counters()
            .widest_layer
            .unwrap()
    };
    assert_eq!(
        widest(&any_number("kings", 4, 40)),
        widest(&any_number("kings", 40, 4))
    );
    assert!(widest(&any_number("kings", 4, 40)) < 20);
    // Each colour has 10 diagonals in one direction at most.
    assert!(widest(&any_number("bishops", 10, 10)) <= 1 << 11);
}

#[test]
fn at_the_memory_limit_it_says_how_far_it_got() {
    let options = Options {
        max_memory: 1_000_000,
        ..Options::default()
    };
    let Err(Error::GaveUp(reason)) = count(&Zdd, &any_number("knights", 20, 20), &options) else {
        panic!()
    };
    assert!(
        reason.contains("limit of 1 MB after ") && reason.contains(" of 400 squares"),
        "{reason}"
    );
    // `auto` goes on with a search.
    let independent = Problem::plain(9)
        .with_rules(Rules::named("independent").unwrap())
        .unwrap();
    assert_eq!(
        count(
            &Auto,
            &independent,
            &Options {
                max_memory: 1_000,
                ..options
            }
        ),
        Ok(352)
    );
}

/// A random descent would put a king on the first square in half of the samples, and 12 of the 35
/// solutions have one.
#[test]
fn samples_are_uniform() {
    const EXPECTED: u64 = 200;
    /// Five runs have 170 degrees of freedom together. Chi-squared is then outside this range once
    /// in 500 times.
    const PLAUSIBLE: std::ops::Range<f64> = 118.7..232.7;
    let problem = any_number("kings", 3, 3);
    for engine in [&Zdd as &dyn Engine, &Groups] {
        let mut chi_squared = 0.0;
        for seed in 1..=5 {
            let drawn = samples(&problem, engine, 35 * EXPECTED, seed);
            assert_eq!(samples(&problem, engine, 10, seed), drawn[..10]);
            let observed: HashMap<_, _> = drawn.iter().counts();
            assert_eq!(observed.len(), 35);
            for &seen in observed.values() {
                chi_squared += (seen as f64 - EXPECTED as f64).powi(2) / EXPECTED as f64;
            }
        }
        assert!(PLAUSIBLE.contains(&chi_squared), "{chi_squared}");
    }
}
