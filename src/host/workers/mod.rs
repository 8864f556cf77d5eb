//! A process for each row of a comparison, and the other programs that it may run.

mod answers;
mod child;
mod command;
mod dialects;
mod encoder;
mod inputs;
mod known;
mod process;
mod program;
mod protocol;
mod solver;
mod system;
mod worker;

pub use command::{BadCommand, SolverCommand};
pub use process::Workers;
