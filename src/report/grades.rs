//! What `mark` found: as a row with its evidence, as JSON, and for a gradebook.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::RenderError;
use super::verdict_report::{Part, VerdictReport};
use crate::analysis::grading::{Grade, Graded, Mark};
use crate::formats::text::InputError;
use crate::problem::BoardSize;

impl Mark {
    /// Returns the run at the smallest size that is not correct.
    fn deciding(&self) -> Option<&Graded> {
        self.runs.iter().find(|run| run.verdict != Grade::Correct)
    }

    pub(crate) fn verdict(&self) -> Grade {
        self.deciding().map_or(Grade::Correct, |run| run.verdict)
    }

    pub(crate) fn verdict_name(&self) -> &'static str {
        self.error
            .as_ref()
            .map_or(self.verdict().name(), InputError::label)
    }

    fn first_wrong_n(&self) -> Option<usize> {
        self.runs
            .iter()
            .find(|run| run.verdict.is_wrong())?
            .size
            .map(|size| size.rows)
    }

    fn remarks(&self) -> String {
        let remark = self
            .deciding()
            .or(self.runs.iter().find(|run| !run.remark.is_empty()))
            .map(|run| run.remark.worded(self.wording));
        let fixed = (self.is_fixed && self.runs.iter().all(|run| run.size.is_some()))
            .then(|| "written for this size only".to_owned());
        remark
            .into_iter()
            .chain(fixed)
            .filter(|remark| !remark.is_empty())
            .join("; ")
    }

    pub(crate) fn row(&self, name_width: usize) -> String {
        let shown = self.deciding().map_or(&self.runs[..], std::slice::from_ref);
        let sizes = match shown.iter().filter_map(|run| run.size).collect_vec()[..] {
            [] => String::new(),
            ref sizes if !sizes.iter().all(|size| size.is_square()) => sizes.iter().join(","),
            [first, .., last] if last.rows - first.rows + 1 == shown.len() => {
                format!("n = {first}..{last}")
            }
            ref sizes => format!("n = {}", sizes.iter().join(",")),
        };
        let row = format!(
            "{:name_width$}  {:10}  {sizes:9}  {}",
            self.file,
            self.verdict_name(),
            self.remarks()
        );
        let details = self
            .deciding()
            .iter()
            .flat_map(|run| run.details.lines())
            .map(|line| format!("    {line}\n"))
            .join("");
        format!("{}\n{details}", row.trim_end())
    }

    pub(crate) fn account(marks: &[Mark]) -> VerdictReport<'static> {
        let name_width = marks
            .iter()
            .map(|mark| mark.file.chars().count())
            .max()
            .unwrap_or(0);
        VerdictReport {
            is_good: None,
            parts: vec![Part::Listing(
                marks.iter().map(|mark| mark.row(name_width)).collect(),
            )],
        }
    }

    /// A row for each submission, and a column for each size.
    pub(crate) fn csv(marks: &[Mark]) -> Result<String, RenderError> {
        let sizes = marks
            .iter()
            .flat_map(|mark| &mark.runs)
            .filter_map(|run| run.size)
            .sorted()
            .dedup()
            .collect_vec();
        let names = sizes.iter().map(|n| format!("n={n}")).collect_vec();
        let heading = ["file", "verdict", "first_wrong_n"]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .chain(["remarks", "board", "message"]);
        let row = |mark: &Mark| {
            let at = |&size: &BoardSize| {
                mark.runs
                    .iter()
                    .find(|run| run.size == Some(size))
                    .map(|run| run.verdict.name())
                    .into()
            };
            let board = mark.deciding().and_then(|run| {
                run.accepts_wrongly
                    .as_ref()
                    .or(run.rejects_wrongly.as_ref())
            });
            let start = [
                mark.file.as_str().into(),
                mark.verdict_name().into(),
                mark.first_wrong_n().into(),
            ];
            let end = [
                mark.remarks().into(),
                board.map(|board| board.iter().join(" ")).into(),
                mark.message()
                    .map(|message| message.lines().map(str::trim).join(" | "))
                    .into(),
            ];
            start
                .into_iter()
                .chain(sizes.iter().map(at))
                .chain(end)
                .collect()
        };
        super::csv::table(heading, marks.iter().map(row))
    }

    fn message(&self) -> Option<&str> {
        let run = self
            .deciding()
            .filter(|run| matches!(run.verdict, Grade::Failed | Grade::Unknown))?;
        Some(run.details.trim_end()).filter(|message| !message.is_empty())
    }
}

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sizes = self.runs.iter().filter_map(|run| {
            Some(json!({ "n": run.size?.rows, "width": run.size?.cols, "verdict": run.verdict }))
        });
        let fields = [
            ("file", json!(self.file)),
            ("verdict", json!(self.verdict())),
            ("first_wrong_n", json!(self.first_wrong_n())),
            ("sizes", sizes.collect()),
            ("remarks", json!(self.remarks())),
            (
                "accepts_wrongly",
                json!(self.deciding().map(|run| &run.accepts_wrongly)),
            ),
            (
                "rejects_wrongly",
                json!(self.deciding().map(|run| &run.rejects_wrongly)),
            ),
            ("message", json!(self.message())),
            (
                "error",
                json!(self.error.as_ref().map(InputError::to_string)),
            ),
        ];
        serializer.collect_map(fields)
    }
}
