//! Sweeps over seeds and families: their figures, their shards, and how they resume.

use serde_json::{Value, json};

use crate::support::{TestDir, each, in_repository};

const SWEEP: &str = "queens compare 6..12:2 --goal first --engine dlx,cdcl --seed 1..10 --runs 1";

fn rows_of(comparison: &Value) -> [Value; 4] {
    ["problem", "contender", "seed", "count"].map(|field| each(&comparison["results"], field))
}

#[test]
fn shards_and_jobs_give_each_row_once() {
    let dir = TestDir::new();
    let whole = dir.json(SWEEP);
    assert_eq!(whole["results"].as_array().unwrap().len(), 80);
    (1..=3).for_each(|part| {
        drop(dir.out(&format!(
            "{SWEEP} --shard {part}/3 --jobs {part} --output m{part}.json"
        )))
    });
    let joined = dir.json("queens report m3.json m1.json m2.json");
    assert_eq!(
        (rows_of(&joined), &joined["missing_shards"]),
        (rows_of(&whole), &json!([]))
    );
    dir.run("queens report m1.json m3.json")
        .says("missing from this comparison: 2/3")
        .says("--jobs 3");

    dir.write("again.json", dir.read("m1.json"));
    let twice = dir.json("queens report m1.json m2.json m3.json again.json");
    assert_eq!(
        each(&twice["summary"], "contender"),
        json!(["dlx (m1)", "cdcl (m1)", "dlx (again)", "cdcl (again)"])
    );
    dir.out("queens compare 5 --engine dlx --runs 1 --shard 2/2");
}

#[test]
fn parts_made_by_hand_are_joined_too() {
    let dir = TestDir::new();
    [5, 6].iter().for_each(|n| {
        drop(dir.out(&format!(
            "queens compare {n} --engine auto --runs 1 --output m{n}.json"
        )))
    });
    assert_eq!(
        each(
            &dir.json("queens report m5.json m6.json")["summary"],
            "contender"
        ),
        json!(["auto"])
    );
}

#[cfg(unix)]
#[test]
fn a_sweep_that_is_killed_again_and_again_runs_each_row_once() {
    use nix::sys::signal::Signal::{SIGINT, SIGKILL};
    let dir = TestDir::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let command = format!("{SWEEP} --resume --output run.json");
    let mut seen = Vec::new();
    for signal in [SIGKILL, SIGINT, SIGKILL, SIGKILL, SIGINT, SIGKILL] {
        let child = dir.spawn(&command);
        std::thread::sleep(std::time::Duration::from_millis(rng.u64(10..250)));
        crate::support::stop_with(child, signal);
        if dir.path("run.json.partial").exists() {
            seen.extend(
                dir.json("queens report run.json.partial")["results"]
                    .as_array()
                    .unwrap()
                    .clone(),
            );
        }
    }
    dir.out(&command);
    let resumed = dir.json("queens report run.json");
    assert_eq!(rows_of(&resumed), rows_of(&dir.json(SWEEP)));
    let samples = each(&resumed["results"], "samples");
    for row in seen.iter().filter(|row| row["samples"] != json!([])) {
        let is_same = |kept: &Value| {
            (kept[0].as_f64().unwrap() / row["samples"][0].as_f64().unwrap() - 1.0).abs() < 1e-12
        };
        assert!(
            samples.as_array().unwrap().iter().any(is_same),
            "{row} was run again"
        );
    }
    assert!(!dir.path("run.json.partial").exists());
}

#[test]
fn resuming_adds_rows_and_never_drops_or_mixes_any() {
    let dir = TestDir::new();
    dir.out("queens compare 4..5 -e dlx -r 1 -o run.json");
    let saved = dir.read("run.json");
    for other in [
        "4 -e dlx -r 1",
        "4..5 -e sat -r 1",
        "4..5 -e dlx -r 2",
        "4..5 -e dlx -r 1 --timeout 1m",
    ] {
        dir.run(&format!("queens compare {other} -o run.json --resume"))
            .expect(2)
            .says("cannot resume");
        assert_eq!(dir.read("run.json"), saved);
    }
    dir.run("queens compare 4..6 -e dlx -r 1 -o run.json --resume")
        .expect(0)
        .says("resuming from 2 rows");
    assert_eq!(
        each(&dir.json("queens report run.json")["results"], "count"),
        json!([2, 10, 4])
    );
    dir.run("queens compare 4 --resume")
        .expect(2)
        .says("--output");
}

#[test]
fn a_run_without_an_answer_costs_twice_its_limit_in_par2() {
    let dir = TestDir::new();
    dir.out("queens compare 5 6 -e dlx --seed 1,2 --solver no-such-solver --timeout 3s -r 1 -o run.json");
    let comparison = dir.json("queens report run.json");
    assert_eq!(
        comparison["summary"][1],
        json!({"contender": "no-such-solver", "decided": 0, "undecided": 4, "par2_seconds": 6.0, "par2_low": null, "par2_high": null})
    );
    assert_eq!(
        comparison["virtual_best"]["par2_seconds"],
        comparison["summary"][0]["par2_seconds"]
    );
    dir.run("queens report run.json").says("0/4");
    dir.run("queens report run.json --only summary")
        .says("6.00 s")
        .says("virtual best");
}

#[test]
fn labels_say_what_sets_a_row_apart() {
    let dir = TestDir::new();
    dir.out("queens compare 11 12 -e simd,halves,auto,sat-cubes --rows-only --no-symmetry -r 1 --timeout 2m -o run.json");
    let rows = &dir.json("queens report run.json")["results"];
    assert_eq!(
        each(rows, "count"),
        json!([2680, null, 2680, 2680, 14200, null, 14200, 14200])
    );
    assert!(
        rows.as_array()
            .unwrap()
            .iter()
            .all(|row| row["uses"]["symmetry"] == false || row["count"].is_null())
    );
    for format in ["table", "markdown", "csv", "json", "latex", "svg", "html"] {
        dir.run(&format!("queens report run.json -f {format}"))
            .says("(rows only) (no symmetry)");
    }
}

#[test]
fn a_family_shows_its_phase_transition() {
    let dir = TestDir::new();
    dir.out("queens generate diagonals 8 --count 8 --seed 1..6 --output set/");
    let table = dir
        .run("queens compare set/ --diagonals 0..8:4 -g first -e dlx,first-fail -r 1 -o run.html");
    table.says("Phase transition").says("6/6");
    let page = dir.read("run.html");
    for title in [
        "Share of solvable instances against diagonals",
        "Time against diagonals",
        "One contender against another",
    ] {
        assert!(page.find("<h2>Summary") < page.find(title), "{title}");
    }
    assert!(page.contains("class=\"fastest\"") && page.contains("verdict good"));
}

#[test]
fn the_page_claims_nothing_that_was_not_checked() {
    let dir = TestDir::new();
    let page = dir.out("queens compare 25 -e recursive,dlx --timeout 10ms -f html");
    assert!(page.contains("verdict open") && page.contains("class=\"unanswered\""));
    assert!(
        !dir.out("queens compare 8 -g first -e dlx,sat -r 1 -f html")
            .contains("published")
    );
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_job_array_runs_a_sweep() {
    let dir = TestDir::new();
    let script = in_repository("cluster/slurm-count.sh");
    dir.out(&format!(
        "env SBATCH_EXPORT=NONE '{}' run 2 {}",
        script.display(),
        SWEEP.strip_prefix("queens ").unwrap()
    ));
    // The test of counting shares the cluster, and may hold it for minutes.
    let has_ended = (0..900).any(|_| {
        std::thread::sleep(std::time::Duration::from_secs(1));
        dir.path("run/report.html").exists()
    });
    assert!(has_ended);
    assert_eq!(
        rows_of(&dir.json("queens report run/report.json")),
        rows_of(&dir.json(SWEEP))
    );
}
