//! A proof that one queen fewer cannot dominate the board, as a formula and a DRAT proof for each
//! frame.

use std::io::Write;

use super::prove::{ProveError, refute};
use crate::engines::{FrameFormulas, Framing};
use crate::formats::dimacs_writer;
use crate::limit::Limit;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Shape, Solution};
use crate::sat::{Choices, Clauses, Sink};
use crate::search::Scope;

/// Below this size, a single formula is proved almost at once, and leaves less to trust.
const MIN_N: usize = 12;

pub(crate) const TRUSTED: &str = "that the cases cover every placement up to symmetry, and that the bounds in each formula \
     follow from the rules";

pub(crate) struct CaseProofs {
    formulas: FrameFormulas,
    choices: Choices,
    n: usize,
    queens: usize,
}

impl CaseProofs {
    /// Whether a problem is one of domination, and so has frames.
    pub(crate) fn takes(problem: &Problem) -> bool {
        problem.rules().objective().is_some()
            && problem.is_regular()
            && Scope::Domination.includes(problem.rules())
    }

    pub(crate) fn suit(problem: &Problem) -> bool {
        Self::takes(problem) && problem.n() >= MIN_N
    }

    /// Returns `None` if there are no frames. Only one number of queens needs to be refuted,
    /// because a placement with even fewer queens would remain valid if queens of the best
    /// placement were added to it.
    pub(crate) fn against(problem: &Problem, best: &Solution, choices: Choices) -> Option<Self> {
        let n = problem.n();
        let queens = best.len().checked_sub(1)?;
        let has_frames = Self::takes(problem) && queens > 0 && queens + 2 <= n && n <= 64;
        let only_cover = problem
            .rules()
            .list()
            .iter()
            .all(|rule| rule.shape != Shape::Board);
        (has_frames && only_cover).then(|| Self {
            formulas: FrameFormulas::of(Framing::new(problem, &Symmetries::of(problem), queens)),
            choices,
            n,
            queens,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.formulas.cases.len()
    }

    pub(crate) fn write(
        &self,
        position: usize,
        limit: &Limit,
        cnf: impl Write,
        proof: impl Write,
    ) -> Result<(), ProveError> {
        let (Self { n, queens, .. }, case, mut clauses) =
            (self, &self.formulas.cases[position], Clauses::default());
        let size = self.formulas.write(case, self.choices, &mut clauses);
        let comments = [
            format!(
                "Domination of a board of size {n} by exactly {queens} queens, case {} of {}:",
                position + 1,
                self.len()
            ),
            format!("{case}."),
            format!(
                "Variable (r-1)*{n} + c is true if a queen stands on row r, column c. The next ones say which lines are occupied."
            ),
        ];
        dimacs_writer::write_plain(cnf, &comments, (n * n) as u64 + size.auxiliaries, &clauses)
            .map_err(ProveError::Formula)?;
        refute(
            |solver| clauses.iter().for_each(|clause| solver.clause(clause)),
            limit,
            proof,
        )
    }
}
