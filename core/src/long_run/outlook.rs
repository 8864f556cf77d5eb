//! Whether a count can end in a lifetime.

use crate::problem::{OpenBoard, Problem};
use crate::search::{About, Family};

const LIFETIME_SECONDS: f64 = 100.0 * 365.0 * 24.0 * 3600.0;
/// A board with more open rows is not looked at square by square.
const WIDEST: usize = 3_000;

/// If the count is hopeless even on so many cores: the power of ten of its solutions.
pub fn hopeless(problem: &Problem, engine: &About, cores: f64) -> Option<u64> {
    let solutions_a_second = if matches!(engine.family, Family::Backtracking | Family::Sat) {
        1e7
    } else {
        1e9
    };
    more_solutions_than(problem, LIFETIME_SECONDS * solutions_a_second * cores)
}

/// If there are likely to be more: the power of ten of the solutions, at a low estimate.
///
/// A plain board has about (0.143 n)^n solutions, and more at every size that has been counted. On any
/// other, each queen must also hit an open square.
/// Source: Simkin, "The Number of n-Queens Configurations", 2021.
pub fn more_solutions_than(problem: &Problem, solutions: f64) -> Option<u64> {
    let within_reach = solutions.log10();
    let rows = problem.open_rows() as f64;
    let exponent = |density: f64| rows * (0.143 * rows * density).log10();
    if !problem.is_queens() || exponent(1.0) < within_reach || problem.contradiction().is_some() {
        return None;
    }
    let board =
        (!problem.is_plain() && problem.open_rows() <= WIDEST).then(|| OpenBoard::new(problem));
    let has_empty_line = board
        .as_ref()
        .and_then(OpenBoard::tightest_line)
        .is_some_and(|(_, squares)| squares.is_empty());
    Some(exponent(board.map_or(1.0, |board| board.density())))
        .filter(|&exponent| exponent >= within_reach && !has_empty_line)
        .map(|exponent| exponent as u64)
}
