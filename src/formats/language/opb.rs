//! The 0/1 linear model in the OPB format of the pseudo-Boolean competitions.

use std::io::{self, Write};

use itertools::Itertools;

use super::linear::{self, Constraint};
use super::{Language, Statement};

fn write(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let (n, squares) = (statement.problem.n(), linear::numbered_squares(statement));
    let count: usize = linear::groups(statement, &squares)
        .into_iter()
        .map(|(_, constraints)| constraints.count())
        .sum();
    writeln!(
        out,
        "* #variable= {} #constraint= {count}\n* N-queens, n = {n}. Row 1 is at the top.",
        squares.len()
    )?;
    if statement.is_compact {
        (1..).zip(&squares).try_for_each(|(number, square)| {
            writeln!(out, "* x{number} is 1 if a queen stands on {square}.")
        })?;
    } else {
        writeln!(
            out,
            "* Variable (r-1)*{n} + c is 1 if a queen stands on row r, column c."
        )?;
    }
    writeln!(
        out,
        "* The format has no <=, so \"at most\" is written with both sides negated."
    )?;
    for (title, constraints) in linear::groups(statement, &squares) {
        for (
            position,
            Constraint {
                squares: summed,
                is_equality,
                bound,
                ..
            },
        ) in constraints.enumerate()
        {
            if position == 0 {
                writeln!(out, "* {title}")?;
            }
            let (sign, relation) = if is_equality {
                ('+', "= ")
            } else {
                ('-', ">= -")
            };
            let terms = summed.iter().map(|square| {
                format!(
                    "{sign}1 x{}",
                    squares.partition_point(|other| other <= square)
                )
            });
            writeln!(out, "{} {relation}{bound} ;", terms.format(" "))?;
        }
    }
    Ok(())
}

pub(super) const LANGUAGE: Language = Language {
    extension: "opb",
    name: "OPB",
    breaks_symmetry: false,
    has_squares: true,
    write,
};
