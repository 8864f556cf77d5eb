//! Proposes candidate numberings for a formula: which of its variables may stand for which squares.
//! This module gives no verdict.
//!
//! The simplest guesses come first. Each is a list of variables ([`lists`]) that is laid out on the
//! board in a common way ([`layouts`]). The last resort is a search for an arbitrary order
//! ([`embed`]). For each candidate, the formula is rewritten in terms of squares ([`translation`]),
//! and [`fit`] measures how well its clauses then match the rules.

mod candidates;
mod clues;
mod embed;
mod fit;
mod layouts;
mod lists;
mod propagate;
mod row_code;
mod translation;

pub(crate) use candidates::Candidate;
pub use clues::{Clues, Scheme};
pub(crate) use fit::Fit;
pub(crate) use layouts::{last_variable, plainest, with_preplaced};
pub(crate) use propagate::Propagator;
pub(crate) use translation::Translation;

use crate::formats::Dimacs;
use crate::limit::{Limit, Stop};
use crate::problem::BoardSize;
use crate::problem::symmetry::Symmetries;

pub(crate) const MAX_N: usize = 300;

pub(crate) enum Proposal {
    /// The user, or the comments of `export`, gave the numbering.
    Certain(Box<Candidate>),
    /// The candidates that fit best, with the simplest first. If none fits, this is the simplest
    /// candidate of a known size, or the least bad one.
    Guesses(Vec<ScoredCandidate>),
}

/// A numbering, and the evidence for it.
pub(crate) struct ScoredCandidate {
    pub(crate) candidate: Candidate,
    pub(crate) fit: Fit,
}

impl ScoredCandidate {
    pub(crate) fn of(file: &Dimacs, candidate: Candidate, limit: &Limit) -> Result<Self, Stop> {
        let fit = Fit::of(
            &candidate.translate(file, limit)?,
            candidate.is_recovered,
            limit,
        )?;
        Ok(Self { candidate, fit })
    }

    /// Adds the rotations and reflections. The rules look the same from every side, so only a
    /// puzzle's unit clauses show how the board is oriented.
    fn with_images(self, file: &Dimacs, limit: &Limit) -> Result<Vec<Self>, Stop> {
        if Symmetries::of(&self.candidate.problem).is_full() {
            return Ok(vec![self]);
        }
        let images = self
            .candidate
            .images()
            .map(|image| Self::of(file, image, limit));
        let mut all = images.collect::<Result<Vec<_>, _>>()?;
        all.retain(|image| image.fit.speaks_of_the_rules());
        all.insert(0, self);
        let recovered = all.iter().filter(|reading| reading.candidate.is_recovered);
        let fewest = recovered
            .map(|reading| reading.fit.false_units)
            .min()
            .unwrap_or(0);
        all.retain(|Self { candidate, fit }| {
            fit.false_units == fewest || !candidate.is_recovered && !candidate.is_turned
        });
        Ok(all)
    }
}

pub(crate) fn propose(file: &Dimacs, clues: &Clues, limit: &Limit) -> Result<Proposal, Stop> {
    if let Some(said) = candidates::said(file, clues, limit)? {
        return Ok(Proposal::Certain(Box::new(said)));
    }
    let mut tried = Vec::new();
    let mut readings = Vec::<ScoredCandidate>::new();
    let mut guesses = candidates::guesses(file, clues, limit);
    loop {
        // After a conclusive candidate, the only open question is the orientation of a puzzle.
        let known = readings
            .iter()
            .find(|reading| reading.fit.is_conclusive())
            .map(|reading| &reading.candidate);
        let is_over = known.is_some_and(|known| known.problem.is_plain());
        let Some(guess) = (!is_over).then(|| guesses.next()).flatten() else {
            break;
        };
        let is_rival = |known: &Candidate| {
            known
                .images()
                .any(|image| image.numbering == guess.numbering)
        };
        if known.is_some() && guess.is_recovered {
            break;
        } else if !tried.contains(&guess.numbering) && known.is_none_or(is_rival) {
            tried.push(guess.numbering.clone());
            readings.push(ScoredCandidate::of(file, guess, limit)?);
        }
    }
    limit.check()?;
    let usual = readings
        .iter()
        .filter(|reading| !reading.candidate.is_rival)
        .map(|reading| reading.fit.score())
        .max();
    readings.retain(|reading| !reading.candidate.is_rival || Some(reading.fit.score()) > usual);
    let (mut readings, others): (Vec<_>, Vec<_>) = readings
        .into_iter()
        .partition(|reading| reading.fit.speaks_of_the_rules() || reading.fit.explains_all());
    let best = readings
        .iter()
        .map(|reading| reading.fit.score())
        .max()
        .unwrap_or(0);
    let is_near_best = |reading: &ScoredCandidate| reading.fit.score() >= best - best.abs() / 5;
    readings.retain(|reading| is_near_best(reading) || reading.fit.explains_all());
    readings.sort_by_key(|reading| !is_near_best(reading));
    if readings.is_empty() {
        let plainest = candidates::plainest_of_size(clues)
            .map(|plainest| ScoredCandidate::of(file, plainest, limit));
        let likeliest = others
            .into_iter()
            .filter(|reading| reading.fit.is_no_accident())
            .max_by_key(|reading| reading.fit.score());
        readings.extend(plainest.transpose()?.or(likeliest));
    }
    let mut all = Vec::new();
    for reading in readings {
        all.extend(reading.with_images(file, limit)?);
    }
    Ok(Proposal::Guesses(all))
}

/// The size of the board that the formula is most likely about.
pub(crate) fn likely_size(file: &Dimacs, clues: &Clues, limit: &Limit) -> Option<BoardSize> {
    let proposed = || match propose(file, clues, limit).ok()? {
        Proposal::Certain(candidate) => Some(*candidate),
        Proposal::Guesses(guesses) => Some(
            guesses
                .into_iter()
                .max_by_key(|reading| reading.fit.score())?
                .candidate,
        ),
    };
    file.remarks
        .size
        .or_else(|| Some(proposed()?.problem.size()))
}
