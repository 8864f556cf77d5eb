//! SAT solvers.

mod varisat;

pub(crate) use self::varisat::Solver;
