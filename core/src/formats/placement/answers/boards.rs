//! Finds out which of a solver's values describe the board.
//!
//! Each array, predicate or pair of coordinate arrays that could describe the board is a candidate.
//! A candidate under which all boards are valid is chosen. Invalid boards are reported only if
//! there is other evidence for the candidate.

use itertools::Itertools;

use super::{Answers, Form};
use crate::formats::placement::{Base, Each};
use crate::formats::text::ParseError;
use crate::problem::{Problem, Solution, Square};
use crate::words::quoted;

struct BoardCandidate {
    boards: Vec<Vec<Square>>,
    base: Base,
}

type Decoder<'a> = &'a dyn Fn(&Vec<i64>) -> Vec<Square>;

/// If there are more arrays than this, pairs of them are not tried.
const MAX_PAIRED: usize = 6;

impl Answers {
    /// Returns the sizes of the square boards that the values could describe.
    pub fn sizes(&self) -> Vec<usize> {
        let size = |((_, shape), answers): (&(String, Form), &Vec<Vec<i64>>)| {
            let (least, most) = answers.iter().flatten().copied().minmax().into_option()?;
            let length = answers[0].len();
            match shape {
                Form::Pairs => usize::try_from(most)
                    .ok()
                    .map(|most| most + usize::from(least == 0)),
                Form::Integers if most > 1 || length == 1 => Some(length),
                _ => Some(length.isqrt()).filter(|n| n * n == length),
            }
        };
        self.values.iter().filter_map(size).unique().collect()
    }

    /// Whether some array or predicate has the shape of the problem's board, whatever its values
    /// are.
    pub fn have_size(&self, problem: &Problem) -> bool {
        let size = problem.size();
        self.values.iter().any(|((_, form), answers)| {
            let length = answers[0].len();
            let (least, greatest) = answers
                .iter()
                .flatten()
                .copied()
                .minmax()
                .into_option()
                .unwrap_or((1, 0));
            let spans = |value: i64, side: usize| {
                value.saturating_add(i64::from(least == 0)) == side as i64
            };
            let last = |axis: usize| {
                answers
                    .iter()
                    .flat_map(|pairs| pairs.iter().skip(axis).step_by(2))
                    .copied()
                    .max()
                    .unwrap_or(0)
            };
            match form {
                Form::Pairs if size.is_square() => spans(greatest, size.rows),
                Form::Pairs => spans(last(0), size.rows) && spans(last(1), size.cols),
                _ if greatest <= 1 && length == size.area() => true,
                Form::Integers if problem.has_one_in_each_row() => length == size.rows,
                Form::Integers => spans(greatest, size.rows.max(size.cols)),
                Form::Booleans => false,
            }
        })
    }

    pub(in crate::formats::placement) fn deliver(
        &self,
        problem: &Problem,
        each: Each<'_>,
    ) -> Result<Base, ParseError> {
        if self.lines.is_empty() {
            let silence = "the solver printed no solution, and did not say that there is none; make it \
                 print its model";
            return self
                .is_exhausted
                .then_some(Base::Told)
                .ok_or_else(|| ParseError::general(self.error.as_deref().unwrap_or(silence)));
        }
        let size = problem.size();
        let pieces = problem.geometry().pieces();
        // If some values differ between the answers, the values that never change are constants of
        // the model.
        let is_constant =
            |answers: &Vec<Vec<i64>>| answers.len() == self.len() && answers.iter().all_equal();
        let has_variety = !self.values.values().all(is_constant);
        let values = self
            .values
            .iter()
            .filter(|(_, answers)| !has_variety || !is_constant(answers))
            .collect_vec();

        let mut readings = Vec::new();
        for ((_, shape), answers) in &values {
            readings.extend(self.reading(*shape, answers, problem));
        }
        let integers = values
            .iter()
            .filter(|((_, shape), _)| *shape == Form::Integers);
        for [(_, rows), (_, cols)] in integers.take(MAX_PAIRED).array_combinations() {
            let pair = |(rows, cols): (&Vec<i64>, &Vec<i64>)| {
                rows.iter().interleave(cols).copied().collect()
            };
            if rows.iter().map(Vec::len).eq(cols.iter().map(Vec::len))
                && rows[0].len() < size.area()
            {
                readings.extend(self.reading(
                    Form::Pairs,
                    &rows.iter().zip(*cols).map(pair).collect_vec(),
                    problem,
                ));
            }
        }

        let merit = |reading: &BoardCandidate| {
            let valid = reading
                .boards
                .iter()
                .filter(|board| Solution::if_valid(problem, board).is_some())
                .collect_vec();
            let is_like_a_board = |board: &Vec<Square>| {
                board
                    .iter()
                    .all(|piece| piece.row.index() <= size.rows && piece.col.index() <= size.cols)
                    && (values.len() == 1 || pieces == Some(board.len()))
            };
            let is_plausible = !valid.is_empty() || reading.boards.iter().all(is_like_a_board);
            is_plausible.then(|| {
                (
                    valid.len() == self.len(),
                    valid.into_iter().unique().count(),
                )
            })
        };
        let weighed = readings
            .into_iter()
            .rev()
            .filter_map(|reading| Some((merit(&reading)?, reading)));
        let Some((_, best)) = weighed.max_by_key(|&(merit, _)| merit) else {
            let names = self
                .values
                .keys()
                .take(5)
                .map(|(name, _)| quoted(name))
                .join(", ");
            let among = if names.is_empty() {
                names
            } else {
                format!(" ({names})")
            };
            return Err(ParseError::at(
                self.lines[0],
                format!(
                    "none of the solver's values{among} describes a board of size {size}; print a \
                     column for each row, a truth value for each square, or atoms such as \
                     queen(1,2)"
                ),
            ));
        };
        self.lines
            .iter()
            .zip(best.boards)
            .for_each(|(&line, board)| each(line, board));
        Ok(best.base)
    }

    fn reading(
        &self,
        shape: Form,
        answers: &[Vec<i64>],
        problem: &Problem,
    ) -> Option<BoardCandidate> {
        let size = problem.size();
        let all = || answers.iter().flatten();
        let has_length = |length: usize| {
            answers.len() == self.len() && answers.iter().all(|values| values.len() == length)
        };
        let first = i64::from(!all().contains(&0));
        let index = |value: &i64| (value - first) as usize;
        let sides = if shape == Form::Pairs {
            [size.rows, size.cols]
        } else {
            [size.cols; 2]
        };
        let has_last_line = all()
            .zip(sides.into_iter().cycle())
            .any(|(&value, side)| value == side as i64);
        let unless_told = |open: Base| {
            if first == 0 || has_last_line {
                Base::Told
            } else {
                open
            }
        };
        let (board, base): (Decoder<'_>, _) = match shape {
            _ if !all().all(|value| (0..i64::from(i32::MAX)).contains(value)) => return None,
            Form::Pairs => (
                &|values| {
                    values
                        .iter()
                        .map(index)
                        .tuples()
                        .map(|(row, col)| Square::at(row, col))
                        .collect()
                },
                unless_told(Base::Open),
            ),

            Form::Integers if has_length(size.rows) && problem.has_one_in_each_row() => (
                &|values| {
                    (0..)
                        .zip(values)
                        .map(|(row, col)| Square::at(row, index(col)))
                        .collect()
                },
                unless_told(Base::OpenForColumns),
            ),
            _ if has_length(size.area()) && all().all(|&value| value < 2) => (
                &|values| {
                    values
                        .iter()
                        .positions(|&value| value == 1)
                        .map(|cell| size.square_at(cell))
                        .collect()
                },
                Base::Told,
            ),
            _ => return None,
        };
        let mut boards = answers
            .iter()
            .map(board)
            .update(|board| board.sort())
            .collect_vec();
        boards.resize(self.len(), Vec::new());
        Some(BoardCandidate { boards, base })
    }
}
