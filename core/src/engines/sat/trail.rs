//! The trail: a partial assignment, in the order in which it was made. Each decision starts a new
//! level.

use crate::sat::{Lit, Var};

pub(super) struct Trail {
    /// For each literal, whether it is on the trail.
    is_true: Vec<bool>,
    literals: Vec<Lit>,
    /// For each level, the position of its decision on the trail.
    decisions: Vec<usize>,
    /// The literals before this position have been propagated.
    head: usize,
}

impl Trail {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            is_true: vec![false; 2 * variables],
            literals: Vec::new(),
            decisions: Vec::new(),
            head: 0,
        }
    }

    pub(super) fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }

    pub(super) fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    pub(super) fn unassigned(&self) -> impl Iterator<Item = Var> {
        let all = (0..self.variables()).map(Var::from_index);
        all.filter(|var| !self.is_true(var.is(true)) && !self.is_true(var.is(false)))
    }

    pub(super) fn true_variables(&self) -> impl Iterator<Item = Var> {
        let all = (0..self.variables()).map(Var::from_index);
        all.filter(|var| self.is_true(var.is(true)))
    }

    pub(super) fn variables(&self) -> usize {
        self.is_true.len() / 2
    }

    pub(super) fn literals(&self) -> &[Lit] {
        &self.literals
    }

    pub(super) fn level(&self) -> usize {
        self.decisions.len()
    }

    pub(super) fn open_level(&mut self) {
        debug_assert_eq!(
            self.head,
            self.literals.len(),
            "propagation comes before a decision"
        );
        self.decisions.push(self.literals.len());
    }

    pub(super) fn assign(&mut self, lit: Lit) {
        debug_assert!(!self.is_true(lit) && !self.is_false(lit));
        self.is_true[lit.index()] = true;
        self.literals.push(lit);
    }

    pub(super) fn next_to_propagate(&mut self) -> Option<Lit> {
        let lit = *self.literals.get(self.head)?;
        self.head += 1;
        Some(lit)
    }

    /// Undoes every level above this one.
    pub(super) fn back_to(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else {
            return;
        };
        for lit in self.literals.drain(start..) {
            self.is_true[lit.index()] = false;
        }
        self.decisions.truncate(level);
        self.head = start;
    }
}
