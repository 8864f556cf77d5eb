//! Defines a new engine, and compares it with the built-in engines:
//!
//! ```text
//! cargo run --release --example own_engine -- compare 4..9 --engine permutations,recursive,sat
//! ```
//!
//! Like a built-in engine, it gets a time limit, its own process and the cross-check.

use std::process::ExitCode;

use queens::{About, Engine, Engines, Problem, Run, Square, Stop};

/// Generate and test: try every order of the columns, and look at the diagonals only at the end.
struct Permutations;

impl Engine for Permutations {
    fn about(&self) -> About {
        About::new("permutations", "Tries every order of the columns.").up_to(13)
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        permute(&mut (0..problem.n()).collect::<Vec<_>>(), 0, problem, run)
    }
}

fn permute(
    columns: &mut [usize],
    row: usize,
    problem: &Problem,
    run: &Run<'_>,
) -> Result<(), Stop> {
    if row == columns.len() {
        let queens = || {
            columns
                .iter()
                .enumerate()
                .map(|(row, &col)| Square::at(row, col))
        };
        let is_peaceful =
            (0..row).all(|a| (0..a).all(|b| columns[a].abs_diff(columns[b]) != a - b));
        let is_solution = is_peaceful
            && !queens().any(|queen| problem.is_blocked(queen))
            && problem
                .queens()
                .iter()
                .all(|given| columns[given.row.index()] == given.col.index());
        return if is_solution {
            run.found(queens())
        } else {
            Ok(())
        };
    }
    if columns.len() - row == 6 {
        run.keep_going()?;
    }
    for other in row..columns.len() {
        columns.swap(row, other);
        permute(columns, row + 1, problem, run)?;
        columns.swap(row, other);
    }
    Ok(())
}

fn main() -> ExitCode {
    queens::run_cli(Engines::default().with(Permutations))
}
