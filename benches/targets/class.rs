//! What `mark` costs beyond the submissions' own running time, and how much of that is due to
//! confinement.

use std::time::Instant;

use rayon::prelude::*;

use crate::harness::{json, median, program, queens, timed};

const SIZES: std::ops::RangeInclusive<usize> = 4..=8;

const PYTHON: &str = "import itertools, sys
n = int(sys.argv[1])
for p in itertools.permutations(range(n)):
    if len({c + r for r, c in enumerate(p)}) == n == len({c - r for r, c in enumerate(p)}): print(p)";

pub fn class() {
    let export = |language: &str| timed(&mut queens(&format!("export 4 --format {language}"))).1;
    let kinds = [
        (
            "mzn",
            export("mzn").replace("n = 4", "n"),
            "minizinc --solver gecode -G std -a -D n={n} {file}",
        ),
        ("lp", export("asp"), "clingo -n 0 -c n={n} {file}"),
        ("py", PYTHON.to_owned(), "python3 {file} {n}"),
    ];
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut commands = Vec::new();
    for (student, (extension, text, command)) in kinds.iter().cycle().take(60).enumerate() {
        let file = folder.path().join(format!("{student}.{extension}"));
        std::fs::write(&file, text).expect("a file");
        let command = command.replace("{file}", &format!("{file:?}"));
        commands.extend(SIZES.map(|n| command.replace("{n}", &n.to_string())));
    }
    let own_time = || {
        let started = Instant::now();
        commands
            .iter()
            .par_bridge()
            .for_each(|command| assert!(!timed(&mut program(command)).1.is_empty()));
        started.elapsed().as_secs_f64()
    };
    let marking_time = |flags: &str| {
        let started = Instant::now();
        let marks = json(queens(&format!("mark --size 4..8 {flags}")).arg(folder.path()));
        let results = marks["results"].as_array().expect("results");
        assert!(results.len() == 60 && results.iter().all(|result| result["verdict"] == "correct"));
        started.elapsed().as_secs_f64()
    };
    let rounds = [(); 3].map(|()| [own_time(), marking_time("--unconfined"), marking_time("")]);
    let [own, unconfined, confined] =
        [0, 1, 2].map(|column| median(rounds.map(|times| times[column]).into()));
    println!(
        "300 runs on all cores: {own:.1} s by themselves, {unconfined:.1} s with mark --unconfined, {confined:.1} s with mark"
    );
    println!(
        "mark takes {:.2}x the runs' own time; confinement alone {:.2}x",
        confined / own,
        confined / unconfined
    );
}
