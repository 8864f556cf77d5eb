//! `check`, `decode` and `verify` give no verdict that rests on a guess.

use itertools::Itertools;

use crate::support::TestDir;

#[path = "../formulas/random.rs"]
mod random;

use random::{Outcome, judged};

#[test]
fn random_formulas_get_their_authors_verdict_or_none() {
    judge_random_formulas(40);
}

#[test]
#[ignore = "needs an optimized build"]
fn many_random_formulas_get_their_authors_verdict_or_none() {
    judge_random_formulas(1_000);
}

fn judge_random_formulas(formulas: usize) {
    let judged = (0..formulas as u64).map(judged).collect_vec();
    for (outcome, account) in &judged {
        assert!(*outcome < Outcome::WrongOnePasses, "{account}");
    }
    let count = |wanted| {
        judged
            .iter()
            .filter(|(outcome, _)| *outcome == wanted)
            .count()
    };
    assert!(
        count(Outcome::AsItsAuthorMeant) >= formulas * 3 / 4
            && count(Outcome::AnotherDiagnosis) <= 1
    );
}

#[test]
fn a_blocked_square_that_has_a_variable_must_be_forbidden() {
    let dir = TestDir::new();
    dir.write(
        "two.toml",
        "rules = [{ each = 'list', squares = [[2, 1], [2, 2]], exactly = 1 }]",
    );
    let check = "queens check - -n 2 --rules two.toml -b 1,1 --numbering row-major";
    dir.feed(check, "3 4 0 -3 -4 0").expect(1).says("too-loose");
    dir.feed(check, "3 4 0 -3 -4 0 -1 0").expect(0);
}

#[test]
fn a_counterexample_that_depends_on_a_guess_is_not_stated_as_a_fact() {
    let dir = TestDir::new();
    let loose = dir
        .out("queens export 6")
        .lines()
        .filter(|line| !line.starts_with(['c', 'p']) && *line != "-2 -9 0")
        .join("\n");
    let is_shown = |flags: &str| {
        let marking = dir
            .feed(
                &format!("queens check - -n 6 -q 1,2 -f json {flags}"),
                &loose,
            )
            .json();
        assert_eq!(marking["verdict"], "too-loose");
        !marking["accepts_wrongly"].is_null()
    };
    assert!(is_shown("--numbering row-major"));
    assert!(!is_shown(""));
}

#[test]
fn feedback_names_the_cause_and_a_formula_without_boards_earns_no_rules() {
    let dir = TestDir::new();
    let right = dir.out("queens export 5");
    dir.write("pair.cnf", format!("{right}-1 -8 0\n"));
    dir.write("none.cnf", format!("{right}1 0\n2 0\n"));
    let cause = &dir.run("queens check pair.cnf -f json").json()["cause"];
    assert_eq!(cause, "(1,1) and (2,3) do not attack each other");
    dir.run("queens check none.cnf -f csv")
        .says("none.cnf,too-tight,5,row-major,false,,,,,,,");
}

#[test]
fn what_a_program_printed_is_judged_only_if_it_is_understood() {
    let dir = TestDir::new();
    dir.feed("queens verify 3 - --all", "Segmentation fault")
        .expect(2);
    dir.feed("queens verify 3 -", "UNSAT")
        .expect(0)
        .says("there is no solution");
    dir.feed("queens verify 4 -", "UNSAT")
        .expect(1)
        .says("[2,4,1,3] is missing");
    dir.feed("queens decode -", "sat\n((define-fun p () Bool\n  false))")
        .expect(2)
        .says("has no model");
    dir.feed("queens decode - -n 4", "v 12 24 31 43 0")
        .expect(3)
        .says("with this numbering");
}
