//! The engines, and the one list of them.

pub(crate) mod auto;
mod construction;
mod cubes;
mod list;
mod local;
mod prefixes;
mod sat;
mod shortcuts;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_under_rules;
mod textbook;
mod tuned;

pub use list::{Engines, UnknownEngine};
pub(crate) use shortcuts::{Answer, find_one};
pub use shortcuts::{count, solve};
