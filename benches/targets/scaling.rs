//! How cost grows with the input, and how it compares with that of another build.

use itertools::Itertools;

use crate::harness::{baseline, measured, median, queens, timed};

/// A name, a command in which FILE stands for the input, its exit code, and an input of about so
/// many lines.
type Reader = (&'static str, &'static str, i32, fn(usize) -> String);

const READERS: [Reader; 8] = [
    ("CSPLib", "export FILE --format minizinc", 0, |lines| {
        format!(
            "n = 10000\nblocks = [{}]",
            (0..lines)
                .map(|index| format!("[{},{}]", index / 9000 + 1, index % 9000 + 1))
                .format(",\n")
        )
    }),
    ("drawn board", "export FILE --format minizinc", 0, |lines| {
        (". ".repeat((10 * lines).isqrt()) + "\n").repeat((10 * lines).isqrt())
    }),
    ("placements", "verify 8 FILE", 0, |lines| {
        "1 5 8 6 3 7 2 4\n".repeat(lines)
    }),
    ("drawn placements", "verify 4 FILE", 0, |lines| {
        ".Q..\n...Q\nQ...\n..Q.\n\n".repeat(lines / 10)
    }),
    ("DIMACS", "decode - --cnf FILE", 1, |lines| {
        "-1 -2 0\n".repeat(lines)
    }),
    ("solver output", "decode FILE --size 4", 0, |lines| {
        "v 2 8 9 15 0\n".repeat(lines)
    }),
    ("map", "decode - --map FILE", 1, |lines| {
        (0..lines / 2)
            .map(|index| format!("{} {} {}\n", index / 1000 + 1, index % 1000 + 1, index + 1))
            .collect()
    }),
    ("saved comparison", "report FILE --format csv", 0, |lines| {
        let row = |index| {
            format!(
                r#"{{"problem":"p{index}","n":8,"engine":"dlx","goal":"count","threads":1,"status":"complete","count":92}}"#
            )
        };
        format!(
            r#"{{"schema":1,"environment":{{}},"agree":true,"results":[{}]}}"#,
            (0..lines / 20).map(row).format(",\n")
        )
    }),
];

fn show(name: &str, [(short, small), (long, large)]: [(f64, f64); 2]) {
    println!(
        "{name:17} {short:6.3} s {small:4.0} MB, then {long:6.3} s {large:4.0} MB: {:4.1}x the time, {:4.1}x the memory",
        long / short,
        large / small
    );
}

fn cost(arguments: &str, expected: i32) -> (f64, f64) {
    let runs = (0..3).map(|_| measured(&queens(arguments))).collect_vec();
    assert_eq!(runs[0].2, expected, "{arguments}");
    (median(runs.iter().map(|run| run.0).collect()), runs[0].1)
}

pub fn scaling() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = |name: &str| format!("'{}'", folder.path().join(name).display());
    std::fs::write(folder.path().join("unsat"), "s UNSATISFIABLE").expect("a file");
    println!("Each input, and then ten times as much of it.");
    for (name, command, code, input) in READERS {
        let costs = [200_000, 2_000_000].map(|lines| {
            std::fs::write(folder.path().join("input"), input(lines)).expect("a file");
            cost(
                &command
                    .replace("FILE", &path("input"))
                    .replace(" - ", &format!(" {} ", path("unsat"))),
                code,
            )
        });
        show(name, costs);
    }
    show(
        "saved sweep",
        [1_000, 10_000].map(|sizes| {
            cost(
                &format!(
                    "compare 30..{} --timeout 0.05s -r 1 -o {}",
                    29 + sizes,
                    path("sweep.json")
                ),
                0,
            )
        }),
    );
}

/// What a row costs beyond its engine, in a sweep of 10,000 trivial rows.
pub fn sweep() {
    let folder = tempfile::tempdir().expect("a folder");
    let set = folder.path().join("set");
    std::fs::create_dir(&set).expect("a folder");
    for number in 0..2_500 {
        std::fs::write(
            set.join(format!("{number}.param")),
            format!("letting n = {}", 4 + number % 2),
        )
        .expect("a file");
    }
    let sweep = format!(
        "compare '{}' -e recursive,bitmask,dlx,first-fail -r 1",
        set.display()
    );
    let saved = format!(
        "{sweep} -o '{}'",
        folder.path().join("sweep.json").display()
    );
    let commands = [("unsaved", queens(&sweep)), ("saved", queens(&saved))];
    let costs = commands.map(|(name, command)| (name, measured(&command)));
    for (name, (seconds, megabytes, code)) in costs {
        assert_eq!(code, 0);
        println!(
            "{name}: {:.2} ms a row, {:.2} times the first, {megabytes:.0} MB",
            seconds / 10.0,
            seconds / costs[0].1.0
        );
    }
}

/// 100,000 rows: five contenders on 20,000 instances across a transition.
pub fn report() {
    let folder = tempfile::tempdir().expect("a folder");
    let mut rng = fastrand::Rng::with_seed(1);
    let mut rows = Vec::new();
    for instance in 0..20_000 {
        let blocks = instance % 20;
        let count = u8::from(rng.usize(..20) > instance % 20);
        for engine in ["dlx", "sat", "cdcl", "mrv", "first-fail"] {
            rows.push(serde_json::json!({
                "problem": format!("p{instance}"), "n": 20, "engine": engine, "goal": "first", "threads": 1,
                "status": "complete", "count": count, "seconds": rng.f64(), "timeout_seconds": 10,
                "puzzle": { "queens": 0, "blocks": blocks, "diagonals": 0 },
            }));
        }
    }
    let file = folder.path().join("run.json");
    let comparison =
        serde_json::json!({ "schema": 1, "environment": {}, "agree": true, "results": rows });
    std::fs::write(&file, comparison.to_string()).expect("a file");
    for format in ["table", "json", "csv", "latex", "svg", "html"] {
        side_by_side(&format!("report {file:?} -f {format}"), 3);
    }
}

/// The commands of the other benchmarks, in short, by this build and by another in turn.
pub fn against_baseline() {
    let commands = [
        "count 14 -t 1 -e bitmask",
        "count 16 -t 1 -e simd",
        "count 17 -t 1 -e halves",
        "count 17 -t 2",
        "count 18 -t 1 --shard 1/4",
        "count 20 -t 1 --shard 1/4",
        "count 22 -t 1 --shard 1/128",
        "count 11 -t 1 -e sat",
        "count 13 -t 1 -e sat-cubes",
        "solve 100 -t 1 -e sat --encoding product",
        "count 11 -t 1 -e dpll",
        "count 9 -t 1 -e cdcl",
        "count 12 -t 1 -e dlx",
        "count 13 -t 1 -e first-fail",
        "count 12 -t 1 -e recursive",
        "count 12 -t 1 -e forward-checking",
        "solve 13 -t 1 --all -f lines",
        "solve 1000000 -e min-conflicts",
        "solve 10000000 -e construction",
        "export 150",
    ];
    for arguments in commands {
        side_by_side(arguments, 5);
    }
}

fn side_by_side(arguments: &str, rounds: usize) {
    let mut own = queens(arguments);
    let mut other = baseline(arguments).expect("QUEENS_BASELINE");
    let is_count = arguments.starts_with("count");
    assert!(
        !is_count || timed(&mut own).1 == timed(&mut other).1,
        "{arguments}"
    );
    let seconds = |command| {
        let (seconds, _, code) = measured(command);
        assert_eq!(code, 0, "{arguments}");
        seconds
    };
    let (own, other): (Vec<f64>, Vec<f64>) = (0..rounds)
        .map(|_| (seconds(&own), seconds(&other)))
        .unzip();
    let own = median(own);
    let other = median(other);
    println!(
        "{arguments:42} {own:6.3} s against {other:6.3} s: {:.2}x",
        own / other
    );
}
