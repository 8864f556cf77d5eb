//! Asks an SMT solver for the models of a student's script.
//!
//! SMT-LIB has no command that lists all models. So one script asks for each solution in turn, and
//! then for a model that is none of the solutions.

use itertools::{Itertools, iproduct};

use super::model::{Model, Question, SizeConstant, solver_text};
use super::options::remove_switches;
use super::order::RunError;
use super::runner::Runner;
use crate::analysis::grading::{AnswerKey, Grade, Graded};
use crate::formats::sexpr::{forms, members, series};
use crate::problem::{BoardSize, Problem, Solution};
use crate::search::Goal;

pub(super) struct Smt<'a> {
    runner: &'a Runner<'a>,
    /// The declarations and assertions that hold at the script's last check.
    commands: Vec<String>,
}

/// Variables that may be a board: one for each row, or for each square.
struct Variables<'a> {
    size: BoardSize,
    names: Vec<&'a str>,
    are_squares: bool,
    are_booleans: bool,
}

/// The commands that are in force at the last check of a script, with that check's assumptions as
/// assertions.
fn at_last_check(script: &[&str]) -> Vec<String> {
    let name = |command: &str| {
        members(command)
            .first()
            .map(|&name| name.to_owned())
            .unwrap_or_default()
    };
    let end = script
        .iter()
        .position(|command| name(command) == "exit")
        .unwrap_or(script.len());
    let last_check = script[..end]
        .iter()
        .rposition(|command| name(command).starts_with("check-sat"));
    let has_global_declarations = script
        .iter()
        .any(|command| members(command) == ["set-option", ":global-declarations", "true"]);

    // Each command that is kept, with the number of `push`es that were open at it.
    let mut kept: Vec<(&str, usize)> = Vec::new();
    let mut depth = 0_usize;
    for &command in &script[..last_check.unwrap_or(end)] {
        let words = members(command);
        let levels = words
            .get(1)
            .and_then(|number| number.parse().ok())
            .unwrap_or(1);
        match words[..] {
            ["push", ..] => depth = depth.saturating_add(levels),
            ["pop", ..] => {
                depth = depth.saturating_sub(levels);
                while kept.pop_if(|(_, level)| *level > depth).is_some() {}
            }
            ["reset"] => (kept, depth) = (Vec::new(), 0),
            ["reset-assertions"] => {
                depth = 0;
                kept.retain(|&(command, level)| level == 0 && name(command) != "assert");
            }
            // These print something, or state an answer that is not the answer to our questions.
            [
                "set-info" | "echo" | "eval" | "display" | "simplify" | "apply",
                ..,
            ] => {}
            [
                "set-option",
                ":print-success" | ":produce-models" | ":incremental",
                ..,
            ] => {}
            [first, ..] if first.starts_with("get-") || first.starts_with("check-sat") => {}
            [first, ..] if has_global_declarations && first != "assert" => {
                kept.insert(kept.partition_point(|&(_, level)| level == 0), (command, 0));
            }
            _ => kept.push((command, depth)),
        }
    }
    let check = last_check
        .map(|position| members(script[position]))
        .unwrap_or_default();
    let assumptions = match &check[..] {
        ["check-sat-assuming", list] => members(list),
        ["check-sat", assumptions @ ..] => assumptions.to_vec(),
        _ => Vec::new(),
    };
    let assertions = assumptions
        .iter()
        .map(|assumption| format!("(assert {assumption})"));
    kept.into_iter()
        .map(|(command, _)| command.to_owned())
        .chain(assertions)
        .collect()
}

/// The number of variables tells the size of a square board. A rectangle has to be among the
/// `assigned` problems.
fn variables<'a>(model: &'a [String], assigned: &[Problem]) -> Vec<Variables<'a>> {
    let declared = model.iter().filter_map(|form| match members(form)[..] {
        ["declare-const", name, sort @ ("Int" | "Bool")]
        | ["declare-fun", name, "()", sort @ ("Int" | "Bool")] => Some((name, (name, sort))),
        _ => None,
    });
    let boards = series(declared).into_iter().filter_map(|series| {
        let (names, sorts): (Vec<&str>, Vec<&str>) = series.members.into_iter().unzip();
        let are_booleans = *sorts.iter().all_equal_value().ok()? == "Bool";
        let are_squares = are_booleans || !series.is_consecutive;
        let fits =
            |size: &BoardSize| names.len() == if are_squares { size.area() } else { size.rows };
        let rectangles = assigned
            .iter()
            .map(Problem::size)
            .filter(|size| !size.is_square());
        let size = rectangles
            .chain([names.len().isqrt().into(), names.len().into()])
            .find(fits)?;
        Some(Variables {
            size,
            names,
            are_squares,
            are_booleans,
        })
    });
    boards.collect()
}

impl Variables<'_> {
    /// Returns the conditions under which the variables describe this solution. Columns may count
    /// from 0 or from 1.
    fn saying(&self, solution: &Solution) -> Vec<String> {
        let queens = solution.queens().collect_vec();
        let mut ways = Vec::<Vec<String>>::new();
        if self.are_squares {
            let values = self.size.squares().map(|square| queens.contains(&square));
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
        } else if queens
            .iter()
            .map(|queen| queen.row.index())
            .eq(0..self.size.rows)
        {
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

impl<'a> Smt<'a> {
    pub(super) fn new(runner: &'a Runner<'a>, text: &str) -> Result<Self, RunError> {
        let script = forms(text)
            .ok_or_else(|| Graded::new(Grade::Failed, "a bracket or a quote is not closed"))?;
        let commands = at_last_check(&script);
        if variables(&commands, &runner.order.problems).is_empty()
            || commands
                .iter()
                .any(|command| command.starts_with("(assert-soft"))
        {
            return Err(RunError::unknown(
                "it declares no board; declare an Int for each row (q1, q2, ...) or a Bool for \
                 each square, and use no soft constraints",
            ));
        }
        Ok(Self { runner, commands })
    }

    fn run(&self, commands: &[String], questions: &str) -> Result<String, RunError> {
        let order = self.runner.order;
        let script = format!(
            "(set-option :produce-models true)\n{}\n{questions}",
            commands.join("\n")
        );
        let mut command = order.command.clone();
        remove_switches(&mut command, &["-model", "--dump-models"]);
        if command[0].contains("cvc5") {
            command.push("--incremental".to_owned());
        }
        let output = self.runner.run(
            &command,
            &self.runner.write_input("submission.smt2", &script)?,
            &order.problems[0],
        )?;
        // A solver exits with 1 if it is asked for a model that does not exist.
        let answer_codes: &[i32] = if output.text.is_empty() {
            &[0]
        } else {
            &[0, 1]
        };
        solver_text(output, answer_codes)
    }
}

impl Model for Smt<'_> {
    fn size_constants(&self) -> &[SizeConstant] {
        &[]
    }

    fn knows_width(&self) -> bool {
        let boards = variables(&self.commands, &self.runner.order.problems);
        boards.iter().all(|board| board.are_squares)
    }

    fn declared_size(&self) -> Option<BoardSize> {
        variables(&self.commands, &self.runner.order.problems)
            .iter()
            .map(|board| board.size)
            .all_equal_value()
            .ok()
    }

    fn ask(
        &self,
        question: Question<'_>,
        _: &Problem,
        _: Option<&SizeConstant>,
    ) -> Result<String, RunError> {
        let mut boards = variables(&self.commands, &self.runner.order.problems);
        if let Question::Boards(key, _) = question {
            boards.retain(|board| board.size == key.problem.size());
        }
        let check = format!(
            "(check-sat) (get-value ({}))",
            boards.iter().flat_map(|board| &board.names).join(" ")
        );
        match question {
            Question::Boards(key, _) if key.goal == Goal::All => {
                ask_for_all(self, key, &boards, &check)
            }
            _ => self.run(&self.commands, &check),
        }
    }

    fn run_unchanged(&self) -> Option<Result<String, RunError>> {
        Some(self.run(&self.commands, "(check-sat)"))
    }

    fn has_every_solution(&self, output: &str) -> bool {
        !output.lines().contains(&"unknown")
    }
}

/// `question` checks the assertions, and asks for the values of the `boards`.
fn ask_for_all(
    script: &Smt<'_>,
    key: &AnswerKey,
    boards: &[Variables<'_>],
    question: &str,
) -> Result<String, RunError> {
    let mut plain = Vec::new();
    let mut questions = String::new();
    for form in &script.commands {
        if let ["minimize" | "maximize", objective, ..] = members(form)[..] {
            let best = script.run(
                &script.commands,
                &format!("(check-sat) (get-value ({objective}))"),
            )?;
            let value = || {
                members(members(forms(&best)?.get(1)?).first()?)
                    .get(1)
                    .copied()
            };
            questions.extend(value().map(|value| format!("(assert (= {objective} {value}))\n")));
        } else {
            plain.push(form.clone());
        }
    }
    let solutions = iproduct!(boards, &key.solutions)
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
    script.run(&plain, &(questions + "(check-sat)"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_taken_at_its_last_check() {
        let cases = [
            (
                "(assert a) (check-sat) (get-model) (assert b) (check-sat) (assert c)",
                "(assert a) (assert b)",
            ),
            (
                "(push) (assert a) (check-sat) (pop) (push 1) (assert b) (check-sat) (pop 1)",
                "(assert b)",
            ),
            (
                "(set-info :status sat) (check-sat-assuming (a (not b)))",
                "(assert a) (assert (not b))",
            ),
            (
                "(assert a) (reset) (assert b) (check-sat c) (exit) (check-sat)",
                "(assert b) (assert c)",
            ),
        ];
        for (script, expected) in cases {
            assert_eq!(at_last_check(&forms(script).unwrap()).join(" "), expected);
        }
    }
}
