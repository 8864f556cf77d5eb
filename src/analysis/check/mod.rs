//! Judges whether a formula, written by anyone, means what the rules say.
//!
//! The formula's boards are its models with the helper variables left out. It is too loose if one of
//! them is no solution ([`loose`]), and too tight if some solution is not among them ([`tight`]).
//! "Correct" takes a proof of neither. "Wrong" takes a counterexample, and a numbering that is beyond
//! doubt ([`trust`]). Anything less is "unknown".

mod blame;
mod bounds;
mod findings;
mod loose;
mod marking;
mod orphan;
mod search;
#[cfg(test)]
mod tests;
mod tight;
mod trust;

use std::cmp::Reverse;

use itertools::Itertools;

pub(crate) use blame::{LostSolution, Term};
pub use bounds::Rule;
pub(crate) use findings::Findings;
pub use findings::Verdict;
pub use marking::Marking;
pub(crate) use marking::{Doubt, HOW_TO_MAP, Judgement, TRIED};
pub(crate) use search::Search;

use super::identify::{
    Candidate, Clues, LARGEST_N, Origin, Reading, plainest_candidates, readings,
};
use crate::formats::Dimacs;
use crate::formats::text::{Flaw, InputError};
use crate::limit::{Limit, Stop};
use crate::problem::symmetry::Symmetries;
use crate::sat::{Choices, NO_OBJECTIVE, Numbering};
use search::SIDE_QUESTION;

/// Only so many numberings are judged in full.
const MOST_JUDGED: usize = 4;

/// Says whether the formula's boards are exactly the problem's solutions. It is an error if neither
/// the clues nor the clauses tell the board size.
///
/// ```
/// use queens::analysis::{Clues, Rule, Verdict, check};
/// use queens::sat::{Choices, Formula};
/// use queens::{Dimacs, Limit, Problem};
///
/// let mut clauses = Formula::new(&Problem::new(6)?, Choices::default())?.clauses();
/// let marking = check(&Dimacs::from_clauses(&clauses), &Clues::default(), &Limit::default())?;
/// assert_eq!((marking.verdict(), marking.n()), (Verdict::Correct, Some(6)));
///
/// clauses.truncate(clauses.len() - 55);
/// let marking = check(&Dimacs::from_clauses(&clauses), &Clues::default(), &Limit::default())?;
/// assert_eq!((marking.verdict(), marking.obeys(Rule::RisingDiagonals)), (Verdict::TooLoose, Some(false)));
/// println!("{marking}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(file: &Dimacs, clues: &Clues, limit: &Limit) -> Result<Marking, InputError> {
    mark(file, clues, false, limit)
}

/// As [`check`], but a formula may reject a solution if it accepts an image of it.
pub fn check_up_to_symmetry(
    file: &Dimacs,
    clues: &Clues,
    limit: &Limit,
) -> Result<Marking, InputError> {
    mark(file, clues, true, limit)
}

fn mark(
    file: &Dimacs,
    clues: &Clues,
    up_to_symmetry: bool,
    limit: &Limit,
) -> Result<Marking, InputError> {
    let refusal = |cause: String| Flaw::general(cause).in_file(&file.name);
    if let Some(cause) = clues.contradiction().or_else(|| clues.misfit(file)) {
        return Err(refusal(cause));
    }
    let size = clues
        .size()
        .or(clues.map.as_ref().map(|map| map.n()))
        .or(file.remarks.size);
    if size.is_some_and(|n| n > LARGEST_N) {
        return Err(refusal(format!(
            "check goes up to n = {LARGEST_N}; check the same program at a smaller size"
        )));
    }
    if clues.rules().objective().is_some() {
        return Err(refusal(NO_OBJECTIVE.to_owned()));
    }
    if let Some(n) = size.filter(|_| !clues.rules().is_queens()) {
        let problem = clues.posed(n).map_err(|error| refusal(error.to_string()))?;
        if Choices::default().refusal(problem.geometry()).is_some() {
            return Err(refusal(
                "the groups are too large to be checked; check the same program at a smaller size"
                    .to_owned(),
            ));
        }
    }
    let judgement = judge(file, clues, up_to_symmetry, limit).unwrap_or(Err(Doubt::OutOfTime));
    let was_told = clues.size().is_some() || clues.names_the_numbering();
    let may_be_misled = was_told
        && clues.rules().is_default()
        && clues.problem.is_none()
        && !judgement
            .as_ref()
            .is_ok_and(|judgement| judgement.findings.verdict() == Verdict::Correct);
    let unaided = may_be_misled
        .then(|| {
            judge(
                file,
                &Clues::default(),
                up_to_symmetry,
                &limit.within(SIDE_QUESTION),
            )
            .ok()?
            .ok()
        })
        .flatten();
    let better = unaided
        .filter(|judgement| judgement.findings.verdict() == Verdict::Correct)
        .map(|judgement| judgement.candidate);
    let marking = Marking::new(file, clues, judgement, better);
    match &marking.judgement {
        Err(Doubt::NothingFits) if clues.size().is_none() => {
            Err(refusal(marking.refusal(clues.scheme)))
        }
        _ => Ok(marking),
    }
}

/// The numbering of a formula that is to be solved, if that is beyond doubt. The formula may be wrong.
pub(crate) fn numbering_of(file: &Dimacs, clues: &Clues, limit: &Limit) -> Option<Numbering> {
    let n = clues.size()?;
    let is_queens = clues.rules().is_queens();
    if n > LARGEST_N || !is_queens && file.remarks.size.is_some() {
        return Candidate::stated(file)
            .map(|(numbering, _)| numbering)
            .filter(|numbering| numbering.n() == n);
    }
    // Any side of a plain board may be its top, so the clauses alone settle the matter.
    let is_settled =
        |reading: &Reading| reading.candidate.problem.is_plain() && reading.fit.is_conclusive();
    let readings = if is_queens {
        readings(file, clues, limit).ok()?
    } else {
        Vec::new()
    };
    let settled = readings
        .into_iter()
        .find(is_settled)
        .map(|reading| reading.candidate);
    Some(
        settled
            .or_else(|| {
                Some(
                    judge(file, clues, false, &limit.first_half())
                        .ok()?
                        .ok()?
                        .candidate,
                )
            })?
            .numbering,
    )
}

/// The verdict under the numbering that deserves it.
pub(super) fn judge(
    file: &Dimacs,
    clues: &Clues,
    up_to_symmetry: bool,
    limit: &Limit,
) -> Result<Result<Judgement, Doubt>, Stop> {
    if !clues.rules().is_queens() {
        return judge_plainly(file, clues, up_to_symmetry, limit);
    }
    let readings = readings(file, clues, limit)?;
    let best_first = readings
        .iter()
        .enumerate()
        .sorted_by_key(|(_, reading)| Reverse(reading.fit.score()));
    let mut judged: Vec<(usize, &Reading, Findings)> = Vec::new();
    for (position, reading) in best_first.take(MOST_JUDGED) {
        let limit = if readings.len() > 1 {
            limit.first_half()
        } else {
            limit.clone()
        };
        let findings = Findings::of(
            file,
            &reading.candidate.translate(file, &limit)?,
            up_to_symmetry,
            &limit,
        );
        if findings.verdict() == Verdict::Correct
            && trust::is_warranted(file, reading, &findings, up_to_symmetry, &limit)?
        {
            return Ok(Ok(Judgement {
                candidate: reading.candidate.clone(),
                findings,
            }));
        }
        judged.push((position, reading, findings));
    }
    judged.sort_by_key(|&(position, ..)| position);

    // The rules look the same from every side of the board. Only a puzzle tells which way up it is.
    for (_, Reading { candidate, .. }, _) in &judged {
        if matches!(candidate.origin, Origin::Ordered | Origin::Recovered)
            && Symmetries::of(&candidate.problem).members().len() < Symmetries::LARGEST as usize
        {
            for image in candidate.images() {
                let Reading {
                    candidate: image,
                    fit,
                } = Reading::of(file, image, limit)?;
                if fit.states_another_puzzle && image.origin != Origin::Recovered {
                    continue;
                }
                let findings = Findings::of(
                    file,
                    &image.translate(file, limit)?,
                    up_to_symmetry,
                    &limit.first_half(),
                );
                match (findings.verdict(), image.origin) {
                    (Verdict::Correct, Origin::Recovered) => {
                        return Ok(Ok(Judgement {
                            candidate: image,
                            findings,
                        }));
                    }
                    (Verdict::Correct, _) => {
                        return Ok(Err(Doubt::Orientation(Box::new([
                            candidate.clone(),
                            image,
                        ]))));
                    }
                    _ => limit.check()?,
                }
            }
        }
    }
    for (_, reading, findings) in judged {
        if trust::is_warranted(file, reading, &findings, up_to_symmetry, limit)? {
            return Ok(Ok(Judgement {
                candidate: reading.candidate.clone(),
                findings,
            }));
        }
    }
    Ok(Err(readings
        .into_iter()
        .next()
        .filter(|reading| reading.fit.is_convincing() || clues.size().is_some())
        .map_or(Doubt::NothingFits, |reading| {
            Doubt::PoorFit(Box::new(reading.candidate))
        })))
}

/// Only the numbering of N-queens is searched for. Under other rules it is said, or one of the plainest.
fn judge_plainly(
    file: &Dimacs,
    clues: &Clues,
    up_to_symmetry: bool,
    limit: &Limit,
) -> Result<Result<Judgement, Doubt>, Stop> {
    let mut best = Err(Doubt::NothingFits);
    for (candidate, is_certain) in plainest_candidates(file, clues, limit) {
        let formula = candidate.translate(file, limit)?;
        let findings = Findings::of(file, &formula, up_to_symmetry, limit);
        let is_right = findings.verdict() == Verdict::Correct && findings.satisfiable == Some(true);
        if is_certain || is_right {
            return Ok(Ok(Judgement {
                candidate,
                findings,
            }));
        } else if matches!(best, Err(Doubt::NothingFits)) {
            best = match trust::bears_out(&formula, &findings) {
                true => Ok(Judgement {
                    candidate,
                    findings,
                }),
                false => Err(Doubt::Guessed(Box::new(candidate))),
            };
        }
    }
    Ok(best)
}
