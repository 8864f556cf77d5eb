//! What a comparison and its worker processes say to each other: one JSON value a line.
//!
//! The worker gets a [`Greeting`], then requests, and answers each request with a sample. A
//! submission needs no request, and has one answer.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::submission::MarkingJob;
use crate::compare::row_spec::RowSpec;

/// The argument that makes a program a worker.
pub(super) const WORKER_ARGUMENT: &str = "__worker";
/// Marks a worker's replies, since a user's engine may print things of its own.
pub(super) const REPLY_MARK: &str = "queens-sample ";

#[derive(Serialize, Deserialize)]
pub(super) struct Greeting {
    pub(super) work: Work,
    /// A folder for temporary files. The comparison removes it, whatever happens to the worker.
    pub(super) scratch: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Work {
    Row(Box<RowSpec>),
    Submission(Box<MarkingJob>),
}
