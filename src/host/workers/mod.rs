//! A process for each row of a comparison or run of a submission, and the other programs that it
//! may run.

mod answers;
mod child;
mod class;
mod command;
mod encoder;
mod inputs;
mod known;
mod pipe;
mod process;
mod program;
mod protocol;
mod solver;
mod submission;
mod system;
mod worker;

pub(crate) use class::Assignment;
pub use command::{BadCommand, SolverCommand};
pub use process::Workers;
