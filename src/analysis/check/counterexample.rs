//! Types and limits that the searches for a counterexample share.

use std::time::Duration;

/// The result of looking for a counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Counterexample<T> {
    Found(T),
    /// It is proved that there is no counterexample.
    Absent,
    /// The search did not finish. The text says how far it got.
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

/// The time limit for a question that does not affect the verdict.
pub(super) const SIDE_QUESTION: Duration = Duration::from_secs(2);
