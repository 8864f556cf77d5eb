//! The rules of the game as clauses.

mod board;
pub(super) mod direct;

pub(super) use board::Board;
pub use board::Choices;
