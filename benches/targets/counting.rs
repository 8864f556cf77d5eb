//! The native counters.

use std::hint::black_box;
use std::time::Instant;

use crate::harness::{
    agreeing_rows, backends, compare, json, measured, median, number, on, program, published,
    queens, race, timed, vector_backends,
};

pub const TUNED: [&str; 3] = ["simd", "halves", "colours"];

/// Cycles a second, from a chain of steps that each wait for the last: a multiplication takes three
/// cycles on current x86 CPUs, and an exclusive or one. Virtual machines rarely have a cycle
/// counter.
fn clock_rate() -> f64 {
    const STEPS: u64 = 200_000_000;
    let started = Instant::now();
    let factor = black_box(0x9E37_79B9_7F4A_7C15_u64);
    black_box((0..STEPS).fold(1, |chain: u64, step| chain.wrapping_mul(factor) ^ step));
    4.0 * STEPS as f64 / started.elapsed().as_secs_f64()
}

pub fn counters() {
    let tuned: Vec<(&str, &str)> = TUNED
        .into_iter()
        .flat_map(|engine| backends().into_iter().map(move |backend| (engine, backend)))
        .collect();
    let contenders = [vec![("bitmask", "portable")], tuned].concat();
    let count = |&(engine, backend): &(&str, &str)| {
        on(
            backend,
            queens(&format!("count 16 --threads 1 --engine {engine}")),
        )
    };
    let times = race(16, 3, &mut contenders.iter().map(count).collect::<Vec<_>>());
    let rate = clock_rate();
    println!("n = 16, one thread, {:.1} GHz", rate / 1e9);
    for (contender, seconds) in contenders.iter().zip(&times) {
        let counters = &json(count(contender).arg("--stats"))["counters"];
        let steps = counters["steps"]
            .as_f64()
            .unwrap_or_else(|| number(counters, "placements"));
        let (engine, backend) = contender;
        println!(
            "{engine:8} {backend:9} {seconds:7.3} s {:6.1}x bitmask {:7.1} M steps {:6.1} cycles a step",
            times[0] / seconds,
            steps / 1e6,
            seconds * rate / steps
        );
    }
    for row in compare("17 --engine simd,halves,colours --threads 2 --runs 1") {
        println!(
            "n = 17, two threads, {}: {:.1} MB",
            row["engine"],
            number(&row, "peak_bytes") / 1e6
        );
    }
}

/// Two independent processes show what two cores can give here, if they are shared or half cores.
pub fn threads() {
    for engine in TUNED {
        let count =
            |threads: usize| queens(&format!("count 17 --engine {engine} --threads {threads}"));
        let mut by_threads = Vec::new();
        let mut by_processes = Vec::new();
        for _ in 0..5 {
            let times = race(17, 1, &mut [count(1), count(2)]);
            let started = Instant::now();
            std::thread::scope(|scope| {
                [(); 2]
                    .map(|()| scope.spawn(|| race(17, 1, &mut [count(1)])))
                    .map(drop)
            });
            by_threads.push(times[0] / times[1]);
            by_processes.push(2.0 * times[0] / started.elapsed().as_secs_f64());
        }
        println!(
            "n = 17, {engine}: two threads {:.2}x, two processes {:.2}x",
            median(by_threads),
            median(by_processes)
        );
    }
}

/// The longest of 16 noisy times is long even if the shards are equal. So each shard counts with
/// its best time of five, and the steps, which no noise touches, are shown too.
pub fn shards() {
    for engine in TUNED {
        let mut seconds = [f64::INFINITY; 16];
        let mut steps = [0.0; 16];
        for _ in 0..5 {
            let mut count = 0.0;
            for index in 0..16 {
                let flags = format!(
                    "--engine {engine} --threads 1 --stats --shard {}/16",
                    index + 1
                );
                let result = json(&mut queens(&format!("count 18 {flags}")));
                count += number(&result, "count");
                seconds[index] = seconds[index].min(number(&result, "seconds"));
                steps[index] = number(&result["counters"], "steps");
            }
            assert_eq!(count, published(18) as f64);
        }
        let [seconds, steps] = [seconds, steps].map(|shards| {
            100.0
                * (16.0 * shards.into_iter().fold(0.0, f64::max) / shards.iter().sum::<f64>() - 1.0)
        });
        println!(
            "n = 18 in 16 shards, {engine}: the largest is above the mean by {seconds:.0}% in time, {steps:.0}% in steps"
        );
    }
}

/// Whole counts in turn, or where they take long, a shard of each: it is an even sample of the
/// whole.
pub fn colours() {
    for backend in vector_backends() {
        for (n, rounds) in [(18, 3), (19, 3), (20, 1)] {
            let count = |engine| {
                on(
                    backend,
                    queens(&format!("count {n} --threads 1 --engine {engine}")),
                )
            };
            let times = race(n, rounds, &mut ["halves", "colours"].map(count));
            println!(
                "{backend}, n = {n}: halves {:.1} s, colours {:.2} s, {:.1}x",
                times[0],
                times[1],
                times[0] / times[1]
            );
        }
        for (n, shards) in [(21, [40, 4]), (22, [400, 16]), (24, [20_000, 200])] {
            let [halves, colours] =
                [0, 1].map(|at| projected(backend, ["halves", "colours"][at], n, shards[at]));
            println!(
                "{backend}, n = {n}, by shards: halves {halves:.0} s, colours {colours:.0} s, {:.1}x",
                halves / colours
            );
        }
        let rows = agreeing_rows(on(
            backend,
            queens("compare 18 --block 2,5 --engine simd,colours --runs 1 --timeout 5m"),
        ));
        let [simd, colours] = [0, 1].map(|row| number(&rows[row], "seconds"));
        println!(
            "{backend}, n = 18 with a block: simd {simd:.1} s, colours {colours:.2} s, {:.1}x",
            simd / colours
        );
    }
}

/// The seconds of a whole count on one thread, from one shard.
fn projected(backend: &str, engine: &str, n: usize, shards: u32) -> f64 {
    let count = |flags: &str| {
        on(
            backend,
            queens(&format!("count {n} --engine {engine} --threads 1 {flags}")),
        )
    };
    let shard = json(&mut count(&format!("--shard {}/{shards}", shards / 2)));
    // A count that is out of time at once only sets up.
    let (setup, _) = timed(&mut count(&format!("--timeout 1ms --shard 1/{shards}")));
    let tasks = number(&shard["shard"]["split"], "tasks");
    let seconds = number(&shard, "seconds");
    let fairness = number(&shard, "count") * f64::from(shards) / published(n) as f64;
    println!(
        "  {engine}: {:.0} of {tasks} tasks in {seconds:.1} s, with {fairness:.2} times their share of the solutions",
        tasks / f64::from(shards)
    );
    (seconds - setup) * f64::from(shards)
}

pub fn growth() {
    for (n, shards) in [(22, 16), (23, 200), (24, 200), (25, 4_000), (26, 4_000)] {
        println!(
            "n = {n}: about {:.2} core-hours",
            projected(backends()[0], "colours", n, shards) / 3600.0
        );
    }
}

/// Tasks differ in size, so each count runs for a while.
pub fn memory() {
    for n in [20, 22, 23, 24, 26, 28] {
        let (_, megabytes, _) = measured(&queens(&format!("count {n} --threads 1 --timeout 30s")));
        println!("n = {n}, one thread for up to 30 s: {megabytes:.0} MB");
    }
}

/// Whether `auto` chooses well.
pub fn choice() {
    choice_on_puzzles();
    for row in compare("10 --engine bitmask,simd") {
        println!(
            "n = 10, {}: {:.0} µs",
            row["engine"],
            number(&row, "seconds") * 1e6
        );
    }
    for (backend, threads) in vector_backends()
        .into_iter()
        .flat_map(|backend| [(backend, 1), (backend, 2)])
    {
        for n in 12..=17 {
            let flags = format!(
                "--engine auto,simd,halves,colours --threads {threads} --runs {}",
                if n < 16 { 25 } else { 5 }
            );
            let rows = agreeing_rows(on(backend, queens(&format!("compare {n} {flags}"))));
            let seconds = |row| number(row, "seconds");
            let best = rows[1..]
                .iter()
                .min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
                .expect("a row");
            println!(
                "{backend}, {threads} threads, n = {n}: auto takes {} and {:.2}x the time of the best, {}",
                rows[0]["engine"],
                seconds(&rows[0]) / seconds(best),
                best["engine"]
            );
        }
    }
}

/// Random completions with some blocks, near the line between `simd` and `colours`.
fn choice_on_puzzles() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut ratios = Vec::new();
    let folder = tempfile::tempdir().expect("a temporary folder");
    for seed in 0..40 {
        let rows = rng.usize(14..=17);
        let givens = rng.usize(..=6);
        let n = rows + givens;
        let file = folder.path().join("puzzle.param");
        let (_, puzzle) = timed(&mut queens(&format!(
            "generate completion {n} --count {givens} --seed {seed}"
        )));
        std::fs::write(&file, puzzle).expect("a file");
        let blocks = rng.usize(..=(rows - 13) * n * 2 / (1 + givens));
        let blocks = String::from_iter(
            (0..blocks).map(|_| format!(" --block {},{}", rng.usize(1..=n), rng.usize(1..=n))),
        );
        let rows = compare(&format!(
            "{file:?} {blocks} --engine auto,simd,colours --runs 3"
        ));
        let seconds = |row: usize| number(&rows[row], "seconds");
        // The same engine's two rows would differ only by noise.
        let chosen = (1..3).find(|&row| rows[row]["engine"] == rows[0]["engine"]);
        if rows[0]["count"] != 0 {
            ratios.push(seconds(chosen.unwrap_or(0)) / seconds(1).min(seconds(2)));
        }
    }
    ratios.sort_by(|a, b| b.total_cmp(a));
    println!(
        "{} puzzles: the worst choices of auto take {:.2?} times as long as the best engine",
        ratios.len(),
        &ratios[..4]
    );
}

pub fn against_peer(peer: &str, n: usize) {
    let backends = vector_backends();
    let ours = backends
        .iter()
        .map(|backend| on(backend, queens(&format!("count {n} --threads 1"))));
    let mut commands: Vec<_> = std::iter::once(program(&peer.replace("{n}", &n.to_string())))
        .chain(ours)
        .collect();
    let rounds = match n {
        ..=16 => 9,
        17 | 18 => 3,
        _ => 1,
    };
    let times = race(n, rounds, &mut commands);
    let ratios: Vec<String> = backends
        .iter()
        .zip(&times[1..])
        .map(|(backend, ours)| format!("{backend} {ours:.3} s ({:.2}x)", times[0] / ours))
        .collect();
    println!(
        "n = {n}, all count {}: peer {:.3} s, {}",
        published(n),
        times[0],
        ratios.join(", ")
    );
}
