//! Running and timing programs.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

#[path = "../../core/src/problem/published_counts.rs"]
mod published_counts;

pub fn published(n: usize) -> u64 {
    assert!((12..=28).contains(&n), "a size from 12 to 28");
    published_counts::COUNTS[n - 1]
}

pub fn shared() -> PathBuf {
    let folder = std::env::var_os("QUEENS_SHARED");
    PathBuf::from(folder.expect("QUEENS_SHARED names the folder of published instances"))
}

pub fn program(line: &str) -> Command {
    let words = shlex::split(line).expect("a command line");
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

pub fn queens(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.args(shlex::split(arguments).expect("arguments"));
    command
}

pub fn on(backend: &str, mut command: Command) -> Command {
    command.env("QUEENS_SIMD", backend);
    command
}

/// The back ends that this CPU has, the fastest first.
pub fn backends() -> Vec<&'static str> {
    let works = |backend: &&str| {
        on(backend, queens("engines"))
            .output()
            .is_ok_and(|output| output.status.success())
    };
    ["avx512", "avx2", "neon", "portable"]
        .into_iter()
        .filter(works)
        .collect()
}

/// The same without the portable one, unless it is the only one.
pub fn vector_backends() -> Vec<&'static str> {
    let mut backends = backends();
    backends.truncate((backends.len() - 1).max(1));
    backends
}

/// The wall time of the whole process, and its standard output.
pub fn timed(command: &mut Command) -> (f64, String) {
    let started = Instant::now();
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    (
        started.elapsed().as_secs_f64(),
        String::from_utf8_lossy(&output.stdout).into_owned(),
    )
}

pub fn json(command: &mut Command) -> Value {
    let (_, output) = timed(command.args(["--format", "json"]));
    serde_json::from_str(&output).unwrap_or_else(|error| panic!("{command:?}: {error}"))
}

pub fn compare(arguments: &str) -> Vec<Value> {
    agreeing_rows(queens(&format!("compare {arguments}")))
}

/// The rows of a `compare` whose answers agree.
pub fn agreeing_rows(mut command: Command) -> Vec<Value> {
    let comparison = json(&mut command);
    assert_eq!(comparison["agree"], true, "{command:?}");
    comparison["results"].as_array().expect("results").clone()
}

pub fn number(row: &Value, field: &str) -> f64 {
    row[field].as_f64().unwrap_or(f64::NAN)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Runs the commands in turn, `rounds` times, and returns the median time of each. Each must print
/// the published count of size `n`.
pub fn race(n: usize, rounds: usize, commands: &mut [Command]) -> Vec<f64> {
    let mut times = vec![Vec::new(); commands.len()];
    for _ in 0..rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let (seconds, output) = timed(command);
            let digits = output.replace([',', '_', '.'], "");
            let mut numbers = digits.split(|c: char| !c.is_ascii_digit());
            assert!(
                numbers.any(|number| number.parse() == Ok(published(n))),
                "{command:?} printed {output}"
            );
            times.push(seconds);
        }
    }
    times.into_iter().map(median).collect()
}

/// The build to compare with, if `QUEENS_BASELINE` names one.
pub fn baseline(arguments: &str) -> Option<Command> {
    let mut command = Command::new(std::env::var_os("QUEENS_BASELINE")?);
    command.args(shlex::split(arguments).expect("arguments"));
    Some(command)
}

const MEASURE: &str = "--measure";

/// The seconds and peak megabytes of a command, and its exit code. Its output is dropped. The
/// system gives one peak for all children of a process, so a fresh process starts it.
pub fn measured(command: &Command) -> (f64, f64, i32) {
    let mut fresh = Command::new(std::env::current_exe().expect("this program"));
    serde_json::from_str(
        &timed(
            fresh
                .arg(MEASURE)
                .arg(command.get_program())
                .args(command.get_args()),
        )
        .1,
    )
    .expect("a measurement")
}

/// True if this process was started by [`measured`], and has done its work.
pub fn serve_measurement() -> bool {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let Some((_, [program, arguments @ ..])) =
        words.split_first().filter(|(first, _)| *first == MEASURE)
    else {
        return false;
    };
    let started = Instant::now();
    let status = Command::new(program)
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    let seconds = started.elapsed().as_secs_f64();
    let code = status.expect("a program").code().unwrap_or(-1);
    #[cfg(target_os = "linux")]
    let kilobytes = nix::sys::resource::getrusage(nix::sys::resource::UsageWho::RUSAGE_CHILDREN)
        .map_or(0, |usage| usage.max_rss());
    #[cfg(not(target_os = "linux"))]
    let kilobytes = 0;
    println!(
        "{}",
        serde_json::json!([seconds, kilobytes as f64 / 1e3, code])
    );
    true
}
