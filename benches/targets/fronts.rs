//! What Python and the browser cost.

use std::time::Instant;

use queens::front::browser;
use queens::{Engines, Options, Problem};
use serde_json::{Value, json};

use crate::harness::{compare, median, number, program, published, queens, timed};

/// Both sides are timed inside their process, on one thread, and take turns.
pub fn python() {
    const CALLS: usize = 5;
    let script = format!(
        "import queens, timeit\n\
         assert queens.count(16) == {}\n\
         print(min(timeit.repeat(lambda: queens.count(16, threads=1), number=1, repeat={CALLS})))",
        published(16)
    );
    let engines = Engines::default();
    let problem = Problem::new(16).expect("a size");
    let library = |_| {
        let started = Instant::now();
        let count = queens::count(
            engines.get("auto").expect("auto"),
            &problem,
            &Options::default(),
        );
        assert_eq!(count, Ok(published(16)));
        started.elapsed().as_secs_f64()
    };
    let mut ours = Vec::new();
    let mut ratios = Vec::new();
    for _ in 0..21 {
        let best = (0..CALLS).map(library).fold(f64::INFINITY, f64::min);
        let (_, seconds) = timed(program("python3 -c").arg(&script));
        ratios.push(
            seconds
                .trim()
                .parse::<f64>()
                .expect("python3 with the package")
                / best,
        );
        ours.push(best);
    }
    println!(
        "count(16): the library {:.1} ms, Python {:.3}x that",
        median(ours) * 1e3,
        median(ratios)
    );
}

/// The seconds in which the native core answers the request that `playground.js` makes of the page.
fn judge(rows: &[&str]) -> f64 {
    const CALLS: u32 = 200;
    let regions = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.chars())));
    let problem = json!({ "regions": regions, "rules": { "stars": 2 } });
    let request = json!({ "task": "solve", "most": 2, "problems": [problem] }).to_string();
    let started = Instant::now();
    let replies = Vec::from_iter((0..CALLS).map(|_| browser::answer(&request, |_| ())));
    let seconds = (started.elapsed() / CALLS).as_secs_f64();
    for reply in replies {
        let envelope: Value = serde_json::from_str(&reply).expect("JSON");
        let reply = &envelope["reply"];
        let solutions = reply["fields"].as_array().map(Vec::len);
        assert!(
            reply["is_exhaustive"] == true && solutions == Some(1),
            "{envelope}"
        );
    }
    seconds
}

pub fn playground() {
    const N: usize = 13;
    let page = std::env::var("QUEENS_PAGE").expect("QUEENS_PAGE names the playground");
    println!(
        "the page has {:.2} MB",
        std::fs::metadata(&page).expect("the page").len() as f64 / 1e6
    );
    for seed in 1..=3 {
        let (_, puzzle) = timed(&mut queens(&format!(
            "generate regions 10 --stars 2 --seed {seed}"
        )));
        let rows: Vec<&str> = puzzle
            .lines()
            .filter(|line| line.len() == 10 && !line.contains(' '))
            .collect();
        let judging = median((0..5).map(|_| judge(&rows)).collect());
        let native = number(&compare(&format!("{N} --engine bitmask"))[0], "seconds");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/playground.js");
        let (_, output) = timed(
            program("node")
                .args([script, &page, &N.to_string()])
                .args(rows),
        );
        assert_eq!(output.lines().count(), 2, "a line for each browser");
        for row in output
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).expect("a row"))
        {
            assert_eq!(row["count"], published(N));
            let seconds = number(&row, "seconds");
            println!(
                "bitmask, n = {N}: native {native:.3} s, {} {seconds:.3} s, {:.2}x",
                row["browser"],
                seconds / native
            );
            println!(
                "  two stars, seed {seed}: native {:.1} ms, {:.2}x; the longest pause in typing {:.0} ms",
                judging * 1e3,
                number(&row, "judging") / judging,
                number(&row, "pause") * 1e3
            );
        }
    }
}
