//! Streams a model as DIMACS CNF. The same problem and choices give the same bytes.

use std::fmt::Display;
use std::io::{self, Write};

use crate::sat::Formula;
use crate::sat::{Clauses, Lit, Sink, Var};

impl Formula {
    /// Writes the formula as DIMACS CNF.
    pub fn write_dimacs(&self, mut out: impl Write) -> io::Result<()> {
        write(&mut out, self, &Clauses::default())
    }
}

/// Writes the formula, and after it the blocking clauses.
pub(crate) fn write(out: &mut dyn Write, formula: &Formula, blocked: &Clauses) -> io::Result<()> {
    let mut writer =
        Writer { out, buffer: Vec::with_capacity(2 * Writer::BUFFER), result: Ok(()), section: None };
    writer.preamble(formula, blocked.len() as u64);
    formula.write(&mut writer);
    writer.section(&"one blocking clause for each solution");
    blocked.iter().for_each(|clause| writer.clause(clause));
    writer.drain();
    writer.result.and_then(|()| out.flush())
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    result: io::Result<()>,
    /// A title is written with its first clause, so that an empty group has none.
    section: Option<String>,
}

impl Writer<'_> {
    const BUFFER: usize = 1 << 16;

    fn preamble(&mut self, formula: &Formula, more_clauses: u64) {
        let (n, choices, size) = (formula.numbering().n(), formula.choices(), formula.size());
        let squares = formula.numbering().variables();
        let variables = squares as u64 + size.helpers;
        self.text(&format!("c N-queens, n = {n}\n"));
        self.text(&format!(
            "c Variable (r-1)*{n} + c is true if a queen stands on row r, column c; row 1 is at the top.\n"
        ));
        self.text(&format!("c At-most-one encoding: {}.\n", choices.encoding.name()));
        if size.helpers > 0 {
            self.text(&format!("c Variables {} to {variables} are helpers.\n", squares + 1));
        }
        if size.helpers > 0 && !choices.encoding.helpers_are_determined {
            self.text(
                "c A board does not fix its helpers, so counting all models gives too many solutions.\n",
            );
            self.text(&format!(
                "c To count, project on the board: variables 1 to {squares}, as declared below.\n"
            ));
        }
        if !formula.broken_symmetries().is_trivial() {
            self.text("c Symmetry is broken: only the least solution of each class is a model.\n");
        }
        self.text(&format!("p cnf {variables} {}\n", size.clauses + more_clauses));
        // CryptoMiniSat, the model counting competition and clasp each have their own spelling.
        for declaration in ["c ind ", "c p show ", "c project "] {
            self.text(declaration);
            self.numbers((0..squares).map(|index| Var::from_index(index).is(true)));
        }
    }

    fn text(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    fn numbers(&mut self, literals: impl Iterator<Item = Lit>) {
        let mut digits = itoa::Buffer::new();
        for literal in literals {
            self.text(digits.format(literal.to_dimacs() as i32));
            self.buffer.push(b' ');
            if self.buffer.len() >= Self::BUFFER {
                self.drain();
            }
        }
        self.text("0\n");
    }

    fn drain(&mut self) {
        if self.result.is_ok() {
            self.result = self.out.write_all(&self.buffer);
        }
        self.buffer.clear();
    }
}

impl Sink for Writer<'_> {
    fn clause(&mut self, literals: &[Lit]) {
        if let Some(title) = self.section.take() {
            self.text(&format!("c {title}\n"));
        }
        self.numbers(literals.iter().copied());
    }

    fn section(&mut self, title: &dyn Display) {
        self.section = Some(title.to_string());
    }

    fn is_closed(&self) -> bool {
        self.result.is_err()
    }
}
