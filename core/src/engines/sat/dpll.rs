//! The DPLL algorithm: propagate unit clauses, choose a variable, and try it as true. If that
//! fails, try it as false. DPLL learns no clauses. The calls of `observer` only count and trace the
//! steps. Source: Davis, Logemann and Loveland, "A Machine Program for Theorem-Proving", 1962.

use super::trail::Trail;
use crate::sat::{Clauses, Lit, Var};
use crate::search::{Observer, Reasoning, Stop};

pub(super) struct Dpll<'a> {
    /// For each literal, the clauses that contain it.
    occurrences: Vec<Vec<&'a [Lit]>>,
    /// For each variable, whether it describes the board. The other variables are auxiliary.
    pub(super) is_of_board: &'a [bool],
    pub(super) trail: Trail,
}

impl<'a> Dpll<'a> {
    /// Returns whether the current assignment can be extended to a model. If it can, the trail
    /// holds that model.
    pub(super) fn solve(&mut self, observer: &mut impl Observer) -> Result<bool, Stop> {
        observer.keep_going()?;
        if !self.propagate(observer) {
            return Ok(false);
        }
        let Some(var) = self.choose() else {
            return Ok(true);
        };
        self.decide(var.is(true), observer);
        if self.solve(observer)? {
            return Ok(true);
        }
        self.flip(var.is(true), observer);
        self.solve(observer)
    }

    /// Runs unit propagation until nothing more follows. Returns false at a conflict.
    pub(super) fn propagate(&mut self, observer: &mut impl Observer) -> bool {
        while let Some(lit) = self.trail.next_to_propagate() {
            for &clause in &self.occurrences[(!lit).index()] {
                if !visit(clause, &mut self.trail, observer) {
                    return false;
                }
            }
        }
        true
    }

    /// Returns the lowest unassigned variable that occurs in an unsatisfied clause. The board's
    /// variables come first. All of them must be decided in the end, because the two values of such
    /// a variable give two different boards.
    pub(super) fn choose(&self) -> Option<Var> {
        let mut free = None;
        for var in self.trail.unassigned() {
            if self.is_of_board[var.index()] {
                if self.is_in_unsatisfied_clause(var) {
                    return Some(var);
                }
                free = free.or(Some(var));
            }
        }
        free.or_else(|| {
            self.trail
                .unassigned()
                .find(|&var| self.is_in_unsatisfied_clause(var))
        })
    }

    fn is_in_unsatisfied_clause(&self, var: Var) -> bool {
        for lit in [var.is(true), var.is(false)] {
            for clause in &self.occurrences[lit.index()] {
                if !clause.iter().any(|&other| self.trail.is_true(other)) {
                    return true;
                }
            }
        }
        false
    }

    pub(super) fn decide(&mut self, lit: Lit, observer: &mut impl Observer) {
        observer.reason(|| Reasoning::Decide(lit));
        self.trail.open_level();
        self.trail.assign(lit);
    }

    /// Undoes the last decision and everything that followed from it, and assigns the opposite
    /// value.
    pub(super) fn flip(&mut self, decision: Lit, observer: &mut impl Observer) {
        observer.reason(|| Reasoning::Flip(!decision));
        self.trail.back_to(self.trail.level() - 1);
        self.trail.assign(!decision);
    }

    /// Creates the solver. Returns `None` if the unit clauses already contradict each other.
    pub(super) fn new(
        clauses: &'a Clauses,
        is_of_board: &'a [bool],
        observer: &mut impl Observer,
    ) -> Option<Self> {
        let mut occurrences = vec![Vec::new(); 2 * is_of_board.len()];
        let mut trail = Trail::new(is_of_board.len());
        for clause in clauses.iter() {
            for lit in clause {
                occurrences[lit.index()].push(clause);
            }
            if clause.len() < 2 && !visit(clause, &mut trail, observer) {
                return None;
            }
        }
        Some(Self {
            occurrences,
            is_of_board,
            trail,
        })
    }
}

/// If only one literal can still satisfy the clause, makes that literal true. Returns false if no
/// literal can.
fn visit(clause: &[Lit], trail: &mut Trail, observer: &mut impl Observer) -> bool {
    let mut unit = None;
    for &lit in clause {
        if trail.is_false(lit) {
            continue;
        }
        if unit.is_some() || trail.is_true(lit) {
            return true;
        }
        unit = Some(lit);
    }
    let Some(lit) = unit else {
        observer.reason(|| Reasoning::Conflict(clause.to_vec()));
        return false;
    };
    observer.reason(|| Reasoning::Propagate(lit, clause.to_vec()));
    trail.assign(lit);
    true
}
