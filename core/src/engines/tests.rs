//! One suite for every engine in the list, on every back end that the CPU has.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::long_run::shard::Shard;
use crate::long_run::{self, Progress};
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Rules, Solution, Square, published};
use crate::sat::{Encoding, Model};
use crate::search::{
    Counters, Engine, Error, Family, Goal, Job, Limit, Options, Outcome, Restarts, Scope, Status,
    Strategy, unsupported_reason,
};
use crate::testing::{naive_solutions, planted_completion, proptest_config, random_problem};
use crate::vector::Backend;

fn run(
    engine: &dyn Engine,
    problem: &Problem,
    goal: Goal,
    options: &Options,
    backend: Backend,
) -> (Outcome, Vec<Vec<Square>>) {
    let mut boards = Vec::new();
    let job = Job::new(problem)
        .goal(goal)
        .options(options)
        .backend(backend)
        .on_solution(|solution| {
            boards.push(solution.queens().collect());
            ControlFlow::Continue(())
        });
    let outcome = job.run(engine);
    (outcome, boards)
}

fn backends_of(engine: &dyn Engine) -> Vec<Backend> {
    Backend::available()
        .into_iter()
        .take(if engine.about().techniques.vectors {
            usize::MAX
        } else {
            1
        })
        .collect()
}

fn with_threads(threads: usize) -> Options {
    Options {
        threads: NonZeroUsize::new(threads).unwrap(),
        ..Options::default()
    }
}

fn engine(name: &str) -> Arc<dyn Engine> {
    Engines::default().shared(name).unwrap().clone()
}

/// Checks the engine's answer for each goal that it supports against the expected solutions, which
/// are in ascending order.
pub(super) fn assert_finds(
    engine: &dyn Engine,
    problem: &Problem,
    options: &Options,
    expected: &[Vec<Square>],
) {
    let name = engine.about().name;
    for (goal, backend) in [Goal::Count, Goal::First, Goal::All]
        .into_iter()
        .cartesian_product(backends_of(engine))
    {
        // Local search needs a long time to give up. A test below covers that case once.
        if unsupported_reason(engine, problem, goal, options).is_some()
            || engine.about().family == Family::Local && expected.is_empty()
        {
            continue;
        }
        let (outcome, boards) = run(engine, problem, goal, options, backend);
        let context = format!("{name}, {goal:?}, {backend:?}, {options:?}, {problem:?}");
        if outcome.status() == Status::GaveUp && ["hill-climbing", "annealing"].contains(&name) {
            continue;
        }
        assert_eq!(outcome.status(), Status::Complete, "{context}");
        match goal {
            Goal::Count => assert_eq!(outcome.found, expected.len() as u64, "{context}"),
            Goal::First => assert!(
                boards.len() == expected.len().min(1)
                    && boards.iter().all(|board| expected.contains(board)),
                "{context}"
            ),
            Goal::All => assert_eq!(
                boards.into_iter().sorted().collect_vec(),
                expected,
                "{context}"
            ),
        }
    }
}

#[test]
fn counts_equal_the_published_ones() {
    for engine in Engines::default().iter().filter(|engine| {
        unsupported_reason(
            *engine,
            &Problem::plain(1),
            Goal::Count,
            &Options::default(),
        )
        .is_none()
    }) {
        let largest = match engine.about().name {
            "sat" | "cdcl" | "dpll" | "mac" | "groups" | "csp" | "forward-checking" => 10,
            "simd" | "halves" | "colours" | "auto" => crate::testing::sample(15, 16),
            _ => 12,
        };
        for (n, backend) in (1..=largest).cartesian_product(backends_of(engine)) {
            let problem = Problem::plain(n);
            let (outcome, _) = run(
                engine,
                &problem,
                Goal::Count,
                &with_threads(1 + n % 2),
                backend,
            );
            assert_eq!(
                (outcome.status(), Some(outcome.found)),
                (Status::Complete, published::count(&problem)),
                "{}, n = {n}",
                engine.about().name
            );
        }
    }
}

/// Small enough to run under emulation.
#[test]
fn back_ends_count_alike() {
    let backends = Backend::available();
    assert_eq!(
        backends.iter().any(|backend| backend.name() == "neon"),
        cfg!(target_arch = "aarch64")
    );
    let puzzle = Problem::plain(12).with([Square::at(0, 3)], [Square::at(5, 5)]);
    let problems = [
        Problem::plain(8),
        Problem::plain(11),
        Problem::plain(12),
        puzzle,
    ];
    for (engine, problem) in Engines::default().iter().cartesian_product(&problems) {
        if engine.about().techniques.vectors
            && unsupported_reason(engine, problem, Goal::Count, &Options::default()).is_none()
        {
            let counts = backends.iter().map(|&backend| {
                Job::new(problem)
                    .backend(backend)
                    .run(engine)
                    .count()
                    .unwrap()
            });
            let expected = count(&textbook::Bitmask, problem, &Options::default()).unwrap();
            assert_eq!(
                counts.dedup().collect_vec(),
                [expected],
                "{}, {problem:?}",
                engine.about().name
            );
        }
    }
}

#[test]
fn plain_boards_have_exactly_the_naive_solutions() {
    for problem in (1..=8).map(Problem::plain) {
        let expected = naive_solutions(&problem);
        Engines::default()
            .iter()
            .for_each(|engine| assert_finds(engine, &problem, &Options::default(), &expected));
    }
}

proptest! {
    #![proptest_config(proptest_config(250))]

    #[test]
    fn random_problems_have_exactly_the_naive_solutions(seed: u64, threads in 1..3_usize) {
        let problem = random_problem(&mut fastrand::Rng::with_seed(seed), 8);
        let expected = naive_solutions(&problem);
        Engines::default().iter().for_each(|engine| assert_finds(engine, &problem, &with_threads(threads), &expected));

        let group = Symmetries::of(&problem);
        let classes = expected.iter().map(|board| group.class_of(board)).unique().count() as u64;
        prop_assert_eq!(Job::new(&problem).up_to_symmetry().run(&auto::Auto).count(), Ok(classes));
        let mut sizes = Vec::new();
        let job = Job::new(&problem).goal(Goal::All).up_to_symmetry().on_solution(|least| {
            sizes.push(least.class_size(&problem));
            ControlFlow::Continue(())
        });
        prop_assert_eq!(job.run(&auto::Auto).count(), Ok(classes));
        prop_assert_eq!(sizes.iter().sum::<usize>(), expected.len());
    }

    #[test]
    fn modelling_choices_change_no_answer(seed: u64, model in 0..Model::all().count(), encoding in 0..Encoding::all().count(), rows_only: bool, break_symmetry: bool) {
        let problem = random_problem(&mut fastrand::Rng::with_seed(seed), 7);
        let options = Options { model: Model::all().nth(model), encoding: Encoding::all().nth(encoding), rows_only, break_symmetry, ..Options::default() };
        for name in ["sat", "sat-cubes", "dpll", "cdcl", "auto"] {
            assert_finds(engine(name).as_ref(), &problem, &options, &naive_solutions(&problem));
        }
    }
}

proptest! {
    #![proptest_config(proptest_config(40))]

    #[test]
    fn shards_add_up_to_the_whole(seed: u64, of in prop_oneof![1..20_u32, 3000..3100_u32], threads in 1..3_usize) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let problem = if rng.u8(..4) == 0 { Problem::plain(rng.usize(1..=11)) } else { random_problem(&mut rng, 11) };
        let options = with_threads(if of < 20 { threads } else { 1 });
        let whole = count(engine("bitmask").as_ref(), &problem, &options).unwrap();
        for engine in Engines::default().iter().filter(|engine| unsupported_reason(*engine, &problem, Goal::Count, &options).is_none()) {
            let Some(split) = long_run::split(engine, &problem, &options) else { continue };
            let shard = |index| {
                let share = Shard { index, of }.share_of(split.tasks());
                let progress = Mutex::new(Progress::starting_at(share.start));
                let job = Job::new(&problem).options(&options);
                job.run_as(engine, |run| long_run::count_share(split.as_ref(), share, &progress, run)).count().unwrap();
                progress.into_inner().unwrap().count
            };
            prop_assert_eq!((1..=of).map(shard).sum::<u64>(), whole, "{}", engine.about().name);
        }
    }
}

#[test]
fn boards_large_enough_to_be_cut_into_cubes_agree() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..6 {
        let n = 13 + round % 2;
        let blocks = (0..5 * n)
            .map(|_| Square::at(rng.usize(..n), rng.usize(..n)))
            .collect_vec();
        let mirrored = blocks
            .iter()
            .take(3 * n)
            .flat_map(|&block| [block, Square::at(block.col.index(), block.row.index())])
            .collect_vec();
        let problem = Problem::plain(n)
            .with_blocks(if round < 3 { blocks } else { mirrored })
            .unwrap();
        let (_, expected) = run(
            engine("bitmask").as_ref(),
            &problem,
            Goal::All,
            &Options::default(),
            Backend::available()[0],
        );
        for name in ["simd", "colours", "sat-cubes", "first-fail"] {
            assert_finds(
                engine(name).as_ref(),
                &problem,
                &with_threads(1 + round % 2),
                &expected,
            );
        }
    }
}

#[test]
fn textbook_counters_are_those_of_the_literature() {
    // n, goal, placements, backtracks, checks (OEIS A140450), calls (OEIS A319283).
    let table = [
        (1, Goal::First, 1, 0, 1, 2),
        (3, Goal::First, 5, 5, 18, 6),
        (6, Goal::First, 31, 25, 171, 32),
        (8, Goal::First, 113, 105, 876, 114),
        (8, Goal::Count, 2056, 2056, 15720, 2057),
        (10, Goal::All, 35538, 35538, 348150, 35539),
    ];
    let options = Options {
        stats: true,
        ..Options::default()
    };
    for ((n, goal, placements, backtracks, checks, calls), name) in table
        .into_iter()
        .cartesian_product(["recursive", "iterative", "board", "flags", "bitmask"])
    {
        let (outcome, _) = run(
            engine(name).as_ref(),
            &Problem::plain(n),
            goal,
            &options,
            Backend::available()[0],
        );
        let checks = (name != "bitmask").then_some(checks);
        let calls = (name != "iterative").then_some(calls);
        let expected = Counters {
            placements: Some(placements),
            backtracks: Some(backtracks),
            checks,
            calls,
            ..Counters::default()
        };
        assert_eq!(outcome.notes.counters, expected, "{name}, n = {n}");
    }
}

#[test]
fn looking_ahead_and_jumping_back_save_the_known_placements() {
    let options = Options {
        stats: true,
        ..Options::default()
    };
    for (name, expected) in [
        ("backjumping", [107, 1947]),
        ("mrv", [75, 1360]),
        ("mac", [20, 768]),
    ] {
        let placements = |goal| {
            Job::new(&Problem::plain(8))
                .goal(goal)
                .options(&options)
                .run(engine(name).as_ref())
                .counters()
                .placements
        };
        assert_eq!(
            [Goal::First, Goal::Count].map(placements),
            expected.map(Some),
            "{name}"
        );
    }
}

#[test]
fn all_encodings_count_92_and_724() {
    for (encoding, name) in Encoding::all().cartesian_product(["sat", "sat-cubes"]) {
        let options = Options {
            encoding: Some(encoding),
            ..Options::default()
        };
        assert_eq!(
            [8, 10].map(|n| count(engine(name).as_ref(), &Problem::plain(n), &options).unwrap()),
            [92, 724],
            "{name}, {encoding:?}"
        );
    }
}

#[test]
fn a_huge_board_with_ten_open_rows_is_a_ten_row_problem() {
    let problem = planted_completion(2_550, 10, 7);
    let expected = count(engine("dlx").as_ref(), &problem, &Options::default()).unwrap();
    assert!(expected > 0);
    for name in [
        "recursive",
        "iterative",
        "board",
        "flags",
        "forward-checking",
        "first-fail",
        "sat",
        "sat-cubes",
        "auto",
    ] {
        let (outcome, _) = run(
            engine(name).as_ref(),
            &problem,
            Goal::Count,
            &Options::default(),
            Backend::available()[0],
        );
        assert_eq!(
            (outcome.status(), outcome.found),
            (Status::Complete, expected),
            "{name}"
        );
        assert!(
            outcome
                .notes
                .formula
                .is_none_or(|(variables, _)| variables <= 100),
            "{name}"
        );
    }
}

#[test]
fn auto_counts_with_the_engine_that_suits_the_board() {
    let blocked = |n, row, col| Problem::plain(n).with([], [Square::at(row, col)]);
    let on_odd_lines = [(1, 3), (3, 7), (5, 1), (10, 11)].map(|(row, col)| Square::at(row, col));
    let sparse = Problem::plain(20).with(on_odd_lines.into_iter().chain([Square::at(12, 6)]), []);
    let cases = [
        (Problem::plain(13), "simd"),
        (Problem::plain(14), "colours"),
        (Problem::plain(15), "colours"),
        (Problem::plain(28), "colours"),
        (Problem::plain(29), "simd"),
        (blocked(13, 1, 4), "simd"),
        (blocked(15, 1, 4), "colours"),
        (blocked(13, 0, 0), "simd"),
        (blocked(15, 0, 0), "colours"),
        (blocked(16, 0, 0), "colours"),
        (planted_completion(20, 19, 1), "colours"),
        (Problem::plain(21).with(on_odd_lines, []), "simd"),
        (sparse, "simd"),
        (planted_completion(20, 10, 1), "first-fail"),
    ];
    for (problem, expected) in cases {
        let split = long_run::split(&auto::Auto, &problem, &Options::default()).unwrap();
        assert_eq!(split.engine().name, expected, "{problem:?}");
    }
}

#[test]
fn a_count_that_outgrows_64_bits_fails() {
    let problem = Problem::plain(8);
    let outcome = Job::new(&problem).run_as(&auto::Auto, |run| {
        [u64::MAX, 1]
            .into_iter()
            .for_each(|solutions| run.add_to_count(solutions));
        Ok(())
    });
    assert_eq!(outcome.status(), Status::Failed);
}

#[test]
fn auto_solves_every_size() {
    for n in (1..=400).chain([99_998, 99_999, 100_000]) {
        let answer = find_one(&Problem::plain(n), &Options::default(), &Limit::default());
        assert!(
            if n == 2 || n == 3 {
                answer == Answer::No
            } else {
                matches!(answer, Answer::Yes(_))
            },
            "n = {n}"
        );
    }
}

#[test]
fn large_constrained_boards_are_solved_or_refuted() {
    for (n, name) in [30, 50, 64, 65, 130, 300].into_iter().cartesian_product([
        "auto",
        "first-fail",
        "min-conflicts",
    ]) {
        let problem = planted_completion(n, n - 5, 1)
            .with_blocks((0..n).map(|row| Square::at(row, row)).filter(|_| n == 300))
            .unwrap();
        let (outcome, boards) = run(
            engine(name).as_ref(),
            &problem,
            Goal::First,
            &Options::default(),
            Backend::chosen().unwrap(),
        );
        assert!(
            Solution::new(&problem, &boards[0]).is_ok(),
            "{name}, n = {n}: {outcome:?}"
        );
    }
    let walled = Problem::plain(200)
        .with_blocks((0..200).map(|row| Square::at(row, 7)))
        .unwrap();
    assert_eq!(
        find_one(&walled, &Options::default(), &Limit::default()),
        Answer::No
    );
}

#[test]
fn local_search_is_seeded_and_never_claims_that_there_is_no_solution() {
    let search = |n, seed| {
        run(
            engine("min-conflicts").as_ref(),
            &Problem::plain(n),
            Goal::First,
            &Options {
                seed: Some(seed),
                ..Options::default()
            },
            Backend::available()[0],
        )
    };
    assert_eq!(search(1000, 1).1, search(1000, 1).1);
    assert_ne!(search(1000, 1).1, search(1000, 2).1);
    let (outcome, _) = search(3, 1);
    assert_eq!(outcome.status(), Status::GaveUp);
    assert!(
        outcome
            .ending
            .reason
            .unwrap()
            .starts_with("no solution was found")
    );
}

#[test]
fn hill_climbing_solves_one_start_in_seven_and_annealing_nearly_all() {
    let solved = |name, n, seeds| {
        let solves = |&seed: &u64| {
            Job::new(&Problem::plain(n))
                .goal(Goal::First)
                .options(&Options {
                    seed: Some(seed),
                    ..Options::default()
                })
                .run(engine(name).as_ref())
                .solution()
                .is_some()
        };
        (0..seeds).filter(solves).count()
    };
    assert!(
        (1300..1550).contains(&solved("hill-climbing", 8, 10_000)),
        "{}",
        solved("hill-climbing", 8, 10_000)
    );
    assert!(
        solved("annealing", 8, 200) >= 195 && solved("annealing", 40, 10) >= 9,
        "{} {}",
        solved("annealing", 8, 200),
        solved("annealing", 40, 10)
    );
}

#[test]
fn sideways_moves_and_restarts_get_hill_climbing_unstuck() {
    let climbs = |n, sideways, first_choice, restarts, seeds| {
        let strategy = Strategy {
            sideways,
            first_choice,
            restarts,
            ..Strategy::default()
        };
        let climb = move |seed| {
            let options = Options {
                seed: Some(seed),
                strategy,
                stats: true,
                ..Options::default()
            };
            Job::new(&Problem::plain(n))
                .goal(Goal::First)
                .options(&options)
                .run(&auto::Auto)
        };
        (0..seeds).map(climb).collect_vec()
    };
    let solved = |climbs: &[Outcome]| climbs.iter().filter_map(Outcome::solution).count();
    let sideways = solved(&climbs(8, Some(100), false, None, 4_000));
    assert!((3_700..3_840).contains(&sideways), "{sideways}");
    let first_choice = solved(&climbs(8, None, true, None, 4_000));
    assert!((400..700).contains(&first_choice), "{first_choice}");

    // One start in seven succeeds, so six fail first.
    let restarted = climbs(8, None, false, Some(Restarts::Always), 1_000);
    let restarts: u64 = restarted
        .iter()
        .filter_map(|climb| climb.counters().restarts)
        .sum();
    assert!(
        solved(&restarted) == 1_000 && (5_400..6_800).contains(&restarts),
        "{restarts}"
    );
    assert_eq!(
        climbs(3, None, false, Some(Restarts::Always), 1)[0].status(),
        Status::GaveUp
    );
}

#[test]
fn an_engine_past_its_limit_names_one_that_can() {
    let unsupported_reason = |name, n, goal| match solve(
        engine(name).as_ref(),
        &Problem::plain(n),
        goal,
        &Options::default(),
        |_| unreachable!(),
    ) {
        Err(Error::Unsupported(reason)) => reason,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        unsupported_reason("bitmask", 65, Goal::First),
        "bitmask supports sizes up to n = 64; use the engine construction instead"
    );
    assert_eq!(
        unsupported_reason("min-conflicts", 8, Goal::Count),
        "min-conflicts cannot count; use the engine simd instead"
    );
    assert_eq!(
        unsupported_reason("halves", 28, Goal::Count),
        "halves supports sizes up to n = 27; use the engine colours instead"
    );
    for (name, n) in [("colours", 29), ("simd", 33), ("bitmask", 100)] {
        assert!(
            unsupported_reason(name, n, Goal::Count).contains(". No engine can count this board"),
            "{name}"
        );
    }
}

#[test]
fn every_counter_stops_at_a_time_limit() {
    for engine in Engines::default()
        .iter()
        .filter(|engine| engine.about().goals.contains(&Goal::Count))
    {
        let rules = Rules::named(if engine.about().scope == Scope::Domination {
            "domination"
        } else {
            "queens"
        });
        let problem = Problem::plain(20).with_rules(rules.unwrap()).unwrap();
        let options = with_threads(2);
        let limit = Limit::default().within(Duration::from_millis(20));
        let outcome = Job::new(&problem)
            .options(&options)
            .limit(&limit)
            .run(engine);
        assert_eq!(outcome.status(), Status::Timeout, "{}", engine.about().name);
    }
}

#[test]
fn a_limit_holds_inside_one_call_of_the_sat_solver() {
    // Twenty rows share nineteen columns: a pigeonhole problem, on which one call of varisat never
    // ends.
    let walled = Problem::plain(20)
        .with_blocks((0..20).map(|row| Square::at(row, 0)))
        .unwrap();
    let options = Options {
        rows_only: true,
        ..Options::default()
    };
    let limit = Limit::default();
    let job = || Job::new(&walled).options(&options);
    assert_eq!(
        job()
            .limit(&limit.within(Duration::from_millis(50)))
            .run(&sat::Sat)
            .status(),
        Status::Timeout
    );
    limit.cancel();
    assert!(matches!(
        job().limit(&limit).run(&sat::Sat).count(),
        Err(Error::Stopped(_))
    ));
}
