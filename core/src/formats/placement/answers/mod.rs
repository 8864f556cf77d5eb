//! Reads the output of clingo, MiniZinc, SMT solvers and MIP solvers.
//!
//! The file for each solver turns its output into [`Answers`], which assign values to names. For
//! someone else's model, [`boards`] then works out which values are the board. For our own exports
//! that is known, and [`stream`] reads them.

mod boards;
mod clingo;
mod lp;
mod minizinc;
mod smt;
mod stream;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::formats::solver_output::Claim;
pub(super) use minizinc::printed_by_model;
pub use stream::read_boards;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A row and a column for each piece, one after the other.
    Pairs,
    Integers,
    Booleans,
}

#[derive(Default)]
pub struct Answers {
    /// The line on which each answer starts.
    lines: Vec<usize>,
    /// The values of each array, predicate or series of variables, answer by answer.
    values: BTreeMap<(String, Form), Vec<Vec<i64>>>,
    /// The solver says that there is no other answer, or no better one.
    pub is_exhausted: bool,
    /// The solver's last status. After some answers, "unsatisfiable" means that there are no more.
    claim: Option<Claim>,
    /// The number of answers that the solver says it has found, whether or not it shows them.
    announced: u64,
    /// The last value of the objective, as the solver wrote it.
    pub objective: Option<String>,
    /// An error message that the solver printed among its answers.
    pub error: Option<String>,
}

impl Answers {
    /// Reads the answers. Returns `None` unless the whole text is the output of one of these
    /// solvers.
    pub fn read(text: &str) -> Option<Self> {
        clingo::read(text)
            .or_else(|| minizinc::read(text))
            .or_else(|| smt::read(text))
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Starts a new answer. Earlier answers with a worse objective were only intermediate steps.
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
