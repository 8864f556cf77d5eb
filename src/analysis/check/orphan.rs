//! Tells a formula that breaks symmetry from one that loses solutions.
//!
//! The images of a solution are its rotations and reflections. A formula that breaks symmetry
//! rejects some solutions, but accepts at least one image of each. We call a solution an *orphan*
//! if the formula rejects it and all its images. If there is no orphan, the formula is correct up
//! to symmetry.

use itertools::Itertools;

use super::counterexample::Counterexample;
use super::tight::{Rejections, try_solutions};
use crate::analysis::identify::Translation;
use crate::limit::Limit;
use crate::problem::Solution;
use crate::problem::symmetry::Symmetries;
use crate::sat::solver::Solver;
use crate::sat::{Choices, Formula, Sink, Var};

/// Up to this size, trying every solution is faster than asking a solver for an orphan.
const MAX_N_TO_TRY_ALL: usize = 10;

/// Looks for an orphan. `rejected` is a solution that the formula is known to reject.
pub(super) fn find(
    rejections: &Rejections<'_>,
    rejected: &Solution,
    limit: &Limit,
) -> Counterexample<Solution> {
    let formula = rejections.formula;
    let symmetries = Symmetries::of(&formula.problem);
    let mut solver = formula.solver(limit);
    if is_orphan(rejected, formula, &symmetries, &mut solver) == Some(true) {
        return Counterexample::Found(rejected.clone());
    }
    if rejections.is_complete
        && formula.n > MAX_N_TO_TRY_ALL
        && let Some(answer) = ask_solver(rejections, &symmetries, &limit.first_half())
    {
        return answer;
    }
    try_solutions(formula, true, limit, |solution| {
        is_orphan(solution, formula, &symmetries, &mut solver)
    })
}

/// `solver` holds the formula. Returns `None` if the time runs out.
fn is_orphan(
    solution: &Solution,
    formula: &Translation,
    symmetries: &Symmetries,
    solver: &mut Solver<'_>,
) -> Option<bool> {
    for symmetry in symmetries.members() {
        let image = solution
            .queens()
            .map(|queen| symmetry.apply(queen, formula.problem.size()));
        let is_accepted = solver.solve_assuming(&formula.board(image)).ok()?;
        if is_accepted {
            return Some(false);
        }
    }
    Some(true)
}

/// States "this board is an orphan" as a formula, and solves it. Returns `None` if the time runs
/// out.
///
/// A pattern is a list of squares that must hold a piece or be empty. The student's formula rejects
/// exactly the solutions that match one of the patterns in `rejections`.
fn ask_solver(
    rejections: &Rejections<'_>,
    symmetries: &Symmetries,
    limit: &Limit,
) -> Option<Counterexample<Solution>> {
    let formula = rejections.formula;
    let mut solver = Solver::within(limit);

    // The board is a solution.
    let rules = Formula::of_whole_board(&formula.problem, Choices::default());
    rules.write(&mut solver);

    // Each image of the board matches some pattern. A new variable says that it matches a
    // particular one.
    let mut new_variables =
        (rules.variables() as usize..).map(|index| Var::from_index(index).is(true));
    for symmetry in symmetries.members() {
        let matches = new_variables
            .by_ref()
            .take(rejections.patterns.len())
            .collect_vec();
        solver.clause(&matches);
        for (&is_matched, pattern) in matches.iter().zip(&rejections.patterns) {
            for &literal in pattern {
                let square = symmetry.apply(formula.square_of(literal)?, formula.problem.size());
                let square_agrees = formula.queen_on(square).var().is(literal.is_positive());
                solver.clause(&[!is_matched, square_agrees]);
            }
        }
    }

    if !solver.solve().ok()? {
        return Some(Counterexample::Absent);
    }
    let queens = rules.numbering().queens(solver.true_variables());
    Solution::new(&formula.problem, &queens)
        .ok()
        .map(Counterexample::Found)
}
