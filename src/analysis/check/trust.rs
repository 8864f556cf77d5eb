//! Is a verdict about the formula, or only about a numbering that was guessed wrongly?
//!
//! Renaming the squares of a right formula keeps its number of boards. So under a wrong order it looks
//! too loose and too tight at once, and never just one of the two. That case needs more evidence: an
//! order that the clauses pin down, or a number of boards that no order could mend.

use itertools::Itertools;

use super::findings::{Findings, Verdict};
use super::search::{SIDE_QUESTION, Search};
use crate::analysis::identify::{Origin, Reading, Translation};
use crate::engines::auto::Auto;
use crate::engines::{Answer, find_one};
use crate::formats::Dimacs;
use crate::limit::{Limit, Stop};
use crate::problem::{Rule, Shape, Square};
use crate::sat::Sink;
use crate::search::{Job, Options};

pub(super) fn is_warranted(
    file: &Dimacs,
    reading: &Reading,
    findings: &Findings,
    up_to_symmetry: bool,
    limit: &Limit,
) -> Result<bool, Stop> {
    let Reading { candidate, fit } = reading;
    let has_solution = || {
        matches!(
            find_one(&candidate.problem, &Options::default(), limit),
            Answer::Yes(_)
        )
    };
    Ok(match (&findings.loose, &findings.tight) {
        _ if candidate.origin == Origin::Asked || findings.verdict() == Verdict::Unknown => true,
        // Every formula without a model is right for a board without a solution.
        (Search::Absent, Search::Absent) => {
            findings.satisfiable == Some(true)
                || !fit.has_strays && (fit.is_convincing() || !candidate.problem.is_plain())
        }
        // Sixteen variables form one of the two solutions of n = 4 by chance too often.
        (Search::Absent, _) => {
            findings.satisfiable == Some(false) || candidate.problem.n() > 4 || fit.is_convincing()
        }
        _ if fit.has_strays || fit.is_vacuous() => false,
        _ if candidate.origin == Origin::Recovered && !fit.is_dense() => false,
        _ if fit.is_pinned() && candidate.origin != Origin::Recovered => true,
        (_, Search::Absent) => fit.is_convincing() || has_solution(),
        _ if !fit.is_convincing() => false,
        (loose, _) => {
            let formula = candidate.translate(file, limit)?;
            formula.is_direct()
                && loose
                    .found()
                    .is_some_and(|bad| bad.queens.len() != formula.n)
                || has_another_count(&formula, up_to_symmetry, &limit.within(5 * SIDE_QUESTION))
                    == Some(true)
        }
    })
}

/// For a guess under other rules than those of N-queens: the verdict is not `both`, the clauses use
/// every square, and most of those that speak of squares alone stay within one group.
pub(super) fn bears_out(formula: &Translation, findings: &Findings) -> bool {
    let (geometry, mut is_used) = (formula.problem.geometry(), vec![false; formula.variables()]);
    let (mut within, mut across) = (0, 0);
    for clause in formula.clauses.iter().take(formula.own_clauses) {
        clause
            .iter()
            .for_each(|lit| is_used[lit.var().index()] = true);
        let squares: Option<Vec<Square>> =
            clause.iter().map(|&lit| formula.square_of(lit)).collect();
        if let Some(squares) = squares.filter(|squares| squares.len() > 1) {
            let holds_all = |rule: &Rule| {
                let mut groups = Vec::new();
                squares.iter().for_each(|&square| {
                    geometry.groups_through(&rule.shape, square, |group| groups.push(group))
                });
                rule.shape != Shape::Board
                    && groups
                        .into_iter()
                        .counts()
                        .into_values()
                        .any(|held| held == squares.len())
            };
            *if geometry.rules.list().iter().any(holds_all) {
                &mut within
            } else {
                &mut across
            } += 1;
        }
    }
    let uses_all = Square::all(formula.n).all(|square| {
        !formula.is_possible(square) || is_used[formula.queen_on(square).var().index()]
    });
    findings.verdict() != Verdict::Both && formula.is_direct() && uses_all && within > 3 * across
}

/// Whether the variables of the numbering take more or fewer values than a right formula's would.
fn has_another_count(formula: &Translation, up_to_symmetry: bool, limit: &Limit) -> Option<bool> {
    const MOST_OPEN_ROWS: usize = 12;
    let job = (formula.problem.open_rows() <= MOST_OPEN_ROWS)
        .then(|| Job::new(&formula.problem).limit(limit))?;
    let (solutions, mut solver, mut models) =
        (job.run(&Auto).count().ok()?, formula.solver(limit), 0);
    while models <= solutions && solver.solve().ok()? {
        let true_variables = solver.true_variables().collect_vec();
        solver.clause(
            &formula
                .deciding
                .iter()
                .map(|var| var.is(true_variables.binary_search(var).is_err()))
                .collect_vec(),
        );
        models += 1;
    }
    Some(models > solutions || models < solutions && !up_to_symmetry)
}
