//! Ranks the contenders. Only the races that all of them ran are used, and the shortest of their
//! time limits applies.

use std::borrow::Cow;
use std::cmp::Ordering;

use itertools::Itertools;
use serde::Serialize;

use super::measure::{Measure, problems_or_seeds, units};
use super::record::Record;
use super::record::grouped;
use super::statistics::{Bounds, interval_of_mean, sign_test};
use crate::search::Status;

pub(crate) const VIRTUAL_BEST: &str = "virtual best";

/// Contenders with the same rules and the same goal.
pub(crate) struct Ranking<'a> {
    /// Each contender's label, and its row in each race.
    contenders: Vec<(&'a str, Vec<Cow<'a, Record>>)>,
    /// The number of races that only some contenders ran.
    pub(crate) left_out: usize,
    /// Whether the contenders had different time limits.
    pub(crate) is_cut: bool,
    /// Whether some row was skipped after a timeout, and so counts as a timeout.
    pub(crate) has_skipped: bool,
}

impl<'a> Ranking<'a> {
    pub(crate) fn all(rows: &'a [Record]) -> Vec<Self> {
        let read = rows.iter().filter(|row| row.subject.n.is_some());
        let rankings = grouped(read, |row| {
            (&row.subject.rules_fingerprint, row.goal.name())
        });
        rankings.into_iter().map(Self::of).collect()
    }

    fn of(rows: Vec<&'a Record>) -> Self {
        let labels = rows.iter().map(|row| row.label()).unique();
        let mut ranking = Self {
            contenders: labels.map(|label| (label, Vec::new())).collect(),
            left_out: 0,
            is_cut: false,
            has_skipped: false,
        };
        for race in grouped(rows, Record::race) {
            let ran = |label: &str| {
                race.iter()
                    .copied()
                    .find(|row| row.label == label && takes_part(row))
            };
            let Some(race) = ranking
                .contenders
                .iter()
                .map(|(label, _)| ran(label))
                .collect::<Option<Vec<_>>>()
            else {
                ranking.left_out += 1;
                continue;
            };
            let limit = race
                .iter()
                .filter_map(|row| row.timeout_seconds)
                .fold(f64::INFINITY, f64::min);
            for ((_, own), row) in ranking.contenders.iter_mut().zip(&race) {
                // Runs on the same formula differ only by noise, so one of them stands for all.
                let row = row.first_identical(&race);
                let is_cut = row.timeout_seconds.is_some_and(|own| own > limit);
                ranking.is_cut |= is_cut;
                ranking.has_skipped |= row.was_skipped_after_timeout();
                own.push(if is_cut || row.was_skipped_after_timeout() {
                    Cow::Owned(under(limit, row))
                } else {
                    Cow::Borrowed(row)
                });
            }
        }
        ranking
    }

    pub(crate) fn races(&self) -> usize {
        self.contenders.first().map_or(0, |(_, rows)| rows.len())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.contenders.iter().map(|(label, rows)| Entry {
            label,
            rows: rows.iter().map(Cow::as_ref).collect(),
        })
    }

    /// Returns the contenders, with the lowest PAR-2 score first.
    pub(crate) fn ranked(&self, measure: Measure) -> Vec<Entry<'_>> {
        let scored = self
            .entries()
            .map(|entry| (entry.par2(measure).unwrap_or_default(), entry));
        scored
            .sorted_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, entry)| entry)
            .collect()
    }

    /// Returns the virtual best: an imaginary contender that always does as well as the best one.
    /// There is none if there is only one contender.
    pub(crate) fn virtual_best(&self, measure: Measure) -> Option<Entry<'_>> {
        let winner = |race: usize| {
            let rows = self.contenders.iter().map(|(_, rows)| rows[race].as_ref());
            rows.min_by(|a, b| charge(a, measure).total_cmp(&charge(b, measure)))
        };
        (self.contenders.len() > 1).then(|| Entry {
            label: VIRTUAL_BEST,
            rows: (0..self.races()).filter_map(winner).collect(),
        })
    }
}

/// Whether a row counts in a ranking. If a size that was skipped after a timeout did not count, a
/// contender would gain by timing out early.
fn takes_part(row: &Record) -> bool {
    row.was_tried() || row.was_skipped_after_timeout()
}

/// Keeps the rows of the problems that every contender among these rows took part in.
pub(crate) fn on_shared_problems<'a>(rows: &[&'a Record]) -> Vec<&'a Record> {
    let mut shared = Vec::new();
    for ranking in grouped(rows.iter().copied(), |row| {
        (&row.subject.rules_fingerprint, row.goal.name())
    }) {
        let contenders = |rows: &[&Record]| {
            rows.iter()
                .filter(|row| takes_part(row))
                .map(|row| row.label())
                .unique()
                .count()
        };
        let all = contenders(&ranking);
        let problems = grouped(ranking, Record::question).into_iter();
        shared.extend(problems.filter(|rows| contenders(rows) == all).flatten());
    }
    shared
}

/// The row as a ranking with this time limit counts it.
fn under(limit: f64, row: &Record) -> Record {
    let mut row = Record {
        timeout_seconds: Some(limit),
        ..row.clone()
    };
    if row.was_skipped_after_timeout() {
        row.status = Status::Timeout;
    } else if row.seconds > Some(limit) {
        (row.status, row.seconds) = (Status::Timeout, Some(limit));
        (row.count, row.cpu_seconds, row.counters) = (None, None, None);
    }
    row
}

/// Returns what a row adds to the PAR-2 score: its time, or twice the limit if it has no answer.
fn charge(row: &Record, measure: Measure) -> f64 {
    match row.status {
        Status::Complete => row
            .cpu_seconds
            .filter(|_| measure == Measure::Cpu)
            .or(row.seconds),
        _ => row.timeout_seconds.or(row.seconds).map(|limit| 2.0 * limit),
    }
    .unwrap_or_default()
}

/// A contender's rows in the races of its league.
pub(crate) struct Entry<'a> {
    pub(crate) label: &'a str,
    pub(crate) rows: Vec<&'a Record>,
}

#[derive(Serialize)]
pub(crate) struct Standing<'a> {
    contender: &'a str,
    decided: usize,
    undecided: usize,
    par2_seconds: Option<f64>,
    par2_low: Option<f64>,
    par2_high: Option<f64>,
}

/// The result of one contender against another.
pub(crate) struct Pairing {
    /// Wins, losses and ties.
    pub(crate) score: [usize; 3],
    pub(crate) p_value: f64,
    /// The number of races in which both answered with a measure above zero.
    pub(crate) compared: usize,
    /// The geometric mean, over those races, of the other contender's measure divided by this
    /// contender's, with its confidence interval.
    pub(crate) ratio: Option<(f64, Option<Bounds>)>,
}

impl<'a> Entry<'a> {
    pub(crate) fn par2(&self, measure: Measure) -> Option<f64> {
        let total: f64 = self.rows.iter().map(|row| charge(row, measure)).sum();
        (!self.rows.is_empty()).then(|| total / self.rows.len() as f64)
    }

    pub(crate) fn interval_of_par2(&self, measure: Measure) -> Option<Bounds> {
        let (units, number) = units(&self.rows);
        let mut sums = vec![(0.0, 0.0); number];
        for (row, unit) in self.rows.iter().zip(units) {
            sums[unit] = (sums[unit].0 + charge(row, measure), sums[unit].1 + 1.0);
        }
        interval_of_mean(&sums)
    }

    pub(crate) fn standing(&self) -> Standing<'a> {
        let decided = self
            .rows
            .iter()
            .filter(|row| row.status == Status::Complete)
            .count();
        let interval = self.interval_of_par2(Measure::Time);
        Standing {
            contender: self.label,
            decided,
            undecided: self.rows.len() - decided,
            par2_seconds: self.par2(Measure::Time),
            par2_low: interval.map(|[low, _]| low),
            par2_high: interval.map(|[_, high]| high),
        }
    }

    /// Whether both contenders ran the same solver on the same formula in every race.
    pub(crate) fn is_identical_to(&self, other: &Self) -> bool {
        let mut races = self.rows.iter().zip(&other.rows);
        races.all(|(own, theirs)| {
            own.label == theirs.label
                || own.formula_fingerprint.is_none()
                    && own.seconds.is_none()
                    && theirs.seconds.is_none()
        })
    }

    /// Scores each problem, or each seed where there are few problems. The winner is the contender
    /// with more answers, and then the one that needs less on the runs that both answered.
    pub(crate) fn against(&self, other: &Self, measure: Measure) -> Pairing {
        let (games, game_count) = problems_or_seeds(&self.rows);
        let (units, unit_count) = units(&self.rows);
        let mut leads = vec![(0, 0.0); game_count];
        let mut logarithms = vec![(0.0, 0.0); unit_count];
        for (own, theirs, game, unit) in itertools::izip!(&self.rows, &other.rows, games, units) {
            let answers = [own, theirs].map(|row| i32::from(row.status == Status::Complete));
            leads[game].0 += answers[0] - answers[1];
            if let ([1, 1], Some(own), Some(theirs)) =
                (answers, measure.of(own), measure.of(theirs))
            {
                leads[game].1 += theirs - own;
                if own > 0.0 && theirs > 0.0 {
                    logarithms[unit].0 += (theirs / own).ln();
                    logarithms[unit].1 += 1.0;
                }
            }
        }
        let score = [Ordering::Greater, Ordering::Less, Ordering::Equal].map(|side| {
            leads
                .iter()
                .filter(|lead| lead.partial_cmp(&&(0, 0.0)) == Some(side))
                .count()
        });
        logarithms.retain(|&(_, races)| races > 0.0);
        let (sum, races) = logarithms
            .iter()
            .fold((0.0, 0.0), |all, unit| (all.0 + unit.0, all.1 + unit.1));
        let interval = interval_of_mean(&logarithms).map(|bounds| bounds.map(f64::exp));
        Pairing {
            score,
            p_value: sign_test(score[0], score[1]),
            compared: races as usize,
            ratio: (races > 0.0).then(|| (f64::exp(sum / races), interval)),
        }
    }
}
