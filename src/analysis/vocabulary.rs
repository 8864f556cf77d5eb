//! The names of a solver's variables: their numbers in `export`, and their meaning in words.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Serialize;

use crate::problem::symmetry::Symmetries;
use crate::problem::{Geometry, Problem, Row, Square};
use crate::sat::{Choices, Formula, Lit, Numbering, Var};

pub(super) struct Vocabulary {
    /// The numbering that `export` uses.
    pub(super) numbering: Numbering,
    whole: Formula,
    /// For each of the solver's board variables, the corresponding variable of `export`.
    exported: Vec<Var>,
}

/// What a page needs to draw a solver's literals.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Glossary {
    /// Each open square, with its literals.
    squares: Vec<(Square, Vec<i64>)>,
    /// For each board variable, what it says when it is true, and when it is false.
    names: Vec<[String; 2]>,
}

impl Vocabulary {
    pub(super) fn new(problem: &Problem, choices: Choices) -> Self {
        let own = Formula::of_open_squares(problem, choices);
        let whole = Formula::of_whole_board(problem, choices);
        let mut exported = vec![Var::from_index(0); own.numbering().variables()];
        for (square, literals) in own.numbering().entries() {
            literals
                .iter()
                .zip(whole.numbering().placing([square]))
                .for_each(|(own, whole)| exported[own.var().index()] = whole.var());
        }
        Self {
            numbering: whole.numbering().clone(),
            whole,
            exported,
        }
    }

    pub(super) fn geometry(&self) -> &Geometry {
        self.whole.geometry()
    }

    pub(super) fn broken_symmetries(&self) -> &Symmetries {
        self.whole.broken_symmetries()
    }

    pub(super) fn piece(&self) -> &'static str {
        self.whole.rules().piece().name()
    }

    pub(super) fn blocking_clause(&self, queens: &[Square]) -> Vec<Lit> {
        self.whole.blocking_clause(queens)
    }

    /// Switches to a problem with other bounds on the number of pieces, which may shorten the
    /// blocking clauses.
    pub(super) fn pose(&mut self, problem: &Problem) {
        *self = Self::new(problem, self.whole.choices());
    }

    /// Converts a literal of the solver to the literal of `export`. In both, the auxiliary
    /// variables follow the board.
    pub(super) fn export(&self, lit: Lit) -> Lit {
        let auxiliary = || {
            Var::from_index(lit.var().index() - self.exported.len() + self.numbering.variables())
        };
        self.exported
            .get(lit.var().index())
            .copied()
            .unwrap_or_else(auxiliary)
            .is(lit.is_positive())
    }

    /// Returns the square of a literal of `export`, if the model has one variable for each square.
    pub(super) fn square(&self, lit: Lit) -> Option<Square> {
        self.whole
            .choices()
            .model
            .code
            .is_none()
            .then(|| self.numbering.queens([lit.var()]).pop())?
    }

    /// Returns the queens that these literals place, and the literals that do not belong to any of
    /// them.
    pub(super) fn queens_among(&self, literals: &[Lit]) -> (Vec<Square>, Vec<Lit>) {
        let known: HashSet<Lit> = literals.iter().copied().collect();
        let stands = |&square: &Square| {
            self.numbering
                .literals(square)
                .is_some_and(|own| own.iter().all(|lit| known.contains(lit)))
        };
        let queens = self
            .whole
            .open_squares()
            .iter()
            .copied()
            .filter(stands)
            .collect_vec();
        let used = self.numbering.placing(queens.iter().copied());
        (
            queens,
            literals
                .iter()
                .copied()
                .filter(|lit| !used.contains(lit))
                .collect(),
        )
    }

    /// `(2,3)`, `not (2,3)`, `row 2 > 3`, `not auxiliary 70`.
    pub(super) fn name(&self, lit: Lit) -> String {
        let index = lit.var().index();
        let not = if lit.is_positive() { "" } else { "not " };
        match (
            self.square(lit),
            self.whole
                .choices()
                .model
                .code
                .filter(|_| index < self.numbering.variables()),
        ) {
            (Some(square), _) => format!("{not}{square}"),
            (_, Some(code)) => {
                let width = (code.width)(self.numbering.size().cols);
                format!(
                    "row {} {}",
                    Row::from_index(index / width),
                    (code.meaning)(index % width, lit.is_positive())
                )
            }
            _ => format!("{not}auxiliary {}", lit.var().is(true)),
        }
    }

    pub(super) fn clause(&self, literals: &[Lit]) -> String {
        if literals.is_empty() {
            "that has no literal".to_owned()
        } else {
            literals.iter().map(|&lit| self.name(lit)).join(" or ")
        }
    }

    pub(super) fn glossary(&self) -> Glossary {
        let names = (0..self.numbering.variables())
            .map(|index| [true, false].map(|value| self.name(Var::from_index(index).is(value))));
        let entry = |&square: &Square| {
            (
                square,
                self.numbering
                    .placing([square])
                    .into_iter()
                    .map(Lit::to_dimacs)
                    .collect(),
            )
        };
        Glossary {
            squares: self.whole.open_squares().iter().map(entry).collect(),
            names: names.collect(),
        }
    }
}
