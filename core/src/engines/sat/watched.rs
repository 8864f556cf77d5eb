//! Unit propagation with two watched literals.
//!
//! A clause can force a literal only when all its other literals are false. So the solver need not
//! look at a clause while two of its literals are not false. It watches two such literals in each
//! clause. Backtracking does not have to change the watches. Source: Moskewicz et al., "Chaff:
//! Engineering an Efficient SAT Solver", 2001.

use std::cmp::Reverse;

use super::trail::Trail;
use crate::sat::Lit;
use crate::search::{Observer, Reasoning};

pub(super) type ClauseId = usize;

pub(super) struct Propagator {
    /// The first two literals of each clause are watched. After propagation, a watched literal is
    /// false only if the clause is satisfied.
    clauses: Vec<Vec<Lit>>,
    /// For each literal, the clauses that watch it.
    watches: Vec<Vec<ClauseId>>,
    /// A clause that was found false, and is not yet reported.
    conflict: Option<ClauseId>,
    pub(super) trail: Trail,
    /// The implication graph: for each variable on the trail, its level and the clause that forced
    /// it.
    levels: Vec<usize>,
    reasons: Vec<Option<ClauseId>>,
}

impl Propagator {
    /// Propagates until nothing more follows. Returns a false clause if there is a conflict.
    pub(super) fn propagate(&mut self, observer: &mut impl Observer) -> Option<ClauseId> {
        while self.conflict.is_none()
            && let Some(lit) = self.trail.next_to_propagate()
        {
            self.visit_watchers(!lit, observer);
        }
        self.conflict.take()
    }

    /// Visits the clauses that watch a literal that has become false. Each clause finds another
    /// literal to watch, or else it is satisfied, unit or false.
    fn visit_watchers(&mut self, falsified: Lit, observer: &mut impl Observer) {
        let mut kept = 0;
        for position in 0..self.watches[falsified.index()].len() {
            let clause = self.watches[falsified.index()][position];
            if self.conflict.is_none() {
                if self.move_watch(clause, falsified) {
                    continue;
                }
                self.force_first(clause, observer);
            }
            self.watches[falsified.index()][kept] = clause;
            kept += 1;
        }
        self.watches[falsified.index()].truncate(kept);
    }

    /// Tries to watch another literal instead of the false one. Returns false if there is none. The
    /// false literal is then second in the clause.
    fn move_watch(&mut self, clause: ClauseId, falsified: Lit) -> bool {
        let literals = &mut self.clauses[clause];
        if literals[0] == falsified {
            literals.swap(0, 1);
        }
        if self.trail.is_true(literals[0]) {
            return false;
        }
        for other in 2..literals.len() {
            if !self.trail.is_false(literals[other]) {
                literals.swap(1, other);
                self.watches[literals[1].index()].push(clause);
                return true;
            }
        }
        false
    }

    /// Handles a clause in which only the first literal can still be true.
    fn force_first(&mut self, clause: ClauseId, observer: &mut impl Observer) {
        match self.clauses[clause].first() {
            Some(&lit) if self.trail.is_true(lit) => {}
            Some(&lit) if !self.trail.is_false(lit) => {
                observer.reason(|| Reasoning::Propagate(lit, self.clauses[clause].clone()));
                self.assign(lit, Some(clause));
            }
            _ => self.conflict = Some(clause),
        }
    }

    /// Adds a clause. It watches two literals that are not false if possible, and otherwise the
    /// literals that became false last.
    pub(super) fn add(&mut self, mut literals: Vec<Lit>, observer: &mut impl Observer) -> ClauseId {
        literals.sort_by_key(|&lit| {
            self.trail
                .is_false(lit)
                .then(|| Reverse(self.level_of(lit)))
        });
        let clause = self.clauses.len();
        let mut is_unit = true;
        if let [first, second, ..] = literals[..] {
            self.watches[first.index()].push(clause);
            self.watches[second.index()].push(clause);
            is_unit = self.trail.is_false(second);
        }
        self.clauses.push(literals);
        if is_unit && self.conflict.is_none() {
            self.force_first(clause, observer);
        }
        clause
    }

    pub(super) fn remove(&mut self, clauses: &[ClauseId]) {
        for &clause in clauses {
            self.clauses[clause] = Vec::new();
        }
        for watchers in &mut self.watches {
            watchers.retain(|&clause| !self.clauses[clause].is_empty());
        }
    }

    pub(super) fn decide(&mut self, lit: Lit) {
        self.trail.open_level();
        self.assign(lit, None);
    }

    fn assign(&mut self, lit: Lit, reason: Option<ClauseId>) {
        self.levels[lit.var().index()] = self.trail.level();
        self.reasons[lit.var().index()] = reason;
        self.trail.assign(lit);
    }

    pub(super) fn clause(&self, clause: ClauseId) -> &[Lit] {
        &self.clauses[clause]
    }

    pub(super) fn level_of(&self, lit: Lit) -> usize {
        self.levels[lit.var().index()]
    }

    pub(super) fn reason_of(&self, lit: Lit) -> Option<ClauseId> {
        self.reasons[lit.var().index()]
    }

    pub(super) fn new(variables: usize) -> Self {
        Self {
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            conflict: None,
            trail: Trail::new(variables),
            levels: vec![0; variables],
            reasons: vec![None; variables],
        }
    }
}
