//! The other rules, beside their peers.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{
    compare, json, measured, median, number, on, program, queens, shared, timed, vector_backends,
};

/// The three-mask search with no symmetry. `near` and `far` are the knight's moves into the next
/// two rows.
fn scalar<const WRAPS: bool>(n: u32, [above, falling, rising, near, far]: [u32; 5]) -> u64 {
    let all = (1 << n) - 1;
    let mut safe = all & !(above | falling | rising | near);
    let mut count = u64::from(above == all);
    while safe != 0 {
        let bit = safe & safe.wrapping_neg();
        safe ^= bit;
        let (falling, rising) = (falling | bit, rising | bit);
        let next = if WRAPS {
            [
                above | bit,
                (falling << 1 | falling >> (n - 1)) & all,
                rising >> 1 | (rising & 1) << (n - 1),
                0,
                0,
            ]
        } else {
            [
                above | bit,
                falling << 1,
                rising >> 1,
                far | bit << 2 | bit >> 2,
                bit << 1 | bit >> 1,
            ]
        };
        count += scalar::<WRAPS>(n, next);
    }
    count
}

pub fn classic() {
    type Counter = fn(u32, [u32; 5]) -> u64;
    for (rules, n, counter) in [
        ("torus", 19, scalar::<true> as Counter),
        ("superqueens", 18, scalar::<false>),
    ] {
        let started = Instant::now();
        let count = counter(std::hint::black_box(n), [0; 5]);
        let theirs = started.elapsed().as_secs_f64();
        for backend in vector_backends() {
            let run = |_| {
                let (seconds, output) = timed(&mut on(
                    backend,
                    queens(&format!("count {n} --rules {rules} --threads 1")),
                ));
                assert_eq!(output.trim(), count.to_string());
                seconds
            };
            let ours = median((0..5).map(run).collect());
            println!(
                "{rules} {n}: scalar {theirs:.1} s, {backend} {ours:.3} s, {:.0}x",
                theirs / ours
            );
        }
    }
}

/// The seconds, and the number of queens.
fn dominate(n: usize, threads: usize) -> (f64, f64) {
    let started = Instant::now();
    let result = json(&mut queens(&format!(
        "solve {n} --rules domination --threads {threads}"
    )));
    assert_eq!(result["status"], "complete");
    (started.elapsed().as_secs_f64(), number(&result, "pieces"))
}

/// Its seconds, unless it takes longer than this.
fn within(limit: f64, command: &mut Command) -> Option<f64> {
    let started = Instant::now();
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("a program");
    while started.elapsed().as_secs_f64() < limit {
        if let Some(status) = child.try_wait().expect("a status") {
            assert!(status.success(), "{command:?}");
            return Some(started.elapsed().as_secs_f64());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().and_then(|()| child.wait()).expect("an end");
    None
}

pub fn domination() {
    let unidom = std::env::var("QUEENS_UNIDOM").expect("QUEENS_UNIDOM names the program");
    for n in [14, 15] {
        let (ours, _) = dominate(n, 1);
        let limit = (15.0 * ours).max(120.0);
        match within(
            limit,
            &mut program(&format!("{unidom} -I queen -n {n} -S MDD")),
        ) {
            Some(theirs) => println!(
                "n = {n}: Unidom {theirs:.1} s, ours {ours:.2} s, {:.0}x",
                theirs / ours
            ),
            None => println!(
                "n = {n}: Unidom stopped at {limit:.0} s, ours {ours:.2} s, over {:.0}x",
                limit / ours
            ),
        }
    }
    for n in 4..=26 {
        let (seconds, pieces) = dominate(n, 2);
        println!("n = {n}, two threads: {pieces} queens in {seconds:.2} s");
    }
    let (_, megabytes, _) = measured(&queens("solve 24 --rules domination --threads 2"));
    println!("n = 24, two threads: {megabytes:.0} MB");
}

pub fn one_star() {
    let folder = shared().join("regions/one-star");
    let rows = compare(&format!(
        "{folder:?} --engine auto --solver 'clasp {{opb}}' --runs 3"
    ));
    let [ours, clasp] = [0, 1].map(|first| {
        rows.iter()
            .skip(first)
            .step_by(2)
            .map(|row| number(row, "seconds"))
            .sum::<f64>()
    });
    println!(
        "{} puzzles: clasp {clasp:.2} s, auto {ours:.3} s, {:.0}x",
        rows.len() / 2,
        clasp / ours
    );
}

/// CaDiCaL solves each export, and again with the solution ruled out. It is not charged for the
/// export.
pub fn star_battle() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let files = std::fs::read_dir(shared().join("regions/star-battle")).expect("the puzzles");
    let files = files.map(|file| file.expect("a file").path());
    let exports = [
        "--cardinality sequential",
        "--cardinality totalizer",
        "--model windows",
    ];
    let mut ours = 0.0;
    let mut theirs = [0.0; 3];
    for file in files.filter(|file| file.to_string_lossy().contains("21x21")) {
        let problem = format!("{file:?} --stars 5");
        let started = Instant::now();
        let solved = json(&mut queens(&format!("solve {problem} --threads 1")));
        ours += started.elapsed().as_secs_f64();
        assert_eq!(solved["only_solution"], true);
        let stars: Vec<[usize; 2]> =
            serde_json::from_value(solved["squares"][0].clone()).expect("squares");
        let blocking = String::from_iter(
            stars
                .iter()
                .map(|[row, col]| format!("-{} ", (row - 1) * 21 + col)),
        );
        for (flags, total) in exports.iter().zip(&mut theirs) {
            let (_, formula) = timed(&mut queens(&format!(
                "export {problem} {flags} --projection none"
            )));
            for (extra, answer) in [
                (String::new(), "s SAT"),
                (format!("{blocking}0\n"), "s UNSAT"),
            ] {
                let cnf = folder.path().join("puzzle.cnf");
                std::fs::write(&cnf, formula.clone() + &extra).expect("a file");
                let (seconds, output) = timed(program("cadical -q -f").arg(cnf));
                assert!(output.contains(answer), "{file:?}");
                *total += seconds;
            }
        }
    }
    for (flags, theirs) in exports.iter().zip(theirs) {
        println!(
            "CaDiCaL on {flags}: {theirs:.1} s, auto {ours:.2} s, {:.1}x",
            theirs / ours
        );
    }
}
