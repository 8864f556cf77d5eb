//! What z3 and cvc5 print for `check-sat`, `get-model` and `get-value`.

use super::Answers;
use crate::formats::sexpr::{forms, members, series};

pub(super) fn read(text: &str) -> Option<Answers> {
    ["sat", "unsat", "unknown", "(error"]
        .into_iter()
        .any(|word| text.trim_start().starts_with(word))
        .then_some(())?;
    let (mut answers, mut line, mut counted) = (Answers::default(), 1, 0);
    let (mut last, mut gave_up) = ("", false);
    // A script may ask for the values of one model in several goes.
    let mut model = Vec::new();
    for form in forms(text)?.into_iter().chain(["end"]) {
        match (form, &members(form)[..]) {
            ("sat" | "unsat" | "unknown" | "timeout" | "end", _) => {
                if last == "sat" && !model.is_empty() {
                    answers.start_answer(line, None);
                    for series in series(model.drain(..)) {
                        answers.add_array(&series.name, &series.members, false);
                    }
                }
                model.clear();
                if form != "end" {
                    let start = form.as_ptr().addr() - text.as_ptr().addr();
                    (line, counted) = (line + text[counted..start].matches('\n').count(), start);
                    (last, gave_up) = (form, gave_up || !form.ends_with("sat"));
                }
            }
            // Scripts ask for a model whether or not there is one.
            (_, ["error", ..]) if !["", "sat"].contains(&last) => {}
            (_, ["error", message, ..]) => {
                _ = answers
                    .error
                    .get_or_insert(message.trim_matches('"').to_owned())
            }
            (_, [first, ..]) if *first == "objectives" || first.starts_with(':') => {}
            (_, ["model", entries @ ..] | entries) if form.starts_with('(') => {
                for entry in entries {
                    match members(entry)[..] {
                        ["define-fun", name, _, _, value] | [name, value] => {
                            model.push((name, number(value)))
                        }
                        _ => return None,
                    }
                }
            }
            _ => return None,
        }
    }
    answers.is_exhausted = last == "unsat" && !gave_up;
    Some(answers)
}

/// `(- 3)` is -3.
fn number(value: &str) -> String {
    match members(value)[..] {
        ["-", digits] => format!("-{digits}"),
        _ => value.to_owned(),
    }
}
