//! Why a problem has no solution, in words and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::boards::SolutionFields;
use super::verdict_report::{Part, VerdictReport};
use crate::analysis::{Explanation, Finding, in_words};
use crate::formats::drawing::can_draw;
use crate::problem::Problem;
use crate::words::{counted, noun_for, sentence};

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.account().fmt(f)
    }
}

impl Explanation {
    /// Why there is no solution, if one sentence can say it.
    fn sentence(&self) -> Option<String> {
        in_words(self.reason()?).or_else(|| Some(self.conflict.as_ref()?.words.clone()))
    }

    /// The rules that conflict, if the rules alone make the problem impossible.
    fn rules_in_words(&self) -> Option<String> {
        let rules = self
            .rules
            .iter()
            .map(|rule| rule.bounds(self.problem.rules().piece(), None))
            .join("; ");
        (!rules.is_empty()).then(|| format!("no placement satisfies all of these rules: {rules}"))
    }

    pub(crate) fn account(&self) -> VerdictReport<'_> {
        let (is_good, parts) = match &self.finding {
            Finding::Solvable(solution) => {
                let verdict = format!("The problem is solvable: {}", solution.listed());
                (
                    Some(true),
                    vec![
                        Part::Verdict(verdict),
                        Part::Solution(&self.problem, solution),
                    ],
                )
            }
            Finding::Impossible { reason, is_minimal } => {
                let rules = self.rules_in_words().filter(|_| self.sentence().is_none());
                let words = self
                    .sentence()
                    .into_iter()
                    .chain(rules)
                    .map(|words| Part::Paragraph(sentence(&words)));
                (Some(false), why_not(reason, *is_minimal, words.collect()))
            }
            Finding::Unknown => {
                let verdict =
                    "Unknown: the search ended before it could tell whether there is a solution.";
                (None, vec![Part::Verdict(verdict.to_owned())])
            }
        };
        VerdictReport { is_good, parts }
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Solvable<'a> {
            #[serde(flatten)]
            fields: serde_json::Value,
            #[serde(flatten)]
            boards: SolutionFields<'a>,
        }
        let no_reason = |solvable: Option<bool>| json!({ "solvable": solvable, "queens": [], "blocks": [], "minimal": null });
        match &self.finding {
            Finding::Solvable(solution) => Solvable {
                fields: no_reason(Some(true)),
                boards: SolutionFields::of(&self.problem, vec![solution]),
            }
            .serialize(serializer),
            Finding::Impossible { reason, is_minimal } => {
                let queens = reason.queens();
                let blocks = reason.blocked_squares().collect_vec();
                let mut fields = json!({ "solvable": false, "queens": queens, "blocks": blocks, "minimal": is_minimal, "sentence": self.sentence() });
                if let Some(conflict) = &self.conflict {
                    fields["groups"] = json!(conflict.groups);
                }
                if !self.rules.is_empty() {
                    fields["rules"] = self
                        .rules
                        .iter()
                        .map(|rule| rule.name.as_str())
                        .dedup()
                        .collect();
                }
                fields.serialize(serializer)
            }
            Finding::Unknown => no_reason(None).serialize(serializer),
        }
    }
}

fn why_not<'a>(reason: &'a Problem, is_minimal: bool, words: Vec<Part<'a>>) -> Vec<Part<'a>> {
    let blocks = &reason.blocked_squares().collect_vec()[..];

    if reason.is_plain() {
        let verdict = Part::Verdict(
            "No solution, even without pre-placed pieces and blocked squares.".to_owned(),
        );
        return [verdict].into_iter().chain(words).collect();
    }
    let given = format!("pre-placed {}", reason.rules().piece().name());
    let parts = [
        (reason.queens(), given.as_str()),
        (blocks, "blocked square"),
    ];
    let parts = parts.into_iter().filter(|(squares, _)| !squares.is_empty());
    let sizes = parts
        .clone()
        .map(|(squares, noun)| counted(squares.len(), noun))
        .join(" and ");
    // A long list says less than the drawing, if there is one.
    let listed = parts.filter(|(squares, _)| squares.len() <= 20 || !can_draw(reason));
    let lists = listed
        .map(|(squares, noun)| {
            format!(
                "The {}: {}",
                noun_for(squares.len(), noun),
                squares.iter().join(" ")
            )
        })
        .map(Part::Paragraph);
    let minimal = if is_minimal {
        "This reason is minimal: if you remove any one of these, there is a solution."
    } else {
        "This is the smallest reason that was found in the time allowed. It may not be \
         minimal."
    };
    let start = [
        Part::Verdict(format!(
            "No solution. It is already impossible with {sizes}:"
        )),
        Part::Board(reason, reason.queens().to_vec(), Vec::new()),
    ];
    start
        .into_iter()
        .chain(lists)
        .chain(words)
        .chain([Part::Line(minimal.to_owned())])
        .collect()
}
