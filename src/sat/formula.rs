//! A problem as a formula: what is given or blocked, then the rules, then any symmetry breaking.

use std::sync::Arc;

use itertools::Itertools;

use super::cnf::{Clauses, Cnf, Sink, Size};
use super::lex_leader;
use super::literal::{Lit, Var};
use super::model::{Board, Choices};
use super::numbering::Numbering;
use super::section::Section;
use crate::problem::symmetry::{Symmetries, Symmetry};
use crate::problem::{Fault, OpenBoard, Problem, Square};

/// A problem as clauses. They are made as they are written, and never held.
#[derive(Clone, Debug)]
pub struct Formula {
    board: Board,
    choices: Choices,
    given: Vec<Square>,
    contradiction: Option<Fault>,
    /// The symmetries to break.
    group: Symmetries,
    is_compact: bool,
    /// Another program's clauses, in place of all ours, and its number of variables.
    foreign: Option<Arc<(Clauses, usize)>>,
}

impl Formula {
    /// The formula for a file: the whole board has variables, and the first clauses state the problem.
    pub(crate) fn of_whole_board(problem: &Problem, choices: Choices) -> Self {
        let n = problem.n();
        let numbering = choices
            .model
            .code
            .map_or(Numbering::row_major(n), |code| code.numbering(n, 0..n));
        let formula = Self::of_open_squares(problem, choices);
        Self {
            board: Board {
                numbering,
                ..formula.board
            },
            is_compact: false,
            ..formula
        }
    }

    /// The formula for a solver: only the open squares, or in some models the open rows, have variables.
    pub(crate) fn of_open_squares(problem: &Problem, choices: Choices) -> Self {
        let breaks_symmetry = choices.break_symmetry && choices.conflict().is_none();
        let group = if breaks_symmetry {
            Symmetries::of(problem)
        } else {
            Symmetries::trivial(problem.n())
        };
        Self {
            group,
            given: problem.queens().to_vec(),
            contradiction: problem.contradiction(),
            ..Self::of_part(OpenBoard::new(problem), choices)
        }
    }

    /// As [`Self::of_open_squares`], for a sub-problem, which has no symmetry to break.
    pub(crate) fn of_part(open: OpenBoard, choices: Choices) -> Self {
        let numbering = match choices.model.code {
            Some(code) => code.numbering(open.n, open.rows.iter().copied()),
            None => Numbering::in_order(open.n, open.squares.clone()),
        };
        let (
            group,
            Choices {
                encoding,
                rows_only,
                ..
            },
        ) = (Symmetries::trivial(open.n), choices);
        Self {
            board: Board {
                open,
                numbering,
                encoding,
                rows_only,
            },
            choices,
            given: Vec::new(),
            contradiction: None,
            group,
            is_compact: true,
            foreign: None,
        }
    }

    /// Another program's formula. As in a compact one, the given queens are not part of its boards.
    pub(crate) fn foreign(
        problem: &Problem,
        numbering: &Numbering,
        clauses: Clauses,
        variables: usize,
    ) -> Self {
        let entries = numbering
            .entries()
            .filter(|&(square, _)| !problem.is_given(square));
        let numbering = Numbering::table(problem.n(), entries);
        let (variables, ours) = (
            variables.max(numbering.variables()),
            Self::of_open_squares(problem, Choices::default()),
        );
        Self {
            board: Board {
                numbering,
                ..ours.board
            },
            foreign: Some(Arc::new((clauses, variables))),
            ..ours
        }
    }

    pub(crate) fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    /// The variables that stand for squares, ascending. In a foreign formula helpers may lie between them.
    pub(crate) fn board_variables(&self) -> Vec<Var> {
        match self.foreign {
            Some(_) => self
                .numbering()
                .all_literals()
                .map(Lit::var)
                .sorted()
                .dedup()
                .collect(),
            None => (0..self.numbering().variables())
                .map(Var::from_index)
                .collect(),
        }
    }

    pub(crate) fn is_compact(&self) -> bool {
        self.is_compact
    }

    /// The squares that the formula has to decide.
    pub(crate) fn open_squares(&self) -> &[Square] {
        &self.board.open.squares
    }

    /// Which variables stand for which squares.
    pub fn numbering(&self) -> &Numbering {
        &self.board.numbering
    }

    /// The number of variables, helpers included.
    pub fn variables(&self) -> u64 {
        self.numbering().variables() as u64 + self.size().helpers
    }

    /// The clauses, all in memory.
    pub fn clauses(&self) -> Vec<Vec<Lit>> {
        let mut clauses = Clauses::default();
        self.write(&mut clauses);
        clauses.iter().map(<[Lit]>::to_vec).collect()
    }

    pub(crate) fn choices(&self) -> Choices {
        self.choices
    }

    pub(crate) fn given(&self) -> &[Square] {
        &self.given
    }

    /// Whether each board is exactly one model.
    pub(crate) fn helpers_are_determined(&self) -> bool {
        match self.foreign {
            Some(_) => self.board_variables().len() as u64 == self.variables(),
            None => self.choices.helpers_are_determined() || self.size().helpers == 0,
        }
    }

    pub(crate) fn broken_symmetries(&self) -> &Symmetries {
        &self.group
    }

    /// Streams the clauses into `sink`.
    pub(crate) fn write(&self, sink: &mut dyn Sink) -> Size {
        if let Some((clauses, _)) = self.foreign.as_deref() {
            clauses.iter().for_each(|clause| sink.clause(clause));
            return self.size();
        }
        let mut cnf = Cnf::new(sink, self.numbering().variables());
        self.write_givens_and_blocks(&mut cnf);
        (self.choices.model.encode)(&self.board, &mut cnf);
        for &symmetry in &self.group.members()[1..] {
            cnf.section(Section::SymmetryBreaking);
            let (own, images): (Vec<Square>, Vec<Square>) = self.moved_by(symmetry).unzip();
            lex_leader::encode(
                &self.numbering().placing(own),
                &self.numbering().placing(images),
                &mut cnf,
            );
        }
        cnf.size()
    }

    fn write_givens_and_blocks(&self, cnf: &mut Cnf<'_>) {
        let Board {
            open, numbering, ..
        } = &self.board;
        cnf.section(Section::Givens);
        for literal in numbering.placing(self.given.iter().copied()) {
            cnf.clause(&[literal]);
        }
        if let Some(fault) = self.contradiction {
            cnf.section(Section::Contradiction(fault));
            cnf.clause(&numbering.forbidding(fault.queens()));
        }
        cnf.section(Section::RuledOut);
        let mut open = open.squares.iter().peekable();
        for square in numbering.squares() {
            if open.next_if_eq(&&square).is_none() && self.given.binary_search(&square).is_err() {
                cnf.clause(&numbering.forbidding([square]));
            }
        }
    }

    /// Each open square that the symmetry moves, with its image.
    fn moved_by(&self, symmetry: Symmetry) -> impl Iterator<Item = (Square, Square)> {
        let OpenBoard { n, squares, .. } = &self.board.open;
        squares
            .iter()
            .map(move |&square| (square, symmetry.apply(square, *n)))
            .filter(|(own, image)| own != image)
    }

    /// What [`Self::write`] would return, without making a clause.
    pub(crate) fn size(&self) -> Size {
        self.sections().into_iter().map(|(_, size)| size).sum()
    }

    /// The groups of clauses that [`Self::write`] makes, in order.
    pub(crate) fn sections(&self) -> Vec<(Section, Size)> {
        let Board {
            open, numbering, ..
        } = &self.board;
        if let Some((clauses, variables)) = self.foreign.as_deref() {
            return vec![(
                Section::Foreign,
                Size::new(variables - numbering.variables(), clauses.len()),
            )];
        }
        let given = self
            .given
            .iter()
            .filter(|&&queen| numbering.literals(queen).is_some())
            .count();
        let mut sections = vec![(
            Section::Givens,
            Size::new(0, numbering.placing(self.given.iter().copied()).len()),
        )];
        sections.extend(
            self.contradiction
                .map(|fault| (Section::Contradiction(fault), Size::new(0, 1))),
        );
        sections.push((
            Section::RuledOut,
            Size::new(0, numbering.len() - open.squares.len() - given),
        ));
        sections.extend((self.choices.model.sizes)(&self.board));
        let breaking = self.group.members()[1..]
            .iter()
            .map(|&symmetry| self.moved_by(symmetry).count());
        sections
            .extend(breaking.map(|length| (Section::SymmetryBreaking, lex_leader::size(length))));
        sections.retain(|(_, size)| size.clauses > 0);
        sections
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::{Encoding, Model};
    use crate::testing::random_problem;

    impl Sink for Vec<(Section, u64)> {
        fn clause(&mut self, _: &[Lit]) {
            self.last_mut().unwrap().1 += 1;
        }

        fn section(&mut self, section: Section) {
            self.push((section, 0));
        }
    }

    #[test]
    fn the_size_is_known_in_advance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let problem = random_problem(&mut rng, 9);
            for (model, encoding) in itertools::iproduct!(Model::all(), Encoding::all()) {
                let choices = Choices {
                    model,
                    encoding,
                    rows_only: rng.bool(),
                    break_symmetry: rng.bool(),
                };
                for model in [
                    Formula::of_whole_board(&problem, choices),
                    Formula::of_open_squares(&problem, choices),
                ] {
                    let mut written: Vec<(Section, u64)> = Vec::new();
                    assert_eq!(
                        model.size(),
                        model.write(&mut written),
                        "{problem:?} {choices:?}"
                    );
                    written.retain(|&(_, clauses)| clauses > 0);
                    assert!(
                        model
                            .sections()
                            .into_iter()
                            .map(|(section, size)| (section, size.clauses))
                            .eq(written)
                    );
                }
            }
        }
    }

    #[test]
    fn the_textbook_model_of_size_eight_has_744_clauses() {
        let problem = Problem::new(8).unwrap();
        assert_eq!(
            Formula::of_whole_board(&problem, Choices::default()).size(),
            Size::new(0, 744)
        );
    }
}
