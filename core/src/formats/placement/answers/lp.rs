//! The solution files and logs of HiGHS, CBC and GLPK, for a model whose variables are named like
//! `q_1_2`.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Answers, Form};
use crate::formats::solver_output::Claim;

#[derive(Default)]
pub(super) struct Reader {
    /// The row and the column of each variable that is 1, one after the other.
    pieces: Vec<i64>,
    /// Dual values come later under the same names, so only a variable's first value counts.
    seen: HashSet<(i64, i64)>,
}

impl Reader {
    pub(super) fn line(&mut self, answers: &mut Answers, line: &str) {
        let mut words = line.split_whitespace();
        if let Some(square) = words.find_map(square_of)
            && let Some(value) = words.find_map(|word| word.parse::<f64>().ok())
            && self.seen.insert(square)
            && value > 0.5
        {
            self.pieces.extend([square.0, square.1]);
        }
        // A log may say "infeasible" of a node of the search, or of a solution that was not
        // finished.
        answers.claim = match (answers.claim, status_of(line)) {
            (Some(Claim::Satisfiable), _) | (Some(Claim::Unknown), Some(Claim::Unsatisfiable)) => {
                answers.claim
            }
            (earlier, status) => status.or(earlier),
        };
    }

    pub(super) fn finish(self, answers: &mut Answers) {
        if !self.seen.is_empty() && matches!(answers.claim, None | Some(Claim::Satisfiable)) {
            answers.start_answer(1, None);
            answers.add("q", Form::Pairs, self.pieces);
        }
    }
}

fn square_of(name: &str) -> Option<(i64, i64)> {
    let (row, col) = name.strip_prefix("q_")?.split_once('_')?;
    Some((row.parse().ok()?, col.parse().ok()?))
}

fn status_of(line: &str) -> Option<Claim> {
    let words = format!(
        " {} ",
        line.to_lowercase()
            .split(|sign: char| !sign.is_alphabetic())
            .join(" ")
    );
    let says = |phrases: &[&str]| {
        phrases
            .iter()
            .any(|phrase| words.contains(&format!(" {phrase} ")))
    };
    if says(&["undefined", "stopped", "limit reached", "interrupted"]) {
        Some(Claim::Unknown)
    } else if says(&[
        "infeasible",
        "integer empty",
        "no primal feasible",
        "no integer feasible",
    ]) {
        Some(Claim::Unsatisfiable)
    } else {
        (says(&["optimal"]) && !says(&["lp"])).then_some(Claim::Satisfiable)
    }
}
