//! Domination by frames: long runs, time limits and certificates.

use crate::support::{Ran, TestDir};

#[test]
fn shards_and_checkpoints_count_by_cases() {
    let dir = TestDir::new();
    for (engine, problem, count) in [
        ("frames", "9", 114),
        ("sat-frames", "7", 86),
        ("frames", "12 --pieces 5", 0),
    ] {
        let command = format!("queens count {problem} --rules domination --engine {engine}");
        for shard in 1..=3 {
            let part = dir.out(&format!("{command} --shard {shard}/3 --format json"));
            dir.write(&format!("{shard}.json"), part);
        }
        assert_eq!(
            dir.out("queens merge 1.json 2.json 3.json"),
            format!("{count}\n")
        );
        for _ in 0..2 {
            assert_eq!(
                dir.out(&format!("{command} --checkpoint {count}.checkpoint")),
                format!("{count}\n")
            );
        }
    }
}

/// Runs a search that cannot finish, with ever longer time limits, until it gets far enough to say
/// `phrase`.
fn stopped_after(dir: &TestDir, line: &str, phrase: &str) -> Ran {
    let mut runs = (5..16).map(|power| {
        dir.run(&format!("{line} --threads 1 --timeout {}ms", 1 << power))
            .expect(3)
    });
    runs.find(|ran| ran.err.contains(phrase))
        .unwrap_or_else(|| panic!("{line} never says {phrase:?}"))
}

#[test]
fn a_time_limit_leaves_the_best_placement_and_the_bound() {
    let dir = TestDir::new();
    // `groups` finds some placement at once, and would need years to prove the optimum.
    let said = stopped_after(
        &dir,
        "queens solve 24 --rules domination --engine groups --format json",
        "The best placement found has",
    );
    let result = said.json();
    let [pieces, bound] = ["pieces", "bound"].map(|field| result[field].as_u64().unwrap());
    assert!(
        bound < pieces
            && said.err.contains(&format!(
                "has {pieces} pieces, but one with {bound} may still exist"
            ))
    );
    for placement in [
        said.err.lines().last().unwrap(),
        &result["best"].to_string(),
    ] {
        let verify = format!("queens verify 24 - --rules domination --pieces {pieces}");
        dir.feed(
            &verify,
            &format!("# Rows and columns count from 1.\n{placement}"),
        )
        .expect(0);
    }
    stopped_after(
        &dir,
        "queens solve 51 --rules domination",
        "before any placement was found. A placement with",
    );
}
