//! The error type for rendering output.

/// The output could not be rendered, either because this format cannot show it or because of a bug
/// in this crate.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RenderError(String);

impl RenderError {
    pub(super) fn of(cause: impl ToString) -> Self {
        Self(format!("cannot lay out the output: {}", cause.to_string()))
    }

    /// The error for an item that does not exist, or that the format cannot show.
    pub(super) fn asked(message: String) -> Self {
        Self(message)
    }
}
