//! Checks against the folder that `QUEENS_SHARED` names.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::json;

use crate::support::{TestDir, each};

fn shared(path: &str) -> String {
    let folder =
        PathBuf::from(std::env::var_os("QUEENS_SHARED").expect("QUEENS_SHARED is not set"));
    folder
        .canonicalize()
        .unwrap()
        .join(path)
        .display()
        .to_string()
}

fn table(path: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .comment(Some(b'#'))
        .flexible(true)
        .from_path(shared(path))
        .unwrap();
    let names = reader.headers().unwrap().clone();
    let named = |row: csv::StringRecord| {
        names
            .iter()
            .zip(&row)
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect()
    };
    reader.records().map(Result::unwrap).map(named).collect()
}

#[test]
#[ignore = "needs QUEENS_SHARED, minizinc, clingo, z3, cvc5 and python3"]
fn every_sample_input_gets_its_expected_answer() {
    let dir = TestDir::new();
    for folder in ["inputs", "brought", "misread", "misjudged"] {
        let rows = table(&format!("{folder}/expected.tsv"));
        assert!(rows.len() > 20);
        for row in rows {
            let command = row["command"]
                .replace("FILE", &format!("DIR/{}", row["file"]))
                .replace("DIR", &format!("'{}'", shared(folder)));
            let ran = dir.run(&format!("queens {command} --format json"));
            let answer = match ran.code {
                2 => "exit 2".to_owned(),
                _ if command.starts_with("mark") => ran.json()["results"][0]["verdict"]
                    .as_str()
                    .unwrap()
                    .to_owned(),
                _ => match (ran.json()["verdict"].as_str(), &ran.json()["solutions"]) {
                    (Some("valid"), solutions) if !solutions.is_null() => {
                        format!("valid {solutions}")
                    }
                    (Some(verdict), _) => verdict.to_owned(),
                    (None, _) => ran.json()["count"].to_string(),
                },
            };
            assert!(
                row["expected"]
                    .split('|')
                    .any(|expected| expected == answer),
                "{command}: {ran:#?}"
            );
        }
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn counts_and_counters_equal_the_reference() {
    let dir = TestDir::new();
    let rows = table("reference.tsv");
    let longest = dir.json("queens compare 19..27 --engine construction --runs 1");
    let published = longest["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["published"].to_string());
    assert!(published.eq(rows[18..].iter().map(|row| row["solutions"].clone())));
    for row in &rows[..18] {
        let n = &row["n"];
        assert_eq!(
            dir.out(&format!("queens count {n}")).trim(),
            row["solutions"]
        );
        assert_eq!(
            dir.out(&format!("queens count {n} --unique")).trim(),
            row["unique"]
        );
    }
    for (row, engine, (command, goal)) in itertools::iproduct!(
        &rows[..10],
        ["recursive", "iterative", "board", "flags"],
        [("solve", "first"), ("count", "all")]
    ) {
        let counters = &dir.json(&format!(
            "queens {command} {} --engine {engine} --stats",
            row["n"]
        ))["counters"];
        for name in ["placements", "backtracks", "checks", "calls"]
            .into_iter()
            .filter(|&name| (engine, name) != ("iterative", "calls"))
        {
            assert_eq!(
                counters[name].to_string(),
                row[&format!("{goal}_{name}")],
                "{engine} {row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn the_textbook_searches_have_the_counters_of_a_separate_program() {
    let dir = TestDir::new();
    let rows = table("searches.tsv");
    assert!(rows.len() > 3);
    for row in &rows {
        for (column, expected) in row.iter().filter(|(column, _)| *column != "n") {
            let [engine, goal, counter] = column.split('_').collect::<Vec<_>>()[..] else {
                panic!("{column}")
            };
            let command = if goal == "first" { "solve" } else { "count" };
            let counters = &dir.json(&format!(
                "queens {command} {} --engine {engine} --stats",
                row["n"]
            ))["counters"];
            assert_eq!(
                &counters[counter].to_string(),
                expected,
                "{column}, n = {}",
                row["n"]
            );
        }
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn each_combination_of_parts_has_its_known_placements() {
    let dir = TestDir::new();
    let rows = table("search-parts.tsv");
    assert_eq!(rows.len(), 48);
    for (row, n) in itertools::iproduct!(&rows, [6, 8, 12]) {
        let parts =
            ["inference", "variable", "value"].map(|flag| format!("--{flag} {}", row[flag]));
        let solved = dir.json(&format!(
            "queens solve {n} --engine csp --stats {}",
            parts.join(" ")
        ));
        assert_eq!(
            solved["counters"]["placements"].to_string(),
            row[&format!("n{n}")],
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn all_published_verdicts_are_reproduced() {
    let dir = TestDir::new();
    let rows = table("csplib/verdicts.tsv");
    assert_eq!(rows.len(), 81);
    for row in rows {
        let diagonals = if row["diagonals"].is_empty() {
            String::new()
        } else {
            format!("--diagonals {}", row["diagonals"])
        };
        let problem = format!(
            "'{}' {diagonals}",
            shared(&format!("csplib/{}", row["file"]))
        );
        for threads in [1, 2] {
            assert_eq!(
                dir.json(&format!("queens solve {problem} --threads {threads}"))["count"]
                    .to_string(),
                row["solvable"],
                "{problem}"
            );
        }
        if row["file"].contains(".28.") {
            let comparison = dir.json(&format!(
                "queens compare {problem} --goal first --engine sat,sat-cubes,cdcl --runs 1 --timeout 5m"
            ));
            assert!(
                comparison["agree"] == true
                    && each(&comparison["results"], "count")
                        == json!(vec![row["solvable"].parse::<u64>().unwrap(); 3]),
                "{comparison}"
            );
        }
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn the_frontier_at_25_is_decided_as_by_the_trial_search() {
    let dir = TestDir::new();
    let is_solvable = |seed: &u32| {
        let result = dir.json(&format!(
            "queens solve '{}' --diagonals 24",
            shared(&format!("csplib/frontier/n25/diag-25-4-{seed}.param"))
        ));
        assert_eq!(result["status"], "complete");
        result["count"] == 1
    };
    assert_eq!(
        (1..=20).filter(is_solvable).collect::<Vec<_>>(),
        [1, 3, 7, 8, 12, 15, 19, 20]
    );
}

/// The count and the number of pieces on which the engines agree, all of which have to finish.
fn agreed(dir: &TestDir, problem: &str, engines: &[&str]) -> [String; 2] {
    let answers = engines.iter().map(|engine| {
        let result = dir.json(&format!("queens count {problem} --engine {engine}"));
        ["count", "pieces"].map(|field| result[field].to_string().replace("null", ""))
    });
    answers
        .reduce(|first, other| {
            assert_eq!(first, other, "{problem}");
            first
        })
        .unwrap()
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn the_built_in_rules_have_the_answers_of_a_separate_model() {
    let dir = TestDir::new();
    let rows = table("variants.tsv");
    assert!(
        rows.iter()
            .filter(|row| row["source"] == "computed")
            .count()
            > 70
    );
    for row in rows {
        let problem = format!("{} --rules {}", row["n"], row["rules"]);
        if row["source"] == "computed" {
            let solver = if row["rules"].contains("domination") {
                "sat --model lines --cardinality totalizer --break-symmetry"
            } else {
                "sat"
            };
            assert_eq!(
                agreed(&dir, &problem, &["groups", solver]),
                [row["solutions"].clone(), row["pieces"].clone()],
                "{problem}"
            );
            assert_eq!(
                dir.out(&format!("queens count {problem} --unique")).trim(),
                row["unique"],
                "{problem}"
            );
        } else {
            let published =
                &dir.json(&format!("queens compare {problem} --engine construction"))["results"][0];
            assert_eq!(
                published["published"].to_string().replace("null", ""),
                row["solutions"],
                "{problem}"
            );
            assert!(
                published["published_pieces"]
                    .as_u64()
                    .is_none_or(|pieces| pieces.to_string() == row["pieces"]),
                "{problem}"
            );
        }
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn users_rules_and_published_regions_have_their_counts() {
    let dir = TestDir::new();
    let rules = table("rules/expected.tsv");
    let regions = table("regions/expected.tsv");
    assert!(rules.len() > 5 && regions.len() > 140);
    for row in rules {
        let problem = format!(
            "{} --rules '{}'",
            row["n"],
            shared(&format!("rules/{}", row["file"]))
        );
        assert_eq!(
            agreed(&dir, &problem, &["groups", "sat"])[0],
            row["solutions"],
            "{problem}"
        );
    }
    for row in regions {
        let problem = format!(
            "'{}' --stars {}",
            shared(&format!("regions/{}", row["file"])),
            row["stars"]
        );
        // Blocking clauses are too slow for very many solutions.
        let engines: &[&str] = match row["stars"].as_str() {
            "1" if row["solutions"].len() > 4 => &["groups", "dlx"],
            "1" | "2" | "3" => &["groups", "sat"],
            _ => &["auto"],
        };
        assert_eq!(
            agreed(&dir, &problem, engines)[0],
            row["solutions"],
            "{problem}"
        );
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED, minizinc, clingo, z3 and python3"]
fn a_class_of_submissions_gets_its_expected_marks() {
    let dir = TestDir::new();
    let rows = table("submissions/expected.tsv");
    let line = format!(
        "queens mark '{}' --size 4..7 --timeout 5s -f json",
        shared("submissions/class")
    );
    let marks = dir.run(&line).expect(1).json();
    let results = marks["results"].as_array().unwrap();
    assert_eq!(results.len(), rows.len());
    for row in rows {
        let is_own = |result: &&serde_json::Value| {
            result["file"]
                .as_str()
                .unwrap()
                .ends_with(&format!("/{}", row["file"]))
        };
        let result = results.iter().find(is_own).unwrap();
        assert_eq!(result["verdict"], row["verdict"], "{result}");
        assert_eq!(
            result["first_wrong_n"].as_u64(),
            row["first_wrong_n"].parse().ok(),
            "{result}"
        );
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn the_cause_of_a_rejection_is_named() {
    let causes = [
        (
            "helpers-overlap-squares",
            "auxiliary variables seem to have the same numbers as squares",
        ),
        (
            "shared-helpers",
            "Variable 68 is used for both row 1 and row 2",
        ),
        ("wraparound", "(1,3) and (8,1) do not attack each other"),
    ];
    for (name, cause) in causes {
        let file = shared(&format!("misread/{name}.cnf"));
        TestDir::new()
            .run(&format!("queens check '{file}' -n 8 --numbering row-major"))
            .expect(1)
            .says(cause);
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn every_engine_that_supports_a_board_counts_it_right() {
    let dir = TestDir::new();
    for row in table("boards.tsv")
        .iter()
        .filter(|row| row["count"].len() < 7)
    {
        let problem = row["arguments"].replace("DIR", &format!("'{}'", shared(".")));
        let comparison = dir.json(&format!(
            "queens compare {problem} --engine all,auto --runs 1 --timeout 5m --jobs 2"
        ));
        let results = comparison["results"].as_array().unwrap();
        assert!(results.len() >= 5, "{problem}");
        for result in results {
            assert_eq!(
                (result["status"].as_str(), result["count"].to_string()),
                (Some("complete"), row["count"].clone()),
                "{problem}: {result}"
            );
        }
    }
}

#[test]
#[ignore = "needs QUEENS_SHARED"]
fn the_default_engine_counts_what_cannot_be_listed() {
    let dir = TestDir::new();
    for row in [table("counts.tsv"), table("boards.tsv")].concat() {
        let problem = row["arguments"].replace("DIR", &format!("'{}'", shared(".")));
        assert_eq!(
            dir.out(&format!("queens count {problem} --timeout 2m"))
                .trim(),
            row["count"],
            "{problem}"
        );
    }
}
