//! `mark` never blames right work, and never passes wrong work.

use crate::support::{PYTHON_BOARDS, TestDir, marks};

/// Marks each text as a file with this extension. An expectation is a verdict, and then any words
/// of the remarks.
#[track_caller]
fn assert_marks(extension: &str, flags: &str, cases: &[(String, &str)]) {
    let dir = TestDir::new();
    for (number, (text, _)) in cases.iter().enumerate() {
        dir.write(&format!("class/{number}.{extension}"), text);
    }
    let rows = marks(&dir, &format!("class --timeout 30s {flags}"));
    assert_eq!(rows.len(), cases.len());
    let is_wrong = |(row, (_, expected)): &(&serde_json::Value, &(String, &str))| {
        let (verdict, remark) = expected.split_once(' ').unwrap_or((expected, ""));
        row["verdict"] != verdict || !row["remarks"].as_str().unwrap().contains(remark)
    };
    let wrong = rows.iter().zip(cases).filter(is_wrong);
    let report: Vec<_> = wrong
        .map(|(row, (text, expected))| format!("{text}\nshould be {expected}: {row}"))
        .collect();
    assert!(report.is_empty(), "with {flags}:\n{}", report.join("\n\n"));
}

/// A right MiniZinc model whose size is `side`, with items before and after it.
fn minizinc(before: &str, side: &str, after: &str) -> String {
    format!(
        "include \"alldifferent.mzn\"; {before} array[1..{side}] of var 1..{side}: q;
        constraint alldifferent(q) /\\ alldifferent([q[i] + i | i in 1..{side}]);
        constraint alldifferent([q[i] - i | i in 1..{side}]); {after}"
    )
}

fn asp(before: &str, side: &str, after: &str) -> String {
    format!(
        "{before} 1 {{ q(R,1..{side}) }} 1 :- R = 1..{side}.
        :- q(A,B), q(C,D), A < C, (B-D) * (C-A-|B-D|) = 0. {after}"
    )
}

#[test]
#[ignore = "needs minizinc"]
fn the_size_of_a_minizinc_model_is_confirmed_by_its_boards() {
    let restarts =
        "solve :: int_search(q, dom_w_deg, indomain_random) :: restart_constant(9) satisfy;";
    let cases = [
        (
            minizinc("int: side; int: n = side * side;", "side", ""),
            "correct",
        ),
        (minizinc("int: n;", "n", restarts), "correct"),
        (minizinc("int: n = 8; % n = 9;\n", "n", ""), "correct"),
        (
            minizinc("int: n = 1; par int: d; d = 9;", "d", "constraint n = 1;"),
            "correct",
        ),
        (
            minizinc("int: n = 8;", "n", "constraint q[1] != 1;"),
            "too-tight",
        ),
        (
            minizinc("int: n;", "n", "constraint q[1] = q[2];"),
            "too-tight",
        ),
        (
            minizinc("int: n = 5;", "n", "constraint q[5] <= n;"),
            "correct this size only",
        ),
        (
            minizinc(
                "int: n = 6; array[1..n] of int: w = [0,0,0,0,0,0];",
                "n",
                "",
            ),
            "correct this size only",
        ),
        (minizinc("", "6", ""), "correct this size only"),
        (minizinc("", "6", "constraint q[1] = q[2];"), "too-tight"),
        (minizinc("", "7", ""), "unknown --size 7"),
        (
            minizinc("int: n;", "7", "constraint q[1] > n + 3;"),
            "unknown changing 'n'",
        ),
        (
            minizinc("int: n; int: k;", "n", ""),
            "unknown a value for 'k'",
        ),
        (
            minizinc("int: n;", "n", "constraint assert(n > 4, \"small\");"),
            "unknown only when `mark` sets",
        ),
        (
            minizinc("int: n;", "n", "constraint assert(false, \"bug\");"),
            "failed",
        ),
        (minizinc("int: n;", "n", "constraint r[1] = 1;"), "failed"),
    ];
    assert_marks("mzn", "-n 4..6", &cases);
    let run = "-n 4..6 --run 'minizinc --solver gecode -G std -a -D \"side={n};k=2\" --output-mode dzn {file}'";
    let cases = [
        (minizinc("int: side; int: k;", "side", ""), "correct"),
        (minizinc("int: n = 8;", "n", ""), "correct"),
        (
            minizinc("int: side = 8;", "side", "constraint q[1] != 1;"),
            "too-tight",
        ),
    ];
    assert_marks("mzn", run, &cases);
}

#[test]
#[ignore = "needs clingo"]
fn the_size_of_an_answer_set_program_is_confirmed_by_its_boards() {
    let cases = [
        (asp("#const n = 8.", "n", ""), "correct"),
        (
            asp("#const n = 1. #const d = 8.", "d", ":- n != 1."),
            "correct",
        ),
        (asp("dir(n). dir(s).", "5", ""), "correct this size only"),
        (
            asp("dim(8).", "N", "").replace(":- R =", ":- dim(N), R ="),
            "correct",
        ),
        (
            asp("", "N", "").replace(":- R =", ":- size(N), R ="),
            "correct",
        ),
        (asp("", "n", ":- q(1,1)."), "too-tight"),
        (asp("#const n = 8.", "n", ":- q(1,_)."), "too-tight"),
        (asp("", "8", ""), "unknown --size 8"),
        ("q(1,1).".to_owned(), "unknown --size 1"),
        (asp("", "n", "p(X) :- not q(X,X)."), "failed"),
    ];
    for run in [
        "",
        "--run 'clingo {file} 0'",
        "--run 'clingo -c n={n} --quiet=1 -n 0 {file}'",
    ] {
        let fits = |(text, _): &&(String, &str)| !run.contains("n={n}") || !text.contains("n != 1");
        assert_marks(
            "lp",
            &format!("-n 4..6 {run}"),
            &cases.iter().filter(fits).cloned().collect::<Vec<_>>(),
        );
    }
    assert_marks(
        "lp",
        "",
        &[
            (asp("", "9", ""), "correct"),
            ("q(1,1).".to_owned(), "unknown"),
        ],
    );
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn an_smt_script_is_judged_at_its_last_check() {
    let script = TestDir::new().out("queens export 5 -f smt2");
    let ending = |end: &str| script[..script.find("(check-sat)").unwrap()].to_owned() + end;
    let cases = [
        (
            ending("(set-info :status sat) (check-sat) (get-model)"),
            "correct",
        ),
        (
            ending("(push 1) (assert (= q1 1)) (check-sat) (pop 1) (check-sat)"),
            "correct",
        ),
        (
            ending("(check-sat) (assert (= q1 1)) (check-sat)"),
            "too-tight",
        ),
        (
            ending("(declare-const p Bool) (assert (= p (= q1 1))) (check-sat-assuming (p))"),
            "too-tight",
        ),
    ];
    for run in ["", "--run 'cvc5 --incremental {file}'"] {
        assert_marks("smt2", &format!("-n 4..6 {run}"), &cases);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_program_is_judged_by_its_answer_however_it_ends() {
    let program = |before: &str, each: &str, after: &str| {
        format!("{PYTHON_BOARDS}n = int({before})\nfor p in boards(n): {each}\n{after}")
    };
    let listing = |after: &str| program("sys.argv[1]", "print(p)", after);
    let drawing = |queen: &str, empty: &str| {
        format!(
            "print(*(' '.join('{queen}' if c == k else '{empty}' for k in range(n)) for c in p), '', sep='\\n')"
        )
    };
    let mut cases = vec![
        (listing("sys.exit(23)"), "correct exit status: 23"),
        (
            program("input()", "print(p)", "input('Play again? ')"),
            "correct past the end of its input",
        ),
        (
            program("input('Size (4-10): ')", "print(list(p))", ""),
            "correct",
        ),
        (
            program("input('Enter n ')", &drawing("Q", "."), ""),
            "correct",
        ),
        (
            program("input('> ')", &drawing("\\x1b[31mQ\\x1b[0m", "-"), ""),
            "correct",
        ),
        (listing("sys.stdout.flush(); os.abort()"), "failed"),
        (
            listing("print(list(range(n))); input(); input()"),
            "too-loose",
        ),
        (
            program("sys.argv[1]", "print(p); print(1 / 0)", ""),
            "failed",
        ),
        (program("4", "print(p)", ""), "wrong solutions for n = 4"),
        (
            program(
                "sys.argv[1]",
                "print('I put the first queen in column', p[0])",
                "",
            ),
            "unknown not understood",
        ),
    ];
    for (queen, empty) in [
        ("Q", "X"),
        ("Q", "o"),
        ("X", "O"),
        ("Q", "+"),
        ("#", "."),
        ("1", "-"),
        ("Q", "#"),
        ("@", "~"),
    ] {
        cases.push((
            program("sys.argv[1]", &drawing(queen, empty), ""),
            "correct",
        ));
    }
    assert_marks("py", "-n 4..7", &cases);
    let cases = [
        ("raise SystemExit(10)", "failed"),
        ("1 / 0", "failed"),
        ("print('No solution'); exit(7)", "correct"),
    ];
    assert_marks(
        "py",
        "-n 3",
        &cases.map(|(text, expected)| (text.to_owned(), expected)),
    );
    let counts = format!("{PYTHON_BOARDS}print(len(list(boards(int(input('Board size? '))))))");
    assert_marks("py", "--goal count", &[(counts, "correct")]);
}
