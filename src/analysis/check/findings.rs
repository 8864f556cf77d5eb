//! What a formula accepts and rejects, under one numbering.

use serde::Serialize;

use super::counterexample::{Counterexample, SIDE_QUESTION};
use super::loose::{BadBoard, Enforcement};
use super::mus::{LostSolution, lost_solution};
use super::orphan;
use super::tight::Rejections;
use crate::analysis::identify::Translation;
use crate::engines::{Answer, find_one};
use crate::formats::Dimacs;
use crate::limit::Limit;
use crate::search::Options;

/// The verdict of [`check`](super::check) on a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The formula accepts exactly the solutions.
    Correct,
    /// The formula is under-constrained: it accepts a board that is not a solution.
    TooLoose,
    /// The formula is over-constrained: it rejects a solution.
    TooTight,
    /// The formula is both too loose and too tight.
    Both,
    /// The check did not finish, or the numbering is uncertain.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Findings {
    pub(crate) loose: Counterexample<BadBoard>,
    pub(crate) tight: Counterexample<LostSolution>,
    /// For each bound of each rule, whether every accepted board satisfies it.
    pub(crate) rules: Vec<Option<bool>>,
    pub(crate) satisfiable: Option<bool>,
    /// Whether some solutions are rejected, but each has a rotation or reflection that is accepted.
    pub(crate) breaks_symmetry: bool,
    /// Pairs of squares that no clause forbids, although no accepted board has both.
    pub(crate) harmless_gaps: Vec<String>,
}

impl Findings {
    pub(super) fn of(
        file: &Dimacs,
        formula: &Translation,
        up_to_symmetry: bool,
        limit: &Limit,
    ) -> Self {
        let mut rules = Enforcement::new(formula, limit);
        rules.settle(&limit.first_half());
        let (rejected, breaks_symmetry) = find_rejected(
            formula,
            up_to_symmetry,
            &if rules.is_decided() {
                limit.clone()
            } else {
                limit.first_half()
            },
        );
        let tight = match rejected {
            Counterexample::Found(solution) => {
                Counterexample::Found(lost_solution(file, formula, solution, &limit.first_half()))
            }
            Counterexample::Absent => Counterexample::Absent,
            Counterexample::Undecided(progress) => Counterexample::Undecided(progress),
        };
        if !rules.is_decided() {
            rules.settle(limit);
        }
        let loose = rules.bad_board();
        let briefly = limit.within(SIDE_QUESTION);
        let has_solution = || match find_one(&formula.problem, &Options::default(), &briefly) {
            Answer::Unknown => None,
            answer => Some(answer != Answer::No),
        };
        let satisfiable = match (&loose, &tight) {
            (Counterexample::Found(_), _) => Some(true),
            (Counterexample::Absent, Counterexample::Absent) => has_solution(),
            _ if breaks_symmetry => Some(true),
            _ => formula.solver(&briefly).solve().ok(),
        };
        let (loose, obeyed) = if satisfiable == Some(false) {
            (
                Counterexample::Absent,
                vec![Some(true); rules.obeyed().len()],
            )
        } else {
            (loose, rules.obeyed())
        };
        Self {
            loose,
            tight,
            rules: obeyed,
            satisfiable,
            breaks_symmetry,
            harmless_gaps: rules.harmless_gaps(&briefly),
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match (&self.loose, &self.tight) {
            (Counterexample::Found(_), Counterexample::Found(_)) => Verdict::Both,
            (Counterexample::Found(_), _) => Verdict::TooLoose,
            (_, Counterexample::Found(_)) => Verdict::TooTight,
            (Counterexample::Absent, Counterexample::Absent) => Verdict::Correct,
            _ => Verdict::Unknown,
        }
    }
}

/// Looks for a rejected solution, and finds out whether every rejected solution has an accepted
/// image.
fn find_rejected(
    formula: &Translation,
    up_to_symmetry: bool,
    limit: &Limit,
) -> (Counterexample<crate::problem::Solution>, bool) {
    let rejections = Rejections::new(formula, &limit.first_half());
    let rejected = rejections.find_solution(limit);
    let Counterexample::Found(first) = &rejected else {
        return (rejected, false);
    };
    let limit = if up_to_symmetry {
        limit.clone()
    } else {
        limit.first_half().within(SIDE_QUESTION)
    };
    let orphan = orphan::find(&rejections, first, &limit);
    let breaks_symmetry = orphan.is_absent();
    (
        if up_to_symmetry { orphan } else { rejected },
        breaks_symmetry,
    )
}
