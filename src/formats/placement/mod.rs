//! Placements to be verified, as people and programs write them.
//!
//! A file is classified once: it is a solver's [`answers`], it is our JSON, it is [`drawn`], or it is [`written`] in numbers or
//! squares. Where rows need not hold one piece each, it can only be written in [`pairs`]. Each token is then a queen, a label or part of a caption, or an error that names it.

mod answers;
mod drawn;
mod grouping;
mod pairs;
mod phrases;
#[cfg(test)]
mod tests;
mod written;

pub(crate) use answers::Answers;

use super::text::{Flaw, InputError, MOST_PROBLEM_BYTES, Source, Text};
use super::tokens::Tokens;
use super::{printed, signs};
use crate::problem::{Col, Problem, Row, Solution, Square};

/// Takes the line on which a placement starts, and its queens, which may break any rule.
type Each<'a> = &'a mut dyn FnMut(usize, Vec<Square>);

/// Whether a file tells if it counts from 0 or from 1. If it does not, it is read as from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Told,
    OpenForColumns,
    Open,
}

/// The file could count from 0 as well as from 1, and its placements are all valid just one way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Doubt {
    pub(crate) valid_from: usize,
    /// What the rows gain if it counts from 0.
    row_shift: usize,
}

impl Doubt {
    /// A square as it was delivered, if the file counts in the way that makes it valid.
    pub(crate) fn settle(self, square: Square) -> Square {
        let shift = 1 - self.valid_from;
        Square::at(
            square.row.index() + shift * self.row_shift,
            square.col.index() + shift,
        )
    }
}

/// A file that says that there is no solution holds no placement. So does an empty one, if it `may_be_empty`.
pub(crate) fn read(
    mut source: Source<'_>,
    problem: &Problem,
    may_be_empty: bool,
    each: Each<'_>,
) -> Result<Option<Doubt>, InputError> {
    let text = if may_be_empty {
        source.whole_or_empty(MOST_PROBLEM_BYTES)
    } else {
        source.whole(MOST_PROBLEM_BYTES)
    }?;
    let answers = Answers::read(&text.0);
    let text = signs::as_queens(text, problem.rules().piece(), problem.regions());
    let read = |each: Each<'_>| match (&answers, solve_output(&text)) {
        (Some(answers), _) => answers.deliver(problem, each),
        _ if text.0.trim() == "0" && problem.n() > 1 => Ok(Base::Told),
        (_, Some(document)) => document
            .deliver(problem.n(), may_be_empty, each)
            .map(|()| Base::Told),
        _ if drawn::is_drawn(&text, problem.n()) => {
            drawn::read(&text, problem, each).map(|()| Base::Told)
        }
        _ if problem.rules().has_one_in_each_row() => {
            written::read(&text.0, problem, may_be_empty, source.limit(), each)
        }
        _ => pairs::read(&text.0, problem, may_be_empty, source.limit(), each),
    };
    let in_file = |flaw: Flaw| flaw.in_file(source.name());
    let (mut is_valid, is_permutation) = ([true; 2], problem.rules().is_permutation());
    // A permutation has the first line and the last, so one that does not tell is wrong either way.
    let shift = match read(each).map_err(in_file)? {
        Base::OpenForColumns if !is_permutation => 0,
        Base::Open => 1,
        _ => return Ok(None),
    };
    read(&mut |_, from_one| {
        let from_zero = from_one
            .iter()
            .map(|square| Square::at(square.row.index() + shift, square.col.index() + 1));
        is_valid[0] &= Solution::if_valid(problem, &Vec::from_iter(from_zero)).is_some();
        is_valid[1] &= Solution::if_valid(problem, &from_one).is_some();
    })
    .map_err(in_file)?;
    Ok((is_valid[0] != is_valid[1]).then_some(Doubt {
        valid_from: usize::from(is_valid[1]),
        row_shift: shift,
    }))
}

/// Whether a text without a placement is a whole answer: "No solutions", "Total: 0", or perhaps nothing.
fn holds_none(text: &str, n: usize, may_be_empty: bool) -> bool {
    printed::count(text, n) == Some(0) || may_be_empty && Tokens::new(1, text).next().is_none()
}

/// What `solve` and `decode` print with `--format json`.
#[derive(serde::Deserialize)]
struct Document {
    n: Option<usize>,
    solutions: Option<Vec<Box<[Col]>>>,
    squares: Option<Vec<Vec<Square>>>,
}

fn solve_output(text: &Text) -> Option<Document> {
    let document: Document = text
        .0
        .trim_start()
        .starts_with('{')
        .then(|| serde_json::from_str(&text.0).ok())??;
    (document.solutions.is_some() || document.squares.is_some()).then_some(document)
}

impl Document {
    fn deliver(self, n: usize, may_be_empty: bool, each: Each<'_>) -> Result<(), Flaw> {
        if let Some(size) = self.n.filter(|&size| size != n) {
            return Err(other_size(1, size, n));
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
        if placements.peek().is_none() && !may_be_empty {
            return Err(Flaw::general("it holds no solution"));
        }
        placements.for_each(|queens| each(1, queens));
        Ok(())
    }
}

fn other_size(line: usize, size: usize, n: usize) -> Flaw {
    Flaw::at(
        line,
        format!("it is for size {size}, and the problem has {n}"),
    )
}
