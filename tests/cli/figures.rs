//! A figure rests only on runs that were made, and says what it leaves out.

use serde_json::{Value, json};

use crate::support::{TestDir, each};

/// A row with a limit of 10 s. It is solvable if it is complete.
fn row(problem: &str, engine: &str, status: &str, seconds: f64) -> Value {
    json!({
        "problem": problem, "n": 8, "engine": engine, "goal": "first", "threads": 1, "status": status,
        "count": (status == "complete").then_some(1), "seconds": seconds, "timeout_seconds": 10.0,
    })
}

fn with(mut row: Value, fields: Value) -> Value {
    let fields = fields.as_object().unwrap().clone();
    row.as_object_mut().unwrap().extend(fields);
    row
}

fn saved(rows: impl IntoIterator<Item = Value>) -> TestDir {
    let dir = TestDir::new();
    let rows = Vec::from_iter(rows);
    let comparison = json!({ "schema": 1, "environment": {}, "agree": true, "results": rows });
    dir.write("run.json", comparison.to_string());
    dir
}

/// One column of a table, as CSV has it.
fn column(dir: &TestDir, flags: &str, name: &str) -> Vec<String> {
    let text = dir.out(&format!("queens report run.json -f csv --only {flags}"));
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let place = reader.headers().unwrap().iter().position(|own| own == name);
    let place = place.unwrap_or_else(|| panic!("no {name} in {text}"));
    let cells = reader.records().map(|row| row.unwrap()[place].to_owned());
    cells.collect()
}

#[test]
fn a_first_solution_is_tried_at_every_size() {
    let line = "queens compare 30..31 -g first -e recursive --timeout 20ms -r 1";
    let statuses = each(&TestDir::new().json(line)["results"], "status");
    assert_eq!(statuses, json!(["timeout", "timeout"]));
}

#[test]
fn only_par2_charges_for_giving_up() {
    let rows = [("gave-up", 0.25), ("complete", 0.5), ("gave-up", 0.25)];
    let dir = saved((1..).zip(rows).map(|(seed, (status, seconds))| {
        let row = row("8", "hill-climbing", status, seconds);
        with(row, json!({ "seed": seed }))
    }));
    assert_eq!(column(&dir, "summary", "PAR-2"), ["13.5"]);
    assert_eq!(column(&dir, "summary", "time spent"), ["1.0"]);
    assert_eq!(column(&dir, "summary", "gave up"), ["2"]);
    assert_eq!(column(&dir, "seeds", "median"), ["0.5"]);
    dir.run("queens report run.json -f svg --only size-plot")
        .says("gave up in 2 of 3 runs");
}

#[test]
fn a_timeout_makes_only_what_it_bears_on_a_lower_bound() {
    let rows = [("complete", 1.0), ("complete", 4.0), ("timeout", 10.0)];
    let rows = (1..).zip(rows);
    let dir = saved(rows.map(|(at, (status, time))| row(&format!("p{at}"), "dlx", status, time)));
    let figures = ["mean", "median", "maximum"].map(|name| column(&dir, "effort", name).concat());
    assert_eq!(figures, [">=5.0", "4.0", ">=10.0"]);
}

#[test]
fn contenders_are_ranked_on_common_instances_and_limits() {
    let shorter = json!({ "timeout_seconds": 2.0 });
    let dir = saved([
        row("easy", "dlx", "complete", 1.0),
        with(row("easy", "sat", "complete", 0.5), shorter.clone()),
        row("hard", "dlx", "complete", 3.0),
        with(row("hard", "sat", "timeout", 2.0), shorter),
        row("only one", "dlx", "timeout", 10.0),
    ]);
    let comparison = dir.json("queens report run.json");
    let scores = each(&comparison["summary"], "par2_seconds");
    assert_eq!(scores, json!([2.5, 2.25]));
    assert_eq!(comparison["virtual_best"]["par2_seconds"], 2.25);
    let ranked = column(&dir, "summary", "engine");
    assert_eq!(ranked, ["sat", "dlx", "virtual best"]);
    dir.run("queens report run.json -f md")
        .says("the 2 of 3 instances that every contender ran")
        .says("the shortest limit is applied");
}

/// A row for the board of size `n`.
fn sized(n: usize, engine: &str, status: &str, seconds: f64) -> Value {
    with(
        row(&n.to_string(), engine, status, seconds),
        json!({ "n": n }),
    )
}

#[test]
fn a_contender_gains_nothing_by_timing_out_early() {
    let skipped = json!({ "seconds": null, "reason": "it timed out at n = 5" });
    let dir = saved([
        sized(4, "dlx", "complete", 1.0),
        sized(4, "sat", "complete", 0.5),
        sized(5, "dlx", "timeout", 10.0),
        sized(5, "sat", "timeout", 10.0),
        sized(6, "dlx", "complete", 3.0),
        with(sized(6, "sat", "skipped", 0.0), skipped),
    ]);
    let summary = &dir.json("queens report run.json")["summary"];
    assert_eq!(each(summary, "par2_seconds"), json!([8.0, 13.5]));
    dir.run("queens report run.json --only summary -f md")
        .says("covers n = 4 to 6")
        .says("counts as a timeout");
}

#[test]
fn each_size_is_a_win_or_a_loss_of_its_own() {
    let rows = (10..30).flat_map(|n| {
        [
            sized(n, "mrv", "complete", if n < 27 { 1.0 } else { 3.0 }),
            sized(n, "cdcl", "complete", 2.0),
        ]
    });
    let dir = saved(rows);
    let score = ["engine", "wins", "losses"].map(|name| column(&dir, "pair", name).concat());
    assert_eq!(score, ["mrv", "17", "3"]);
}

#[test]
fn growth_is_given_over_the_same_sizes_for_every_contender_that_ran_them() {
    // Both take n! microseconds, so the one that reaches larger sizes would seem to grow faster.
    let seconds = |n: usize| (1..=n).product::<usize>() as f64 / 1e6;
    let rows = |engine, last| (4..=last).map(move |n| sized(n, engine, "complete", seconds(n)));
    let dir = saved(rows("dlx", 6).chain(rows("simd", 9)));
    assert_eq!(column(&dir, "growth", "engine"), ["dlx", "simd", "simd"]);
    assert_eq!(
        column(&dir, "growth", "measured from"),
        ["n = 4 to 6", "n = 4 to 6", "n = 7 to 9"]
    );
}

#[test]
fn means_cover_the_same_problems_for_every_contender() {
    let dir = saved([
        row("easy", "dlx", "complete", 1.0),
        row("easy", "annealing", "complete", 2.0),
        row("hard", "dlx", "complete", 5.0),
        row("hard", "annealing", "gave-up", 6.0),
        row("only one", "dlx", "complete", 9.0),
    ]);
    assert_eq!(column(&dir, "effort", "mean"), ["3.0", ">=4.0"]);
    dir.run("queens report run.json --only sizes")
        .says("3.00 s")
        .says(">=4.00 s");
}

#[test]
fn identical_formulas_are_not_ranked() {
    // No group of the knights' rules has more than two squares, so every encoding writes the same
    // clauses.
    let dir = TestDir::new();
    let flags =
        "--engine sat --encoding pairwise,commander --runs 1 --timeout 5m --output run.json";
    dir.run(&format!("queens compare 3..4 --rules knights {flags}"))
        .says("have identical formulas on n = 3 to 4");
    let summary = &dir.json("queens report run.json")["summary"];
    assert_eq!(summary[0]["par2_seconds"], summary[1]["par2_seconds"]);
    assert_eq!(column(&dir, "pair", "ties"), ["2"]);
    let table = dir.out("queens report run.json");
    assert_eq!(table.matches("1.00x").count(), 4, "{table}");

    assert!(
        !dir.out(&format!("queens compare 8 {flags}"))
            .contains("identical")
    );
}

/// The interval is that of SciPy's `binomtest(8, 30)` below, and of 30 of 30 above.
#[test]
fn undecided_instances_widen_the_share() {
    let dir = saved((0..60).map(|at| {
        let status = if at < 38 { "complete" } else { "timeout" };
        let puzzle = json!({ "queens": 0, "blocks": 10 + at / 30, "diagonals": 0 });
        let row = row(&format!("p{at}"), "dlx", status, 1.0);
        with(row, json!({ "puzzle": puzzle }))
    }));
    let level = &dir.json("queens report run.json")["transition"][1];
    let counts = ["count", "solvable", "unsolvable", "undecided"].map(|name| &level[name]);
    assert_eq!(counts, [11, 8, 0, 22]);
    assert!((level["share_low"].as_f64().unwrap() - 0.122_795).abs() < 1e-5);
    assert_eq!(level["share_high"], 1.0);
    dir.run("queens report run.json -f svg --only share-plot")
        .says("8 of 30, and 22 undecided")
        .says("<polygon");
}

/// For the times 1 to 101, SciPy's percentile `bootstrap` gives 45.3 to 56.7 for the mean, and 41
/// to 61 for the median.
#[test]
fn intervals_are_those_of_the_bootstrap_and_the_same_each_time() {
    let dir = saved((1..=101).flat_map(|at| {
        [("dlx", 1.0), ("sat", if at <= 40 { 0.5 } else { 4.0 })].map(|(engine, factor)| {
            let row = row(&format!("p{at}"), engine, "complete", factor * at as f64);
            with(row, json!({ "timeout_seconds": 1000.0 }))
        })
    }));
    let number = |table, name| column(&dir, table, name)[0].parse::<f64>().unwrap();
    for (table, name, expected, tolerance) in [
        ("summary", "95% interval low", 45.3, 0.6),
        ("summary", "95% interval high", 56.7, 0.6),
        ("effort", "95% interval low", 41.0, 1.5),
        ("effort", "95% interval high", 61.0, 1.5),
        ("pair", "wins", 61.0, 0.1),
        // That of `binomtest(61, 101)`.
        ("pair", "p", 0.046_044, 1e-5),
        ("pair", "factor", f64::exp2(82.0 / 101.0), 1e-9),
    ] {
        let value = number(table, name);
        assert!((value - expected).abs() < tolerance, "{name}: {value}");
    }
    let text = dir.out("queens report run.json");
    assert_eq!(text, dir.out("queens report run.json"));
    assert!(text.starts_with("Totals") && text.lines().count() < 40);
}

#[test]
fn sizes_are_no_sample_and_get_no_interval() {
    let comparison = TestDir::new().json("queens compare 4..9 -e bitmask -r 1");
    assert_eq!(comparison["summary"][0]["par2_low"], Value::Null);
}

#[test]
fn a_busy_machine_is_named() {
    let report = |cpu: f64| {
        let row = row("8", "dlx", "complete", 0.7);
        saved([with(row, json!({ "cpu_seconds": cpu }))])
            .out("queens report run.json --measure cpu")
    };
    assert!(report(0.1).contains("7.0 times as long") && !report(0.69).contains("busy"));
}

#[test]
fn a_report_ends_with_what_was_checked() {
    let ends = |flags: &str, ending: &str| {
        let report = TestDir::new().out(&format!("queens compare 6 -r 1 {flags}"));
        let unwrapped = report.replace("\n  ", " ");
        assert!(unwrapped.trim_end().ends_with(ending), "{report}");
    };
    ends(
        "-e dlx,sat --solver no-such-solver",
        "But no-such-solver failed.",
    );
    ends(
        "-e dlx -g first",
        "\ndlx answered in 1 of 1 run. Add a second engine for a cross-check.",
    );
}

#[test]
fn a_summary_names_who_has_a_lead() {
    let dir = TestDir::new();
    let summary =
        |flags: &str| dir.out(&format!("queens compare 6..7 -r 1 --only summary {flags}"));
    assert!(summary("-e dlx,sat-cubes").contains("equal terms: sat-cubes uses symmetry."));
    assert!(!summary("-e dlx,sat-cubes --no-symmetry").contains("equal terms"));
    assert!(!summary("-e sat-cubes").contains("equal terms"));
}

#[test]
fn a_range_of_diagonals_may_go_past_a_file() {
    let dir = TestDir::new();
    dir.out("queens generate diagonals 8 --count 6 --output d.param");
    let ran = dir.run("queens compare d.param --diagonals 5..7 -e dlx -r 1 -f json");
    let rows = &ran.expect(0).says("lists only 6 diagonals").json()["results"];
    assert_eq!(each(rows, "diagonals"), json!([5, 6]));
}

#[test]
fn effort_is_a_measure_and_one_part_can_be_had_alone() {
    let dir = TestDir::new();
    dir.out("queens compare 4 8 -g first -e recursive,dlx,sat -r 1 --stats -o run.json");
    let chosen = "sizes --measure placements --contender recursive";
    assert_eq!(column(&dir, chosen, "n = 8"), ["113.0"]);
    dir.run("queens report run.json --list").says("size-plot");
    for (flags, cause) in [
        ("--only transition", "choose from results"),
        ("--only size-plot", "is a plot"),
        ("--measure failures", "no row has the measure"),
        ("--contender cdcl", "choose from recursive, dlx, sat"),
    ] {
        let ran = dir.run(&format!("queens report run.json {flags}"));
        ran.expect(2).says(cause);
    }
}

#[test]
fn a_shuffled_export_is_the_same_formula() {
    let dir = TestDir::new();
    for flags in ["--encoding sequential", "--model order", "--queen 1,2"] {
        let export = |seed| dir.out(&format!("queens export 6 {flags} --shuffle {seed}"));
        assert!(export(1) == export(1) && export(1) != export(2));
        dir.write("q.cnf", export(1));
        let puzzle = if flags.contains("queen") { flags } else { "" };
        dir.out(&format!("queens check q.cnf {puzzle}"));
    }
}
