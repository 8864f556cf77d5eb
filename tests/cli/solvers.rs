//! What other solvers are given, and how their habits are read.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{TestDir, each};

/// The row of the solver, in a comparison that ends well.
fn row(dir: &TestDir, problem: &str, solver: &str) -> Value {
    let line = format!("queens compare {problem} -e dlx -r 1 --solver '{solver}' -f json");
    dir.run(&line).expect(0).json()["results"][1].clone()
}

#[test]
fn a_seed_shuffles_the_formula_of_a_solver_and_not_that_of_a_program() {
    let dir = TestDir::new();
    let keep = |name: &str| format!("grep -v ^c $1 > '{}'", dir.path(name).display());
    dir.write("solver.sh", keep("solver.cnf") + "; echo s UNSATISFIABLE");
    dir.write("program.sh", keep("program.cnf") + "; echo 0");
    let contenders = "-e sat --solver 'sh solver.sh' --program 'sh program.sh {cnf}'";
    let comparison = dir.json(&format!("queens compare 3 -r 1 --seed 7 {contenders}"));
    let shuffled = each(&comparison["results"], "shuffled");
    assert_eq!(shuffled, json!([true, true, false]));
    for (file, flags) in [("solver.cnf", "--shuffle 7"), ("program.cnf", "")] {
        let export = dir.out(&format!("queens export 3 {flags}"));
        let clauses = export.lines().filter(|line| !line.starts_with('c'));
        assert!(clauses.eq(dir.read(file).lines()), "{file}");
    }
}

#[test]
fn resuming_mixes_neither_versions_nor_orders() {
    let dir = TestDir::new();
    let line = "queens compare 3 -e dlx --solver 'sh solver.sh' --seed 1 -r 1 -o run.json --resume";
    dir.write("solver.sh", "echo s UNSATISFIABLE");
    dir.out(line);
    let saved = dir.read("run.json");
    dir.write("run.json", saved.replace("\"shuffled\": true,", ""));
    dir.run(line).expect(2).says("were not shuffled");
    dir.write("run.json", saved);
    dir.write("solver.sh", "echo s  UNSATISFIABLE");
    dir.run(line).expect(2).says("solver.sh has changed");
}

#[test]
fn a_solver_leaves_nothing_where_it_was_started() {
    let dir = TestDir::new();
    dir.write("solver.sh", "touch litter; echo s UNSATISFIABLE");
    assert_eq!(row(&dir, "3", "sh solver.sh")["count"], 0);
    assert!(!dir.path("litter").exists());
}

#[test]
fn a_trivial_formula_reaches_no_solver() {
    let dir = TestDir::new();
    for (problem, count) in [
        ("4 --queen 1,2 --queen 2,4 --queen 3,1 --queen 4,3", 1),
        ("1 --model order", 1),
        ("4 --queen 1,1 --queen 2,3", 0),
    ] {
        assert_eq!(row(&dir, problem, "false")["count"], count, "{problem}");
    }
}

#[test]
fn a_counter_that_did_not_project_is_not_believed() {
    let dir = TestDir::new();
    dir.write("counts.sh", "echo c s type mc; echo c s exact arb int 640");
    std::os::unix::fs::symlink("/bin/sh", dir.path("ganak")).unwrap();
    let row = row(&dir, "6 --encoding sequential", "./ganak counts.sh");
    assert_eq!(row["status"], "unsupported");
}

#[test]
#[ignore = "needs picosat, cryptominisat5, minizinc, clingo and clasp"]
fn boards_that_are_not_shown_make_no_disagreement() {
    let dir = TestDir::new();
    for solver in [
        "picosat -n",
        "cryptominisat5 -s 0",
        "minizinc --output-mode json",
        "clingo --outf=1",
        "clingo --outf=2",
        "clasp --outf=2",
    ] {
        for (goal, count) in [("count", 4), ("first", 1)] {
            let row = row(&dir, &format!("6 -g {goal}"), solver);
            let reason = row["reason"].to_string();
            let is_refused =
                reason.contains("not understood") || reason.contains("printed no model");
            assert!(
                is_refused || row["status"] == "complete" && row["count"] == count,
                "{row}"
            );
        }
    }
}

#[test]
#[ignore = "needs clasp, clingo, z3, cvc5, minizinc and cadical"]
fn a_limit_of_its_own_is_giving_up() {
    let dir = TestDir::new();
    for solver in [
        "clasp --time-limit=1",
        "clingo --time-limit=1",
        "minizinc --time-limit 1000",
        "z3 -t:1",
        "cvc5 --tlimit=50",
        "cadical -c 0",
    ] {
        let line = format!("queens compare 20 -e construction -r 1 --solver '{solver}'");
        let row = &dir.json(&format!("{line} --timeout 2m"))["results"][1];
        assert_eq!(row["status"], "gave-up", "{row}");
    }
}

#[test]
#[ignore = "needs cvc5, minizinc, highs, cbc and glpsol"]
fn solvers_of_other_kinds_report_their_nodes() {
    let dir = TestDir::new();
    assert_eq!(row(&dir, "6", "cvc5")["count"], 4);
    for solver in ["minizinc", "highs", "cbc", "glpsol"] {
        let counters = &row(&dir, "8 -g first --stats", solver)["counters"];
        assert!(counters["nodes"].is_u64(), "{solver}: {counters}");
        assert_eq!(counters["failures"].is_u64(), solver == "minizinc");
    }
}
