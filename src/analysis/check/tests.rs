use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::problem::Direction;
use crate::sat::solver::Solver;
use crate::sat::{Choices, Formula, Numbering};
use crate::sat::{Clauses, Encoding, Lit, Sink, Var};
use crate::testing::{naive_solutions, proptest_config};

fn model(n: usize, choices: Choices) -> Vec<Vec<Lit>> {
    let mut clauses = Clauses::default();
    Formula::of_whole_board(&Problem::plain(n), choices).write(&mut clauses);
    clauses.iter().map(<[Lit]>::to_vec).collect()
}

fn encoded(n: usize, encoding: &str) -> Vec<Vec<Lit>> {
    model(n, Choices { encoding: encoding.parse().unwrap(), ..Choices::default() })
}

fn file(clauses: &[Vec<Lit>]) -> DimacsFile {
    let variables = clauses.iter().flatten().map(|lit| lit.var().index() + 1).max().unwrap_or(0);
    let mut file = DimacsFile { variables, ..DimacsFile::default() };
    clauses.iter().for_each(|clause| file.clauses.clause(clause));
    file
}

fn findings(clauses: &[Vec<Lit>], n: usize, up_to_symmetry: bool) -> Findings {
    check(&file(clauses), Reading { n, numbering: Scheme::RowMajor }, up_to_symmetry, &Limit::default())
}

fn queen(row: usize, col: usize, n: usize) -> Lit {
    Var::from_index(row * n + col).is(true)
}

fn accepts(clauses: &[Vec<Lit>], queens: &[Square], n: usize) -> bool {
    let mut solver = Solver::new();
    clauses.iter().for_each(|clause| solver.clause(clause));
    solver
        .solve_assuming(
            &Square::all(n)
                .map(|square| {
                    queen(square.row.index(), square.col.index(), n).var().is(queens.contains(&square))
                })
                .collect_vec(),
        )
        .unwrap()
}

/// Every board that the clauses accept, by blocking one after another.
fn accepted_boards(clauses: &[Vec<Lit>], n: usize) -> BTreeSet<Vec<Square>> {
    let (mut solver, mut boards) = (Solver::new(), BTreeSet::new());
    clauses.iter().for_each(|clause| solver.clause(clause));
    while solver.solve().unwrap() {
        let queens = Numbering::row_major(n).queens(solver.true_variables());
        solver.clause(
            &Square::all(n)
                .map(|square| {
                    queen(square.row.index(), square.col.index(), n).var().is(!queens.contains(&square))
                })
                .collect_vec(),
        );
        boards.insert(queens);
    }
    boards
}

proptest! {
    #![proptest_config(proptest_config(400))]

    #[test]
    fn a_dropped_or_added_clause_gets_the_verdict_of_brute_force(n in 2..=6_usize, encoding in 0..Encoding::all().count(), rows_only: bool, dropped in 0..3_usize, added in 0..3_usize, seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut clauses = model(n, Choices { encoding: Encoding::all().nth(encoding).unwrap(), rows_only, break_symmetry: rng.u8(..6) == 0 });
        let variables = file(&clauses).variables;
        for _ in 0..dropped {
            clauses.remove(rng.usize(..clauses.len()));
        }
        for _ in 0..added {
            clauses.push((0..rng.usize(1..4)).map(|_| Var::from_index(rng.usize(..variables)).is(rng.bool())).collect());
        }
        let (accepted, solutions) = (accepted_boards(&clauses, n), BTreeSet::from_iter(naive_solutions(&Problem::plain(n))));
        let expected = match (accepted.is_subset(&solutions), solutions.is_subset(&accepted)) {
            (true, true) => Verdict::Correct,
            (false, true) => Verdict::TooLoose,
            (true, false) => Verdict::TooTight,
            (false, false) => Verdict::Both,
        };
        let findings = findings(&clauses, n, false);
        prop_assert_eq!(findings.verdict(), expected);

        if let Some(bad) = findings.loose.found() {
            prop_assert!(accepted.contains(&bad.queens) && !solutions.contains(&bad.queens));
        }
        if let Some(lost) = findings.tight.found() {
            let (queens, blamed) = (lost.solution.queens().collect_vec(), lost.clauses.iter().map(|&position| clauses[position].clone()).collect_vec());
            prop_assert!(!accepts(&blamed, &queens, n));
            prop_assert!(blamed.iter().cloned().combinations(blamed.len() - 1).all(|fewer| accepts(&fewer, &queens, n)));
            let group = crate::problem::symmetry::Group::of(&Problem::plain(n));
            let keeps_every_class = solutions.iter().all(|solution| group.class_of(solution).iter().any(|image| accepted.contains(image)));
            prop_assert_eq!(findings.breaks_symmetry, keeps_every_class);
        }
    }
}

#[test]
fn every_export_is_correct_and_tells_its_size() {
    for (n, encoding, rows_only) in itertools::iproduct!([2, 3, 8, 30], Encoding::all(), [false, true]) {
        let clauses = model(n, Choices { encoding, rows_only, break_symmetry: false });
        assert_eq!(findings(&clauses, n, false).verdict(), Verdict::Correct, "{n} {encoding:?}");
        assert_eq!(likely_readings(&file(&clauses), Scheme::RowMajor)[0].n, n);
    }
}

#[test]
fn one_wrong_clause_is_found_at_size_thirty() {
    let mut clauses = encoded(30, "pairwise");
    clauses.retain(|clause| *clause != [!queen(11, 12, 30), !queen(13, 14, 30)]);
    let gap = findings(&clauses, 30, false).loose.found().unwrap().gap;
    assert_eq!(gap.to_string(), "nothing stops (12,13) and (14,15) from sharing a diagonal");

    for (encoding, stray) in [
        ("pairwise", !queen(4, 9, 30)),
        ("sequential", queen(4, 9, 30)),
        ("sequential", Var::from_index(910).is(true)),
    ] {
        let clauses = [encoded(30, encoding), vec![vec![stray]]].concat();
        let findings = findings(&clauses, 30, false);
        assert_eq!(findings.verdict(), Verdict::TooTight);
        assert_eq!(findings.tight.found().unwrap().clauses.last(), Some(&(clauses.len() - 1)));
    }
}

#[test]
fn a_rule_that_follows_by_counting_needs_no_solver() {
    let n = 30;
    let is_row_pair =
        |clause: &Vec<Lit>| clause.len() == 2 && clause[0].var().index() / n == clause[1].var().index() / n;
    let mut clauses = model(n, Choices { rows_only: true, ..Choices::default() });
    clauses.retain(|clause| !is_row_pair(clause));
    assert_eq!(findings(&clauses, n, false).verdict(), Verdict::Correct);
}

#[test]
fn forgetting_the_shortest_diagonals_is_harmless_up_to_nine() {
    for n in 4..=10 {
        let is_on_short_diagonal = |clause: &Vec<Lit>| {
            let Some([a, b]) = Numbering::row_major(n)
                .queens(clause.iter().map(|lit| lit.var()))
                .into_iter()
                .collect_array()
            else {
                return false;
            };
            Direction::between(a, b, n)
                .is_some_and(|direction| direction.line_through(a, n).squares(n).count() == 2)
        };
        let findings = findings(
            &encoded(n, "pairwise").into_iter().filter(|clause| !is_on_short_diagonal(clause)).collect_vec(),
            n,
            false,
        );
        assert_eq!(
            (findings.verdict(), findings.harmless_gaps.len()),
            if n < 10 { (Verdict::Correct, 4) } else { (Verdict::TooLoose, 0) }
        );
    }
}

#[test]
fn symmetry_breaking_is_told_from_losing_a_class() {
    let lex_leader = model(8, Choices { break_symmetry: true, ..Choices::default() });
    assert_eq!(accepted_boards(&lex_leader, 8).len(), 12);
    assert_eq!(
        [false, true].map(|up_to| findings(&lex_leader, 8, up_to).verdict()),
        [Verdict::TooTight, Verdict::Correct]
    );
    for (width, expected) in [(10, Verdict::Correct), (2, Verdict::TooTight)] {
        let clauses =
            [encoded(20, "pairwise"), vec![(0..width).map(|col| queen(0, col, 20)).collect()]].concat();
        assert_eq!(findings(&clauses, 20, true).verdict(), expected);
    }
}

#[test]
fn an_unfinished_proof_is_unknown_and_never_correct() {
    let expired = Limit::default().within(Some(Duration::ZERO));
    let reading = Reading { n: 8, numbering: Scheme::RowMajor };
    assert_eq!(check(&file(&encoded(8, "binary")), reading, false, &expired).verdict(), Verdict::Unknown);

    // One helper that every square implies ties the whole board into one part.
    let helper = Var::from_index(1 << 30).is(true);
    let tied = [
        encoded(16, "pairwise"),
        (0..256).map(|index| vec![Var::from_index(index).is(false), helper]).collect(),
    ]
    .concat();
    let findings = findings(&tied, 16, false);
    assert_eq!(findings.verdict(), Verdict::Unknown);
    assert!(matches!(findings.loose, Search::Absent));
}

#[test]
fn another_numbering_is_suggested() {
    let digits = Reading { n: 6, numbering: Scheme::Digits };
    let renumber =
        |lit: &Lit| digits.variable(Numbering::row_major(6).queens([lit.var()])[0]).is(lit.is_positive());
    let file = file(
        &encoded(6, "pairwise").iter().map(|clause| clause.iter().map(renumber).collect()).collect_vec(),
    );
    assert_eq!(likely_readings(&file, Scheme::RowMajor), []);
    assert_eq!(better_reading(&file, None, &Limit::default()), Some(digits));
}
