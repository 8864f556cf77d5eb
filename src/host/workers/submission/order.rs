//! What a worker is asked to mark, and what it reports.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::confinement::Confinement;
use super::kind::SubmissionKind;
use crate::analysis::grading::{AnswerKey, Grade, Graded, MIN_FIXED_SIZE};
use crate::formats::text::InputError;
use crate::limit::Limit;
use crate::message::{Hint, Message, text};
use crate::problem::{BoardSize, Problem};
use crate::search::Goal;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MarkingJob {
    pub(crate) file: OsString,
    pub(crate) kind: SubmissionKind,
    pub(crate) command: Vec<String>,
    /// One problem for each size, the smallest first. There is at least one, and a program gets
    /// exactly one.
    #[serde(with = "crate::problem::stored_list")]
    pub(crate) problems: Vec<Problem>,
    /// Whether the user chose the sizes. If not, a submission for one size may be judged at any
    /// other.
    pub(crate) sizes_are_chosen: bool,
    pub(crate) goal: Goal,
    pub(crate) up_to_symmetry: bool,
    /// The limits on each run.
    pub(crate) timeout: Duration,
    pub(crate) max_memory: u64,
    /// `None` if the submission runs with the user's full rights.
    pub(crate) confinement: Option<Confinement>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Report {
    /// A verdict for each size at which the submission was judged.
    pub(crate) runs: Vec<Graded>,
    /// Whether the submission is written for one size.
    pub(crate) is_fixed: bool,
    /// If a program printed solutions of another size than it was asked for, its verdict at that
    /// size.
    pub(crate) at_other_size: Option<Graded>,
}

impl Report {
    pub(crate) fn of_sizes(runs: Vec<Graded>) -> Self {
        Self {
            runs,
            ..Self::default()
        }
    }

    pub(super) fn of_fixed_size(size: BoardSize, graded: Graded) -> Self {
        Self {
            runs: vec![graded.at(size)],
            is_fixed: true,
            at_other_size: None,
        }
    }
}

/// Why a run gave no boards to grade.
pub(super) enum RunError {
    /// Marking does not work on this machine, so no student may be given a mark.
    Setup(String),
    /// The verdict is known without any boards, for example after a crash or a timeout.
    Verdict(Box<Graded>),
}

impl RunError {
    pub(super) fn unknown(remark: impl Into<Message>) -> Self {
        Graded::new(Grade::Unknown, remark).into()
    }

    pub(super) fn into_verdict(self) -> Result<Graded, String> {
        match self {
            Self::Setup(reason) => Err(reason),
            Self::Verdict(graded) => Ok(*graded),
        }
    }
}

impl From<Graded> for RunError {
    fn from(graded: Graded) -> Self {
        Self::Verdict(Box::new(graded))
    }
}

impl From<InputError> for RunError {
    fn from(error: InputError) -> Self {
        Self::unknown(error.parse_error().located())
    }
}

impl MarkingJob {
    /// The time limit for a step that starts now. Our own work does not use up a submission's time.
    pub(super) fn limit(&self) -> Limit {
        Limit::default().within(self.timeout)
    }

    pub(super) fn has_rectangles(&self) -> bool {
        self.problems
            .iter()
            .any(|problem| !problem.size().is_square())
    }

    pub(super) fn key(&self, problem: &Problem, goal: Goal) -> Result<AnswerKey, RunError> {
        AnswerKey::new(problem, goal, self.up_to_symmetry, &self.limit()).map_err(RunError::unknown)
    }

    /// The assigned problem of this size, or else an empty board of that size if empty square
    /// boards are assigned.
    pub(super) fn problem_of_size(&self, size: BoardSize) -> Option<Problem> {
        let first = &self.problems[0];
        match self.problems.iter().find(|problem| problem.size() == size) {
            Some(problem) => Some(problem.clone()),
            None if first.is_plain() && first.is_regular() && first.regions().is_none() => {
                Problem::of_size(size, first.rules().clone()).ok()
            }
            None => None,
        }
    }

    /// The problem on which to judge a submission that is written for this size alone.
    pub(super) fn problem_for_fixed_size(&self, size: BoardSize) -> Result<Problem, RunError> {
        let is_assigned = self.problems.iter().any(|problem| problem.size() == size);
        let may_choose = !self.sizes_are_chosen && size.side() >= MIN_FIXED_SIZE;
        let label = size.label();
        match self.problem_of_size(size) {
            Some(problem) if is_assigned || may_choose => Ok(problem),
            Some(_) => Err(RunError::unknown(
                text(format!(
                    "it is written only for {label}, which was not asked for; use "
                )) + Hint::MarkAtSize(size.to_string())
                    + " to mark it",
            )),
            None => Err(RunError::unknown(format!(
                "it is written only for {label}, but the puzzle has size {}",
                self.problems[0].size()
            ))),
        }
    }
}
