//! Checks whether someone's formula means the same as the rules.
//!
//! A formula *accepts* a board if it has a model with that board, whatever the values of the
//! auxiliary variables. The formula is too loose if it accepts a board that is not a solution
//! ([`loose`]). It is too tight if it does not accept some solution ([`tight`]). These [`findings`]
//! depend only on the formula and a numbering. If the numbering is a guess, [`decide`] determines
//! whether the findings are enough for a verdict. Otherwise the verdict is "unknown".

mod bounds;
mod cause;
mod counterexample;
mod decide;
mod findings;
mod loose;
mod marking;
mod mus;
mod orphan;
#[cfg(test)]
mod tests;
mod tight;

pub use bounds::Rule;
pub(crate) use counterexample::Counterexample;
pub(crate) use decide::{judge, numbering_of};
pub use findings::Verdict;
pub use marking::Marking;
pub(crate) use marking::{Judgement, TRIED, UnjudgedReason};
pub(crate) use mus::{LostSolution, Term};

use super::identify::{Clues, MAX_N};
use crate::formats::Dimacs;
use crate::formats::text::{InputError, ParseError};
use crate::limit::Limit;
use crate::message::{Message, text};
use crate::sat::{Choices, NoFormula};
use counterexample::SIDE_QUESTION;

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

/// Like [`check`], but a formula may reject a solution if it accepts a rotation or reflection of
/// it.
pub(crate) fn check_up_to_symmetry(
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
    let unknown_size_message = |cause: Message| ParseError::general(cause).in_file(&file.name);
    if let Some(cause) = clues.contradiction().or_else(|| clues.misfit(file)) {
        return Err(unknown_size_message(cause));
    }
    let size = clues
        .size()
        .or(clues.map.as_ref().map(|map| map.size()))
        .or(file.remarks.size);
    if size.is_some_and(|size| size.side() > MAX_N) {
        return Err(unknown_size_message(text(format!(
            "check supports sizes up to n = {MAX_N}; generate the formula for a smaller \
             board, and check that"
        ))));
    }
    if clues.rules().objective().is_some() {
        return Err(unknown_size_message(NoFormula::objective().message()));
    }
    if let Some(size) = size.filter(|size| !clues.are_of_queens() || !size.is_square()) {
        let problem = clues
            .problem_for(size)
            .map_err(|error| unknown_size_message(error.message()))?;
        if Choices::default()
            .unsupported_reason(problem.geometry())
            .is_some()
        {
            return Err(unknown_size_message(
                "the groups are too large to check; generate the formula for a smaller board, and \
                 check that"
                    .into(),
            ));
        }
    }
    let judgement =
        judge(file, clues, up_to_symmetry, limit).unwrap_or(Err(UnjudgedReason::OutOfTime));
    let was_told = clues.size().is_some() || clues.names_the_numbering();
    let may_be_misled = was_told
        && clues.rules().are_default()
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
        Err(UnjudgedReason::NothingFits) if clues.size().is_none() => Err(unknown_size_message(
            marking.unknown_size_message(clues.scheme),
        )),
        _ => Ok(marking),
    }
}
