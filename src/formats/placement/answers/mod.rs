//! The standard outputs of clingo, MiniZinc and SMT solvers. One is read as a whole, or not at all.
//!
//! An answer gives values to many names. [`boards`] finds those that are the board.

mod boards;
mod clingo;
mod minizinc;
mod smt;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(super) use minizinc::printed_by_model;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A row and a column for each piece, one after the other.
    Pairs,
    Integers,
    Booleans,
}

#[derive(Default)]
pub(crate) struct Answers {
    /// The line on which each answer starts.
    lines: Vec<usize>,
    /// The values of each array, predicate or series of variables, answer by answer.
    values: BTreeMap<(String, Form), Vec<Vec<i64>>>,
    /// The solver says that there is no other answer, or no better one.
    pub(crate) is_exhausted: bool,
    /// The last value of the objective, as the solver wrote it.
    pub(crate) objective: Option<String>,
    /// A complaint that the solver printed among its answers.
    pub(crate) error: Option<String>,
}

impl Answers {
    /// `None` unless all of the text is the output of one of these solvers.
    pub(crate) fn read(text: &str) -> Option<Self> {
        clingo::read(text)
            .or_else(|| minizinc::read(text))
            .or_else(|| smt::read(text))
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// Answers with a worse objective are only steps on the way.
    fn start_answer(&mut self, line: usize, objective: Option<String>) {
        if objective != self.objective {
            (self.lines, self.values, self.objective) = (Vec::new(), BTreeMap::new(), objective);
        }
        self.lines.push(line);
    }

    /// Drops all answers but the last `count`.
    fn keep_last(&mut self, count: usize) {
        let dropped = self.len().saturating_sub(count);
        self.lines.drain(..dropped);
        for answers in self.values.values_mut() {
            answers.drain(..dropped.min(answers.len()));
        }
        self.values.retain(|_, answers| !answers.is_empty());
    }

    fn add(&mut self, name: &str, shape: Form, values: impl IntoIterator<Item = i64>) {
        let answers = self.values.entry((name.to_owned(), shape)).or_default();
        answers.resize(self.lines.len(), Vec::new());
        if let Some(last) = answers.last_mut() {
            last.extend(values);
        }
    }

    /// Adds an array, if it is one of whole numbers or of truth values.
    fn add_array(&mut self, name: &str, words: &[impl AsRef<str>], has_two_columns: bool) {
        let words = || words.iter().map(AsRef::as_ref);
        let truths: Result<Vec<bool>, _> = words().map(str::parse).collect();
        let numbers: Result<Vec<i64>, _> = words().map(str::parse).collect();
        match (truths, numbers) {
            (Ok(truths), _) => self.add(name, Form::Booleans, truths.into_iter().map(i64::from)),
            (_, Ok(numbers)) if has_two_columns && numbers.iter().any(|&number| number > 1) => {
                self.add(name, Form::Pairs, numbers)
            }
            (_, Ok(numbers)) => self.add(name, Form::Integers, numbers),
            _ => {}
        }
    }
}
