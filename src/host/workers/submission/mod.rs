//! What a worker process does for `mark`: it runs one submission, reads its boards, and grades
//! them.

mod clingo;
mod confinement;
mod formula;
mod installation;
mod kind;
mod memory_watch;
mod minizinc;
mod model;
mod model_text;
mod options;
mod order;
mod program;
mod runner;
mod smt;

use std::path::Path;

pub(super) use confinement::check_support;
pub(super) use installation::Installations;
pub(super) use kind::{FILE, SubmissionKind};
pub(super) use order::{MarkingJob, Report};

use crate::formats::text::Source;
use order::RunError;
use runner::Runner;

/// The most text that a model may have. A model that a student wrote is far smaller.
const MAX_MODEL_BYTES: u64 = 16 << 20;

/// Grades the submission of an order. An error means that marking does not work on this machine.
pub(super) fn mark(order: &MarkingJob, scratch: &Path) -> Result<Report, String> {
    match grade(&Runner::new(order, scratch)) {
        Ok(report) => Ok(report),
        Err(error) => {
            let mut graded = error.into_verdict()?;
            if graded.verdict.is_wrong() {
                graded.size = graded.size.or(Some(order.problems[0].size()));
            }
            Ok(Report::of_sizes(vec![graded]))
        }
    }
}

fn grade(runner: &Runner<'_>) -> Result<Report, RunError> {
    let order = runner.order;
    let text = || Source::open(&order.file)?.whole_or_empty(MAX_MODEL_BYTES);
    match order.kind {
        SubmissionKind::MiniZinc => {
            model::grade(runner, &minizinc::MiniZinc::new(runner, text()?.0)?)
        }
        SubmissionKind::Clingo => model::grade(runner, &clingo::Clingo::new(runner, text()?.0)),
        SubmissionKind::Smt => model::grade(runner, &smt::Smt::new(runner, &text()?.0)?),
        SubmissionKind::Cnf => formula::grade_file(order),
        SubmissionKind::Python | SubmissionKind::Program => program::grade(runner),
    }
}
