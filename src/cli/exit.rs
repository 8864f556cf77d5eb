//! Exit codes, and the errors that lead to them.

use std::io;
use std::process::ExitCode;

use super::output::say;
use crate::formats::InputError;
use crate::formats::whole_file::WriteError;
use crate::long_run::checkpoint::CheckpointError;
use crate::report::RenderError;
use crate::sat::TooLarge;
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

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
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
    exit: Exit,
    /// `None` if there is nothing to say.
    message: Option<String>,
}

impl Failure {
    pub(super) fn new(exit: Exit, message: impl ToString) -> Self {
        Self { exit, message: Some(message.to_string()) }
    }

    pub(super) fn usage(message: impl ToString) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub(super) fn into_message(self) -> String {
        self.message.unwrap_or_default()
    }

    pub(super) fn report(self) -> Exit {
        if let Some(message) = self.message {
            say(
                if matches!(self.exit, Exit::BadInput | Exit::Disagreement) { "error" } else { "queens" },
                message,
            );
        }
        self.exit
    }
}

/// An error in writing to standard output. A reader that has seen enough, such as `head`, is none.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { exit: Exit::Answered, message: None },
            _ => Self::usage(format!("cannot write the output: {error}")),
        }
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

bad_input!(InputError, WriteError, CheckpointError, RenderError, TooLarge, crate::problem::ProblemError);
