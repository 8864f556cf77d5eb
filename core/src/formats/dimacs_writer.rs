//! Streams a model as DIMACS CNF. The same problem and choices give the same bytes.

use std::io::{self, Write};

use super::comments::{COMPACT, Given, SHUFFLED, SquareIs, StatedModel, StatedProblem};
use crate::sat::{Clauses, Formula, Lit, Model, Sink};

/// How a file declares the board's variables, for programs that count or list models. Each program
/// has its own syntax, and some reject the syntax of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// No declaration. Every solver can read this.
    None,
    /// `c ind`, for CryptoMiniSat and ApproxMC.
    Ind,
    /// `c t pmc` and `c p show`, for Ganak, d4 and the model counting competition.
    Show,
    /// `c project`, for clasp.
    Clasp,
    /// All three declarations, after the header. Sat4j, GLPK, and CryptoMiniSat from 5.11.22 on
    /// reject this.
    All,
}

/// The comments of a DIMACS file. Start from the default and change fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    /// The default is [`Projection::None`] if a board determines all auxiliary variables, and
    /// [`Projection::All`] otherwise.
    pub projection: Option<Projection>,
    /// Name each group of clauses just above it, instead of listing the groups at the top.
    pub annotate: bool,
}

impl From<Projection> for Comments {
    fn from(projection: Projection) -> Self {
        Self {
            projection: Some(projection),
            annotate: false,
        }
    }
}

impl Formula {
    /// Writes the formula as DIMACS CNF.
    pub fn write_dimacs(&self, mut out: impl Write, comments: Comments) -> io::Result<()> {
        write(&mut out, self, comments, &Clauses::default())
    }
}

/// Writes the formula, and after it the blocking clauses.
pub fn write(
    out: &mut dyn Write,
    formula: &Formula,
    comments: Comments,
    blocked: &Clauses,
) -> io::Result<()> {
    let buffer = Vec::with_capacity(2 * Writer::BUFFER);
    let mut writer = Writer {
        out,
        buffer,
        result: Ok(()),
        annotate: comments.annotate,
        section: None,
    };
    writer.preamble(formula, comments.projection, blocked.len());
    formula.write(&mut writer);
    writer.section(&|| BLOCKING.to_owned());
    blocked.iter().for_each(|clause| writer.clause(clause));
    writer.drain();
    writer.result.and_then(|()| out.flush())
}

/// Writes clauses that are not those of a [`Formula`].
pub fn write_plain(
    mut out: impl Write,
    comments: &[String],
    variables: u64,
    clauses: &Clauses,
) -> io::Result<()> {
    comments
        .iter()
        .try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(out, "p cnf {variables} {}", clauses.len())?;
    let mut writer = Writer {
        out: &mut out,
        buffer: Vec::new(),
        result: Ok(()),
        annotate: false,
        section: None,
    };
    clauses.iter().for_each(|clause| writer.clause(clause));
    writer.drain();
    writer.result.and_then(|()| out.flush())
}

const BLOCKING: &str = "one blocking clause for each solution";

struct Writer<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    result: io::Result<()>,
    annotate: bool,
    /// A title is written together with its first clause, so that a group without clauses gets no
    /// title.
    section: Option<String>,
}

impl Writer<'_> {
    const BUFFER: usize = 1 << 16;

    fn preamble(
        &mut self,
        formula: &Formula,
        projection: Option<Projection>,
        blocking_clauses: usize,
    ) {
        let mut size = formula.size();
        let mut sections = formula.outline().sections.clone();
        size.clauses += blocking_clauses as u64;
        sections
            .extend((blocking_clauses > 0).then(|| (BLOCKING.to_owned(), blocking_clauses as u64)));
        let board = formula.numbering().variables();
        let is_determined = formula.auxiliaries_are_determined();
        let variables = board as u64 + size.auxiliaries;
        let projection = projection.unwrap_or(if is_determined {
            Projection::None
        } else {
            Projection::All
        });

        if projection == Projection::Show {
            self.comment("t pmc");
        }
        if !formula.is_foreign() {
            self.describe(formula, &sections, projection);
        }
        // clasp reads its declaration only after the header, where Sat4j and GLPK allow no comment.
        let (before, after): (&[&str], &[&str]) = match projection {
            Projection::None => (&[], &[]),
            Projection::Ind => (&["c ind "], &[]),
            Projection::Show => (&["c p show "], &[]),
            Projection::Clasp => (&[], &["c project "]),
            Projection::All => (&[], &["c ind ", "c p show ", "c project "]),
        };
        self.declare(before, formula);
        self.text(&format!("p cnf {variables} {}\n", size.clauses));
        self.declare(after, formula);
    }

    fn describe(&mut self, formula: &Formula, sections: &[(String, u64)], projection: Projection) {
        let board = formula.numbering().variables();
        let variables = formula.variables();
        let is_in_order = formula.seed().is_none();
        self.describe_numbering(formula);
        if let Some(encoding) = formula.choices().used_encoding() {
            self.comment(format_args!("At-most-one encoding: {}.", encoding.name()));
        }
        if formula.rules().needs_cardinality() {
            self.comment(format_args!(
                "Cardinality encoding: {}.",
                formula.choices().cardinality.name()
            ));
        }
        if variables > board as u64 && is_in_order {
            self.comment(format_args!(
                "Variables {} to {variables} are auxiliary variables.",
                board + 1
            ));
        }
        if !formula.auxiliaries_are_determined() {
            let how = if projection == Projection::None {
                "which --projection can declare"
            } else {
                "as declared below"
            };
            self.comment(
                "One board can have several values of the auxiliary variables, so there are more \
                 models than solutions.",
            );
            let which = if is_in_order {
                format!("variables 1 to {board}")
            } else {
                "the variables above".to_owned()
            };
            self.comment(format_args!(
                "To count the solutions, project on the board's variables: {which}, {how}."
            ));
        }
        if !formula.broken_symmetries().is_trivial() {
            self.comment(
                "Symmetry is broken: of all the rotations and reflections of a solution, only the \
                 smallest is a model.",
            );
        }
        if !self.annotate && is_in_order {
            self.list(sections);
        }
    }

    fn describe_numbering(&mut self, formula: &Formula) {
        let numbering = formula.numbering();
        let n = formula.numbering().size().cols;
        let piece = formula.rules().piece().name();
        self.comment(StatedProblem(formula.geometry()));
        let model = formula.choices().model;
        if model != Model::default() {
            self.comment(StatedModel(model));
        }
        if let Some(seed) = formula.seed() {
            self.comment(format_args!("{SHUFFLED}{seed}."));
        } else if !formula.is_compact() {
            return self.comment(match model.code {
        Some(code) => format!("Each row has {} consecutive variables, starting with the top row. Numbering: {}.", (code.width)(n), code.summary),
        None => format!("Variable (r-1)*{n} + c is true if a {piece} stands on row r, column c; row 1 is at the top."),
    });
        }
        if formula.is_compact() {
            self.comment(COMPACT);
            formula
                .given()
                .iter()
                .for_each(|&queen| self.comment(Given(queen)));
        }
        numbering
            .squares()
            .for_each(|square| self.comment(SquareIs(square, numbering.placing([square]))));
    }

    fn list(&mut self, sections: &[(String, u64)]) {
        let mut last = 0;
        for (section, clauses) in sections {
            let first = last + 1;
            last += clauses;
            match clauses {
                1 => self.comment(format_args!("Clause {first}: {section}")),
                _ => self.comment(format_args!("Clauses {first} to {last}: {section}")),
            }
        }
    }

    /// Writes each declaration on one line, however long, because CryptoMiniSat accepts only one `c
    /// p show`.
    fn declare(&mut self, spellings: &[&str], formula: &Formula) {
        for spelling in spellings {
            self.text(spelling);
            self.numbers(
                formula
                    .board_variables()
                    .into_iter()
                    .map(|var| var.is(true)),
            );
        }
    }

    fn comment(&mut self, text: impl std::fmt::Display) {
        self.text(&format!("c {text}\n"));
        if self.buffer.len() >= Self::BUFFER {
            self.drain();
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
        if let Some(section) = self.section.take() {
            self.comment(section);
        }
        self.numbers(literals.iter().copied());
    }

    fn section(&mut self, title: &dyn Fn() -> String) {
        self.section = self.annotate.then(title);
    }

    fn is_closed(&self) -> bool {
        self.result.is_err()
    }
}
