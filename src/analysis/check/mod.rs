//! Judges whether a formula, written by anyone, means N-queens.
//!
//! The formula's boards are its models with the helper variables left out. It is too loose if one of
//! them is no solution ([`loose`]), and too tight if some solution is not among them ([`tight`]).
//! "Correct" takes a proof of neither; where a proof is not finished, the verdict is "unknown".

mod blame;
mod formula;
mod loose;
mod orphan;
mod propagate;
#[cfg(test)]
mod tests;
mod tight;

use std::time::Duration;

use serde::Serialize;

use crate::formats::dimacs_reader::DimacsFile;
use crate::problem::{Problem, Solution, Square};
use crate::search::Limit;
use formula::Formula;
pub(crate) use formula::{LARGEST_N, Reading, Scheme, likely_readings};
pub(crate) use loose::Gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Correct,
    TooLoose,
    TooTight,
    Both,
    Unknown,
}

/// The result of looking for a counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Search<T> {
    Found(T),
    /// Proved not to exist.
    Absent,
    /// Says how far the search got.
    Undecided(String),
}

impl<T> Search<T> {
    pub(crate) fn found(&self) -> Option<&T> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }
}

/// A board that the formula accepts, and a rule that this board breaks.
#[derive(Clone, Debug)]
pub(crate) struct BadBoard {
    pub(crate) queens: Vec<Square>,
    pub(crate) gap: Gap,
}

/// A solution that the formula rejects.
#[derive(Clone, Debug)]
pub(crate) struct LostSolution {
    pub(crate) solution: Solution,
    /// The positions in the file of clauses that together reject it.
    pub(crate) clauses: Vec<usize>,
    /// Whether none of those clauses can be left out.
    pub(crate) is_minimal: bool,
}

#[derive(Debug)]
pub(crate) struct Findings {
    pub(crate) problem: Problem,
    pub(crate) loose: Search<BadBoard>,
    pub(crate) tight: Search<LostSolution>,
    /// Solutions are rejected, but each has an image that is accepted.
    pub(crate) breaks_symmetry: bool,
    /// Rules on diagonals that no clause states, and that no accepted board breaks.
    pub(crate) harmless_gaps: Vec<Gap>,
}

impl Findings {
    pub(crate) fn verdict(&self) -> Verdict {
        match (&self.loose, &self.tight) {
            (Search::Found(_), Search::Found(_)) => Verdict::Both,
            (Search::Found(_), _) => Verdict::TooLoose,
            (_, Search::Found(_)) => Verdict::TooTight,
            (Search::Absent, Search::Absent) => Verdict::Correct,
            _ => Verdict::Unknown,
        }
    }
}

/// Unless it decides the verdict, the question of symmetry gets only this long.
const SIDE_QUESTION: Duration = Duration::from_secs(2);

pub(crate) fn check(file: &DimacsFile, reading: Reading, up_to_symmetry: bool, limit: &Limit) -> Findings {
    let formula = Formula::new(file, reading);
    let rejections = tight::Rejections::new(&formula, &limit.first_half());
    let mut rejected = rejections.find_solution(&limit.first_half());
    let mut breaks_symmetry = false;
    if let Search::Found(first) = &rejected {
        let limit = limit.first_half().within(Some(SIDE_QUESTION).filter(|_| !up_to_symmetry));
        let orphan = orphan::find(&rejections, first, &limit);
        breaks_symmetry = orphan == Search::Absent;
        if up_to_symmetry {
            rejected = orphan;
        }
    }
    let tight = match rejected {
        Search::Found(solution) => Search::Found(blame::blame(&formula, solution, &limit.first_half())),
        Search::Absent => Search::Absent,
        Search::Undecided(progress) => Search::Undecided(progress),
    };
    let (loose, harmless_gaps) = loose::find(&formula, limit);
    Findings { problem: formula.problem.clone(), loose, tight, breaks_symmetry, harmless_gaps }
}

/// Another size or numbering under which the file is correct.
pub(crate) fn better_reading(file: &DimacsFile, tried: Option<Reading>, limit: &Limit) -> Option<Reading> {
    let others = Scheme::ALL.into_iter().flat_map(|numbering| likely_readings(file, numbering));
    others.filter(|&reading| Some(reading) != tried).find(|&reading| {
        check(file, reading, false, &limit.within(Some(SIDE_QUESTION))).verdict() == Verdict::Correct
    })
}
