//! What the figures of a report measure, and how that measure is distributed over some runs.

use std::collections::HashMap;
use std::str::FromStr;

use itertools::Itertools;

use super::record::Record;
use super::statistics::{Bounds, MIN_UNITS, bootstrap, quantile};
use crate::search::{Counters, Status};
use crate::words::quoted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Time,
    Cpu,
    Counter(&'static str),
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::all().find(|measure| measure.word().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            let known = Self::all().map(Self::word).join(", ");
            format!("there is no measure {}; choose from {known}", quoted(text))
        })
    }
}

impl Measure {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let counters = Counters::default()
            .named()
            .map(|(name, _)| Self::Counter(name));
        [Self::Time, Self::Cpu].into_iter().chain(counters)
    }

    /// The name for `--measure`.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Cpu => "cpu",
            Self::Counter(name) => name,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Cpu {
            "CPU time"
        } else {
            self.word()
        }
    }

    pub(crate) fn is_counter(self) -> bool {
        matches!(self, Self::Counter(_))
    }

    /// Returns how much the run had used when it ended, however it ended.
    pub(crate) fn of(self, row: &Record) -> Option<f64> {
        let value = match self {
            Self::Time if row.status == Status::Timeout => row.timeout_seconds.or(row.seconds),
            Self::Time => row.seconds,
            Self::Cpu => row.cpu_seconds,
            // In the trees of our own engines a node is a placement.
            Self::Counter("nodes") => row
                .counters
                .and_then(|all| all.nodes.or(all.placements))
                .map(|count| count as f64),
            Self::Counter(name) => {
                let (_, count) = row
                    .counters?
                    .named()
                    .into_iter()
                    .find(|(own, _)| *own == name)?;
                count.map(|count| count as f64)
            }
        };
        value.filter(|value| value.is_finite() && *value >= 0.0)
    }

    /// Returns bounds on how much an answer needs. A run that gave up or never started gives no
    /// information.
    pub(crate) fn to_answer(self, row: &Record) -> Option<Bounds> {
        match (row.status, self.of(row)) {
            (Status::Complete, Some(value)) => Some([value; 2]),
            (Status::Complete | Status::Timeout, value) => {
                Some([value.unwrap_or(0.0), f64::INFINITY])
            }
            _ => None,
        }
    }
}

/// Groups the rows into the units that vary by chance, which a bootstrap interval draws anew. A
/// unit is a file with all its runs or, where there are few files, a seed with all its runs. Sizes
/// are chosen rather than drawn, so they all form one unit.
///
/// Returns the unit of each row, and the number of units.
pub(super) fn units(rows: &[&Record]) -> (Vec<usize>, usize) {
    number_groups(rows, |row| (!row.subject.is_size()).then(|| row.problem()))
}

/// Groups the rows as [`units`] does, but each board size is a problem of its own.
pub(super) fn problems_or_seeds(rows: &[&Record]) -> (Vec<usize>, usize) {
    number_groups(rows, |row| Some(row.problem()))
}

fn number_groups(rows: &[&Record], problem_of: fn(&Record) -> Option<&str>) -> (Vec<usize>, usize) {
    let problems = rows
        .iter()
        .filter_map(|row| problem_of(row))
        .unique()
        .count();
    let seeds = rows.iter().map(|row| row.seed).unique().count();
    let by_seed = problems < MIN_UNITS && seeds >= MIN_UNITS;
    let mut numbers = HashMap::new();
    let groups = rows.iter().map(|row| {
        let key = if by_seed {
            (None, row.seed)
        } else {
            (problem_of(row), None)
        };
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    });
    (groups.collect(), numbers.len())
}

/// The measure over some runs. A run without an answer gives only a lower bound.
pub(crate) struct Distribution {
    /// The lower bounds and the upper bounds of the runs, each sorted, with the unit of each run.
    ends: [Vec<(f64, usize)>; 2],
    /// The number of runs in each unit.
    sizes: Vec<u64>,
}

impl Distribution {
    /// Returns `None` unless some run that answered or timed out has the measure.
    ///
    /// On a single problem, runs that gave up or never started are left out. Over several problems
    /// they count, because otherwise each contender would be summed up over different problems.
    pub(crate) fn of(rows: &[&Record], measure: Measure) -> Option<Self> {
        rows.iter()
            .find_map(|row| measure.to_answer(row).and(measure.of(row)))?;
        let has_several_problems = !rows.iter().map(|row| row.question()).all_equal();
        let bounds = |row: &Record| {
            let at_least = [measure.of(row).unwrap_or(0.0), f64::INFINITY];
            measure
                .to_answer(row)
                .or((has_several_problems && row.was_tried()).then_some(at_least))
        };
        let (rows, values): (Vec<&Record>, Vec<Bounds>) = rows
            .iter()
            .filter_map(|&row| Some((row, bounds(row)?)))
            .unzip();
        let (units, number) = units(&rows);
        let mut sizes = vec![0; number];
        units.iter().for_each(|&unit| sizes[unit] += 1);
        let ends = [0, 1].map(|end| {
            let values = values
                .iter()
                .map(|bounds| bounds[end])
                .zip(units.iter().copied());
            values.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect()
        });
        Some(Self { ends, sizes })
    }

    pub(crate) fn quantile(&self, share: f64) -> Bounds {
        let of = |values: &Vec<(f64, usize)>| quantile(values.len(), |at| values[at].0, share);
        self.ends.each_ref().map(of)
    }

    pub(crate) fn median(&self) -> Bounds {
        self.quantile(0.5)
    }

    pub(crate) fn mean(&self) -> Bounds {
        let of = |values: &Vec<(f64, usize)>| {
            values.iter().map(|(value, _)| value).sum::<f64>() / values.len() as f64
        };
        self.ends.each_ref().map(of)
    }

    pub(crate) fn interval_of_median(&self) -> Option<Bounds> {
        bootstrap(self.sizes.len(), |drawn| {
            let runs: u64 = drawn
                .iter()
                .zip(&self.sizes)
                .map(|(&times, size)| u64::from(times) * size)
                .sum();
            // If there are two middle values, the lower bound uses the first and the upper bound
            // uses the second.
            [(0, runs.div_ceil(2)), (1, runs / 2 + 1)].map(|(end, rank)| {
                let mut passed = 0;
                let reached = self.ends[end].iter().find(|&&(_, unit)| {
                    passed += u64::from(drawn[unit]);
                    passed >= rank
                });
                reached.map_or(f64::INFINITY, |&(value, _)| value)
            })
        })
    }
}
