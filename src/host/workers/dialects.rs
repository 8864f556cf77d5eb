//! How solvers of other paradigms than SAT write a board and a verdict.

use std::collections::HashSet;

use itertools::Itertools;

use crate::formats::solver_output::Claim;
use crate::formats::text::{InputError, Source};
use crate::problem::{Col, Rules, Square};

type Each<'a> = &'a mut dyn FnMut(Vec<Square>);

/// Passes on each board that the output holds. It gives the verdict, and how many solutions it speaks of.
pub(super) fn read(
    language: &str,
    rules: &Rules,
    mut source: Source<'_>,
    each: Each<'_>,
) -> Result<(Option<Claim>, u64), InputError> {
    let (mut claim, mut assignment) = (None, Assignment::default());
    let atom = format!(
        "{}(",
        if rules.is_queens() {
            "queen"
        } else {
            rules.piece().name()
        }
    );
    let (mut follows_heading, mut announced) = (false, 0);
    while let Some((_, line)) = source.next_line(u64::MAX)? {
        announced = match (language, line.trim().trim_start_matches("% ")) {
            ("mzn", "----------") => announced + 1,
            ("mzn", "==========") => announced.max(1),
            // The form of the competitions shows only the last.
            ("asp", "ANSWER") => u64::MAX,
            (_, line) => line
                .strip_prefix("Answer: ")
                .and_then(|number| number.parse().ok())
                .unwrap_or(announced),
        };
        let is_answer = std::mem::replace(&mut follows_heading, line.starts_with("Answer:"));
        let said = match language {
            "mzn" => minizinc(line.trim(), each),
            "asp" => asp(line.trim(), &atom, is_answer, each),
            "smt2" => assignment.smt(line),
            _ => assignment.lp(line),
        };
        // A MIP solver's log may say "infeasible" of a node, or of a solution that it did not finish.
        claim = match (language, claim, said) {
            ("lp", Some(Claim::Satisfiable), _)
            | ("lp", Some(Claim::Unknown), Some(Claim::Unsatisfiable)) => claim,
            _ => said.or(claim),
        };
    }
    if !assignment.seen.is_empty() && matches!(claim, None | Some(Claim::Satisfiable)) {
        each(assignment.queens);
    }
    Ok((claim, announced))
}

fn square(row: &str, col: &str) -> Option<Square> {
    let index = |word: &str| {
        (word.parse::<u32>().ok()? as usize)
            .checked_sub(1)
            .filter(|&index| index < i32::MAX as usize)
    };
    Some(Square::at(index(row)?, index(col)?))
}

/// `q_1_2`.
fn variable(word: &str) -> Option<Square> {
    word.strip_prefix("q_")?
        .split_once('_')
        .and_then(|(row, col)| square(row, col))
}

fn minizinc(line: &str, each: Each<'_>) -> Option<Claim> {
    if let Ok(squares) = serde_json::from_str::<Vec<Square>>(line) {
        each(squares);
    } else if let Ok(columns) = serde_json::from_str::<Vec<Col>>(line) {
        each(
            columns
                .into_iter()
                .enumerate()
                .map(|(row, col)| Square::at(row, col.index()))
                .collect(),
        );
    }
    match line {
        "==========" | "=====UNSATISFIABLE=====" => Some(Claim::Unsatisfiable),
        "=====UNKNOWN=====" => Some(Claim::Unknown),
        _ => None,
    }
}

/// An answer may be an empty line.
fn asp(line: &str, piece: &str, is_answer: bool, each: Each<'_>) -> Option<Claim> {
    let atom = |rest: &str| {
        rest.split_once(')')?
            .0
            .split_once(',')
            .and_then(|(row, col)| square(row, col))
    };
    let queens = line.split(piece).skip(1).filter_map(atom).collect_vec();
    if !queens.is_empty() || is_answer && line.is_empty() {
        each(queens);
    }
    match line {
        "SATISFIABLE" => Some(Claim::Satisfiable),
        "UNSATISFIABLE" | "INCONSISTENT" => Some(Claim::Unsatisfiable),
        "UNKNOWN" => Some(Claim::Unknown),
        _ => None,
    }
}

/// One board, whose variables come with their values over many lines.
#[derive(Default)]
struct Assignment {
    queens: Vec<Square>,
    seen: HashSet<Square>,
    /// The row, or the square, that has been named, and whose value is still to come.
    row: Option<String>,
    square: Option<Square>,
}

impl Assignment {
    /// `(q1 2)` or `(q_1_2 true)`, or `(define-fun q1 () Int 2)` on one line or two.
    fn smt(&mut self, line: &str) -> Option<Claim> {
        for word in line
            .split(['(', ')', ' ', '\t'])
            .filter(|_| !line.starts_with("(error"))
        {
            if let Some(square) = variable(word) {
                self.square = Some(square);
            } else if let Some(square) = self.square.take_if(|_| ["true", "false"].contains(&word))
            {
                self.queens
                    .extend((self.seen.insert(square) && word == "true").then_some(square));
            } else if let Some(row) = word
                .strip_prefix('q')
                .filter(|row| row.parse::<u32>().is_ok())
            {
                self.row = Some(row.to_owned());
            } else if let Some(queen) = self.row.as_ref().and_then(|row| square(row, word)) {
                self.row = None;
                self.queens.extend(self.seen.insert(queen).then_some(queen));
            }
        }
        match line.trim() {
            "sat" => Some(Claim::Satisfiable),
            "unsat" => Some(Claim::Unsatisfiable),
            "unknown" | "timeout" => Some(Claim::Unknown),
            _ => None,
        }
    }

    /// `q_1_2` and the first number after it. Dual values come later, under the same names.
    fn lp(&mut self, line: &str) -> Option<Claim> {
        let mut words = line.split_whitespace();
        let name = words.find_map(variable);
        if let Some((square, value)) = name.zip(words.find_map(|word| word.parse::<f64>().ok())) {
            self.queens
                .extend((self.seen.insert(square) && value > 0.5).then_some(square));
        }
        let line = format!(
            " {} ",
            line.to_lowercase()
                .split(|sign: char| !sign.is_alphabetic())
                .join(" ")
        );
        let says = |phrases: &[&str]| {
            phrases
                .iter()
                .any(|phrase| line.contains(&format!(" {phrase} ")))
        };
        match () {
            () if says(&["undefined", "stopped", "limit reached", "interrupted"]) => {
                Some(Claim::Unknown)
            }
            () if says(&[
                "infeasible",
                "integer empty",
                "no primal feasible",
                "no integer feasible",
            ]) =>
            {
                Some(Claim::Unsatisfiable)
            }
            () if says(&["optimal"]) && !says(&["lp"]) => Some(Claim::Satisfiable),
            () => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(language: &str, text: &str) -> (Option<Claim>, String) {
        let mut boards = Vec::new();
        let claim = read(
            language,
            &Rules::default(),
            Source::text(text),
            &mut |queens| boards.push(queens.iter().join("")),
        );
        (claim.unwrap().0, boards.join(" "))
    }

    #[test]
    fn each_dialect_gives_its_board() {
        let found = (Some(Claim::Satisfiable), "(1,2)".to_owned());
        assert_eq!(said("asp", "Answer: 1\nqueen(1,2)\nSATISFIABLE"), found);
        assert_eq!(said("smt2", "sat\n((define-fun q1 () Int\n  2))"), found);
        assert_eq!(
            said("lp", "Optimal\nq_1_1 -0\nq_1_2 0.9999999\n# Dual\nq_1_1 1"),
            found
        );
        assert_eq!(
            said(
                "lp",
                "Status: INTEGER OPTIMAL\n 1 q_1_1 * 0 0 1\n 2 q_1_2 * 1 0 1"
            ),
            found
        );
    }

    #[test]
    fn values_beside_another_verdict_are_no_board() {
        assert_eq!(
            said("lp", "Integer infeasible\n 0 q_1_1 1 0"),
            (Some(Claim::Unsatisfiable), String::new())
        );
        let unfinished = "Status: INTEGER UNDEFINED\n 1 q_1_1 * 0 0 1\nSOLUTION IS INFEASIBLE";
        assert_eq!(
            said("lp", unfinished),
            (Some(Claim::Unknown), String::new())
        );
    }
}
