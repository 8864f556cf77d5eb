//! Counting without listing.

use std::process::Command;

use serde_json::value::RawValue;

use crate::harness::{json, measured, median, queens, timed};

/// A peer gets this many seconds for each order or encoding.
const PEER_SECONDS: f64 = 25.0;
const KNIGHTS_COVER: &str =
    "objective = 'fewest'\nrules = [{ each = 'reach', piece = 'knight', at-least = 1 }]";

#[derive(serde::Deserialize)]
struct Counted {
    count: Box<RawValue>,
    seconds: f64,
}

/// The count, and the median time of five runs without starting the process.
fn by_zdd(problem: &str, threads: usize) -> (String, f64) {
    let arguments = format!("count {problem} --engine zdd --threads {threads} --format json");
    let run = |_| serde_json::from_str(&timed(&mut queens(&arguments)).1).expect("a count");
    let runs: Vec<Counted> = (0..5).map(run).collect();
    (
        runs[0].count.to_string(),
        median(runs.iter().map(|run| run.seconds).collect()),
    )
}

pub fn scaling() {
    let folder = tempfile::tempdir().expect("a folder");
    let rules = folder.path().join("cover.toml");
    std::fs::write(&rules, KNIGHTS_COVER).expect("a file");
    for problem in [
        "24 --rules kings",
        "20 --rules kings --pieces any",
        "10 --rules knights --pieces 10",
        "14 --rules bishops --pieces 14",
        &format!("8 --rules {rules:?}"),
        "28 --rules kings",
    ] {
        let [(count, one), (same_count, two)] = [1, 2].map(|threads| by_zdd(problem, threads));
        assert_eq!(count, same_count);
        let (_, megabytes, _) = measured(&queens(&format!(
            "count {problem} --engine zdd --threads 1"
        )));
        println!(
            "{problem}: {one:.3} s, {megabytes:.0} MB; two threads are {:.2} times as fast",
            one / two
        );
    }
    let [short, long] =
        ["6x40", "6x400"].map(|size| by_zdd(&format!("{size} --rules kings --pieces any"), 1).1);
    println!(
        "kings on 6x400 take {:.1} times as long as on 6x40",
        long / short
    );
    let (_, megabytes, code) = measured(&queens(
        "count 24 --rules knights --pieces any --engine zdd --max-memory 500MB",
    ));
    println!("with --max-memory 500MB: exit code {code} at {megabytes:.0} MB");
}

/// The best time of a peer over its variants. Each run gets no more time than the best before it
/// took.
fn best_time(count: &str, variants: impl Iterator<Item = Vec<String>>) -> Option<f64> {
    let mut best = None;
    for variant in variants {
        let mut peer = Command::new("python3");
        peer.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers.py"));
        let (_, output) = timed(
            peer.arg(best.unwrap_or(PEER_SECONDS).to_string())
                .args(variant),
        );
        if let Some((theirs, seconds)) = output
            .lines()
            .last()
            .and_then(|line| line.strip_prefix("counted ")?.split_once(' '))
        {
            assert_eq!(theirs, count);
            best = seconds
                .parse()
                .ok()
                .into_iter()
                .chain(best)
                .reduce(f64::min);
        }
    }
    best
}

pub fn against_peers() {
    let has_peers = Command::new("python3")
        .args(["-c", "import graphillion, pyganak"])
        .status();
    assert!(
        has_peers.is_ok_and(|status| status.success()),
        "pip install graphillion pyganak"
    );
    let folder = tempfile::tempdir().expect("a folder");
    for (n, rules, pieces) in [
        (12, "kings", "any"),
        (16, "kings", "any"),
        (10, "kings", "10"),
        (20, "kings", "100"),
        (8, "knights", "any"),
        (8, "knights", "8"),
        (10, "knights", "10"),
        (10, "bishops", "10"),
        (14, "bishops", "14"),
        (10, "independent", "7"),
    ] {
        let problem = format!("{n} --rules {rules} --pieces {pieces}");
        let (count, ours) = by_zdd(&problem, 1);
        let orders = if rules == "bishops" {
            ["colours", "greedy"]
        } else {
            ["rows", "greedy"]
        };
        let graphillion = orders.map(|order| {
            ["graphillion", &n.to_string(), rules, pieces, order]
                .map(str::to_owned)
                .into()
        });
        let encodings: &[&str] = if pieces == "any" {
            &["sequential"]
        } else {
            &["totalizer", "sequential"]
        };
        let ganak = encodings.iter().map(|encoding| {
            let file = folder.path().join("problem.cnf");
            timed(&mut queens(&format!(
                "export {problem} --cardinality {encoding} --output {file:?}"
            )));
            vec![
                "ganak".to_owned(),
                file.display().to_string(),
                (n * n).to_string(),
            ]
        });
        let times = [
            best_time(&count, graphillion.into_iter()),
            best_time(&count, ganak),
        ];
        let ratio = times
            .into_iter()
            .flatten()
            .reduce(f64::min)
            .map(|faster| faster / ours);
        println!(
            "{problem}: zdd {ours:.4} s; Graphillion and Ganak {times:.2?}; ratio {ratio:.0?}"
        );
    }
}

/// The largest board that `zdd` counts on one thread in ten minutes and 2 GB, for each built-in set
/// of rules.
pub fn reach() {
    let listing = json(&mut queens("rules"));
    let names = listing["rules"]
        .as_array()
        .expect("rules")
        .iter()
        .filter_map(|rules| rules["name"].as_str());
    for name in names.filter(|&name| name != "regions") {
        let mut reached = String::new();
        for n in 4.. {
            let count = queens(&format!(
                "count {n} --rules {name} --engine zdd --threads 1 --timeout 10m"
            ));
            let (seconds, megabytes, code) = measured(&count);
            let run = format!("n = {n} after {seconds:.0} s at {megabytes:.0} MB");
            if code != 0 {
                println!("{name}: finishes {reached}; stops {run}");
                break;
            }
            reached = run;
        }
    }
}
