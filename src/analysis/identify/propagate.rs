//! Unit propagation, which shows what a formula states directly, as opposed to what a solver can
//! derive.

use super::translation::Translation;
use crate::sat::{Clauses, Lit};

pub(crate) struct Propagator<'a> {
    clauses: &'a Clauses,
    /// The clauses that contain each literal, concatenated. The next field says where each
    /// literal's list starts.
    occurrences: Vec<u32>,
    starts: Vec<u32>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    /// Whether the unit clauses alone lead to a conflict.
    is_refuted: bool,
    /// For a shallow propagator, the number of squares.
    squares: Option<usize>,
    /// For a shallow propagator, the squares that unit clauses decide.
    pub(super) fixed: Vec<Lit>,
}

impl<'a> Propagator<'a> {
    /// Uses only the clauses that `keep` accepts, and starts with their unit clauses propagated.
    pub(crate) fn new(formula: &'a Translation, keep: impl Fn(&[Lit]) -> bool) -> Self {
        Self::with(formula, keep, None)
    }

    /// Creates a propagator that shows what the rules say, even if the formula contradicts itself.
    /// It continues after conflicts, and derives nothing from a square that was not itself assumed.
    pub(super) fn shallow(formula: &'a Translation, keep: impl Fn(&[Lit]) -> bool) -> Self {
        let mut propagator = Self::with(formula, keep, Some(formula.squares()));
        propagator.fixed = propagator
            .trail
            .extract_if(.., |lit| formula.square_of(*lit).is_some())
            .collect();
        propagator
            .fixed
            .iter()
            .for_each(|lit| propagator.is_true[lit.index()] = false);
        propagator.is_refuted = false;
        propagator
    }

    fn with(
        formula: &'a Translation,
        keep: impl Fn(&[Lit]) -> bool,
        squares: Option<usize>,
    ) -> Self {
        let clauses = &formula.clauses;
        let literals = 2 * formula.variables();
        let kept = || (0..).zip(clauses.iter()).filter(|(_, clause)| keep(clause));
        let long = || kept().filter(|(_, clause)| clause.len() > 1);
        let mut starts = vec![0_u32; literals + 1];
        long()
            .flat_map(|(_, clause)| clause)
            .for_each(|lit| starts[lit.index()] += 1);
        (0..literals).for_each(|index| starts[index + 1] += starts[index]);
        let mut occurrences = vec![0; starts[literals] as usize];
        for (position, clause) in long() {
            for lit in clause {
                starts[lit.index()] -= 1;
                occurrences[starts[lit.index()] as usize] = position;
            }
        }
        let is_true = vec![false; literals];
        let trail = Vec::new();
        let fixed = Vec::new();
        let mut propagator = Self {
            clauses,
            occurrences,
            starts,
            is_true,
            trail,
            is_refuted: false,
            squares,
            fixed,
        };
        for (_, clause) in kept().filter(|(_, clause)| clause.len() < 2) {
            propagator.is_refuted |= !clause.first().is_some_and(|&unit| propagator.set(unit));
        }
        propagator.is_refuted |= !propagator.propagate(0, 0);
        propagator
    }

    pub(crate) fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }

    /// Calls `look` while the literals and their consequences are assigned. Returns `None` if they
    /// conflict.
    pub(crate) fn supposing<T>(
        &mut self,
        literals: impl IntoIterator<Item = Lit>,
        look: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let mark = self.trail.len();
        let holds = !self.is_refuted && literals.into_iter().all(|lit| self.set(lit));
        let seen = (holds && self.propagate(mark, self.trail.len())).then(|| look(self));
        self.take_back(mark);
        seen
    }

    pub(crate) fn refutes(&mut self, literals: impl IntoIterator<Item = Lit>) -> bool {
        self.supposing(literals, |_| ()).is_none()
    }

    /// All that follows from a literal, whether or not there is a conflict.
    pub(super) fn consequences(&mut self, lit: Lit) -> Vec<Lit> {
        let mark = self.trail.len();
        self.set(lit);
        self.propagate(mark, mark + 1);
        let consequences = self.trail.get(mark + 1..).unwrap_or_default().to_vec();
        self.take_back(mark);
        consequences
    }

    fn take_back(&mut self, mark: usize) {
        self.trail
            .drain(mark..)
            .for_each(|lit| self.is_true[lit.index()] = false);
    }

    /// Propagates the trail from `next` on. The literals before `assumed` were assumed, not
    /// implied. Returns false at a conflict.
    fn propagate(&mut self, mut next: usize, assumed: usize) -> bool {
        let mut is_consistent = true;
        while let Some(&lit) = self.trail.get(next) {
            next += 1;
            if next > assumed
                && self
                    .squares
                    .is_some_and(|squares| lit.var().index() < squares)
            {
                continue;
            }
            for occurrence in self.starts[(!lit).index()]..self.starts[(!lit).index() + 1] {
                let clause = self
                    .clauses
                    .get(self.occurrences[occurrence as usize] as usize);
                let mut possible = clause.iter().filter(|&&other| !self.is_true(!other));
                match (possible.next(), possible.next()) {
                    (None, _) if self.squares.is_none() => return false,
                    (None, _) => is_consistent = false,
                    (Some(&only), None) => drop(self.set(only)),
                    _ => {}
                }
            }
        }
        is_consistent
    }

    /// Makes the literal true. Returns false if it is already false.
    fn set(&mut self, lit: Lit) -> bool {
        let is_possible = !self.is_true(!lit);
        if is_possible && !std::mem::replace(&mut self.is_true[lit.index()], true) {
            self.trail.push(lit);
        }
        is_possible
    }
}
