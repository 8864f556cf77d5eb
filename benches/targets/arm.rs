//! The NEON back end, where there is no ARM machine to time it on: its instructions, counted under
//! qemu.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::counting::TUNED;
use crate::harness::{number, on, program, published};

/// The result of a count, and the instructions that it took. qemu logs each block of instructions
/// when it translates it, and the block's address each time it runs.
fn emulated(backend: &str, arguments: &str) -> (Value, f64) {
    let queens =
        std::env::var("QUEENS_ARM").expect("QUEENS_ARM names a static release build for aarch64");
    let mut command = on(backend, program("qemu-aarch64 -d in_asm,exec,nochain"));
    command.arg(queens).args(arguments.split(' ')).args([
        "--threads",
        "1",
        "--stats",
        "--format",
        "json",
    ]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("qemu-aarch64");
    let address = |digits: Option<&str>| {
        u64::from_str_radix(digits.unwrap_or_default(), 16).expect("an address")
    };
    let mut lengths = HashMap::new();
    let mut block = None;
    let mut total = 0_u64;
    for line in BufReader::new(child.stderr.take().expect("a pipe"))
        .lines()
        .map(|line| line.expect("text"))
    {
        if line.starts_with("IN:") {
            block = None;
        } else if let Some(instruction) = line.strip_prefix("0x") {
            let (start, length) = block.get_or_insert((address(instruction.split(':').next()), 0));
            *length += 1;
            lengths.insert(*start, *length);
        } else if line.starts_with("Trace") {
            total += lengths[&address(line.split('/').nth(1))];
        }
    }
    let output = child.wait_with_output().expect("an end");
    (
        serde_json::from_slice(&output.stdout).expect("a result"),
        total as f64,
    )
}

pub fn instructions() {
    const N: usize = 14;
    for engine in TUNED {
        let [portable, neon] = ["portable", "neon"].map(|backend| {
            let (_, start_up) = emulated(backend, &format!("count 1 --engine {engine}"));
            let (result, instructions) = emulated(backend, &format!("count {N} --engine {engine}"));
            assert_eq!(result["count"], published(N));
            (instructions - start_up) / number(&result["counters"], "steps")
        });
        println!(
            "n = {N}, {engine}: {portable:.1} instructions a step portable, {neon:.1} with NEON, {:.2}x",
            portable / neon
        );
    }
}
