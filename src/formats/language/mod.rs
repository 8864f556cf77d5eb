//! The problem in the languages of other paradigms than SAT. To add one, write its file and list it below.

mod asp;
mod linear;
mod lp;
mod minizinc;
mod opb;
mod smt;

use std::io::{self, Write};

pub(crate) use linear::numbered_squares;

use crate::problem::{Problem, Solution};

pub(crate) const ALL: [&Language; 5] = [
    &minizinc::LANGUAGE,
    &lp::LANGUAGE,
    &opb::LANGUAGE,
    &asp::LANGUAGE,
    &smt::LANGUAGE,
];

/// A board is looked at square by square up to this size, or so many open rows if it is compact.
const WIDEST: usize = 5_000;

pub(crate) struct Language {
    /// That of its files, and the word for it in `--format` and in a command's `{...}`.
    pub(crate) extension: &'static str,
    pub(crate) name: &'static str,
    pub(crate) breaks_symmetry: bool,
    /// Whether it has a variable for each square, so that a compact form is smaller.
    pub(crate) has_squares: bool,
    write: fn(&mut dyn Write, &Statement<'_>) -> io::Result<()>,
}

/// What is to be written.
pub(crate) struct Statement<'a> {
    pub(crate) problem: &'a Problem,
    /// Leave out the squares that are blocked, or attacked by a given queen.
    pub(crate) is_compact: bool,
    pub(crate) break_symmetry: bool,
    /// Solutions to rule out, so that a solver finds another.
    pub(crate) known: &'a [Solution],
}

impl Language {
    pub(crate) fn named(extension: &str) -> Option<&'static Language> {
        ALL.into_iter()
            .find(|language| language.extension == extension)
    }

    /// Why the statement cannot be written.
    pub(crate) fn refusal(&self, statement: &Statement<'_>) -> Option<String> {
        let (n, open_rows) = (statement.problem.n(), statement.problem.open_rows());
        match () {
            () if statement.break_symmetry && !self.breaks_symmetry => Some(format!(
                "the {} model breaks no symmetry; leave out --break-symmetry",
                self.name
            )),
            () if self.has_squares && open_rows > WIDEST => Some(format!(
                "the {} model goes up to {WIDEST} open rows; use --format minizinc",
                self.name
            )),
            () if self.has_squares && n > WIDEST && !statement.is_compact => Some(format!(
                "the {} model of a whole board goes up to n = {WIDEST}; use --compact",
                self.name
            )),
            () => None,
        }
    }

    pub(crate) fn write(&self, out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
        (self.write)(out, statement).and_then(|()| out.flush())
    }
}
