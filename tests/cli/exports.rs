//! Every export is read by the solvers that it is meant for, on random boards and under random
//! rules.

use fastrand::Rng;
use itertools::Itertools;

use crate::random_puzzles::RandomPuzzle;
use crate::support::TestDir;

/// Writes the files of a random problem, and returns the arguments that state it.
fn arguments_of(puzzle: &RandomPuzzle, dir: &TestDir) -> String {
    let problem = &puzzle.problem;
    dir.write("random.toml", problem.rules().text());
    let board = match problem.regions() {
        Some(regions) => {
            dir.write("regions.txt", regions.to_string());
            "regions.txt".to_owned()
        }
        None => problem.size().to_string(),
    };
    let kinds = [
        ("--queen", problem.queens().to_vec()),
        ("--block", problem.blocked_squares().collect()),
        ("--wall", problem.walls().to_vec()),
    ];
    let squares = kinds.iter().flat_map(|(flag, squares)| {
        squares
            .iter()
            .map(move |square| format!("{flag} {},{}", square.row, square.col))
    });
    let pieces = problem
        .rules()
        .stored()
        .piece_range()
        .map(|range| format!("--pieces {range}"));
    format!(
        "{board} --rules random.toml {}",
        squares.chain(pieces).join(" ")
    )
}

#[track_caller]
fn assert_solvers_agree(puzzle: &RandomPuzzle, solvers: &[&str], dir: &TestDir) -> String {
    let problem = arguments_of(puzzle, dir);
    let flags = solvers
        .iter()
        .map(|solver| format!("--solver {solver}"))
        .join(" ");
    let comparison = dir.json(&format!(
        "queens compare {problem} --engine groups {flags} --runs 1 --timeout 5m --jobs 2"
    ));
    let rows = comparison["results"].as_array().unwrap();
    assert_eq!(rows.len(), 1 + solvers.len());
    for row in rows {
        assert!(
            row["status"] == "complete" && row["count"] == puzzle.solutions.len(),
            "{problem}\n{}\n{row}",
            dir.read("random.toml")
        );
    }
    problem
}

/// These two languages state each rule by a pattern of its own, so they need many more cases.
#[test]
#[ignore = "needs clingo and minizinc"]
fn minizinc_and_asp_agree_with_brute_force() {
    let dir = TestDir::new();
    let mut rng = Rng::with_seed(2);
    let puzzles = std::iter::repeat_with(|| RandomPuzzle::new(&mut rng));
    for puzzle in puzzles
        .filter(|puzzle| puzzle.problem.rules().objective().is_none())
        .take(120)
    {
        assert_solvers_agree(&puzzle, &["clingo", "minizinc"], &dir);
    }
}

#[test]
#[ignore = "needs cadical, clasp, clingo, minizinc, highs, cbc, glpsol, scip, z3 and cvc5"]
fn every_solver_agrees_with_brute_force() {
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

    let dir = TestDir::new();
    let mut rng = Rng::with_seed(1);
    let mut solvable = 0;
    while solvable < 20 {
        let puzzle = RandomPuzzle::new(&mut rng);
        // Most of these solvers are run once for each solution.
        if puzzle.solutions.len() > 12 {
            continue;
        }
        solvable += usize::from(!puzzle.solutions.is_empty());
        let problem = assert_solvers_agree(&puzzle, &solvers, &dir);
        let context = format!("{problem}\n{}", dir.read("random.toml"));
        for (file, format) in [
            ("model.lp", "lp"),
            ("model.opb", "opb"),
            ("model.opb", "opb24"),
        ] {
            dir.out(&format!(
                "queens export {problem} --format {format} --output {file}"
            ));
            check_with_scip(&dir, file, &puzzle, &context);
        }
    }
}

fn check_with_scip(dir: &TestDir, file: &str, puzzle: &RandomPuzzle, context: &str) {
    let output = dir.out(&format!("scip -c 'read {file} optimize quit'"));
    let status = if puzzle.solutions.is_empty() {
        "[infeasible]"
    } else {
        "[optimal solution found]"
    };
    assert!(output.contains(status), "{context}\n{output}");
    if let Some(best) = puzzle
        .problem
        .rules()
        .objective()
        .and(puzzle.solutions.first())
    {
        let line = output
            .lines()
            .find(|line| line.starts_with("Primal Bound"))
            .unwrap();
        let value: f64 = line.split_whitespace().nth(3).unwrap().parse().unwrap();
        assert_eq!(
            value.abs().round(),
            best.len() as f64,
            "{context}\n{output}"
        );
    }
}

#[test]
fn an_lp_file_uses_every_variable_in_some_constraint() {
    let dir = TestDir::new();
    dir.write(
        "one.toml",
        "rules = [{ each = 'list', squares = [[1, 1], [1, 2]], exactly = 1 }]",
    );
    let text = dir.out("queens export 2 --rules one.toml --format lp");
    assert!(
        text.contains(" anything: q_2_1 + q_2_2 >= 0\nBinary"),
        "{text}"
    );
}

#[test]
fn an_opb_file_has_the_header_of_the_competitions() {
    // Eight lines need one queen each, and ten diagonals have two squares or more. A row has 4 + 1
    // = 101 in binary.
    let text = TestDir::new().out("queens export 4 --format opb24");
    assert_eq!(
        text.lines().next(),
        Some("* #variable= 16 #constraint= 18 #equal= 8 intsize= 3")
    );
}

#[test]
fn a_certificate_replaces_all_files_of_an_earlier_one() {
    let dir = TestDir::new();
    let by_cases = "queens prove 8 --rules domination --engine frames --output proof";
    dir.out("queens prove 5 --output proof");
    dir.out(by_cases);
    assert!(dir.path("proof/cases").is_dir());
    assert!(!dir.path("proof/problem.cnf").exists() && !dir.path("proof/proof.drat").exists());
    dir.out("queens prove 5 --output proof");
    assert!(!dir.path("proof/cases").exists());

    dir.out(by_cases);
    dir.write("proof/cases/case-notes.txt", "mine");
    dir.out("queens prove 5 --output proof");
    assert_eq!(
        std::fs::read_dir(dir.path("proof/cases")).unwrap().count(),
        1
    );
    assert_eq!(dir.read("proof/cases/case-notes.txt"), "mine");
}

#[test]
fn generate_draws_a_puzzle_without_its_solution() {
    let dir = TestDir::new();
    for (arguments, pieces) in [("regions 6", 0), ("completion 8 --count 3", 3)] {
        dir.out(&format!("queens generate {arguments} --output puzzle.SVG"));
        let text = dir.read("puzzle.SVG");
        let picture = roxmltree::Document::parse(&text).unwrap();
        let is_piece = |node: &roxmltree::Node<'_, '_>| node.attribute("href") == Some("#queen");
        assert_eq!(picture.descendants().filter(is_piece).count(), pieces);
    }
}
