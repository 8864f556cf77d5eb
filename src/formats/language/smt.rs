//! The problem in SMT-LIB: an integer for each row, and three times `distinct`.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Language, Statement};
use crate::problem::Square;

fn write(out: &mut dyn Write, &Statement { problem, known, .. }: &Statement<'_>) -> io::Result<()> {
    let n = problem.n();
    let each = |term: fn(usize) -> String| (1..=n).map(term).format(" ");
    let holds = |square: Square| format!("(= q{} {})", square.row, square.col);
    writeln!(
        out,
        "; N-queens. qr is the column of the queen in row r; row 1 is at the top."
    )?;
    writeln!(
        out,
        "(set-option :produce-models true)\n(set-logic QF_LIA)\n"
    )?;
    (1..=n).try_for_each(|row| {
        writeln!(out, "(declare-const q{row} Int) (assert (<= 1 q{row} {n}))")
    })?;
    if n > 1 {
        writeln!(
            out,
            "\n; No two queens share a column, a rising diagonal or a falling one."
        )?;
        writeln!(out, "(assert (distinct {}))", each(|row| format!("q{row}")))?;
        writeln!(
            out,
            "(assert (distinct {}))",
            each(|row| format!("(+ q{row} {row})"))
        )?;
        writeln!(
            out,
            "(assert (distinct {}))",
            each(|row| format!("(- q{row} {row})"))
        )?;
    }
    if !problem.queens().is_empty() {
        writeln!(out, "\n; Given queens.")?;
    }
    problem
        .queens()
        .iter()
        .try_for_each(|&queen| writeln!(out, "(assert {})", holds(queen)))?;
    if problem.has_blocks() {
        writeln!(out, "\n; Blocked squares.")?;
    }
    problem
        .blocked_squares()
        .try_for_each(|block| writeln!(out, "(assert (not {}))", holds(block)))?;
    known.iter().try_for_each(|solution| {
        writeln!(
            out,
            "(assert (not (and true {})))",
            solution.queens().map(holds).format(" ")
        )
    })?;
    writeln!(
        out,
        "\n(check-sat)\n(get-value ({}))",
        each(|row| format!("q{row}"))
    )
}

pub(super) const LANGUAGE: Language = Language {
    extension: "smt2",
    name: "SMT-LIB",
    breaks_symmetry: false,
    has_squares: false,
    write,
};
