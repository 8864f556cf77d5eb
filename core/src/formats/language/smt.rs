//! The problem in SMT-LIB. N-queens has an integer for each row, and three times `distinct`. Any
//! other rules have a Boolean for each square, and the sums of the linear model.

use std::io::{self, Write};

use itertools::Itertools;

use super::linear::{self, Constraint, variable};
use super::{Language, Statement};
use crate::problem::{Objective, Square};

fn by_squares(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let problem = statement.problem;
    let title = statement.title();
    let piece = statement.piece();
    let squares = Vec::from_iter(problem.size().squares());
    let sum = |squares: &[Square]| {
        let terms = squares
            .iter()
            .map(|square| format!("(one {})", variable(square)))
            .join(" ");
        match squares.len() {
            0 => "0".to_owned(),
            1 => terms,
            _ => format!("(+ {terms})"),
        }
    };
    writeln!(
        out,
        "; {title}. q_r_c holds if a {piece} stands on row r, column c; row 1 is at the top."
    )?;
    writeln!(out, "(set-option :produce-models true)\n(set-logic QF_LIA)")?;
    writeln!(out, "(define-fun one ((holds Bool)) Int (ite holds 1 0))\n")?;
    for square in &squares {
        writeln!(out, "(declare-const {} Bool)", variable(square))?;
    }
    for (title, constraints) in linear::sections(statement, &squares) {
        for (
            position,
            Constraint {
                name,
                plus,
                minus,
                relation,
                bound,
            },
        ) in constraints.enumerate()
        {
            if position == 0 {
                writeln!(out, "\n; {title}")?;
            }
            // The language has no negative numerals.
            let bound = if bound < 0 {
                format!("(- {})", -bound)
            } else {
                bound.to_string()
            };
            let left = if minus.is_empty() {
                sum(&plus)
            } else {
                format!("(- {} {})", sum(&plus), sum(&minus))
            };
            writeln!(out, "(assert ({relation} {left} {bound})) ; {name}")?;
        }
    }
    if let Some(objective) = problem.rules().objective() {
        let verb = if objective == Objective::Fewest {
            "minimize"
        } else {
            "maximize"
        };
        writeln!(
            out,
            "\n; The {} {piece}s. Only z3 has this command. For other solvers, export with \
             --pieces K.",
            objective.name()
        )?;
        writeln!(out, "({verb} {})", sum(&squares))?;
    }
    writeln!(
        out,
        "\n(check-sat)\n(get-value ({}))",
        squares.iter().map(variable).format(" ")
    )
}

fn by_rows(
    out: &mut dyn Write,
    &Statement { problem, known, .. }: &Statement<'_>,
) -> io::Result<()> {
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
        writeln!(out, "\n; Pre-placed queens.")?;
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
    word: "smt2",
    summary: "SMT-LIB, for z3 and cvc5",
    breaks_symmetry: false,
    has_squares: false,
    write_queens: by_rows,
    write: by_squares,
};
