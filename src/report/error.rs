//! The error of all that lays out output.

/// Output could not be laid out. Either this form cannot show it, or it is a fault of this crate.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RenderError(String);

impl RenderError {
    pub(super) fn of(cause: impl ToString) -> Self {
        Self(format!("cannot lay out the output: {}", cause.to_string()))
    }

    /// What was asked for is not there, or does not suit the format.
    pub(super) fn asked(message: String) -> Self {
        Self(message)
    }
}
