use regex::Regex;
use serde_json::json;

use crate::support::{TestDir, each};

#[test]
fn the_default_table_fits_and_agrees() {
    let ran = TestDir::new().run("queens compare --runs 1").expect(0);
    assert!(
        ran.err.is_empty() && ran.out.lines().all(|line| line.chars().count() <= 100),
        "{ran:#?}"
    );
    // A time can be 724 too, so a count is known by its column.
    let row = Regex::new(r"(?m)^(?:10)? +([a-z-]+) +724 ").unwrap();
    let engines = row.captures_iter(&ran.out).map(|row| row[1].to_owned());
    assert_eq!(
        Vec::from_iter(engines),
        ["recursive", "bitmask", "simd", "sat", "sat-cubes"],
        "{}",
        ran.out
    );
    assert!(
        ran.out
            .ends_with("All engines agree with each other and with the published counts.\n")
    );
}

#[test]
fn every_engine_and_encoding_fits_too() {
    let table = TestDir::new()
        .out("queens compare 6 --engine all --encoding all --stats --threads 2 --runs 1");
    assert!(
        table.lines().all(|line| line.chars().count() <= 100),
        "{table}"
    );
    assert!(
        ["sat-cubes/bimander", "auxiliary", "placements", "SVT"]
            .iter()
            .all(|word| table.contains(word)),
        "{table}"
    );
}

#[test]
fn models_and_families_become_rows() {
    let dir = TestDir::new();
    let rows = &dir.json(
        "queens compare 6 --model all --encoding pairwise,binary --engine dpll --stats --runs 1",
    )["results"];
    assert_eq!(
        each(rows, "model"),
        json!([
            "direct", "direct", "support", "support", "order", "log", "channel", "channel"
        ])
    );
    assert!(
        rows[4]["encoding"].is_null()
            && rows[2]["counters"]["conflicts"].as_u64()
                < rows[5]["counters"]["conflicts"].as_u64()
    );
    let rows = &dir.json("queens compare 6 --engine solvers --runs 1")["results"];
    assert_eq!(
        each(rows, "engine"),
        json!(["dpll", "cdcl", "sat", "sat-cubes"])
    );
}

#[test]
fn a_row_has_its_samples_counters_and_sizes() {
    let comparison = TestDir::new().json(
        "queens compare 8 --engine recursive,sat,min-conflicts --goal first --runs 3 --stats",
    );
    let rows = &comparison["results"];
    assert_eq!(
        (each(rows, "count"), each(rows, "clauses")),
        (json!([1, 1, 1]), json!([null, 744, null]))
    );
    assert_eq!(
        rows[0]["counters"],
        json!({ "placements": 113, "backtracks": 105, "checks": 876, "calls": 114, "steps": null, "decisions": null, "propagations": null, "conflicts": null, "learned": null, "restarts": null, "nodes": null, "failures": null, "states": null, "widest_layer": null })
    );
    let samples = rows[1]["samples"].as_array().unwrap();
    assert!(samples.len() == 3 && samples.contains(&rows[1]["seconds"]));
    assert_eq!(rows[0]["peak_bytes"].as_u64().is_some(), cfg!(unix));
}

#[test]
fn a_timeout_is_a_lower_bound_and_skips_the_rest_of_the_range() {
    let ran = TestDir::new()
        .run("queens compare 15..16 4 --engine sat,min-conflicts --timeout 1s --runs 1 --format json")
        .expect(0);
    let rows = &ran.json()["results"];
    assert_eq!(
        each(rows, "status"),
        json!([
            "timeout",
            "unsupported",
            "skipped",
            "unsupported",
            "complete",
            "unsupported"
        ])
    );
    assert!((1..2_279_184).contains(&rows[0]["count"].as_u64().unwrap()));
}

#[test]
fn a_folder_gives_a_row_for_a_bad_file_and_a_summary() {
    let dir = TestDir::new();
    dir.write("set/p10.param", "n = 4\ninit = [[0,0]]");
    dir.write("set/p2.txt", ".Q..\n....\n....\n....");
    dir.write("set/p3.param", "letting n = four");
    dir.write("set/._p2.txt", "\0\x05\x16");
    dir.run("queens compare set --goal first --engine dlx --runs 1 --output set.json")
        .expect(0)
        .says("Totals")
        .says("p3.param: line 1");
    let rows = &dir.json("queens report set.json")["results"];
    assert_eq!(
        (each(rows, "status"), each(rows, "count")),
        (
            json!(["complete", "failed", "complete"]),
            json!([1, null, 0])
        )
    );
    assert!(!dir.path("set.json.partial").exists());
    dir.run("queens compare set/p3.param").expect(2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_stopped_sweep_keeps_its_rows_and_the_old_file_and_leaves_no_process() {
    use crate::support::{processes, stop_with, wait_until};

    for signal in [nix::sys::signal::SIGINT, nix::sys::signal::SIGKILL] {
        let dir = TestDir::new();
        dir.write("run.json", "old");
        let child = dir.spawn("queens compare 6 20 --engine sat --timeout 1h --output run.json");
        wait_until(|| dir.path("run.json.partial").exists());
        let ran = stop_with(child, signal);
        wait_until(|| processes(&dir).is_empty());
        assert_eq!(dir.read("run.json"), "old");
        assert_eq!(
            dir.json("queens report run.json.partial")["results"][0]["count"],
            4
        );
        if signal == nix::sys::signal::SIGINT {
            ran.expect(130).says("stopped early");
        }
    }
}
