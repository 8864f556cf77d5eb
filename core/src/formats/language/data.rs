//! Writes only the problem, as data for someone else's model: a MiniZinc data file, or ASP facts.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Language, Statement};
use crate::problem::{Problem, Square};

/// The value of one parameter. Rows, columns and regions count from 1.
pub enum Value {
    Number(usize),
    Squares(Vec<Square>),
    /// A number for each square, row by row.
    Grid(Vec<Vec<usize>>),
}

/// Every parameter that a model may ask for, under its name in MiniZinc.
pub fn parameters(problem: &Problem) -> Vec<(&'static str, Value)> {
    let n = problem.n();
    let mut parameters = vec![
        ("n", Value::Number(n)),
        ("width", Value::Number(problem.width())),
        ("given", Value::Squares(problem.queens().to_vec())),
        (
            "blocked",
            Value::Squares(problem.blocked_squares().sorted().dedup().collect()),
        ),
        ("wall", Value::Squares(problem.walls().to_vec())),
    ];
    if let Some(regions) = problem.regions() {
        let rows = regions
            .numbers()
            .chunks(n)
            .map(|row| row.iter().map(|region| region + 1).collect());
        parameters.push(("region", Value::Grid(rows.collect())));
    }
    parameters.extend(
        problem
            .rules()
            .stored()
            .stars
            .map(|stars| ("stars", Value::Number(stars))),
    );
    parameters
}

/// The name of a parameter in ASP. There `n` is usually a constant, so the fact is called `size`.
pub fn predicate(name: &'static str) -> &'static str {
    if name == "n" { "size" } else { name }
}

impl Value {
    pub fn as_dzn(&self, name: &str) -> String {
        let rows = match self {
            Self::Number(number) => return format!("{name} = {number};\n"),
            Self::Squares(squares) => squares
                .iter()
                .map(|square| format!("{}, {}", square.row, square.col))
                .collect_vec(),
            Self::Grid(rows) => rows.iter().map(|row| row.iter().join(", ")).collect(),
        };
        if rows.is_empty() {
            format!("{name} = [| |];\n")
        } else {
            format!("{name} = [|\n  {} |];\n", rows.join(" |\n  "))
        }
    }

    pub fn as_facts(&self, name: &'static str) -> String {
        let name = predicate(name);
        match self {
            Self::Number(number) => format!("{name}({number}).\n"),
            // Without this line clingo warns that the predicate has no facts.
            Self::Squares(squares) if squares.is_empty() => format!("#defined {name}/2.\n"),
            Self::Squares(squares) => squares
                .iter()
                .map(|square| format!("{name}{square}.\n"))
                .collect(),
            Self::Grid(rows) => {
                let line = |(row, numbers): (usize, &Vec<usize>)| {
                    (1..)
                        .zip(numbers)
                        .map(|(col, number)| format!("{name}({row},{col},{number})."))
                        .join(" ")
                        + "\n"
                };
                (1..).zip(rows).map(line).collect()
            }
        }
    }
}

fn write(
    out: &mut dyn Write,
    problem: &Problem,
    spell: fn(&Value, &'static str) -> String,
) -> io::Result<()> {
    writeln!(
        out,
        "% Rows and columns count from 1, and row 1 is at the top."
    )?;
    for (name, value) in parameters(problem) {
        // MiniZinc rejects data that a model does not declare, and a square board without walls
        // needs neither of these parameters.
        if !problem.is_regular() || !["width", "wall"].contains(&name) {
            out.write_all(spell(&value, name).as_bytes())?;
        }
    }
    Ok(())
}

fn write_dzn(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    write(out, statement.problem, |value, name| value.as_dzn(name))
}

fn write_facts(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    write(out, statement.problem, Value::as_facts)
}

pub(super) const DZN: Language = Language {
    extension: "dzn",
    name: "MiniZinc data",
    word: "dzn",
    summary: "Only the problem, as data for your own MiniZinc model",
    breaks_symmetry: false,
    has_squares: false,
    write_queens: write_dzn,
    write: write_dzn,
};

pub(super) const FACTS: Language = Language {
    extension: "facts",
    name: "ASP facts",
    word: "facts",
    summary: "Only the problem, as facts for your own answer set program",
    breaks_symmetry: false,
    has_squares: false,
    write_queens: write_facts,
    write: write_facts,
};
