//! The searches of the textbooks, written to be read. Tuning lives elsewhere.
//!
//! Each file starts with its algorithm. The calls of `observer` count and trace its steps, and a `?`
//! after one ends the search when no more is wanted; the algorithm is the same without them.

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
