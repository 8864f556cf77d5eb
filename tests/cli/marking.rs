//! `check`, `decode` and `verify`, as a marker uses them.

use serde_json::json;

use crate::support::{TestDir, each, in_repository};

#[test]
fn decode_tells_the_size_or_asks_and_checks_the_givens() {
    let dir = TestDir::new();
    let model = "v -1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16";
    for helpers in ["", " 17 18 19 -20 21 22 23 24 25"] {
        assert_eq!(
            dir.feed(
                "queens decode - --format json",
                &format!("{model}{helpers} 0")
            )
            .expect(0)
            .json()["solutions"],
            json!([[2, 4, 1, 3]])
        );
    }
    dir.feed("queens decode -", "v 1 2 3 -4 5 0")
        .expect(2)
        .says("--size");
    dir.out("queens export 4 --queen 1,3 --output q.cnf");
    dir.feed("queens decode - --cnf q.cnf", &format!("{model} 0"))
        .expect(1)
        .says("the pre-placed queen on (1,3) is missing");
    dir.feed("queens decode -", "s UNSATISFIABLE").expect(1);
    dir.feed("queens decode -", "s UNKNOWN").expect(3);
    dir.feed("queens decode -", "Segmentation fault").expect(2);
}

#[test]
fn a_marker_gets_one_row_for_each_submission() {
    let dir = TestDir::new();
    let good = dir.out("queens export 6");
    dir.write("class/ada.cnf", &good);
    dir.write("class/._ada.cnf", "\0\x05");
    dir.write(
        "class/bo.cnf",
        good.replace("\n1 2 3 4 5 6 0\n", "\n")
            .replace("\n1 7 13 19 25 31 0\n", "\n")
            + "-2 0\n",
    );
    dir.write("class/cy.cnf", "p cnf 1 1\nx1 0\n");
    let results = &dir.json("queens check class")["results"];
    assert_eq!(
        each(results, "verdict"),
        json!(["correct", "both", "unknown"])
    );
    assert_eq!(results[1]["lines"], json!([good.lines().count() - 1]));
    dir.run("queens check class")
        .expect(1)
        .says("3 files: 1 both, 1 correct, 1 unreadable.");
    dir.run("queens check class/ada.cnf --size 5")
        .expect(3)
        .says("correct with --size 6");
    dir.run("queens check class/ada.cnf --size 5 --numbering row-major")
        .expect(1);

    dir.write("class/ada.py", "print(1)");
    dir.write("class/board.PNG", "\0");
    dir.write("class/=di.cnf", good + "1 0\n-1 0\n");
    let sheet = dir
        .run("queens check class --format csv")
        .expect(1)
        .says("skipped 2 files");
    assert_eq!(sheet.err.lines().count(), 1);
    let rows: Vec<Vec<String>> = csv::Reader::from_reader(sheet.out.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect();
    assert_eq!(rows[0][1..5], ["too-tight", "6", "row-major", "false"]);
    assert_eq!(
        rows[2][1..11],
        [
            "both",
            "6",
            "row-major",
            "true",
            "false",
            "true",
            "false",
            "true",
            "true",
            "true"
        ]
    );
    assert_eq!(rows[3][1], "unreadable");
    assert_eq!(
        dir.run("queens check class/=di.cnf")
            .out
            .lines()
            .nth(1)
            .unwrap(),
        "The formula is unsatisfiable, so a solver will not find any board."
    );
    dir.run("queens check class/bo.cnf")
        .says(": -2 0    not (1,2)")
        .says("broken  at least one queen in each row");
}

#[test]
fn a_compact_export_is_checked_and_decoded_by_its_comments() {
    let dir = TestDir::new();
    dir.out("queens export 4 --queen 1,2 --compact --output q.cnf");
    dir.run("queens check q.cnf --queen b4").expect(0);
    dir.run("queens check q.cnf").expect(1).says("too-tight");
    let decoded = dir
        .feed(
            "queens decode - --cnf q.cnf --format json",
            "v 1 2 -3 -4 5 -6 0",
        )
        .expect(0)
        .json();
    assert_eq!(
        [&decoded["solutions"], &decoded["satisfies_formula"]],
        [&json!([[2, 4, 1, 3]]), &json!(true)]
    );
}

#[test]
fn decode_says_how_it_read_the_model_and_whether_that_fits_the_formula() {
    let dir = TestDir::new();
    dir.feed("queens decode -", "2 8 9 15")
        .expect(0)
        .says("Assumed: n = 4, row-major");
    dir.feed("queens decode - --numbering log", "1 -2 3 4 -5 -6 -7 8")
        .expect(0)
        .says("[2,4,1,3]");
    dir.write("q.cnf", dir.out("queens export 4") + "-2 -8 0\n");
    dir.feed("queens decode - --cnf q.cnf", "2 8 9 15")
        .expect(1)
        .says("does not satisfy the formula: its clause on line 95");
    dir.write("other.cnf", "p cnf 16 2\n2 5 0\n-8 9 16 0\n");
    dir.feed("queens decode - --cnf other.cnf --size 4", "2 8 9 15")
        .expect(2)
        .says("--map");
    dir.run("queens check other.cnf")
        .expect(2)
        .says("were tried: row-major")
        .says("ROW COL LITERAL");
    dir.run("queens check other.cnf --size 4")
        .expect(3)
        .says("--map FILE");
}

#[test]
fn symmetry_breaking_is_proved_right_at_size_fourteen() {
    let dir = TestDir::new();
    dir.feed(
        "queens check - --up-to-symmetry --timeout 14m",
        &dir.out("queens export 14 --break-symmetry"),
    )
    .expect(0)
    .says("correct");
}

#[test]
fn the_homework_of_printing_all_solutions_is_marked() {
    let dir = TestDir::new();
    dir.out("queens prove 6 --output proof");
    let all = dir.read("proof/solutions.txt");
    dir.write("class/ada.txt", &all);
    dir.write("class/bo.txt", dir.out("queens solve 6 --all"));
    dir.write(
        "class/cy.txt",
        all.replace("5 3 1 6 4 2", "2 4 6 1 3 5") + "1 2 3 4 5 6\n",
    );
    dir.write("class/di.txt", "2 4 six 1 3 5");
    let results = &dir.json("queens verify 6 class --all")["results"];
    assert_eq!(
        each(results, "verdict"),
        json!(["valid", "valid", "invalid", "unknown"])
    );
    assert_eq!(
        ["placements", "valid", "repeated", "missing"].map(|field| &results[2][field]),
        [5, 4, 1, 1]
    );
    dir.run("queens verify 6 class/cy.txt --all")
        .expect(1)
        .says("Line 4 repeats [2,4,6,1,3,5].")
        .says("[5,3,1,6,4,2] is missing.");
    dir.run("queens verify 6 class --all --format csv")
        .expect(1)
        .says("cy.txt,invalid,5,4,1,1,")
        .says("di.txt,unreadable,,,,,line 1: 'six'");
    dir.feed("queens verify 3 - --all", "").expect(0);
    dir.feed("queens verify 4 - --all", "No solutions.")
        .expect(1)
        .says("2 missing");
}

#[test]
#[ignore = "needs python3 with python-sat and z3-solver"]
fn formulas_made_by_pysat_and_z3_get_the_right_verdict_with_no_flags() {
    let dir = TestDir::new();
    dir.out(&format!(
        "python3 '{}' made",
        in_repository("tests/formulas/make.py").display()
    ));
    let results = dir.json("queens check made")["results"]
        .as_array()
        .unwrap()
        .clone();
    assert!(results.len() > 90);
    for result in results {
        let name = result["file"].as_str().unwrap();
        let expected = if name.ends_with("-right.cnf") {
            "correct"
        } else {
            "too-loose"
        };
        assert!(
            result["verdict"] == expected && name.contains(&format!("-{}-", result["n"])),
            "{result}"
        );
    }
}
