//! What finding a numbering adds to marking.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use queens::Problem;
use queens::sat::{Choices, Formula};

use crate::harness::{baseline, json, measured, median, queens, timed};

type Clauses = Vec<Vec<i64>>;

fn direct(n: usize, encoding: &str) -> Clauses {
    let choices = Choices {
        encoding: encoding.parse().expect("an encoding"),
        ..Choices::default()
    };
    let clauses = Formula::new(&Problem::new(n).expect("a size"), choices)
        .expect("a formula")
        .clauses();
    clauses
        .iter()
        .map(|clause| clause.iter().map(|lit| lit.to_dimacs()).collect())
        .collect()
}

fn renamed(clauses: &Clauses, name: impl Fn(i64) -> i64) -> Clauses {
    clauses
        .iter()
        .map(|clause| {
            clause
                .iter()
                .map(|lit| lit.signum() * name(lit.abs()))
                .collect()
        })
        .collect()
}

/// Variables are numbered by first use, and each row's auxiliary variables follow that row.
fn pooled(n: usize) -> Clauses {
    let mut clauses = direct(n, "sequential");
    let at_least_one = clauses.drain(..2 * n).collect_vec();
    for (row, clause) in at_least_one[..n].iter().enumerate().rev() {
        clauses.insert(row * (3 * n - 4), clause.clone());
    }
    let names: HashMap<i64, i64> = clauses
        .iter()
        .flatten()
        .map(|lit| lit.abs())
        .unique()
        .zip(1..)
        .collect();
    renamed(&clauses, |variable| names[&variable])
}

fn scattered(clauses: &Clauses) -> Clauses {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut names = (1..=*clauses.iter().flatten().max().expect("a literal")).collect_vec();
    rng.shuffle(&mut names);
    let mut clauses = renamed(clauses, |variable| names[variable as usize - 1]);
    rng.shuffle(&mut clauses);
    clauses.iter_mut().for_each(|clause| rng.shuffle(clause));
    clauses
}

/// The pairwise model of n = 8, with three bits for each row's column.
fn log() -> Clauses {
    let bits = |square: i64| {
        (0..3).map(move |bit| {
            (square / 8 * 3 + bit + 1) * if square >> bit & 1 == 1 { -1 } else { 1 }
        })
    };
    direct(8, "pairwise")
        .iter()
        .filter(|clause| clause.len() == 2)
        .map(|clause| clause.iter().flat_map(|lit| bits(-lit - 1)).collect())
        .collect()
}

fn write(path: &Path, clauses: &[Vec<i64>]) {
    let variables = clauses
        .iter()
        .flatten()
        .map(|lit| lit.abs())
        .max()
        .unwrap_or(0);
    let body = clauses
        .iter()
        .map(|clause| format!("{} 0\n", clause.iter().format(" ")))
        .join("");
    std::fs::write(path, format!("p cnf {variables} {}\n{body}", clauses.len())).expect("a file");
}

pub fn marking() {
    let [plain, mixed] = [(); 2].map(|()| tempfile::tempdir().expect("a temporary folder"));
    let row_major = direct(8, "pairwise");
    let stride = |stride: i64, offset: i64| {
        renamed(&row_major, |variable| {
            (variable - 1) / 8 * stride + (variable - 1) % 8 + offset
        })
    };
    let kinds = [
        row_major.clone(),
        stride(9, 1),
        stride(100, 101),
        pooled(8),
        log(),
        scattered(&row_major),
    ];
    // Two in five lack the last twentieth of their clauses.
    for number in 0..60 {
        let kept = |clauses: &Clauses| {
            if number / 6 % 3 == 0 {
                clauses.len() * 19 / 20
            } else {
                clauses.len()
            }
        };
        write(
            &plain.path().join(format!("{number}.cnf")),
            &row_major[..kept(&row_major)],
        );
        write(
            &mixed.path().join(format!("{number}.cnf")),
            &kinds[number % 6][..kept(&kinds[number % 6])],
        );
    }
    let results = json(queens("check").arg(mixed.path()))["results"]
        .as_array()
        .expect("results")
        .clone();
    for (number, result) in results.iter().enumerate() {
        assert_eq!(
            result["verdict"] == "correct",
            number / 6 % 3 != 0,
            "{result}"
        );
    }
    let mut commands = [
        (Some(queens("check")), &mixed),
        (Some(queens("check")), &plain),
        (baseline("check"), &plain),
    ]
    .map(|(command, folder)| {
        let mut command = command?;
        command.arg(folder.path());
        Some(command)
    });
    let rounds = (0..9)
        .map(|_| {
            commands
                .iter_mut()
                .flatten()
                .map(|command| timed(command).0)
                .collect_vec()
        })
        .collect_vec();
    let times = (0..rounds[0].len())
        .map(|position| median(rounds.iter().map(|round| round[position]).collect()))
        .collect_vec();
    println!(
        "60 files at n = 8, in mixed numberings: {:.3} s; {:?}",
        times[0],
        results
            .iter()
            .counts_by(|result| result["verdict"].as_str().unwrap_or_default())
    );
    for (time, name) in times[1..].iter().zip(["this build", "the baseline"]) {
        println!(
            "  {:.1}x the {time:.3} s of {name} on row-major ones",
            times[0] / time
        );
    }

    for (name, clauses) in [
        ("pooled", pooled(50)),
        ("scattered", scattered(&pooled(50))),
    ] {
        let path = plain.path().join("large.cnf");
        write(&path, &clauses);
        let (seconds, megabytes, code) = measured(queens("check").arg(&path));
        assert_eq!(code, 0, "{name}");
        println!("{name}, n = 50: correct in {seconds:.2} s and {megabytes:.0} MB");
    }
}
