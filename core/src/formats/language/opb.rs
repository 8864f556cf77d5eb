//! The 0/1 linear model in the OPB format of the pseudo-Boolean competitions.

use std::io::{self, Write};

use itertools::Itertools;

use super::linear::{self, Constraint};
use super::{Language, Statement};

use crate::problem::{Objective, Square};

/// `separator` stands before the fields that the competitions added to the header in 2024.
fn write(out: &mut dyn Write, statement: &Statement<'_>, separator: &str) -> io::Result<()> {
    let size = statement.problem.size();
    let squares = linear::numbered_squares(statement);
    let title = statement.title();
    let piece = statement.piece();
    let sections = || linear::sections(statement, &squares).into_iter();
    let has_objective = statement.problem.rules().objective().is_some();
    let constraints = sections().flat_map(|(_, constraints)| constraints);
    write_header(out, squares.len(), has_objective, constraints, separator)?;
    writeln!(out, "* {title}, {}. Row 1 is at the top.", size.label())?;
    if statement.is_compact {
        for (number, square) in (1..).zip(&squares) {
            writeln!(out, "* x{number} is 1 if a {piece} stands on {square}.")?;
        }
    } else {
        writeln!(
            out,
            "* Variable (r-1)*{} + c is 1 if a {piece} stands on row r, column c.",
            size.cols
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
            let plus = plus.iter().map(|square| term(sign, square));
            let minus = minus.iter().map(|square| term(-sign, square));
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

/// Writes the first line, as the competitions have required it since 2024. `intsize` is the number
/// of bits in the largest sum of the absolute values of the integers in one constraint, or in the
/// objective.
fn write_header(
    out: &mut dyn Write,
    variables: usize,
    has_objective: bool,
    constraints: impl Iterator<Item = Constraint>,
    separator: &str,
) -> io::Result<()> {
    let mut count = 0;
    let mut equalities = 0;
    let mut largest_sum = if has_objective { variables as u64 } else { 1 };
    for constraint in constraints {
        count += 1;
        equalities += usize::from(constraint.relation == "=");
        let terms = (constraint.plus.len() + constraint.minus.len()) as u64;
        largest_sum = largest_sum.max(terms + constraint.bound.unsigned_abs());
    }
    let bits = largest_sum.ilog2() + 1;
    writeln!(
        out,
        "* #variable= {variables} #constraint= {count}{separator}#equal= {equalities} intsize= {bits}"
    )
}

/// clasp rejects the new fields of the header, so this version turns them into a comment with a
/// `*`.
fn write_for_any_solver(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    write(out, statement, " * ")
}

fn write_for_competition(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    write(out, statement, " ")
}

pub(super) const LANGUAGE: Language = Language {
    extension: "opb",
    name: "OPB",
    word: "opb",
    summary: "A 0/1 linear program for pseudo-Boolean solvers, such as clasp",
    breaks_symmetry: false,
    has_squares: true,
    write_queens: write_for_any_solver,
    write: write_for_any_solver,
};

pub const OPB24: Language = Language {
    word: "opb24",
    summary: "Like opb, with the header that competitions require since 2024. clasp rejects it",
    write_queens: write_for_competition,
    write: write_for_competition,
    ..LANGUAGE
};
