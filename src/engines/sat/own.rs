//! What our own two solvers share: the formula in memory, and the way from a model to solutions.

use itertools::Itertools;
use web_time::Instant;

use super::trail::Trail;
use crate::problem::{Problem, Square};
use crate::sat::{Clauses, Formula, Lit, Sink};
use crate::search::{About, Family, Flow, Observer, Run, Step};

pub(super) struct Posed {
    formula: Formula,
    pub(super) clauses: Clauses,
    pub(super) variables: usize,
    is_of_board: Vec<bool>,
}

impl Posed {
    pub(super) fn new(problem: &Problem, run: &Run<'_>) -> Self {
        let started = Instant::now();
        let (formula, mut clauses) = (run.options().formula(problem), Distinct::default());
        let (size, board_variables) =
            (formula.write(&mut clauses), formula.numbering().variables());
        run.note().time_spent_encoding(started.elapsed());
        run.note().formula(|| (board_variables, size));
        run.note().techniques(|techniques| {
            techniques.symmetry = !formula.broken_symmetries().is_trivial()
        });
        let variables = board_variables + size.helpers as usize;
        let mut is_of_board = vec![false; variables];
        formula
            .board_variables()
            .into_iter()
            .for_each(|var| is_of_board[var.index()] = true);
        Self {
            formula,
            clauses: clauses.0,
            variables,
            is_of_board,
        }
    }

    pub(super) fn is_helper(&self, lit: Lit) -> bool {
        !self.is_of_board[lit.var().index()]
    }

    /// The board of a model.
    pub(super) fn queens(&self, model: &Trail, observer: &mut impl Observer) -> Vec<Square> {
        let queens = self.formula.numbering().queens(model.true_variables());
        observer.show(|| Step::Model {
            queens: queens.clone(),
        });
        queens
    }

    pub(super) fn blocking_clause(
        &self,
        queens: &[Square],
        observer: &mut impl Observer,
    ) -> Vec<Lit> {
        observer.show(|| Step::Block {
            queens: queens.to_vec(),
        });
        self.formula.blocking_clause(queens)
    }

    /// Where symmetry is broken, a board stands for its whole class.
    pub(super) fn report(&self, queens: &[Square], observer: &mut impl Observer) -> Flow {
        self.formula
            .broken_symmetries()
            .class_of(queens)
            .into_iter()
            .try_for_each(|image| observer.solution(image.into_iter()))
    }
}

/// The solvers count a clause's literals, so none may come twice, as it could from a user's encoding.
#[derive(Default)]
struct Distinct(Clauses);

impl Sink for Distinct {
    fn clause(&mut self, literals: &[Lit]) {
        match (1..literals.len()).any(|position| literals[..position].contains(&literals[position]))
        {
            true => self
                .0
                .clause(&literals.iter().copied().unique().collect_vec()),
            false => self.0.clause(literals),
        }
    }
}

pub(super) fn about(name: &'static str, summary: &'static str) -> About {
    About {
        most_open_rows: Some(100),
        family: Family::Sat,
        ..About::new(name, summary).traceable().taking_any_rules()
    }
}
