//! The 0/1 linear model in CPLEX's LP format, for MIP solvers.

use std::collections::BTreeSet;
use std::io::{self, Write};

use itertools::Itertools;

use super::linear::{self, Constraint};
use super::{Language, Statement};
use crate::problem::{Objective, Square};

fn write(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let problem = statement.problem;
    let squares = linear::numbered_squares(statement);
    let title = statement.title();
    let size = problem.size().label();
    let piece = statement.piece();
    writeln!(
        out,
        "\\ {title}, {size}. q_r_c is 1 if a {piece} stands on row r, column c; row 1 is at the top."
    )?;
    let first = linear::variable(&squares[0]);
    match problem.rules().objective() {
        Some(Objective::Fewest) => writeln!(out, "Minimize\n pieces: {}", terms(&squares, "+ "))?,
        Some(Objective::Most) => writeln!(out, "Maximize\n pieces: {}", terms(&squares, "+ "))?,
        None => writeln!(
            out,
            "\\ Any solution is acceptable, so there is nothing to minimize.\nMinimize\n nothing: \
             0 {first}"
        )?,
    }

    writeln!(out, "Subject To")?;
    let mut unused: BTreeSet<Square> = squares.iter().copied().collect();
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
                writeln!(out, "\\ {title}")?;
            }
            let less = if minus.is_empty() { "" } else { "\n   - " };
            writeln!(
                out,
                " {name}: {}{less}{} {relation} {bound}",
                terms(&plus, "+ "),
                terms(&minus, "- ")
            )?;
            for square in plus.iter().chain(&minus) {
                unused.remove(square);
            }
        }
    }
    if !unused.is_empty() {
        writeln!(
            out,
            "\\ This constraint always holds. Some solvers reject a variable that is in no \
             constraint."
        )?;
        writeln!(
            out,
            " anything: {} >= 0",
            terms(&Vec::from_iter(unused), "+ ")
        )?;
    }
    writeln!(out, "Binary")?;
    for row in squares.chunk_by(|a, b| a.row == b.row) {
        writeln!(out, " {}", terms(row, ""))?;
    }
    writeln!(out, "End")
}

/// The format allows 255 characters on a line.
fn terms(squares: &[Square], sign: &str) -> String {
    let line = |squares: &[Square]| {
        squares
            .iter()
            .map(linear::variable)
            .join(&format!(" {sign}"))
    };
    squares.chunks(10).map(line).join(&format!("\n   {sign}"))
}

pub(super) const LANGUAGE: Language = Language {
    extension: "lp",
    name: "LP",
    word: "lp",
    summary: "A 0/1 linear program in CPLEX's format, for HiGHS, CBC and GLPK",
    breaks_symmetry: false,
    has_squares: true,
    write_queens: write,
    write,
};
