//! Every export is read by the solvers that it is meant for, under random rules.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;

use crate::support::Desk;

/// Writes a random rules file, and returns the arguments of a small problem under those rules.
fn random_problem(desk: &Desk, rng: &mut Rng) -> String {
    let groups = [
        "'row'",
        "'column'",
        "'diagonal'",
        "'rising-diagonal'",
        "'leap', by = [1, 2]",
        "'window', size = [2, 2]",
        "'reach', piece = 'king'",
        "'board'",
        "'list', squares = [[1, 1], [2, 2]]",
    ];
    let bounds = [
        "at-most = 1",
        "at-most = 2",
        "exactly = 1",
        "at-least = 1",
        "at-least = 1, at-most = 2",
    ];
    let count = rng.u8(1..4);
    let mut rules = (0..count).map(|_| {
        format!(
            "{{ each = {}, {} }}",
            rng.choice(groups).unwrap(),
            rng.choice(bounds).unwrap()
        )
    });
    let rules = rules.join(", ");
    let objective = rng
        .choice(["", "", "objective = 'fewest'", "objective = 'most'"])
        .unwrap();
    desk.write(
        "random.toml",
        format!(
            "{objective}\nwrap = {}\nrules = [{rules}]",
            rng.u8(..4) == 0
        ),
    );
    let n = rng.usize(2..=4);
    let flags = ["--queen", "--block", "--block"]
        .map(|flag| format!("{flag} {},{}", rng.usize(1..=n), rng.usize(1..=n)));
    format!(
        "{n} --rules random.toml {}",
        flags[rng.usize(..=3)..].join(" ")
    )
}

#[test]
#[ignore = "needs cadical, clasp, clingo, minizinc, highs, cbc, glpsol, scip, z3 and cvc5"]
fn every_solver_agrees_with_our_count_under_random_rules() {
    let solvers = [
        "cadical",
        "'clasp {opb}'",
        "clingo",
        "minizinc",
        "highs",
        "cbc",
        "glpsol",
        "z3",
        "cvc5",
    ];
    let flags = solvers.map(|solver| format!("--solver {solver}")).join(" ");
    let (desk, mut rng) = (Desk::new(), Rng::with_seed(1));
    let mut solvable = 0;
    while solvable < 20 {
        let problem = random_problem(&desk, &mut rng);
        let ours = desk.json(&format!("queens count {problem} --engine groups"));
        // Most of these solvers are run once for each solution.
        if ours["count"].as_u64().unwrap() > 20 {
            continue;
        }
        solvable += usize::from(ours["count"] != 0);
        let context = format!("{problem}\n{}", desk.read("random.toml"));
        let comparison = desk.json(&format!(
            "queens compare {problem} --engine groups {flags} --runs 1 --timeout 5m"
        ));
        let rows = comparison["results"].as_array().unwrap();
        assert_eq!(rows.len(), 1 + solvers.len());
        for row in rows {
            assert_eq!(
                (&row["status"], &row["count"]),
                (&ours["status"], &ours["count"]),
                "{context}\n{row}"
            );
        }
        for (file, format) in [
            ("model.lp", "lp"),
            ("model.opb", "opb"),
            ("model.opb", "opb24"),
        ] {
            desk.out(&format!(
                "queens export {problem} --format {format} --output {file}"
            ));
            check_with_scip(&desk, file, &ours, &context);
        }
    }
}

fn check_with_scip(desk: &Desk, file: &str, ours: &Value, context: &str) {
    let output = desk.out(&format!("scip -c 'read {file} optimize quit'"));
    let status = if ours["count"] == 0 {
        "[infeasible]"
    } else {
        "[optimal solution found]"
    };
    assert!(output.contains(status), "{context}\n{output}");
    if let Some(optimum) = ours["bound"].as_f64().filter(|_| ours["count"] != 0) {
        let line = output
            .lines()
            .find(|line| line.starts_with("Primal Bound"))
            .unwrap();
        let value: f64 = line.split_whitespace().nth(3).unwrap().parse().unwrap();
        assert_eq!(value.abs().round(), optimum, "{context}\n{output}");
    }
}

#[test]
fn an_lp_file_uses_every_variable_in_some_constraint() {
    let desk = Desk::new();
    desk.write(
        "one.toml",
        "rules = [{ each = 'list', squares = [[1, 1], [1, 2]], exactly = 1 }]",
    );
    let text = desk.out("queens export 2 --rules one.toml --format lp");
    assert!(
        text.contains(" anything: q_2_1 + q_2_2 >= 0\nBinary"),
        "{text}"
    );
}

#[test]
fn an_opb_file_has_the_header_of_the_competitions() {
    // Eight lines need one queen each, and ten diagonals have two squares or more. A row has 4 + 1 = 101 in binary.
    let text = Desk::new().out("queens export 4 --format opb24");
    assert_eq!(
        text.lines().next(),
        Some("* #variable= 16 #constraint= 18 #equal= 8 intsize= 3")
    );
}

#[test]
fn a_certificate_replaces_all_files_of_an_earlier_one() {
    let desk = Desk::new();
    let by_cases = "queens prove 8 --rules domination --engine frames --output proof";
    desk.out("queens prove 5 --output proof");
    desk.out(by_cases);
    assert!(desk.path("proof/cases").is_dir());
    assert!(!desk.path("proof/problem.cnf").exists() && !desk.path("proof/proof.drat").exists());
    desk.out("queens prove 5 --output proof");
    assert!(!desk.path("proof/cases").exists());

    desk.out(by_cases);
    desk.write("proof/cases/case-notes.txt", "mine");
    desk.out("queens prove 5 --output proof");
    assert_eq!(
        std::fs::read_dir(desk.path("proof/cases")).unwrap().count(),
        1
    );
    assert_eq!(desk.read("proof/cases/case-notes.txt"), "mine");
}

#[test]
fn generate_draws_a_puzzle_without_its_solution() {
    let desk = Desk::new();
    for (arguments, pieces) in [("regions 6", 0), ("completion 8 --count 3", 3)] {
        desk.out(&format!("queens generate {arguments} --output puzzle.SVG"));
        let text = desk.read("puzzle.SVG");
        let picture = roxmltree::Document::parse(&text).unwrap();
        let is_piece = |node: &roxmltree::Node<'_, '_>| node.attribute("href") == Some("#queen");
        assert_eq!(picture.descendants().filter(is_piece).count(), pieces);
    }
}
