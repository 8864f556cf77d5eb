//! The JSON of an answer, or of an error.

use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use crate::commands::{CommandError, ErrorKind};
use crate::memory;
use crate::message::Wording;
use crate::report::VerdictReport;
use crate::search::Counters;

#[derive(Debug, Default, Serialize)]
pub(super) struct Reply {
    /// The fields of the command line's JSON.
    pub(super) fields: Box<RawValue>,
    /// The text that the command line prints.
    pub(super) text: String,
    pub(super) html: String,
    /// What the command says about its input.
    pub(super) warnings: Vec<String>,
    /// For a list of solutions: whether there is no other.
    pub(super) is_exhaustive: bool,
    pub(super) counters: Counters,
}

impl Reply {
    pub(super) fn of(fields: &impl Serialize) -> Result<Self, CommandError> {
        let fields = to_raw_value(fields)
            .map_err(|error| CommandError::new(ErrorKind::Failed, error.to_string()))?;
        Ok(Self {
            fields,
            ..Self::default()
        })
    }

    pub(super) fn drawn(
        fields: &impl Serialize,
        account: &VerdictReport<'_>,
    ) -> Result<Self, CommandError> {
        Ok(Self {
            text: account.to_string(),
            html: account.fragment()?,
            ..Self::of(fields)?
        })
    }
}

pub(super) fn out_of_memory() -> CommandError {
    CommandError::new(
        ErrorKind::TooLarge,
        "the work ran out of memory; use a smaller problem or fewer threads, or allow more memory",
    )
}

/// Returns an error if a reply with this many numbers would not fit in memory in all its forms.
pub(super) fn check_room_for(numbers: usize) -> Result<(), CommandError> {
    const BYTES_FOR_A_NUMBER: u64 = 100;
    /// Asking the system would add to the time of a smaller reply.
    const WORTH_ASKING: usize = 100_000;
    let left = (numbers > WORTH_ASKING).then(memory::available).flatten();
    if left.is_some_and(|left| left / BYTES_FOR_A_NUMBER < numbers as u64) {
        Err(out_of_memory())
    } else {
        Ok(())
    }
}

/// Returns an object in which either `reply` or `refusal` is set.
pub(super) fn to_json(result: Result<Reply, CommandError>, wording: Wording) -> String {
    #[derive(Serialize)]
    struct Envelope {
        reply: Option<Reply>,
        refusal: Option<serde_json::Value>,
    }

    let refusal = result.as_ref().err().map(|error| {
        let kind = match error.kind {
            ErrorKind::Input => "input",
            ErrorKind::Stopped => "timeout",
            ErrorKind::GaveUp => "gave-up",
            ErrorKind::TooLarge => "too-large",
            ErrorKind::Failed | ErrorKind::WrongAnswer => "fault",
        };
        let message = error.message.worded(wording);
        json!({ "kind": kind, "message": message, "line": error.line, "lower_bound": error.lower_bound, "counters": error.counters })
    });
    serde_json::to_string(&Envelope {
        reply: result.ok(),
        refusal,
    })
    .unwrap_or_default()
}
