//! Placements to be verified, as people and programs write them.
//!
//! A file is classified once: it is our JSON, it is [`drawn`], or it is [`written`] in numbers or
//! squares. Each token is then a queen, a label or part of a caption, or an error that names it.

mod drawn;
mod grouping;
mod phrases;
#[cfg(test)]
mod tests;
mod written;

use super::text::{Flaw, InputError, MOST_PROBLEM_BYTES, Source, Text};
use crate::problem::{Col, Problem, Row, Square};

/// Takes the line on which a placement starts, and its queens, which may break any rule.
type Each<'a> = &'a mut dyn FnMut(usize, Vec<Square>);

/// If `may_be_empty`, a file with no numbers at all holds no placement, and is no error.
pub(crate) fn read(
    mut source: Source<'_>,
    problem: &Problem,
    may_be_empty: bool,
    each: Each<'_>,
) -> Result<(), InputError> {
    let text = if may_be_empty {
        source.whole_or_empty(MOST_PROBLEM_BYTES)
    } else {
        source.whole(MOST_PROBLEM_BYTES)
    }?;
    let read = match solve_output(&text) {
        Some(document) => document.deliver(problem.n(), may_be_empty, each),
        None if drawn::is_drawn(&text, problem.n()) => drawn::read(&text, problem, each),
        None => written::read(&text.0, problem, may_be_empty, source.limit(), each),
    };
    read.map_err(|flaw| flaw.in_file(source.name()))
}

/// What `solve` and `decode` print with `--format json`.
#[derive(serde::Deserialize)]
struct Document {
    n: Option<usize>,
    solutions: Vec<Box<[Col]>>,
}

fn solve_output(text: &Text) -> Option<Document> {
    text.0
        .trim_start()
        .starts_with('{')
        .then(|| serde_json::from_str(&text.0).ok())?
}

impl Document {
    fn deliver(self, n: usize, may_be_empty: bool, each: Each<'_>) -> Result<(), Flaw> {
        match self.n {
            Some(size) if size != n => return Err(other_size(1, size, n)),
            _ if self.solutions.is_empty() && !may_be_empty => {
                return Err(Flaw::general("it holds no solution"));
            }
            _ => {}
        }
        for columns in self.solutions {
            each(
                1,
                columns
                    .iter()
                    .enumerate()
                    .map(|(row, &col)| Square {
                        row: Row::from_index(row),
                        col,
                    })
                    .collect(),
            );
        }
        Ok(())
    }
}

fn other_size(line: usize, size: usize, n: usize) -> Flaw {
    Flaw::at(
        line,
        format!("it is for size {size}, and the problem has {n}"),
    )
}
