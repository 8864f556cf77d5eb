//! `queens mark`

use serde_json::{Value, json};

use crate::support::{TestDir, each, mark, marks};

const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

/// Each submission's verdict, and the size at which it is first wrong.
fn verdicts(dir: &TestDir, arguments: &str) -> Value {
    let results = marks(dir, arguments).into_iter();
    results
        .map(|result| json!([result["verdict"], result["first_wrong_n"]]))
        .collect()
}

/// Rules files as submissions, which `solve` turns into programs.
fn class_of_rules() -> TestDir {
    let dir = TestDir::new();
    for (name, rules) in [("ada", "queens"), ("bo", "rooks"), ("cy", "torus")] {
        dir.write(
            &format!("{name}.toml"),
            dir.out(&format!("queens rules {rules}")),
        );
    }
    dir.write("di.toml", "rules = 3");
    dir
}

#[test]
fn a_program_is_judged_by_what_it_prints_for_each_goal() {
    let dir = class_of_rules();
    let mark = |run: &str, flags: &str| {
        verdicts(
            &dir,
            &format!(
                "ada.toml bo.toml cy.toml di.toml -n 4..6 --run \"'{QUEENS}' {run} --rules {{file}}\" {flags}"
            ),
        )
    };
    let listed = json!([
        ["correct", null],
        ["too-loose", 4],
        ["too-tight", 4],
        ["failed", 4]
    ]);
    assert_eq!(mark("solve {n} --all -f json", ""), listed);
    assert_eq!(mark("export {n}", ""), listed);
    assert_eq!(mark("solve {n} -f json", "--goal first"), listed);
    assert_eq!(
        mark("count {n}", "--goal count"),
        json!([["correct", null], ["wrong", 4], ["wrong", 4], ["failed", 4]])
    );
    assert_eq!(mark("count {n}", "")[0], json!(["unknown", null]));
    assert_eq!(
        mark("solve {n} --all --unique -f json", "")[0],
        json!(["too-tight", 4])
    );
    assert_eq!(
        mark("solve {n} --all --unique -f json", "--up-to-symmetry")[0],
        json!(["correct", null])
    );
    assert_eq!(
        mark("solve {n} --all -f json", "--rules rooks")[1],
        json!(["correct", null])
    );
    assert_eq!(
        mark("solve {n} --all -f json -q 1,2", "-q 1,2")[0],
        json!(["correct", null])
    );
    assert_eq!(
        mark("solve {n} --all -f json -q 2,1", "-q 1,2")[0],
        json!(["unknown", null])
    );
}

#[test]
fn a_submission_for_one_size_is_judged_at_that_size_unless_others_are_asked_for() {
    let dir = class_of_rules();
    dir.out("queens export 9 -o nine.cnf");
    let run = format!("--run \"'{QUEENS}' solve 8 --all -f lines --seed {{n}} --rules {{file}}\"");
    for (arguments, n, elsewhere) in [
        ("nine.cnf".to_owned(), 9, "unknown"),
        (format!("ada.toml {run}"), 8, "wrong"),
    ] {
        for sizes in [String::new(), format!("-n {n}")] {
            let results = json!(marks(&dir, &format!("{arguments} {sizes}")));
            assert_eq!(
                each(&results, "sizes"),
                json!([[{ "n": n, "width": n, "verdict": "correct" }]])
            );
        }
        let result = &marks(&dir, &format!("{arguments} -n 4..6"))[0];
        assert_eq!(result["verdict"], elsewhere);
        assert!(
            result["remarks"]
                .as_str()
                .unwrap()
                .contains(&format!("--size {n} to mark it")),
            "{result}"
        );
    }
    dir.out("queens export 1 -o one.cnf");
    assert_eq!(verdicts(&dir, "one.cnf"), json!([["unknown", null]]));
}

#[test]
fn what_goes_wrong_here_is_no_students_mark() {
    let dir = class_of_rules();
    dir.run(&format!(
        "{} ada.toml --run 'no-such-program {{file}}'",
        mark()
    ))
    .expect(2)
    .says("'no-such-program': it cannot be started");
    dir.run("queens mark ada.toml --run python3")
        .expect(2)
        .says("put {file} in it");
    dir.run("queens mark ada.toml")
        .expect(3)
        .says("does not know how to run");
    dir.run("queens mark absent.py -f csv")
        .expect(2)
        .says("absent.py,unreadable");
    dir.write("model.mzn", "int: n;");
    std::fs::hard_link(QUEENS, dir.path("minizinc"))
        .or_else(|_| std::fs::copy(QUEENS, dir.path("minizinc")).map(drop))
        .unwrap();
    dir.run(&format!("{} model.mzn --run './minizinc {{file}}'", mark()))
        .expect(2)
        .says("fails on a submission that is known to be correct");
}

#[test]
fn compare_counts_the_boards_of_a_program_that_lists_them() {
    let dir = TestDir::new();
    let row = |flags: &str| {
        let line = format!(
            "queens compare 6 --runs 1 --program \"'{QUEENS}' solve {{n}} -f lines {flags}\" -f json"
        );
        let results = dir.run(&line).json()["results"].clone();
        let row = results.as_array().unwrap().last().unwrap();
        json!([row["status"], row["count"]])
    };
    assert_eq!(
        [row("--all"), row("")],
        [json!(["complete", 4]), json!(["failed", null])]
    );
}

#[test]
#[ignore = "needs python3"]
fn each_run_has_limits_and_a_folder_of_its_own() {
    let dir = TestDir::new();
    let programs = [
        (
            "a.py",
            "import os\nassert not os.path.exists('left')\nopen('left', 'w')\nn = int(input('n: '))\nprint([[1, 3, 0, 2], [2, 0, 3, 1]] if n == 4 else 'none')",
        ),
        ("b.py", "while True: print('1 2 3 4 ' * 9999)"),
        ("c.py", "import time\ntime.sleep(99)"),
        ("d.py", "import a_solver_that_is_not_installed"),
        (
            "e.py",
            "import sys\nif sys.argv[1] == '4': print('2 4 1 3\\n3 1 4 2\\n2 4 1 3')",
        ),
    ];
    programs
        .into_iter()
        .for_each(|(name, text)| dir.write(name, text));
    let expected = json!([
        ["correct", null],
        ["failed", 4],
        ["unknown", null],
        ["wrong", 4]
    ]);
    assert_eq!(verdicts(&dir, "a.py b.py d.py e.py -n 4"), expected);
    assert_eq!(
        verdicts(&dir, "c.py -n 4 --timeout 200ms"),
        json!([["timeout", 4]])
    );
    assert!(!dir.path("left").exists());
}

#[test]
#[ignore = "needs minizinc, clingo, z3 and cvc5"]
fn models_are_asked_for_all_their_boards_under_any_rules() {
    let dir = TestDir::new();
    for rules in ["queens", "torus", "domination"] {
        for language in ["mzn", "asp", "smt2"] {
            dir.out(&format!(
                "queens export 5 --rules {rules} -o {rules}.{language}"
            ));
        }
        let own = verdicts(
            &dir,
            &format!("{rules}.mzn {rules}.asp {rules}.smt2 -n 5 --rules {rules}"),
        );
        assert_eq!(own, json!(vec![json!(["correct", null]); 3]), "{rules}");
    }
    assert_eq!(
        verdicts(
            &dir,
            "queens.mzn queens.asp queens.smt2 -n 5 --rules superqueens"
        ),
        json!(vec![json!(["too-loose", 5]); 3])
    );
    assert_eq!(
        verdicts(&dir, "queens.smt2 torus.smt2 --run 'cvc5 {file}'"),
        json!(vec![json!(["correct", null]); 2])
    );

    let queens = "include \"globals.mzn\"; constraint alldifferent(q) /\\ alldifferent([q[i] + i | i in 0..N-1]) /\\ alldifferent([q[i] - i | i in 0..N-1]);";
    let models = [
        ("a.mzn", format!("int: N; array[0..N-1] of var 0..N-1: q; var 1..700: spare; {queens} solve satisfy; output [\"done\"];")),
        ("b.mzn", "int: n; array[1..n, 1..n] of var bool: b; solve satisfy;".to_owned()),
        ("c.lp", "{ q(1..5,1..5) } = 5. :- q(A,B), q(C,D), (A,B) < (C,D), (A-C) * (B-D) * (|A-C| - |B-D|) = 0. { spare(1..3) }.".to_owned()),
        ("d.smt2", dir.read("queens.smt2").replace("(check-sat)", "(assert (< q1 3)) (check-sat)")),
        ("e.smt2", dir.read("queens.smt2").replace("(check-sat)", "(assert (< q9 3)) (check-sat)")),
    ];
    models
        .into_iter()
        .for_each(|(name, text)| dir.write(name, text));
    let expected = json!([
        ["correct", null],
        ["too-loose", 4],
        ["correct", null],
        ["too-tight", 5],
        ["failed", 5]
    ]);
    assert_eq!(verdicts(&dir, "a.mzn b.mzn c.lp d.smt2 e.smt2"), expected);
}
