//! The files that release 0a3a6fc wrote are still read, although some of their sentences have changed.

use serde_json::json;

use crate::support::{TestDir, in_repository};

/// A folder with a copy of the samples.
fn samples() -> TestDir {
    let dir = TestDir::new();
    for folder in ["", "certificate/", "optimum/"] {
        let source = in_repository("tests/stored/0a3a6fc").join(folder);
        for entry in std::fs::read_dir(source).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                let name = format!("{folder}{}", entry.file_name().display());
                dir.write(&name, std::fs::read(entry.path()).unwrap());
            }
        }
    }
    dir
}

#[test]
fn exports_are_checked_as_correct() {
    let dir = samples();
    for arguments in [
        "compact.cnf --queen 1,2",
        "annotated.cnf",
        "shuffled.cnf",
        "order.cnf",
        "kings.cnf --rules kings --pieces 2",
        "symmetry.cnf --up-to-symmetry",
    ] {
        let marking = dir.json(&format!("queens check {arguments}"));
        assert_eq!(marking["verdict"], "correct", "{arguments}");
    }
    dir.run("queens check kings.cnf")
        .expect(2)
        .says("its rules are 'kings, 2 pieces'");
}

#[test]
fn exports_give_the_numbering_of_a_model() {
    let dir = samples();
    for (name, flags) in [
        ("compact", ""),
        ("shuffled", ""),
        ("order", ""),
        ("kings", "--rules kings --pieces 2"),
    ] {
        let line = format!("queens decode {name}.result --cnf {name}.cnf {flags}");
        assert_eq!(dir.json(&line)["verdict"], "valid", "{name}");
    }
}

#[test]
fn solutions_and_certificates_are_verified() {
    let dir = samples();
    for (arguments, placements) in [
        ("6 boards.txt --all", 4),
        ("6 lines.txt --all", 4),
        ("6 solutions.json --all", 4),
        ("5 classes.txt --all --up-to-symmetry", 2),
        ("3 none.txt --all", 0),
        ("4 domination.txt --all --rules domination", 12),
        ("4 domination-lines.txt --all --rules domination", 12),
        ("regions.txt regions-solved.txt --all", 1),
        ("6 puzzle-solved.txt --all --queen 1,2 --block 1,1", 1),
        ("5 certificate/solutions.txt --all", 10),
        ("4 optimum/solutions.txt --rules domination", 1),
    ] {
        let verified = dir.json(&format!("queens verify {arguments}"));
        assert_eq!(
            json!([verified["verdict"], verified["placements"]]),
            json!(["valid", placements]),
            "{arguments}"
        );
    }
    let marking = dir
        .run("queens check certificate/problem.cnf --format json")
        .expect(1)
        .json();
    assert_eq!(
        json!([marking["n"], marking["satisfiable"]]),
        json!([5, false])
    );
}

#[test]
fn problems_rules_and_results_open() {
    let dir = samples();
    for (line, count) in [
        ("count puzzle-solved.txt", "1"),
        ("count 10 --rules superqueens.toml", "4"),
        ("count 6 --rules kings.toml", "3600"),
        ("count 6 --rules comparison.json", "3600"),
        (
            "count 7 --rules kings.toml --pieces 5 --checkpoint checkpoint.json",
            "397014",
        ),
        ("merge shard-1.json shard-2.json", "3600"),
    ] {
        assert_eq!(dir.out(&format!("queens {line}")).trim(), count, "{line}");
    }
    let report = dir.json("queens report comparison.json");
    assert_eq!(report["results"][0]["pieces"], 9);
}
