//! What the models come to, so that a formula can be measured, or refused, without being written.

use crate::sat::Size;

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
