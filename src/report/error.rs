//! The error of all that lays out output.

/// Output could not be laid out. Either this form cannot show it, or it is a fault of this crate.
#[derive(Debug, thiserror::Error)]
#[error("cannot lay out the output: {0}")]
pub struct RenderError(String);

impl RenderError {
    pub(super) fn of(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}
