//! Size limits for the formulas that the built-in solvers accept.

use crate::problem::Problem;
use crate::sat::{Formula, Model};
use crate::search::Options;

/// A solver needs about 40 bytes for a short clause, so this is about 2 GB.
const MAX_CLAUSES: u64 = 50_000_000;

/// Returns why the formula is not supported, as the end of a sentence that starts with the engine's
/// name.
pub(super) fn unsupported_reason(problem: &Problem, options: &Options) -> Option<String> {
    let choices = options
        .foreign_formula
        .is_none()
        .then(|| options.choices())?;
    let model = choices.model;
    let rows = problem.open_rows();
    if let Some(cause) = choices.unsupported_reason(problem.geometry()) {
        return Some(format!("cannot build a formula: {cause}"));
    }
    if !model.can_number(rows, problem.size().side()) {
        return Some(format!(
            "cannot fit the {} model of a board this large into memory (--model direct is much \
             smaller)",
            model.name()
        ));
    }
    // Smaller boards are far below the limit, and measuring them would add to their time.
    let is_textbook = model == Model::default() && problem.is_queens();
    let longest = if problem.size().is_square() {
        rows
    } else {
        problem.n().max(problem.width())
    };
    let formula = (longest > if is_textbook { 300 } else { 60 })
        .then(|| Formula::of_open_squares(problem, choices))?;
    let clauses = formula.size().clauses;
    let weight = formula.weight();
    let (most, advice) = if weight > clauses {
        (
            MAX_CLAUSES / (weight / clauses),
            "--model direct has shorter clauses",
        )
    } else {
        (MAX_CLAUSES, "--encoding product needs far fewer clauses")
    };
    (weight > MAX_CLAUSES)
        .then(|| format!("supports up to {most} clauses, and this model has {clauses} ({advice})"))
}
