//! Reads placements for verification, as people and programs write them.
//!
//! A file is classified once. It holds a solver's [`answers`], our own JSON, [`drawn`] boards, or
//! placements [`written`] as numbers or squares. If the rules do not put one piece in each row, a
//! written placement must consist of [`pairs`]. Each token is then a queen, a label or part of a
//! caption. Any other token is an error.

pub mod answers;
mod drawn;
mod grouping;
mod pairs;
mod phrases;
#[cfg(test)]
mod tests;
mod written;

use itertools::Itertools;

use crate::limit::Limit;
pub use answers::Answers;

use super::printed;
use super::skipped::Skipped;
use super::text::{InputError, MAX_PROBLEM_BYTES, ParseError, Source, Text};
use super::tokens::{self, is_comment, stated_first_number};
use crate::problem::{BoardSize, Col, Problem, Row, Solution, Square};

/// A callback that gets the line on which a placement starts, and its queens. The queens may break
/// any rule.
type Each<'a> = &'a mut dyn FnMut(usize, Vec<Square>);

/// Whether it is clear if a file counts from 0 or from 1. If it is not clear, the file is read as
/// counting from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Told,
    OpenForColumns,
    Open,
}

/// The file could count from 0 or from 1, and all its placements are valid in only one of the two
/// cases.
#[derive(Clone, Copy, Debug)]
pub struct AmbiguousBase {
    pub valid_from: usize,
    /// What is added to each row if the file counts from 0.
    row_shift: usize,
}

impl AmbiguousBase {
    /// Converts a square as it was read to the counting that makes the file valid.
    pub fn settle(self, square: Square) -> Square {
        let shift = 1 - self.valid_from;
        Square::at(
            square.row.index() + shift * self.row_shift,
            square.col.index() + shift,
        )
    }
}

/// The notes and doubts that [`read`] returns besides the placements.
#[derive(Default)]
pub struct Remarks {
    pub doubt: Option<AmbiguousBase>,
    pub skipped: Skipped,
}

/// Reads all placements. A file that says that there is no solution holds none. An empty file also
/// holds none, if it `may_be_empty`.
pub fn read(
    mut source: Source<'_>,
    problem: &Problem,
    may_be_empty: bool,
    each: Each<'_>,
) -> Result<Remarks, InputError> {
    let text = if may_be_empty {
        source.whole_or_empty(MAX_PROBLEM_BYTES)
    } else {
        source.whole(MAX_PROBLEM_BYTES)
    }?;
    let text = answers::printed_by_model(&text.0).map_or(text, Text);
    read_text(&text.0, problem, may_be_empty, source.limit(), each)
        .map_err(|parse_error| parse_error.in_file(source.name()))
}

fn read_text(
    text: &str,
    problem: &Problem,
    may_be_empty: bool,
    limit: &Limit,
    each: Each<'_>,
) -> Result<Remarks, ParseError> {
    let mut remarks = Remarks::default();
    let answers = Answers::read(text);
    if answers.is_none() {
        if text.trim() == "0" && problem.size().area() > 1 || starts_with_no_solution(text) {
            return Ok(remarks);
        } else if let Some(document) = solve_output(text) {
            return document
                .deliver(problem.size(), may_be_empty, each)
                .map(|()| remarks);
        } else if let Some(boards) = drawn::read(text, problem, &mut remarks.skipped)? {
            boards
                .into_iter()
                .for_each(|(line, pieces)| each(line, pieces));
            return Ok(remarks);
        }
    }
    let first = text
        .lines()
        .filter(|line| line.contains("from "))
        .find_map(stated_first_number);
    let context = Context {
        problem,
        may_be_empty,
        first,
        limit,
    };
    let read = |skipped: &mut Skipped, each: Each<'_>| match &answers {
        Some(answers) => answers.deliver(problem, each),
        None if problem.has_one_in_each_row() => written::read(text, context, skipped, each),
        None => pairs::read(text, context, skipped, each),
    };
    // A permutation uses both the first and the last line. So if a placement does not show how it
    // counts, it is wrong in both cases.
    let row_shift = match read(&mut remarks.skipped, each)? {
        Base::OpenForColumns if !problem.is_permutation() => 0,
        Base::Open => 1,
        _ => return Ok(remarks),
    };
    let mut is_valid = [true; 2];
    read(&mut Skipped::default(), &mut |_, from_one| {
        is_valid[0] &=
            Solution::if_valid(problem, &counted_from_zero(&from_one, row_shift)).is_some();
        is_valid[1] &= Solution::if_valid(problem, &from_one).is_some();
    })?;
    remarks.doubt = (is_valid[0] != is_valid[1]).then_some(AmbiguousBase {
        valid_from: usize::from(is_valid[1]),
        row_shift,
    });
    Ok(remarks)
}

fn counted_from_zero(from_one: &[Square], row_shift: usize) -> Vec<Square> {
    from_one
        .iter()
        .map(|&square| {
            AmbiguousBase {
                valid_from: 0,
                row_shift,
            }
            .settle(square)
        })
        .collect()
}

/// Watches a list of solutions while it is written, to tell whether the list needs a comment to be
/// read correctly.
#[derive(Default)]
pub struct ListComment {
    has_last_line: bool,
    is_invalid_from_zero: bool,
    solutions: usize,
    single_pieces: usize,
}

impl ListComment {
    pub fn see(&mut self, solution: &Solution, problem: &Problem) {
        self.solutions += 1;
        self.single_pieces += usize::from(solution.len() == 1);
        if self.has_last_line || problem.is_permutation() {
            return;
        }
        let row_shift = usize::from(!problem.has_one_in_each_row());
        let from_zero = counted_from_zero(&Vec::from_iter(solution.queens()), row_shift);
        self.has_last_line = from_zero
            .iter()
            .any(|&square| !problem.size().contains(square));
        self.is_invalid_from_zero =
            self.is_invalid_from_zero || Solution::if_valid(problem, &from_zero).is_none();
    }

    /// Returns the comment if the list could be misread as counting from 0, or as one placement
    /// with a piece on each line.
    pub fn text(&self, problem: &Problem) -> Option<String> {
        let may_be_one = self.solutions > 1
            && self.single_pieces == self.solutions
            && problem.geometry().pieces().is_none()
            && problem.rules().objective().is_none();
        let is_needed = may_be_one || self.is_invalid_from_zero && !self.has_last_line;
        is_needed.then(|| format!("# {ONE_ON_EACH_LINE}. Rows and columns count from 1."))
    }
}

const ONE_ON_EACH_LINE: &str = "One solution on each line";

/// What the readers of lists need to know.
#[derive(Clone, Copy)]
struct Context<'a> {
    problem: &'a Problem,
    may_be_empty: bool,
    /// The number of the first row and column, if the file states it.
    first: Option<u32>,
    limit: &'a Limit,
}

/// Whether the text is the one line with which `solve` says that there is no solution. Its reason
/// may name squares.
fn starts_with_no_solution(text: &str) -> bool {
    ["No solution: ", "No solution. "]
        .iter()
        .any(|start| text.starts_with(start))
        && text.trim_end().lines().count() == 1
        && !printed::gives_up(text)
}

/// Whether a text without a placement is a complete answer, such as "No solutions" or "Total: 0".
/// An empty text may be one.
fn holds_none(text: &str, context: Context<'_>) -> bool {
    let says_nothing = |line: &str| {
        line.trim().chars().all_equal() && !line.contains(char::is_alphanumeric)
            || is_comment(line) && line.contains(char::is_alphabetic)
    };
    printed::count(text, context.problem.n()).is_some_and(|count| count == 0)
        || context.may_be_empty && text.lines().all(says_nothing)
}

/// What `solve` and `decode` print with `--format json`.
#[derive(serde::Deserialize)]
struct Document {
    n: Option<usize>,
    width: Option<usize>,
    solutions: Option<Vec<Box<[Col]>>>,
    squares: Option<Vec<Vec<Square>>>,
    status: Option<String>,
}

fn solve_output(text: &str) -> Option<Document> {
    let document: Document = text
        .trim_start()
        .starts_with('{')
        .then(|| serde_json::from_str(text).ok())??;
    (document.solutions.is_some() || document.squares.is_some()).then_some(document)
}

impl Document {
    fn deliver(
        self,
        size: BoardSize,
        may_be_empty: bool,
        each: Each<'_>,
    ) -> Result<(), ParseError> {
        let stated = self.n.map(|rows| BoardSize {
            rows,
            cols: self.width.unwrap_or(rows),
        });
        if let Some(stated) = stated.filter(|&stated| stated != size) {
            return Err(other_size(1, stated, size));
        }
        let by_rows = |columns: Box<[Col]>| {
            (0..)
                .map(Row::from_index)
                .zip(columns)
                .map(Square::from)
                .collect()
        };
        let squares = self
            .squares
            .filter(|_| self.solutions.is_none())
            .into_iter()
            .flatten();
        let mut placements = self
            .solutions
            .into_iter()
            .flatten()
            .map(by_rows)
            .chain(squares)
            .peekable();
        if placements.peek().is_none()
            && !may_be_empty
            && self.status.as_deref() != Some("complete")
        {
            return Err(ParseError::general(
                "the file contains no solution; check the program that wrote it",
            ));
        }
        placements.for_each(|queens| each(1, queens));
        Ok(())
    }
}

fn other_size(line: usize, stated: BoardSize, size: BoardSize) -> ParseError {
    ParseError::at(
        line,
        format!(
            "the file is for size {stated}, but the problem has size {size}; correct one of them"
        ),
    )
}

/// Checks that a title does not state another size than the problem has.
fn check_title(line: usize, title: &str, problem: &Problem) -> Result<(), ParseError> {
    match tokens::other_size(title, problem.size(), problem.regions().is_some()) {
        Some(stated) => Err(other_size(line, stated, problem.size())),
        None => Ok(()),
    }
}
