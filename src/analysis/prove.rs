//! A certificate that a problem has exactly K solutions: the K boards, which anyone can verify, and
//! a DRAT proof that the model has no other, which an independent checker can.
//!
//! varisat cannot write DRAT incrementally, so the solutions are found first, by a native engine.
//! That engine need not be trusted: if it missed one, there would be no proof.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use itertools::Itertools;

use crate::engines::auto::Auto;
use crate::formats::dimacs_writer;
use crate::formats::whole_file::{WholeFile, WriteError};
use crate::problem::{Problem, Solution};
use crate::sat::Formula;
use crate::sat::solver::Solver;
use crate::sat::{Clauses, Sink};
use crate::search::{Error, Goal, Job, Limit, Options};

/// n = 13 has 73,712 solutions, and its proof already takes many minutes.
const MOST_SOLUTIONS: usize = 400_000;
/// Every square is a variable in the certificate, and the solver holds them all.
const LARGEST_N: usize = 3_000;
const MOST_OPEN_ROWS: usize = 100;

pub(crate) const FILES: [&str; 3] = ["solutions.txt", "problem.cnf", "proof.drat"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProveError {
    #[error(
        "prove goes up to n = {LARGEST_N}, with {MOST_OPEN_ROWS} open rows and {MOST_SOLUTIONS} solutions; add given queens, or use count"
    )]
    TooLarge,
    #[error("stopped before the proof was complete; nothing was written")]
    Stopped,
    #[error("the search and the SAT solver disagree: {0}")]
    Disagreement(String),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Writes the three [`FILES`] into `folder`, all or none, and returns the number of solutions.
pub(crate) fn prove(
    problem: &Problem,
    options: &Options,
    folder: &Path,
    limit: &Limit,
) -> Result<usize, ProveError> {
    if problem.n() > LARGEST_N || problem.open_rows() > MOST_OPEN_ROWS {
        return Err(ProveError::TooLarge);
    }
    let solutions = all_solutions(problem, limit)?;
    let model = Formula::of_whole_board(problem, options.choices());
    let mut blocking = Clauses::default();
    for solution in &solutions {
        blocking.clause(&model.numbering().forbidding(solution.queens()));
    }

    std::fs::create_dir_all(folder).map_err(WriteError::of(folder))?;
    let [list_path, cnf_path, proof_path] = FILES.map(|name| folder.join(name));
    let (mut list, mut cnf, mut proof) =
        (WholeFile::create(&list_path)?, WholeFile::create(&cnf_path)?, WholeFile::create(&proof_path)?);
    let lines = solutions.iter().map(|solution| format!("{solution}\n")).join("");
    list.write_all(lines.as_bytes()).map_err(WriteError::of(&list_path))?;
    dimacs_writer::write(&mut BufWriter::new(&mut cnf), &model, &blocking)
        .map_err(WriteError::of(&cnf_path))?;

    let mut solver = Solver::proving(limit.guard(&mut proof));
    model.write(&mut solver);
    blocking.iter().for_each(|clause| solver.clause(clause));
    match solver.solve().and_then(|satisfiable| solver.close_proof().map(|()| satisfiable)) {
        Ok(false) => drop(solver),
        Ok(true) => {
            return Err(ProveError::Disagreement(format!(
                "the formula has a model beyond the {} found",
                solutions.len()
            )));
        }
        Err(_) if limit.is_reached() => return Err(ProveError::Stopped),
        Err(error) => return Err(WriteError::of(&proof_path)(io::Error::other(error)).into()),
    }
    [proof, cnf, list].into_iter().try_for_each(WholeFile::finish)?;
    Ok(solutions.len())
}

/// Validated, distinct and ascending.
fn all_solutions(problem: &Problem, limit: &Limit) -> Result<Vec<Solution>, ProveError> {
    let mut solutions = Vec::new();
    let job = Job::new(problem).goal(Goal::All).limit(limit).on_solution(|solution| {
        solutions.push(solution);
        if solutions.len() > MOST_SOLUTIONS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    match job.run(&Auto).count() {
        Ok(_) if solutions.len() > MOST_SOLUTIONS => Err(ProveError::TooLarge),
        Ok(_) => Ok(solutions.into_iter().sorted().dedup().collect()),
        Err(Error::Stopped(_)) => Err(ProveError::Stopped),
        Err(error) => Err(ProveError::Disagreement(error.to_string())),
    }
}
