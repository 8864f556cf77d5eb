//! The engines, and the list of all of them.

pub mod auto;
pub mod census;
mod choice_names;
mod construction;
pub mod csp;
mod cubes;
mod domination;
mod estimate;
mod groups;
mod list;
mod local;
mod racers;
mod sat;
mod shortcuts;
mod suggestions;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_under_rules;
mod textbook;
mod tuned;
mod zdd;

pub use choice_names::ChoiceError;
pub use choice_names::ChoiceNames;
pub use domination::Framing;
pub use estimate::more_solutions_than;
pub use list::{Engines, UnknownEngine};
pub use sat::FrameFormulas;
pub use shortcuts::Answer;
pub use shortcuts::find_one;
pub use shortcuts::{count, count_exact, solve};
