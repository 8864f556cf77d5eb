use std::ops::ControlFlow;

use itertools::Itertools;
use proptest::prelude::{prop_assert_eq, proptest};

use super::backtrack::luby;
use super::*;
use crate::engines::Engines;
use crate::engines::tests::assert_finds;
use crate::problem::Rules;
use crate::search::{Job, Step, StrategyNames};
use crate::testing::{RandomPuzzle, naive_solutions, proptest_config, random_problem};

const CSP: &Csp = &Csp::FROM_OPTIONS;

fn names(inference: &str, variable: &str, value: &str, restarts: &str) -> Vec<Options> {
    let list = |names: &str| names.split(',').map(str::to_owned).collect();
    let names = StrategyNames {
        inference: list(inference),
        variable: list(variable),
        value: list(value),
        restarts: list(restarts),
        ..StrategyNames::default()
    };
    let options = |strategy| Options {
        strategy,
        stats: true,
        ..Options::default()
    };
    names
        .combinations()
        .unwrap()
        .into_iter()
        .map(options)
        .collect()
}

fn counters(engine: &dyn Engine, n: usize, goal: Goal, options: &Options) -> Counters {
    Job::new(&Problem::plain(n))
        .goal(goal)
        .options(options)
        .run(engine)
        .counters()
}

fn steps(problem: &Problem, options: &Options) -> Vec<Step> {
    let mut steps = Vec::new();
    let job = Job::new(problem)
        .goal(Goal::All)
        .options(options)
        .observe(|step| {
            steps.push(step);
            ControlFlow::Continue(())
        });
    job.run(CSP).count().unwrap();
    steps
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn all_combinations_find_the_solutions_of_random_puzzles(seed: u64) {
        let problem = random_problem(&mut fastrand::Rng::with_seed(seed), 7);
        let expected = naive_solutions(&problem);
        for options in names("all", "all", "all", "none,luby") {
            assert_finds(CSP, &problem, &Options { seed: Some(seed), ..options }, &expected);
        }
    }

    #[test]
    fn all_combinations_find_the_solutions_under_random_rules(seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut puzzles = std::iter::repeat_with(|| RandomPuzzle::new(rng));
        let puzzle = puzzles.find(|puzzle| puzzle.problem.has_one_in_each_row()).unwrap();
        for options in names("all", "all", "ascending,least-constraining", "luby") {
            assert_finds(CSP, &puzzle.problem, &options, &puzzle.solutions);
        }
    }

    /// The rules of rooks are a single "all different" constraint, so after propagation exactly the
    /// squares of the solutions are left.
    #[test]
    fn matching_keeps_exactly_the_squares_that_a_matching_uses(seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let blocks = Square::all(6).filter(|_| rng.bool()).collect_vec();
        let problem = Problem::plain(6).with([], blocks).with_rules(Rules::named("rooks").unwrap()).unwrap();
        let counted = Job::new(&problem).options(&names("alldifferent", "top", "ascending", "none")[0]).run(CSP);
        let mut beginnings = Vec::new();
        for columns in (0..6).permutations(6) {
            if columns.iter().enumerate().all(|(row, &col)| !problem.is_blocked(Square::at(row, col))) {
                beginnings.extend((1..=6).map(|length| columns[..length].to_vec()));
            }
        }
        prop_assert_eq!(counted.counters().placements.unwrap_or(0), beginnings.iter().unique().count() as u64);
    }
}

#[test]
fn each_inference_saves_its_known_placements() {
    let placements = |variable, value| {
        let options = names("none,forward,arc,alldifferent", variable, value, "none");
        let all = options
            .iter()
            .map(|options| counters(CSP, 12, Goal::First, options));
        all.map(|counters| {
            assert_eq!(
                counters.calls,
                counters.placements.map(|placements| placements + 1)
            );
            counters.placements.unwrap()
        })
        .collect_vec()
    };
    assert_eq!(placements("top", "ascending"), [261, 193, 41, 62]);
    assert_eq!(placements("middle", "middle"), [452, 249, 53, 45]);
    assert_eq!(
        placements("mrv-middle", "least-constraining"),
        [73, 73, 27, 37]
    );
}

#[test]
fn good_parts_save_nearly_all_backtracks_at_42() {
    let engines = Engines::default();
    let options = &names("arc", "mrv-middle", "middle", "none")[0];
    let backtracks =
        |name| counters(engines.get(name).unwrap(), 42, Goal::First, options).backtracks;
    assert_eq!(
        ["mrv", "csp", "auto"].map(backtracks),
        [7288, 49, 49].map(Some)
    );
}

#[test]
fn restarts_follow_lubys_sequence() {
    assert_eq!(
        (1..=15).map(luby).collect_vec(),
        [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
    );
    // With fixed orders each run is the same, and needs 105 backtracks.
    let steps = steps(
        &Problem::plain(8),
        &names("none", "top", "ascending", "luby")[0],
    );
    let cutoffs = steps.iter().filter_map(|step| match step {
        Step::CutOff { backtracks } => Some(*backtracks),
        _ => None,
    });
    assert!(cutoffs.eq((1..31).map(|run| 8 * luby(run))));
}

#[test]
fn restarts_cut_off_the_heavy_tail() {
    let longest = |restarts| {
        let options = &names("forward", "top", "random", restarts)[0];
        let seeded = |seed| Options {
            seed: Some(seed),
            ..options.clone()
        };
        (1..=100)
            .filter_map(|seed| counters(CSP, 40, Goal::First, &seeded(seed)).backtracks)
            .max()
            .unwrap()
    };
    let without = longest("none");
    let with = longest("luby");
    assert!(without > 10 * with, "{without} {with}");
}

#[test]
fn a_trace_names_the_rows_and_the_columns_that_they_use_up() {
    let blocks = Square::all(4).filter(|square| square.row.index() < 2 && square.col.index() > 1);
    let problem = Problem::plain(4)
        .with([], blocks)
        .with_rules(Rules::named("rooks").unwrap())
        .unwrap();
    let expected = Step::HallSet {
        rows: vec![Row::from_index(0), Row::from_index(1)],
        groups: vec!["column 1".to_owned(), "column 2".to_owned()],
        squares: [(2, 0), (2, 1), (3, 0), (3, 1)]
            .map(|(row, col)| Square::at(row, col))
            .into(),
    };
    assert_eq!(
        steps(
            &problem,
            &names("alldifferent", "top", "ascending", "none")[0]
        )[0],
        expected
    );
}
