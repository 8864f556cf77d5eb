//! Writing, counting and storing clauses.

use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};

use super::literal::{Lit, Var};

/// A destination for clauses, such as a solver, a file or a list. A formula is streamed into it
/// without being built in memory first.
pub trait Sink {
    fn clause(&mut self, literals: &[Lit]);

    /// Names the clauses that follow.
    fn section(&mut self, _title: &dyn Fn() -> String) {}

    /// Whether the sink has failed, so that the rest of the formula can be skipped.
    fn is_closed(&self) -> bool {
        false
    }
}

/// Discards the clauses. Use it when only the size is needed.
impl Sink for () {
    fn clause(&mut self, _: &[Lit]) {}
}

/// A formula that is being written. It allocates auxiliary variables, and counts the clauses.
pub struct Cnf<'a> {
    sink: &'a mut dyn Sink,
    board_variables: usize,
    size: Size,
    /// In a dry run: each section's title, and the number of clauses before it.
    outline: Option<Vec<(String, u64)>>,
}

/// The size and the sections of a formula.
#[derive(Clone, Debug)]
pub struct Outline {
    pub(crate) size: Size,
    /// The title and the number of clauses of each section that has any, in order.
    pub sections: Vec<(String, u64)>,
}

impl<'a> Cnf<'a> {
    #[doc(hidden)]
    pub fn new(sink: &'a mut dyn Sink, board_variables: usize) -> Self {
        Self {
            sink,
            board_variables,
            size: Size::default(),
            outline: None,
        }
    }

    /// Measures what `write` would write, so that a header can be written first, or a huge job can
    /// be rejected.
    pub(crate) fn dry_run(board_variables: usize, write: impl FnOnce(&mut Cnf<'_>)) -> Outline {
        let nowhere = &mut ();
        let mut cnf = Cnf {
            outline: Some(Vec::new()),
            ..Cnf::new(nowhere, board_variables)
        };
        write(&mut cnf);
        cnf.section(String::new);
        let starts = cnf.outline.unwrap_or_default();
        let sections = starts
            .windows(2)
            .map(|pair| (pair[0].0.clone(), pair[1].1 - pair[0].1));
        Outline {
            size: cnf.size,
            sections: sections.filter(|&(_, clauses)| clauses > 0).collect(),
        }
    }

    /// Writes a part whose size is known from a formula. A dry run uses that size and skips the
    /// writing.
    pub(crate) fn part(&mut self, size: impl FnOnce() -> Size, write: impl FnOnce(&mut Self)) {
        if self.outline.is_some() {
            self.size = self.size + size();
        } else if !self.is_closed() {
            write(self);
        }
    }

    #[doc(hidden)]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Names the clauses that follow.
    pub(crate) fn section(&mut self, title: impl Fn() -> String) {
        match &mut self.outline {
            Some(outline) => outline.push((title(), self.size.clauses)),
            None => self.sink.section(&title),
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.sink.is_closed()
    }

    /// Returns a new auxiliary variable.
    pub fn auxiliary(&mut self) -> Lit {
        self.size.auxiliaries += 1;
        Var::from_index(self.board_variables + self.size.auxiliaries as usize - 1).is(true)
    }

    /// Returns `count` new auxiliary variables.
    pub fn auxiliaries(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.auxiliary()).collect()
    }

    /// Adds the clause "at least one of these is true".
    pub fn clause(&mut self, literals: &[Lit]) {
        self.size.clauses += 1;
        self.sink.clause(literals);
    }

    /// Adds the clause "not all of these are true".
    pub fn not_all(&mut self, literals: &[Lit]) {
        self.clause(&Vec::from_iter(literals.iter().map(|&literal| !literal)));
    }

    /// Adds the clause "if `cause` then `effect`".
    pub fn implies(&mut self, cause: Lit, effect: Lit) {
        self.clause(&[!cause, effect]);
    }
}

/// The auxiliary variables and the clauses that a formula, or a part of it, needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub auxiliaries: u64,
    pub clauses: u64,
}

impl Size {
    pub(crate) fn new(auxiliaries: usize, clauses: usize) -> Self {
        Self {
            auxiliaries: auxiliaries as u64,
            clauses: clauses as u64,
        }
    }
}

impl Add for Size {
    type Output = Size;

    fn add(self, other: Size) -> Size {
        Size {
            auxiliaries: self.auxiliaries.saturating_add(other.auxiliaries),
            clauses: self.clauses.saturating_add(other.clauses),
        }
    }
}

impl Mul<usize> for Size {
    type Output = Size;

    fn mul(self, times: usize) -> Size {
        Size {
            auxiliaries: self.auxiliaries.saturating_mul(times as u64),
            clauses: self.clauses.saturating_mul(times as u64),
        }
    }
}

/// Clauses in memory, stored one after the other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clauses {
    literals: Vec<Lit>,
    /// Where each clause ends. The limits on formulas in memory keep these positions well within 32
    /// bits.
    ends: Vec<u32>,
}

impl Clauses {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, position: usize) -> &[Lit] {
        let start = position
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        &self.literals[start as usize..self.ends[position] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Lit]> + Clone {
        (0..self.len()).map(|position| self.get(position))
    }

    /// The literals of all clauses.
    pub fn literals(&self) -> &[Lit] {
        &self.literals
    }
}

impl Sink for Clauses {
    fn clause(&mut self, literals: &[Lit]) {
        self.literals.extend_from_slice(literals);
        self.ends.push(self.literals.len() as u32);
    }
}
