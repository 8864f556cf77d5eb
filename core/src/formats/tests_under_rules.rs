//! Regions, and placements of any pieces, as people write them.

use itertools::Itertools;

use super::ProblemFile;
use super::placement;
use super::rules::RuleFlags;
use super::text::Source;
use crate::problem::{Problem, Rules};

const ROWS: [&str; 5] = ["AABBB", "ACCBB", "ACDDD", "ECCDD", "EEEED"];

fn problem(text: &str) -> Result<Problem, String> {
    let file = ProblemFile::read(Source::text(text));
    file.and_then(|file| file.problem(None))
        .map_err(|error| error.to_string())
}

/// The rows, with these labels in place of A to E.
fn written(labels: [&str; 5], separator: &str) -> Vec<String> {
    let row = |row: &str| {
        row.bytes()
            .map(|letter| labels[usize::from(letter - b'A')])
            .join(separator)
    };
    ROWS.map(row).into()
}

/// The borders of [`ROWS`] as an address has them.
fn border_digits() -> String {
    let label = |row: usize, col: usize| ROWS[row].as_bytes()[col];
    let right = (0..5)
        .cartesian_product(0..4)
        .map(|(row, col)| label(row, col) != label(row, col + 1));
    let below = (0..4)
        .cartesian_product(0..5)
        .map(|(row, col)| label(row, col) != label(row + 1, col));
    let bits = right.chain(below).collect_vec();
    let digit = |bits: &[bool]| {
        bits.iter()
            .fold(0, |number, &bit| 2 * number + u32::from(bit))
    };
    bits.chunks(5)
        .map(|bits| char::from_digit(digit(bits), 32).unwrap())
        .collect()
}

#[test]
fn stated_stars_are_used_unless_the_flag_disagrees() {
    let grid = ROWS.join("\n");
    let titles = [
        "5\n2",
        "5 2",
        "5 5 2",
        "5x2",
        "# 2 stars",
        "Sunday, two-star puzzle",
        "2★",
        "5x5, 2*",
        "n = 5, k = 2",
        "Stars per row: 2",
    ];
    let others = [
        format!("5x2.{}", ROWS.concat()),
        format!("{{\"size\": 5, \"regions\": {ROWS:?}, \"starsPerRow\": 2}}"),
        format!("http://pzv.jp/p.html?starbattle/5/5/2/{}", border_digits()),
    ];
    for text in titles
        .map(|title| format!("{title}\n{grid}"))
        .into_iter()
        .chain(others)
    {
        assert_eq!(
            problem(&text).map(|read| read.rules().stored().stars),
            Ok(Some(2)),
            "{text}"
        );
        let with_flag = |stars| {
            ProblemFile::read_with(
                Source::text(&text),
                &RuleFlags {
                    stars: Some(stars),
                    ..RuleFlags::default()
                },
            )
        };
        assert!(
            with_flag(2).is_ok()
                && with_flag(1)
                    .unwrap_err()
                    .to_string()
                    .contains("--stars says 1")
        );
    }
}

#[test]
fn all_that_is_skipped_is_named_but_comments_and_borders() {
    let notes = |text: String| {
        ProblemFile::read(Source::text(&text))
            .unwrap()
            .notes()
            .join("\n")
    };
    let grid = ROWS.join("\n");
    assert_eq!(notes(format!("# mine\n5\n=====\n{grid}")), "");
    assert_eq!(
        notes(format!("ABCDE\n{grid}")),
        "line 1: 'ABCDE' was skipped as the labels of the columns"
    );
    assert_eq!(
        notes(format!("{grid}\nGood luck")),
        "line 6: 'Good luck' was skipped as a title"
    );
    assert!(notes("1 . Q .\n2 . . .\n3 . . .".to_owned()).contains("the label of its row"));
    assert!(notes("Homework\nletting n = 4".to_owned()).contains("line 1"));
}

#[test]
fn a_solution_may_be_written_over_the_labels() {
    let puzzle = problem(&ROWS.join("\n")).unwrap();
    let read = |text: &str| {
        let mut found = Vec::new();
        let read = placement::read(Source::text(text), &puzzle, false, &mut |_, pieces| {
            found.push(pieces.iter().join(""))
        });
        read.map(|_| found.join("; "))
            .map_err(|error| error.to_string())
    };
    for sign in ["#", "Q", "*", "@", "x", "♛"] {
        let text = "#ABBB\nACC#B\nA#DDD\nECCD#\nEE#ED".replace('#', sign);
        let spaced = text.lines().map(|row| row.chars().join(" ")).join("\n");
        assert_eq!(
            read(&format!("Solution:\n{text}")).as_deref(),
            Ok("(1,1)(2,4)(3,2)(4,5)(5,3)"),
            "{text}"
        );
        assert_eq!(read(&spaced), read(&text));
    }
    assert!(
        read("#ABBB\nACC#B\nA#DDD\nECCD#\nEA#ED")
            .unwrap_err()
            .contains("line 5: (5,2) shows 'A'")
    );
}

#[test]
fn regions_read_the_same_however_they_are_typed_or_saved() {
    let letters = ["A", "B", "C", "D", "E"];
    let digits = ["0", "1", "2", "3", "4"];
    let numbers = ["1", "2", "3", "4", "5"];
    let nested = |labels| {
        written(labels, ", ")
            .iter()
            .map(|row| format!("[{row}]"))
            .collect_vec()
    };
    let numbered = |labels, separator: &str| {
        (1..)
            .zip(written(labels, separator))
            .map(|(row, text)| format!("{row}{separator}{text}"))
            .join("\n")
    };
    let texts = [
        written(letters, " ").join("\r\n\r\n"),
        written(digits, "").join("\n"),
        written(numbers, ";").join(";;\n"),
        written(["10", "20", "30", "40", "50"], "\t").join("\n"),
        written(["1.0", "2.0", "3.0", "4.0", "5.0"], ",").join("\n"),
        written(["red", "light blue", "green", "gray", "pink"], ",").join("\n"),
        written(["🟥", "🟦", "🟩", "🟨", "🟪"], "").join("\n"),
        written(["#ff0000", "#00ff00", "#0000ff", "#ffff00", "#123456"], " ").join("\n"),
        written(["Q", "x", "R", "S", "T"], "|")
            .iter()
            .map(|row| format!("+-+-+\n|{row}|"))
            .join("\n"),
        format!("[{}]", nested(digits).join(",")),
        format!(
            "grid = [\n  {},\n]",
            nested(["'A'", "'B'", "'C'", "'D'", "'E'"]).join(",\n  ")
        ),
        format!("{{\"size\": 5,\n\"regions\": {ROWS:?}}}"),
        format!("{ROWS:#?}"),
        format!("{:#?}", ROWS.map(str::as_bytes)),
        format!(
            "Level 12: Star Battle\n5 1\n{}\nSolve it by Friday",
            ROWS.join("\n")
        ),
        format!("Quizz\n{}", ROWS.join("\n")),
        written(["@", "#", "-", "[", ","], "").join("\n"),
        written(["%", "+", "*", "$", "."], " ").join("\n"),
        ROWS.concat(),
        ROWS.join(";"),
        format!("Monday\n5x1.{}", ROWS.concat()),
        written(digits, ",").join(","),
        written(letters, ",").join("/"),
        format!("{{\"id\": 17, \"regions\": \"{}\"}}", ROWS.join("\\n")),
        format!(
            "{{\"cells\": [{}], \"level\": 3}}",
            written(digits, ", ").join(", ")
        ),
        format!(
            "export const level = {{\n  id: 7,\n  rows: {ROWS:#?},\n  colours: [\"red\", \"tan\", \"blue\", \"pink\", \"grey\"],\n}};"
        ),
        format!(
            "const grid: string[][] = [\n{}\n];",
            nested(["'A'", "'B'", "'C'", "'D'", "'E'"]).join(", // a row\n")
        ),
        format!("const level = {{ grid: `\n{}\n` }};", ROWS.join("\n")),
        "Try https://puzz.link/p?starbattle/5/5/1/5ch1fmb3".replace("5ch1fmb3", &border_digits()),
        format!("# 1 star\n{}", ROWS.join("\n").replacen("ACC", "acc", 1)),
        format!(",A,B,C,D,E\n{}", numbered(letters, ",")),
        format!("row,1,2,3,4,5\n{}", numbered(numbers, ",")),
        format!("1 2 3 4 5\n{}", written(numbers, " ").join("\n")),
        (1..)
            .zip(ROWS)
            .map(|(row, text)| format!("{row}: {text}"))
            .join("\n"),
    ];
    let expected = problem(&ROWS.join("\n")).unwrap();
    assert_eq!(expected.rules().name(), "regions");
    for text in texts {
        assert_eq!(
            problem(&text).map(|read| read.fingerprint()),
            Ok(expected.fingerprint()),
            "{text}"
        );
    }
}

#[test]
fn faulty_regions_are_refused_with_their_line() {
    let clean = ROWS.join("\n");
    let cases = [
        (
            clean.replace("ACDDD", "ACDD"),
            "line 3: this row has 4 labels, but the other rows have 5",
        ),
        (
            clean.replace("EEEED", "EEEEDD"),
            "line 5: this row has 6 labels",
        ),
        (format!("{clean}\nEEE"), "line 6: this row has 3 labels"),
        (
            clean.replace('E', "A"),
            "line 1: a board of size 5 needs 5 regions, but this one has 4",
        ),
        (clean.replace("EEEED", "EEEEF"), "this one has 6 regions"),
        (
            written(["A", "B", "C", "D", "E"], ",")
                .join("\n")
                .replace("A,C,C", "A,#REF!,C"),
            "line 2: '#REF' is not a label",
        ),
        (
            ROWS[..4].join("\n"),
            "line 4: this grid has 4 rows of 5 labels",
        ),
        (format!("{clean}\nFFFFF"), "line 6: this grid has 6 rows"),
        (format!("{clean}\n\n{clean}"), "line 7: a second board"),
        (
            format!("6x6\n{clean}"),
            "line 1: the file says that the size is 6",
        ),
        (
            format!("2 stars\n{clean}\nstars: 3"),
            "line 7: this line says 3 stars, but line 1 says 2",
        ),
        (
            format!("2\n{clean}"),
            "line 1: '2' is not part of the board",
        ),
        (
            format!("5\n{clean}\n2"),
            "line 7: '2' is not part of the board",
        ),
        (
            format!("6x2.{}", ROWS.concat()),
            "line 1: the file says that the size is 6",
        ),
        (format!("{0}\n{0}", ROWS.concat()), "line 2: a second board"),
        (ROWS.concat().replace('E', "A"), "this one has 4 regions"),
        (
            format!("{{ easy: {ROWS:?},\n hard: {ROWS:?} }}"),
            "line 2: a second board",
        ),
        (
            "https://puzz.link/p?starbattle/5/5/1/9a2".to_owned(),
            "incomplete",
        ),
    ];
    for (text, expected) in cases {
        let message = problem(&text).unwrap_err();
        assert!(message.contains(expected), "{text}\n{message}");
    }
}

#[test]
fn a_drawn_board_stays_one_unless_the_rules_have_regions() {
    let text = "10\n00";
    let regions = Rules::named("regions").unwrap();
    assert_eq!(problem(text).unwrap().queens().len(), 1);
    let file = ProblemFile::read_under(Source::text(text), &regions).unwrap();
    assert!(file.problem(None).unwrap().regions().is_some());

    let kings = ProblemFile::read_under(
        Source::text("K . .\n. . #\n. . k"),
        &Rules::named("kings").unwrap(),
    );
    assert_eq!(kings.unwrap().problem(None).unwrap().queens().len(), 2);
    let torus = ProblemFile::read_under(
        Source::text(&ROWS.join("\n")),
        &Rules::named("torus").unwrap(),
    );
    assert!(torus.unwrap().warnings()[0].contains("regions are ignored"));
}

/// The placements, and whether the verdict depends on where the file starts counting.
fn placements(text: &str, rules: &str, n: usize) -> Result<(String, bool), String> {
    let problem = Problem::plain(n)
        .with_rules(Rules::named(rules).unwrap())
        .unwrap();
    let mut found = Vec::new();
    let each = &mut |_, queens: Vec<_>| found.push(queens.iter().sorted().join(""));
    let doubt = placement::read(Source::text(text), &problem, false, each)
        .map_err(|error| error.to_string())?;
    Ok((found.join("; "), doubt.doubt.is_some()))
}

#[test]
fn a_placement_of_any_pieces_is_a_drawing_or_pairs() {
    let one = [
        "(1,2) (3,4)",
        "[[0, 1], [2, 3]]",
        "Best: b4 d2",
        "Answer: 1\nbishop(1,2) bishop(3,4)\nSATISFIABLE",
        "1,2\n3,4",
        "col,row\n2,1\n4,3",
        "row,col\n1,2\n,\n\n3,4",
        "(1,2)\n(3,4)",
        "[{\"row\": 1, \"col\": 2}, {\"row\": 3, \"col\": 4}]",
        ". B . .\n. . . .\n. . . ♝\n. . . .",
        "0 1 0 0\n0 0 0 0\n0 0 0 1\n0 0 0 0",
        "{\"solutions\": null, \"squares\": [[[1,2],[3,4]]]}",
    ];
    for text in one {
        let rules = if text.contains(['B', '♝']) {
            "bishops"
        } else {
            "domination"
        };
        assert_eq!(
            placements(text, rules, 4),
            Ok(("(1,2)(3,4)".to_owned(), false)),
            "{text}"
        );
    }
    for text in [
        "(1,1) (4,4)\n(1,3)",
        "[[[1,1],[4,4]],[[1,3]]]",
        "1 1\n4 4\n\n1 3",
    ] {
        assert_eq!(
            placements(text, "kings", 4).unwrap().0,
            "(1,1)(4,4); (1,3)",
            "{text}"
        );
    }
    let refused = [
        ("2 4 1 3", "as a drawn board or as pairs"),
        ("(1,2) (3,x)", "is not a square"),
        ("row,col\nNaN,3\n1,1", "'NaN,3' is not a square"),
        ("1,1\n3,\n4,4", "'3,' is not a square"),
        ("1 1\n3\n4 4", "'3' is not a square"),
        ("(0,1) (4,4)", "both from 0 and from 1"),
        ("(1,1)\n(1,2)", "one placement or several"),
        ("x o x o\no x o x\nx o x o\no x o x", "draw them as Q"),
    ];
    for (text, expected) in refused {
        let message = placements(text, "kings", 4).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn it_is_in_doubt_only_if_the_first_number_matters_and_is_not_told() {
    let is_in_doubt = |text, rules| placements(text, rules, 3).unwrap().1;
    assert!(is_in_doubt("(2,2)", "domination") && is_in_doubt("(1,1)", "domination"));
    assert!(!is_in_doubt("# from 1\n(2,2)", "domination") && !is_in_doubt("b2", "domination"));
    assert!(!is_in_doubt("(1,1) (2,2)", "kings") && !is_in_doubt("(2,2)", "kings"));
}
