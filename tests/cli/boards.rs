//! Rectangles, walls, attacks and ranges, as users meet them.

use serde_json::json;

use crate::support::{PYTHON_BOARDS, TestDir, each, marks};

#[test]
fn nine_queens_fit_around_a_wall() {
    let dir = TestDir::new();
    let answer = dir.json("queens solve 8 --wall 4,4 --all");
    assert_eq!(
        (&answer["count"], &answer["pieces"], &answer["solutions"]),
        (&json!(10), &json!(9), &json!(null))
    );
    assert_eq!(
        (&answer["n"], &answer["width"], &answer["walls"]),
        (&json!(8), &json!(8), &json!([[4, 4]]))
    );
    assert_eq!(answer["squares"].as_array().unwrap().len(), 10);
    // Only the reflection in the main diagonal keeps the wall in its place.
    assert_eq!(dir.out("queens count 8 --wall 4,4 --unique"), "5\n");

    dir.write("all.txt", dir.out("queens solve 8 --wall 4,4 --all"));
    dir.run("queens verify 8 --wall 4,4 all.txt --all")
        .expect(0);
    dir.run("queens verify 8 all.txt")
        .expect(2)
        .says("(4,4) is drawn as a wall");
    dir.feed("queens verify 8 --wall 4,4 -", "(4,4) (1,1)")
        .expect(1)
        .says("(4,4) is a wall");
}

#[test]
fn queens_on_a_rectangle_have_no_solution_and_other_rules_are_suggested() {
    let dir = TestDir::new();
    dir.run("queens solve 4x6")
        .expect(1)
        .says("4 rows and 6 columns")
        .says("--rules independent");
    assert_eq!(
        dir.run("queens count 4x6")
            .expect(0)
            .says("--rules independent")
            .out,
        "0\n"
    );
    for size in ["4x6", "6X4", "4×6"] {
        assert_eq!(
            dir.out(&format!("queens count {size} --rules independent")),
            "46\n"
        );
    }
    assert_eq!(dir.out("queens count 1x6 --rules kings"), "4\n");
    let square = dir.json("queens count 8x8");
    assert_eq!(
        (&square["problem"], &square["count"]),
        (&json!("8"), &json!(92))
    );
}

#[test]
fn bad_boards_are_refused_with_their_cause() {
    let dir = TestDir::new();
    for (arguments, cause) in [
        ("0x6", "cannot have size '0x6'"),
        (
            "4x6 --wall 5,1",
            "rows run from 1 to 4, and columns from 1 to 6",
        ),
        (
            "8 --wall 4,4 --queen 4,4",
            "both a wall and a pre-placed piece",
        ),
        ("8 --pieces 5..3", "write 3..5"),
        ("6x9..2", "write 2..9"),
        ("1..3x1..3", "only one side may be a range"),
        (
            "5 --rules torus --wall 1,1",
            "a torus, which cannot have walls",
        ),
        ("1 --wall 1,1", "every square of the board is a wall"),
        ("2x600000 --rules kings", "support up to 1000000 squares"),
        (
            "2000 --wall 1,1",
            "with walls these rules support sizes up to n = 1000",
        ),
        (
            "4x6 --engine bitmask",
            "supports only square boards without walls; ",
        ),
        ("8 --wall 4,4 --engine csp", "does not support walls"),
        (
            "7x8 --rules domination --engine frames",
            "supports only square boards without walls; ",
        ),
        ("4..6 --checkpoint saved", "give one size"),
    ] {
        dir.run(&format!("queens count {arguments}"))
            .expect(2)
            .says(cause);
    }
}

#[test]
fn a_range_of_sizes_gets_a_line_for_each() {
    let dir = TestDir::new();
    assert_eq!(dir.out("queens count 4..7"), "4 2\n5 10\n6 4\n7 40\n");
    assert_eq!(
        dir.out("queens count 1x2..4 --rules kings --pieces any"),
        "1x2 3\n1x3 5\n1x4 8\n"
    );
    let results = &dir.json("queens count 2..3x4 --rules kings --pieces ..1")["results"];
    assert_eq!(
        (each(results, "n"), each(results, "count")),
        (json!([2, 3]), json!([9, 13]))
    );
    assert_eq!(each(results, "pieces_at_most"), json!([1, 1]));
    assert_eq!(
        (
            &results[0]["pieces"],
            &results[0]["rules"]["pieces_at_least"]
        ),
        (&json!(null), &json!(0))
    );
    let cut_short = dir
        .run("queens count 4..40:36 --engine recursive --timeout 1s")
        .expect(3);
    assert_eq!(cut_short.says("size 40: time ran out").out, "4 2\n");
}

#[test]
fn a_drawn_rectangle_needs_its_size() {
    let dir = TestDir::new();
    let expected =
        dir.json("queens count 3x5 --rules independent --wall 2,3 --block 1,1 --queen 3,5");
    for text in [
        "3x5\n#....\n..W..\n....Q\n",
        "# 3X5\n\n# . . . .\n. . w . .\n. . . . q\n",
        "Queens on a 3 x 5 board\r\n#,.,.,.,.\r\n.,.,W,.,.\r\n.,.,.,.,Q\r\n",
        "3×5\n  1 2 3 4 5\n1 # . . . .\n2 . . W . .\n3 . . . . Q\n",
        "3x5;;;;\n#;;;;\n;;W;;\n;;;;Q\n",
    ] {
        dir.write("board.txt", text);
        let read = dir.json("queens count board.txt --rules independent");
        assert_eq!(
            read["problem_fingerprint"], expected["problem_fingerprint"],
            "{text}"
        );
    }
    for (text, cause) in [
        ("#....\n..W..\n....Q\n", "write its size on the first line"),
        ("4x5\n#....\n..W..\n....Q\n", "the board has size 4x5"),
        ("5x3\n#....\n..W..\n....Q\n", "the board has size 5x3"),
        (
            "4x2\n....\n....\n....\n....\n",
            "the file says that the size is 4x2",
        ),
    ] {
        dir.feed("queens count -", text).expect(2).says(cause);
    }
    // Here the same signs are the size with the stars, and the labels of regions.
    assert_eq!(
        dir.feed(
            "queens count - --format json",
            "4x1\nWWQQ\nWWQQ\nXXxB\nXXBB\n"
        )
        .json()["variant"],
        "regions"
    );
    assert_eq!(
        dir.feed("queens count - --format json", "WWQ\nXWQ\nXXQ\n")
            .json()["variant"],
        "regions"
    );
}

#[test]
fn a_piece_that_does_not_attack_gets_one_warning() {
    let dir = TestDir::new();
    dir.write(
        "idle.toml",
        "piece = 'knight'\nrules = [{ each = 'row', exactly = 1 }]",
    );
    let warned = dir.run("queens count 2..4 --rules idle.toml").expect(0);
    assert_eq!(
        warned
            .err
            .matches("no rule makes the knights attack")
            .count(),
        1
    );
    for name in ["kings", "knights", "bishops", "rooks", "regions"] {
        dir.write("copy.toml", dir.out(&format!("queens rules {name}")));
        assert_eq!(dir.run("queens rules copy.toml").err, "");
    }
    dir.write(
        "bound.toml",
        "rules = [{ each = 'attack', piece = 'king', at-most = 2 }]",
    );
    dir.run("queens count 3 --rules bound.toml")
        .expect(2)
        .says("allows only the bound at-most = 1");
}

#[test]
fn an_attack_is_the_same_problem_as_the_rules_that_it_stands_for() {
    let dir = TestDir::new();
    for (name, rules) in [
        ("kings", "{ each = 'window', size = [2, 2], at-most = 1 }"),
        ("knights", "{ each = 'leap', by = [1, 2], at-most = 1 }"),
        ("bishops", "{ each = 'diagonal', at-most = 1 }"),
    ] {
        let piece = name.trim_end_matches('s');
        dir.write(
            "long.toml",
            format!("name = '{name}'\npiece = '{piece}'\nobjective = 'most'\nrules = [{rules}]"),
        );
        let [short, long] = [name, "long.toml"].map(|rules| {
            let fingerprint =
                dir.json(&format!("queens count 4 --rules {rules}"))["problem_fingerprint"].clone();
            (
                fingerprint,
                dir.out(&format!("queens export 4 --rules {rules} --pieces 3")),
            )
        });
        assert_eq!(short, long);
    }
}

#[test]
fn formulas_are_checked_on_the_board_that_they_are_for() {
    let dir = TestDir::new();
    let problem = "--rules kings --pieces 3 --wall 2,2";
    dir.out(&format!("queens export 3x5 {problem} --output ours.cnf"));
    dir.run(&format!("queens check ours.cnf {problem}"))
        .expect(0)
        .says("size 3x5");
    dir.run("queens check ours.cnf --rules kings --pieces 3")
        .expect(2)
        .says("give them with --wall");
    let clauses: String = dir
        .read("ours.cnf")
        .lines()
        .filter(|line| !line.starts_with('c'))
        .map(|line| format!("{line}\n"))
        .collect();
    dir.write("bare.cnf", &clauses);
    dir.run(&format!("queens check bare.cnf --size 3x5 {problem}"))
        .expect(0);
    dir.write("loose.cnf", clauses.replace("\n-7 0\n", "\n-7 7 0\n"));
    dir.run(&format!("queens check loose.cnf --size 3x5 {problem}"))
        .expect(1)
        .says("off the wall (2,2)");
    dir.feed(
        "queens decode - --size 1x3 --rules kings --pieces 2",
        "s SATISFIABLE\nv 1 -2 3 0\n",
    )
    .expect(0)
    .says("K . K");
}

#[test]
fn a_few_clauses_are_not_blamed_under_an_unusual_numbering() {
    let dir = TestDir::new();
    // Row by row, this formula blocks the right square, and only forgets the second piece.
    dir.write("two.toml", "rules = [{ each = 'board', at-least = 2 }]");
    dir.write("one.cnf", "p cnf 6 2\n-4 0\n1 2 3 4 5 6 0\n");
    let check = "queens check one.cnf --size 2x3 --rules two.toml --block 2,1 --format json";
    dir.run(check).says(r#""verdict":"unknown""#);
    dir.run(&format!("{check} --numbering row-major"))
        .says(r#""verdict":"too-loose""#);
}

#[test]
fn a_sweep_over_one_side_is_plotted_against_that_side() {
    let dir = TestDir::new();
    dir.out("queens compare 2x2..5 --rules kings --engine groups,sat --runs 1 --output run.json");
    dir.run("queens report run.json").expect(0).says("2x3");
    dir.run("queens report run.json --only growth")
        .says("columns = 3 to 5");
    dir.run("queens report run.json --format svg")
        .expect(0)
        .says(">columns<");
    dir.run("queens report run.json --format csv")
        .expect(0)
        .says("width,walls");
}

#[test]
fn shards_of_a_board_with_walls_add_up() {
    let dir = TestDir::new();
    for shard in 1..=2 {
        dir.write(
            &format!("shards/{shard}.json"),
            dir.out(&format!(
                "queens count 8 --wall 4,4 --shard {shard}/2 --format json"
            )),
        );
    }
    assert_eq!(dir.out("queens merge shards"), "10\n");
    dir.run("queens merge shards/1.json")
        .expect(2)
        .says("--wall 4,4");
}

#[test]
#[ignore = "needs python3"]
fn a_program_is_never_run_on_another_board() {
    let dir = TestDir::new();
    dir.write(
        "area.py",
        "import sys\nprint(int(sys.argv[1]) * int(sys.argv[2]))",
    );
    dir.write(
        "square.py",
        format!("{PYTHON_BOARDS}print(len(list(boards(int(sys.argv[1])))))"),
    );
    let programs = "--program 'python3 area.py {n} {width}' --program 'python3 square.py {n}'";
    let status = |problem: &str| {
        each(
            &dir.json(&format!(
                "queens compare {problem} --engine groups {programs} --runs 1"
            ))["results"],
            "status",
        )
    };
    assert_eq!(
        status("2x5 --rules kings --pieces 1"),
        json!(["complete", "complete", "unsupported"])
    );
    assert_eq!(
        status("5 --wall 1,1"),
        json!(["complete", "unsupported", "unsupported"])
    );
    assert_eq!(
        marks(
            &dir,
            "area.py --size 2x4..5 --rules kings --pieces 1 --goal count"
        )[0]["verdict"],
        "correct"
    );
}

#[test]
#[ignore = "needs clingo, minizinc and z3"]
fn models_are_marked_on_rectangles() {
    let dir = TestDir::new();
    dir.write("class/data.mzn", "int: n; int: width; array[1..n] of var 1..width: q;\nconstraint forall(a, b in 1..n where a < b)(q[a] != q[b]);");
    dir.write("class/fact.lp", "1 { rook(R,1..W) } 1 :- size(N), width(W), R = 1..N.\n:- rook(A,C), rook(B,C), A < B.\n#show rook/2.");
    dir.write(
        "class/loose.lp",
        "#const n = 2. #const width = 9.\n1 { rook(R,1..width) } 1 :- R = 1..n.",
    );
    dir.write(
        "class/square.lp",
        "1 { rook(R,1..n) } 1 :- R = 1..n.\n:- rook(A,C), rook(B,C), A < B.",
    );
    dir.write(
        "rows.toml",
        "rules = [{ each = 'row', exactly = 1 }, { each = 'attack', piece = 'rook' }]",
    );
    for extension in ["mzn", "asp"] {
        dir.out(&format!(
            "queens export 2x7 --rules rows.toml --output class/the.{extension}"
        ));
    }
    let verdicts = each(
        &marks(&dir, "class --size 3x4,3x5,4x5 --rules rows.toml").into(),
        "verdict",
    );
    assert_eq!(
        verdicts,
        json!([
            "correct",
            "correct",
            "too-loose",
            "unknown",
            "correct",
            "correct"
        ])
    );

    dir.out("queens export 3x4 --rules rows.toml --output ours.smt2");
    assert_eq!(
        marks(&dir, "ours.smt2 --size 3x4 --rules rows.toml")[0]["verdict"],
        "correct"
    );
}

#[test]
fn an_empty_row_does_not_split_a_table_of_pieces() {
    let dir = TestDir::new();
    let verify = |table| dir.feed("queens verify 4x6 - --rules kings", table);
    verify("row,col\n1,1\n2,4\n\n4,6\n")
        .expect(0)
        .says("3 kings");
    verify("row,col\n1,1\n3,5\n\n4,6\n")
        .expect(2)
        .says("line 5: it is not clear");
    verify("row,col\n1,1\n3,5\nrow,col\n4,6\n")
        .expect(0)
        .says("2 placements");
}
