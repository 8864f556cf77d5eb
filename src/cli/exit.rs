//! Exit codes, and the errors that lead to them.

use crate::formats::text::InputError;
use crate::host::files::FolderError;
use crate::host::signals::was_signalled;
use crate::host::whole_file::WriteError;
use crate::report::RenderError;
use crate::sat::NoFormula;
use crate::search::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Answered = 0,
    No = 1,
    BadInput = 2,
    NoAnswer = 3,
    Disagreement = 4,
    Interrupted = 130,
}

impl Exit {
    /// For work that a signal or its time limit cut short.
    pub(super) fn stopped() -> Self {
        if was_signalled() {
            Self::Interrupted
        } else {
            Self::NoAnswer
        }
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Complete => Self::Answered,
            Status::Timeout | Status::GaveUp | Status::Skipped => Self::NoAnswer,
            Status::Interrupted => Self::Interrupted,
            Status::Unsupported | Status::Failed => Self::BadInput,
        }
    }
}

#[derive(Debug)]
pub(super) struct Failure {
    pub(super) exit: Exit,
    pub(super) message: String,
}

impl Failure {
    pub(super) fn new(exit: Exit, message: impl ToString) -> Self {
        Self {
            exit,
            message: message.to_string(),
        }
    }

    pub(super) fn usage(message: impl ToString) -> Self {
        Self::new(Exit::BadInput, message)
    }
}

macro_rules! bad_input {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::usage(error)
            }
        }
    )*};
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::new(
            if error.was_stopped() {
                Exit::stopped()
            } else {
                Exit::BadInput
            },
            error,
        )
    }
}

bad_input!(
    WriteError,
    FolderError,
    RenderError,
    NoFormula,
    crate::problem::ProblemError
);
