use std::io::Write;

use itertools::Itertools;
use proptest::prelude::*;

use super::text::Source;
use super::*;
use crate::problem::{Direction, Line, Problem, Square};
use crate::sat::{Choices, Formula};
use crate::sat::{Clauses, Encoding};
use crate::testing::{proptest_config, random_problem};

fn source(bytes: &[u8]) -> Source<'_> {
    Source::new("f", bytes)
}

fn problem(text: impl AsRef<[u8]>) -> Result<Problem, String> {
    let file = ProblemFile::read(source(text.as_ref()));
    file.and_then(|file| file.problem(None))
        .map_err(|error| error.to_string())
}

/// A queen on (2,4) and a block on (4,1).
fn small() -> Problem {
    Problem::plain(4)
        .with_queens([Square::at(1, 3)])
        .unwrap()
        .with_blocks([Square::at(3, 0)])
        .unwrap()
}

#[test]
fn every_spelling_of_a_problem_gives_the_same_problem() {
    let spellings = [
        "....\n...Q\n....\n#...\n",
        "Week 3: the puzzle\n==========\n\n. . . .\n. . . q\n\n. . . .\n# . . .\n\nDue on Monday.",
        "n = 4\n- - - -\r- - - Q\r- - - -\rx - - -\r",
        "_ _ _ _\n_ _ _ ♛\n_ _ _ _\n■ _ _ _",
        "sep=;\nBoard;;;\n;;;\n0;0;0;0;\n0;0;0;1;\n0;0;0;0;\n#;0;0;0;\n;;;\n",
        ",,,\n,,,Q\n,,,\n#,,,\n",
        "\t\t\t\n\t\t\tQ\n\t\t\t\n#\t\t\t\n",
        "\"0\",\"0\",\"0\",\"0\"\n\"0\",\"0\",\"0\",\"1\"\n\"0\",\"0\",\"0\",\"0\"\n\"#\",\"0\",\"0\",\"0\"\n",
        ",0,1,2,3\n0,0,0,0,0\n1,0,0,0,1\n2,0,0,0,0\n3,#,0,0,0\n",
        "  a b c d\n4 . . . . 4\n3 . . . Q 3\n2 . . . . 2\n1 # . . . 1\n  a b c d\n",
        "+---+---+---+---+\n|   |   |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n|   |   |   |   |\n| # |   |   |   |\n+---+---+---+---+",
        "| . | . | . | . |\n|---|---|---|---|\n| . | . | . | Q |\n| . | . | . | . |\n| # | . | . | . |",
        "[['.', '.', '.', '.'],\n ['.', '.', '.', 'Q'],\n ['.', '.', '.', '.'],\n ['#', '.', '.', '.']]",
        "# my board\n--------\n.\u{a0}.\u{a0}.\u{a0}.\n. . . Q\n. . . .\n# . . .\n",
        "letting n = 4\nletting init = [[1,3]]\nletting blocks = [[4,1],\n]",
        "Homework 2\nlanguage ESSENCE' 1.0\nLETTING Blocks BE [[4, 1; int(1..2)]; int(1..1)] $ one\nletting N be 4\ninit=[(1,3)]\nEnd of file",
        "[[0,0,0,0],[0,0,0,1],[0,0,0,0],['#',0,0,0]]",
        "board = [\"....\", \"...Q\", \"....\", \"#...\"]",
        " | | | \n-+-+-+-\n | | |Q\n-+-+-+-\n | | | \n-+-+-+-\n#| | | ",
        "{\"n\": 4, \"init\": [[1, 3]], \"blocks\": [[4, 1]]}",
    ];
    for text in spellings {
        assert_eq!(problem(text), Ok(small()), "{text}");
    }
}

#[test]
fn every_encoding_of_text_gives_the_same_problem() {
    let text = "Übung\r\n....\r\n...Q\r\n....\r\n#...\r\n";
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect_vec()
    };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&utf16("\u{FEFF}", u16::to_le_bytes))
        .unwrap();
    let latin = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    for bytes in [
        utf16("\u{FEFF}", u16::to_be_bytes),
        utf16("\u{FEFF}", u16::to_le_bytes),
        gzip.finish().unwrap(),
        latin,
        format!("\u{FEFF}{text}\u{1A}").into(),
    ] {
        assert_eq!(problem(bytes), Ok(small()));
    }
    let windows = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    assert_eq!(
        problem(windows(
            "n = 4\ninit = [[1,3]] $ Größe\nblocks = [[4,1]]\nÜbung zwei"
        )),
        Ok(small())
    );
    assert_eq!(
        Dimacs::read(source(&windows("Übung\nc Größe\np cnf 1 1\n1 0")))
            .unwrap()
            .clauses
            .len(),
        1
    );
    for unreadable in [windows("n = 2\n· Q\n· ·"), utf16("", u16::to_le_bytes)] {
        assert!(problem(unreadable).unwrap_err().contains("as UTF-8"));
    }
}

#[test]
fn json_blocks_count_as_their_edges_show() {
    for (blocks, first) in [
        ("[0, 2], [1, 1]", Square::at(0, 2)),
        ("[1, 3], [6, 1]", Square::at(0, 2)),
    ] {
        assert_eq!(
            problem(format!("{{\"n\": 6, \"blocks\": [{blocks}]}}"))
                .unwrap()
                .blocked_squares()
                .next(),
            Some(first)
        );
    }
}

#[test]
fn blocks_that_look_like_decoration_get_a_warning() {
    let warnings = |text: &str| {
        ProblemFile::read(Source::text(text))
            .unwrap()
            .warnings()
            .concat()
    };
    assert!(warnings("#.#.\n.Q.#\n#.#.\n.#.#").contains("dark squares"));
    assert!(warnings("####\n#Q.#\n#..#\n####").contains("frame"));
    assert_eq!(warnings("#.#.\n.Q.#\n#...\n.#.#"), "");
}

#[test]
fn a_map_is_read_as_people_write_it() {
    let read = |text: &str| {
        crate::sat::Numbering::read(Source::text(text)).map_err(|error| error.to_string())
    };
    let clean = read("1 2 5\n2 1 -5 7").unwrap();
    for text in [
        "My map\nrow,col,literals\n1,2,5,\n\n2;1;-5;7",
        "# two\n(2,1): -5 7 0\n(1,2): 5 0",
        "col\trow\tvariable\n2\t1\t5\n1\t2\t-5\t7",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&clean), "{text}");
    }
    for (text, cause) in [
        ("0 0 1", "run from 1"),
        ("1 1", "needs a row"),
        ("1 1 x", "'x' is not"),
        ("1 1 1\n1 1 2", "line 2: (1,1) appears a second time"),
        ("1 1 1\n1 2 1", "same literals"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn diagonals_count_as_in_csplib() {
    let read = problem("n = 5\nnumdiags = 2\ndiags = [[1, 1], [0, 0]]").unwrap();
    assert_eq!(
        read.blocked_squares().sorted().collect_vec(),
        [Square::at(0, 1), Square::at(0, 4), Square::at(1, 0)]
    );
    let mut written = String::new();
    param::write_diagonals(
        &mut written,
        5,
        &[
            Line {
                direction: Direction::Rising,
                index: 1,
            },
            Line {
                direction: Direction::Falling,
                index: 0,
            },
        ],
    )
    .unwrap();
    assert_eq!(problem(written), Ok(read));
}

#[test]
fn a_bad_problem_is_refused_with_its_line_and_cause() {
    let cases = [
        ("", "the file is empty"),
        ("hello", "contains no problem"),
        ("....\n.Q..\n...\n....", "line 3: this row has 3 squares"),
        ("....\n.Q..\n....", "3 rows of 4 squares"),
        ("....\n.Qy.\n....\n....", "line 2: 'y' is not a square"),
        (
            "0;0;0;0\n0;n/a;0;0\n0;0;0;0\n0;0;0;0",
            "line 2: 'n/a' is not a square",
        ),
        ("..\n..\n\n..\n..", "line 4: a second board"),
        (
            "....\n.x..\n....\n....",
            "line 2: 'x' could be a queen or a blocked square",
        ),
        (
            "letting n = 6\nletting blocks = [[0,2]]",
            "line 2: [0,2] is off the board: blocks count from 1",
        ),
        (
            "letting n = 6\nletting init = [[6,2]]",
            "init counts from 0 to 5",
        ),
        (
            "letting n = 6\nletting blocks = [[1,2],[3,",
            "line 2: the list of blocks is not closed",
        ),
        (
            "letting n = 6\nletting blocks = [[1,2]],[3,4]]",
            "line 2: '3' is not expected",
        ),
        (
            "letting n = 6\nletting block = [[1,2]]",
            "line 2: 'block' is not expected",
        ),
        (
            "n = 6\nqueens = [[1,2]]",
            "line 2: 'queens' is not expected",
        ),
        (
            "letting n = 6\nletting blocks = [[1,2,3]]",
            "must be a list of pairs",
        ),
        (
            "letting n = 6\nletting blocks = [[[[[[1,2]]]]]]",
            "must be a list of pairs",
        ),
        (
            "letting n = 6\nletting n = 7",
            "line 2: n is set a second time",
        ),
        ("letting blocks = [[1,2]]", "the board size is missing"),
        ("letting n = 99999999999999999999", "not a valid size"),
        (
            "n = 6\nnumdiags = 3\ndiags = [[1,1]]",
            "line 2: numdiags is 3, but 1",
        ),
        ("a\0b", "not a text file"),
        ("0 0 0\n0 -1 0\n0 0 0", "line 2: '-1' is not a square"),
        ("0,0\n-1,-1", "line 2: '-1' is not a square"),
        (
            "n = 6\n.Q.\n...\n...",
            "line 1: the file says that the size is 6, but the drawn board has size 3",
        ),
        ("A 6x6 puzzle\n.Q.\n...\n...", "the size is 6"),
        ("6\n.Q.\n...\n...", "the size is 6"),
        (
            ".Q.\n...\n...\nblocked: (3,1)",
            "line 4: 'blocked: (3,1)' names a square",
        ),
        (
            ".Q.\n...\n...\nn = 3\nblocks = [[3,1]]",
            "line 1: '.Q.' is not expected",
        ),
        (
            "4\n2\n....\n.Q..\n....\n....",
            "line 2: the file says that the size is 2",
        ),
        (
            "....\n.Q..\n....\n....\n3 1",
            "line 5: '3 1' is not part of the board",
        ),
        (
            "AABB\nAABB\nCCDD\nCCDD\n\n.Q..\n...Q\nQ...\n..Q.",
            "a second board",
        ),
        ("n = 6\n2", "line 2: '2' is not expected"),
        ("n = 6\nqueen 1 2", "line 2: 'queen 1 2' is not expected"),
        ("{\"n\": 6, \"blocks\": [[1, 2]]}", "count from 0 or from 1"),
    ];
    for (text, cause) in cases {
        let error = problem(text).unwrap_err();
        assert!(
            error.starts_with("f: ") && error.contains(cause),
            "{text:?} gave {error:?}"
        );
    }
}

#[test]
fn dimacs_is_read_as_people_write_it() {
    let clean = Dimacs::read(source(b"p cnf 3 2\n1 -2 0\n3 0\n")).unwrap();
    assert!(clean.warnings.is_empty());
    let cases = [
        (
            "\u{FEFF}c é\r\nP  CNF\t3 2\r\n  c 1 2 0\r\n+1\t\u{2212}2 0 c note\r\n3 0\r\n%\r\n0\r\n",
            None,
        ),
        ("p cnf 3 2\n1\n-2 0 3\n0", None),
        ("1 -2 0\n3 0", Some("line 1: the header is missing")),
        (
            "My formula\np cnf 3 2\n1 -2 0\n3 0",
            Some("line 1: this line was skipped as a title"),
        ),
        (
            "c\np cnf 2 2\n1 -2 0\n3 0",
            Some("line 2: the header declares 2 variables, but 3 are used"),
        ),
        (
            "p cnf 3 9\n1 -2 0\n3 0",
            Some("check whether the file is complete"),
        ),
        (
            "p cnf 3 2\n1 -2 0\n3",
            Some("line 3: the last clause does not end with 0"),
        ),
    ];
    for (text, warning) in cases {
        let file = Dimacs::read(source(text.as_bytes())).unwrap();
        assert_eq!(file.clauses, clean.clauses, "{text}");
        assert_eq!(
            file.warnings.len(),
            usize::from(warning.is_some()),
            "{text}"
        );
        assert!(
            file.warnings
                .iter()
                .join("")
                .contains(warning.unwrap_or_default()),
            "{text}"
        );
    }
    for (text, cause) in [
        (
            "p cnf 1 1\n1 2147483648 0",
            "line 2: variable '2147483648' is too large",
        ),
        ("1 0\n1_1 0", "line 2: '1_1'"),
        ("1 2\n3 4\n", "no clause ends with 0"),
        (
            "0 1 2 3 0",
            "line 1: there is a 0 in place of a variable. In DIMACS, 0 ends a clause",
        ),
        ("1 2 0\n-1 -0 0", "line 2: there is a 0"),
    ] {
        assert!(
            Dimacs::read(source(text.as_bytes()))
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{text}"
        );
    }
}

#[test]
fn solver_output_is_read_as_solvers_print_it() {
    let boards = |text: &str| {
        let output = solver_output::read(source(text.as_bytes())).unwrap();
        output
            .models()
            .map(|model| {
                model
                    .queens(&crate::sat::Numbering::row_major(2))
                    .map(|queens| queens.iter().join(""))
                    .unwrap_or("incomplete".to_owned())
            })
            .join(" ")
    };
    for text in [
        "s SATISFIABLE\nv -1 2\nv 3 -4 5 0\n",
        "2024\nv -1 2 3 -4 0\ns SATISFIABLE",
        "sat\r\n-1 2 3 -4",
        "Model: [-1, 2, 3, -4]",
        "2 3",
        "-1\n2\n3\n-4\n",
    ] {
        assert_eq!(boards(text), "(1,2)(2,1)", "{text}");
    }
    for text in [
        "v -1 2 3 -4 0\nv 1 -2 -3 4 0\ns UNSATISFIABLE",
        "-1 2 3 -4\n1 -2 -3 4",
        "[2, 3]\n[1, 4]",
    ] {
        assert_eq!(boards(text), "(1,2)(2,1) (1,1)(2,2)", "{text}");
    }
    for text in ["v -1 2 3", "v 1", "v -1 2 -"] {
        assert_eq!(boards(text), "incomplete", "{text}");
    }
}

proptest! {
    #![proptest_config(proptest_config(200))]

    #[test]
    fn written_dimacs_reads_back_the_same(seed: u64, encoding in 0..Encoding::all().count(), rows_only: bool, break_symmetry: bool) {
        let problem = random_problem(&mut fastrand::Rng::with_seed(seed), 9);
        let model = Formula::of_whole_board(&problem, Choices { encoding: Encoding::all().nth(encoding).unwrap(), rows_only, break_symmetry, ..Choices::default() });
        let mut clauses = Clauses::default();
        let mut bytes = Vec::new();
        model.write(&mut clauses);
        model.write_dimacs(&mut bytes, dimacs_writer::Comments::default()).unwrap();
        let file = Dimacs::read(source(&bytes)).unwrap();
        prop_assert_eq!((file.clauses, file.warnings, file.remarks.size), (clauses, vec![], Some(problem.size())));
    }

    #[test]
    fn a_drawn_board_reads_back(seed: u64) {
        let drawn = random_problem(&mut fastrand::Rng::with_seed(seed), 14);
        let text = drawing::numbered(&drawn, drawn.queens(), drawn.queens());
        let blocks = drawn.blocked_squares().filter(|&block| !drawn.is_given(block));
        let expected = Problem::plain(drawn.n()).with_queens(drawn.queens().to_vec()).unwrap().with_blocks(blocks).unwrap();
        prop_assert_eq!(problem(&text), Ok(expected), "{}", text);
    }
}

proptest! {
    #![proptest_config(proptest_config(5000))]

    #[test]
    fn no_reader_panics_on_mutated_input(sample in 0..13_usize, edits in prop::collection::vec((any::<usize>(), 0..3_usize, prop_oneof![any::<u8>(), prop::sample::select(b"0129-[](),;:=/| \n.Q#vp".to_vec())]), 1..8)) {
        let samples = [
            "letting n = 4\nletting blocks = [[1,2],[4,4]]\nletting init = [[0,0]]",
            "n = 4\nnumdiags = 1\ndiags = [[3, 1]]",
            "  1 2 3\n1 . Q .\n2 # . .\n3 . . ♛",
            "0;1\n1;0",
            "c x\np cnf 4 2\n1 -2 0\n3 2147483647 0\n%\n0",
            "s SATISFIABLE\nv -1 2 -3 -4 0\n[1, -2, 3, 4]",
            "(1,2) (2,4) (3,1) (4,18446744073709551615)",
            "a1 Qb4 c2 d18446744073709551615",
            "1Q2/3Q/Q3/2Q1 w - - 0 1\n{0: 1, 1: 3}",
            "4\n2 4 1 3\nx\n3 1 4 2\n2",
            ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1",
            "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[0,1]]",
            "col,row\n1 1 -7\n1 2 7 -14",
        ];
        let mut bytes = samples[sample].as_bytes().to_vec();
        for (position, kind, byte) in edits {
            let position = position % bytes.len();
            match kind {
                0 => bytes[position] = byte,
                1 => bytes.insert(position, byte),
                _ => bytes.truncate(position + 1),
            }
        }
        let open = || Ok(source(&bytes));
        let errors = [
            open().and_then(ProblemFile::read).err(),
            open().and_then(|source| placement::read(source, &Problem::plain(4), false, &mut |_, _| ())).err(),
            open().and_then(Dimacs::read).err(),
            open().and_then(solver_output::read).err(),
open().and_then(crate::sat::Numbering::read).err(),
        ];
        prop_assert!(errors.iter().flatten().all(|error| error.to_string().starts_with("f: ")));
    }
}
