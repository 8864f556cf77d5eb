//! A placement that has passed the validator.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::validate::{Violation, violations};
use super::{Col, Problem, Row, Square};

/// A placement that has passed the validator. There is no other way to create one.
///
/// If the rules put one piece in each row, a solution prints and serializes as the column of each
/// row. Under other rules, it is a list of squares.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    /// `None` if the rules put one piece in each row.
    rows: Option<Box<[Row]>>,
    columns: Box<[Col]>,
}

impl Solution {
    /// Checks the pieces against the rules. It does not check the objective.
    #[doc(hidden)]
    pub fn new(problem: &Problem, pieces: &[Square]) -> Result<Self, Violation> {
        if let Some(violation) = violations(problem, pieces, 1).pop() {
            return Err(violation);
        }
        if problem.has_one_in_each_row() {
            let mut columns = vec![Col::from_index(0); problem.n()];
            for piece in pieces {
                columns[piece.row.index()] = piece.col;
            }
            return Ok(Self {
                rows: None,
                columns: columns.into(),
            });
        }
        let (rows, columns): (Vec<Row>, Vec<Col>) = pieces
            .iter()
            .sorted()
            .map(|piece| (piece.row, piece.col))
            .unzip();
        Ok(Self {
            rows: Some(rows.into()),
            columns: columns.into(),
        })
    }

    /// Like [`Self::new`], but it rejects a wrong number of pieces without looking at the board,
    /// which may be very large.
    #[doc(hidden)]
    pub fn if_valid(problem: &Problem, pieces: &[Square]) -> Option<Self> {
        let has_its_size = problem
            .geometry()
            .pieces()
            .is_none_or(|count| count == pieces.len());
        has_its_size.then(|| Self::new(problem, pieces).ok())?
    }

    /// The column of each piece in [`Self::queens`]. If each row has one piece, this is the column
    /// for each row.
    pub fn columns(&self) -> &[Col] {
        &self.columns
    }

    /// The pieces, of whatever kind, row by row.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        self.columns
            .iter()
            .enumerate()
            .map(|(position, &col)| Square {
                row: self
                    .rows
                    .as_ref()
                    .map_or(Row::from_index(position), |rows| rows[position]),
                col,
            })
    }

    #[doc(hidden)]
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub(crate) fn holds(&self, square: Square) -> bool {
        let row = match &self.rows {
            None => square.row.index()..square.row.index() + 1,
            Some(rows) => {
                rows.partition_point(|&row| row < square.row)
                    ..rows.partition_point(|&row| row <= square.row)
            }
        };
        self.columns
            .get(row)
            .is_some_and(|columns| columns.contains(&square.col))
    }

    /// Formats the solution for use in a sentence: `[2,4,1,3]`, or `(1,2) (3,3)`.
    #[doc(hidden)]
    pub fn listed(&self) -> impl fmt::Display {
        match self.rows {
            None => format!("[{}]", self.columns.iter().format(",")),
            Some(_) => self.to_string(),
        }
    }
}

impl fmt::Display for Solution {
    /// The columns or the squares, counted from 1, with a space between them; `[]` if there are
    /// none.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rows {
            None => self.columns.iter().format(" ").fmt(f),
            Some(_) if self.columns.is_empty() => f.write_str("[]"),
            Some(_) => self.queens().format(" ").fmt(f),
        }
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.rows {
            None => self.columns.serialize(serializer),
            Some(_) => serializer.collect_seq(self.queens()),
        }
    }
}
