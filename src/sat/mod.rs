//! Formulas in conjunctive normal form, and N-queens as one.

pub(crate) mod at_most_one;
mod lex_leader;
pub(crate) mod model;
pub(crate) mod solver;

use std::fmt;
use std::ops::{Add, Mul, Not};

use serde::{Deserialize, Serialize};

pub use at_most_one::Encoding;

use crate::problem::Square;

/// A Boolean variable. It prints as in DIMACS, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(u32);

impl Var {
    /// The most variables that DIMACS, with its signed 32-bit numbers, can name.
    pub(crate) const MOST: u64 = i32::MAX as u64;

    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// The variable of a square, with the squares numbered row by row.
    pub(crate) fn of_square(square: Square, n: usize) -> Self {
        Self::from_index(square.row.index() * n + square.col.index())
    }

    /// The inverse of [`Self::of_square`]; `None` for a helper variable.
    pub(crate) fn square(self, n: usize) -> Option<Square> {
        (self.index() / n < n).then(|| Square::at(self.index() / n, self.index() % n))
    }

    pub(crate) fn is(self, value: bool) -> Lit {
        Lit(self.0 << 1 | u32::from(!value))
    }
}

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(u32);

impl Lit {
    /// `None` for 0, which ends a clause, and for numbers past [`Var::MOST`].
    pub(crate) fn from_dimacs(number: i64) -> Option<Self> {
        let variable = number.unsigned_abs();
        (1..=Var::MOST).contains(&variable).then(|| Var(variable as u32 - 1).is(number > 0))
    }

    pub(crate) fn to_dimacs(self) -> i64 {
        let number = i64::from(self.var().0) + 1;
        if self.is_positive() { number } else { -number }
    }

    pub(crate) fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    pub(crate) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// A position for tables with an entry for each literal: below twice the number of variables.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_dimacs().fmt(f)
    }
}

/// Where clauses go: a solver, a file, a list. A formula is streamed into it, never built first.
pub(crate) trait Sink {
    fn clause(&mut self, literals: &[Lit]);

    /// Names the clauses that follow.
    fn section(&mut self, _title: &str) {}

    /// Whether the sink has failed, so that the rest of the formula can be skipped.
    fn is_closed(&self) -> bool {
        false
    }
}

/// A formula being written. It hands out helper variables and counts what passes.
pub(crate) struct Cnf<'a> {
    sink: &'a mut dyn Sink,
    board_variables: usize,
    size: Size,
}

impl<'a> Cnf<'a> {
    pub(crate) fn new(sink: &'a mut dyn Sink, board_variables: usize) -> Self {
        Self { sink, board_variables, size: Size::default() }
    }

    /// A variable that no clause has used yet.
    pub(crate) fn helper(&mut self) -> Lit {
        self.size.helpers += 1;
        Var::from_index(self.board_variables + self.size.helpers as usize - 1).is(true)
    }

    pub(crate) fn helpers(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.helper()).collect()
    }

    /// Adds the clause "at least one of these is true".
    pub(crate) fn clause(&mut self, literals: &[Lit]) {
        self.size.clauses += 1;
        self.sink.clause(literals);
    }

    /// Adds the clause "if `cause` then `effect`".
    pub(crate) fn implies(&mut self, cause: Lit, effect: Lit) {
        self.clause(&[!cause, effect]);
    }
}

/// What a formula, or a part of one, adds to the board variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Size {
    pub(crate) helpers: u64,
    pub(crate) clauses: u64,
}

impl Size {
    pub(crate) fn new(helpers: usize, clauses: usize) -> Self {
        Self { helpers: helpers as u64, clauses: clauses as u64 }
    }
}

impl Add for Size {
    type Output = Size;

    fn add(self, other: Size) -> Size {
        Size {
            helpers: self.helpers.saturating_add(other.helpers),
            clauses: self.clauses.saturating_add(other.clauses),
        }
    }
}

impl Mul<usize> for Size {
    type Output = Size;

    fn mul(self, times: usize) -> Size {
        Size {
            helpers: self.helpers.saturating_mul(times as u64),
            clauses: self.clauses.saturating_mul(times as u64),
        }
    }
}

/// Clauses in memory, end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clauses {
    literals: Vec<Lit>,
    ends: Vec<usize>,
}

impl Clauses {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn get(&self, position: usize) -> &[Lit] {
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.literals[start..self.ends[position]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Lit]> {
        (0..self.len()).map(|position| self.get(position))
    }

    /// The literals of all clauses.
    pub(crate) fn literals(&self) -> &[Lit] {
        &self.literals
    }
}

impl Sink for Clauses {
    fn clause(&mut self, literals: &[Lit]) {
        self.literals.extend_from_slice(literals);
        self.ends.push(self.literals.len());
    }
}
