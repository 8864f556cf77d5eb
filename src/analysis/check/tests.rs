use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use super::findings::Findings;
use super::*;
use crate::analysis::Scheme;
use crate::problem::Direction;
use crate::problem::{Problem, Square};
use crate::sat::solver::Solver;
use crate::sat::{Choices, Formula, Model, Numbering};
use crate::sat::{Clauses, Encoding, Lit, Sink, Var};
use crate::testing::{naive_solutions, proptest_config, sample};

fn model(n: usize, choices: Choices) -> Vec<Vec<Lit>> {
    let mut clauses = Clauses::default();
    Formula::of_whole_board(&Problem::plain(n), choices).write(&mut clauses);
    clauses.iter().map(<[Lit]>::to_vec).collect()
}

fn encoded(n: usize, encoding: &str) -> Vec<Vec<Lit>> {
    model(
        n,
        Choices {
            encoding: encoding.parse().unwrap(),
            ..Choices::default()
        },
    )
}

fn marking(clauses: &[Vec<Lit>], clues: &Clues) -> Option<Marking> {
    check(&Dimacs::from_clauses(clauses), clues, &Limit::default()).ok()
}

fn verdict(clauses: &[Vec<Lit>], clues: &Clues) -> Verdict {
    marking(clauses, clues).map_or(Verdict::Unknown, |marking| marking.verdict())
}

fn row_major(n: usize) -> Clues {
    Clues {
        n: Some(n),
        scheme: Scheme::RowMajor,
        ..Clues::default()
    }
}

fn findings(clauses: &[Vec<Lit>], n: usize, up_to_symmetry: bool) -> Findings {
    let file = Dimacs::from_clauses(clauses);
    judge(&file, &row_major(n), up_to_symmetry, &Limit::default())
        .unwrap()
        .unwrap()
        .findings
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
                    queen(square.row.index(), square.col.index(), n)
                        .var()
                        .is(queens.contains(&square))
                })
                .collect_vec(),
        )
        .unwrap()
}

/// Every board that the clauses accept, by blocking one after another.
fn accepted_boards(clauses: &[Vec<Lit>], n: usize) -> BTreeSet<Vec<Square>> {
    let mut solver = Solver::new();
    let mut boards = BTreeSet::new();
    clauses.iter().for_each(|clause| solver.clause(clause));
    while solver.solve().unwrap() {
        let queens = Numbering::row_major(n).queens(solver.true_variables());
        solver.clause(
            &Square::all(n)
                .map(|square| {
                    queen(square.row.index(), square.col.index(), n)
                        .var()
                        .is(!queens.contains(&square))
                })
                .collect_vec(),
        );
        boards.insert(queens);
    }
    boards
}

proptest! {
    #![proptest_config(proptest_config(sample(12, 400)))]

    #[test]
    fn a_dropped_or_added_clause_gets_the_verdict_of_brute_force(n in 2..=6_usize, encoding in 0..Encoding::all().count(), rows_only: bool, dropped in 0..3_usize, added in 0..3_usize, seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut clauses = model(n, Choices { encoding: Encoding::all().nth(encoding).unwrap(), rows_only, break_symmetry: rng.u8(..6) == 0, ..Choices::default() });
        let variables = Dimacs::from_clauses(&clauses).variables;
        for _ in 0..dropped {
            clauses.remove(rng.usize(..clauses.len()));
        }
        for _ in 0..added {
            clauses.push((0..rng.usize(1..4)).map(|_| Var::from_index(rng.usize(..variables)).is(rng.bool())).collect());
        }
        let accepted = accepted_boards(&clauses, n);
        let solutions = BTreeSet::from_iter(naive_solutions(&Problem::plain(n)));
        let expected = match (accepted.is_subset(&solutions), solutions.is_subset(&accepted)) {
            (true, true) => Verdict::Correct,
            (false, true) => Verdict::TooLoose,
            (true, false) => Verdict::TooTight,
            (false, false) => Verdict::Both,
        };
        let findings = findings(&clauses, n, false);
        prop_assert_eq!(findings.verdict(), expected);
        prop_assert_eq!(findings.satisfiable, Some(!accepted.is_empty()));
        let most = |direction: Direction| accepted.iter().all(|board| board.iter().map(|&queen| direction.index_of(queen, n)).all_unique());
        let least = |direction: Direction| accepted.iter().all(|board| board.iter().map(|&queen| direction.index_of(queen, n)).unique().count() == n);
        let rules = [least(Direction::Row), most(Direction::Row), least(Direction::Column), most(Direction::Column), most(Direction::Falling), most(Direction::Rising)];
        prop_assert_eq!(findings.rules, rules.map(Some));
        prop_assert!([expected, Verdict::Unknown].contains(&verdict(&clauses, &Clues::default())) || n < 4);

        if let Some(bad) = findings.loose.found() {
            prop_assert!(accepted.contains(&bad.queens) && !solutions.contains(&bad.queens));
        }
        if let Some(lost) = findings.tight.found() {
            let queens = lost.solution.queens().collect_vec();
            let blamed = lost.clauses.iter().map(|quote| clauses[quote.line as usize - 1].clone()).collect_vec();
            prop_assert!(!accepts(&blamed, &queens, n));
            prop_assert!(blamed.iter().cloned().combinations(blamed.len() - 1).all(|fewer| accepts(&fewer, &queens, n)));
            let group = crate::problem::symmetry::Symmetries::of(&Problem::plain(n));
            let keeps_every_class = solutions.iter().all(|solution| group.class_of(solution).iter().any(|image| accepted.contains(image)));
            prop_assert_eq!(findings.breaks_symmetry, keeps_every_class);
        }
    }
}

#[test]
fn every_export_is_correct_and_tells_its_size() {
    for (n, encoding, rows_only) in
        itertools::iproduct!([2, 3, 8, 30], Encoding::all(), [false, true])
    {
        let clauses = model(
            n,
            Choices {
                encoding,
                rows_only,
                ..Choices::default()
            },
        );
        let marking = marking(&clauses, &Clues::default()).unwrap();
        assert_eq!(
            (marking.verdict(), marking.n()),
            (Verdict::Correct, Some(n)),
            "{encoding:?}"
        );
    }
}

#[test]
fn every_model_is_correct_without_its_comments() {
    for (n, own) in itertools::iproduct!([4, 5, 8, 11, 20], Model::all()) {
        let marking = marking(
            &model(
                n,
                Choices {
                    model: own,
                    ..Choices::default()
                },
            ),
            &Clues::default(),
        )
        .unwrap();
        assert_eq!(
            (marking.verdict(), marking.n(), marking.warnings()),
            (Verdict::Correct, Some(n), vec![]),
            "{own:?}"
        );
    }
}

#[test]
fn auxiliaries_that_exclude_as_much_as_squares_do_are_not_taken_for_a_board() {
    let encoding = Encoding::all()
        .find(|encoding| encoding.name() == "sequential")
        .unwrap();
    let clauses = model(
        14,
        Choices {
            model: "channel".parse().unwrap(),
            encoding,
            ..Choices::default()
        },
    );
    let variables = Dimacs::from_clauses(&clauses).variables;
    assert_eq!(verdict(&clauses, &Clues::default()), Verdict::Correct);
    let shuffled = renamed(&clauses, |index| index * 11 % variables);
    assert!([Verdict::Correct, Verdict::Unknown].contains(&verdict(&shuffled, &Clues::default())));
}

#[test]
fn one_wrong_clause_is_found_at_size_thirty() {
    let mut clauses = encoded(30, "pairwise");
    clauses.retain(|clause| *clause != [!queen(11, 12, 30), !queen(13, 14, 30)]);
    let gap = findings(&clauses, 30, false)
        .loose
        .found()
        .unwrap()
        .gap
        .clone();
    assert_eq!(
        gap.to_string(),
        "nothing stops (12,13) and (14,15) from sharing a diagonal"
    );

    for (encoding, stray) in [
        ("pairwise", !queen(4, 9, 30)),
        ("sequential", queen(4, 9, 30)),
        ("sequential", Var::from_index(910).is(true)),
    ] {
        let clauses = [encoded(30, encoding), vec![vec![stray]]].concat();
        let findings = findings(&clauses, 30, false);
        assert_eq!(findings.verdict(), Verdict::TooTight);
        assert_eq!(
            findings.tight.found().unwrap().clauses.last().unwrap().line as usize,
            clauses.len()
        );
    }
}

#[test]
fn a_rule_that_follows_by_counting_needs_no_solver() {
    let n = 30;
    let is_row_pair = |clause: &Vec<Lit>| {
        clause.len() == 2 && clause[0].var().index() / n == clause[1].var().index() / n
    };
    let mut clauses = model(
        n,
        Choices {
            rows_only: true,
            ..Choices::default()
        },
    );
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
            &encoded(n, "pairwise")
                .into_iter()
                .filter(|clause| !is_on_short_diagonal(clause))
                .collect_vec(),
            n,
            false,
        );
        assert_eq!(
            (findings.verdict(), findings.harmless_gaps.len()),
            if n < 10 {
                (Verdict::Correct, 4)
            } else {
                (Verdict::TooLoose, 0)
            }
        );
    }
}

#[test]
fn symmetry_breaking_is_told_from_losing_a_class() {
    let lex_leader = model(
        8,
        Choices {
            break_symmetry: true,
            ..Choices::default()
        },
    );
    assert_eq!(accepted_boards(&lex_leader, 8).len(), 12);
    assert_eq!(
        [false, true].map(|up_to| findings(&lex_leader, 8, up_to).verdict()),
        [Verdict::TooTight, Verdict::Correct]
    );
    for (width, expected) in [(10, Verdict::Correct), (2, Verdict::TooTight)] {
        let clauses = [
            encoded(20, "pairwise"),
            vec![(0..width).map(|col| queen(0, col, 20)).collect()],
        ]
        .concat();
        assert_eq!(findings(&clauses, 20, true).verdict(), expected);
    }
}

#[test]
fn an_unfinished_proof_is_unknown_and_never_correct() {
    let expired = Limit::default().within(Some(Duration::ZERO));
    assert_eq!(
        check(
            &Dimacs::from_clauses(encoded(8, "binary")),
            &row_major(8),
            &expired
        )
        .unwrap()
        .verdict(),
        Verdict::Unknown
    );

    // One auxiliary that every square implies ties the whole board into one part.
    let auxiliary = Var::from_index(1 << 30).is(true);
    let tied = [
        encoded(16, "pairwise"),
        (0..256)
            .map(|index| vec![Var::from_index(index).is(false), auxiliary])
            .collect(),
    ]
    .concat();
    let findings = findings(&tied, 16, false);
    assert_eq!(findings.verdict(), Verdict::Unknown);
    assert!(matches!(findings.loose, Counterexample::Absent));
}

fn renamed(clauses: &[Vec<Lit>], name: impl Fn(usize) -> usize) -> Vec<Vec<Lit>> {
    let rename = |lit: &Lit| Var::from_index(name(lit.var().index())).is(lit.is_positive());
    clauses
        .iter()
        .map(|clause| clause.iter().map(rename).collect())
        .collect()
}

fn by_first_use(clauses: &[Vec<Lit>]) -> Vec<Vec<Lit>> {
    let order: std::collections::HashMap<usize, usize> = clauses
        .iter()
        .flatten()
        .map(|lit| lit.var().index())
        .unique()
        .zip(0..)
        .collect();
    renamed(clauses, |index| order[&index])
}

/// One clause for each attacking pair, in an order or log model, but none for `skipped`.
fn by_pairs(scheme: Scheme, n: usize, skipped: Option<Direction>) -> Vec<Vec<Lit>> {
    let numbering = crate::analysis::identify::plainest(scheme, n.into()).0;
    let width = numbering.variables() / n;
    let variable = |row: usize, place: usize| Var::from_index(row * width + place);
    let domain: Vec<Vec<Lit>> = match scheme {
        Scheme::Order => itertools::iproduct!(0..n, 1..width)
            .map(|(row, k)| vec![variable(row, k).is(false), variable(row, k - 1).is(true)])
            .collect(),
        _ => itertools::iproduct!(0..n, n..1 << width)
            .map(|(row, code)| {
                (0..width)
                    .map(|bit| variable(row, bit).is(code >> bit & 1 == 0))
                    .collect()
            })
            .collect(),
    };
    let is_stated = |[a, b]: &[Square; 2]| {
        Direction::between(*a, *b, n)
            .is_some_and(|direction| direction != Direction::Row && Some(direction) != skipped)
    };
    domain
        .into_iter()
        .chain(
            Square::all(n)
                .collect_vec()
                .into_iter()
                .array_combinations()
                .filter(is_stated)
                .map(|pair| numbering.forbidding(pair)),
        )
        .collect()
}

/// Each line's clauses together, as with a pool of variables, but none for `skipped`.
fn by_lines(n: usize, encoding: Encoding, skipped: Option<Direction>) -> Vec<Vec<Lit>> {
    let mut clauses = Clauses::default();
    let mut cnf = crate::sat::Cnf::new(&mut clauses, n * n);
    for direction in Direction::ALL
        .into_iter()
        .filter(|&direction| Some(direction) != skipped)
    {
        for line in Square::all(n)
            .map(|square| direction.line_through(square, n))
            .unique()
        {
            let literals = Numbering::row_major(n).placing(line.squares(n));
            if direction == Direction::Row {
                cnf.clause(&literals);
            }
            encoding.at_most_one(&literals, &mut cnf);
        }
    }
    clauses.iter().map(<[Lit]>::to_vec).collect()
}

#[test]
fn the_usual_numberings_are_found_for_right_and_wrong_formulas() {
    for (n, (skipped, expected)) in itertools::iproduct!(
        sample(vec![5, 8], vec![5, 8, 12]),
        [
            (None, Verdict::Correct),
            (Some(Direction::Rising), Verdict::TooLoose)
        ]
    ) {
        let mut formulas = vec![
            by_pairs(Scheme::Order, n, skipped),
            by_pairs(Scheme::Log, n, skipped),
        ];
        for clauses in Encoding::all().map(|encoding| by_lines(n, encoding, skipped)) {
            let affine = |stride: usize, offset: usize| {
                renamed(&clauses, |index| {
                    if index < n * n {
                        index / n * stride + index % n + offset
                    } else {
                        index + 9000
                    }
                })
            };
            formulas.extend([
                by_first_use(&clauses),
                affine(n + 1, 0),
                affine(n, 7),
                affine(100, 100),
            ]);
        }
        for (position, clauses) in formulas.iter().enumerate() {
            let marking =
                marking(clauses, &Clues::default()).unwrap_or_else(|| panic!("{n} {position}"));
            assert_eq!(
                (marking.verdict(), marking.n()),
                (expected, Some(n)),
                "{position}: {marking}"
            );
            assert_eq!(
                [Rule::RisingDiagonals, Rule::FallingDiagonals].map(|rule| marking.obeys(rule)),
                [Some(skipped.is_none()), Some(true)]
            );
        }
    }
}

#[test]
fn a_right_direct_model_is_understood_in_any_order() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (n, encoding) in itertools::iproduct!(
        sample(vec![4, 6], vec![4, 5, 6, 8, 13, 24]),
        Encoding::all()
    ) {
        let mut clauses = by_lines(n, encoding, None);
        let mut names = (0..Dimacs::from_clauses(&clauses).variables).collect_vec();
        rng.shuffle(&mut names);
        rng.shuffle(&mut clauses);
        clauses.iter_mut().for_each(|clause| rng.shuffle(clause));
        assert_eq!(
            verdict(&renamed(&clauses, |index| names[index]), &Clues::default()),
            Verdict::Correct,
            "{n} {encoding:?}"
        );
    }
}

proptest! {
    #![proptest_config(proptest_config(sample(12, 600)))]

    #[test]
    fn no_renaming_makes_a_right_formula_wrong_or_a_wrong_one_right(n in 4..=8_usize, kind in 0..Encoding::all().count() + 2, swaps in prop::sample::select(vec![1, 1, 2, 3, 8, 1000]), is_right: bool, has_size: bool, shuffles: bool, seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let skipped = (!is_right).then_some(Direction::Falling);
        let mut clauses = match Encoding::all().nth(kind) {
            Some(encoding) => by_lines(n, encoding, skipped),
            None => by_pairs(if kind % 2 == 0 { Scheme::Order } else { Scheme::Log }, n, skipped),
        };
        let mut names = (0..Dimacs::from_clauses(&clauses).variables).collect_vec();
        for _ in 0..swaps {
            let (a, b) = (rng.usize(..names.len().min(if swaps < 8 { n * n } else { usize::MAX })), rng.usize(..names.len()));
            names.swap(a, b);
        }
        if shuffles {
            rng.shuffle(&mut clauses);
            clauses.iter_mut().for_each(|clause| rng.shuffle(clause));
        }
        let verdict = verdict(&renamed(&clauses, |index| names[index]), &Clues { n: has_size.then_some(n), ..Clues::default() });
        prop_assert!(verdict == Verdict::Unknown || (verdict == Verdict::Correct) == is_right, "{:?}", verdict);
    }

    #[test]
    fn a_puzzle_is_judged_as_by_its_solutions(seed: u64, model in 0..Model::all().count(), encoding in 0..Encoding::all().count(), is_compact: bool) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let own = crate::testing::random_problem(&mut rng, 7);
        let choices = Choices { model: Model::all().nth(model).unwrap(), encoding: Encoding::all().nth(encoding).unwrap(), ..Choices::default() };
        let formula = if is_compact { Formula::compact(&own, choices) } else { Formula::new(&own, choices) }.unwrap();
        let mut text = Vec::new();
        formula.write_dimacs(&mut text, crate::Comments::default()).unwrap();
        let file = Dimacs::read(crate::Source::new("f", &text[..])).unwrap();
        let other = Problem::plain(own.n()).with([Square::at(rng.usize(..own.n()), rng.usize(..own.n()))], []);
        for problem in [own.clone(), other, Problem::plain(own.n())] {
            let accepted = BTreeSet::from_iter(naive_solutions(&own));
            let wanted = BTreeSet::from_iter(naive_solutions(&problem));
            let expected = [[Verdict::Both, Verdict::TooLoose], [Verdict::TooTight, Verdict::Correct]][usize::from(accepted.is_subset(&wanted))][usize::from(wanted.is_subset(&accepted))];
            let clues = Clues { problem: Some(problem), ..Clues::default() };
            let found = check(&file, &clues, &Limit::default()).unwrap().verdict();
            // If the exclusions do not reveal the diagonals, a formula that is wrong in both ways
            // may just use another order. A formula with no model, or with one model on sixteen
            // squares, says little about its numbering.
            let is_in_doubt = model > 0 && (expected == Verdict::Both || accepted.is_empty() || own.n() == 4 && expected != Verdict::Correct);
            prop_assert!(found == expected || found == Verdict::Unknown && is_in_doubt, "{:?}: {:?} {:?}", found, own, clues);
        }
        let without_comments = verdict(&formula.clauses(), &Clues { problem: Some(own.clone()), ..Clues::default() });
        prop_assert!(without_comments == Verdict::Correct || without_comments == Verdict::Unknown && (model > 0 || naive_solutions(&own).is_empty()), "{:?} {:?}", own, without_comments);
    }
}

#[test]
fn a_puzzle_that_is_right_only_from_another_side_is_unknown() {
    let clauses = [encoded(6, "pairwise"), vec![vec![queen(0, 1, 6)]]].concat();
    let against = |row, col| {
        verdict(
            &clauses,
            &Clues {
                problem: Some(Problem::plain(6).with([Square::at(row, col)], [])),
                ..Clues::default()
            },
        )
    };
    assert_eq!(
        [against(0, 1), against(0, 2), against(1, 0)],
        [Verdict::Correct, Verdict::Both, Verdict::Unknown]
    );
}

#[test]
fn a_formula_about_something_else_gets_no_verdict() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (variables, ratio) in itertools::iproduct!(
        sample(vec![9, 16, 24], vec![9, 16, 20, 24, 36, 56, 64]),
        [1, 4, 9]
    ) {
        let clauses = (0..variables * ratio)
            .map(|_| {
                (0..3)
                    .map(|_| Var::from_index(rng.usize(..variables)).is(rng.bool()))
                    .collect_vec()
            })
            .collect_vec();
        for n in [None, Some(4), Some(8)] {
            assert_eq!(
                verdict(
                    &clauses,
                    &Clues {
                        n,
                        ..Clues::default()
                    }
                ),
                Verdict::Unknown,
                "{variables} {ratio} {n:?}"
            );
        }
    }
}

#[test]
fn another_numbering_is_suggested() {
    let clauses = renamed(&encoded(6, "pairwise"), |index| {
        (index / 6 + 1) * 10 + index % 6
    });
    assert_eq!(
        marking(&clauses, &row_major(6))
            .unwrap()
            .suggestion()
            .unwrap()
            .to_string(),
        "--size 6 --numbering digits"
    );
}
