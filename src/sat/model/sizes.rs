//! What the models come to, so that a formula can be measured, or refused, without being written.

use super::kind::Model;
use super::{channel, log, order, support};
use crate::sat::Size;

impl Model {
    /// For a plain board too large to look at: roughly the clauses that do not come from an encoding,
    /// and the length of a typical clause. A model that is not named here counts as `direct`.
    pub(in crate::sat) fn rough_size(self, n: f64) -> (f64, f64) {
        let attacking_pairs = 7.0 * n.powi(3) / 6.0;
        match self {
            _ if self == support::MODEL => (n.powi(3), n.max(2.0)),
            _ if self == order::MODEL => (attacking_pairs, 4.0),
            _ if self == log::MODEL => (attacking_pairs, 2.0 * n.log2().max(1.0)),
            _ if self == channel::MODEL => (8.0 * n * n, 2.0),
            _ => (2.0 * n, 2.0),
        }
    }
}

/// A clause for each two of so many squares.
pub(super) fn pairs(squares: usize) -> Size {
    Size::new(0, squares * squares.saturating_sub(1) / 2)
}

/// A ladder, tied to so many squares.
pub(super) fn channel(squares: usize) -> Size {
    match squares {
        0 | 1 => Size::new(0, 1),
        _ => Size::new(squares - 1, 4 * squares - 4),
    }
}

/// A clause for each square and each other row.
pub(super) fn supports(squares: usize, rows: usize) -> Size {
    Size::new(0, squares) * rows.saturating_sub(1)
}
