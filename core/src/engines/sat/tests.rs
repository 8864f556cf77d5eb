use std::ops::ControlFlow;

use itertools::{Itertools, iproduct};

use super::*;
use crate::problem::{Problem, Rules};
use crate::sat::{Encoding, Formula, Model};
use crate::search::{Engine, Goal, Job, Options, Reasoning, Step};
use crate::testing::{propagate, random_problem};

#[test]
fn every_model_counts_92_and_724_with_every_solver() {
    for (model, engine) in iproduct!(
        Model::all(),
        [&Sat as &dyn Engine, &DpllEngine, &CdclEngine]
    ) {
        let options = Options {
            model: Some(model),
            ..Options::default()
        };
        let counts = [8, 10].map(|n| {
            Job::new(&Problem::plain(n))
                .options(&options)
                .run(engine)
                .count()
        });
        assert_eq!(
            counts,
            [Ok(92), Ok(724)],
            "{model:?}, {}",
            engine.about().name
        );
    }
}

#[test]
fn dpll_makes_the_known_decisions_and_conflicts() {
    let options = Options {
        stats: true,
        ..Options::default()
    };
    for (goal, decisions, conflicts) in [(Goal::First, 23, 21), (Goal::Count, 391, 300)] {
        let counters = Job::new(&Problem::plain(8))
            .goal(goal)
            .options(&options)
            .run(&DpllEngine)
            .counters();
        assert_eq!(
            (counters.decisions, counters.conflicts, counters.placements),
            (Some(decisions), Some(conflicts), None)
        );
    }
}

#[test]
fn cdcl_makes_the_decisions_and_conflicts_of_its_first_release() {
    for (seed, expected) in [(None, [4796, 95707, 3451]), (Some(1), [5604, 109544, 4242])] {
        let options = Options {
            stats: true,
            seed,
            ..Options::default()
        };
        let counters = Job::new(&Problem::plain(9))
            .options(&options)
            .run(&CdclEngine)
            .counters();
        assert_eq!(
            [
                counters.decisions,
                counters.propagations,
                counters.conflicts
            ],
            expected.map(Some)
        );
    }
}

#[test]
fn dpll_has_room_for_a_decision_on_every_variable() {
    let rules = Rules::parse(
        "",
        "rules = [{ each = 'window', size = [1, 2], at-least = 1 }]",
    )
    .unwrap();
    let problem = Problem::plain(100).with_rules(rules).unwrap();
    let search = || {
        Job::new(&problem)
            .goal(Goal::First)
            .run(&DpllEngine)
            .count()
    };
    let small_stack = std::thread::Builder::new().stack_size(1 << 18);
    assert_eq!(
        std::thread::scope(|scope| small_stack
            .spawn_scoped(scope, search)
            .unwrap()
            .join()
            .unwrap()),
        Ok(1)
    );
}

#[test]
fn every_learned_clause_follows_by_unit_propagation() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut learned = 0;
    for round in 0..120 {
        let problem = if round < 5 {
            Problem::plain(7)
        } else {
            random_problem(&mut rng, 7)
        };
        let options = Options {
            model: Model::all().cycle().nth(round),
            encoding: Encoding::all().cycle().nth(round),
            seed: Some(rng.u64(..)),
            ..Options::default()
        };
        let formula = Formula::of_open_squares(&problem, options.choices());
        let mut clauses = formula.clauses();
        let job = Job::new(&problem)
            .goal(Goal::All)
            .options(&options)
            .observe(|step| {
                match step {
                    Step::Reason(Reasoning::Learn(clause)) => {
                        assert_eq!(
                            propagate(&clauses, clause.iter().map(|&lit| !lit)),
                            None,
                            "{problem:?} {options:?}"
                        );
                        clauses.push(clause);
                        learned += 1;
                    }
                    Step::Block { queens } => clauses.push(formula.numbering().forbidding(queens)),
                    _ => {}
                }
                ControlFlow::Continue(())
            });
        job.run(&CdclEngine).count().unwrap();
        assert_eq!(propagate(&clauses, []), None);
    }
    assert!(learned > 1000, "{learned}");
}

#[test]
fn a_seed_changes_the_search_and_not_the_count() {
    for engine in [&Sat as &dyn Engine, &CdclEngine] {
        let with = |seed| Options {
            seed: Some(seed),
            ..Options::default()
        };
        let first = |seed| {
            Job::new(&Problem::plain(12))
                .goal(Goal::First)
                .options(&with(seed))
                .run(engine)
                .solution()
                .cloned()
                .unwrap()
        };
        assert!(first(1) == first(1) && (1..=5).map(first).unique().count() > 3);
        assert_eq!(
            Job::new(&Problem::plain(8))
                .options(&with(3))
                .run(engine)
                .count(),
            Ok(92)
        );
    }
}
