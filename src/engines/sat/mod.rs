//! The engines that hand a formula to a SAT solver.

mod blocking;
mod cdcl;
mod cubes;
mod dpll;
mod own;
mod size;
#[cfg(test)]
mod tests;
mod trail;

pub(super) use blocking::Sat;
pub(super) use cdcl::Cdcl;
pub(super) use cubes::SatCubes;
pub(super) use dpll::Dpll;
