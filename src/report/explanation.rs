//! Why a problem has no solution, in words and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::analysis::{Explanation, Finding, in_words};
use crate::formats::drawing::{self, LARGEST_DRAWN};
use crate::problem::Problem;
use crate::words::{counted, noun_for, sentence, wrapped};

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.finding {
            Finding::Solvable(solution) => {
                let drawn = drawing::plain(&self.problem, solution.columns());
                write!(f, "The problem is solvable: [{}]\n{drawn}", solution.columns().iter().format(","))
            }
            Finding::Impossible { reason, is_minimal } => f.write_str(&account(reason, *is_minimal)),
            Finding::Unknown => {
                writeln!(f, "Unknown: the search ended before it could tell whether there is a solution.")
            }
        }
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Solvable<T> {
            #[serde(flatten)]
            fields: serde_json::Value,
            solutions: [T; 1],
        }
        let no_reason = |solvable: Option<bool>| json!({ "solvable": solvable, "queens": [], "blocks": [], "minimal": null });
        match &self.finding {
            Finding::Solvable(solution) => {
                Solvable { fields: no_reason(Some(true)), solutions: [solution] }.serialize(serializer)
            }
            Finding::Impossible { reason, is_minimal } => {
                let (queens, blocks) = (reason.queens(), reason.blocked_squares().collect_vec());
                let fields = json!({ "solvable": false, "queens": queens, "blocks": blocks, "minimal": is_minimal, "sentence": in_words(reason) });
                fields.serialize(serializer)
            }
            Finding::Unknown => no_reason(None).serialize(serializer),
        }
    }
}

fn account(reason: &Problem, is_minimal: bool) -> String {
    let blocks = &reason.blocked_squares().collect_vec()[..];
    let words = in_words(reason).map(|words| wrapped(&sentence(&words))).unwrap_or_default();
    if reason.is_plain() {
        return format!("No solution, whatever is given or blocked.\n{words}");
    }
    let parts = [(reason.queens(), "given queen"), (blocks, "blocked square")];
    let parts = parts.into_iter().filter(|(squares, _)| !squares.is_empty());
    let sizes = parts.clone().map(|(squares, noun)| counted(squares.len(), noun)).join(" and ");
    // A long list says less than the drawing, if there is one.
    let listed = parts.filter(|(squares, _)| squares.len() <= 20 || reason.n() > LARGEST_DRAWN);
    let lists = listed
        .map(|(squares, noun)| format!("The {}: {}", noun_for(squares.len(), noun), squares.iter().join(" ")))
        .map(|list| wrapped(&list))
        .join("");
    let minimal = match is_minimal {
        true => "This reason is minimal: without any one of them there is a solution.",
        false => "This is the smallest reason found in the time; it may not be minimal.",
    };
    format!(
        "No solution. It is already impossible with {sizes}:\n{}{lists}{words}{minimal}\n",
        drawing::numbered(reason, reason.queens(), &[])
    )
}
