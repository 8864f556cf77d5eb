//! DPLL: propagate unit clauses, decide a variable, and at a conflict try the other value of the last
//! decision. It learns nothing, so it lists all models in the memory of the formula.
//! Source: Davis, Logemann and Loveland, "A Machine Program for Theorem-Proving", 1962.

use super::own::{self, Posed};
use super::trail::Trail;
use crate::problem::Problem;
use crate::sat::{Clauses, Lit, Var};
use crate::search::{
    About, Counters, Engine, Flow, Goal, Observer, Options, Reasoning, Run, Stop, observe,
};

struct Solver<'a> {
    clauses: &'a Clauses,
    /// For each literal, the clauses that hold it.
    occurrences: Vec<Vec<&'a [Lit]>>,
    trail: Trail,
}

impl<'a> Solver<'a> {
    fn solve(&mut self, posed: &Posed, observer: &mut impl Observer) -> Flow {
        let clauses = self.clauses;
        let mut conflict = clauses
            .iter()
            .filter(|clause| clause.len() < 2)
            .find(|clause| !self.visit(clause, observer));
        loop {
            observer.keep_going()?;
            if let Some(clause) = conflict.take().or_else(|| self.propagate(observer)) {
                observer.reason(|| Reasoning::Conflict(clause.to_vec()));
            } else if let Some(var) = self.choose(posed) {
                observer.reason(|| Reasoning::Decide(var.is(true)));
                self.trail.open_level();
                self.trail.assign(var.is(true));
                continue;
            } else {
                posed.report(&posed.queens(&self.trail, observer), observer)?;
                // Other values of the helpers would only give this board again.
                while self
                    .trail
                    .last_decision()
                    .is_some_and(|lit| posed.is_helper(lit))
                {
                    self.trail.back_to(self.trail.level() - 1);
                    observer.reason(|| Reasoning::Backjump(self.trail.level()));
                }
            }
            let Some(decision) = self.trail.last_decision() else {
                return Ok(());
            };
            observer.reason(|| Reasoning::Flip(!decision));
            self.trail.back_to(self.trail.level() - 1);
            self.trail.assign(!decision);
        }
    }

    /// Unit propagation, until nothing more follows or this clause is false.
    fn propagate(&mut self, observer: &mut impl Observer) -> Option<&'a [Lit]> {
        while let Some(lit) = self.trail.next_to_propagate() {
            for position in 0..self.occurrences[(!lit).index()].len() {
                let clause = self.occurrences[(!lit).index()][position];
                if !self.visit(clause, observer) {
                    return Some(clause);
                }
            }
        }
        None
    }

    /// If one literal of the clause is left, makes it true. False if none is.
    fn visit(&mut self, clause: &[Lit], observer: &mut impl Observer) -> bool {
        let mut left = clause
            .iter()
            .copied()
            .filter(|&lit| !self.trail.is_false(lit));
        let Some(first) = left.next() else {
            return false;
        };
        if !self.trail.is_true(first) && left.next().is_none() {
            observer.reason(|| Reasoning::Propagate(first, clause.to_vec()));
            self.trail.assign(first);
        }
        true
    }

    /// The lowest variable that is still in an unsatisfied clause. The board's go before the helpers,
    /// and each of them has to be decided, since its two values are two boards.
    fn choose(&self, posed: &Posed) -> Option<Var> {
        let is_unsatisfied = |clause: &&[Lit]| !clause.iter().any(|&lit| self.trail.is_true(lit));
        let matters = |var: &Var| {
            [true, false].iter().any(|&value| {
                self.occurrences[var.is(value).index()]
                    .iter()
                    .any(is_unsatisfied)
            })
        };
        let of_board = || {
            self.trail
                .unassigned()
                .filter(|var| !posed.is_helper(var.is(true)))
        };
        of_board()
            .find(matters)
            .or_else(|| of_board().next())
            .or_else(|| self.trail.unassigned().find(matters))
    }

    fn new(posed: &'a Posed) -> Self {
        let mut occurrences = vec![Vec::new(); 2 * posed.variables];
        for clause in posed.clauses.iter() {
            clause
                .iter()
                .for_each(|lit| occurrences[lit.index()].push(clause));
        }
        Self {
            clauses: &posed.clauses,
            occurrences,
            trail: Trail::new(posed.variables),
        }
    }
}

pub(crate) struct Dpll;

impl Engine for Dpll {
    fn about(&self) -> About {
        own::about(
            "dpll",
            "Our own SAT solver: unit propagation and backtracking.",
        )
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        super::size::refusal(problem, options)
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        run.add_counters(Counters {
            decisions: Some(0),
            propagations: Some(0),
            conflicts: Some(0),
            ..Counters::default()
        });
        let posed = Posed::new(problem, run);
        observe!(run, |observer| Solver::new(&posed).solve(&posed, observer))
    }
}
