//! Verifies that placements are solutions.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;

use crate::Count;
use crate::engines::auto::Auto;
use crate::engines::{Answer, find_one};
use crate::formats::placement::{self, AmbiguousBase};
use crate::formats::text::{InputError, Source};
use crate::limit::Limit;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Solution, Square, Violation, validate};
use crate::search::{Goal, Job, Options};

/// The verdict of [`verify`] or [`decode`](super::decode) on a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Validity {
    /// Every board is a solution.
    Valid,
    /// Some board is not a solution. If all solutions are required, one may also be missing or
    /// repeated.
    Invalid,
    /// The solver says that there is no solution.
    Unsatisfiable,
    /// The solver gave no answer, the solutions could not be counted in time, or the verdict
    /// depends on whether the file counts from 0 or from 1.
    Unknown,
}

/// A placement that is not a solution.
#[derive(Clone, Debug)]
pub(crate) struct Invalid {
    /// Its position among all placements, counted from 1.
    pub(crate) number: usize,
    pub(crate) line: usize,
    pub(crate) queens: Vec<Square>,
    pub(crate) violations: Vec<Violation>,
}

impl Invalid {
    /// A board that is full of queens has millions of violations, so the list stops at this length.
    pub(crate) const MAX_VIOLATIONS: usize = 200;

    pub(super) fn new(problem: &Problem, number: usize, line: usize, queens: Vec<Square>) -> Self {
        Self {
            number,
            line,
            violations: validate::violations(problem, &queens, Self::MAX_VIOLATIONS),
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
    /// The first few invalid placements.
    pub(crate) invalid: Vec<Invalid>,
    pub(crate) first_valid: Option<Solution>,
    pub(crate) first_repeated: Option<(usize, Solution)>,
    pub(crate) first_missing: Option<Solution>,
    pub(crate) wants_all: bool,
    pub(crate) up_to_symmetry: bool,
    /// The smallest and the largest number of pieces in any placement.
    sizes: Option<(usize, usize)>,
    pub(crate) doubt: Option<AmbiguousBase>,
    pub(crate) missing: Option<Count>,
    /// A sentence for each title or label that was skipped.
    pub(crate) notes: Vec<String>,
}

impl Verification {
    const MAX_SHOWN: usize = 5;

    /// The verdict on the whole file.
    pub fn verdict(&self) -> Validity {
        match (self.wants_all, self.missing.as_ref().map(Count::saturated)) {
            _ if self.doubt.is_some() => Validity::Unknown,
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

    /// The number of pieces, if all placements have the same.
    pub fn pieces(&self) -> Option<usize> {
        self.sizes
            .filter(|(fewest, most)| fewest == most)
            .map(|(pieces, _)| pieces)
    }

    /// How many of the placements are solutions.
    pub fn valid(&self) -> usize {
        self.valid
    }

    /// How many of the solutions repeat an earlier one.
    pub fn repeated(&self) -> usize {
        self.repeated
    }

    /// How many solutions the file lacks, if [`verify_all`] could count them and the number fits in
    /// 64 bits.
    pub fn missing(&self) -> Option<u64> {
        self.missing.as_ref()?.to_u64()
    }
}

/// Judges every placement in the text by the rules. Whether it is the best under an objective is not judged.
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
    verify_against(
        problem,
        placements,
        &Requirements::default(),
        &Limit::default(),
    )
}

/// Like [`verify`], but the text must also hold every solution exactly once. Under an objective,
/// the optimum is proved first.
pub fn verify_all(
    problem: &Problem,
    placements: Source<'_>,
    limit: &Limit,
) -> Result<Verification, InputError> {
    let wanted = Requirements::all(problem, false, &Options::default(), limit);
    verify_against(problem, placements, &wanted, limit)
}

/// What a file must contain. This is computed once, and used for many files.
#[derive(Clone, Default)]
pub(crate) struct Requirements {
    pub(crate) all: bool,
    /// Whether one solution stands for its whole symmetry class.
    pub(crate) up_to_symmetry: bool,
    /// This field and the next are `None` if they were not found in time.
    pub(crate) count: Option<Count>,
    pub(crate) optimum: Option<usize>,
}

impl Requirements {
    pub(crate) fn all(
        problem: &Problem,
        up_to_symmetry: bool,
        options: &Options,
        limit: &Limit,
    ) -> Self {
        let job = Job::new(problem).options(options).limit(limit);
        let outcome = if up_to_symmetry {
            job.up_to_symmetry()
        } else {
            job
        }
        .run(&Auto);
        let optimum = outcome
            .bound()
            .filter(|&bound| outcome.pieces() == Some(bound));
        Self {
            all: true,
            up_to_symmetry,
            count: outcome.count_exact().ok(),
            optimum,
        }
    }
}

pub(crate) fn verify_against(
    problem: &Problem,
    source: Source<'_>,
    wanted: &Requirements,
    limit: &Limit,
) -> Result<Verification, InputError> {
    let best = wanted
        .optimum
        .map(|pieces| problem.with_total(Some((pieces, pieces))));
    let problem = best.as_ref().unwrap_or(problem);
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
        wants_all: wanted.all,
        up_to_symmetry: wanted.up_to_symmetry,
        sizes: None,
        doubt: None,
        missing: None,
        notes: Vec::new(),
    };
    let symmetries = wanted.up_to_symmetry.then(|| Symmetries::of(problem));
    let least_image = |solution: &Solution| {
        let class = symmetries
            .as_ref()
            .map(|symmetries| symmetries.class_of(&Vec::from_iter(solution.queens())));
        class
            .and_then(|class| Solution::if_valid(problem, &class[0]))
            .unwrap_or_else(|| solution.clone())
    };

    let mut distinct = HashSet::new();
    let remarks = placement::read(source, problem, wanted.all, &mut |line, queens| {
        let (fewest, most) = found.sizes.unwrap_or((usize::MAX, 0));
        found.sizes = Some((fewest.min(queens.len()), most.max(queens.len())));
        found.placements += 1;
        match Solution::if_valid(problem, &queens) {
            Some(solution) => {
                found.valid += 1;
                found.first_valid.get_or_insert_with(|| solution.clone());
                if !distinct.insert(least_image(&solution)) {
                    found.repeated += 1;
                    found.first_repeated.get_or_insert((line, solution));
                }
            }
            None if found.invalid.len() < Verification::MAX_SHOWN => found
                .invalid
                .push(Invalid::new(problem, found.placements, line, queens)),
            None => {}
        }
    })?;
    found.doubt = remarks.doubt;
    found.notes = remarks.skipped.notes();
    if found.doubt.is_some() {
        found.invalid.clear();
        return Ok(found);
    }

    found.missing = wanted
        .count
        .as_ref()
        .map(|count| count.saturating_sub(distinct.len() as u64));
    if found.placements == 0 && !wanted.all {
        // The file says that there is no solution.
        found.wants_all = true;
        let any = problem
            .rules()
            .objective()
            .map(|_| problem.with_total(None));
        match find_one(any.as_ref().unwrap_or(problem), &Options::default(), limit) {
            Answer::Yes(solution) => found.first_missing = Some(solution),
            Answer::No => found.missing = Some(Count::default()),
            Answer::Unknown => {}
        }
    } else if wanted.all && found.missing() != Some(0) && problem.rules().objective().is_none() {
        // If the count is known, an example of a missing solution is optional. Otherwise it decides
        // the verdict.
        let briefly = limit.within(wanted.count.as_ref().map(|_| Duration::from_millis(500)));
        let job = Job::new(problem)
            .goal(Goal::All)
            .limit(&briefly)
            .on_solution(|solution| {
                found.first_missing =
                    Some(solution).filter(|solution| !distinct.contains(&least_image(solution)));
                if found.first_missing.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        let _ = job.run(&Auto);
    }
    Ok(found)
}
