//! Finds a minimal unsatisfiable subset (MUS): clauses of a file that together reject a solution,
//! and that are all needed for that.

use std::collections::HashSet;

use itertools::Itertools;

use crate::analysis::identify::Translation;
use crate::formats::Dimacs;
use crate::limit::Limit;
use crate::problem::{Solution, Square};
use crate::sat::solver::Solver;
use crate::sat::{Lit, Sink, Var};

/// A solution that the formula rejects.
#[derive(Clone, Debug)]
pub(crate) struct LostSolution {
    pub(crate) solution: Solution,
    /// The file's clauses that together reject the solution. The list is empty if the numbering
    /// cannot express the solution.
    pub(crate) clauses: Vec<Quote>,
    /// Whether none of those clauses can be left out.
    pub(crate) is_minimal: bool,
    /// The mistake that the clauses show, if it is a common one.
    pub(crate) cause: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Quote {
    pub(crate) line: u32,
    pub(crate) literals: Vec<Lit>,
    pub(crate) meaning: Vec<Term>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Term {
    /// A square, and whether a queen stands there.
    Square(Square, bool),
    Variable(Lit),
}

pub(super) fn lost_solution(
    file: &Dimacs,
    formula: &Translation,
    solution: Solution,
    limit: &Limit,
) -> LostSolution {
    let (positions, is_minimal) = minimal_unsatisfiable_subset(formula, &solution, limit);
    let term = |&lit: &Lit| match formula.square_of(lit) {
        Some(square) => Some(Term::Square(square, lit.is_positive())),
        None => formula.original(lit).map(Term::Variable),
    };
    let quote = |position: usize| Quote {
        line: file.lines[position],
        literals: file.clauses.get(position).to_vec(),
        meaning: formula
            .clauses
            .get(position)
            .iter()
            .filter_map(term)
            .collect(),
    };
    LostSolution {
        solution,
        cause: super::cause::cause(formula, &positions).filter(|_| is_minimal),
        clauses: positions.into_iter().map(quote).collect(),
        is_minimal,
    }
}

fn minimal_unsatisfiable_subset(
    formula: &Translation,
    solution: &Solution,
    limit: &Limit,
) -> (Vec<usize>, bool) {
    let board = formula.board(solution.queens());
    let unsatisfied = formula.clauses.iter().enumerate().filter(|(_, clause)| {
        !clause
            .iter()
            .any(|lit| board.get(lit.var().index()) == Some(lit))
    });
    let auxiliaries_of = |clause: &[Lit]| {
        clause
            .iter()
            .copied()
            .filter(|&lit| formula.square_of(lit).is_none())
            .collect_vec()
    };
    let (own, definitions): (Vec<_>, Vec<_>) = unsatisfied
        .map(|(position, clause)| (position, auxiliaries_of(clause)))
        .partition(|&(position, _)| position < formula.own_clauses);
    if let Some(&(position, _)) = own.iter().find(|(_, auxiliaries)| auxiliaries.is_empty()) {
        return (vec![position], true);
    }

    // Each clause gets a selector literal, and applies only while that literal is assumed.
    let selector = |index: usize| Var::from_index(formula.variables() + index).is(true);
    let mut solver = Solver::holding(
        definitions.iter().map(|(_, auxiliaries)| &auxiliaries[..]),
        limit,
    );
    for (index, (_, auxiliaries)) in own.iter().enumerate() {
        solver.clause(&[auxiliaries.as_slice(), &[!selector(index)]].concat());
    }
    let mut core: Vec<Lit> = (0..own.len()).map(selector).collect();
    let is_minimal = shrink(&mut core, &mut solver).is_some();
    (
        core.iter()
            .map(|selector| own[selector.var().index() - formula.variables()].0)
            .sorted()
            .collect(),
        is_minimal,
    )
}

/// Removes each selector that the conflict does not need. Returns `None` if the time runs out.
fn shrink(core: &mut Vec<Lit>, solver: &mut Solver<'_>) -> Option<()> {
    let mut needed = 0;
    let mut trial = core.clone();
    loop {
        if solver.solve_assuming(&trial).ok()? {
            needed += 1;
        } else {
            let used: HashSet<Lit> = solver.failed_assumptions().collect();
            core.retain(|selector| used.contains(selector));
        }
        if needed >= core.len() {
            return Some(());
        }
        trial = [&core[..needed], &core[needed + 1..]].concat();
    }
}
