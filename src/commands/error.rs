//! Why a command has no answer.

use crate::analysis::{GenerateError, TraceError};
use crate::compare::SweepError;
use crate::engines::ChoiceError;
use crate::formats::text::InputError;
use crate::message::{Message, text};
use crate::problem::published::NotAsPublished;
use crate::problem::{ProblemError, RulesError};
use crate::report::RenderError;
use crate::sat::NoFormula;
use crate::search::{Counters, Error, StrategyError};

#[derive(Debug)]
pub(crate) struct CommandError {
    pub(crate) kind: ErrorKind,
    pub(crate) message: Message,
    /// The line of the input that has the mistake.
    pub(crate) line: Option<usize>,
    /// If a search was cut short: the number of solutions that it had found, and its counters.
    pub(crate) lower_bound: u64,
    pub(crate) counters: Box<Counters>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The request or a file cannot be used.
    Input,
    /// The time ran out, or the work was cancelled.
    Stopped,
    /// The engine cannot tell whether there is a solution.
    GaveUp,
    /// The job needs more memory than there is, or is too large for a browser.
    TooLarge,
    /// An engine could not run.
    Failed,
    /// An answer failed the cross-check.
    WrongAnswer,
}

impl CommandError {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Message>) -> Self {
        Self {
            kind,
            message: message.into(),
            line: None,
            lower_bound: 0,
            counters: Box::default(),
        }
    }

    pub(crate) fn input(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn out_of_time() -> Self {
        Self::new(ErrorKind::Stopped, "time ran out")
    }
}

impl From<InputError> for CommandError {
    fn from(error: InputError) -> Self {
        let kind = if error.was_stopped() {
            ErrorKind::Stopped
        } else {
            ErrorKind::Input
        };
        Self {
            line: error.parse_error().line(),
            ..Self::new(kind, error.message())
        }
    }
}

impl From<RulesError> for CommandError {
    fn from(error: RulesError) -> Self {
        Self {
            line: error.line,
            ..Self::input(error.message())
        }
    }
}

impl From<ProblemError> for CommandError {
    fn from(error: ProblemError) -> Self {
        let line = if let ProblemError::Rules(_, mistake) = &error {
            mistake.line
        } else {
            None
        };
        Self {
            line,
            ..Self::input(error.message())
        }
    }
}

impl From<NoFormula> for CommandError {
    fn from(error: NoFormula) -> Self {
        Self::input(error.message())
    }
}

impl From<GenerateError> for CommandError {
    fn from(error: GenerateError) -> Self {
        let kind = if error == GenerateError::TooHard {
            ErrorKind::Stopped
        } else {
            ErrorKind::Input
        };
        Self::new(kind, text(error))
    }
}

impl From<TraceError> for CommandError {
    fn from(error: TraceError) -> Self {
        let kind = match error {
            TraceError::Engine(Error::Failed(_)) => ErrorKind::WrongAnswer,
            TraceError::Engine(Error::GaveUp(_)) => ErrorKind::GaveUp,
            TraceError::Engine(Error::Stopped(_)) => ErrorKind::Stopped,
            _ => ErrorKind::Input,
        };
        Self::new(kind, text(error))
    }
}

/// Converts errors whose messages have no hints.
macro_rules! errors_of_kind {
    ($kind:ident: $($error:ty),*) => {$(
        impl From<$error> for CommandError {
            fn from(error: $error) -> Self {
                Self::new(ErrorKind::$kind, text(error))
            }
        }
    )*};
}

errors_of_kind!(Input: Error, ChoiceError, StrategyError, SweepError, RenderError);
errors_of_kind!(WrongAnswer: NotAsPublished);
#[cfg(feature = "host")]
errors_of_kind!(
    Input: crate::host::files::FolderError,
    crate::host::whole_file::WriteError,
    crate::host::checkpoint::CheckpointError,
    crate::host::saving::SaveError
);
