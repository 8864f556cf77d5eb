//! Formulas for the sizes of the models, so that a formula can be measured or rejected without
//! being written.

use crate::sat::Size;

/// The size of one clause for each pair of squares.
pub(super) fn pairs(squares: usize) -> Size {
    Size::new(0, squares * squares.saturating_sub(1) / 2)
}

/// The size of a ladder that is linked to this many squares.
pub(super) fn channel(squares: usize) -> Size {
    match squares {
        0 | 1 => Size::new(0, 1),
        _ => Size::new(squares - 1, 4 * squares - 4),
    }
}

/// The size of one clause for each square and each other row.
pub(super) fn supports(squares: usize, rows: usize) -> Size {
    Size::new(0, squares) * rows.saturating_sub(1)
}
