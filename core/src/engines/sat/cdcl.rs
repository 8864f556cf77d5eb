//! Conflict-driven clause learning (CDCL).
//!
//! At a conflict, the solver derives a clause that would have prevented the conflict. It keeps this
//! learned clause, and jumps back to the level at which the clause forces a literal. From time to
//! time it restarts, and keeps what it has learned. Unit propagation is in `watched.rs`, and the
//! choice of the next variable is in `vsids.rs`.
//!
//! Sources: Marques-Silva and Sakallah, "GRASP", 1999; Eén and Sörensson, "An Extensible
//! SAT-solver", 2003.

use super::vsids::Vsids;
use super::watched::{ClauseId, Propagator};
use crate::sat::Lit;
use crate::search::{Observer, Reasoning, Stop};

const FIRST_RESTART: u64 = 100;

pub(super) struct Cdcl {
    pub(super) propagator: Propagator,
    vsids: Vsids,
    /// The learned clauses. They follow from the other clauses, so they may be deleted.
    learned: Vec<ClauseId>,
    conflicts: u64,
    next_restart: u64,
}

impl Cdcl {
    /// Returns whether the clauses are satisfiable. If they are, the trail holds a model.
    pub(super) fn solve(&mut self, observer: &mut impl Observer) -> Result<bool, Stop> {
        loop {
            observer.keep_going()?;
            if let Some(conflict) = self.propagator.propagate(observer) {
                observer.reason(|| Reasoning::Conflict(self.propagator.clause(conflict).to_vec()));
                if self.propagator.trail.level() == 0 {
                    return Ok(false);
                }
                let clause = self.analyze(conflict);
                self.learn(clause, observer);
                self.vsids.decay();
                self.conflicts += 1;
            } else if self.conflicts >= self.next_restart {
                observer.reason(|| Reasoning::Restart);
                self.restart();
            } else if let Some(var) = self.vsids.most_active(&self.propagator.trail) {
                observer.reason(|| Reasoning::Decide(var.is(true)));
                self.propagator.decide(var.is(true));
            } else {
                return Ok(true);
            }
        }
    }

    /// Derives a clause from a conflict. It resolves the false clause with the reasons of its
    /// literals, from the end of the trail backwards, until only one literal of the current level
    /// is left. That literal is the first unique implication point, and it comes first in the
    /// result.
    fn analyze(&mut self, conflict: ClauseId) -> Vec<Lit> {
        let Self {
            propagator, vsids, ..
        } = self;
        // The clause so far consists of `earlier` and of `on_this_level` literals from the current
        // level, which are marked as seen.
        let mut earlier = Vec::new();
        let mut on_this_level = 0;
        let mut is_seen = vec![false; propagator.trail.variables()];
        let trail = propagator.trail.literals();
        let mut clause = conflict;
        let mut position = trail.len();
        loop {
            for &lit in propagator.clause(clause) {
                // A literal that is false at level 0 is always false, so it can be left out.
                if is_seen[lit.var().index()] || propagator.level_of(lit) == 0 {
                    continue;
                }
                is_seen[lit.var().index()] = true;
                vsids.bump(lit.var());
                if propagator.level_of(lit) == propagator.trail.level() {
                    on_this_level += 1;
                } else {
                    earlier.push(lit);
                }
            }

            // Resolve next on the marked literal that is latest on the trail.
            position -= 1;
            while !is_seen[trail[position].var().index()] {
                position -= 1;
            }
            let pivot = trail[position];
            match propagator.reason_of(pivot) {
                Some(reason) if on_this_level > 1 => clause = reason,
                _ => return [vec![!pivot], earlier].concat(),
            }
            on_this_level -= 1;
        }
    }

    /// Jumps back to the level on which the clause is unit, and adds it.
    fn learn(&mut self, clause: Vec<Lit>, observer: &mut impl Observer) {
        observer.reason(|| Reasoning::Learn(clause.clone()));
        let mut level = 0;
        for &lit in &clause[1..] {
            level = level.max(self.propagator.level_of(lit));
        }
        self.backjump(level, observer);
        self.learned.push(self.propagator.add(clause, observer));
    }

    pub(super) fn backjump(&mut self, level: usize, observer: &mut impl Observer) {
        observer.reason(|| Reasoning::Backjump(level));
        self.propagator.trail.back_to(level);
    }

    /// Undoes all decisions, and deletes the longer half of the learned clauses. Long clauses cost
    /// the most time and prune the least.
    fn restart(&mut self) {
        self.propagator.trail.back_to(0);
        self.learned
            .sort_by_key(|&clause| self.propagator.clause(clause).len());
        let longer_half = self.learned.split_off(self.learned.len().div_ceil(2));
        self.propagator.remove(&longer_half);
        self.next_restart += FIRST_RESTART + self.next_restart / 8;
    }

    pub(super) fn new(variables: usize, seed: Option<u64>) -> Self {
        Self {
            propagator: Propagator::new(variables),
            vsids: Vsids::new(variables, seed),
            learned: Vec::new(),
            conflicts: 0,
            next_restart: FIRST_RESTART,
        }
    }
}
