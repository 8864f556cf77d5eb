//! What the searches for a counterexample share.

use std::time::Duration;

/// The result of looking for a counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Counterexample<T> {
    Found(T),
    /// Proved not to exist.
    Absent,
    /// Says how far the search got.
    Undecided(String),
}

impl<T> Counterexample<T> {
    pub(crate) fn found(&self) -> Option<&T> {
        if let Self::Found(found) = self {
            Some(found)
        } else {
            None
        }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

/// A question that does not decide the verdict gets only this long.
pub(super) const SIDE_QUESTION: Duration = Duration::from_secs(2);
