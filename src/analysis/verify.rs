//! Has the validator judge placements.

use std::collections::HashSet;

use serde::Serialize;

use crate::engines::auto::Auto;
use crate::formats::placement;
use crate::formats::text::{InputError, Source};
use crate::limit::Limit;
use crate::problem::{Fault, Problem, Solution, Square, validate};
use crate::search::{Goal, Job};

/// What [`verify`] or [`decode`](super::decode) says of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Validity {
    /// Every board is a solution.
    Valid,
    /// Some board is not; or, where all solutions are asked for, one is missing or repeated.
    Invalid,
    /// The solver says that there is no solution.
    Unsatisfiable,
    /// The solver gave no answer, or the solutions could not be counted in time.
    Unknown,
}

/// A placement that is no solution.
#[derive(Clone, Debug)]
pub(crate) struct Invalid {
    /// Its place among all placements, from 1.
    pub(crate) number: usize,
    pub(crate) line: usize,
    pub(crate) queens: Vec<Square>,
    pub(crate) faults: Vec<Fault>,
}

impl Invalid {
    /// A board of nothing but queens has millions of faults; nobody reads more than this.
    pub(crate) const MOST_FAULTS: usize = 200;

    pub(super) fn new(problem: &Problem, number: usize, line: usize, queens: Vec<Square>) -> Self {
        Self {
            number,
            line,
            faults: validate::faults(problem, &queens, Self::MOST_FAULTS),
            queens,
        }
    }
}

/// What [`verify`] found.
#[derive(Clone, Debug)]
pub struct Verification {
    pub(crate) file: String,
    pub(crate) problem: Problem,
    pub(crate) placements: usize,
    pub(crate) valid: usize,
    pub(crate) repeated: usize,
    /// The first few of each.
    pub(crate) invalid: Vec<Invalid>,
    pub(crate) first_valid: Option<Solution>,
    pub(crate) first_repeated: Option<(usize, Solution)>,
    pub(crate) first_missing: Option<Solution>,
    pub(crate) wants_all: bool,
    pub(crate) missing: Option<u64>,
}

impl Verification {
    const MOST_SHOWN: usize = 5;

    /// The verdict on the whole file.
    pub fn verdict(&self) -> Validity {
        match (self.wants_all, self.missing) {
            _ if self.valid < self.placements => Validity::Invalid,
            (false, _) => Validity::Valid,
            _ if self.repeated > 0 || self.first_missing.is_some() => Validity::Invalid,
            (true, None) => Validity::Unknown,
            (true, Some(0)) => Validity::Valid,
            (true, Some(_)) => Validity::Invalid,
        }
    }

    /// How many placements the file has.
    pub fn placements(&self) -> usize {
        self.placements
    }

    /// How many of them are solutions.
    pub fn valid(&self) -> usize {
        self.valid
    }

    /// How many of those had come before.
    pub fn repeated(&self) -> usize {
        self.repeated
    }

    /// How many solutions the file lacks, if [`verify_all`] could count them.
    pub fn missing(&self) -> Option<u64> {
        self.missing
    }
}

/// Judges every placement in the text.
///
/// ```
/// use queens::analysis::{Validity, verify, verify_all};
/// use queens::{Limit, Problem, Source};
///
/// let (problem, answer) = (Problem::new(4)?, "queen(1,2) queen(2,4) queen(3,1) queen(4,3)");
/// assert_eq!(verify(&problem, Source::text(answer))?.verdict(), Validity::Valid);
/// assert_eq!(verify_all(&problem, Source::text(answer), &Limit::default())?.missing(), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(problem: &Problem, placements: Source<'_>) -> Result<Verification, InputError> {
    judge(problem, placements, false).map(|(verification, _)| verification)
}

/// As [`verify`], and the text must hold every solution exactly once.
pub fn verify_all(
    problem: &Problem,
    placements: Source<'_>,
    limit: &Limit,
) -> Result<Verification, InputError> {
    verify_against(
        problem,
        placements,
        Job::new(problem).limit(limit).run(&Auto).count().ok(),
        limit,
    )
}

/// As [`verify_all`], where the solutions are already counted.
pub(crate) fn verify_against(
    problem: &Problem,
    placements: Source<'_>,
    count: Option<u64>,
    limit: &Limit,
) -> Result<Verification, InputError> {
    let (mut verification, distinct) = judge(problem, placements, true)?;
    verification.missing = count.map(|count| count.saturating_sub(distinct.len() as u64));
    if verification.missing != Some(0) {
        // An example is a courtesy, and the search for one may be long.
        let briefly = limit.within(std::time::Duration::from_millis(500));
        let job = Job::new(problem)
            .goal(Goal::All)
            .limit(&briefly)
            .on_solution(|solution| {
                verification.first_missing =
                    Some(solution).filter(|solution| !distinct.contains(solution));
                if verification.first_missing.is_some() {
                    std::ops::ControlFlow::Break(())
                } else {
                    std::ops::ControlFlow::Continue(())
                }
            });
        let _ = job.run(&Auto);
    }
    Ok(verification)
}

fn judge(
    problem: &Problem,
    source: Source<'_>,
    wants_all: bool,
) -> Result<(Verification, HashSet<Solution>), InputError> {
    let mut found = Verification {
        file: source.name().to_owned(),
        problem: problem.clone(),
        placements: 0,
        valid: 0,
        repeated: 0,
        invalid: Vec::new(),
        first_valid: None,
        first_repeated: None,
        first_missing: None,
        wants_all,
        missing: None,
    };
    let mut distinct = HashSet::new();
    placement::read(source, problem, wants_all, &mut |line, queens| {
        found.placements += 1;
        // Fewer queens than rows need no look at the board, which may be far larger than the file.
        match (queens.len() == problem.n())
            .then(|| Solution::new(problem, &queens).ok())
            .flatten()
        {
            Some(solution) => {
                found.valid += 1;
                found.first_valid.get_or_insert_with(|| solution.clone());
                if let Some(again) = distinct.replace(solution) {
                    found.repeated += 1;
                    found.first_repeated.get_or_insert((line, again));
                }
            }
            None if found.invalid.len() < Verification::MOST_SHOWN => found
                .invalid
                .push(Invalid::new(problem, found.placements, line, queens)),
            None => {}
        }
    })?;

    Ok((found, distinct))
}
