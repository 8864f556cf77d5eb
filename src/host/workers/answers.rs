//! Reads an external solver's output in bounded memory, and validates every board.

use std::collections::HashSet;

use itertools::Itertools;

use crate::formats::placement::answers::read_boards;
use crate::formats::solver_output::{self, Assignment, Claim, SolverOutput};
use crate::formats::text::{InputError, ParseError, Source};
use crate::problem::{Problem, Solution, Square, Violation};
use crate::sat::Numbering;

/// How a solver's output is to be read.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) problem: &'a Problem,
    pub(super) language: &'a str,
    /// The numbering, for the languages whose answers are literals.
    pub(super) numbering: Option<&'a Numbering>,
    /// Whether the pre-placed queens have no variables.
    pub(super) is_compact: bool,
}

/// What one run of a solver said.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) boards: HashSet<Solution>,
    pub(super) invalid: Option<Violation>,
    pub(super) claim: Option<Claim>,
    /// How many solutions the solver says that it has found. The next field counts those that were
    /// read.
    pub(super) announced: u64,
    pub(super) read: u64,
    /// Why the rest could not be read.
    pub(super) garbled: Option<InputError>,
    /// The models, and the last board, that may have been incomplete when they arrived.
    rest: SolverOutput,
    last: Option<Vec<Square>>,
}

impl Reader<'_> {
    pub(super) fn read(self, source: Source<'_>) -> Answers {
        let mut answers = Answers::default();
        let read = match self.numbering {
            Some(numbering) => {
                let take =
                    &mut |model: Assignment<'_>| self.add_model(&mut answers, model, numbering);
                solver_output::read_passing_on(source, Some(take)).map(|rest| {
                    (answers.claim, answers.announced, answers.rest) =
                        (rest.claim, rest.announced, rest)
                })
            }
            None => {
                let take = &mut |queens| {
                    answers
                        .last
                        .replace(queens)
                        .into_iter()
                        .for_each(|earlier| self.add(&mut answers, earlier))
                };
                read_boards(self.language, self.problem.size(), source, take)
                    .map(|said| (answers.claim, answers.announced) = said)
            }
        };
        Answers {
            garbled: read.err(),
            ..answers
        }
    }

    /// Reads the rest, for a solver that ended normally. The output of a solver that was killed may
    /// stop anywhere.
    pub(super) fn finish(self, answers: &mut Answers) {
        answers
            .last
            .take()
            .into_iter()
            .for_each(|queens| self.add(answers, queens));
        let Some(numbering) = self.numbering else {
            return;
        };
        let rest = std::mem::take(&mut answers.rest);
        if let Err(parse_error) = rest
            .models()
            .try_for_each(|model| self.add_model(answers, model, numbering))
        {
            answers
                .garbled
                .get_or_insert(parse_error.in_file(&rest.name));
        }
        // With no square left open, the model is empty.
        if numbering.len() == 0 && answers.claim == Some(Claim::Satisfiable) {
            self.add(answers, Vec::new());
        }
    }

    fn add_model(
        self,
        answers: &mut Answers,
        model: Assignment<'_>,
        numbering: &Numbering,
    ) -> Result<(), ParseError> {
        model
            .queens(numbering)
            .map(|queens| self.add(answers, queens))
    }

    pub(super) fn add(self, answers: &mut Answers, queens: Vec<Square>) {
        answers.read += 1;
        let given = self
            .problem
            .queens()
            .iter()
            .copied()
            .filter(|_| self.is_compact);
        match Solution::new(
            self.problem,
            &queens
                .into_iter()
                .chain(given)
                .sorted()
                .dedup()
                .collect_vec(),
        ) {
            Ok(solution) => _ = answers.boards.insert(solution),
            Err(violation) => _ = answers.invalid.get_or_insert(violation),
        }
    }
}
