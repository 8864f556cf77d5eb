//! SAT solvers.

mod varisat;

pub use self::varisat::Solver;
