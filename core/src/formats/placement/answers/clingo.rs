//! What clingo prints, as text and with `--outf=2`.

use serde_json::Value;

use super::{Answers, Form};
use crate::formats::solver_output::Claim;

const RESULTS: [&str; 4] = ["SATISFIABLE", "UNSATISFIABLE", "OPTIMUM FOUND", "UNKNOWN"];

pub(super) fn read(text: &str) -> Option<Answers> {
    if text.trim_start().starts_with('{') {
        json(text)
    } else {
        plain(text)
    }
}

fn plain(text: &str) -> Option<Answers> {
    let mut answers = Answers::default();
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        reader.line(&mut answers, number, line.trim());
        if reader.has_strange_line {
            return None;
        }
    }
    let result = reader.result?;
    answers.is_exhausted = result == "UNSATISFIABLE" || reader.has_more == Some(false);
    if result == "OPTIMUM FOUND" && reader.has_more.is_some() {
        // With `--opt-mode=optN` the search for the optimum comes first, and then all optimal
        // answers.
        answers.keep_last(reader.optimal.unwrap_or(1));
    }
    Some(answers)
}

/// Reads clingo's output line by line.
#[derive(Default)]
pub(super) struct Reader {
    has_banner: bool,
    follows_heading: bool,
    /// The line number and the atoms of an answer whose objective may still follow.
    pending: Option<(usize, String)>,
    /// One of [`RESULTS`]. Only statistics follow it.
    result: Option<&'static str>,
    /// From the statistics: whether there may be more answers, and how many are optimal.
    has_more: Option<bool>,
    optimal: Option<usize>,
    /// Whether some line is not part of clingo's usual text output.
    has_strange_line: bool,
}

impl Reader {
    pub(super) fn line(&mut self, answers: &mut Answers, number: usize, line: &str) {
        let objective = line.starts_with("Optimization: ").then(|| line.to_owned());
        if self.end_answer(answers, objective.clone()) && objective.is_some() {
            return;
        }
        if std::mem::take(&mut self.follows_heading) {
            let is_atom = |word: &str| {
                word.starts_with(|sign: char| sign.is_lowercase() || "_-(".contains(sign))
            };
            self.has_strange_line |= !line.split_whitespace().all(is_atom);
            self.pending = Some((number, line.to_owned()));
        } else if let Some(count) = line.trim_start_matches("% ").strip_prefix("Answer: ") {
            self.follows_heading = !line.starts_with('%');
            self.has_strange_line |= self.result.is_some();
            answers.announced = count
                .split_whitespace()
                .next()
                .and_then(|count| count.parse().ok())
                .unwrap_or(answers.announced);
        } else if let Some(result) = RESULTS.into_iter().find(|&result| result == line) {
            self.has_strange_line |= !self.has_banner && answers.len() == 0;
            self.result = Some(result);
            answers.claim = Some(match result {
                "UNSATISFIABLE" => Claim::Unsatisfiable,
                "UNKNOWN" => Claim::Unknown,
                _ => Claim::Satisfiable,
            });
        } else if self.result.is_some() {
            self.statistic(line);
        } else if line.starts_with("clingo version") {
            self.has_banner = true;
        } else if !self.has_banner && !line.is_empty() && line != "Solving..." {
            self.has_strange_line = true;
            self.line_in_another_format(answers, number, line);
        }
    }

    /// Adds the pending answer, and returns whether there was one.
    pub(super) fn end_answer(&mut self, answers: &mut Answers, objective: Option<String>) -> bool {
        let Some((line, atoms)) = self.pending.take() else {
            return false;
        };
        answers.start_answer(line, objective);
        for atom in atoms.split_whitespace() {
            add_atom(answers, atom);
        }
        true
    }

    fn statistic(&mut self, line: &str) {
        if line.starts_with("Models") && self.has_more.is_none() {
            // A plus after the number of models says that there may be more.
            self.has_more = Some(line.ends_with('+'));
        } else if let Some(count) = line.strip_prefix("Optimal") {
            self.optimal = self
                .optimal
                .or(count.trim_start_matches([' ', ':']).parse().ok());
        }
    }

    /// With `--verbose=0` or `--outf`, an answer has no heading, and its atoms may be quoted or end
    /// with a dot.
    fn line_in_another_format(&mut self, answers: &mut Answers, number: usize, line: &str) {
        let atoms = line
            .split_whitespace()
            .map(|word| word.trim_matches(['"', ',', '.']));
        match line {
            // The format of the competitions shows only the last answer.
            "ANSWER" => answers.announced = u64::MAX,
            "INCONSISTENT" => answers.claim = Some(Claim::Unsatisfiable),
            _ if atoms.clone().any(|atom| piece(atom).is_some()) => {
                self.pending = Some((number, atoms.collect::<Vec<_>>().join(" ")))
            }
            _ => {}
        }
    }
}

fn json(text: &str) -> Option<Answers> {
    let (output, mut answers): (Value, _) = (serde_json::from_str(text).ok()?, Answers::default());
    for call in output["Call"].as_array()? {
        for witness in call["Witnesses"].as_array().into_iter().flatten() {
            answers.start_answer(1, witness.get("Costs").map(Value::to_string));
            for atom in witness["Value"].as_array()? {
                add_atom(&mut answers, atom.as_str()?);
            }
        }
    }
    answers.is_exhausted = output["Models"]["More"] == "no";
    if let Some(optimal @ 1..) = output["Models"]["Optimal"].as_u64() {
        answers.keep_last(optimal as usize);
    }
    RESULTS
        .contains(&output["Result"].as_str()?)
        .then_some(answers)
}

fn add_atom(answers: &mut Answers, atom: &str) {
    if let Some((name, square)) = piece(atom) {
        answers.add(name, Form::Pairs, square);
    }
}

/// Only an atom of two numbers can be a piece: `queen(1,2)` or `queen((1,2))`.
fn piece(atom: &str) -> Option<(&str, [i64; 2])> {
    let (name, arguments) = atom.split_once('(')?;
    let (row, col) = arguments.trim_matches(['(', ')']).split_once(',')?;
    Some((name, [row.parse().ok()?, col.parse().ok()?]))
}
