//! Exit codes.

use crate::commands::{CommandError, ErrorKind};
use crate::host::signals::was_signalled;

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
    /// Returns this code, unless a signal interrupted the work.
    pub(super) fn unless_interrupted(self) -> Self {
        if was_signalled() {
            Self::Interrupted
        } else {
            self
        }
    }

    pub(super) fn of(error: &CommandError) -> Self {
        match error.kind {
            ErrorKind::Input | ErrorKind::TooLarge | ErrorKind::Failed => Self::BadInput,
            ErrorKind::Stopped => Self::NoAnswer.unless_interrupted(),
            ErrorKind::GaveUp => Self::NoAnswer,
            ErrorKind::WrongAnswer => Self::Disagreement,
        }
    }
}
