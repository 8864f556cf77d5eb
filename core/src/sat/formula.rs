//! A problem as a formula. The pre-placed pieces and the blocked squares come first, then the
//! rules, and then any symmetry breaking.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::cnf::{Clauses, Cnf, Outline, Sink, Size};
use super::lex_leader;
use super::literal::{Lit, Var};
use super::model::{Choices, NumberedBoard};
use super::numbering::Numbering;
use super::shuffle::shuffle;

use crate::problem::symmetry::{Symmetries, Symmetry};
use crate::problem::{Geometry, OpenBoard, Problem, Rules, Square, Violation};

/// A problem as clauses. The clauses are generated while they are written, and are not stored.
#[derive(Clone, Debug)]
pub struct Formula {
    board: NumberedBoard,
    choices: Choices,
    given: Vec<Square>,
    contradiction: Option<Violation>,
    /// The symmetries to break.
    group: Symmetries,
    is_compact: bool,
    held: Option<Arc<Held>>,
    outline: OnceLock<Outline>,
}

/// Stored clauses that replace those of the model: another program's clauses, or shuffled clauses.
/// Auxiliary variables may lie between the board's variables.
#[derive(Debug)]
struct Held {
    clauses: Clauses,
    variables: usize,
    auxiliaries_are_determined: bool,
    is_foreign: bool,
    seed: Option<u64>,
}

impl Formula {
    /// The formula for a file: the whole board has variables, and the first clauses state the
    /// problem.
    #[doc(hidden)]
    pub fn of_whole_board(problem: &Problem, choices: Choices) -> Self {
        let size = problem.size();
        let numbering = choices
            .model
            .code
            .map_or(Numbering::row_major(size), |code| {
                code.numbering(size, 0..size.rows)
            });
        let formula = Self::of_open_squares(problem, choices);
        Self {
            board: NumberedBoard {
                numbering,
                ..formula.board
            },
            is_compact: false,
            ..formula
        }
    }

    /// The formula for a solver: only the open squares, or in some models the open rows, have
    /// variables.
    #[doc(hidden)]
    pub fn of_open_squares(problem: &Problem, choices: Choices) -> Self {
        let breaks_symmetry = choices.break_symmetry && choices.conflict().is_none();
        let group = if breaks_symmetry {
            Symmetries::of(problem)
        } else {
            Symmetries::trivial(problem.size())
        };
        Self {
            group,
            given: problem.queens().to_vec(),
            contradiction: problem.contradiction(),
            ..Self::of_part(OpenBoard::new(problem), choices)
        }
    }

    /// Like [`Self::of_open_squares`], for a subproblem, which has no symmetry to break.
    pub(crate) fn of_part(open: OpenBoard, choices: Choices) -> Self {
        let size = open.geometry.size;
        let numbering = match choices.model.code {
            Some(code) => code.numbering(size, open.rows.iter().copied()),
            None => Numbering::in_order(size, open.squares.clone()),
        };
        Self {
            group: Symmetries::trivial(size),
            board: NumberedBoard {
                open,
                numbering,
                bounds: choices.bounds(),
                rows_only: choices.rows_only,
            },
            choices,
            given: Vec::new(),
            contradiction: None,
            outline: OnceLock::new(),
            is_compact: true,
            held: None,
        }
    }

    /// Another program's formula. As in a compact formula, its boards do not include the pre-placed
    /// queens.
    #[doc(hidden)]
    pub fn foreign(
        problem: &Problem,
        numbering: &Numbering,
        clauses: Clauses,
        variables: usize,
    ) -> Self {
        let ours = Self::of_open_squares(problem, Choices::default());
        // The formula may also leave out any other square that the puzzle already decides.
        let used: HashSet<Var> = clauses.literals().iter().map(|lit| lit.var()).collect();
        let is_its_own = |(square, literals): &(Square, Vec<Lit>)| {
            let is_open = ours.open_squares().binary_search(square).is_ok();
            !problem.is_given(*square)
                && (is_open || literals.iter().any(|lit| used.contains(&lit.var())))
        };
        let numbering = Numbering::table(problem.size(), numbering.entries().filter(is_its_own));
        let variables = variables.max(numbering.variables());
        let on_board = numbering.all_literals().map(Lit::var).unique().count();
        let held = Held {
            clauses,
            variables,
            auxiliaries_are_determined: on_board == variables,
            is_foreign: true,
            seed: None,
        };
        ours.holding(held, numbering)
    }

    /// The same formula with its variables, clauses and literals in a random order.
    #[doc(hidden)]
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut clauses = Clauses::default();
        let variables =
            self.numbering().variables() + self.write(&mut clauses).auxiliaries as usize;
        let (clauses, numbering) = shuffle(&clauses, self.numbering(), variables, seed);
        let held = Held {
            clauses,
            variables,
            auxiliaries_are_determined: self.auxiliaries_are_determined(),
            is_foreign: self.is_foreign(),
            seed: Some(seed),
        };
        self.clone().holding(held, numbering)
    }

    fn holding(mut self, held: Held, numbering: Numbering) -> Self {
        (self.board.numbering, self.held) = (numbering, Some(Arc::new(held)));
        self.outline = OnceLock::new();
        self
    }

    pub(crate) fn is_foreign(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.is_foreign)
    }

    /// The seed, if it is shuffled.
    pub(crate) fn seed(&self) -> Option<u64> {
        self.held.as_ref()?.seed
    }

    /// Returns whether the formula is satisfiable, if that is clear without a solver because it has
    /// an empty clause or no variable.
    #[doc(hidden)]
    pub fn trivial_verdict(&self) -> Option<bool> {
        struct HasEmptyClause(bool);
        impl Sink for HasEmptyClause {
            fn clause(&mut self, literals: &[Lit]) {
                self.0 |= literals.is_empty();
            }
        }
        let mut found = HasEmptyClause(false);
        self.write(&mut found);
        (found.0 || self.variables() == 0).then_some(!found.0)
    }

    /// The variables that stand for squares, ascending.
    #[doc(hidden)]
    pub fn board_variables(&self) -> Vec<Var> {
        match self.held {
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
    #[doc(hidden)]
    pub fn open_squares(&self) -> &[Square] {
        &self.board.open.squares
    }

    /// Which variables stand for which squares.
    pub fn numbering(&self) -> &Numbering {
        &self.board.numbering
    }

    /// The number of variables, auxiliary variables included.
    pub fn variables(&self) -> u64 {
        self.numbering().variables() as u64 + self.size().auxiliaries
    }

    /// The clauses, all in memory.
    pub fn clauses(&self) -> Vec<Vec<Lit>> {
        let mut clauses = Clauses::default();
        self.write(&mut clauses);
        clauses.iter().map(<[Lit]>::to_vec).collect()
    }

    #[doc(hidden)]
    pub fn choices(&self) -> Choices {
        self.choices
    }

    #[doc(hidden)]
    pub fn geometry(&self) -> &Geometry {
        &self.board.open.geometry
    }

    #[doc(hidden)]
    pub fn rules(&self) -> &Rules {
        &self.geometry().rules
    }

    /// Whether one solution can contain another solution plus more pieces.
    pub(crate) fn solutions_can_nest(&self) -> bool {
        self.geometry().pieces().is_none()
    }

    /// Returns the clause that forbids this board. The queens must be sorted. Unless one solution
    /// can contain another, the clause only needs to say that one of these queens is absent.
    #[doc(hidden)]
    pub fn blocking_clause(&self, queens: &[Square]) -> Vec<Lit> {
        let mut clause = self.numbering().forbidding(queens.iter().copied());
        if self.solutions_can_nest() {
            let empty = self
                .open_squares()
                .iter()
                .filter(|square| queens.binary_search(square).is_err());
            clause.extend(self.numbering().placing(empty.copied()));
        }
        clause
    }

    pub(crate) fn given(&self) -> &[Square] {
        &self.given
    }

    /// Whether each board is exactly one model.
    #[doc(hidden)]
    pub fn auxiliaries_are_determined(&self) -> bool {
        match &self.held {
            Some(held) => held.auxiliaries_are_determined,
            None => {
                self.choices().auxiliaries_are_determined() && !self.rules().needs_cardinality()
                    || self.size().auxiliaries == 0
            }
        }
    }

    #[doc(hidden)]
    pub fn broken_symmetries(&self) -> &Symmetries {
        &self.group
    }

    /// Streams the clauses into `sink`.
    #[doc(hidden)]
    pub fn write(&self, sink: &mut dyn Sink) -> Size {
        let mut cnf = Cnf::new(sink, self.numbering().variables());
        self.encode(&mut cnf);
        cnf.size()
    }

    fn encode(&self, cnf: &mut Cnf<'_>) {
        if let Some(held) = &self.held {
            cnf.section(|| "the whole formula".to_owned());
            cnf.auxiliaries(held.variables - self.numbering().variables());
            return held.clauses.iter().for_each(|clause| cnf.clause(clause));
        }
        self.write_fixed_squares(cnf);
        (self.choices().model.encode)(&self.board, cnf);
        for &symmetry in &self.group.members()[1..] {
            cnf.section(|| {
                "symmetry breaking: the board is not lexicographically larger than a rotation or \
                 reflection of it"
                    .to_owned()
            });
            let (own, images): (Vec<Square>, Vec<Square>) = self.moved_by(symmetry).unzip();
            lex_leader::encode(
                &self.numbering().placing(own),
                &self.numbering().placing(images),
                cnf,
            );
        }
    }

    fn write_fixed_squares(&self, cnf: &mut Cnf<'_>) {
        let NumberedBoard {
            open, numbering, ..
        } = &self.board;
        let piece = self.rules().piece().name();
        cnf.section(|| format!("pre-placed {piece}s"));
        for literal in numbering.placing(self.given.iter().copied()) {
            cnf.clause(&[literal]);
        }
        if let Some(violation) = &self.contradiction {
            cnf.section(|| format!("the pre-placed {piece}s break a rule: {violation}"));
            cnf.clause(&numbering.forbidding(violation.queens()));
        }
        cnf.section(|| "walls".to_owned());
        for literal in numbering.placing(open.geometry.walls().iter().copied()) {
            cnf.clause(&[!literal]);
        }
        cnf.section(|| {
            if open.geometry.is_default() {
                "squares that are blocked, or attacked by a pre-placed queen".to_owned()
            } else {
                "squares that are blocked, or in a group that is already full".to_owned()
            }
        });
        let mut open = open.squares.iter().peekable();
        for square in numbering.squares() {
            if open.next_if_eq(&&square).is_none()
                && self.given.binary_search(&square).is_err()
                && !self.geometry().is_wall(square)
            {
                cnf.clause(&numbering.forbidding([square]));
            }
        }
    }

    /// Each open square that the symmetry moves, with its image.
    fn moved_by(&self, symmetry: Symmetry) -> impl Iterator<Item = (Square, Square)> {
        let size = self.geometry().size;
        self.open_squares()
            .iter()
            .map(move |&square| (square, symmetry.apply(square, size)))
            .filter(|(own, image)| own != image)
    }

    /// What [`Self::write`] would return.
    #[doc(hidden)]
    pub fn size(&self) -> Size {
        self.outline().size
    }

    #[doc(hidden)]
    pub fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| Cnf::dry_run(self.numbering().variables(), |cnf| self.encode(cnf)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::{Encoding, Model};
    use crate::testing::random_problem;

    impl Sink for Vec<(String, u64)> {
        fn clause(&mut self, _: &[Lit]) {
            self.last_mut().unwrap().1 += 1;
        }

        fn section(&mut self, title: &dyn Fn() -> String) {
            self.push((title(), 0));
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
                    ..Choices::default()
                };
                for model in [
                    Formula::of_whole_board(&problem, choices),
                    Formula::of_open_squares(&problem, choices),
                ] {
                    let mut written: Vec<(String, u64)> = Vec::new();
                    assert_eq!(
                        model.size(),
                        model.write(&mut written),
                        "{problem:?} {choices:?}"
                    );
                    written.retain(|&(_, clauses)| clauses > 0);
                    assert_eq!(model.outline().sections, written);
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
