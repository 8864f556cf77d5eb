//! Unit propagation: what a formula says outright, as opposed to what a solver can work out.

use super::formula::Formula;
use crate::sat::Lit;

pub(super) struct Propagator<'a> {
    formula: &'a Formula,
    /// For each literal, the clauses that hold it.
    occurrences: Vec<Vec<u32>>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    /// The unit clauses alone lead to a conflict.
    is_refuted: bool,
}

impl<'a> Propagator<'a> {
    /// Uses only the clauses that `keep` accepts, and starts with their unit clauses propagated.
    pub(super) fn new(formula: &'a Formula, keep: impl Fn(&[Lit]) -> bool) -> Self {
        let literals = 2 * formula.variables;
        let (occurrences, is_true) = (vec![Vec::new(); literals], vec![false; literals]);
        let mut propagator = Self { formula, occurrences, is_true, trail: Vec::new(), is_refuted: false };
        let mut units = Vec::new();
        for (position, clause) in (0..).zip(formula.clauses.iter()).filter(|(_, clause)| keep(clause)) {
            match clause {
                [] => propagator.is_refuted = true,
                [unit] => units.push(*unit),
                _ => clause.iter().for_each(|lit| propagator.occurrences[lit.index()].push(position)),
            }
        }
        propagator.is_refuted |= !propagator.assume(units);
        propagator
    }

    pub(super) fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }

    /// Calls `look` with the literals and their consequences in force; `None` if they conflict.
    pub(super) fn supposing<T>(
        &mut self,
        literals: impl IntoIterator<Item = Lit>,
        look: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let mark = self.trail.len();
        let seen = (!self.is_refuted && self.assume(literals)).then(|| look(self));
        for lit in self.trail.drain(mark..) {
            self.is_true[lit.index()] = false;
        }
        seen
    }

    pub(super) fn refutes(&mut self, literals: impl IntoIterator<Item = Lit>) -> bool {
        self.supposing(literals, |_| ()).is_none()
    }

    /// False at a conflict.
    fn assume(&mut self, literals: impl IntoIterator<Item = Lit>) -> bool {
        let mut next = self.trail.len();
        for lit in literals {
            if self.is_true(!lit) {
                return false;
            }
            self.set(lit);
        }
        while let Some(&lit) = self.trail.get(next) {
            next += 1;
            for occurrence in 0..self.occurrences[(!lit).index()].len() {
                let clause = self.formula.clauses.get(self.occurrences[(!lit).index()][occurrence] as usize);
                let mut possible = clause.iter().filter(|&&other| !self.is_true(!other));
                match (possible.next(), possible.next()) {
                    (None, _) => return false,
                    (Some(&only), None) => self.set(only),
                    _ => {}
                }
            }
        }
        true
    }

    fn set(&mut self, lit: Lit) {
        if !std::mem::replace(&mut self.is_true[lit.index()], true) {
            self.trail.push(lit);
        }
    }
}
