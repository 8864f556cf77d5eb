//! Finds out whether a formula rejects a solution.
//!
//! Most clauses are obviously true in every solution. The other clauses fall into parts that share
//! no auxiliary variable. A part usually mentions one group of squares, on which a solution has
//! only a few possible patterns. Trying those patterns gives every partial board that the formula
//! rejects. A native engine then decides whether any of them extends to a solution. Solutions are
//! listed only if some part mentions too much of the board.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use itertools::Itertools;

use super::counterexample::Counterexample;

use crate::analysis::identify::{Propagator, Translation};
use crate::engines::auto::Auto;
use crate::engines::{Answer, find_one};
use crate::problem::{Geometry, Solution, Square};
use crate::sat::solver::Solver;
use crate::sat::{Lit, Sink, Var};
use crate::search::{Goal, Job, Limit, Options, Status};

/// A part with more patterns than this is judged by trying solutions.
const MAX_PATTERNS: usize = 20_000;
/// With at most this many open rows, all solutions can be tried. The next constant is the number of
/// random solutions that are tried on larger boards.
const MAX_ENUMERATED_N: usize = 14;
const SAMPLES: u64 = 300;
const MAX_SOLUTIONS: usize = 1_000_000;

/// What the formula rejects, as far as is known without looking at solutions.
pub(super) struct Rejections<'a> {
    pub(super) formula: &'a Translation,
    /// Sets of board literals that the formula does not allow together.
    pub(super) patterns: Vec<Vec<Lit>>,
    /// Whether each rejected solution matches one of them.
    pub(super) is_complete: bool,
}

impl<'a> Rejections<'a> {
    pub(super) fn new(formula: &'a Translation, limit: &Limit) -> Self {
        let mut rejections = Self {
            formula,
            patterns: Vec::new(),
            is_complete: true,
        };
        let is_auxiliary = |lit: Lit| formula.square_of(lit).is_none();
        // Assigning the auxiliary variables that unit clauses force often splits one part into
        // many.
        let forced = Propagator::new(formula, |clause| {
            clause.iter().all(|&lit| is_auxiliary(lit))
        });
        let mut with_auxiliaries = Vec::new();
        for (position, clause) in formula.clauses.iter().enumerate() {
            if position % 4096 == 0 && limit.is_reached() {
                return Self {
                    is_complete: false,
                    ..rejections
                };
            }
            if clause
                .iter()
                .any(|&lit| is_auxiliary(lit) && forced.is_true(lit))
            {
                continue;
            }
            let left = || clause.iter().copied().filter(|&lit| !forced.is_true(!lit));
            if formula.is_true_in_all_solutions(clause) {
                continue;
            }
            if left().any(is_auxiliary) {
                with_auxiliaries.push(left().collect_vec())
            } else {
                rejections.patterns.push(left().map(|lit| !lit).collect())
            }
        }
        for part in parts(with_auxiliaries, formula) {
            rejections.is_complete &= rejections.add_patterns_of(&part, limit).is_some();
        }
        rejections
    }

    /// Adds the patterns that a part rejects. Returns `None` if the part has too many patterns, or
    /// if the time runs out.
    fn add_patterns_of(&mut self, part: &[Vec<Lit>], limit: &Limit) -> Option<()> {
        let formula = self.formula;
        let variables: Vec<Var> = part
            .iter()
            .flatten()
            .map(|lit| lit.var())
            .sorted()
            .dedup()
            .collect();
        let local = |lit: Lit| {
            Var::from_index(variables.partition_point(|&var| var < lit.var())).is(lit.is_positive())
        };
        let squares: Vec<Square> = variables
            .iter()
            .filter_map(|var| formula.square_of(var.is(true)))
            .collect();
        let patterns = peaceful_subsets(
            formula.problem.geometry(),
            squares
                .iter()
                .copied()
                .filter(|&square| formula.is_possible(square)),
        )?;

        let mut solver = Solver::within(limit);
        for clause in part {
            solver.clause(&clause.iter().map(|&lit| local(lit)).collect_vec());
        }
        for queens in patterns {
            limit.check().ok()?;
            let pattern = squares
                .iter()
                .map(|square| formula.queen_on(*square).var().is(queens.contains(square)))
                .collect_vec();
            if !solver
                .solve_assuming(&pattern.iter().map(|&lit| local(lit)).collect_vec())
                .ok()?
            {
                self.patterns.push(pattern);
            }
        }
        Some(())
    }

    pub(super) fn find_solution(&self, limit: &Limit) -> Counterexample<Solution> {
        let formula = self.formula;
        let mut is_settled = self.is_complete;
        for pattern in &self.patterns {
            let squares = |value| {
                pattern
                    .iter()
                    .filter(move |lit| lit.is_positive() == value)
                    .filter_map(|&lit| formula.square_of(lit))
            };
            let problem = formula
                .problem
                .clone()
                .with_queens(squares(true))
                .and_then(|problem| problem.with_blocks(squares(false)));
            match problem.map_or(Answer::Unknown, |problem| {
                find_one(&problem, &Options::default(), &limit.first_half())
            }) {
                Answer::Yes(solution) => return Counterexample::Found(solution),
                Answer::No => {}
                Answer::Unknown => is_settled = false,
            }
            if limit.is_reached() {
                return Counterexample::Undecided(
                    "time ran out before a rejected solution was found".to_owned(),
                );
            }
        }
        if is_settled {
            return Counterexample::Absent;
        }
        let mut solver = formula.solver(limit);
        try_solutions(formula, false, limit, |solution| {
            Some(
                !solver
                    .solve_assuming(&formula.board(solution.queens()))
                    .ok()?,
            )
        })
    }
}

/// Searches the solutions, or a random sample of them, for one that `is_wanted`. That function
/// returns `None` when the time runs out.
pub(super) fn try_solutions(
    formula: &Translation,
    one_of_each_class: bool,
    limit: &Limit,
    mut is_wanted: impl FnMut(&Solution) -> Option<bool>,
) -> Counterexample<Solution> {
    let problem = &formula.problem;
    let mut tried = 0;
    let mut solutions = Vec::new();
    let mut has_all = false;
    // Only N-queens has an engine for random solutions.
    let can_sample = problem.is_queens();
    if problem.open_rows() <= MAX_ENUMERATED_N || !can_sample {
        let limit = &if can_sample {
            limit.clone()
        } else {
            limit.first_half()
        };
        let job = Job::new(problem)
            .goal(Goal::All)
            .limit(limit)
            .on_solution(|solution| {
                solutions.push(solution);
                if solutions.len() < MAX_SOLUTIONS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        let outcome = if one_of_each_class {
            job.up_to_symmetry()
        } else {
            job
        }
        .run(&Auto);
        has_all = outcome.status() == Status::Complete && solutions.len() < MAX_SOLUTIONS;
    }
    let sample = (0..if has_all || !can_sample { 0 } else { SAMPLES }).map_while(|seed| {
        match find_one(
            problem,
            &Options {
                seed: Some(seed),
                ..Options::default()
            },
            limit,
        ) {
            Answer::Yes(solution) => Some(solution),
            _ => None,
        }
    });
    for solution in solutions.into_iter().chain(sample) {
        match is_wanted(&solution).filter(|_| !limit.is_reached()) {
            Some(true) => return Counterexample::Found(solution),
            Some(false) => tried += 1,
            None => {
                has_all = false;
                break;
            }
        }
    }
    if has_all {
        Counterexample::Absent
    } else {
        Counterexample::Undecided(format!(
            "it accepts the {tried} solutions that were tried, but there are too many to try all \
         of them"
        ))
    }
}

/// Groups clauses that are linked by auxiliary variables. Each clause has one, as its last literal.
fn parts(clauses: Vec<Vec<Lit>>, formula: &Translation) -> impl Iterator<Item = Vec<Vec<Lit>>> {
    let mut leader: HashMap<Var, Var> = HashMap::new();
    fn root(leader: &mut HashMap<Var, Var>, var: Var) -> Var {
        let path = std::iter::successors(Some(var), |var| leader.get(var).copied()).collect_vec();
        let (&root, followers) = path.split_last().unwrap_or((&var, &[]));
        leader.extend(followers.iter().map(|&follower| (follower, root)));
        root
    }
    for clause in &clauses {
        let auxiliaries = clause
            .iter()
            .filter(|&&lit| formula.square_of(lit).is_none());
        for (a, b) in auxiliaries.tuple_windows() {
            let (a, b) = (root(&mut leader, a.var()), root(&mut leader, b.var()));
            if a != b {
                leader.insert(a.max(b), a.min(b));
            }
        }
    }
    let mut parts: BTreeMap<Option<Var>, Vec<Vec<Lit>>> = BTreeMap::new();
    for clause in clauses {
        parts
            .entry(clause.last().map(|lit| root(&mut leader, lit.var())))
            .or_default()
            .push(clause);
    }
    parts.into_values()
}

/// Every set of these squares that overfills no group, unless there are too many.
fn peaceful_subsets(
    geometry: &Geometry,
    squares: impl Iterator<Item = Square>,
) -> Option<Vec<Vec<Square>>> {
    let mut subsets: Vec<Vec<Square>> = vec![Vec::new()];
    for square in squares {
        for position in 0..subsets.len() {
            if geometry.has_room(square, &subsets[position]) {
                subsets.push([subsets[position].as_slice(), &[square]].concat());
            }
        }
        if subsets.len() > MAX_PATTERNS {
            return None;
        }
    }
    Some(subsets)
}
