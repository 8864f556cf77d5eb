use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::testing::proptest_config;

fn placements(text: &str, n: usize) -> Result<Vec<Vec<Square>>, String> {
    let mut found = Vec::new();
    let each = &mut |_, queens: Vec<Square>| found.push(queens.into_iter().sorted().collect());
    read(Source::text(text), &Problem::plain(n), false, each).map_err(|error| error.to_string())?;
    Ok(found)
}

fn by_rows(columns: &[usize]) -> Vec<Square> {
    columns
        .iter()
        .enumerate()
        .map(|(row, &col)| Square::at(row, col))
        .collect()
}

#[test]
fn every_spelling_of_a_placement_gives_the_same_queens() {
    let spellings = [
        "2 4 1 3",
        "[1, 3, 0, 2]",
        "My answer\nq = [2,4,1,3];",
        "2\n4\n1\n3\n",
        "My answer,,,\n,,,\n2,4,1,3\n,,,\n,,,",
        "2,4,1,3\n,,,\n,,,\n,,,\n,,,",
        "n = 4;\nq = [2,4,1,3];",
        "Board size: 4\nb4 d3 a2 c1",
        "4\n2 4 1 3",
        "4\n1 2\n2 4\n3 1\n4 3",
        "Exercise 3\n2 4 1 3\nFound in 26 steps",
        "*******\n-------\n2 4 1 3\n-------\n*******",
        "2.000000000000000000e+00\n4E+00\n1.00\n3.0",
        "1\n3\n0\n2\n",
        "b4, D3, Qa2; c1",
        "Solutions: 2\n2 4 1 3",
        "1302",
        "row,col,note\n1,2,checked twice\n2,4,\n3,1,ok\n4,3,ok",
        "[q3 = 1,\n q1 = 2,\n q4 = 3,\n q2 = 4]",
        "column 2 -> row 1\ncolumn 4 -> row 2\ncolumn 1 -> row 3\ncolumn 3 -> row 4",
        "1) 2\n2) 4\n3) 1\n4) 3",
        ",row,col\n0,1,2\n1,2,4\n2,3,1\n3,4,3",
        "{\"n\": 4, \"count\": 1, \"queens\": [2, 4, 1, 3]}",
        "array([1, 3, 0, 2], dtype=int32)",
        "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
        "[1. 3. 0. 2.]",
        "Saved 2026-03-01 12:30\n2 4 1 3 # mine",
        " |Q| | \n-+-+-+-\n | | |Q\n-+-+-+-\nQ| | | \n-+-+-+-\n | |Q| ",
        ",1,,\n,,,1\n1,,,\n,,1,",
        "Row 1: . Q . .\nRow 2: . . . Q\nRow 3: Q . . .\nRow 4: . . Q .",
        "(1,2) (2,4) (3,1) (4,3)",
        "row,col\n0,1\n1,3\n2,0\n3,2",
        ".Q..\n...Q\nQ...\n..Q.",
        "- x - -\n- - - x\nx - - -\n- - x -",
        ".#..\n...#\n#...\n..#.",
        "o Q o o\no o o Q\nQ o o o\no o Q o",
        "~@~~\n~~~@\n@~~~\n~~@~",
        "+ 1 + +\n+ + + 1\n1 + + +\n+ + 1 +",
        "-Q--\n---Q\nQ---\n--Q-\n----",
        "0.0e+00 1.0e+00 0 0.00\n0E+0 0 0 TRUE\n1 0 0 false\n0 0 1 0",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "{\"schema\":1,\"solutions\":[[2,4,1,3]],\"n\":4}",
    ];
    for text in spellings {
        assert_eq!(
            placements(text, 4),
            Ok(vec![by_rows(&[1, 3, 0, 2])]),
            "{text}"
        );
    }
    for (text, cause) in [
        ("0 4 1 3", "both 0 and 4"),
        ("2 4 l 3", "'l' is neither"),
        ("a1 b9", "b9 is off the board"),
        (".Q.\nQ..\n...", "size 3"),
        ("2 4 1 3 3 1 4 2", "could be pairs or several placements"),
        (
            "2 4 1 3\n5",
            "line 2: it is not clear what the single number '5'",
        ),
        ("2 4 1 3 is my answer to this", "'is' is neither"),
        ("2 4 1 3\n3 x 4 2", "line 2: 'x' is neither"),
        ("#DIV/0!,4,1,3\n3,1,4,2", "line 1: '#DIV/0' is neither"),
        ("row,col\n1,\n2,\n3,\n4,", "line 2: the heading says"),
        ("2 4 -1 3", "'-1' is neither"),
        ("two\n4\n1\n3", "line 1: 'two' is neither"),
        ("row,col\nn/a,2\n2,4\n3,1\n4,3", "line 2: 'n/a' is neither"),
        ("1: 2\n2: ?\n3: 1\n4: 3", "line 2: '?' is neither"),
        (
            "q(1,2) q(2,4) free(1,1) q(3,1) q(4,3)",
            "whether 'q' or 'free' are the queens",
        ),
        ("[2, 4, 1,", "not closed"),
        ("1Q2/3K/Q3/2Q1", "not a queen"),
        ("1Q6/3Q4/Q7/2Q5", "does not describe a board of 4 rows"),
        (
            "[3, 1, 2, 4]\n.Q..\n...Q\nQ...\n..Q.",
            "line 1: this placement differs from the board that is drawn",
        ),
        (".#..\n...x\n#...\n..x.", "draw them as Q"),
        (
            ".Q..\n...Q\nQ...\n..Q.\n17",
            "line 5: '17' is not part of the board",
        ),
        (
            ".Q..\n...Q\nQ...\n..Q.\n.Q",
            "line 5: this row has 2 squares",
        ),
        ("# from 1\n1 3 0 2", "says that it counts from 1"),
        ("2 4 1.000 3", "'1.000' is neither"),
        ("N = 5\n2 4 1 3", "line 1: the file is for size 5"),
        ("1,2\n2,\n3,1\n4,3", "line 2: the other lines are pairs"),
        ("2\nabout 4\n1\n3", "line 2: 'about' is neither"),
        ("2 4 1.5 3", "'1.5' is neither"),
        (
            "  1 2 3 4\n1 . Q . .\n2 . . . Q\n3 Q . .\n4 . . Q .",
            "line 4: this row has 3 squares",
        ),
        (
            "  1 2 3 4\n1 . Q . .\n2 . . . Q\n3 Q . z .\n4 . . Q .",
            "line 4: 'z' is not a square",
        ),
        (
            ",1,2,3,4\n1,0,1,0,0\n2,0,0,0,1\n3,1,0,0\n4,0,0,1,0",
            "line 4: this row has 3 squares",
        ),
        (
            "0 1 0 0\n0 0 0 1\n1 0 0\n0 0 1 0",
            "line 3: this row has 3 squares",
        ),
    ] {
        assert!(
            placements(text, 4).is_err_and(|error| error.contains(cause)),
            "{text}: {:?}",
            placements(text, 4)
        );
    }
}

#[test]
fn numbers_made_of_ones_and_zeros_are_not_taken_for_a_drawing() {
    for (n, first) in (5..=13)
        .chain([103, 1013, 10_013])
        .cartesian_product([0, 1])
    {
        let queens = (0..n)
            .map(|row| Square::at(row, (row + 2) % n))
            .collect_vec();
        let numbers = || {
            queens
                .iter()
                .map(|queen| queen.indices())
                .map(|(row, col)| (row + first, col + first))
        };
        for body in [
            numbers().map(|(_, col)| col).join("\n"),
            numbers().map(|(_, col)| col).join(","),
            numbers()
                .map(|(row, col)| format!("{row},{col}"))
                .join("\n"),
        ] {
            let text = format!("My answer,,\n,,\n{body}\n,,\n");
            assert_eq!(
                placements(&text, n),
                Ok(vec![queens.clone()]),
                "n = {n} from {first}"
            );
        }
    }
}

#[test]
fn labels_that_are_digits_are_neither_headings_nor_pieces() {
    let cases = [
        (
            vec!["01", "10"],
            "|[Q]|[Q]|\n| 1 | 0 |",
            vec![(0, 0), (0, 1)],
        ),
        (
            vec!["11", "00"],
            "Solution 1: (1,2) (2,2)\n| 1  [Q]|\n| 0  [Q]|",
            vec![(0, 1), (1, 1)],
        ),
        (
            vec!["020", "112", "012"],
            "|[Q]| 2 | 0 |\n| 1   1 |[Q]|\n| 0 | 1 | 2 |",
            vec![(0, 0), (1, 2)],
        ),
    ];
    for (regions, text, pieces) in cases {
        let labels = |row: &&str| row.chars().map(String::from).collect_vec();
        let problem = Problem::of_regions(&regions.iter().map(labels).collect_vec()).unwrap();
        let mut found = Vec::new();
        let each = &mut |_, pieces| found.push(pieces);
        read(Source::text(text), &problem, false, each).unwrap();
        let pieces = pieces.iter().map(|&(row, col)| Square::at(row, col));
        assert_eq!(found, [pieces.collect_vec()], "{text}");
    }
}

#[test]
fn several_placements_are_told_apart() {
    let spellings = [
        "2 4 1 3\n3 1 4 2\n2",
        "2\n4\n1\n3\n\n3\n1\n4\n2",
        "[[1,3,0,2],[2,0,3,1]]",
        "[(1, 3, 0, 2), (2, 0, 3, 1)]\nTotal solutions: 2",
        "1. 2 4 1 3\n2. 3 1 4 2",
        "Solution #1: 2413\nSolution #2: 3142",
        ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1",
        "2 4 1 3 (class of 2)\n3 1 4 2 (class of 2)",
        "q = array1d(1..4, [2, 4, 1, 3]);\n----------\nq = array1d(1..4, [3, 1, 4, 2]);\n----------\n==========",
        "Qs = [2, 4, 1, 3] ;\nQs = [3, 1, 4, 2] ;\nfalse.",
        "[[(0, 1), (1, 3), (2, 0), (3, 2)], [(0, 2), (1, 0), (2, 3), (3, 1)]]",
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]",
        "1 .Q..\n2 ...Q\n3 Q...\n4 ..Q.\nSolution 2: [3,1,4,2]\n1 ..Q.\n2 Q...\n3 ...Q\n4 .Q..\n2 solutions",
        "clingo version 5.4.1\nReading from q.lp\nSolving...\nAnswer: 1\nq(1,2) q(2,4) q(3,1) q(4,3)\nAnswer: 2 (Time: 0.002s)\nq(2,1) q(1,3) q(4,2) q(3,4)\nSATISFIABLE\n\nModels       : 2+\nCalls        : 1\nTime         : 0.001s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)\nCPU Time     : 0.001s",
    ];
    for text in spellings {
        assert_eq!(
            placements(text, 4),
            Ok(vec![by_rows(&[1, 3, 0, 2]), by_rows(&[2, 0, 3, 1])]),
            "{text}"
        );
    }
}

#[test]
fn a_caption_is_never_a_queen_and_a_short_placement_is_never_made_up() {
    for (text, lengths) in [
        ("2 4 1\nSolutions found: 3", vec![3]),
        ("Solution 1: 2 4\nSolution 2: 1 3", vec![2, 2]),
        ("2 4 1 3\n3 1 4\n3 1 4 2", vec![4, 3, 4]),
        ("q = [2, 4, 1]\nq = [3]\n", vec![]),
        (
            "Answer: 1\nq(1,2) q(2,4)\nAnswer: 2\nq(3,1) q(4,3)",
            vec![2, 2],
        ),
        ("2 4 1 3 3", vec![5]),
    ] {
        assert_eq!(
            placements(text, 4)
                .unwrap_or_default()
                .iter()
                .map(Vec::len)
                .collect_vec(),
            lengths,
            "{text}"
        );
    }
}

/// Each way of writing a list of columns, which count from 0.
fn spellings(columns: &[usize]) -> Vec<String> {
    let n = columns.len();
    let each = |between: &str, write: &dyn Fn(usize, usize) -> String| {
        columns
            .iter()
            .enumerate()
            .map(|(row, &col)| write(row + 1, col + 1))
            .join(between)
    };
    let cells = |col: usize, signs: [&str; 2], between: &str| {
        (1..=n)
            .map(|other| signs[usize::from(other == col)])
            .join(between)
    };
    let gap = |length: usize| {
        if length == 0 {
            String::new()
        } else {
            length.to_string()
        }
    };
    let mut spellings = vec![
        each(" ", &|_, col| col.to_string()),
        each("\n", &|_, col| col.to_string()),
        format!("q = [{}];", each(", ", &|_, col| col.to_string())),
        format!(
            "[\n{}\n]",
            each(",\n", &|row, col| format!(
                "  [\n    {row},\n    {col}\n  ]"
            ))
        ),
        format!(
            "{{{}}}",
            each(", ", &|row, col| format!("{}: {col}", row - 1))
        ),
        format!(
            "[{}]",
            each(", ", &|row, col| format!(
                "{{\"col\": {col}, \"row\": {row}}}"
            ))
        ),
        format!("[{}].", each(",", &|row, col| format!("{row}-{col}"))),
        format!(
            "col;row\n{}",
            each("\n", &|row, col| format!("{col};{row}"))
        ),
        each(" ", &|row, col| format!("Q{row}={col}")),
        each("\n", &|row, col| format!("q[{row}] = {col}")),
        each("\n", &|row, col| format!("Row {row}: column {col}")),
        each("\n", &|row, col| {
            format!("Queen {row} is at row {row}, column {col}")
        }),
        each("\n", &|row, col| format!("Queen {row}: ({row}, {col})")),
        each(" ", &|row, col| format!("queen({row},{col}).")),
        each("\n", &|row, col| {
            (1..=n)
                .map(|other| format!("x_{row}_{other} = {}", other == col))
                .join("\n")
        }),
        each(" ", &|row, col| {
            format!("{}{}", char::from(b'`' + col as u8), n + 1 - row)
        }),
        each("/", &|_, col| format!("{}Q{}", gap(col - 1), gap(n - col))) + " w - - 0 1",
        each("\n", &|_, col| cells(col, [".", "Q"], " ")),
        each("\n", &|_, col| cells(col, ["0", "1"], ",")),
        each(" ", &|_, col| cells(col, ["0", "1"], " ")),
        format!(
            "[{}]",
            each(", ", &|_, col| format!(
                "[{}]",
                cells(col, ["0", "1"], ", ")
            ))
        ),
        format!(
            "[{}]",
            each(", ", &|_, col| format!("'{}'", cells(col, [".", "Q"], "")))
        ),
    ];
    spellings.extend((n < 10).then(|| each("", &|_, col| col.to_string())));
    spellings
}

proptest! {
    #![proptest_config(proptest_config(150))]

    #[test]
    fn a_placement_in_any_spelling_has_the_queens_of_the_plain_one(n in 4..=13_usize, count in 1..=3_usize, seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let boards = (0..count).map(|_| (0..n).map(|row| if row == 0 { n - 1 } else { rng.usize(..n) }).collect_vec()).collect_vec();
        let written = boards.iter().map(|board| spellings(board)).collect_vec();
        let expected = boards.iter().map(|board| by_rows(board)).collect_vec();
        for spelling in 0..written[0].len() {
            let texts = || written.iter().map(|texts| &texts[spelling]);
            for text in [texts().join("\n\n"), texts().zip(1..).map(|(text, number)| format!("Solution {number}:\n{text}\n")).join("") + "Found in 0.2 seconds"] {
                prop_assert_eq!(placements(&text, n), Ok(expected.clone()), "{}", text);
            }
        }
    }
}
