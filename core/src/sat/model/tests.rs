//! Tests the known facts about what unit propagation derives in each model.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::problem::{OpenBoard, Problem, Square};
use crate::sat::{Encoding, Formula, Lit};
use crate::testing::{propagate, random_problem};

/// The squares that are left once these queens stand; `None` at a conflict.
fn left_by(
    model: &str,
    encoding: Encoding,
    problem: &Problem,
    queens: &[Square],
) -> Option<BTreeSet<Square>> {
    let choices = Choices {
        model: model.parse().unwrap(),
        encoding,
        rows_only: true,
        ..Choices::default()
    };
    let formula = Formula::compact(problem, choices).unwrap();
    let known = propagate(
        &formula.clauses(),
        formula.numbering().placing(queens.iter().copied()),
    )?;
    let is_left = |&square: &Square| {
        !formula
            .numbering()
            .forbidding([square])
            .iter()
            .any(|lit: &Lit| known.contains(lit))
    };
    Some(
        OpenBoard::new(problem)
            .squares
            .into_iter()
            .filter(is_left)
            .collect(),
    )
}

/// By the definition: every square that is left has a support in each other row.
fn arc_consistent(problem: &Problem, queens: &[Square]) -> Option<BTreeSet<Square>> {
    let board = OpenBoard::new(problem);
    let mut left: BTreeSet<Square> = board
        .squares
        .iter()
        .copied()
        .filter(|square| {
            queens
                .iter()
                .all(|queen| queen.row != square.row || queen == square)
        })
        .collect();
    let is_supported = |left: &BTreeSet<Square>, square: Square| {
        board.rows.iter().all(|&row| {
            left.iter()
                .any(|other| other.row.index() == row && !other.attacks(square))
        })
    };
    while let Some(square) = left
        .iter()
        .copied()
        .find(|&square| !is_supported(&left, square))
    {
        left.remove(&square);
    }
    (left.iter().map(|square| square.row).unique().count() == board.rows.len()).then_some(left)
}

#[test]
fn support_is_arc_consistency_direct_is_less_and_log_is_less_again() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut gaps = [0; 3];
    for _ in 0..600 {
        let problem =
            Some(random_problem(&mut rng, 8)).filter(|problem| problem.contradiction().is_none());
        let Some(problem) = problem else { continue };
        let squares = OpenBoard::new(&problem).squares;
        let queens = (0..rng.usize(..3))
            .filter_map(|_| rng.choice(&squares))
            .copied()
            .unique_by(|queen| queen.row)
            .collect_vec();
        let [support, direct, order, log] = ["support", "direct", "order", "log"]
            .map(|model| left_by(model, Encoding::default(), &problem, &queens));
        assert_eq!(
            support,
            arc_consistent(&problem, &queens),
            "{problem:?} {queens:?}"
        );
        for (gap, (stronger, weaker)) in
            gaps.iter_mut()
                .zip([(&support, &direct), (&direct, &order), (&direct, &log)])
        {
            assert!(stronger.as_ref().is_none_or(|stronger| {
                weaker
                    .as_ref()
                    .is_some_and(|weaker| stronger.is_subset(weaker))
            }));
            *gap += usize::from(stronger != weaker);
        }
        for encoding in Encoding::all() {
            assert_eq!(
                left_by("direct", encoding, &problem, &queens),
                direct,
                "{encoding:?}"
            );
        }
    }
    assert!(gaps.iter().all(|&gap| gap > 10), "{gaps:?}");
}

#[test]
fn channel_propagates_as_direct_does_with_its_clauses_on_columns() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let problem = random_problem(&mut rng, 8);
        let queens = Vec::from_iter(rng.choice(OpenBoard::new(&problem).squares));
        let [direct, channel] = ["direct", "channel"].map(|model| {
            let formula = Formula::compact(
                &problem,
                Choices {
                    model: model.parse().unwrap(),
                    ..Choices::default()
                },
            )
            .unwrap();
            let known = propagate(
                &formula.clauses(),
                formula.numbering().placing(queens.iter().copied()),
            )?;
            Some(
                known
                    .into_iter()
                    .filter(|lit| lit.var().index() < formula.numbering().variables())
                    .collect_vec(),
            )
        });
        assert_eq!(direct, channel, "{problem:?} {queens:?}");
    }
}
