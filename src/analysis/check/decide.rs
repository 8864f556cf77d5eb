//! Combines the findings under each candidate numbering into one verdict, if that is possible.
//!
//! If the numbering is certain, it alone decides. If it is guessed, a guess under which the formula
//! is correct decides. Any other verdict requires that all plausible guesses agree.

use itertools::Itertools;

use super::findings::{Findings, Verdict};
use super::marking::{Judgement, UnjudgedReason};
use crate::analysis::identify::{Candidate, Clues, MAX_N, Proposal, ScoredCandidate, propose};
use crate::formats::Dimacs;
use crate::limit::{Limit, Stop};
use crate::problem::Square;
use crate::sat::Numbering;

pub(crate) fn judge(
    file: &Dimacs,
    clues: &Clues,
    up_to_symmetry: bool,
    limit: &Limit,
) -> Result<Result<Judgement, UnjudgedReason>, Stop> {
    let under = |candidate: &Candidate, limit: &Limit| {
        let findings = Findings::of(
            file,
            &candidate.translate(file, limit)?,
            up_to_symmetry,
            limit,
        );
        Ok(Judgement {
            candidate: candidate.clone(),
            findings,
            is_certain: true,
        })
    };
    let guesses = match propose(file, clues, limit)? {
        Proposal::Certain(candidate) => return under(&candidate, limit).map(Ok),
        Proposal::Guesses(guesses) => guesses,
    };
    let mut likeliest = None;
    let mut plausible = Vec::new();
    let mut turned = None;
    for (position, ScoredCandidate { candidate, fit }) in guesses.iter().enumerate() {
        let is_last = position + 1 == guesses.len();
        let judgement = under(
            candidate,
            &if is_last {
                limit.clone()
            } else {
                limit.first_half()
            },
        )?;
        let has_model = || match judgement.findings.satisfiable {
            Some(has_model) => Ok(has_model),
            None => candidate
                .translate(file, limit)?
                .solver(limit)
                .solve()
                .map_err(|_| Stop(())),
        };
        // A formula that accepts exactly the solutions confirms the numbering. An unsatisfiable
        // formula is unsatisfiable under every numbering.
        let verdict = judgement.findings.verdict();
        let is_borne_out = fit.is_plausible()
            || match verdict {
                Verdict::Correct => has_model()?,
                Verdict::TooTight => {
                    fit.speaks_of_the_rules() && fit.is_no_accident() && !has_model()?
                }
                _ => false,
            };
        match verdict {
            Verdict::Correct if is_borne_out && candidate.is_turned => {
                turned = turned.or(Some(candidate))
            }
            Verdict::Correct if is_borne_out => return Ok(Ok(judgement)),
            _ if is_borne_out => plausible.push(judgement.clone()),
            _ => {}
        }
        likeliest.get_or_insert(judgement);
    }
    let agree = plausible
        .iter()
        .map(|judgement| judgement.findings.verdict())
        .all_equal();
    if let [first, others @ ..] = &mut plausible[..]
        && agree
    {
        for other in others {
            first.is_certain = first.is_certain
                && shows_the_same(
                    &first.findings,
                    &other.candidate,
                    &first.candidate,
                    file,
                    limit,
                )?;
        }
    }
    Ok(match (likeliest, turned, plausible.into_iter().next()) {
        (None, ..) => Err(UnjudgedReason::NothingFits),
        (Some(first), Some(image), _) => Err(UnjudgedReason::Orientation(Box::new([
            first.candidate,
            image.clone(),
        ]))),
        // A rotated or mirrored guess can raise a doubt, but it cannot give the verdict.
        (_, _, Some(judgement)) if agree && !judgement.candidate.is_turned => Ok(judgement),
        (Some(first), ..) => Err(UnjudgedReason::Guessed(Box::new(first))),
    })
}

/// Whether the counterexamples that were found under `own` are counterexamples under `other` too.
fn shows_the_same(
    findings: &Findings,
    other: &Candidate,
    own: &Candidate,
    file: &Dimacs,
    limit: &Limit,
) -> Result<bool, Stop> {
    if other.problem != own.problem {
        return Ok(false);
    }
    let formula = other.translate(file, limit)?;
    let mut solver = formula.solver(limit);
    let mut accepts = |board: Vec<Square>| solver.solve_assuming(&formula.board(board)).ok();
    Ok(findings
        .loose
        .found()
        .is_none_or(|bad| accepts(bad.queens.clone()) == Some(true))
        && findings
            .tight
            .found()
            .is_none_or(|lost| accepts(lost.solution.queens().collect()) == Some(false)))
}

/// Returns the numbering of a formula that is to be solved, if the numbering is certain. The
/// formula itself may be wrong.
pub(crate) fn numbering_of(file: &Dimacs, clues: &Clues, limit: &Limit) -> Option<Numbering> {
    let size = clues.size()?;
    if size.side() > MAX_N {
        return Candidate::stated(file)
            .map(|(numbering, _)| numbering)
            .filter(|numbering| numbering.size() == size);
    }
    // A plain board looks the same from every side, so the clauses alone decide.
    let is_settled = |reading: &ScoredCandidate| {
        reading.candidate.problem.is_plain()
            && reading.candidate.problem.walls().is_empty()
            && reading.fit.is_conclusive()
    };
    let settled = match propose(file, clues, limit).ok()? {
        Proposal::Certain(candidate) => Some(*candidate),
        Proposal::Guesses(guesses) => guesses
            .into_iter()
            .find(is_settled)
            .map(|reading| reading.candidate),
    };
    let judged = || Some(judge(file, clues, false, limit).ok()?.ok()?.candidate);
    Some(settled.or_else(judged)?.numbering)
}
