//! What z3 and cvc5 print for `check-sat`, `get-model` and `get-value`.

use super::Answers;
use crate::formats::sexpr::{forms, members, series};
use crate::formats::solver_output::Claim;

pub(super) fn read(text: &str) -> Option<Answers> {
    ["sat", "unsat", "unknown", "(error"]
        .into_iter()
        .any(|word| text.trim_start().starts_with(word))
        .then_some(())?;
    let mut answers = Answers::default();
    read_into(&mut answers, text).then_some(answers)
}

/// Adds the models in the text. Returns whether all of the text was understood.
pub(super) fn read_into(answers: &mut Answers, text: &str) -> bool {
    let Some(forms) = forms(text) else {
        return false;
    };
    let mut is_understood = true;
    let mut gave_up = false;
    // The line of the last status, and how much of the text has been searched for line breaks.
    let mut line = 1;
    let mut counted = 0;
    // A script may ask for the values of one model in several commands.
    let mut model = Vec::new();
    for form in forms {
        let status = match form {
            "sat" => Claim::Satisfiable,
            "unsat" => Claim::Unsatisfiable,
            "unknown" | "timeout" => Claim::Unknown,
            _ => {
                is_understood &= read_response(answers, form, &mut model);
                continue;
            }
        };
        end_model(answers, line, &mut model);
        let start = form.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        answers.claim = Some(status);
        gave_up |= status == Claim::Unknown;
    }
    end_model(answers, line, &mut model);
    answers.is_exhausted = answers.claim == Some(Claim::Unsatisfiable) && !gave_up;
    is_understood
}

/// Reads anything but a status, and returns whether it was understood.
fn read_response<'a>(
    answers: &mut Answers,
    form: &'a str,
    model: &mut Vec<(&'a str, String)>,
) -> bool {
    match &members(form)[..] {
        // Scripts ask for a model whether or not there is one.
        ["error", ..] if !matches!(answers.claim, None | Some(Claim::Satisfiable)) => {}
        ["error", message, ..] => {
            _ = answers
                .error
                .get_or_insert(message.trim_matches('"').to_owned())
        }
        [first, ..] if *first == "objectives" || first.starts_with(':') => {}
        ["model", entries @ ..] | entries if form.starts_with('(') => {
            for entry in entries {
                match members(entry)[..] {
                    ["define-fun", name, _, _, value] | [name, value] => {
                        model.push((name, number(value)))
                    }
                    _ => return false,
                }
            }
        }
        _ => return false,
    }
    true
}

fn end_model(answers: &mut Answers, line: usize, model: &mut Vec<(&str, String)>) {
    if answers.claim == Some(Claim::Satisfiable) && !model.is_empty() {
        answers.start_answer(line, None);
        for series in series(model.drain(..)) {
            answers.add_array(&series.name, &series.members, false);
        }
    }
    model.clear();
}

/// `(- 3)` is -3.
fn number(value: &str) -> String {
    match members(value)[..] {
        ["-", digits] => format!("-{digits}"),
        _ => value.to_owned(),
    }
}
