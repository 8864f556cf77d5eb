//! How a contender did over all problems and seeds.

use itertools::Itertools;
use serde::Serialize;

use super::record::Record;
use crate::search::Status;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standing {
    pub(crate) contender: String,
    pub(crate) decided: usize,
    pub(crate) undecided: usize,
    /// The mean time, where a run without an answer costs twice its limit.
    pub(crate) par2_seconds: f64,
}

pub(crate) const VIRTUAL_BEST: &str = "virtual best";

impl Standing {
    pub(crate) fn of(contender: &str, rows: &[&Record]) -> Self {
        let decided = rows
            .iter()
            .filter(|row| row.status == Status::Complete)
            .count();
        let par2_seconds =
            rows.iter().map(|row| row.cost(2.0)).sum::<f64>() / rows.len().max(1) as f64;
        Self {
            contender: contender.to_owned(),
            decided,
            undecided: rows.len() - decided,
            par2_seconds,
        }
    }

    /// The standing of one who always picks the contender that will be fastest.
    pub(super) fn of_best(races: &[Vec<&Record>]) -> Self {
        Self::of(VIRTUAL_BEST, &winners(races))
    }
}

pub(crate) fn winners<'a>(races: &[Vec<&'a Record>]) -> Vec<&'a Record> {
    let winner = |rows: &Vec<&'a Record>| {
        rows.iter()
            .copied()
            .min_by(|a, b| a.cost(2.0).total_cmp(&b.cost(2.0)))
    };
    races
        .iter()
        .filter_map(winner)
        .filter(|row| row.subject.n.is_some())
        .collect()
}

/// The lower quartile, the median and the upper quartile, each between its two neighbours.
pub(crate) fn quartiles(values: impl Iterator<Item = f64>) -> Option<[f64; 3]> {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    let last = sorted.len().checked_sub(1)?;
    Some([0.25, 0.5, 0.75].map(|share| {
        let place = share * last as f64;
        sorted[place as usize]
            + place.fract() * (sorted[place.ceil() as usize] - sorted[place as usize])
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_are_those_of_a_spreadsheet() {
        assert_eq!(
            quartiles([4.0, 1.0, 3.0, 2.0].into_iter()),
            Some([1.75, 2.5, 3.25])
        );
        assert_eq!(quartiles([7.0].into_iter()), Some([7.0; 3]));
    }
}
