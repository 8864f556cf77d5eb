//! A minimal set of a file's own clauses that rejects a solution.

use std::collections::HashSet;

use itertools::Itertools;

use super::LostSolution;
use super::formula::Formula;
use crate::problem::Solution;
use crate::sat::solver::Solver;
use crate::sat::{Lit, Sink, Var};
use crate::search::Limit;

pub(super) fn blame(formula: &Formula, solution: Solution, limit: &Limit) -> LostSolution {
    let board: HashSet<Lit> = formula.board(solution.queens()).into_iter().collect();
    let unsatisfied = formula
        .clauses
        .iter()
        .enumerate()
        .filter(|(_, clause)| !clause.iter().any(|lit| board.contains(lit)));
    let helpers_of =
        |clause: &[Lit]| clause.iter().copied().filter(|&lit| formula.square_of(lit).is_none()).collect_vec();
    let left: Vec<(usize, Vec<Lit>)> =
        unsatisfied.map(|(position, clause)| (position, helpers_of(clause))).collect();
    if let Some(&(position, _)) = left.iter().find(|(_, helpers)| helpers.is_empty()) {
        return LostSolution { solution, clauses: vec![position], is_minimal: true };
    }

    // Each clause gets a switch, and is in force while that is assumed.
    let switch = |index: usize| Var::from_index(formula.variables + index).is(true);
    let mut solver = Solver::within(limit);
    for (index, (_, helpers)) in left.iter().enumerate() {
        solver.clause(&[helpers.as_slice(), &[!switch(index)]].concat());
    }
    let mut core: Vec<Lit> = (0..left.len()).map(switch).collect();
    let is_minimal = shrink(&mut core, &mut solver).is_some();
    let clauses =
        core.iter().map(|switch| left[switch.var().index() - formula.variables].0).sorted().collect();
    LostSolution { solution, clauses, is_minimal }
}

/// Drops each switch that the conflict can do without. `None` if time runs out first.
fn shrink(core: &mut Vec<Lit>, solver: &mut Solver<'_>) -> Option<()> {
    let mut needed = 0;
    let mut trial = core.clone();
    loop {
        if solver.solve_assuming(&trial).ok()? {
            needed += 1;
        } else {
            let used: HashSet<Lit> = solver.failed_assumptions().collect();
            core.retain(|switch| used.contains(switch));
        }
        if needed >= core.len() {
            return Some(());
        }
        trial = [&core[..needed], &core[needed + 1..]].concat();
    }
}
