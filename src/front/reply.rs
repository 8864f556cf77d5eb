//! An answer in each form that a front shows, or the reason why there is none.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::analysis::{GenerateError, TraceError};
use crate::compare::SweepError;
use crate::engines::ChoiceError;
use crate::formats::text::InputError;
use crate::memory;
use crate::problem::published::NotAsPublished;
use crate::problem::{ProblemError, RulesError};
use crate::report::{Account, RenderError};
use crate::sat::NoFormula;
use crate::search::{Counters, Error, Outcome, Status, StrategyError};

#[derive(Debug, Default, Serialize)]
pub(super) struct Reply {
    /// As in the command line's JSON.
    pub(super) fields: Box<RawValue>,
    /// As the command line prints it.
    pub(super) text: String,
    pub(super) html: String,
    /// What the command line says on standard error.
    pub(super) warnings: Vec<String>,
    /// Of a list of solutions: whether there is no other.
    pub(super) is_exhaustive: bool,
    pub(super) counters: Counters,
}

impl Reply {
    pub(super) fn of(fields: &impl Serialize) -> Result<Self, Refusal> {
        let fields = to_raw_value(fields).map_err(|error| Refusal::new(Kind::Fault, error))?;
        Ok(Self {
            fields,
            ..Self::default()
        })
    }

    pub(super) fn drawn(fields: &impl Serialize, account: &Account<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            text: account.to_string(),
            html: account.fragment()?,
            ..Self::of(fields)?
        })
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Refusal {
    pub(super) kind: Kind,
    pub(super) message: String,
    /// Where the mistake is in a text.
    pub(super) line: Option<usize>,
    /// Of a search that was cut short: how many solutions it had found.
    pub(super) lower_bound: u64,
    pub(super) counters: Box<Counters>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Input,
    Timeout,
    GaveUp,
    /// For the memory, or for a browser.
    TooLarge,
    /// A wrong answer, or a crash.
    Fault,
}

impl Refusal {
    pub(super) fn new(kind: Kind, message: impl ToString) -> Self {
        Self {
            kind,
            message: message.to_string(),
            line: None,
            lower_bound: 0,
            counters: Box::default(),
        }
    }

    pub(super) fn input(message: impl ToString) -> Self {
        Self::new(Kind::Input, message)
    }

    pub(super) fn out_of_time() -> Self {
        Self::new(Kind::Timeout, "time ran out")
    }

    pub(super) fn out_of_memory() -> Self {
        Self::new(
            Kind::TooLarge,
            "out of memory; take a smaller problem or fewer threads, or allow more memory",
        )
    }

    /// Refuses a reply of so many numbers, if the memory would not hold it in all its forms.
    pub(super) fn unless_there_is_room(numbers: usize) -> Result<(), Self> {
        const BYTES_FOR_A_NUMBER: u64 = 100;
        const WORTH_ASKING: usize = 100_000;
        let left = (numbers > WORTH_ASKING).then(memory::available).flatten();
        if left.is_some_and(|left| left / BYTES_FOR_A_NUMBER < numbers as u64) {
            Err(Self::out_of_memory())
        } else {
            Ok(())
        }
    }

    /// The number of solutions, if the search came to its end.
    pub(super) fn unless_complete(outcome: &Outcome) -> Result<u64, Self> {
        let lower_bound = outcome.lower_bound();
        outcome.count().map_err(|error| {
            let message = match outcome.status() {
                Status::Timeout if lower_bound > 0 => {
                    format!("time ran out; there are at least {lower_bound} solutions")
                }
                Status::Timeout => match outcome.best().zip(outcome.bound()) {
                    Some((best, bound)) => format!("time ran out; the best placement found has {} pieces, and {bound} is not yet refuted: {}", best.len(), best.listed()),
                    None => "time ran out before any solution was found".to_owned(),
                },
                _ => format!("{}: {error}", outcome.engine().unwrap_or("auto")),
            };
            // An engine that has taken a job declines it only for lack of memory.
            let kind = if outcome.status() == Status::Unsupported {
                Kind::TooLarge
            } else {
                Self::from(error).kind
            };
            Self {
                lower_bound,
                counters: Box::new(outcome.counters()),
                ..Self::new(kind, message)
            }
        })
    }
}

pub(super) fn to_json(result: Result<Reply, Refusal>) -> String {
    #[derive(Serialize)]
    struct Envelope {
        reply: Option<Reply>,
        refusal: Option<Refusal>,
    }
    let (reply, refusal) =
        result.map_or_else(|refusal| (None, Some(refusal)), |reply| (Some(reply), None));
    serde_json::to_string(&Envelope { reply, refusal }).unwrap_or_default()
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Unsupported(_) => Kind::Input,
            Error::GaveUp(_) => Kind::GaveUp,
            Error::Failed(_) => Kind::Fault,
            Error::Stopped(_) => Kind::Timeout,
        };
        Self::new(kind, error)
    }
}

impl From<TraceError> for Refusal {
    fn from(error: TraceError) -> Self {
        if let TraceError::Engine(error) = error {
            error.into()
        } else {
            Self::input(error)
        }
    }
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        let kind = if error.was_stopped() {
            Kind::Timeout
        } else {
            Kind::Input
        };
        Self {
            line: error.flaw().line(),
            ..Self::new(kind, error)
        }
    }
}

impl From<ProblemError> for Refusal {
    fn from(error: ProblemError) -> Self {
        let line = match &error {
            ProblemError::Rules(_, mistake) => mistake.line,
            _ => None,
        };
        Self {
            line,
            ..Self::input(error)
        }
    }
}

macro_rules! refusals {
    ($kind:ident: $($error:ty),*) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                Self::new(Kind::$kind, error)
            }
        }
    )*};
}

refusals!(Input: RulesError, GenerateError, ChoiceError, StrategyError, NoFormula, SweepError);
refusals!(Fault: RenderError, NotAsPublished);
