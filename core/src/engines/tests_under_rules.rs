//! Every engine, model and encoding against brute force, under random rules.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::tests::assert_finds;
use super::*;
use crate::long_run::{self, Progress};
use crate::problem::{Problem, Rules, Square, published};
use crate::sat::{Cardinality, Encoding, Model};
use crate::search::{
    About, Engine, Error, Goal, Job, Limit, Options, Run, Scope, Status, Stop, unsupported_reason,
};
use crate::testing::{RandomPuzzle, proptest_config};
use crate::vector::Backend;

fn under(name: &str, n: usize) -> Problem {
    Problem::plain(n)
        .with_rules(Rules::named(name).unwrap())
        .unwrap()
}

fn puzzle(seed: u64) -> RandomPuzzle {
    RandomPuzzle::new(&mut fastrand::Rng::with_seed(seed))
}

proptest! {
    #![proptest_config(proptest_config(400))]

    #[test]
    fn each_engine_finds_the_solutions_and_their_classes(seed: u64) {
        let RandomPuzzle { problem, solutions, classes } = puzzle(seed);
        for engine in Engines::default().iter() {
            assert_finds(engine, &problem, &Options::default(), &solutions);
        }
        let counted = Job::new(&problem).up_to_symmetry().run(&auto::Auto);
        prop_assert_eq!(counted.count(), Ok(classes as u64), "{:?}", problem);
        let sizes = solutions.iter().map(Vec::len).unique().collect_vec();
        prop_assert!(counted.pieces().is_none_or(|pieces| sizes == [pieces]));
        prop_assert_eq!(counted.bound(), problem.rules().objective().and(sizes.first().copied()));

        let mut total = 0;
        let job = Job::new(&problem).goal(Goal::All).up_to_symmetry().on_solution(|least| {
            total += least.class_size(&problem);
            ControlFlow::Continue(())
        });
        prop_assert_eq!(job.run(&sat::Sat).count(), Ok(classes as u64));
        prop_assert_eq!(total, solutions.len());
    }

    #[test]
    fn modelling_choices_change_no_answer(seed: u64, encoding in 0..6_usize, cardinality in 0..4_usize, rows_only: bool, break_symmetry: bool) {
        let RandomPuzzle { problem, solutions, .. } = puzzle(seed);
        let encoding = Encoding::all().nth(encoding);
        let cardinality = Cardinality::all().nth(cardinality);
        for model in Model::all().map(Some) {
            let options = Options { model, encoding, cardinality, rows_only, break_symmetry, ..Options::default() };
            // Without learning, a solver is very slow on `modulo`, whose auxiliary variables
            // propagate little.
            let solvers = if cardinality == "modulo".parse().ok() { 2 } else { 3 };
            let engine: &dyn Engine = [&sat::Sat as &dyn Engine, &sat::CdclEngine, &sat::DpllEngine][(seed % solvers) as usize];
            assert_finds(engine, &problem, &options, &solutions);
        }
    }

    #[test]
    fn tasks_add_up_to_the_whole(seed: u64) {
        let (RandomPuzzle { problem, solutions, .. }, options) = (puzzle(seed), Options::default());
        let size = problem.rules().objective().and(solutions.first()).map(|best| (best.len(), best.len()));
        let problem = problem.with_total(size);
        let split = long_run::split(&auto::Auto, &problem, &options).unwrap();
        let progress = Mutex::new(Progress::default());
        let outcome = Job::new(&problem).run_as(&auto::Auto, |run| long_run::count_share(split.as_ref(), 0..split.tasks(), &progress, run));
        prop_assert_eq!(outcome.count(), Ok(solutions.len() as u64), "{:?}", problem);
    }
}

/// If no remaining clause mentions a row's variable, each of its values gives another board.
#[test]
fn rows_that_nothing_constrains_are_counted_in_every_model() {
    let rules = Rules::parse("", "rules = [{ each = 'row', exactly = 1 }]").unwrap();
    let problem = Problem::plain(4).with_rules(rules).unwrap();
    for model in Model::all().filter(|model| model.suits(problem.geometry())) {
        let options = Options {
            model: Some(model),
            ..Options::default()
        };
        for engine in [&sat::Sat as &dyn Engine, &sat::DpllEngine, &sat::CdclEngine] {
            assert_eq!(count(engine, &problem, &options), Ok(256), "{model:?}");
        }
    }
}

/// Without this test, the properties above would also hold for engines and models that support
/// nothing.
#[test]
fn random_rules_reach_every_engine_model_and_kind_of_solution() {
    let puzzles = (0..200).map(puzzle).collect_vec();
    let how_many = |test: &dyn Fn(&RandomPuzzle) -> bool| {
        puzzles
            .iter()
            .filter(|puzzle| test(puzzle) && !puzzle.solutions.is_empty())
            .count()
    };
    for name in ["csp", "groups", "dlx", "sat", "dpll", "cdcl"] {
        let engine = Engines::default().shared(name).unwrap().clone();
        assert!(
            how_many(&|puzzle| unsupported_reason(
                engine.as_ref(),
                &puzzle.problem,
                Goal::All,
                &Options::default()
            )
            .is_none())
                > 20,
            "{name}"
        );
    }
    // Random rules seldom have the shape of Star Battle, so `windows` has a test of its own.
    for model in Model::all().filter(|model| model.name() != "windows") {
        assert!(
            how_many(&|puzzle| model.suits(puzzle.problem.geometry())) > 3,
            "{model:?}"
        );
    }
    assert!(how_many(&|puzzle| !puzzle.solutions.iter().map(Vec::len).all_equal()) > 10);
    assert!(how_many(&|puzzle| !puzzle.problem.size().is_square()) > 20);
    assert!(how_many(&|puzzle| !puzzle.problem.walls().is_empty()) > 20);
    assert!(how_many(&|puzzle| puzzle.problem.rules().stored().pieces_at_least.is_some()) > 5);
    assert!(how_many(&|puzzle| puzzle.problem.rules().text().contains("attack")) > 10);
    assert!(how_many(&|puzzle| puzzle.classes < puzzle.solutions.len()) > 20);
}

#[test]
fn the_built_in_rules_have_their_published_counts_and_optima() {
    let mut checked = 0;
    for (rules, n) in iproduct!(Rules::all().filter(|rules| !rules.has_regions()), 1..=5) {
        let problem = Problem::plain(n).with_rules(rules).unwrap();
        let ours = Job::new(&problem).run(&groups::Groups);
        let published = published::of(&problem);
        assert!(
            published
                .count
                .is_none_or(|count| ours.count() == Ok(count)),
            "{problem:?}"
        );
        assert!(
            published
                .optimum
                .is_none_or(|pieces| ours.pieces() == Some(pieces)),
            "{problem:?}"
        );
        checked += usize::from(published.count.is_some());
        for (model, cardinality) in iproduct!(["direct", "lines"], Cardinality::all().map(Some)) {
            let options = Options {
                model: model.parse().ok(),
                cardinality,
                ..Options::default()
            };
            let theirs = Job::new(&problem).options(&options).run(&sat::Sat);
            assert_eq!(
                (theirs.count(), theirs.pieces()),
                (ours.count(), ours.pieces()),
                "{problem:?}"
            );
        }
    }
    assert!(checked > 35);
}

#[test]
fn engines_go_by_what_rules_say_and_not_by_their_name() {
    let engines = Engines::default();
    let options = Options::default();
    let reordered = "name = 'torus'\nrules = [{ each = 'diagonal', at-most = 1 }, { each = 'column', exactly = 1 }, { each = 'row', exactly = 1 }]";
    let queens = Problem::plain(8)
        .with_rules(Rules::parse("", reordered).unwrap())
        .unwrap();
    assert_eq!(
        (published::count(&queens), queens.fingerprint()),
        (Some(92), Problem::plain(8).fingerprint())
    );
    for engine in engines
        .iter()
        .filter(|engine| engine.about().goals.contains(&Goal::Count))
        .filter(|engine| engine.about().scope != Scope::Domination)
    {
        assert_eq!(
            count(engine, &queens, &options),
            Ok(92),
            "{}",
            engine.about().name
        );
    }

    let rooks = Rules::parse("queens", Rules::named("rooks").unwrap().text()).unwrap();
    let declined = count(
        &tuned::Simd,
        &Problem::plain(5).with_rules(rooks).unwrap(),
        &options,
    );
    let reason = "simd supports only the rules of N-queens, the torus and superqueens; use the engine dlx instead";
    assert_eq!(declined, Err(Error::Unsupported(reason.to_owned())));
}

#[test]
fn simd_counts_the_torus_and_superqueens_on_every_back_end() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (name, n, backend) in iproduct!(["torus", "superqueens"], 1..=15, Backend::available()) {
        let plain = under(name, n);
        let counted = |problem, options| {
            Job::new(problem)
                .options(options)
                .backend(backend)
                .run(&tuned::Simd)
                .count()
        };
        let usual = Options::default();
        let mut square = || Square::at(rng.usize(..n), rng.usize(..n));
        let without_symmetry = Options {
            no_symmetry: n < 15,
            ..Options::default()
        };
        assert_eq!(
            counted(&plain, &usual).ok(),
            published::count(&plain),
            "{plain:?}"
        );
        assert_eq!(
            counted(&plain, &without_symmetry).ok(),
            published::count(&plain)
        );
        // Pre-placed queens leave gaps between the open rows, across which a knight may or may not
        // reach.
        let puzzles = [
            plain.clone().with([square(), square()], [square()]),
            plain.clone().with([square()], []),
        ];
        for puzzle in puzzles.iter().filter(|_| n < 15) {
            assert_eq!(
                counted(puzzle, &usual),
                count(&textbook::Dlx, puzzle, &usual),
                "{puzzle:?}"
            );
        }
    }
    let large = under("torus", 17);
    assert_eq!(
        count(&auto::Auto, &large, &Options::default()).ok(),
        published::count(&large)
    );
}

#[test]
fn the_windows_model_counts_stars_as_backtracking_does() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut solutions = 0;
    let options = Options {
        model: "windows".parse().ok(),
        ..Options::default()
    };
    for (n, stars, _) in iproduct!(3..=9, 1..=2, 0..12) {
        // Rows, of which some squares belong to the next.
        let region =
            |(row, col): (usize, usize)| (row + usize::from(col % 3 == 1 && rng.u8(..6) == 0)) % n;
        let labels = iproduct!(0..n, 0..n)
            .map(region)
            .map(|region| region.to_string())
            .collect_vec();
        let rules = Rules::named("regions").unwrap().with_stars(stars).unwrap();
        let problem = Problem::of_regions(&labels.chunks(n).map(<[_]>::to_vec).collect_vec())
            .unwrap()
            .with_rules(rules)
            .unwrap();
        let mut squares = |most| {
            (0..rng.usize(..=most))
                .map(|_| Square::at(rng.usize(..n), rng.usize(..n)))
                .collect_vec()
        };
        let problem = problem.with(squares(1), squares(if stars == 1 { 8 * n } else { 3 }));
        let expected = count(&groups::Groups, &problem, &options).unwrap();
        if expected < 2_000 {
            assert_eq!(
                count(&sat::Sat, &problem, &options),
                Ok(expected),
                "{problem:?}"
            );
            solutions += expected * (stars as u64 - 1);
        }
    }
    assert!(solutions > 20, "{solutions}");
}

#[test]
fn until_an_optimum_is_proved_nothing_is_counted() {
    let problem = under("domination", 12);
    let mut improvements = 0;
    let job = Job::new(&problem).observe(|step| {
        improvements += usize::from(matches!(step, crate::search::Step::Improve { .. }));
        if improvements < 2 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    let outcome = job.run(&groups::Groups);
    assert_eq!(
        (outcome.status(), outcome.lower_bound()),
        (Status::Interrupted, 0)
    );
    assert!(outcome.bound() < Some(6) && outcome.pieces() > Some(6));

    let limit = Limit::default().within(Duration::from_millis(20));
    for engine in [
        &groups::Groups as &dyn Engine,
        &sat::Sat,
        &sat::DpllEngine,
        &sat::CdclEngine,
    ] {
        assert_eq!(
            Job::new(&under("domination", 16))
                .limit(&limit)
                .run(engine)
                .status(),
            Status::Timeout
        );
    }
}

/// An engine that always returns the full board.
struct Crowd;

impl Engine for Crowd {
    fn about(&self) -> About {
        About::new("crowd", "Fills the board.").taking_any_rules()
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        assert!(problem.rules().objective().is_none() && problem.groups().count() >= 16);
        run.found(problem.size().squares())
    }
}

#[test]
fn an_engine_that_ignores_the_bound_is_caught() {
    let outcome = Job::new(&under("domination", 4)).run(&Crowd);
    assert!(outcome.ending.is_wrong, "{outcome:?}");
    let reason = outcome.ending.reason.unwrap();
    assert!(
        reason.contains("the board has 16 queens, but may have at most"),
        "{reason}"
    );
}
