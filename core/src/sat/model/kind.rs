//! The type that represents a SAT model.

use std::fmt;

use super::board::NumberedBoard;
use crate::problem::{BoardSize, Geometry, Square};
use crate::sat::cnf::Cnf;
use crate::sat::literal::{Lit, Var};
use crate::sat::numbering::Numbering;

/// A choice of variables for the board, and of clauses for the rules. The default is `direct`; get
/// others by name, as in `"order".parse()`.
#[derive(Clone, Copy)]
pub struct Model {
    pub(super) name: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    /// `None` if each square is a variable.
    pub code: Option<Code>,
    /// Whether the model has "at most one" constraints. The next field says whether it has "at
    /// least one" clauses for columns.
    #[doc(hidden)]
    pub uses_encoding: bool,
    pub fills_columns: bool,
    pub(in crate::sat) encode: fn(&NumberedBoard, &mut Cnf<'_>),
    /// If the model does not support the rules, returns what it requires of them.
    pub(in crate::sat) lacks: fn(&Geometry) -> Option<&'static str>,
    /// Whether the model is the same as the direct model under these rules.
    pub(in crate::sat) repeats_direct: fn(&Geometry) -> bool,
}

/// The requirement of a model that chooses a column for each row, and can only forbid pairs of
/// squares.
pub(super) fn unless_binary(geometry: &Geometry) -> Option<&'static str> {
    (!geometry.is_binary()).then_some(
        "put one piece in each row of a board without walls, and otherwise only keep pairs apart",
    )
}

/// How several variables encode the column of a row.
#[derive(Clone, Copy)]
pub struct Code {
    /// Returns the number of variables for each row, given the number of columns.
    pub width: fn(usize) -> usize,
    /// Returns the literals of a row's variables that encode this column.
    pub(super) literals: fn(&[Lit], usize) -> Vec<Lit>,
    /// Describes what it means if the row's variable at this position has this value.
    pub meaning: fn(usize, bool) -> String,
    pub summary: &'static str,
}

impl Code {
    /// The variables of the i-th numbered row.
    pub(super) fn variables(self, position: usize, n: usize) -> Vec<Lit> {
        let width = (self.width)(n);
        (position * width..(position + 1) * width)
            .map(|index| Var::from_index(index).is(true))
            .collect()
    }

    pub fn numbering(self, size: BoardSize, rows: impl Iterator<Item = usize>) -> Numbering {
        let entries = rows.enumerate().flat_map(|(position, row)| {
            let variables = self.variables(position, size.cols);
            (0..size.cols).map(move |col| (Square::at(row, col), (self.literals)(&variables, col)))
        });
        Numbering::table(size, entries)
    }
}

impl Model {
    /// The name for `--model`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Model {}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
