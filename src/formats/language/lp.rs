//! The 0/1 linear model in CPLEX's LP format, for MIP solvers.

use std::io::{self, Write};

use itertools::Itertools;

use super::linear::{self, Constraint};
use super::{Language, Statement};
use crate::problem::Square;

fn write(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let squares = linear::numbered_squares(statement);
    writeln!(
        out,
        "\\ N-queens, n = {}. q_r_c is 1 if a queen stands on row r, column c; row 1 is at the top.",
        statement.problem.n()
    )?;
    writeln!(
        out,
        "\\ Any solution will do, so there is nothing to minimize.\nMinimize\n nothing: 0 {}\nSubject To",
        terms(&squares[..1], "")
    )?;
    for (title, constraints) in linear::groups(statement, &squares) {
        for (
            position,
            Constraint {
                name,
                squares,
                is_equality,
                bound,
            },
        ) in constraints.enumerate()
        {
            if position == 0 {
                writeln!(out, "\\ {title}")?;
            }
            writeln!(
                out,
                " {name}: {} {} {bound}",
                terms(&squares, "+ "),
                if is_equality { "=" } else { "<=" }
            )?;
        }
    }
    writeln!(out, "Binary")?;
    squares
        .chunk_by(|a, b| a.row == b.row)
        .try_for_each(|row| writeln!(out, " {}", terms(row, "")))?;
    writeln!(out, "End")
}

/// The format allows 255 characters on a line.
fn terms(squares: &[Square], sign: &str) -> String {
    let line = |squares: &[Square]| {
        squares
            .iter()
            .map(|square| format!("q_{}_{}", square.row, square.col))
            .join(&format!(" {sign}"))
    };
    squares.chunks(10).map(line).join(&format!("\n   {sign}"))
}

pub(super) const LANGUAGE: Language = Language {
    extension: "lp",
    name: "LP",
    breaks_symmetry: false,
    has_squares: true,
    write,
};
