//! The engines, and the one list of them.

pub(crate) mod auto;
mod choice_names;
mod construction;
pub mod csp;
mod cubes;
mod domination;
mod estimate;
mod list;
mod local;
mod prefixes;
mod racers;
mod sat;
mod shortcuts;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_under_rules;
mod textbook;
mod tuned;

pub(crate) use choice_names::{ChoiceError, ChoiceNames};
pub(crate) use domination::Framing;
pub use list::{Engines, UnknownEngine};
pub(crate) use sat::FrameFormulas;
pub(crate) use shortcuts::{Answer, find_one};
pub use shortcuts::{count, solve};
