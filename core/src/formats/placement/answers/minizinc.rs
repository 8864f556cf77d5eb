//! What MiniZinc prints: as data, as JSON, or with `--json-stream`.

use itertools::Itertools;
use serde_json::Value;

use super::{Answers, Form};
use crate::formats::solver_output::Claim;

const OBJECTIVE: &str = "_objective";

pub(super) fn read(text: &str) -> Option<Answers> {
    ["----------", "=====", "{\"type\""]
        .into_iter()
        .any(|mark| text.contains(mark))
        .then_some(())?;
    let mut answers = Answers::default();
    let mut block = String::new();
    let mut start = 1;
    let mut is_marked = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        match line {
            "" => continue,
            "----------" => solution(&mut answers, start, &std::mem::take(&mut block))?,
            _ if status(&mut answers, line) => {}
            _ if line.starts_with('%') => continue,
            _ if line.starts_with("{\"type\"") => message(&mut answers, number, line)?,
            _ => {
                start = if block.is_empty() { number } else { start };
                block += line;
                continue;
            }
        }
        is_marked = true;
    }
    (is_marked && block.is_empty()).then_some(answers)
}

/// Reads a line that ends the search, and returns whether it is one.
fn status(answers: &mut Answers, line: &str) -> bool {
    answers.claim = match line {
        "==========" | "=====UNSATISFIABLE=====" => Some(Claim::Unsatisfiable),
        "=====UNKNOWN=====" => Some(Claim::Unknown),
        _ => return false,
    };
    answers.is_exhausted = answers.claim == Some(Claim::Unsatisfiable);
    answers.announced = answers.announced.max(u64::from(line == "=========="));
    true
}

/// Reads a line of the output of our own export, which prints each board as a list of columns or of
/// squares.
pub(super) fn line_of_our_model(answers: &mut Answers, number: usize, line: &str) {
    let list = match serde_json::from_str::<Vec<[i64; 2]>>(line) {
        Ok(squares) => Some((Form::Pairs, squares.concat())),
        Err(_) => serde_json::from_str(line)
            .ok()
            .map(|columns| (Form::Integers, columns)),
    };
    if let Some((form, values)) = list {
        answers.start_answer(number, None);
        answers.add("output", form, values);
    } else if !status(answers, line) {
        answers.announced += u64::from(line == "----------");
    }
}

/// If `--json-stream` holds what a model's own `output` item printed, that text, with a caption for
/// each solution.
pub(in crate::formats::placement) fn printed_by_model(text: &str) -> Option<String> {
    if !text.trim_start().starts_with("{\"type\"") || read(text).is_some() {
        return None;
    }
    let mut solutions = Vec::new();
    for message in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let message = message.ok()?;
        if message["type"] == "solution" {
            let output = &message["output"];
            solutions.push(
                output["default"]
                    .as_str()
                    .or(output["raw"].as_str())?
                    .to_owned(),
            );
        } else if message["status"] == "OPTIMAL_SOLUTION" {
            // The earlier solutions were only intermediate steps of the optimisation.
            solutions.drain(..solutions.len().saturating_sub(1));
        }
    }
    Some(
        solutions
            .iter()
            .map(|solution| format!("{solution}\n\n% next solution\n"))
            .collect(),
    )
}

fn message(answers: &mut Answers, line: usize, text: &str) -> Option<()> {
    let message: Value = serde_json::from_str(text).ok()?;
    match (message["type"].as_str()?, &message["output"]) {
        ("solution", output) if output["json"].is_object() => json(answers, line, &output["json"])?,
        ("solution", output) => solution(
            answers,
            line,
            output["dzn"].as_str().or(output["default"].as_str())?,
        )?,
        ("status", _) => {
            let ends = ["ALL_SOLUTIONS", "OPTIMAL_SOLUTION", "UNSATISFIABLE"];
            answers.is_exhausted = ends.contains(&message["status"].as_str()?);
        }
        _ => {}
    }
    Some(())
}

fn solution(answers: &mut Answers, line: usize, text: &str) -> Option<()> {
    if text.starts_with('{') {
        return json(answers, line, &serde_json::from_str(text).ok()?);
    }
    let items = text.trim().strip_suffix(';')?.split(';');
    let items: Vec<(&str, &str)> = items
        .map(|item| item.trim().split_once(" ="))
        .collect::<Option<_>>()?;
    items
        .iter()
        .all(|(name, _)| {
            name.chars()
                .all(|sign| sign.is_alphanumeric() || sign == '_')
        })
        .then_some(())?;
    let objective = items.iter().find(|(name, _)| *name == OBJECTIVE);
    answers.start_answer(line, objective.map(|(_, value)| value.trim().to_owned()));
    for (name, value) in items {
        if let Some((_, array)) = value.split_once('[') {
            let rows = array
                .split('|')
                .map(entries)
                .filter(|row| !row.is_empty())
                .collect_vec();
            answers.add_array(
                name,
                &rows.concat(),
                array.contains('|') && rows.iter().all(|row| row.len() == 2),
            );
        }
    }
    Some(())
}

/// Returns the entries of a row without their indices, which end in a colon.
fn entries(row: &str) -> Vec<&str> {
    let words = row.split(|sign: char| sign.is_whitespace() || ",])".contains(sign));
    words
        .filter(|word| !word.is_empty() && !word.ends_with(':'))
        .collect()
}

fn json(answers: &mut Answers, line: usize, solution: &Value) -> Option<()> {
    answers.start_answer(line, solution.get(OBJECTIVE).map(Value::to_string));
    for (name, value) in solution.as_object()? {
        let Some(rows) = value.as_array() else {
            continue;
        };
        let entries = rows
            .iter()
            .flat_map(|row| row.as_array().map_or(std::slice::from_ref(row), |row| row));
        let has_two_columns = rows
            .iter()
            .all(|row| row.as_array().is_some_and(|row| row.len() == 2));
        answers.add_array(
            name,
            &entries.map(Value::to_string).collect_vec(),
            has_two_columns,
        );
    }
    Some(())
}
