//! The searches from the textbooks, written to be read. The tuned engines are in `tuned/`.
//!
//! Each file starts with its algorithm. The calls of `observer` count and trace the steps. A `?`
//! after such a call ends the search when the caller wants no more solutions. You can ignore these
//! calls when you read the algorithms.

mod backjumping;
mod bitmask;
mod board;
mod dancing_links;
mod dlx;
mod flags;
mod frontier;
mod groups;
mod iterative;
mod open_lines;
mod recursive;

pub(super) use backjumping::Backjumping;
pub(super) use bitmask::Bitmask;
pub(super) use board::BoardScan;
pub(super) use dlx::Dlx;
pub(super) use flags::Flags;
pub(super) use frontier::count_by_layers;
pub(super) use groups::backtrack as backtrack_by_groups;
pub(super) use iterative::Iterative;
pub(super) use recursive::Recursive;
