//! What clingo prints, as text and with `--outf=2`.

use serde_json::Value;

use super::{Answers, Form};

const RESULTS: [&str; 4] = ["SATISFIABLE", "UNSATISFIABLE", "OPTIMUM FOUND", "UNKNOWN"];

pub(super) fn read(text: &str) -> Option<Answers> {
    if text.trim_start().starts_with('{') {
        json(text)
    } else {
        plain(text)
    }
}

fn plain(text: &str) -> Option<Answers> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
    let mut answers = Answers::default();
    let has_banner = text.trim_start().starts_with("clingo version");
    while let Some((_, line)) = lines.next() {
        if line.starts_with("Answer: ") {
            let (number, atoms) = lines.next()?;
            let objective = lines.next_if(|(_, line)| line.starts_with("Optimization: "));
            answers.start_answer(number, objective.map(|(_, line)| line.to_owned()));
            for atom in atoms.split_whitespace() {
                atom.starts_with(|sign: char| sign.is_lowercase() || "_-(".contains(sign))
                    .then_some(())?;
                add_atom(&mut answers, atom);
            }
        } else if RESULTS.contains(&line) && (has_banner || answers.len() > 0) {
            // Only statistics follow. A plus behind the number of models says that there may be more.
            let models = lines.find(|(_, line)| line.starts_with("Models"));
            answers.is_exhausted =
                line == "UNSATISFIABLE" || models.is_some_and(|(_, models)| !models.ends_with('+'));
            if line == "OPTIMUM FOUND" {
                // With `--opt-mode=optN` the search for the optimum comes first, and then all optimal answers.
                let optimal = lines.clone().find_map(|(_, line)| {
                    line.strip_prefix("Optimal")?
                        .trim_start_matches([' ', ':'])
                        .parse()
                        .ok()
                });
                answers.keep_last(optimal.or(models.map(|_| 1)).unwrap_or(usize::MAX));
            }
            return (!lines.any(|(_, line)| line.starts_with("Answer: "))).then_some(answers);
        } else if !has_banner && !line.is_empty() && line != "Solving..." {
            return None;
        }
    }
    None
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

/// Only an atom of two numbers can be a piece: `queen(1,2)` or `queen((1,2))`.
fn add_atom(answers: &mut Answers, atom: &str) {
    let Some((name, arguments)) = atom.split_once('(') else {
        return;
    };
    let pair = arguments.trim_matches(['(', ')']).split_once(',');
    if let Some((Ok(row), Ok(col))) = pair.map(|(row, col)| (row.parse(), col.parse())) {
        answers.add(name, Form::Pairs, [row, col]);
    }
}
