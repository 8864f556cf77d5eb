//! Each command under other rules than those of N-queens.

use serde_json::{Value, json};

use crate::support::{TestDir, each};

const PUZZLE: &str = "AABBB\nACBBB\nCCDDB\nCCEDD\nEEEED\n";
const KNIGHTS: &str = "objective = 'fewest'\npiece = 'knight'\nrules = [{ each = 'reach', piece = 'knight', at-least = 1 }]";

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("many.txt", PUZZLE);
    dir.write("one.txt", dir.out("queens generate regions 7 --seed 3"));
    dir.write("cover.toml", KNIGHTS);
    dir
}

#[test]
fn the_built_in_rules_are_files_like_any_other() {
    let dir = dir();
    let listed = dir.json("queens rules");
    assert_eq!(listed["rules"].as_array().unwrap().len(), 11);
    for name in each(&listed["rules"], "name")
        .as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap())
    {
        dir.write("copy.toml", dir.out(&format!("queens rules {name}")));
        let problem = if name == "regions" { "many.txt" } else { "5" };
        let [own, copy] = [name, "copy.toml"]
            .map(|rules| dir.json(&format!("queens count {problem} --rules {rules}")));
        for field in ["count", "pieces", "bound", "problem_fingerprint", "engine"] {
            assert_eq!(own[field], copy[field], "{name}: {field}");
        }
        assert_eq!(
            (&own["variant"], &copy["variant"]),
            (&json!(name), &json!("copy"))
        );
    }
}

#[test]
fn compare_chooses_engines_that_take_the_rules() {
    let dir = dir();
    let domination = dir.json("queens compare 4..5 --rules domination --runs 1");
    let field = |name| each(&domination["results"], name).to_string();
    assert_eq!(
        field("engine"),
        r#"["groups","sat","frames","groups","sat","frames"]"#
    );
    assert_eq!(
        [field("count"), field("pieces"), field("bound")],
        ["[12,12,12,186,186,186]", "[2,2,2,3,3,3]", "[2,2,2,3,3,3]"]
    );
    assert_eq!(
        (field("published"), field("published_pieces")),
        (field("count"), field("pieces"))
    );
    assert_eq!(
        field("cardinality"),
        r#"[null,"sequential",null,null,"sequential",null]"#
    );

    let all = dir.json("queens compare one.txt --engine all --runs 1");
    assert_eq!(
        each(&all["results"], "engine"),
        json!([
            "csp",
            "forward-checking",
            "mrv",
            "mac",
            "dlx",
            "groups",
            "dpll",
            "cdcl",
            "sat",
            "zdd"
        ])
    );
    assert_eq!(each(&all["results"], "count"), json!(vec![1; 10]));
    let formulas =
        dir.json("queens compare 4 --rules domination --model all --cardinality all --runs 1");
    assert_eq!(each(&formulas["results"], "count"), json!(vec![12; 8]));
    dir.run("queens count 5 --rules kings --engine dlx")
        .expect(2)
        .says("dlx supports only rules that form an exact cover problem; use the engine groups");
}

#[test]
fn saved_rows_keep_their_rules_and_others_are_never_held_against_them() {
    let dir = dir();
    let sweep = "queens compare 4 --engine groups,sat --runs 1";
    dir.out(&format!("{sweep} --rules cover.toml --output knights.json"));
    dir.out(&format!("{sweep} --output queens.json"));
    dir.write(
        "cover.toml",
        KNIGHTS.replace("piece = 'knight',", "piece = 'king',"),
    );
    dir.run(&format!(
        "{sweep} --rules cover.toml --output knights.json --resume"
    ))
    .expect(2)
    .says("cannot resume");
    std::fs::remove_file(dir.path("cover.toml")).unwrap();

    let joined = dir.json("queens report knights.json queens.json");
    assert_eq!(
        (&joined["agree"], &joined["virtual_best"]),
        (&json!(true), &Value::Null)
    );
    let labels = json!([
        "groups (cover)",
        "sat (cover)",
        "groups (queens)",
        "sat (queens)"
    ]);
    assert_eq!(each(&joined["summary"], "contender"), labels);
    assert_eq!(dir.out("queens rules knights.json").trim(), KNIGHTS);

    let wrong = dir.read("knights.json").replacen(
        "\"pieces\": 4,\n      \"bound\": 4",
        "\"pieces\": 5,\n      \"bound\": 5",
        1,
    );
    dir.feed("queens report -", &wrong)
        .expect(4)
        .says("with 5 pieces");
}

#[test]
fn a_count_under_rules_is_split_and_resumed_without_their_file() {
    let dir = dir();
    assert_eq!(
        dir.out("queens count 5 --rules cover.toml --checkpoint c"),
        "47\n"
    );
    for shard in 1..=2 {
        dir.write(
            &format!("{shard}.json"),
            dir.out(&format!(
                "queens count 5 --rules cover.toml --shard {shard}/2 --format json"
            )),
        );
    }
    std::fs::remove_file(dir.path("cover.toml")).unwrap();
    dir.run("queens count 5 --checkpoint c")
        .expect(2)
        .says("under the rules cover");
    assert_eq!(dir.out("queens count 5 --rules c --checkpoint c"), "47\n");
    dir.run("queens merge 1.json")
        .expect(2)
        .says("--rules 1.json");
    let whole = dir.json("queens merge 1.json 2.json");
    assert_eq!((&whole["count"], &whole["pieces"]), (&json!(47), &json!(5)));
}

#[test]
fn solve_says_whether_a_puzzle_has_one_solution_and_its_output_reads_back() {
    let dir = dir();
    dir.run("queens solve one.txt")
        .expect(0)
        .says("It is the only solution.");
    dir.run("queens solve many.txt")
        .expect(0)
        .says("It is not the only solution.");
    let first = dir.json("queens solve many.txt");
    assert_eq!(
        (&first["count"], &first["only_solution"]),
        (&json!(1), &json!(false))
    );
    assert_eq!(first["squares"][0][4], json!([5, first["solutions"][0][4]]));

    for problem in [
        "many.txt",
        "5 --rules cover.toml",
        "5 --rules torus",
        "4 --rules kings --block 2,2",
    ] {
        for (format, flags) in [
            ("boards", ""),
            ("lines", ""),
            ("json", ""),
            ("boards", "--up-to-symmetry"),
        ] {
            let listing = if flags.is_empty() {
                "--all"
            } else {
                "--unique"
            };
            let solutions = dir.out(&format!(
                "queens solve {problem} {listing} --format {format}"
            ));
            dir.feed(
                &format!("queens verify {problem} - --all {flags}"),
                &solutions,
            )
            .expect(0);
        }
        roxmltree::Document::parse(&dir.out(&format!("queens solve {problem} --format svg")))
            .unwrap();
    }
}

#[test]
fn verify_names_the_rule_and_the_group_and_judges_an_objective_only_with_all() {
    let dir = dir();
    let broken = dir
        .feed("queens verify many.txt - --format json", "1 3 5 2 4")
        .expect(1)
        .json();
    assert_eq!(
        broken["conflicts"][0]["text"],
        "region B has 2 stars, on (2,3) and (3,5), but may have at most 1"
    );
    assert_eq!(broken["conflicts"][0]["group"].as_array().unwrap().len(), 7);
    let wasteful = "a1 b2 c3 d4";
    dir.feed("queens verify 4 - --rules domination", wasteful)
        .expect(0)
        .says("4 queens")
        .says("not the objective");
    dir.feed("queens verify 4 - --rules domination --all", wasteful)
        .expect(1)
        .says("may have at most 2");
    dir.feed("queens verify 3 - --rules domination", "(2,2)")
        .expect(3)
        .says("from 0 or from 1");
}

#[test]
fn a_formula_is_checked_and_decoded_under_its_own_rules() {
    let dir = dir();
    dir.write("rooks.cnf", dir.out("queens export 5 --rules rooks"));
    dir.run("queens check rooks.cnf")
        .expect(2)
        .says("its rules are 'rooks'");
    dir.run("queens check rooks.cnf --rules rooks").expect(0);
    let marking = dir
        .run("queens check rooks.cnf --rules superqueens --format json")
        .expect(1)
        .json();
    assert_eq!(
        marking["rules"],
        json!({ "row": true, "column": true, "diagonal": false, "knight's move": false })
    );

    for command in ["export 5", "check rooks.cnf"] {
        dir.run(&format!("queens {command} --rules domination"))
            .expect(2)
            .says("--pieces K");
    }
    let output = "s SATISFIABLE\nv -1 -2 -3 -4 5 -6 -7 -8 -9 0";
    let decoding = dir
        .feed("queens decode - --rules domination --format json", output)
        .expect(0)
        .json();
    assert_eq!(
        (&decoding["solutions"], &decoding["squares"]),
        (&Value::Null, &json!([[[2, 2]]]))
    );
}

#[test]
fn what_cannot_be_solved_is_refused_or_explained() {
    let dir = dir();
    dir.write("five.toml", "rules = [{ each = 'row', exactly = 5 }]");
    dir.run("queens solve 4 --rules five.toml")
        .expect(1)
        .says("row 1 needs 5 queens and has 4 squares left");
    dir.run("queens solve 8 --pieces 7")
        .expect(1)
        .says("ask for 8 queens in total, but leave room for only 7");
    dir.run("queens explain 6 --rules torus")
        .expect(0)
        .says("cannot all have a queen");
    dir.run("queens count 8 --rules regions")
        .expect(2)
        .says("needs regions");
    dir.run("queens count 8 --stars 2")
        .expect(2)
        .says("leave out --stars");
    dir.run("queens count 8 --rules tours")
        .expect(2)
        .says("choose from queens, torus");
    dir.run("queens solve 200 --rules domination")
        .expect(2)
        .says("up to n = 170");
    dir.run("queens export 4 --rules cover.toml --format lp --output cover.toml")
        .expect(2);
    dir.write(
        "wide.toml",
        "rules = [{ each = 'window', size = [40, 40], at-most = 0 }]",
    );
    dir.run("queens trace 60 --rules wide.toml --output page.html")
        .expect(2)
        .says("too many to draw");
    assert_eq!(dir.read("cover.toml"), KNIGHTS);
    dir.run("queens count 30 --rules domination --timeout 300ms")
        .expect(3);
}

#[test]
fn a_file_with_the_name_of_built_in_rules_is_not_ignored_in_silence() {
    let dir = TestDir::new();
    dir.write("rooks", "rules = [{ each = 'row', exactly = 1 }]");
    assert_eq!(
        dir.run("queens count 3 --rules rooks")
            .says("write ./rooks")
            .out,
        "6\n"
    );
    assert_eq!(dir.out("queens count 3 --rules ./rooks"), "27\n");
}

#[test]
fn a_bound_of_stars_is_compared_once_its_value_is_known() {
    let dir = TestDir::new();
    dir.write(
        "two.toml",
        "rules = [{ each = 'row', at-least = 2, at-most = 'stars' }]",
    );
    assert_eq!(dir.out("queens count 3 --rules two.toml --stars 3"), "64\n");
    assert_eq!(
        dir.out("queens count 3 --rules two.toml --stars 3 --pieces 9"),
        "1\n"
    );
    dir.run("queens count 3 --rules two.toml")
        .expect(2)
        .says("line 1")
        .says("--stars");
}

#[test]
fn auto_finds_the_engine_that_is_far_ahead() {
    let dir = TestDir::new();
    let corner = "-q 1,1 -q 1,2 -q 2,1 -q 2,2";
    let counted = dir.json(&format!(
        "queens count 10 --rules domination {corner} --threads 1"
    ));
    let expected = dir.json(&format!(
        "queens count 10 --rules domination {corner} --engine groups"
    ));
    assert_eq!(
        (&counted["engine"], &counted["count"]),
        (&expected["engine"], &expected["count"])
    );
    let kings = dir.json("queens solve 25 --rules kings");
    assert_eq!(
        (&kings["engine"], &kings["pieces"]),
        (&json!("groups"), &json!(169))
    );
}

/// Rules whose names would be code in some language, with pieces given and blocked.
const ODD: &str = "name = '%* \\ ; <b>'\nwrap = true\nrules = [\n{ each = 'row', at-least = 1, at-most = 2, name = '*% ) \"' },\n\
                   { each = 'window', size = [2, 2], at-most = 1 },\n{ each = 'window', size = [3, 1], at-most = 1 }]";

#[test]
#[ignore = "needs cadical, clasp, clingo, minizinc, highs and z3"]
fn other_solvers_count_alike_in_every_language() {
    let dir = dir();
    dir.write("odd.toml", ODD);
    dir.write(
        "few.toml",
        "rules = [{ each = 'window', size = [2, 2], at-most = 1 }]",
    );
    let solvers = "--solver cadical --solver clasp --solver 'clasp {opb}' --solver clingo --solver minizinc --solver highs --solver z3";
    let problems = [
        "5 --rules torus",
        "many.txt",
        "4 --rules domination",
        "4 --rules independent-domination --queen 1,1",
        "4 --rules knights --block 1,1",
        "2 --rules few.toml",
        "6 --rules odd.toml --queen 1,1 --queen 2,3 --queen 3,5 --block 6,3",
    ];
    for problem in problems {
        let comparison = dir.json(&format!(
            "queens compare {problem} --engine groups {solvers} --runs 1 --timeout 5m"
        ));
        let rows = comparison["results"].as_array().unwrap();
        assert!(rows.len() == 8 && rows[0]["count"] != 0, "{problem}");
        for row in rows {
            let answer = |row: &Value| {
                ["status", "count", "pieces", "bound"].map(|field| row[field].clone())
            };
            assert_eq!(answer(row), answer(&rows[0]), "{problem}: {row}");
        }
    }
    let classes = dir.json("queens compare 4 --rules domination --engine groups --solver minizinc --break-symmetry --runs 1 --timeout 5m");
    assert_eq!(each(&classes["results"], "count"), json!([12, 12]));
}

#[test]
#[ignore = "needs clasp, clingo, minizinc, highs and z3"]
fn each_language_states_the_objective_itself() {
    let dir = dir();
    for (rules, best, sign) in [("domination", 3, ""), ("kings", 9, "-")] {
        for language in ["opb", "asp", "mzn", "lp", "smt2"] {
            dir.out(&format!(
                "queens export 5 --rules {rules} --output model.{language}"
            ));
        }
        let last = |command: &str, start: &str| {
            let out = dir.run(command).out;
            out.lines()
                .map(str::trim)
                .rfind(|line| line.starts_with(start))
                .unwrap_or_else(|| panic!("{command}: {out}"))
                .to_owned()
        };
        assert_eq!(last("clasp model.opb", "o "), format!("o {sign}{best}"));
        assert_eq!(
            last("clingo model.asp", "Optimization:"),
            format!("Optimization: {sign}{best}")
        );
        assert_eq!(
            last("minizinc --solver gecode model.mzn", "[")
                .matches("],")
                .count()
                + 1,
            best
        );
        assert!(last("highs model.lp", "Primal bound").ends_with(&format!(" {best}")));
        assert_eq!(dir.run("z3 model.smt2").out.matches("true").count(), best);
    }
}

#[test]
#[ignore = "needs rate"]
fn an_independent_checker_accepts_that_domination_needs_five_queens() {
    let dir = dir();
    for (problem, pieces) in [
        ("8 --rules domination --model lines", 5),
        ("4 --rules kings", 4),
        ("one.txt", 7),
    ] {
        assert_eq!(
            dir.json(&format!("queens prove {problem}"))["pieces"],
            pieces
        );
        dir.run("rate proof/problem.cnf proof/proof.drat")
            .expect(0)
            .says("s VERIFIED");
        let problem = problem.trim_end_matches(" --model lines");
        assert_eq!(
            dir.run(&format!(
                "queens verify {problem} proof/solutions.txt --format json"
            ))
            .expect(0)
            .json()["pieces"],
            pieces
        );
    }
}
