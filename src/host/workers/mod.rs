//! A process for each row of a comparison, and the other programs that it may run.

mod answers;
mod external;
mod process;
mod protocol;
mod solver_habits;
mod system;
mod worker;

pub use process::Workers;
pub use solver_habits::{BadCommand, SolverCommand};
