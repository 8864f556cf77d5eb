//! Rules other than those of N-queens.

use std::collections::BTreeMap;

use crate::harness::{compare, json, median, number, queens, shared, timed};

/// The median time of the whole process, in three runs.
fn seconds(arguments: &str) -> f64 {
    median((0..3).map(|_| timed(&mut queens(arguments)).0).collect())
}

pub fn built_in() {
    let listing = json(&mut queens("rules"));
    let names = listing["rules"].as_array().expect("rules").iter();
    for name in names.filter_map(|rules| rules["name"].as_str()) {
        if name == "regions" {
            continue;
        }
        let problem = format!("8 --rules {name}");
        let [solve, count] = ["solve", "count"].map(|goal| seconds(&format!("{goal} {problem}")));
        let rows = compare(&format!("{problem} --engine auto,sat --runs 1"));
        let sat = match rows[1]["status"].as_str() {
            Some("complete") => format!("{:.2} s", number(&rows[1], "seconds")),
            _ => rows[1]["status"].to_string(),
        };
        println!(
            "{name:22} solve {solve:.3} s, count {count:.3} s: {} by {}; sat {sat}",
            rows[0]["count"], rows[0]["engine"]
        );
    }
    for (n, stars) in [(8, 1), (12, 1), (10, 2)] {
        let times = (1..=10).map(|seed| {
            let arguments = format!("generate regions {n} --stars {stars} --seed {seed}");
            timed(&mut queens(&arguments)).0
        });
        let longest = times.fold(0.0, f64::max);
        println!("generate regions {n} --stars {stars}: {longest:.2} s at most, of ten seeds");
    }
}

pub fn regions() {
    let folder = shared().join("regions");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).expect("expected.tsv");
    let mut times: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for line in table.lines() {
        let [file, stars, "1"] = line.split('\t').collect::<Vec<_>>()[..] else {
            continue;
        };
        let file = folder.join(file);
        for row in compare(&format!(
            "{file:?} --stars {stars} --engine groups,sat,cdcl --runs 1 --timeout 30s"
        )) {
            let is_complete = row["status"] == "complete";
            assert!(!is_complete || row["count"] == 1, "{row}");
            let key = (stars, row["engine"].to_string());
            times.entry(key).or_default().push(if is_complete {
                number(&row, "seconds")
            } else {
                f64::INFINITY
            });
        }
    }
    for ((stars, engine), times) in times {
        let puzzles = times.len();
        let longest = times.iter().copied().fold(0.0, f64::max);
        let median = median(times);
        println!(
            "{puzzles:3} with {stars}: {engine:8} median {median:.4} s, longest {longest:.3} s"
        );
    }
}
