//! Reads a solver's output on one of our own exports, as it arrives.
//!
//! We know which values are the board, and that they count from 1. So each board is passed on at
//! once, and lines that mean nothing here, such as statistics, are skipped.

use itertools::Itertools;

use super::{Answers, Form, clingo, lp, minizinc, smt};
use crate::formats::solver_output::Claim;
use crate::formats::text::{InputError, Source};
use crate::problem::{BoardSize, Square};

/// An SMT solver prints one model in each run, so its output is read whole.
const MAX_SMT_BYTES: u64 = 1 << 30;

/// Passes each board to `each`. `language` is the extension of the export, and `size` is the size
/// of its board.
///
/// Returns the solver's last status, and the number of solutions that it says it has found.
pub fn read_boards(
    language: &str,
    size: BoardSize,
    mut source: Source<'_>,
    each: &mut dyn FnMut(Vec<Square>),
) -> Result<(Option<Claim>, u64), InputError> {
    let mut answers = Answers::default();
    if language == "smt2" {
        smt::read_into(&mut answers, &source.whole_or_empty(MAX_SMT_BYTES)?.0);
    } else {
        let mut clingo = clingo::Reader::default();
        let mut lp = lp::Reader::default();
        while let Some((number, line)) = source.next_line(u64::MAX)? {
            match language {
                "asp" => clingo.line(&mut answers, number, line.trim()),
                "mzn" => minizinc::line_of_our_model(&mut answers, number, line.trim()),
                _ => lp.line(&mut answers, line),
            }
            answers.pass_on(size, each);
        }
        clingo.end_answer(&mut answers, None);
        lp.finish(&mut answers);
    }
    answers.pass_on(size, each);
    Ok((answers.claim, answers.announced))
}

impl Answers {
    /// Passes on the board of each answer so far, and forgets the answers.
    fn pass_on(&mut self, size: BoardSize, each: &mut dyn FnMut(Vec<Square>)) {
        let array = std::mem::take(&mut self.values).into_iter().next();
        for answer in 0..self.lines.drain(..).len() {
            let values = array
                .as_ref()
                .and_then(|((_, form), answers)| Some((*form, answers.get(answer)?)));
            each(values.map_or(Vec::new(), |(form, values)| squares(form, values, size)));
        }
    }
}

/// Converts values to squares. A piece outside the board is left out, which makes the board
/// invalid.
fn squares(form: Form, values: &[i64], size: BoardSize) -> Vec<Square> {
    let index = |number: i64| {
        (1..i64::from(i32::MAX))
            .contains(&number)
            .then(|| number as usize - 1)
    };
    let square = |(row, col): (i64, i64)| Some(Square::at(index(row)?, index(col)?));
    let numbers = values.iter().copied();
    match form {
        Form::Pairs => numbers.tuples().filter_map(square).collect(),
        Form::Integers => (1..).zip(numbers).filter_map(square).collect(),
        Form::Booleans => numbers
            .positions(|value| value == 1)
            .map(|cell| size.square_at(cell))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(language: &str, text: &str) -> (Option<Claim>, String) {
        let mut boards = Vec::new();
        let read = read_boards(language, 2.into(), Source::text(text), &mut |queens| {
            boards.push(queens.iter().join(""))
        });
        (read.unwrap().0, boards.join(" "))
    }

    #[test]
    fn each_solver_gives_its_board() {
        let found = (Some(Claim::Satisfiable), "(1,2)".to_owned());
        assert_eq!(said("asp", "Answer: 1\nqueen(1,2)\nSATISFIABLE"), found);
        assert_eq!(said("asp", "queen(1,2)\nSATISFIABLE"), found);
        assert_eq!(
            said("smt2", "starting\nsat\n((define-fun q1 () Int\n 2))"),
            found
        );
        assert_eq!(
            said("lp", "Optimal\nq_1_1 -0\nq_1_2 0.9999999\n# Dual\nq_1_1 1"),
            found
        );
        assert_eq!(
            said(
                "lp",
                "Status: INTEGER OPTIMAL\n 1 q_1_1 * 0 0 1\n 2 q_1_2 * 1 0 1"
            ),
            found
        );
        assert_eq!(
            said("mzn", "[2]\n----------\n[[1,1]]\n----------"),
            (None, "(1,2) (1,1)".to_owned())
        );
    }

    #[test]
    fn values_beside_another_status_are_no_board() {
        assert_eq!(
            said("lp", "Integer infeasible\n 0 q_1_1 1 0"),
            (Some(Claim::Unsatisfiable), String::new())
        );
        let unfinished = "Status: INTEGER UNDEFINED\n 1 q_1_1 * 0 0 1\nSOLUTION IS INFEASIBLE";
        assert_eq!(
            said("lp", unfinished),
            (Some(Claim::Unknown), String::new())
        );
    }
}
