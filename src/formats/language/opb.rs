//! The 0/1 linear model in the OPB format of the pseudo-Boolean competitions.

use std::io::{self, Write};

use itertools::Itertools;

use super::linear::{self, Constraint};
use super::{Language, Statement};

use crate::problem::{Objective, Square};

fn write(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let (n, squares) = (statement.problem.n(), linear::numbered_squares(statement));
    let (title, piece) = (statement.title(), statement.piece());
    let sections = || linear::sections(statement, &squares).into_iter();
    let count: usize = sections().map(|(_, constraints)| constraints.count()).sum();
    writeln!(out, "* #variable= {} #constraint= {count}", squares.len())?;
    writeln!(out, "* {title}, n = {n}. Row 1 is at the top.")?;
    if statement.is_compact {
        for (number, square) in (1..).zip(&squares) {
            writeln!(out, "* x{number} is 1 if a {piece} stands on {square}.")?;
        }
    } else {
        writeln!(
            out,
            "* Variable (r-1)*{n} + c is 1 if a {piece} stands on row r, column c."
        )?;
    }
    writeln!(
        out,
        "* The format has no <=, so \"at most\" is written with both sides negated."
    )?;

    let term = |weight: i64, square: &Square| {
        format!(
            "{weight:+} x{}",
            squares.partition_point(|other| other <= square)
        )
    };
    if let Some(objective) = statement.problem.rules().objective() {
        let weight = if objective == Objective::Fewest {
            1
        } else {
            -1
        };
        writeln!(out, "* The {} {piece}s.", objective.name())?;
        writeln!(
            out,
            "min: {} ;",
            squares
                .iter()
                .map(|square| term(weight, square))
                .format(" ")
        )?;
    }
    for (title, constraints) in sections() {
        for (
            position,
            Constraint {
                plus,
                minus,
                relation,
                bound,
                ..
            },
        ) in constraints.enumerate()
        {
            if position == 0 {
                writeln!(out, "* {title}")?;
            }
            let (sign, relation) = if relation == "<=" {
                (-1, ">=")
            } else {
                (1, relation)
            };
            let (plus, minus) = (
                plus.iter().map(|square| term(sign, square)),
                minus.iter().map(|square| term(-sign, square)),
            );
            writeln!(
                out,
                "{} {relation} {} ;",
                plus.chain(minus).format(" "),
                sign * bound
            )?;
        }
    }
    Ok(())
}

pub(super) const LANGUAGE: Language = Language {
    extension: "opb",
    name: "OPB",
    word: "opb",
    summary: "A 0/1 linear program for pseudo-Boolean solvers",
    breaks_symmetry: false,
    has_squares: true,
    write_queens: write,
    write,
};
