//! A board of size n that is cut into n regions.

use std::collections::HashMap;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ProblemError, Square};
use crate::words::printable;

/// Regions are numbered in the order in which they first come, so their labels do not matter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Regions {
    labels: Vec<String>,
    /// The region of each square, row by row.
    numbers: Vec<usize>,
}

impl Regions {
    pub(crate) fn new(rows: &[Vec<impl AsRef<str>>]) -> Result<Self, ProblemError> {
        let mut known = HashMap::new();
        let mut labels = Vec::new();
        let mut numbers = Vec::new();
        for label in rows.iter().flatten().map(AsRef::as_ref) {
            numbers.push(*known.entry(label).or_insert_with(|| {
                labels.push(printable(label));
                labels.len() - 1
            }));
        }
        if rows.iter().any(|row| row.len() != rows.len()) {
            Err(ProblemError::Regions)
        } else if labels.len() != rows.len() {
            Err(ProblemError::RegionCount(rows.len(), labels.len()))
        } else {
            Ok(Self { labels, numbers })
        }
    }

    pub(crate) fn n(&self) -> usize {
        self.labels.len()
    }

    pub fn of(&self, square: Square) -> usize {
        self.numbers[square.row.index() * self.n() + square.col.index()]
    }

    pub fn label(&self, region: usize) -> &str {
        &self.labels[region]
    }

    /// The region of each square, row by row.
    pub(crate) fn numbers(&self) -> &[usize] {
        &self.numbers
    }

    /// The label of each square.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        let labels = |row: &[usize]| row.iter().map(|&region| self.label(region)).collect();
        self.numbers.chunks(self.n()).map(labels).collect()
    }
}

impl fmt::Display for Regions {
    /// Prints the regions in the form of a regions file.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let are_signs = self.labels.iter().all(|label| label.chars().count() == 1);
        let separator = if are_signs { "" } else { "," };
        self.rows()
            .iter()
            .try_for_each(|row| writeln!(f, "{}", row.iter().format(separator)))
    }
}
