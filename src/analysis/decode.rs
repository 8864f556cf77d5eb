//! Turns a SAT solver's models into boards, and has the validator judge them.

use itertools::Itertools;
use serde::Serialize;

use super::check::{Scheme, likely_readings};
use crate::formats::dimacs_reader::DimacsFile;
use crate::formats::solver_output::{Assignment, Claim, SolverOutput};
use crate::formats::text::Flaw;
use crate::problem::{Direction, Fault, Problem, ProblemError, Solution, Square, validate};
use crate::sat::Numbering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Valid,
    Invalid,
    Unsatisfiable,
    Unknown,
}

/// A placement with the validator's judgement.
pub(crate) enum Judged {
    Valid(Solution),
    Invalid { queens: Vec<Square>, faults: Vec<Fault> },
}

impl Judged {
    /// A board of nothing but queens has millions of faults; nobody reads more than this.
    pub(crate) const MOST_FAULTS: usize = 200;

    pub(crate) fn new(problem: &Problem, queens: Vec<Square>) -> Self {
        match Solution::new(problem, &queens) {
            Ok(solution) => Self::Valid(solution),
            Err(_) => Self::Invalid { faults: validate::faults(problem, &queens, Self::MOST_FAULTS), queens },
        }
    }

    pub(crate) fn solution(&self) -> Option<&Solution> {
        if let Self::Valid(solution) = self { Some(solution) } else { None }
    }
}

/// The verdict on an output that has no model.
pub(crate) fn without_models(output: &SolverOutput) -> Result<Verdict, Flaw> {
    match (output.claim, &output.first_other_line) {
        (Some(Claim::Unsatisfiable | Claim::Solutions(0)), _) => Ok(Verdict::Unsatisfiable),
        (Some(Claim::Unknown), _) | (None, None) => Ok(Verdict::Unknown),
        (Some(_), _) => Err(Flaw::general(
            "it says \"satisfiable\" but has no model; have the solver print one (minisat: name a result file)",
        )),
        (None, Some(line)) => Err(Flaw::general(format!(
            "it has no status and no model, only lines such as {line}; is this a solver's output?"
        ))),
    }
}

/// The board size, where the model leaves no doubt.
pub(crate) fn size_of(model: &Assignment) -> Option<usize> {
    let queens = model.true_variables.len();
    let last = model.true_variables.last().map_or(0, |var| var.index() + 1);
    let is_bare_board = match model.has_negatives {
        true => model.covered == queens * queens,
        false => (queens * queens.saturating_sub(1) + 1..=queens * queens).contains(&last),
    };
    if is_bare_board && queens > 0 {
        return Some(queens);
    }
    // With helpers, the board is the one prefix that is a solution. Below size 4 that could be luck.
    let fills_prefix = |&n: &usize| model.true_variables.partition_point(|var| var.index() < n * n) == n;
    let is_solution = |&n: &usize| {
        model
            .queens(&Numbering::row_major(n))
            .is_ok_and(|queens| Solution::new(&Problem::plain(n), &queens).is_ok())
    };
    (4..=queens).filter(fills_prefix).filter(is_solution).exactly_one().ok()
}

pub(crate) fn size_of_formula(file: &DimacsFile) -> Option<usize> {
    file.remarks.size.or_else(|| likely_readings(file, Scheme::RowMajor).first().map(|reading| reading.n))
}

/// The problem that a formula's unit clauses state: true squares are given, false ones blocked.
pub(crate) fn problem_of_formula(file: &DimacsFile, n: usize) -> Result<Problem, ProblemError> {
    let problem = Problem::new(n)?;
    let units = |value: bool| {
        let units =
            file.clauses.iter().filter(move |clause| clause.len() == 1 && clause[0].is_positive() == value);
        Numbering::row_major(n).queens(units.map(|clause| clause[0].var()).sorted())
    };
    let problem = problem.with_queens(units(true))?;
    // `export` also rules out what the given queens attack. Those squares are no blocks.
    let taken = problem.taken_lines();
    let is_attacked = |square: Square| {
        Direction::ALL.iter().zip(&taken).any(|(direction, taken)| taken[direction.index_of(square, n)])
    };
    let blocks = units(false)
        .into_iter()
        .filter(|&square| problem.is_given(square) || !is_attacked(square))
        .collect_vec();
    problem.with_blocks(blocks)
}
