//! Huge boards, and the published instances in the folder that `QUEENS_SHARED` names.

use std::path::PathBuf;

use crate::harness::{compare, json, number, program, queens, timed};

fn csplib() -> PathBuf {
    PathBuf::from(
        std::env::var_os("QUEENS_SHARED").expect("QUEENS_SHARED names the folder that holds csplib/"),
    )
    .join("csplib")
}

pub fn huge() {
    for row in
        compare("1000000 10000000 --goal first --engine min-conflicts,construction --runs 1 --timeout 2m")
    {
        println!(
            "n = {}, {}: {:.2} s, {:.0} MB with verification",
            row["n"],
            row["engine"],
            number(&row, "seconds"),
            number(&row, "peak_bytes") / 1e6
        );
    }
    let (_, solution) = timed(&mut queens("solve 2550 --seed 1 --format lines"));
    let queens_given = solution.split_whitespace().enumerate().filter(|(row, _)| row % 255 != 0);
    let flags: Vec<String> = queens_given.map(|(row, col)| format!("--queen={},{col}", row + 1)).collect();
    for engine in ["auto", "sat"] {
        let (seconds, count) = timed(queens(&format!("count 2550 --engine {engine}")).args(&flags));
        assert!(count.trim().parse::<u64>().is_ok_and(|count| count > 0));
        println!("n = 2550 with ten open rows, {engine}: count {} in {seconds:.3} s", count.trim());
    }
}

/// Whole processes on one thread. The time to export is not charged to CaDiCaL.
pub fn against_cadical() {
    let verdicts = std::fs::read_to_string(csplib().join("verdicts.tsv")).expect("verdicts.tsv");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let cnf = folder.path().join("queens.cnf");
    for family in ["diagonals/n18/", "blocked/"] {
        let (mut ours, mut theirs) =
            (0.0, queens::Encoding::all().map(|encoding| (encoding.name(), 0.0)).collect::<Vec<_>>());
        for fields in verdicts
            .lines()
            .filter(|line| line.starts_with(family))
            .map(|line| line.split('\t').collect::<Vec<_>>())
        {
            let (file, is_solvable) = (csplib().join(fields[0]), fields[2] == "1");
            let diagonals =
                if fields[1].is_empty() { String::new() } else { format!("--diagonals {}", fields[1]) };
            let (seconds, answer) = timed(queens(&format!("solve --threads 1 {diagonals}")).arg(&file));
            assert!(answer.starts_with(if is_solvable { "Solution 1" } else { "No solution" }), "{file:?}");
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
                    answer.starts_with(if is_solvable { "s SATISFIABLE" } else { "s UNSATISFIABLE" }),
                    "{file:?}"
                );
                *total += seconds;
            }
        }
        for (encoding, total) in theirs {
            println!("{family}: auto {ours:.3} s, cadical on {encoding} {total:.2} s, {:.0}x", total / ours);
        }
    }
}

pub fn frontier() {
    for (n, diagonals) in [(25, 24), (30, 30)] {
        let (mut total, mut verdicts) = (0.0, [Vec::new(), Vec::new(), Vec::new()]);
        for seed in 1..=20 {
            let file = csplib().join(format!("frontier/n{n}/diag-{n}-4-{seed}.param"));
            let result =
                json(queens(&format!("solve --threads 2 --timeout 60s --diagonals {diagonals}")).arg(file));
            let is_decided = result["status"] == "complete";
            total += if is_decided { number(&result, "seconds") } else { 0.0 };
            verdicts[if is_decided { number(&result, "count") as usize } else { 2 }].push(seed);
        }
        let [unsolvable, solvable, open] = verdicts;
        println!(
            "n = {n}: {} decided in {total:.1} s; solvable {solvable:?}, unsolvable {unsolvable:?}, open after 60 s {open:?}",
            20 - open.len()
        );
    }
}

/// Our two SAT solvers against varisat.
pub fn own_solvers() {
    let files =
        csplib().join("blocked").read_dir().expect("blocked/").map(|entry| entry.expect("a file").path());
    let files =
        files.map(|path| path.display().to_string()).filter(|path| path.contains(".28.")).collect::<Vec<_>>();
    let rows =
        compare(&format!("'{}' --goal first --engine sat,cdcl --runs 3 --timeout 1m", files.join("' '")));
    assert!(rows.len() == 20 && rows.iter().all(|row| row["status"] == "complete"));
    let [sat, cdcl] =
        [0, 1].map(|first| rows.iter().skip(first).step_by(2).map(|row| number(row, "seconds")).sum::<f64>());
    println!("ten blocked instances, n = 28: sat {sat:.2} s, cdcl {cdcl:.2} s, {:.2}x", cdcl / sat);

    let rows = compare("12 --engine sat,dpll --runs 3 --timeout 2m");
    let [(sat, sat_memory), (dpll, memory)] =
        [0, 1].map(|row| (number(&rows[row], "seconds"), number(&rows[row], "peak_bytes") / 1e6));
    println!(
        "counting n = 12: sat {sat:.2} s and {sat_memory:.0} MB, dpll {dpll:.2} s and {memory:.1} MB, {:.1}x",
        sat / dpll
    );
}
