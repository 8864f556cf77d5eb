//! Code that `dpll` and `cdcl` share: the formula in memory, and the conversion of a model to
//! solutions.

use itertools::Itertools;
use web_time::Instant;

use super::trail::Trail;
use crate::problem::{Problem, Square};
use crate::sat::{Clauses, Formula, Lit, Sink};
use crate::search::{Observer, Run, Step, Stop};

pub(super) struct Instance {
    formula: Formula,
    pub(super) clauses: Clauses,
    /// For each variable, whether it describes the board.
    pub(super) is_of_board: Vec<bool>,
}

impl Instance {
    pub(super) fn new(problem: &Problem, run: &Run<'_>) -> Self {
        let started = Instant::now();
        let formula = run.options().formula(problem);
        let mut clauses = Distinct::default();
        let size = formula.write(&mut clauses);
        let board_variables = formula.numbering().variables();
        run.note().time_spent_encoding(started.elapsed());
        run.note().formula(|| (board_variables, size));
        run.note().techniques(|techniques| {
            techniques.symmetry = !formula.broken_symmetries().is_trivial()
        });
        let variables = board_variables + size.auxiliaries as usize;
        let mut is_of_board = vec![false; variables];
        formula
            .board_variables()
            .into_iter()
            .for_each(|var| is_of_board[var.index()] = true);
        Self {
            formula,
            clauses: clauses.0,
            is_of_board,
        }
    }

    /// Reports the board of a model, and returns it. If symmetry is broken, the board's whole
    /// symmetry class is reported.
    pub(super) fn report(
        &self,
        model: &Trail,
        observer: &mut impl Observer,
    ) -> Result<Vec<Square>, Stop> {
        let queens = self.formula.numbering().queens(model.true_variables());
        observer.show(|| Step::Model {
            queens: queens.clone(),
        });
        for image in self.formula.broken_symmetries().class_of(&queens) {
            observer.solution(image.into_iter())?;
        }
        Ok(queens)
    }

    pub(super) fn blocking_clause(
        &self,
        queens: Vec<Square>,
        observer: &mut impl Observer,
    ) -> Vec<Lit> {
        let clause = self.formula.blocking_clause(&queens);
        observer.show(|| Step::Block { queens });
        clause
    }
}

/// Removes repeated literals from each clause. The solvers count a clause's literals, and a user's
/// encoding could repeat one.
#[derive(Default)]
struct Distinct(Clauses);

impl Sink for Distinct {
    fn clause(&mut self, literals: &[Lit]) {
        if (1..literals.len()).any(|position| literals[..position].contains(&literals[position])) {
            self.0
                .clause(&literals.iter().copied().unique().collect_vec())
        } else {
            self.0.clause(literals)
        }
    }
}
