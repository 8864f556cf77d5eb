//! Is there an orphan: a solution that is rejected together with all its images? If there is none,
//! the formula loses no class of solutions, and may be breaking symmetry on purpose.

use itertools::Itertools;

use super::counterexample::Counterexample;
use super::tight::{Rejections, try_solutions};
use crate::limit::Limit;
use crate::problem::Solution;
use crate::problem::symmetry::Symmetries;
use crate::sat::solver::Solver;
use crate::sat::{Choices, Formula, Sink, Var};

pub(super) fn find(
    rejections: &Rejections<'_>,
    rejected: &Solution,
    limit: &Limit,
) -> Counterexample<Solution> {
    let formula = rejections.formula;
    let (mut solver, group) = (formula.solver(limit), Symmetries::of(&formula.problem));
    let mut is_orphan = |solution: &Solution| {
        for symmetry in group.members() {
            let image = solution
                .queens()
                .map(|queen| symmetry.apply(queen, formula.n));
            if solver.solve_assuming(&formula.board(image)).ok()? {
                return Some(false);
            }
        }
        Some(true)
    };
    if is_orphan(rejected) == Some(true) {
        return Counterexample::Found(rejected.clone());
    }
    let by_patterns = (rejections.is_complete && formula.n > 10)
        .then(|| among_patterns(rejections, &limit.first_half()));
    by_patterns
        .flatten()
        .unwrap_or_else(|| try_solutions(formula, true, limit, is_orphan))
}

/// Asks a solver for a solution of which each image matches some rejected pattern.
fn among_patterns(rejections: &Rejections<'_>, limit: &Limit) -> Option<Counterexample<Solution>> {
    let formula = rejections.formula;
    let model = Formula::of_whole_board(&formula.problem, Choices::default());
    let mut solver = Solver::within(limit);
    model.write(&mut solver);
    let mut fresh = (model.variables() as usize..).map(|index| Var::from_index(index).is(true));
    for symmetry in Symmetries::of(&formula.problem).members() {
        let matches = fresh.by_ref().take(rejections.patterns.len()).collect_vec();
        solver.clause(&matches);
        for (&matched, pattern) in matches.iter().zip(&rejections.patterns) {
            for &lit in pattern {
                let image = symmetry.apply(formula.square_of(lit)?, formula.n);
                solver.clause(&[
                    !matched,
                    formula.queen_on(image).var().is(lit.is_positive()),
                ]);
            }
        }
    }
    if !solver.solve().ok()? {
        return Some(Counterexample::Absent);
    }
    let queens = model.numbering().queens(solver.true_variables());
    Solution::new(&formula.problem, &queens)
        .ok()
        .map(Counterexample::Found)
}
