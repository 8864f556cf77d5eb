//! DPLL: propagate unit clauses; choose a variable; try it true, and if that fails, false.
//! It learns nothing. The calls of `observer` only count and trace its steps.
//! Source: Davis, Logemann and Loveland, "A Machine Program for Theorem-Proving", 1962.

use super::trail::Trail;
use crate::sat::{Clauses, Lit, Var};
use crate::search::{Observer, Reasoning, Stop};

pub(super) struct Dpll<'a> {
    /// For each literal, the clauses that hold it.
    occurrences: Vec<Vec<&'a [Lit]>>,
    /// For each variable, whether it says something of the board. The others are auxiliary.
    pub(super) is_of_board: &'a [bool],
    pub(super) trail: Trail,
}

impl<'a> Dpll<'a> {
    /// Whether the assignment so far can be extended to a model. If so, that is then on the trail.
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

    /// Unit propagation, until nothing more follows. False at a conflict.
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

    /// The lowest variable that is still in an unsatisfied clause. Those of the board go first, and
    /// each of them has to be decided in the end, since its two values are two boards.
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

    /// Takes back the last decision and all that followed from it, and assigns its opposite.
    pub(super) fn flip(&mut self, decision: Lit, observer: &mut impl Observer) {
        observer.reason(|| Reasoning::Flip(!decision));
        self.trail.back_to(self.trail.level() - 1);
        self.trail.assign(!decision);
    }

    /// `None` if the unit clauses already contradict each other.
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

/// If one literal of the clause is left, makes it true. False if none is.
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
