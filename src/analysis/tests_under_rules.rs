//! Tests the validators and checkers against brute force, under random rules.

use std::collections::HashSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::engines::{Engines, auto::Auto};
use crate::formats::Dimacs;
use crate::formats::text::Source;
use crate::problem::{BoardSize, Problem, Solution, Square};
use crate::sat::solver::Solver;
use crate::sat::{Cardinality, Choices, Formula, Lit, Numbering, Sink, Var};
use crate::search::{Goal, Job, Limit, Options};
use crate::testing::{RandomPuzzle, proptest_config};

/// Its objective, if it has one, is replaced by the best number of pieces.
fn without_objective(rng: &mut fastrand::Rng) -> RandomPuzzle {
    let puzzle = RandomPuzzle::new(rng);
    let best = puzzle
        .problem
        .rules()
        .objective()
        .and(puzzle.solutions.first());
    let problem = puzzle
        .problem
        .with_total(best.map(|best| (best.len(), best.len())));
    RandomPuzzle { problem, ..puzzle }
}

/// The boards of the formula, up to a few more than there are solutions.
fn boards(
    clauses: &[Vec<Lit>],
    n: BoardSize,
    most: usize,
) -> (HashSet<Vec<Square>>, Solver<'static>) {
    let [mut lister, mut solver] =
        [(); 2].map(|()| Solver::holding(clauses.iter().map(Vec::as_slice), &Limit::default()));
    let last = Var::from_index(n.area() - 1);
    lister.clause(&[last.is(true), last.is(false)]);
    solver.clause(&[last.is(true), last.is(false)]);
    let mut found = HashSet::new();
    while found.len() <= most && lister.solve().unwrap() {
        let board = Numbering::row_major(n).queens(lister.true_variables());
        lister.clause(
            &assignment(&board, n)
                .into_iter()
                .map(|lit| !lit)
                .collect_vec(),
        );
        found.insert(board);
    }
    (found, solver)
}

fn assignment(board: &[Square], size: BoardSize) -> Vec<Lit> {
    size.squares()
        .enumerate()
        .map(|(index, square)| Var::from_index(index).is(board.contains(&square)))
        .collect()
}

proptest! {
    #![proptest_config(proptest_config(crate::testing::sample(40, 250)))]

    #[test]
    fn a_dropped_or_added_clause_gets_the_verdict_of_brute_force(seed: u64, cardinality in 0..4_usize, dropped in 0..3_usize, added in 0..2_usize) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let RandomPuzzle { problem, solutions, .. } = without_objective(rng);
        let n = problem.size();
        let cardinality = Cardinality::all().nth(cardinality).unwrap();
        let mut clauses = Formula::new(&problem, Choices { cardinality, ..Choices::default() }).unwrap().clauses();
        for _ in 0..dropped.min(clauses.len()) {
            clauses.remove(rng.usize(..clauses.len()));
        }
        clauses.extend((0..added).map(|_| (0..2).map(|_| Var::from_index(rng.usize(..n.area())).is(rng.bool())).collect()));
        // A decided square that is in no clause is assumed to be left out on purpose.
        let is_used = |index: usize| clauses.iter().flatten().any(|lit| lit.var().index() == index);
        prop_assume!((0..n.area()).all(is_used));

        let (accepted, mut solver) = boards(&clauses, n, solutions.len());
        let is_loose = accepted.iter().any(|board| !solutions.contains(board));
        let is_tight = solutions.iter().any(|board| !solver.solve_assuming(&assignment(board, n)).unwrap());
        let expected = [Verdict::Correct, Verdict::TooLoose, Verdict::TooTight, Verdict::Both][usize::from(is_loose) + 2 * usize::from(is_tight)];
        for scheme in [Scheme::RowMajor, Scheme::Auto] {
            let clues = Clues { problem: Some(problem.clone()), scheme, ..Clues::default() };
            let marking = check(&Dimacs::from_clauses(&clauses), &clues, &Limit::default()).unwrap();
            prop_assert!(marking.verdict() == expected || scheme == Scheme::Auto && marking.verdict() == Verdict::Unknown, "{problem:?}\n{marking}");
            prop_assert!(marking.accepts_wrongly().is_none_or(|board| !solutions.iter().any(|solution| solution == board)));
        }
    }

    #[test]
    fn whatever_is_drawn_or_listed_gets_the_verdict_of_brute_force(seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let RandomPuzzle { problem, solutions, .. } = without_objective(rng);
        let mut board = rng.choice(&solutions).cloned().unwrap_or_default();
        let toggled = Square::at(rng.usize(..problem.n()), rng.usize(..problem.width()));
        if rng.bool() {
            board = problem.size().squares().filter(|&square| board.contains(&square) != (square == toggled)).collect();
        }
        let solution = Solution::if_valid(&problem, &board);
        prop_assert_eq!(solution.is_some(), solutions.contains(&board));
        if let Some(solution) = solution.filter(|_| problem.n() > 2) {
            let drawn = verify(&problem, Source::text(&solution.draw(&problem))).unwrap();
            prop_assert_eq!((drawn.verdict(), drawn.pieces()), (Validity::Valid, Some(board.len())), "{}", solution.draw(&problem));
            let listed = verify(&problem, Source::text(&solution.to_string())).unwrap();
            prop_assert_ne!(listed.verdict(), Validity::Invalid, "{}", solution);
        }
    }

    #[test]
    fn a_reason_is_enough_and_a_certificate_has_the_solutions(seed: u64) {
        let RandomPuzzle { problem, solutions, .. } = RandomPuzzle::new(&mut fastrand::Rng::with_seed(seed));
        let options = Options::default();
        let limit = Limit::default();
        let explanation = explain(&problem, &options, &limit);
        prop_assert_eq!(explanation.solution().is_none(), solutions.is_empty());
        prop_assert!(solutions.is_empty() || in_words(&problem).is_none() || problem.is_queens(), "{:?}", problem);
        if let Some(reason) = explanation.reason() {
            prop_assert_eq!(Job::new(reason).run(&Auto).count(), Ok(0));
        }

        let proved = prove(&problem, Choices::default(), &limit, Vec::new(), Vec::new()).unwrap();
        let wanted = if problem.rules().objective().is_some() { solutions.len().min(1) } else { solutions.len() };
        prop_assert_eq!(proved.len(), wanted);
        prop_assert!(proved.iter().all(|solution| solutions.contains(&solution.queens().collect_vec())));

        let traces = trace(&Engines::default(), &["groups", "cdcl", "sat"], &problem, Goal::All, &options, &limit).unwrap();
        prop_assert!(traces.runs.iter().all(|trace| trace.truncated || trace.count == solutions.len() as u64));
    }
}

fn is_connected(squares: &[Square]) -> bool {
    let touch = |a: &Square, b: &Square| {
        a.row.index().abs_diff(b.row.index()) + a.col.index().abs_diff(b.col.index()) == 1
    };
    let mut reached = vec![squares[0]];
    let mut rest = squares[1..].to_vec();
    while let Some(next) = rest
        .iter()
        .position(|square| reached.iter().any(|other| touch(square, other)))
    {
        reached.push(rest.swap_remove(next));
    }
    rest.is_empty()
}

#[test]
fn random_regions_are_connected_and_have_one_solution() {
    let sat = Engines::default().shared("sat").unwrap().clone();
    let mut puzzles: Vec<Problem> = Vec::new();
    for ((n, stars), seed) in [(4, 1), (5, 1), (7, 1), (9, 1), (8, 2), (9, 2)]
        .into_iter()
        .cartesian_product(1..4)
    {
        let problem = generate(Kind::Regions, n, Some(stars), seed)
            .unwrap()
            .problem();
        let regions =
            Square::all(n).into_group_map_by(|&square| problem.regions().unwrap().of(square));
        assert!(regions.len() == n && regions.values().all(|squares| is_connected(squares)));
        let outcome = Job::new(&problem).run(sat.as_ref());
        assert_eq!(
            (outcome.count(), outcome.pieces()),
            (Ok(1), Some(n * stars))
        );
        assert!(!puzzles.contains(&problem));
        puzzles.push(problem);
    }
    assert_eq!(
        generate(Kind::Regions, 9, Some(2), 3).unwrap().problem(),
        puzzles[17]
    );
    assert!(matches!(
        generate(Kind::Regions, 7, Some(2), 1),
        Err(GenerateError::Regions)
    ));
}
