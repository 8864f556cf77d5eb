use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Desk, Ran, each};

#[test]
fn count_prints_the_number_alone() {
    let desk = Desk::new();
    for (arguments, count) in [
        ("1", "1"),
        ("3", "0"),
        ("17", "95815104"),
        ("8 --queen b4 --queen d5", "2"),
        ("8 --unique", "12"),
        ("6 --block 1,2", "3"),
        ("8 --engine sat --break-symmetry", "92"),
    ] {
        let ran = desk.run(&format!("queens count {arguments}")).expect(0);
        assert_eq!(
            (ran.out.trim_end(), ran.err.as_str()),
            (count, ""),
            "{arguments}"
        );
    }
    assert_eq!(
        desk.run("queens count 8 --queen 1,1 --queen 6,6")
            .expect(0)
            .says("(1,1) attacks (6,6)")
            .out,
        "0\n"
    );
    assert_eq!(
        desk.feed("queens count -", "n = 6\nblocks = [[1,2]]").out,
        "3\n"
    );
}

#[test]
fn a_result_has_null_for_what_was_not_measured() {
    let desk = Desk::new();
    let native = desk.json("queens count 8 --queen 2,1");
    assert_eq!(
        [
            &native["engine"],
            &native["queens"],
            &native["clauses"],
            &native["counters"]
        ],
        [&json!("simd"), &json!([[2, 1]]), &json!(null), &json!(null)]
    );
    let sat = desk.json("queens count 8 --engine sat");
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
    let desk = Desk::new();
    for arguments in ["20", "20 --format json", "14 --engine sat"] {
        assert_eq!(
            desk.run(&format!("queens count {arguments} --timeout 200ms"))
                .expect(3)
                .says("at least")
                .out,
            ""
        );
    }
    // Twenty rows share nineteen columns: a pigeonhole problem, on which one call of varisat never
    // ends.
    let wall: String = (1..=20).map(|row| format!(" --block {row},1")).collect();
    let ran = desk
        .run(&format!(
            "queens solve 20 --engine sat --rows-only --timeout 300ms --format json{wall}"
        ))
        .expect(3);
    assert_eq!(ran.json()["status"], "timeout");
}

#[test]
fn solve_shows_one_some_all_or_the_classes() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("queens solve 8")["solutions"],
        json!([[1, 5, 8, 6, 3, 7, 2, 4]])
    );
    assert_eq!(
        desk.json("queens solve 8 --engine board --queen 2,1")["solutions"],
        json!([[6, 1, 5, 2, 8, 3, 7, 4]])
    );
    let all = desk.out("queens solve 8 --all --format lines");
    assert!(all.lines().count() == 92 && all.lines().is_sorted());
    assert_eq!(
        desk.out("queens solve 8 --all").matches('Q').count(),
        92 * 8
    );
    assert_eq!(
        desk.json("queens solve 12 --limit 3 --engine simd")["count"],
        3
    );
    let classes = desk.json("queens solve 8 --unique --engine sat-cubes");
    let sizes: Vec<u64> = serde_json::from_value(classes["class_sizes"].clone()).unwrap();
    assert_eq!((sizes.len(), sizes.iter().sum()), (12, 92));
    desk.run("queens solve 3").expect(1).says("No solution");
    desk.run("queens solve 3 --engine min-conflicts")
        .expect(3)
        .says("not found");
}

#[test]
fn a_closed_pipe_ends_a_listing_quietly() {
    let desk = Desk::new();
    for line in ["queens solve 20 --all", "queens export 300"] {
        let mut child = desk.spawn(line);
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
    let desk = Desk::new();
    for (n, flags) in [
        (1, ""),
        (8, "--stats"),
        (8, "--format json"),
        (30, "--unique --limit 1"),
        (100_000, "--engine min-conflicts"),
    ] {
        desk.feed(
            &format!("queens verify {n} -"),
            &desk.out(&format!("queens solve {n} {flags}")),
        )
        .expect(0);
    }
    assert_eq!(
        desk.feed("queens count -", &desk.out("queens solve 8 --block a8"))
            .out,
        "1\n"
    );
    desk.feed("queens verify 4 - --block 1,1", "1 3 4 2")
        .expect(1)
        .says("(2,3) attacks (3,4) along a diagonal")
        .says("(1,1) is a blocked square");
}

#[test]
fn bad_usage_names_the_remedy() {
    let desk = Desk::new();
    let cases = [
        ("count 0", "from 1 to"),
        ("count -4", "from 1 to"),
        ("solve 4..8", "count, compare and export take a range"),
        ("count missing.param", "missing.param: cannot open"),
        ("count 8 --queen 9,1", "run from 1 to 8"),
        ("count 8 --queen i1", "a1 to h8"),
        ("count 8 --queen 0,1", "count from 1"),
        ("count 8 --engine quantum", "choose from recursive"),
        ("count 8 --encoding unary", "choose from pairwise"),
        ("count 8 --timeout soon", "such as 500ms"),
        ("count 8 --diagonals 2", "leave it out"),
        ("count 8 --engine dlx --shard 1/2", "use auto"),
        (
            "count 29 --engine colours",
            "no engine can count this board",
        ),
        ("solve 33 --engine simd --all", "first-fail can do it"),
        ("count 5000", "no engine can count"),
        ("export 1000", "--encoding product"),
        ("export 10000000", "--format minizinc"),
        ("export 4..6", "add --output DIR"),
        ("generate blocked 8 --seed 1..3", "add --output DIR"),
        ("compare 4..8:0", "the step"),
        ("export 8 --format lp --break-symmetry", "leave out"),
        ("count 8 --model tree", "choose from direct"),
        ("count 8 --engine local", "choose from hill-climbing"),
        ("export 8 --model log --break-symmetry", "leave it out"),
        ("export 200 --model support", "--model direct"),
        ("export 5000 --model order", "--model direct"),
        ("trace 8 --engine simd", "choose from recursive"),
        ("compare 10..4", "write 4..10"),
        ("compare 8 --output x.pdf", "add --format"),
        ("compare 8 --output nowhere/x.json", "cannot write"),
        ("generate completion 8 --count 9", "8 at most"),
    ];
    for (arguments, remedy) in cases {
        assert_eq!(
            desk.run(&format!("queens {arguments}"))
                .expect(2)
                .says(remedy)
                .out,
            ""
        );
    }
    Ran::from(
        desk.command("queens count 8")
            .env("QUEENS_SIMD", "neon")
            .output()
            .unwrap(),
    )
    .expect(2)
    .says("choose from portable");
}

#[test]
fn an_export_is_repeatable_and_a_refused_one_leaves_the_old_file() {
    let desk = Desk::new();
    desk.out("queens export 8 --output q.cnf");
    desk.run("queens export 2000 --output q.cnf").expect(2);
    let cnf = desk.read("q.cnf");
    assert_eq!(cnf, desk.out("queens export 8"));
    assert!(cnf.contains("\nc Clauses 241 to 464: at most one queen in each column\n"));
    assert!(
        !cnf.contains("too many")
            && desk
                .out("queens export 8 --encoding binary")
                .contains("too many solutions")
    );
}

#[test]
fn an_export_has_comments_only_where_its_reader_allows_them() {
    let desk = Desk::new();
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
        let cnf = desk.out(&format!("queens export 8 {flags}"));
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
        desk.run(&format!("queens export 8 --output {name}"))
            .expect(2)
            .says("--format dimacs");
        assert!(!desk.path(name).exists());
    }
}

#[test]
fn a_flag_that_does_nothing_says_so() {
    let desk = Desk::new();
    for (line, note) in [
        (
            "export 5 --model log --encoding binary",
            "--encoding does nothing",
        ),
        (
            "count 5 --model support --rows-only",
            "--rows-only does nothing",
        ),
        ("solve 5 --engine dpll --seed 2", "--seed does nothing"),
    ] {
        desk.run(&format!("queens {line}")).expect(0).says(note);
    }
}

#[test]
fn explain_drops_what_does_not_matter() {
    let desk = Desk::new();
    let reason = desk.json("queens explain 8 --queen 1,1 --queen 3,3 --queen 8,2 --block 5,6");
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
    assert_eq!(desk.json("queens explain 8")["solvable"], true);
    desk.run("queens explain 3 --block 1,1")
        .expect(0)
        .says("No board of size 3");
}

#[test]
fn generated_problems_are_seeded_and_about_half_are_solvable() {
    let desk = Desk::new();
    for kind in ["blocked 16", "completion 25", "diagonals 13"] {
        let problem = |seed| desk.out(&format!("queens generate {kind} --seed {seed}"));
        assert!(problem(1) == problem(1) && problem(1) != problem(2));
        let codes: Vec<i32> = (1000..1060)
            .map(|seed| desk.feed("queens solve -", &problem(seed)).code)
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
    let desk = Desk::new();
    desk.run("queens generate diagonals 8..10:2 --count 6 --seed 1..3 --output family")
        .expect(0)
        .says("wrote 6 files");
    assert_eq!(
        desk.read("family/diagonals-n10-k6-s2.param"),
        desk.out("queens generate diagonals 10 --count 6 --seed 2")
    );
    desk.write("family/bad.param", "n = eight");
    desk.run("queens export family --diagonals 2..4:2 --format lp --output lp")
        .expect(2)
        .says("bad.param")
        .says("wrote 12 files");
    assert_eq!(
        desk.read("lp/diagonals-n8-k6-s3-d4.lp"),
        desk.out("queens export family/diagonals-n8-k6-s3.param --diagonals 4 --format lp")
    );
    desk.out("queens export 4..6 --output cnf");
    desk.run("queens check cnf").expect(0).says("3 correct");
}

#[test]
fn trace_totals_equal_the_counters() {
    let desk = Desk::new();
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
                &desk.json(&format!("queens trace {problem} --engine {engine}"))["events"],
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
            let counters = &desk.json(&format!("queens solve {problem} --engine {engine} --stats"))
                ["counters"];
            assert_eq!(
                [&counters["placements"], &counters["backtracks"]],
                totals,
                "{engine} {problem}"
            );
            assert!(totals == [113, 105] || (engine, problem) != ("recursive", "8"));
        }
    }
    let kinds = each(
        &desk.json("queens trace 8 --engine cdcl --all")["events"],
        "kind",
    );
    let counters = &desk.json("queens count 8 --engine cdcl --stats")["counters"];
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
    desk.run("queens trace 4 --engine sat --all")
        .says("answers \"unsatisfiable\"");
    desk.run("queens trace 4 --engine sat")
        .says("not (1,")
        .says(" 0.");
    desk.run("queens trace 8 --engine min-conflicts")
        .says("Move the attacked queen");
    assert_eq!(
        desk.run("queens trace 12 --all --format json")
            .says("stops at its limit")
            .json()["events"]
            .as_array()
            .unwrap()
            .len(),
        100_000
    );
}

#[test]
fn engines_and_completions_know_every_name() {
    let desk = Desk::new();
    let listed = desk.json("queens engines");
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
        desk.out("queens engines")
            .lines()
            .all(|line| line.chars().count() <= 100)
    );
    assert!(
        desk.out("queens completions bash")
            .contains("--break-symmetry")
    );
}
