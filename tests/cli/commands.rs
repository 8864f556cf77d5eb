use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Ran, TestDir, each};

#[test]
fn count_prints_the_number_alone() {
    let dir = TestDir::new();
    for (arguments, count) in [
        ("1", "1"),
        ("3", "0"),
        ("17", "95815104"),
        ("8 --queen b4 --queen d5", "2"),
        ("8 --unique", "12"),
        ("6 --block 1,2", "3"),
        ("8 --engine sat --break-symmetry", "92"),
    ] {
        let ran = dir.run(&format!("queens count {arguments}")).expect(0);
        assert_eq!(
            (ran.out.trim_end(), ran.err.as_str()),
            (count, ""),
            "{arguments}"
        );
    }
    assert_eq!(
        dir.run("queens count 8 --queen 1,1 --queen 6,6")
            .expect(0)
            .says("(1,1) attacks (6,6)")
            .out,
        "0\n"
    );
    assert_eq!(
        dir.feed("queens count -", "n = 6\nblocks = [[1,2]]").out,
        "3\n"
    );
}

#[test]
fn a_result_has_null_for_what_was_not_measured() {
    let dir = TestDir::new();
    let native = dir.json("queens count 8 --queen 2,1");
    assert_eq!(
        [
            &native["engine"],
            &native["queens"],
            &native["clauses"],
            &native["counters"]
        ],
        [&json!("simd"), &json!([[2, 1]]), &json!(null), &json!(null)]
    );
    let sat = dir.json("queens count 8 --engine sat");
    assert_eq!(
        [&sat["variables"], &sat["helper_variables"], &sat["clauses"]],
        [64, 0, 744]
    );
    let [whole, encode, solve] =
        ["seconds", "encode_seconds", "solve_seconds"].map(|field| sat[field].as_f64().unwrap());
    assert!(encode > 0.0 && (whole - encode - solve).abs() < 1e-9);
}

#[test]
fn running_out_of_time_prints_no_count_even_inside_the_solver() {
    let dir = TestDir::new();
    for arguments in ["20", "20 --format json", "14 --engine sat"] {
        assert_eq!(
            dir.run(&format!("queens count {arguments} --timeout 200ms"))
                .expect(3)
                .says("at least")
                .out,
            ""
        );
    }
    // Twenty rows share nineteen columns: a pigeonhole problem, on which one call of varisat never
    // ends.
    let wall: String = (1..=20).map(|row| format!(" --block {row},1")).collect();
    let ran = dir
        .run(&format!(
            "queens solve 20 --engine sat --rows-only --timeout 300ms --format json{wall}"
        ))
        .expect(3);
    assert_eq!(ran.json()["status"], "timeout");
}

#[test]
fn solve_shows_one_some_all_or_the_classes() {
    let dir = TestDir::new();
    assert_eq!(
        dir.json("queens solve 8")["solutions"],
        json!([[1, 5, 8, 6, 3, 7, 2, 4]])
    );
    assert_eq!(
        dir.json("queens solve 8 --engine board --queen 2,1")["solutions"],
        json!([[6, 1, 5, 2, 8, 3, 7, 4]])
    );
    let all = dir.out("queens solve 8 --all --format lines");
    assert!(all.lines().count() == 92 && all.lines().is_sorted());
    assert_eq!(dir.out("queens solve 8 --all").matches('Q').count(), 92 * 8);
    assert_eq!(
        dir.json("queens solve 12 --limit 3 --engine simd")["count"],
        3
    );
    let classes = dir.json("queens solve 8 --unique --engine sat-cubes");
    let sizes: Vec<u64> = serde_json::from_value(classes["class_sizes"].clone()).unwrap();
    assert_eq!((sizes.len(), sizes.iter().sum()), (12, 92));
    dir.run("queens solve 3").expect(1).says("No solution");
    dir.run("queens solve 3 --engine min-conflicts")
        .expect(3)
        .says("no solution was found");
}

#[test]
fn a_closed_pipe_ends_a_listing_quietly() {
    let dir = TestDir::new();
    for line in ["queens solve 20 --all", "queens export 300"] {
        let mut child = dir.spawn(line);
        assert!(
            BufReader::new(child.stdout.take().unwrap())
                .lines()
                .next()
                .is_some()
        );
        assert_eq!(
            Ran::from(child.wait_with_output().unwrap()).expect(0).err,
            ""
        );
    }
}

#[test]
fn what_solve_prints_verifies() {
    let dir = TestDir::new();
    for (n, flags) in [
        (1, ""),
        (8, "--stats"),
        (8, "--format json"),
        (30, "--unique --limit 1"),
        (100_000, "--engine min-conflicts"),
    ] {
        dir.feed(
            &format!("queens verify {n} -"),
            &dir.out(&format!("queens solve {n} {flags}")),
        )
        .expect(0);
    }
    assert_eq!(
        dir.feed("queens count -", &dir.out("queens solve 8 --block a8"))
            .out,
        "1\n"
    );
    dir.feed("queens verify 4 - --block 1,1", "1 3 4 2")
        .expect(1)
        .says("(2,3) attacks (3,4) along a diagonal")
        .says("(1,1) is a blocked square");
}

#[test]
fn bad_usage_names_the_remedy() {
    let dir = TestDir::new();
    let cases = [
        ("count 0", "from 1 to"),
        ("count -4", "from 1 to"),
        ("solve 4..8", "count, compare and export accept a range"),
        (
            "count missing.param",
            "missing.param: the file cannot be opened",
        ),
        ("count 8 --queen 9,1", "run from 1 to 8"),
        ("count 8 --queen i1", "a1 to h8"),
        ("count 8 --queen 0,1", "count from 1"),
        ("count 8 --engine quantum", "from recursive"),
        ("count 8 --encoding unary", "choose from pairwise"),
        ("count 8 --timeout soon", "such as 500ms"),
        ("count 8 --diagonals 2", "leave the flag out"),
        ("count 8 --engine dlx --shard 1/2", "use auto"),
        (
            "count 29 --engine colours",
            "No engine can count this board",
        ),
        ("solve 33 --engine simd --all", "use the engine first-fail"),
        ("count 5000", "No engine can count"),
        ("export 1000", "--encoding product"),
        ("export 10000000", "--format minizinc"),
        ("export 4..6", "add --output DIR"),
        ("generate blocked 8 --seed 1..3", "add --output DIR"),
        ("compare 4..8:0", "the step"),
        ("export 8 --format lp --break-symmetry", "leave out"),
        ("count 8 --model tree", "choose from direct"),
        ("count 8 --engine local", "choose from hill-climbing"),
        (
            "export 8 --model log --break-symmetry",
            "leave the flag out",
        ),
        ("export 200 --model support", "--model direct"),
        ("export 5000 --model order", "--model direct"),
        ("trace 8 --engine simd", "from recursive"),
        ("compare 10..4", "write 4..10"),
        ("compare 8 --output x.pdf", "add --format"),
        ("compare 8 --output nowhere/x.json", "cannot write"),
        ("generate completion 8 --count 9", "at most 8"),
    ];
    for (arguments, remedy) in cases {
        assert_eq!(
            dir.run(&format!("queens {arguments}"))
                .expect(2)
                .says(remedy)
                .out,
            ""
        );
    }
    Ran::from(
        dir.command("queens count 8")
            .env("QUEENS_SIMD", "neon")
            .output()
            .unwrap(),
    )
    .expect(2)
    .says("choose from portable");
}

#[test]
fn an_export_is_repeatable_and_a_refused_one_leaves_the_old_file() {
    let dir = TestDir::new();
    dir.out("queens export 8 --output q.cnf");
    dir.run("queens export 2000 --output q.cnf").expect(2);
    let cnf = dir.read("q.cnf");
    assert_eq!(cnf, dir.out("queens export 8"));
    assert!(cnf.contains("\nc Clauses 241 to 464: at most one queen in each column\n"));
    assert!(
        !cnf.contains("more models")
            && dir
                .out("queens export 8 --encoding binary")
                .contains("more models than solutions")
    );
}

#[test]
fn an_export_has_comments_only_where_its_reader_allows_them() {
    let dir = TestDir::new();
    let cases = [
        ("", "", ""),
        ("--encoding commander --break-symmetry --queen 1,2", "", ""),
        ("--encoding binary", "", "ind p project"),
        ("--encoding binary --projection none", "", ""),
        ("--encoding binary --projection ind", "ind", ""),
        ("--encoding binary --projection show", "t p", ""),
        ("--projection clasp", "", "project"),
        ("--projection all", "", "ind p project"),
        ("--annotate", "", "at at at at at at"),
    ];
    for (flags, before, after) in cases {
        let cnf = dir.out(&format!("queens export 8 {flags}"));
        let keywords = |part: &str| {
            let words = part
                .lines()
                .filter_map(|line| line.strip_prefix("c ")?.split(' ').next());
            Vec::from_iter(words.filter(|word| word.starts_with(char::is_lowercase))).join(" ")
        };
        let (top, body) = cnf.split_once("\np cnf").unwrap();
        assert_eq!([keywords(top), keywords(body)], [before, after], "{flags}");
        assert_eq!(body.contains("\nc"), !after.is_empty(), "{flags}");
    }
    for name in ["q.json", "q.cnf.gz", "q.MPS"] {
        dir.run(&format!("queens export 8 --output {name}"))
            .expect(2)
            .says("--format dimacs");
        assert!(!dir.path(name).exists());
    }
}

#[test]
fn a_flag_that_does_nothing_says_so() {
    let dir = TestDir::new();
    for (line, note) in [
        (
            "export 5 --model log --encoding binary",
            "--encoding has no effect",
        ),
        (
            "count 5 --model support --rows-only",
            "--rows-only has no effect",
        ),
        ("solve 5 --engine dpll --seed 2", "--seed has no effect"),
    ] {
        dir.run(&format!("queens {line}")).expect(0).says(note);
    }
}

#[test]
fn explain_drops_what_does_not_matter() {
    let dir = TestDir::new();
    let reason = dir.json("queens explain 8 --queen 1,1 --queen 3,3 --queen 8,2 --block 5,6");
    assert_eq!(
        [
            &reason["solvable"],
            &reason["queens"],
            &reason["blocks"],
            &reason["minimal"]
        ],
        [
            &json!(false),
            &json!([[1, 1], [3, 3]]),
            &json!([]),
            &json!(true)
        ]
    );
    assert_eq!(dir.json("queens explain 8")["solvable"], true);
    dir.run("queens explain 3 --block 1,1")
        .expect(0)
        .says("No board of size 3");
}

#[test]
fn generated_problems_are_seeded_and_about_half_are_solvable() {
    let dir = TestDir::new();
    for kind in ["blocked 16", "completion 25", "diagonals 13"] {
        let problem = |seed| dir.out(&format!("queens generate {kind} --seed {seed}"));
        assert!(problem(1) == problem(1) && problem(1) != problem(2));
        let codes: Vec<i32> = (1000..1060)
            .map(|seed| dir.feed("queens solve -", &problem(seed)).code)
            .collect();
        assert!(
            codes.iter().all(|code| (0..=1).contains(code))
                && (18..=42).contains(&codes.iter().sum::<i32>()),
            "{kind}: {codes:?}"
        );
    }
}

#[test]
fn ranges_and_folders_make_a_file_for_each_problem() {
    let dir = TestDir::new();
    dir.run("queens generate diagonals 8..10:2 --count 6 --seed 1..3 --output family")
        .expect(0)
        .says("wrote 6 files");
    assert_eq!(
        dir.read("family/diagonals-n10-k6-s2.param"),
        dir.out("queens generate diagonals 10 --count 6 --seed 2")
    );
    dir.write("family/bad.param", "n = eight");
    dir.run("queens export family --diagonals 2..4:2 --format lp --output lp")
        .expect(2)
        .says("bad.param")
        .says("wrote 12 files");
    assert_eq!(
        dir.read("lp/diagonals-n8-k6-s3-d4.lp"),
        dir.out("queens export family/diagonals-n8-k6-s3.param --diagonals 4 --format lp")
    );
    dir.out("queens export 4..6 --output cnf");
    dir.run("queens check cnf").expect(0).says("3 correct");
}

#[test]
fn trace_totals_equal_the_counters() {
    let dir = TestDir::new();
    for engine in [
        "recursive",
        "iterative",
        "board",
        "flags",
        "bitmask",
        "forward-checking",
        "first-fail",
        "dlx",
        "backjumping",
        "mrv",
        "mac",
    ] {
        for problem in ["8", "6 --all", "8 --queen b4 --block 1,3"] {
            let kinds = each(
                &dir.json(&format!("queens trace {problem} --engine {engine}"))["events"],
                "kind",
            );
            let totals = ["place", "remove"].map(|kind| {
                kinds
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|&event| event == kind)
                    .count()
            });
            let counters =
                &dir.json(&format!("queens solve {problem} --engine {engine} --stats"))["counters"];
            assert_eq!(
                [&counters["placements"], &counters["backtracks"]],
                totals,
                "{engine} {problem}"
            );
            assert!(totals == [113, 105] || (engine, problem) != ("recursive", "8"));
        }
    }
    let kinds = each(
        &dir.json("queens trace 8 --engine cdcl --all")["events"],
        "kind",
    );
    let counters = &dir.json("queens count 8 --engine cdcl --stats")["counters"];
    for (kind, counter) in [
        ("decide", "decisions"),
        ("propagate", "propagations"),
        ("conflict", "conflicts"),
        ("learn", "learned"),
        ("restart", "restarts"),
    ] {
        assert!(
            counters[counter] != 0
                && counters[counter]
                    == kinds
                        .as_array()
                        .unwrap()
                        .iter()
                        .filter(|&event| event == kind)
                        .count(),
            "{kind}"
        );
    }
    dir.run("queens trace 4 --engine sat --all")
        .says("answers \"unsatisfiable\"");
    dir.run("queens trace 4 --engine sat")
        .says("not (1,")
        .says(" 0.");
    dir.run("queens trace 8 --engine min-conflicts")
        .says("Move the attacked queen");
    assert_eq!(
        dir.run("queens trace 12 --all --format json")
            .says("reached its limit")
            .json()["events"]
            .as_array()
            .unwrap()
            .len(),
        100_000
    );
}

#[test]
fn engines_and_completions_know_every_name() {
    let dir = TestDir::new();
    let listed = dir.json("queens engines");
    let known = queens::Engines::default();
    assert_eq!(
        each(&listed["engines"], "name"),
        json!(Vec::from_iter(
            known.iter().map(|engine| engine.about().name())
        ))
    );
    assert_eq!(
        each(&listed["encodings"], "name"),
        json!(Vec::from_iter(
            known.encodings().map(|encoding| encoding.name())
        ))
    );
    assert!(
        dir.out("queens engines")
            .lines()
            .all(|line| line.chars().count() <= 100)
    );
    assert!(
        dir.out("queens completions bash")
            .contains("--break-symmetry")
    );
}
