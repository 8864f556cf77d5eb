//! Which of a file's variables are squares, and the formula renumbered accordingly.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::formats::dimacs_reader::DimacsFile;
use crate::problem::{Line, Problem, Square};
use crate::sat::solver::Solver;
use crate::sat::{Clauses, Lit, Numbering, Sink, Var};
use crate::search::Limit;

pub(crate) const LARGEST_N: usize = 300;

/// How squares map to variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Scheme {
    /// Square (r, c) is variable (r-1)*n + c
    RowMajor,
    /// Square (2,3) is variable 23; from n = 10 on, 203
    Digits,
}

impl Scheme {
    pub(crate) const ALL: [Scheme; 2] = [Self::RowMajor, Self::Digits];
}

/// A way to read a file's variables as a board. `n` is from 1 to [`LARGEST_N`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reading {
    pub(crate) n: usize,
    pub(crate) numbering: Scheme,
}

impl Reading {
    pub(crate) fn variable(self, square: Square) -> Var {
        let (row, col) = square.indices();
        Var::from_index(match self.numbering {
            Scheme::RowMajor => row * self.n + col,
            Scheme::Digits => (row + 1) * 10_usize.pow(self.n.ilog10() + 1) + col,
        })
    }
}

/// The sizes that the file suggests under a numbering, the surest first.
///
/// Our own comment is sure. So are "at least one" clauses for most rows or columns of a board.
/// Failing those, a file without helpers ends at the last square.
pub(crate) fn likely_readings(file: &DimacsFile, numbering: Scheme) -> Vec<Reading> {
    let reading = |n: usize| (1..=LARGEST_N).contains(&n).then_some(Reading { n, numbering });
    let positive = file
        .clauses
        .iter()
        .filter(|clause| clause.len() <= LARGEST_N && clause.iter().all(|lit| lit.is_positive()));
    let positive: HashSet<Vec<Var>> =
        positive.map(|clause| clause.iter().map(|lit| lit.var()).sorted().collect()).collect();
    let has_lines = |reading: &Reading| {
        let is_stated = |line: Line| {
            positive.contains(&line.squares(reading.n).map(|square| reading.variable(square)).collect_vec())
        };
        let stated =
            |line: fn(usize) -> Line| (0..reading.n).map(line).filter(|&line| is_stated(line)).count();
        reading.n > 1 && 2 * stated(Line::row).max(stated(Line::column)) > reading.n
    };
    let lengths = positive.iter().map(Vec::len).unique().sorted().rev();
    let by_lines = lengths.filter_map(reading).filter(has_lines);

    let ends_there = |reading: &Reading| {
        reading.variable(Square::at(reading.n - 1, reading.n - 1)).index() + 1 == file.variables
    };
    let by_last_variable = (1..=LARGEST_N).filter_map(reading).filter(ends_there);
    let stated = file.remarks.size.and_then(reading).filter(|_| numbering == Scheme::RowMajor);
    stated.into_iter().chain(by_lines).chain(by_last_variable).unique().collect()
}

/// A file's clauses, in order, with the squares numbered row by row and the helpers after them.
pub(super) struct Formula {
    pub(super) n: usize,
    /// The plain board of this size.
    pub(super) problem: Problem,
    pub(super) numbering: Numbering,
    pub(super) clauses: Clauses,
    pub(super) variables: usize,
}

impl Formula {
    pub(super) fn new(file: &DimacsFile, reading: Reading) -> Self {
        let n = reading.n;
        let mut numbers: HashMap<Var, Var> = Square::all(n)
            .enumerate()
            .map(|(index, square)| (reading.variable(square), Var::from_index(index)))
            .collect();
        let (mut clauses, mut renumbered) = (Clauses::default(), Vec::new());
        for clause in file.clauses.iter() {
            renumbered.clear();
            renumbered.extend(clause.iter().map(|lit| {
                if reading.numbering == Scheme::RowMajor && lit.var().index() < n * n {
                    return *lit;
                }
                let next = Var::from_index(numbers.len());
                numbers.entry(lit.var()).or_insert(next).is(lit.is_positive())
            }));
            renumbered.sort_unstable();
            renumbered.dedup();
            clauses.clause(&renumbered);
        }
        Self {
            n,
            numbering: Numbering::row_major(n),
            problem: Problem::plain(n),
            clauses,
            variables: numbers.len(),
        }
    }

    pub(super) fn queen_on(&self, square: Square) -> Lit {
        self.numbering.placing([square])[0]
    }

    pub(super) fn square_of(&self, lit: Lit) -> Option<Square> {
        self.numbering.queens([lit.var()]).pop()
    }

    /// A literal for each square: true for these queens, false for the rest.
    pub(super) fn board(&self, queens: impl IntoIterator<Item = Square>) -> Vec<Lit> {
        let mut board: Vec<Lit> = Square::all(self.n).map(|square| !self.queen_on(square)).collect();
        for queen in queens.into_iter().map(|queen| self.queen_on(queen)) {
            board[queen.var().index()] = queen;
        }
        board
    }

    pub(super) fn solver(&self, limit: &Limit) -> Solver<'static> {
        let mut solver = Solver::within(limit);
        self.clauses.iter().for_each(|clause| solver.clause(clause));
        solver
    }
}
