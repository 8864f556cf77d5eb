//! Asks an SMT solver for the models of a student's script.
//!
//! SMT-LIB has no way to ask for all. So one script asks for each solution in turn, and then for a model
//! that is none of them.

use itertools::{Itertools, iproduct};

use super::kind::Sizing;
use super::{Attempt, Ending};
use crate::analysis::grading::{Grade, Key};
use crate::formats::sexpr::{forms, members, series};
use crate::problem::{Solution, Square};

/// Variables that may be a board: one for each row, or for each square.
struct Variables<'a> {
    n: usize,
    names: Vec<&'a str>,
    are_squares: bool,
    are_booleans: bool,
}

/// What the script says before its first question.
fn model(text: &str) -> Vec<&str> {
    let is = |form: &str, starts: &[&str]| {
        members(form)
            .first()
            .is_some_and(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    let before = forms(text)
        .into_iter()
        .flatten()
        .take_while(|form| !is(form, &["check-sat"]));
    before
        .filter(|form| !is(form, &["get-", "echo", "exit"]))
        .collect()
}

fn variables<'a>(model: &[&'a str]) -> Vec<Variables<'a>> {
    let declared = model.iter().filter_map(|form| match members(form)[..] {
        ["declare-const", name, sort @ ("Int" | "Bool")]
        | ["declare-fun", name, "()", sort @ ("Int" | "Bool")] => Some((name, (name, sort))),
        _ => None,
    });
    let boards = series(declared).into_iter().filter_map(|series| {
        let (names, sorts): (Vec<&str>, Vec<&str>) = series.members.into_iter().unzip();
        let are_booleans = *sorts.iter().all_equal_value().ok()? == "Bool";
        let are_squares = are_booleans || !series.is_consecutive;
        let n = if are_squares {
            Some(names.len().isqrt()).filter(|n| n * n == names.len())?
        } else {
            names.len()
        };
        Some(Variables {
            n,
            names,
            are_squares,
            are_booleans,
        })
    });
    boards.collect()
}

pub(super) fn size(text: &str) -> Sizing {
    Sizing::Fixed(
        variables(&model(text))
            .iter()
            .map(|board| board.n)
            .all_equal_value()
            .ok(),
    )
}

impl Variables<'_> {
    /// The ways for them to be this solution. Columns may count from 0 or from 1.
    fn saying(&self, solution: &Solution) -> Vec<String> {
        let (queens, mut ways) = (solution.queens().collect_vec(), Vec::<Vec<String>>::new());
        if self.are_squares {
            let values = Square::all(self.n).map(|square| queens.contains(&square));
            ways.push(
                values
                    .map(|value| {
                        if self.are_booleans {
                            value.to_string()
                        } else {
                            u8::from(value).to_string()
                        }
                    })
                    .collect(),
            );
        } else if queens.iter().map(|queen| queen.row.index()).eq(0..self.n) {
            ways.extend([0, 1].map(|first| {
                queens
                    .iter()
                    .map(|queen| (queen.col.index() + first).to_string())
                    .collect()
            }));
        }
        let equations = |values: Vec<String>| {
            self.names
                .iter()
                .zip(values)
                .map(|(name, value)| format!("(= {name} {value})"))
                .join(" ")
        };
        ways.into_iter()
            .map(|values| format!("(and true {})", equations(values)))
            .collect()
    }
}

/// Without a key it asks for one model.
pub(super) fn solve(attempt: &Attempt<'_>, key: Option<&Key>) -> Result<String, Ending> {
    forms(&attempt.text)
        .ok_or_else(|| Ending::new(Grade::Failed, "a bracket or a quote is not matched"))?;
    let model = model(&attempt.text);
    let mut boards = variables(&model);
    boards.retain(|board| key.is_none_or(|key| key.problem.n() == board.n));
    if boards.is_empty()
        || key.is_some() && model.iter().any(|form| form.starts_with("(assert-soft"))
    {
        let remark = "no board is found in it; declare an Int for each row (q1, q2, ...) or a Bool for each square, and use no soft constraint";
        return Err(Ending::new(Grade::Unknown, remark));
    }
    let is_cvc5 = attempt.order.command[0].contains("cvc5");
    let flags = Vec::from_iter(is_cvc5.then(|| "--incremental".to_owned()));
    let run = |forms: &[&str], questions: &str| {
        let script = format!(
            "(set-option :produce-models true)\n{}\n{questions}",
            forms.join("\n")
        );
        attempt.run(Some(("smt2", &script)), &flags)
    };
    let question = format!(
        "(check-sat) (get-value ({}))",
        boards.iter().flat_map(|board| &board.names).join(" ")
    );
    let Some(key) = key else {
        return run(&model, &question);
    };

    let (mut plain, mut questions) = (Vec::new(), String::new());
    for &form in &model {
        if let ["minimize" | "maximize", objective, ..] = members(form)[..] {
            let best = run(&model, &format!("(check-sat) (get-value ({objective}))"))?;
            let value = || {
                members(members(forms(&best)?.get(1)?).first()?)
                    .get(1)
                    .copied()
            };
            questions.extend(value().map(|value| format!("(assert (= {objective} {value}))\n")));
        } else {
            plain.push(form);
        }
    }
    let solutions = iproduct!(&boards, &key.solutions)
        .flat_map(|(board, solution)| board.saying(solution))
        .collect_vec();
    let supposing = |condition: &str| format!("(push 1) (assert {condition}) {question} (pop 1)\n");
    questions.extend(solutions.iter().map(|solution| supposing(solution)));
    questions += &format!("(assert (not (or false false {})))\n", solutions.join(" "));
    // A wrong board is shown only if it can be drawn.
    let numbers = boards
        .iter()
        .filter(|board| !board.are_booleans)
        .flat_map(|board| &board.names);
    questions += &supposing(&format!(
        "(and true true {})",
        numbers.map(|name| format!("(>= {name} 0)")).join(" ")
    ));
    run(&plain, &(questions + "(check-sat)"))
}
