//! Estimates whether a count can finish within a lifetime.

use crate::engines::more_solutions_than;
use crate::problem::Problem;
use crate::search::{About, Family};

const LIFETIME_SECONDS: f64 = 100.0 * 365.0 * 24.0 * 3600.0;

/// If the count is hopeless even on this many cores, returns the estimated number of solutions as a
/// power of ten.
pub fn hopeless(problem: &Problem, engine: &About, cores: f64) -> Option<u64> {
    let solutions_a_second = if matches!(engine.family, Family::Backtracking | Family::Sat) {
        1e7
    } else {
        1e9
    };
    more_solutions_than(problem, LIFETIME_SECONDS * solutions_a_second * cores)
}
