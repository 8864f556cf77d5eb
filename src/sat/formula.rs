//! A problem as a formula: what is given or blocked, then the rules, then any symmetry breaking.

use super::cnf::{Clauses, Cnf, Sink, Size};
use super::lex_leader;
use super::literal::Lit;
use super::model::{Board, Choices, direct};
use super::numbering::Numbering;
use crate::problem::symmetry::{Group, Symmetry};
use crate::problem::{Fault, OpenBoard, Problem, Square};

/// A problem as clauses. They are made as they are written, and never held.
#[derive(Clone, Debug)]
pub struct Formula {
    board: Board,
    choices: Choices,
    /// The given queens that have variables.
    given: Vec<Square>,
    contradiction: Option<Fault>,
    /// The symmetries to break.
    group: Group,
}

impl Formula {
    /// The formula for a file: every square has a variable, and unit clauses state the problem.
    pub(crate) fn of_whole_board(problem: &Problem, choices: Choices) -> Self {
        let mut formula = Self::of_open_squares(problem, choices);
        formula.board.numbering = Numbering::row_major(problem.n());
        Self { given: problem.queens().to_vec(), ..formula }
    }

    /// The formula for a solver: only the open squares have a variable.
    pub(crate) fn of_open_squares(problem: &Problem, choices: Choices) -> Self {
        let group = if choices.break_symmetry { Group::of(problem) } else { Group::trivial(problem.n()) };
        Self {
            group,
            contradiction: problem.contradiction(),
            ..Self::of_part(OpenBoard::new(problem), choices)
        }
    }

    /// As [`Self::of_open_squares`], for a sub-problem, which has no symmetry to break.
    pub(crate) fn of_part(open: OpenBoard, choices: Choices) -> Self {
        let (numbering, group) = (Numbering::in_order(open.n, open.squares.clone()), Group::trivial(open.n));
        Self { board: Board { open, numbering }, choices, given: Vec::new(), contradiction: None, group }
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

    pub(crate) fn broken_symmetries(&self) -> &Group {
        &self.group
    }

    /// Streams the clauses into `sink`.
    pub(crate) fn write(&self, sink: &mut dyn Sink) -> Size {
        let mut cnf = Cnf::new(sink, self.numbering().variables());
        self.write_givens_and_blocks(&mut cnf);
        direct::encode(&self.board, self.choices, &mut cnf);
        for &symmetry in &self.group.members()[1..] {
            cnf.section("symmetry breaking: the board comes no later than one of its images");
            let (own, images): (Vec<Square>, Vec<Square>) = self.moved_by(symmetry).unzip();
            lex_leader::encode(&self.numbering().placing(own), &self.numbering().placing(images), &mut cnf);
        }
        cnf.size()
    }

    fn write_givens_and_blocks(&self, cnf: &mut Cnf<'_>) {
        let Board { open, numbering } = &self.board;
        cnf.section("given queens");
        for literal in numbering.placing(self.given.iter().copied()) {
            cnf.clause(&[literal]);
        }
        if let Some(fault) = self.contradiction {
            cnf.section(format_args!("the given queens break a rule: {fault}"));
            cnf.clause(&numbering.forbidding(fault.queens()));
        }
        cnf.section("squares that are blocked, or attacked by a given queen");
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
        let settled = self.numbering().len() - self.board.open.squares.len();
        let size = Size::new(0, settled + usize::from(self.contradiction.is_some()))
            + direct::size(&self.board, self.choices);
        let breaking = self.group.members()[1..].iter().map(|&symmetry| self.moved_by(symmetry).count());
        breaking.fold(size, |size, length| size + lex_leader::size(length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::Encoding;
    use crate::testing::random_problem;

    #[test]
    fn the_size_is_known_in_advance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let problem = random_problem(&mut rng, 9);
            for encoding in Encoding::all() {
                let choices = Choices { encoding, rows_only: rng.bool(), break_symmetry: rng.bool() };
                for model in
                    [Formula::of_whole_board(&problem, choices), Formula::of_open_squares(&problem, choices)]
                {
                    assert_eq!(model.size(), model.write(&mut Clauses::default()), "{problem:?} {choices:?}");
                }
            }
        }
    }

    #[test]
    fn the_textbook_model_of_size_eight_has_744_clauses() {
        let problem = Problem::new(8).unwrap();
        assert_eq!(Formula::of_whole_board(&problem, Choices::default()).size(), Size::new(0, 744));
    }
}
