//! Finds out which of a formula's variables stand for which squares.
//!
//! Candidates come plainest first: a list of variables ([`lists`]) laid out on the board in a usual
//! way ([`layouts`]), and at last a search for any order at all ([`embed`]). The formula is rewritten
//! in squares for each ([`translation`]), and [`fit`] weighs what its clauses then say.

mod candidates;
mod clues;
mod embed;
mod fit;
mod layouts;
mod lists;
mod propagate;
mod translation;

pub(crate) use candidates::{Candidate, Origin, plainest_candidates};
pub use clues::{Clues, Scheme};
pub(crate) use fit::Fit;
pub(crate) use layouts::{last_variable, plainest, with_givens};
pub(crate) use propagate::Propagator;
pub(crate) use translation::Translation;

use crate::formats::Dimacs;
use crate::limit::{Limit, Stop};

pub(crate) const LARGEST_N: usize = 300;

/// A numbering, and the evidence for it.
pub(crate) struct Reading {
    pub(crate) candidate: Candidate,
    pub(crate) fit: Fit,
}

impl Reading {
    pub(crate) fn of(file: &Dimacs, candidate: Candidate, limit: &Limit) -> Result<Self, Stop> {
        Ok(Self {
            fit: Fit::of(
                &candidate.translate(file, limit)?,
                candidate.origin == Origin::Stated,
                limit,
            )?,
            candidate,
        })
    }
}

/// The numberings that the clauses bear out, the plainest first; or the one that was asked for.
pub(crate) fn readings(file: &Dimacs, clues: &Clues, limit: &Limit) -> Result<Vec<Reading>, Stop> {
    let mut found = Found {
        file,
        limit,
        tried: Vec::new(),
        readings: Vec::new(),
    };
    if clues.names_the_numbering() {
        let mut best: Option<Reading> = None;
        for candidate in candidates::asked_for(file, clues, limit) {
            let reading = Reading::of(file, candidate, limit)?;
            let has_its_size = clues.size().is_some()
                || clues.map.is_some()
                || reading.fit.is_plausible()
                || reading.candidate.numbering.variables() == file.variables;
            if has_its_size
                && best
                    .as_ref()
                    .is_none_or(|best| reading.fit.rank() > best.fit.rank())
            {
                best = Some(reading);
            }
        }
        return Ok(Vec::from_iter(best));
    }
    found.weigh(candidates::direct(file, clues, limit))?;
    if !found
        .readings
        .iter()
        .any(|reading| reading.fit.is_convincing())
    {
        found.weigh(candidates::by_rows(file, clues, limit))?;
    }
    if found.conclusive().is_none() {
        found.weigh(candidates::recovered(file, clues, limit))?;
    }
    limit.check()?;
    let best = found
        .readings
        .iter()
        .map(|reading| reading.fit.score())
        .max()
        .unwrap_or(0);
    found
        .readings
        .retain(|reading| reading.fit.score() >= best - best.abs() / 5);
    Ok(found.readings)
}

/// The size of the board that the formula is most likely about.
pub(crate) fn likely_size(file: &Dimacs, clues: &Clues, limit: &Limit) -> Option<usize> {
    let best = || {
        readings(file, clues, limit)
            .ok()?
            .into_iter()
            .max_by_key(|reading| reading.fit.score())
    };
    let as_squares = || Some(file.variables.isqrt()).filter(|&n| n > 0 && n * n == file.variables);
    file.remarks
        .size
        .or_else(|| match clues.rules().is_queens() {
            true => Some(best()?.candidate.problem.n()),
            false => as_squares(),
        })
}

struct Found<'a> {
    file: &'a Dimacs,
    limit: &'a Limit,
    tried: Vec<Candidate>,
    readings: Vec<Reading>,
}

impl Found<'_> {
    fn conclusive(&self) -> Option<&Candidate> {
        self.readings
            .iter()
            .find(|reading| reading.fit.is_conclusive())
            .map(|reading| &reading.candidate)
    }

    fn weigh(&mut self, mut candidates: impl Iterator<Item = Candidate>) -> Result<(), Stop> {
        // Once one fits, only a puzzle leaves a question: which way up the board is.
        while self
            .conclusive()
            .is_none_or(|known| known.origin != Origin::Stated && !known.problem.is_plain())
            && let Some(candidate) = candidates.next()
        {
            let is_new = !self
                .tried
                .iter()
                .any(|tried| tried.numbering == candidate.numbering);
            if is_new
                && self.conclusive().is_none_or(|known| {
                    known
                        .images()
                        .any(|image| image.numbering == candidate.numbering)
                })
            {
                self.tried.push(candidate.clone());
                self.readings.extend(
                    Some(Reading::of(self.file, candidate, self.limit)?)
                        .filter(|reading| reading.fit.is_plausible()),
                );
            }
        }
        Ok(())
    }
}
