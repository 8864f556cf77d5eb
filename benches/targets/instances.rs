//! Huge boards, and the published instances in the folder that `QUEENS_SHARED` names.

use std::path::PathBuf;

use crate::harness::{
    agreeing_rows, baseline, compare, json, number, program, queens, shared, timed,
};

fn csplib() -> PathBuf {
    shared().join("csplib")
}

pub fn huge() {
    for row in compare(
        "1000000 10000000 --goal first --engine min-conflicts,construction --runs 1 --timeout 2m",
    ) {
        println!(
            "n = {}, {}: {:.2} s, {:.0} MB with verification",
            row["n"],
            row["engine"],
            number(&row, "seconds"),
            number(&row, "peak_bytes") / 1e6
        );
    }
    let (_, solution) = timed(&mut queens("solve 2550 --seed 1 --format lines"));
    let queens_given = solution
        .split_whitespace()
        .enumerate()
        .filter(|(row, _)| row % 255 != 0);
    let flags: Vec<String> = queens_given
        .map(|(row, col)| format!("--queen={},{col}", row + 1))
        .collect();
    for engine in ["auto", "sat"] {
        let (seconds, count) = timed(queens(&format!("count 2550 --engine {engine}")).args(&flags));
        assert!(count.trim().parse::<u64>().is_ok_and(|count| count > 0));
        println!(
            "n = 2550 with ten open rows, {engine}: count {} in {seconds:.3} s",
            count.trim()
        );
    }
}

/// Whole processes on one thread. The time to export is not charged to CaDiCaL.
pub fn against_cadical() {
    let verdicts = std::fs::read_to_string(csplib().join("verdicts.tsv")).expect("verdicts.tsv");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let cnf = folder.path().join("queens.cnf");
    for family in ["diagonals/n18/", "blocked/"] {
        let mut ours = 0.0;
        let mut theirs = queens::Encoding::all()
            .map(|encoding| (encoding.name(), 0.0))
            .collect::<Vec<_>>();
        for fields in verdicts
            .lines()
            .filter(|line| line.starts_with(family))
            .map(|line| line.split('\t').collect::<Vec<_>>())
        {
            let file = csplib().join(fields[0]);
            let is_solvable = fields[2] == "1";
            let diagonals = if fields[1].is_empty() {
                String::new()
            } else {
                format!("--diagonals {}", fields[1])
            };
            let (seconds, answer) =
                timed(queens(&format!("solve --threads 1 {diagonals}")).arg(&file));
            assert!(
                answer.starts_with(if is_solvable {
                    "Solution 1"
                } else {
                    "No solution"
                }),
                "{file:?}"
            );
            ours += seconds;
            for (encoding, total) in &mut theirs {
                timed(
                    queens(&format!("export --encoding {encoding} {diagonals}"))
                        .arg(&file)
                        .arg("--output")
                        .arg(&cnf),
                );
                let (seconds, answer) = timed(program("cadical -q -n").arg(&cnf));
                assert!(
                    answer.starts_with(if is_solvable {
                        "s SATISFIABLE"
                    } else {
                        "s UNSATISFIABLE"
                    }),
                    "{file:?}"
                );
                *total += seconds;
            }
        }
        for (encoding, total) in theirs {
            println!(
                "{family}: auto {ours:.3} s, cadical on {encoding} {total:.2} s, {:.0}x",
                total / ours
            );
        }
    }
}

fn frontier_problem(n: usize, seed: usize) -> String {
    let file = csplib().join(format!("frontier/n{n}/diag-{n}-4-{seed}.param"));
    format!(
        "'{}' --diagonals {}",
        file.display(),
        if n == 25 { 24 } else { 30 }
    )
}

/// With a baseline, that decides the smaller set too, and the blocked instances.
pub fn frontier() {
    let contenders = |n, line: &str| {
        [Some(queens(line)), baseline(line).filter(|_| n != 30)]
            .into_iter()
            .flatten()
    };
    for n in [25, 30] {
        let mut tallies = [(); 2].map(|()| (0.0, 0.0_f64, [Vec::new(), Vec::new(), Vec::new()]));
        for seed in 1..=20 {
            let line = format!(
                "solve --threads 2 --timeout 60s {}",
                frontier_problem(n, seed)
            );
            for (mut command, (total, longest, verdicts)) in contenders(n, &line).zip(&mut tallies)
            {
                let result = json(&mut command);
                (*total, *longest) = (
                    *total + number(&result, "seconds"),
                    longest.max(number(&result, "seconds")),
                );
                verdicts[if result["status"] == "complete" {
                    number(&result, "count") as usize
                } else {
                    2
                }]
                .push(seed);
            }
        }
        for (name, (total, longest, [unsolvable, solvable, open])) in
            ["this build", "the baseline"].iter().zip(tallies)
        {
            if total > 0.0 {
                println!(
                    "n = {n}, {name}: {total:.1} s, the longest {longest:.1} s; solvable {solvable:?}, unsolvable {unsolvable:?}, open after 60 s {open:?}"
                );
            }
        }
    }
    let line = format!(
        "compare '{}' --goal first --engine auto --runs 3",
        csplib().join("blocked").display()
    );
    let total = |command| {
        agreeing_rows(command)
            .iter()
            .map(|row| number(row, "seconds"))
            .sum()
    };
    for _ in 0..3 {
        println!(
            "blocked, this build and any baseline: {:.3?} s",
            contenders(0, &line).map(total).collect::<Vec<f64>>()
        );
    }
}

/// HiGHS on our 0/1 model and CP-SAT on three all-different constraints, each on one thread.
pub fn against_mip() {
    let cpsat = concat!(
        "python3 ",
        env!("CARGO_MANIFEST_DIR"),
        "/examples/cpsat.py first {problem}"
    );
    let mut decided = [0; 3];
    let mut totals = [0.0; 3];
    for seed in 1..=20 {
        let flags = format!(
            "--engine first-fail --solver 'highs --threads 1' --program '{cpsat}' --runs 1 --timeout 60s"
        );
        let rows = compare(&format!(
            "{} --goal first {flags}",
            frontier_problem(30, seed)
        ));
        print!(
            "n = 30, seed {seed}, {}:",
            if rows[0]["count"] == 0 {
                "unsolvable"
            } else {
                "solvable"
            }
        );
        for (at, (name, row)) in ["first-fail", "HiGHS", "CP-SAT"]
            .iter()
            .zip(&rows)
            .enumerate()
        {
            assert!(
                row["status"] == "complete" || row["status"] == "timeout",
                "{row}"
            );
            if row["status"] == "complete" {
                (decided[at], totals[at]) = (decided[at] + 1, totals[at] + number(row, "seconds"));
                print!(" {name} {:.3} s", number(row, "seconds"));
            }
        }
        println!();
    }
    println!("decided within 60 s: {decided:?}, in {totals:.1?} s");
}

/// Our two SAT solvers against varisat.
pub fn own_solvers() {
    let files = csplib()
        .join("blocked")
        .read_dir()
        .expect("blocked/")
        .map(|entry| entry.expect("a file").path());
    let files = files
        .map(|path| path.display().to_string())
        .filter(|path| path.contains(".28."))
        .collect::<Vec<_>>();
    let rows = compare(&format!(
        "'{}' --goal first --engine sat,cdcl --runs 3 --timeout 1m",
        files.join("' '")
    ));
    assert!(rows.len() == 20 && rows.iter().all(|row| row["status"] == "complete"));
    let [sat, cdcl] = [0, 1].map(|first| {
        rows.iter()
            .skip(first)
            .step_by(2)
            .map(|row| number(row, "seconds"))
            .sum::<f64>()
    });
    println!(
        "ten blocked instances, n = 28: sat {sat:.2} s, cdcl {cdcl:.2} s, {:.2}x",
        cdcl / sat
    );

    let rows = compare("12 --engine sat,dpll --runs 3 --timeout 2m");
    let [(sat, sat_memory), (dpll, memory)] = [0, 1].map(|row| {
        (
            number(&rows[row], "seconds"),
            number(&rows[row], "peak_bytes") / 1e6,
        )
    });
    println!(
        "counting n = 12: sat {sat:.2} s and {sat_memory:.0} MB, dpll {dpll:.2} s and {memory:.1} MB, {:.1}x",
        sat / dpll
    );
}
