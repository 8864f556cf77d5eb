//! The rows of a sweep: each contender on each problem, with each seed.

use std::collections::HashMap;
use std::time::Duration;

use super::record::{Puzzle, Record, Subject};
use super::row_spec::{Encoded, Runner};
use crate::long_run::shard::Shard;
use crate::problem::{Problem, published};
use crate::sat::Formula;
use crate::search::{Goal, Options, Status};

/// A problem to compare on.
pub(crate) struct Case {
    pub(crate) subject: Subject,
    /// The problem, or the reason why its file cannot be read.
    pub(crate) problem: Result<Problem, String>,
    /// The sizes of one range share this number.
    pub(crate) range: Option<usize>,
    /// The formulas that encoders have made, by the encoder's name.
    pub(crate) encoded: HashMap<String, Encoded>,
}

impl Case {
    pub(crate) fn new(
        subject: Subject,
        problem: Result<Problem, String>,
        range: Option<usize>,
    ) -> Self {
        Self {
            subject,
            problem,
            range,
            encoded: HashMap::new(),
        }
    }
}

pub(crate) struct Entrant {
    pub(crate) runner: Runner,
    pub(crate) encoder: Option<String>,
    pub(crate) options: Options,
    /// Whether the contender only chooses another engine.
    pub(crate) is_auto: bool,
    /// Whether the contender is an external solver that reads clauses, which a seed shuffles.
    pub(crate) shuffles: bool,
    /// Whether the contender solves our formula of the whole problem, and the same solver also runs
    /// with other choices.
    pub(crate) has_rival_formulas: bool,
}

pub(crate) struct Design {
    pub(crate) contenders: Vec<Entrant>,
    pub(crate) goal: Goal,
    pub(crate) runs: Option<usize>,
    pub(crate) timeout: Duration,
    pub(crate) stats: bool,
    pub(crate) seeds: Vec<Option<u64>>,
    pub(crate) shard: Shard,
    /// The number of rows that run at a time.
    pub(crate) jobs: usize,
}

/// All contenders on one problem, with one seed.
#[derive(Clone, Copy)]
pub(super) struct Race<'a> {
    pub(super) case: &'a Case,
    pub(super) seed: Option<u64>,
    /// The race's position in the whole sweep.
    pub(super) number: usize,
}

impl Design {
    /// Returns the races of this shard. A shard takes every k-th race, because neighbouring races
    /// cost about the same.
    pub(super) fn races<'a>(&'a self, cases: &'a [Case]) -> impl Iterator<Item = Race<'a>> + Send {
        let seeds = |case: &Case| {
            &self.seeds[..if case.problem.is_ok() {
                self.seeds.len()
            } else {
                1
            }]
        };
        let all = cases
            .iter()
            .flat_map(move |case| seeds(case).iter().map(move |&seed| (case, seed)));
        let races = all
            .enumerate()
            .map(|(number, (case, seed))| Race { case, seed, number });
        races
            .skip(self.shard.index as usize - 1)
            .step_by(self.shard.of as usize)
    }

    /// Returns the rows of a race before they have run. A file that cannot be read gets only one
    /// row.
    pub(super) fn blanks(&self, race: Race<'_>) -> impl Iterator<Item = Record> {
        (0..self.width(race)).map(move |contender| self.blank(race, contender))
    }

    pub(super) fn width(&self, race: Race<'_>) -> usize {
        if race.case.problem.is_ok() {
            self.contenders.len()
        } else {
            1
        }
    }

    pub(super) fn position(&self, race: Race<'_>, contender: usize) -> usize {
        race.number * self.contenders.len() + contender
    }

    /// Identifies the formula that a finished row solved, so that a report can tell when two
    /// encodings give the same clauses. Under an objective it is the formula for the best number of
    /// pieces.
    pub(super) fn formula_fingerprint(
        &self,
        race: Race<'_>,
        contender: usize,
        row: &Record,
    ) -> Option<String> {
        let entrant = &self.contenders[contender];
        let has_run = matches!(row.status, Status::Complete | Status::Timeout);
        if !entrant.has_rival_formulas || !has_run {
            return None;
        }
        let mut problem = race.case.problem.clone().ok()?;
        if problem.rules().objective().is_some() {
            problem = problem.with_total(row.pieces.map(|pieces| (pieces, pieces)));
        }
        Formula::compact(&problem, entrant.options.choices())
            .ok()?
            .fingerprint()
    }

    pub(super) fn blank(&self, race: Race<'_>, contender: usize) -> Record {
        let subject = race.case.subject.clone();
        let position = (self.shard.of > 1).then(|| self.position(race, contender));
        let problem = match &race.case.problem {
            Ok(problem) => problem,
            Err(reason) => {
                let blank = Record::new(subject, "", self.goal, &Options::default());
                return Record {
                    status: Status::Failed,
                    reason: Some(reason.clone()),
                    position,
                    ..blank
                };
            }
        };
        let Entrant {
            runner,
            encoder,
            options,
            is_auto,
            shuffles,
            ..
        } = &self.contenders[contender];
        let (blocks, diagonals) = problem.block_counts();
        let puzzle = Puzzle {
            queens: problem.queens().len(),
            blocks,
            diagonals: subject.diagonals.unwrap_or(diagonals),
        };
        let published = published::of(problem);
        let mut blank = Record::new(subject, runner.name(), self.goal, options);
        blank
            .choices
            .cardinality
            .take_if(|_| !problem.rules().needs_cardinality());
        Record {
            published_pieces: published.optimum,
            auto: *is_auto,
            encoder: encoder.clone(),
            seed: race.seed,
            shuffled: *shuffles && race.seed.is_some(),
            threads: runner.is_ours().then_some(1),
            timeout_seconds: Some(self.timeout.as_secs_f64()),
            published: published.count.map(|count| {
                if self.goal == Goal::First {
                    count.min(1)
                } else {
                    count
                }
            }),
            puzzle: (!blank.subject.is_size() || !problem.is_plain()).then_some(puzzle),
            position,
            ..blank
        }
    }
}
