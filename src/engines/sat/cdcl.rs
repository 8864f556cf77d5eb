//! Conflict-driven clause learning. At a conflict the solver works out a clause that would have avoided
//! it, keeps that, and jumps back to where the clause forces a literal. Variables that take part in
//! conflicts are decided first, and now and then it starts anew with all that it has learned.
//! Sources: Marques-Silva and Sakallah, "GRASP", 1999; Moskewicz et al., "Chaff", 2001; Eén and
//! Sörensson, "An Extensible SAT-solver", 2003.

use super::own::{self, Posed};
use super::trail::Trail;
use crate::problem::Problem;
use crate::sat::{Lit, Var};
use crate::search::{
    About, Counters, Engine, Flow, Goal, Observer, Options, Reasoning, Run, Stop, observe,
};

/// At each conflict, all earlier ones count for this much less.
const DECAY: f64 = 0.95;
const FIRST_RESTART: u64 = 100;

struct Solver {
    /// The first two literals of a clause are watched. Once propagation is done, one is false only if
    /// the clause is true.
    clauses: Vec<Vec<Lit>>,
    /// For each literal, the clauses that watch it.
    watches: Vec<Vec<usize>>,
    trail: Trail,
    /// For each variable on the trail, its level and the clause that forced it.
    levels: Vec<usize>,
    reasons: Vec<Option<usize>>,
    activities: Vec<f64>,
    bump: f64,
    /// The clauses that follow from the others, and so may be dropped.
    learned: Vec<usize>,
}

impl Solver {
    fn solve(&mut self, posed: &Posed, observer: &mut impl Observer) -> Flow {
        let mut conflict = posed
            .clauses
            .iter()
            .find_map(|clause| self.add(clause.to_vec(), observer));
        let (mut conflicts, mut next_restart) = (0, FIRST_RESTART);
        loop {
            observer.keep_going()?;
            if let Some(clause) = conflict.take().or_else(|| self.propagate(observer)) {
                observer.reason(|| Reasoning::Conflict(self.clauses[clause].clone()));
                if self.trail.level() == 0 {
                    return Ok(());
                }
                let learned = self.analyze(clause);
                observer.reason(|| Reasoning::Learn(learned.clone()));
                self.backjump(
                    learned[1..]
                        .iter()
                        .map(|&lit| self.level_of(lit))
                        .max()
                        .unwrap_or(0),
                    observer,
                );
                self.learned.push(self.clauses.len());
                conflict = self.add(learned, observer);
                conflicts += 1;
            } else if conflicts >= next_restart {
                observer.reason(|| Reasoning::Restart);
                self.restart();
                next_restart += FIRST_RESTART + next_restart / 8;
            } else if let Some(var) = self.most_active() {
                observer.reason(|| Reasoning::Decide(var.is(true)));
                self.trail.open_level();
                self.assign(var.is(true), None);
            } else {
                let queens = posed.queens(&self.trail, observer);
                posed.report(&queens, observer)?;
                let blocking = posed.blocking_clause(&queens, observer);
                self.backjump(0, observer);
                conflict = self.add(blocking, observer);
            }
        }
    }

    /// Unit propagation, until nothing more follows or this clause is false.
    fn propagate(&mut self, observer: &mut impl Observer) -> Option<usize> {
        let mut conflict = None;
        while let Some(lit) = conflict
            .is_none()
            .then(|| self.trail.next_to_propagate())
            .flatten()
        {
            let mut watching = std::mem::take(&mut self.watches[(!lit).index()]);
            watching.retain(|&clause| {
                let has_moved = conflict.is_none() && self.move_watch(clause, !lit);
                if !has_moved && conflict.is_none() {
                    conflict = self.force(clause, observer);
                }
                !has_moved
            });
            self.watches[(!lit).index()] = watching;
        }
        conflict
    }

    /// Looks for another literal to watch, in place of one that has become false.
    fn move_watch(&mut self, clause: usize, falsified: Lit) -> bool {
        let literals = &mut self.clauses[clause];
        if literals[0] == falsified {
            literals.swap(0, 1);
        }
        if self.trail.is_true(literals[0]) {
            return false;
        }
        let Some(other) = (2..literals.len()).find(|&other| !self.trail.is_false(literals[other]))
        else {
            return false;
        };
        literals.swap(1, other);
        self.watches[literals[1].index()].push(clause);
        true
    }

    /// Only the first literal can still make the clause true. If that is false too, here is a conflict.
    fn force(&mut self, clause: usize, observer: &mut impl Observer) -> Option<usize> {
        let Some(&last) = self.clauses[clause]
            .first()
            .filter(|&&lit| !self.trail.is_false(lit))
        else {
            return Some(clause);
        };
        if !self.trail.is_true(last) {
            observer.reason(|| Reasoning::Propagate(last, self.clauses[clause].clone()));
            self.assign(last, Some(clause));
        }
        None
    }

    /// Resolves the false clause with reasons, from the end of the trail, until just one literal of the
    /// current level is left: the first unique implication point. That one comes first in the result.
    fn analyze(&mut self, conflict: usize) -> Vec<Lit> {
        let (mut learned, mut is_seen) = (Vec::new(), vec![false; self.levels.len()]);
        let (mut clause, mut on_this_level) = (Some(conflict), 0);
        let mut backwards = self.trail.literals().iter().rev();
        while let Some(position) = clause {
            for &lit in &self.clauses[position] {
                // What is false on level 0 is false for good.
                if self.level_of(lit) > 0
                    && !std::mem::replace(&mut is_seen[lit.var().index()], true)
                {
                    self.activities[lit.var().index()] += self.bump;
                    if self.level_of(lit) == self.trail.level() {
                        on_this_level += 1
                    } else {
                        learned.push(lit)
                    }
                }
            }
            let Some(&latest) = backwards.find(|lit| is_seen[lit.var().index()]) else {
                break;
            };
            on_this_level -= 1;
            clause = self.reasons[latest.var().index()].filter(|_| on_this_level > 0);
            if clause.is_none() {
                learned.insert(0, !latest);
            }
        }
        debug_assert!(on_this_level == 0 && learned.iter().all(|&lit| self.trail.is_false(lit)));
        self.decay();
        learned
    }

    /// Adds a clause, with the two literals watched that were the last to become false, if any did.
    fn add(&mut self, mut literals: Vec<Lit>, observer: &mut impl Observer) -> Option<usize> {
        literals.sort_by_key(|&lit| {
            self.trail
                .is_false(lit)
                .then(|| std::cmp::Reverse(self.level_of(lit)))
        });
        let clause = self.clauses.len();
        let is_unit = literals
            .get(1)
            .is_none_or(|&second| self.trail.is_false(second));
        if let [first, second, ..] = literals[..] {
            self.watches[first.index()].push(clause);
            self.watches[second.index()].push(clause);
        }
        self.clauses.push(literals);
        if is_unit {
            self.force(clause, observer)
        } else {
            None
        }
    }

    fn assign(&mut self, lit: Lit, reason: Option<usize>) {
        (
            self.levels[lit.var().index()],
            self.reasons[lit.var().index()],
        ) = (self.trail.level(), reason);
        self.trail.assign(lit);
    }

    fn level_of(&self, lit: Lit) -> usize {
        self.levels[lit.var().index()]
    }

    fn backjump(&mut self, level: usize, observer: &mut impl Observer) {
        observer.reason(|| Reasoning::Backjump(level));
        self.trail.back_to(level);
    }

    /// The lowest of equals.
    fn most_active(&self) -> Option<Var> {
        self.trail
            .unassigned()
            .min_by(|a, b| self.activities[b.index()].total_cmp(&self.activities[a.index()]))
    }

    /// Raising the next bump is as good as lowering every activity, until the numbers get too large.
    fn decay(&mut self) {
        self.bump /= DECAY;
        if self.bump > 1e100 {
            self.activities
                .iter_mut()
                .for_each(|activity| *activity /= self.bump);
            self.bump = 1.0;
        }
    }

    /// Also drops the longer half of the learned clauses, which cost the most and say the least.
    fn restart(&mut self) {
        self.trail.back_to(0);
        self.learned
            .sort_by_key(|&clause| self.clauses[clause].len());
        for clause in self.learned.split_off(self.learned.len().div_ceil(2)) {
            self.clauses[clause] = Vec::new();
        }
        self.watches
            .iter_mut()
            .for_each(|watching| watching.retain(|&clause| !self.clauses[clause].is_empty()));
    }

    /// A seed breaks the first ties between activities.
    fn new(variables: usize, seed: Option<u64>) -> Self {
        let mut rng = seed.map(fastrand::Rng::with_seed);
        Self {
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            trail: Trail::new(variables),
            levels: vec![0; variables],
            reasons: vec![None; variables],
            activities: (0..variables)
                .map(|_| rng.as_mut().map_or(0.0, |rng| rng.f64() / 1000.0))
                .collect(),
            bump: 1.0,
            learned: Vec::new(),
        }
    }
}

pub(crate) struct Cdcl;

impl Engine for Cdcl {
    fn about(&self) -> About {
        About {
            is_seeded: true,
            ..own::about(
                "cdcl",
                "Our own SAT solver that learns a clause from each conflict.",
            )
        }
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        super::size::refusal(problem, options)
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let [decisions, propagations, conflicts, learned, restarts] = [Some(0); 5];
        run.add_counters(Counters {
            decisions,
            propagations,
            conflicts,
            learned,
            restarts,
            ..Counters::default()
        });
        let posed = Posed::new(problem, run);
        observe!(run, |observer| Solver::new(
            posed.variables,
            run.options().seed
        )
        .solve(&posed, observer))
    }
}
