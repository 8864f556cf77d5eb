//! The number that a comparison over sizes is plotted against.

use itertools::Itertools;

use crate::compare::Record;
use crate::problem::BoardSize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SizeAxis {
    /// Every board is square.
    Side,
    /// The boards differ only in their number of rows, or only in their number of columns.
    Rows,
    Columns,
    Squares,
}

impl SizeAxis {
    pub(super) fn of(rows: &[Record]) -> Self {
        let sizes = || {
            rows.iter()
                .filter(|row| row.subject.is_size())
                .filter_map(|row| row.subject.size())
        };
        if sizes().all(BoardSize::is_square) {
            Self::Side
        } else if sizes().map(|size| size.rows).all_equal() {
            Self::Columns
        } else if sizes().map(|size| size.cols).all_equal() {
            Self::Rows
        } else {
            Self::Squares
        }
    }

    pub(super) fn value(self, size: BoardSize) -> usize {
        match self {
            Self::Side | Self::Rows => size.rows,
            Self::Columns => size.cols,
            Self::Squares => size.area(),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Side => "n",
            Self::Rows => "rows",
            Self::Columns => "columns",
            Self::Squares => "squares",
        }
    }
}
