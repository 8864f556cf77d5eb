//! Programs, encoders and solvers of other paradigms in a comparison.

use serde_json::{Value, json};

use crate::support::{QUEENS, TestDir, each, in_repository};

fn ours(option: &str, arguments: &str) -> String {
    let command = format!("{} {arguments}", shlex::try_quote(QUEENS).unwrap());
    format!("--{option} {}", shlex::try_quote(&command).unwrap())
}

#[track_caller]
fn assert_all_count(comparison: &Value, rows: usize, count: u64) {
    assert_eq!(comparison["results"].as_array().unwrap().len(), rows);
    for row in comparison["results"].as_array().unwrap() {
        assert!(
            row["status"] == "complete" && row["count"] == count,
            "{row}"
        );
    }
}

#[test]
fn a_program_gets_the_problem_and_is_cross_checked() {
    let dir = TestDir::new();
    let counter = ours("program", "count {problem}");
    let solver = ours("program", "solve {problem}");
    let comparison = dir.json(&format!(
        "queens compare 8 --queen b4 --queen d5 --block 1,2 -e dlx -r 1 {counter}"
    ));
    assert_all_count(&comparison, 2, 2);
    assert_eq!(each(&comparison["results"], "threads"), json!([1, null]));
    assert!(cfg!(not(unix)) || comparison["results"][1]["cpu_seconds"].as_f64() > Some(0.0));
    for (n, count) in [(3, 0), (9, 1)] {
        assert_all_count(
            &dir.json(&format!("queens compare {n} -g first -e dlx -r 1 {solver}")),
            2,
            count,
        );
    }
    dir.run(&format!(
        "queens compare 8 -e dlx -r 1 {}",
        ours("program", "count 7")
    ))
    .expect(4)
    .says("DISAGREEMENT");
    dir.run(&format!(
        "queens compare 8 --queen b4 -e dlx -r 1 {}",
        ours("program", "count {n}")
    ))
    .expect(0)
    .says("{problem}");
    dir.run("queens compare --help")
        .says("{n} and {width} stand for");
}

#[cfg(unix)]
#[test]
fn only_a_wrong_answer_is_called_wrong() {
    let dir = TestDir::new();
    let row = |goal: &str, output: &str, code| {
        dir.write("output", output);
        let ran = dir.run(&format!(
            "queens compare 4 -g {goal} -e dlx -r 1 --program 'cat output' -f json"
        ));
        ran.expect(code).json()["results"][1].clone()
    };
    for (goal, output) in [
        ("count", "hello\nworld"),
        ("count", "2\n7"),
        ("first", "hello 2"),
        ("first", "2 4 1"),
    ] {
        let reason = row(goal, output, 0)["reason"].to_string();
        assert!(
            reason.contains("not understood") && reason.contains(output.lines().next().unwrap()),
            "{reason}"
        );
    }
    for output in ["[1, 3, 0, 2]", "Solution:\n.Q..\n...Q\nQ...\n..Q.\n"] {
        assert_eq!(row("first", output, 0)["count"], 1);
    }
    assert_eq!(row("first", "1 2 3 4", 4)["wrong_answer"], true);
    assert_eq!(row("first", "No solution exists.", 4)["count"], 0);
    assert_eq!(
        row("first", "No solution: timed out", 0)["status"],
        "gave-up"
    );
}

#[test]
fn every_sat_engine_solves_an_encoders_formula_by_its_numbering() {
    let dir = TestDir::new();
    let encoders = ["--model order", "--encoding sequential", "--compact"]
        .map(|flags| ours("encoder", &format!("export {{problem}} {flags}")));
    for (problem, count) in [
        ("6", 4),
        ("3", 0),
        ("8 --queen b4 --queen d5 --block 1,2", 2),
    ] {
        let comparison = dir.json(&format!(
            "queens compare {problem} -e sat,dpll,cdcl -r 1 {}",
            encoders.join(" ")
        ));
        assert_all_count(&comparison, 12, count);
        assert!(
            comparison["results"][1]["contender"]
                .as_str()
                .unwrap()
                .contains("--model order")
        );
    }
    dir.run(&format!(
        "queens compare 6 -r 1 {}",
        ours("encoder", "engines")
    ))
    .expect(0)
    .says("understood");
    dir.run(&format!("queens compare 6 -e dlx {}", encoders[0]))
        .expect(2)
        .says("--engine sat");
}

#[cfg(unix)]
#[test]
fn an_encoder_with_helpers_first_counts_each_board_once() {
    let dir = TestDir::new();
    let shifted = |line: &str| {
        let literals = line.split(' ').map(|word| word.parse::<i32>().unwrap());
        literals
            .map(|literal| format!("{} ", literal + 2 * literal.signum()))
            .collect::<String>()
            + "\n"
    };
    let cnf = dir.out("queens export 6");
    let clauses: Vec<_> = cnf
        .lines()
        .filter(|line| !line.starts_with(['c', 'p']))
        .map(shifted)
        .collect();
    dir.write(
        "q.cnf",
        format!(
            "p cnf 38 {}\n1 2 0\n{}",
            clauses.len() + 1,
            clauses.concat()
        ),
    );
    assert_all_count(
        &dir.json("queens compare 6 -e sat,dpll,cdcl -r 1 --encoder 'cat q.cnf'"),
        6,
        4,
    );
}

#[cfg(unix)]
#[test]
fn a_model_counter_is_believed_only_if_it_counts_boards() {
    use std::os::unix::fs::symlink;
    let dir = TestDir::new();
    dir.write(
        "counts.sh",
        "grep -q '^c p show' $1 && echo 'c s exact arb int 92' || echo 's mc 92'",
    );
    ["ganak", "approxmc"]
        .iter()
        .for_each(|name| symlink("/bin/sh", dir.path(name)).unwrap());
    let solvers =
        "--solver './ganak counts.sh' --solver 'sh counts.sh' --solver './approxmc counts.sh'";
    let rows = &dir.json(&format!(
        "queens compare 8 -e dlx -r 1 --encoding pairwise,sequential {solvers}"
    ))["results"];
    assert_eq!(
        each(rows, "status"),
        json!([
            "complete",
            "complete",
            "complete",
            "complete",
            "unsupported",
            "gave-up",
            "gave-up"
        ])
    );
}

#[test]
#[ignore = "needs cadical, clingo, cbc, highs, glpsol, z3, clasp, minizinc, and python3 with python-sat and ortools"]
fn all_paradigms_agree_in_one_table() {
    let dir = TestDir::new();
    ["cpsat.py", "pysat_encoder.py"].iter().for_each(|name| {
        dir.write(
            name,
            std::fs::read(in_repository("examples").join(name)).unwrap(),
        )
    });
    let solvers = "--solver cadical --solver clingo --solver cbc --solver highs --solver glpsol --solver z3 \
        --solver 'clasp {opb}' --solver minizinc --encoder 'python3 pysat_encoder.py {problem}'";
    let run = |problems: &str, goal: &str| {
        let native = ours(
            "program",
            if goal == "count" {
                "count {problem}"
            } else {
                "solve {problem}"
            },
        );
        let programs = format!("{native} --program 'python3 cpsat.py {goal} {{problem}} {{seed}}'");
        dir.json(&format!("queens compare {problems} -g {goal} -e sat,first-fail {solvers} {programs} -r 1 --timeout 2m --stats"))
    };
    dir.out("queens generate blocked 8 --seed 1..6 --output set/");
    let comparison = run("set/ 1 3", "first");
    let counts = each(&comparison["results"], "count");
    assert!(
        comparison["agree"] == true && counts.as_array().unwrap()[..6 * 14].contains(&json!(0))
    );
    assert!(counts.as_array().unwrap()[..6 * 14].contains(&json!(1)));
    assert_eq!(
        each(&comparison["summary"], "decided"),
        json!(vec![8; 14]),
        "{comparison}"
    );
    for (problem, count) in [
        ("6", 4),
        ("8 --queen b4 --queen d5 --block 1,2", 2),
        ("4 --queen 1,2 --queen 2,4 --queen 3,1 --queen 4,3", 1),
        ("6 --queen 1,1", 0),
    ] {
        assert_all_count(&run(problem, "count"), 14, count);
    }
    let rows = &run("7", "first")["results"];
    for row in
        rows.as_array().unwrap().iter().filter(|row| {
            ["clingo", "highs", "cbc", "z3"].contains(&row["engine"].as_str().unwrap())
        })
    {
        assert!(row["version"].as_str().unwrap().contains('.'), "{row}");
        assert!(
            row["engine"] != "clingo" || row["counters"]["conflicts"].is_u64(),
            "{row}"
        );
    }
}

#[test]
#[ignore = "needs clingo, clasp, z3, minizinc and cadical"]
fn other_solvers_read_the_exports_and_keep_their_flags() {
    let dir = TestDir::new();
    ["asp", "opb", "smt2"]
        .iter()
        .for_each(|kind| drop(dir.out(&format!("queens export 8 --output q.{kind}"))));
    dir.run("clingo -q -n 0 q.asp").says("Models       : 92\n");
    dir.run("clasp -q -n 0 q.opb").says("Models         : 92\n");
    assert!(dir.out("z3 q.smt2").starts_with("sat\n"));
    let solvers = "--solver 'clasp --models=0' --solver 'clasp --quiet=1' --solver 'clingo 0 -q' --solver 'minizinc --solver-time-limit 60000'";
    assert_all_count(
        &dir.json(&format!("queens compare 8 -e dlx -r 1 {solvers}")),
        5,
        92,
    );

    dir.out("queens generate completion 300 --count 290 --output puzzle.param");
    let rows =
        &dir.json("queens compare puzzle.param -g first -e sat -r 1 --solver cadical")["results"];
    assert_eq!(rows[0]["variables"], rows[1]["variables"]);
    assert_eq!(each(rows, "status"), json!(["complete", "complete"]));
}
