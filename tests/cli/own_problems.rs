//! A problem for each student.

use serde_json::json;

use crate::support::{QUEENS, TestDir, each, mark, marks};

#[test]
fn generate_writes_only_problems_with_the_solutions_asked_for() {
    let dir = TestDir::new();
    for kind in ["blocked", "completion", "diagonals"] {
        let counts = |flags: &str| -> Vec<u64> {
            let folder = format!("{kind}{}", flags.len());
            dir.out(&format!(
                "queens generate {kind} 8 --seed 1..12 {flags} -o {folder}/"
            ));
            let files = dir
                .path(&folder)
                .read_dir()
                .unwrap()
                .map(|file| file.unwrap().path());
            files
                .map(|file| {
                    dir.out(&format!("queens count {file:?}"))
                        .trim()
                        .parse()
                        .unwrap()
                })
                .collect()
        };
        assert!(counts("").contains(&0));
        assert!(!counts("--solutions some").contains(&0));
        assert_eq!(counts("--solutions one"), [1; 12]);
    }
    dir.run("queens generate completion 3 --solutions some")
        .expect(2)
        .says("has a solution");
    dir.run("queens generate blocked 4 --count 0 --solutions one")
        .expect(2)
        .says("raise --count");
}

/// Ada and Bo have a puzzle each, Cy has none, and Di has only a puzzle.
fn dir_with_puzzles() -> TestDir {
    let dir = TestDir::new();
    dir.write("puzzles/ada.txt", ".Q..\n....\n....\n....");
    dir.write(
        "puzzles/Bo.param",
        "letting n = 5\nletting blocks = [[1,1],[1,2]]",
    );
    dir.write("puzzles/di.txt", "....\n....\n....\n....");
    dir.out("queens export puzzles/ada.txt -o puzzles/ada.dzn");
    dir
}

#[test]
fn each_file_is_judged_on_the_problem_of_its_name() {
    let dir = dir_with_puzzles();
    for (student, puzzle) in [("ada", "ada.txt"), ("bo", "ada.txt"), ("cy", "di.txt")] {
        dir.write(
            &format!("formulas/{student}.cnf"),
            dir.out(&format!("queens export puzzles/{puzzle}")),
        );
        dir.write(&format!("boards/{student}/answer.txt"), "2 4 1 3");
        dir.write(
            &format!("programs/{student}.rules"),
            dir.out("queens rules queens"),
        );
    }
    dir.write("formulas/bo.cnf", dir.out("queens export 5"));
    let run = format!("--run \"'{QUEENS}' solve {{problem}} --all --rules {{file}}\"");
    let commands = [
        (
            "queens check formulas --problem puzzles".to_owned(),
            ["correct", "too-loose"],
        ),
        (
            format!("{} formulas --problem puzzles", mark()),
            ["correct", "too-loose"],
        ),
        (
            "queens verify boards --problem puzzles".to_owned(),
            ["valid", "invalid"],
        ),
        (
            "queens verify puzzles boards".to_owned(),
            ["valid", "invalid"],
        ),
        (
            format!("{} programs --problem puzzles {run}", mark()),
            ["correct", "correct"],
        ),
    ];
    for (command, [ada, bo]) in commands {
        let results = &dir.json(&command)["results"];
        assert_eq!(
            each(results, "verdict"),
            json!([ada, bo, "unknown", "unknown"]),
            "{command}: {results}"
        );
        assert!(
            results[2]["error"]
                .as_str()
                .unwrap()
                .contains("no problem in puzzles")
        );
        assert!(
            results[3]["error"]
                .as_str()
                .unwrap()
                .contains("di.txt: no submission")
        );
        dir.run(&format!("{command} -f csv"))
            .says("di.txt,unmatched");
    }
    dir.run("queens check formulas/ada.cnf --problem puzzles")
        .expect(0)
        .says("Bo.param");
    dir.write("puzzles/ada.csv", "..Q.\n....\n....\n....");
    dir.run("queens check formulas/ada.cnf --problem puzzles")
        .expect(2)
        .says("different problems");
}

const MINIZINC: &str = "include \"alldifferent.mzn\";
int: n; array[int, 1..2] of int: given; array[int, int] of int: blocked;
array[1..n] of var 1..n: q;
constraint alldifferent(q) /\\ alldifferent([q[i] + i | i in 1..n]) /\\ alldifferent([q[i] - i | i in 1..n]);
constraint forall(i in index_set_1of2(given))(q[given[i, 1]] = given[i, 2]);
constraint forall(i in index_set_1of2(blocked))(q[blocked[i, 1]] != blocked[i, 2]);";

const ASP: &str = "1 { q(R,1..N) } 1 :- size(N), R = 1..N.
:- q(A,B), q(C,D), A < C, (B-D) * (C-A-|B-D|) = 0.
:- given(R,C), not q(R,C). :- blocked(R,C), q(R,C).";

const REGIONS_IN_MINIZINC: &str = "int: n; int: stars; array[1..n, 1..n] of int: region;
array[1..n, 1..n] of var 0..1: x;
constraint forall(k in 1..n)(sum(x[k, ..]) = stars /\\ sum(x[.., k]) = stars
    /\\ sum(r, c in 1..n where region[r, c] = k)(x[r, c]) = stars);
constraint forall(r, c in 1..n - 1)(x[r, c] + x[r + 1, c] + x[r, c + 1] + x[r + 1, c + 1] <= 1);";

const REGIONS_IN_ASP: &str = "K { s(R,C) : region(R,C,G) } K :- region(_,_,G), stars(K).
:- region(R,_,_), stars(K), not K { s(R,C) } K. :- region(_,C,_), stars(K), not K { s(R,C) } K.
:- s(A,B), s(C,D), (A,B) < (C,D), |A-C| < 2, |B-D| < 2. #show s/2.";

#[test]
#[ignore = "needs minizinc and clingo"]
fn a_model_gets_the_parts_of_the_problem_that_it_declares() {
    let dir = dir_with_puzzles();
    dir.out("queens generate regions 8 --stars 2 -o puzzles/cy.txt");
    for (extension, model, regions) in [
        ("mzn", MINIZINC, REGIONS_IN_MINIZINC),
        ("lp", ASP, REGIONS_IN_ASP),
    ] {
        for student in ["ada", "bo", "di"] {
            dir.write(&format!("{extension}/{student}.{extension}"), model);
        }
        dir.write(&format!("{extension}/cy.{extension}"), regions);
        let verdicts = || {
            each(
                &json!(marks(&dir, &format!("{extension} --problem puzzles"))),
                "verdict",
            )
        };
        assert_eq!(
            verdicts(),
            json!(["correct", "correct", "correct", "correct"]),
            "{extension}"
        );
        dir.write(
            &format!("{extension}/bo.{extension}"),
            &model[..model.rfind('\n').unwrap()],
        );
        assert_eq!(verdicts()[1], "too-loose", "{extension}");
    }
    // The exported data suit the same models.
    for (model, puzzle, count) in [
        ("ada", "ada.txt", 1),
        ("di", "Bo.param", 6),
        ("cy", "cy.txt", 1),
    ] {
        dir.out(&format!(
            "queens export puzzles/{puzzle} -f facts -o data.lp"
        ));
        let answers = dir
            .run(&format!("clingo lp/{model}.lp data.lp 0"))
            .expect(30);
        assert_eq!(
            (answers.out.matches("Answer:").count(), answers.err.as_str()),
            (count, "")
        );
        dir.out(&format!("queens export puzzles/{puzzle} -o data.dzn"));
        let declarations = if model == "cy" {
            "array[int, int] of int: given; array[int, int] of int: blocked;"
        } else {
            ""
        };
        dir.write(
            "model.mzn",
            dir.read(&format!("mzn/{model}.mzn")) + declarations,
        );
        assert_eq!(
            dir.out("minizinc --solver gecode -G std -a model.mzn data.dzn")
                .matches("----------")
                .count(),
            count
        );
    }
}
