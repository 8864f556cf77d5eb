//! Analyses the phase transition. Puzzles on square boards of one size are grouped by their number
//! of constraints, using the kind of constraint that varies most among them.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use super::record::grouped;
use super::record::{Puzzle, Record};
use super::statistics::{Bounds, bootstrap, interval_of_share};

pub(crate) struct Transition<'a> {
    pub(crate) kind: &'static str,
    /// The groups of puzzles, sorted by size and then by the number of constraints.
    pub(crate) levels: Vec<Level<'a>>,
}

#[derive(Serialize)]
pub(crate) struct Level<'a> {
    pub(crate) n: usize,
    pub(crate) count: usize,
    pub(crate) solvable: usize,
    pub(crate) unsolvable: usize,
    pub(crate) undecided: usize,
    /// The interval includes every possible outcome of the undecided instances.
    pub(crate) share_low: f64,
    pub(crate) share_high: f64,
    #[serde(skip)]
    pub(crate) rows: Vec<&'a Record>,
    /// Each instance's name, and whether it is solvable.
    #[serde(skip)]
    verdicts: Vec<(&'a str, Option<bool>)>,
}

impl<'a> Transition<'a> {
    /// Returns `None` unless all rows have the same rules, some size has several numbers of
    /// constraints, and some number has several instances.
    pub(crate) fn of(rows: &'a [Record]) -> Option<Self> {
        type ConstraintKind = (&'static str, fn(Puzzle) -> usize);
        let kinds: [ConstraintKind; 3] = [
            ("blocks", |puzzle| puzzle.blocks),
            ("queens", |puzzle| puzzle.queens),
            ("diagonals", |puzzle| puzzle.diagonals),
        ];
        let puzzles = rows
            .iter()
            .filter(|row| row.subject.n == row.subject.width)
            .filter_map(|row| Some((row.subject.n?, row.puzzle?, row)))
            .collect_vec();
        puzzles
            .iter()
            .map(|(.., row)| &row.subject.rules_fingerprint)
            .all_equal_value()
            .ok()?;
        let variety = |(_, count): &ConstraintKind| {
            puzzles
                .iter()
                .map(|&(n, puzzle, _)| (n, count(puzzle)))
                .unique()
                .count()
        };
        let (kind, count) = kinds.into_iter().max_by_key(variety)?;
        let levels = puzzles
            .iter()
            .map(|&(n, puzzle, row)| ((n, count(puzzle)), row))
            .into_group_map();
        let levels = levels
            .into_iter()
            .sorted_by_key(|&(place, _)| place)
            .map(|((n, count), rows)| Level::of(n, count, rows))
            .collect_vec();
        let varies = !levels.iter().map(|level| level.n).all_unique();
        (varies && levels.iter().any(|level| level.instances() > 1))
            .then_some(Self { kind, levels })
    }

    pub(crate) fn by_size(&self) -> impl Iterator<Item = &[Level<'a>]> {
        self.levels.chunk_by(|a, b| a.n == b.n)
    }
}

impl<'a> Level<'a> {
    fn of(n: usize, count: usize, rows: Vec<&'a Record>) -> Self {
        // A count that timed out still shows solvability if it found a solution. If contenders
        // disagree, the instance is undecided.
        let verdict = |rows: &Vec<&'a Record>| {
            let counts = rows
                .iter()
                .filter(|row| row.count_exact().is_some() || row.found() > 0)
                .map(|row| row.found());
            (
                rows[0].problem(),
                counts.map(|count| count > 0).all_equal_value().ok(),
            )
        };
        let verdicts = grouped(rows.iter().copied(), Record::problem)
            .iter()
            .map(verdict)
            .collect_vec();
        let [solvable, unsolvable, undecided] = [Some(true), Some(false), None]
            .map(|kind| verdicts.iter().filter(|(_, own)| *own == kind).count());
        let [share_low, share_high] =
            interval_of_share(solvable, solvable + undecided, verdicts.len());
        Self {
            n,
            count,
            solvable,
            unsolvable,
            undecided,
            share_low,
            share_high,
            rows,
            verdicts,
        }
    }

    pub(crate) fn instances(&self) -> usize {
        self.verdicts.len()
    }

    /// Returns the share of solvable instances if no undecided instance is solvable, and if all of
    /// them are.
    pub(crate) fn share(&self) -> Bounds {
        [self.solvable, self.solvable + self.undecided]
            .map(|part| part as f64 / self.instances() as f64)
    }
}

/// Returns the number of constraints at which half of the instances are solvable, with its
/// interval. It is infinite if it lies outside the measured range.
pub(crate) fn half_point(levels: &[Level<'_>]) -> (Bounds, Option<Bounds>) {
    let mut files = HashMap::new();
    let mut number = |&(name, verdict)| {
        let next = files.len();
        (*files.entry(name).or_insert(next), verdict)
    };
    let verdicts = levels
        .iter()
        .map(|level| level.verdicts.iter().map(&mut number).collect_vec())
        .collect_vec();
    let point = |drawn: &[u32]| {
        let tally = |verdicts: &Vec<(usize, Option<bool>)>| {
            let mut tally = [0; 3];
            for &(file, verdict) in verdicts {
                tally[verdict.map_or(1, |is_solvable| 2 * usize::from(is_solvable))] += drawn[file];
            }
            tally.map(f64::from)
        };
        let tallies = verdicts.iter().map(tally).collect_vec();
        [0.0, 1.0].map(|credit| {
            let shares = levels.iter().zip(&tallies).map(|(level, [no, open, yes])| {
                (
                    level.count as f64,
                    (yes + credit * open) / (no + open + yes),
                )
            });
            crossing(&shares.filter(|(_, share)| !share.is_nan()).collect_vec())
        })
    };
    (point(&vec![1; files.len()]), bootstrap(files.len(), point))
}

/// Returns the point midway between where the line through the shares first falls to a half, and
/// where it last leaves a half.
fn crossing(shares: &[(f64, f64)]) -> f64 {
    let after = |at: usize| {
        let ((x, high), (next, low)) = (shares[at], shares[at + 1]);
        x + (next - x) * (high - 0.5) / (high - low)
    };
    let first = shares.iter().position(|&(_, share)| share <= 0.5);
    let last = shares.iter().rposition(|&(_, share)| share >= 0.5);
    match (first, last) {
        (Some(first @ 1..), Some(last)) if last + 1 < shares.len() => {
            after(first - 1).midpoint(after(last))
        }
        (Some(0), _) => f64::NEG_INFINITY,
        _ => f64::INFINITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_crossing_is_between_the_first_and_the_last() {
        assert_eq!(crossing(&[(10.0, 0.75), (12.0, 0.25)]), 11.0);
        assert_eq!(
            crossing(&[(1.0, 1.0), (2.0, 0.0), (3.0, 1.0), (4.0, 0.0)]),
            2.5
        );
        assert_eq!(
            crossing(&[(1.0, 1.0), (2.0, 0.5), (3.0, 0.5), (4.0, 0.25)]),
            2.5
        );
        assert_eq!(crossing(&[(1.0, 1.0), (2.0, 0.6)]), f64::INFINITY);
        assert_eq!(crossing(&[(1.0, 0.4), (2.0, 0.1)]), f64::NEG_INFINITY);
    }
}
