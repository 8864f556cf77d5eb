//! Time limits hold, and memory follows the job. Each command runs under a cap on memory. Where a
//! limit fails to hold, the input here never ends, and so neither does the command.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::{Child, Stdio};

use nix::sys::signal::Signal;

use crate::support::{Ran, TestDir, stop_with, wait_until};

/// The shell sets the cap, as a cluster or a marker's sandbox would.
fn start(dir: &TestDir, megabytes: usize, arguments: &str) -> Child {
    let mut command = dir.command(&format!(
        "sh -c 'ulimit -v {}; exec \"$QUEENS\" \"$@\"' sh {arguments}",
        megabytes << 10
    ));
    // The C library otherwise reserves 64 MB of addresses for each thread.
    command
        .env("MALLOC_ARENA_MAX", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Runs the command on `piece`, so many times over.
fn fed(megabytes: usize, arguments: &str, piece: &str, times: usize) -> Ran {
    let dir = TestDir::new();
    let mut child = start(&dir, megabytes, arguments);
    let mut input = child.stdin.take().unwrap();
    let block = piece.repeat(1000);
    std::thread::spawn(move || {
        (0..times / 1000).try_for_each(|_| input.write_all(block.as_bytes()))
    });
    Ran::from(child.wait_with_output().unwrap())
}

const READERS: [&str; 7] = [
    "check -",
    "count -",
    "solve -",
    "explain -",
    "prove -",
    "verify 8 -",
    "compare -",
];

#[test]
#[ignore = "needs sh"]
fn a_time_limit_covers_input_that_never_comes_or_never_ends() {
    let dir = TestDir::new();
    for command in READERS {
        let mut child = start(&dir, 1000, &format!("{command} --timeout 100ms"));
        let _silent = child.stdin.take();
        Ran::from(child.wait_with_output().unwrap()).expect(3);
    }
    fed(1000, "check - --timeout 100ms", "c x\n", usize::MAX)
        .expect(3)
        .says("unknown");
    fed(1000, "count - --timeout 50ms", "x\n", usize::MAX)
        .expect(3)
        .says("time ran out");
    fed(4000, "check - --timeout 100ms", "-1 -2 0\n", usize::MAX).expect(3);
    fed(4000, "explain 100000000 --timeout 10ms", "", 0).expect(3);
}

#[test]
#[ignore = "needs sh"]
fn a_command_whose_output_is_not_read_still_ends() {
    let dir = TestDir::new();
    let mut child = start(&dir, 1000, "solve 16 --all --threads 1 --timeout 500ms");
    assert_eq!(child.wait().unwrap().code(), Some(3));

    for arguments in ["explain 1000000", "solve 16 --all --threads 1"] {
        let mut child = start(&dir, 1000, arguments);
        let mut unread = child.stdout.take().unwrap();
        wait_until(|| std::io::Read::read(&mut unread, &mut [0]).is_ok());
        stop_with(child, Signal::SIGTERM).expect(130);
    }
}

#[test]
#[ignore = "needs sh and yes"]
fn a_solver_that_prints_without_end_is_a_timeout() {
    let dir = TestDir::new();
    for (line, count) in [("v 2 8 9 15 0", 1), ("2 8 9 15 0", 0), ("c thinking", 0)] {
        dir.write("endless.sh", format!("exec yes '{line}'"));
        let child = start(
            &dir,
            600,
            "compare 4 -e dlx --solver 'sh endless.sh' --timeout 500ms --format json",
        );
        let row = &Ran::from(child.wait_with_output().unwrap())
            .expect(0)
            .json()["results"][1];
        assert!(row["status"] == "timeout" && row["count"] == count, "{row}");
    }
}

#[test]
#[ignore = "needs sh"]
fn a_board_that_does_not_fit_is_refused_at_once() {
    for flags in ["--queen 1,1", "--engine min-conflicts"] {
        fed(4000, &format!("solve 100000000 {flags}"), "", 0)
            .expect(2)
            .says("needs about 6.6 GB");
    }
    fed(1000, "solve 100000000", "", 0)
        .expect(2)
        .says("needs about 1.6 GB");
    fed(200, "solve 300 --engine sat", "", 0)
        .expect(3)
        .says("out of memory");
}

#[test]
#[ignore = "needs sh"]
fn reading_takes_a_small_multiple_of_the_file() {
    const BYTES: usize = 40_000_000;
    let cases = [
        ("count -", ".\n", 2, "at most 2000000 lines"),
        ("verify 4 -", "Q.\n", 2, "at most 2000000 lines"),
        ("count -", ",", 2, "1 row of 40000001 squares"),
        ("verify 8 -", ",", 2, "no placement"),
        ("verify 8 -", "1,", 2, "error"),
        ("check - --size 8", "0\n", 3, "unsatisfiable"),
        ("decode - --size 4", "v 2 8 9 15 0\n", 0, "1 board verified"),
        ("decode - --size 4", "1 0\n", 2, "more than 5000000 models"),
        ("decode - --size 4", "1 ", 1, "Invalid"),
        ("report -", "[", 2, "error"),
    ];
    for (command, piece, code, text) in cases {
        fed(500, command, piece, BYTES / piece.len())
            .expect(code)
            .says(text);
    }
}

#[test]
#[ignore = "needs sh"]
fn the_largest_trace_fits() {
    fed(1000, "trace 64 --engine sat --all --output t.html", "", 0)
        .expect(0)
        .says("reached its limit");
}
