//! The engines that hand a formula to a SAT solver.

mod blocking;
mod cubes;
mod size;

pub(super) use blocking::Sat;
pub(super) use cubes::SatCubes;
