//! A certificate that a problem has exactly K solutions. It consists of the K boards, which anyone
//! can verify, and a DRAT proof that there is no other solution, which an independent checker can
//! verify.
//!
//! Under an objective, the certificate is one placement and a proof that there is no better one.
//!
//! varisat cannot write DRAT incrementally, so a native engine finds the solutions first. That
//! engine need not be trusted: if it missed a solution, there would be no proof.

use std::io::{self, Write};
use std::ops::ControlFlow;

use itertools::Itertools;

use crate::engines::auto::Auto;
use crate::formats::dimacs_writer::{self, Projection};
use crate::problem::{Problem, Solution};
use crate::sat::solver::Solver;
use crate::sat::{Choices, Clauses, Formula, NoFormula, Sink};
use crate::search::{Error, Goal, Job, Limit};

/// n = 13 has 73,712 solutions, and its proof already takes many minutes.
const MAX_SOLUTIONS: usize = 400_000;
/// Every square is a variable in the certificate, and the solver holds them all.
const MAX_N: usize = 3_000;
const MAX_OPEN_ROWS: usize = 100;

/// Why there is no certificate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// The problem exceeds the size limits.
    #[error(
        "prove supports sizes up to n = {MAX_N}, with at most {MAX_OPEN_ROWS} rows without a \
         pre-placed queen and {MAX_SOLUTIONS} solutions; pre-place more queens, or use `queens \
         count`"
    )]
    TooLarge,
    /// The model is too large for this problem.
    #[error("{}; choose another --model or a smaller board", .0.cause())]
    Model(#[from] NoFormula),
    /// The [`Limit`] was reached.
    #[error("the work was stopped before the proof was complete, so nothing was written")]
    Stopped,
    /// The encoding is wrong, or an engine is.
    #[error("the search and the SAT solver disagree: {0}")]
    Disagreement(String),
    /// The formula could not be written.
    #[error("cannot write the formula: {0}")]
    Formula(io::Error),
    /// The proof could not be written.
    #[error("cannot write the proof: {0}")]
    Proof(io::Error),
}

/// Gives all solutions, and writes a `formula` that excludes just those, and a DRAT `proof` that it is
/// unsatisfiable. Under an objective it gives one best placement, and the formula asks for a better
/// one. After an error, what was written proves nothing. Symmetry is never broken.
///
/// ```
/// use queens::sat::Choices;
/// use queens::{Limit, Problem};
///
/// let (mut formula, mut proof) = (Vec::new(), Vec::new());
/// let solutions = queens::analysis::prove(&Problem::new(6)?, Choices::default(), &Limit::default(), &mut formula, &mut proof)?;
/// assert!(solutions.len() == 4 && proof.ends_with(b"0\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prove(
    problem: &Problem,
    choices: Choices,
    limit: &Limit,
    formula: impl Write,
    proof: impl Write,
) -> Result<Vec<Solution>, ProveError> {
    let solutions = all_solutions(problem, limit)?;
    refute_others(problem, &solutions, choices, limit, formula, proof).map(|()| solutions)
}

pub(crate) fn refute_others(
    problem: &Problem,
    solutions: &[Solution],
    choices: Choices,
    limit: &Limit,
    cnf: impl Write,
    proof: impl Write,
) -> Result<(), ProveError> {
    let (others, excluded) = match (problem.rules().objective(), solutions) {
        (None, _) => (problem.clone(), solutions),
        (Some(_), [best, ..]) => (problem.better_than(best.len()), &[][..]),
        (Some(_), []) => (problem.with_total(None), solutions),
    };
    let formula = Formula::new(
        &others,
        Choices {
            break_symmetry: false,
            ..choices
        },
    )?;
    let mut blocking = Clauses::default();
    for solution in excluded {
        blocking.clause(&formula.blocking_clause(&solution.queens().collect_vec()));
    }
    dimacs_writer::write(
        &mut limit.guard(cnf),
        &formula,
        Projection::None.into(),
        &blocking,
    )
    .map_err(|error| stopped_or(ProveError::Formula(error), limit))?;
    let clauses = |solver: &mut Solver<'_>| {
        formula.write(solver);
        blocking.iter().for_each(|clause| solver.clause(clause));
    };
    refute(clauses, limit, proof)
}

pub(super) fn refute(
    clauses: impl FnOnce(&mut Solver<'_>),
    limit: &Limit,
    proof: impl Write,
) -> Result<(), ProveError> {
    limit.check().map_err(|_| ProveError::Stopped)?;
    let mut solver = Solver::proving(limit.guard(proof));
    clauses(&mut solver);
    match solver
        .solve()
        .and_then(|satisfiable| solver.close_proof().map(|()| satisfiable))
    {
        Ok(false) => Ok(()),
        Ok(true) => Err(ProveError::Disagreement(
            "the formula has a model that the search did not find".to_owned(),
        )),
        Err(error) => Err(stopped_or(
            ProveError::Proof(io::Error::other(error)),
            limit,
        )),
    }
}

fn stopped_or(error: ProveError, limit: &Limit) -> ProveError {
    if limit.is_reached() {
        ProveError::Stopped
    } else {
        error
    }
}

/// Returns all solutions, validated, distinct and sorted.
pub(crate) fn all_solutions(problem: &Problem, limit: &Limit) -> Result<Vec<Solution>, ProveError> {
    if problem.size().side() > MAX_N || problem.open_rows() > MAX_OPEN_ROWS {
        return Err(ProveError::TooLarge);
    }
    let mut solutions = Vec::new();
    let goal = if problem.rules().objective().is_some() {
        Goal::First
    } else {
        Goal::All
    };
    let job = Job::new(problem)
        .goal(goal)
        .limit(limit)
        .on_solution(|solution| {
            solutions.push(solution);
            if solutions.len() > MAX_SOLUTIONS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
    match job.run(&Auto).count() {
        Ok(_) if solutions.len() > MAX_SOLUTIONS => Err(ProveError::TooLarge),
        Ok(_) => Ok(solutions.into_iter().sorted().dedup().collect()),
        Err(Error::Stopped(_)) => Err(ProveError::Stopped),
        Err(Error::Unsupported(_)) => Err(ProveError::TooLarge),
        Err(error) => Err(ProveError::Disagreement(error.to_string())),
    }
}
