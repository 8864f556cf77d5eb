//! The SAT side.

use std::io;
use std::process::Stdio;
use std::time::Instant;

use crate::harness::{compare, number, program, queens, race, timed};

pub fn cubes() {
    let rows = compare("12 --engine sat,sat-cubes --runs 3 --timeout 2m");
    let [whole, cubes] = [0, 1].map(|row| number(&rows[row], "seconds"));
    println!(
        "n = 12: sat {whole:.2} s, sat-cubes {cubes:.3} s, {:.1}x",
        whole / cubes
    );
    for row in compare("11..15 --engine sat-cubes --runs 1 --timeout 5m") {
        let seconds = number(&row, "seconds");
        let megabytes = number(&row, "peak_bytes") / 1e6;
        println!(
            "n = {}: sat-cubes {seconds:.3} s, {:.1} µs a solution, {megabytes:.1} MB",
            row["n"],
            1e6 * seconds / number(&row, "count")
        );
    }
}

pub fn against_clasp() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let cnf = folder.path().join("queens.cnf");
    for (n, rounds) in [(13, 3), (14, 1)] {
        timed(queens(&format!("export {n} --output")).arg(&cnf));
        let mut clasp = program("clasp -n 0 -q");
        clasp.arg(&cnf);
        let times = race(
            n,
            rounds,
            &mut [
                clasp,
                queens(&format!(
                    "count {n} --engine sat-cubes --threads 1 --no-symmetry"
                )),
            ],
        );
        println!(
            "n = {n}: clasp {:.2} s, sat-cubes {:.2} s, {:.1}x",
            times[0],
            times[1],
            times[0] / times[1]
        );
    }
}

pub fn encodings() {
    for row in compare("50 100 200 --goal first --engine sat --encoding all --runs 1 --timeout 30s")
    {
        let [encode, solve] = ["encode_seconds", "solve_seconds"].map(|field| number(&row, field));
        let clauses = number(&row, "clauses");
        let megabytes = number(&row, "peak_bytes") / 1e6;
        let encoding = row["encoding"].as_str().unwrap_or_default();
        println!(
            "n = {:3} {encoding:10} {clauses:9} clauses {encode:7.3} s + {solve:7.3} s {megabytes:5.0} MB {}",
            row["n"], row["status"]
        );
    }
}

pub fn export() {
    let started = Instant::now();
    let mut child = queens("export 300")
        .stdout(Stdio::piped())
        .spawn()
        .expect("queens");
    let mut pipe = child.stdout.take().expect("a pipe");
    let mut bytes =
        io::copy(&mut io::Read::take(&mut pipe, 600_000_000), &mut io::sink()).expect("output");
    // The process is still writing, so Linux can still tell its peak memory.
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .map_or("not known", str::trim);
    bytes += io::copy(&mut pipe, &mut io::sink()).expect("output");
    assert!(child.wait().expect("an exit status").success());
    let megabytes = bytes as f64 / 1e6;
    println!(
        "n = 300: {megabytes:.0} MB into a pipe at {:.0} MB/s, peak memory {peak}",
        megabytes / started.elapsed().as_secs_f64()
    );
}
