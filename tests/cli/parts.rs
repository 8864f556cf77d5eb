//! Searches that are put together from parts.

use itertools::Itertools;
use serde_json::json;

use crate::support::{TestDir, each};

#[test]
fn parts_choose_their_engine_and_are_recorded() {
    let dir = TestDir::new();
    let solved =
        dir.json("queens solve 42 --inference ARC --variable mrv-middle --value middle --stats");
    let fields =
        ["engine", "inference", "variable", "value", "restarts"].map(|field| &solved[field]);
    assert_eq!(
        json!(fields),
        json!(["csp", "arc", "mrv-middle", "middle", "none"])
    );
    assert_eq!(solved["counters"]["backtracks"], 49);
    let climbed = dir.json("queens solve 8 --restarts always --sideways 3");
    assert_eq!(
        json!([climbed["engine"], climbed["sideways"]]),
        json!(["hill-climbing", 3])
    );
    assert_eq!(
        dir.out("queens count 7 --rules torus --inference alldifferent"),
        "28\n"
    );
}

#[test]
fn a_comparison_has_a_row_for_each_combination_that_an_engine_can_follow() {
    let dir = TestDir::new();
    let labels = |flags: &str| {
        each(
            &dir.json(&format!("queens compare 6 --runs 1 {flags}"))["results"],
            "contender",
        )
    };
    assert_eq!(
        labels("--engine csp,mrv --inference none,arc --value middle"),
        json!(["csp/none/top/middle", "csp/arc/top/middle", "mrv"])
    );
    assert_eq!(
        labels("--goal first --engine csp,hill-climbing --restarts all"),
        json!([
            "csp/forward/top/ascending",
            "csp/forward/top/ascending (restarts: luby)",
            "hill-climbing",
            "hill-climbing (restarts: always)"
        ])
    );
    dir.out("queens compare 5 --runs 1 --inference all --variable all --value middle -o run.json");
    let saved = dir.json("queens report run.json");
    assert!(saved["agree"] == true && saved["summary"].as_array().unwrap().len() == 20);
    dir.run("queens compare 5 --runs 1 --inference arc -o run.json --resume")
        .expect(2);
}

#[test]
fn parts_that_cannot_work_are_named() {
    let dir = TestDir::new();
    for (line, code, words) in [
        (
            "solve 8 --variable first-fail",
            2,
            "choose from top, middle, mrv",
        ),
        (
            "solve 8 --inference all",
            2,
            "use `queens compare` to try several",
        ),
        (
            "solve 8 --engine csp --restarts always",
            2,
            "csp supports luby",
        ),
        (
            "count 8 --sideways 5",
            2,
            "hill-climbing for these flags, and that engine cannot count",
        ),
        ("solve 101 --inference arc", 2, "supports up to 100 rows"),
        (
            "solve 5 --rules kings --engine csp",
            2,
            "one piece in each row; use the engine groups",
        ),
        (
            "solve 8 --engine mrv --value middle",
            0,
            "mrv ignores --value",
        ),
        ("solve 8 --engine csp --seed 1", 0, "--seed has no effect"),
        (
            "compare 4 --engine dlx --inference arc",
            0,
            "ignores --inference",
        ),
        ("solve 3 --engine hill-climbing --stats", 3, " placements, "),
        (
            "count 30 --engine mac --stats --timeout 50ms",
            3,
            "time ran out",
        ),
    ] {
        dir.run(&format!("queens {line}")).expect(code).says(words);
    }
}

#[test]
fn the_named_settings_keep_their_kinds_of_event() {
    let dir = TestDir::new();
    for (engine, inference) in [
        ("forward-checking", "strike"),
        ("mrv", "strike"),
        ("mac", "revise"),
    ] {
        let kinds = each(
            &dir.json(&format!("queens trace 6 --engine {engine}"))["events"],
            "kind",
        );
        let kinds = kinds
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|kind| kind.as_str());
        let expected = [
            "choose", "dead-end", "place", "remove", "solution", inference,
        ];
        assert!(
            kinds.unique().sorted().eq(expected.into_iter().sorted()),
            "{engine}"
        );
    }
}
