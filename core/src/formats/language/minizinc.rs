//! The problem as a constraint model. N-queens has one variable for each row, and three
//! `alldifferent`s. Any other problem has a variable for each square: see
//! [`super::minizinc_squares`].

use std::io::{self, Write};

use itertools::Itertools;

use super::{Language, Statement, minizinc_squares};
use crate::problem::Square;
use crate::problem::symmetry::{Symmetries, Symmetry};

fn by_rows(
    out: &mut dyn Write,
    &Statement {
        problem,
        break_symmetry,
        known,
        ..
    }: &Statement<'_>,
) -> io::Result<()> {
    let n = problem.n();
    write!(
        out,
        "% N-queens. q[r] is the column of the queen in row r; row 1 is at the top.
include \"alldifferent.mzn\";

int: n = {n};
array[1..n] of var 1..n: q;

constraint alldifferent(q);                      % columns
constraint alldifferent([q[r] + r | r in 1..n]); % rising diagonals
constraint alldifferent([q[r] - r | r in 1..n]); % falling diagonals
"
    )?;
    if !problem.queens().is_empty() {
        writeln!(out, "\n% Pre-placed queens.")?;
    }
    for queen in problem.queens() {
        writeln!(out, "constraint q[{}] = {};", queen.row, queen.col)?;
    }
    if problem.has_blocks() {
        writeln!(out, "\n% Blocked squares.")?;
    }
    for block in problem.blocked_squares() {
        writeln!(out, "constraint q[{}] != {};", block.row, block.col)?;
    }
    for solution in known {
        writeln!(
            out,
            "constraint exists(r in 1..n)(q[r] != [{}][r]);",
            solution.columns().iter().format(", ")
        )?;
    }
    let group = if break_symmetry {
        Symmetries::of(problem)
    } else {
        Symmetries::trivial(n)
    };
    if !group.is_trivial() && n > 1 {
        writeln!(
            out,
            "\n% Symmetry breaking: the board is not lexicographically larger than any rotation \
             or reflection of it."
        )?;
        writeln!(out, "include \"inverse.mzn\";\ninclude \"lex_lesseq.mzn\";")?;
        writeln!(
            out,
            "array[1..n] of var 1..n: p; % the row of the queen in each column\nconstraint inverse(q, p);"
        )?;
        for &symmetry in &group.members()[1..] {
            writeln!(
                out,
                "constraint lex_lesseq(q, [{} | r in 1..n]);",
                image_of_row(symmetry)
            )?;
        }
    }
    writeln!(
        out,
        "\nsolve :: int_search(q, first_fail, indomain_min) satisfy;"
    )?;
    writeln!(out, "output [show(q), \"\\n\"];")
}

/// Returns an expression for the column that the symmetric image has in row r. It is derived from
/// where the symmetry maps one square.
fn image_of_row(symmetry: Symmetry) -> String {
    let (row, col) = symmetry.apply(Square::at(0, 1), 4).indices();
    let array = if matches!(row, 0 | 3) { "q" } else { "p" };
    let index = if row < 2 { "r" } else { "n + 1 - r" };
    format!("{}{array}[{index}]", if col < 2 { "" } else { "n + 1 - " })
}

pub(super) const LANGUAGE: Language = Language {
    extension: "mzn",
    name: "MiniZinc",
    word: "minizinc",
    summary: "A MiniZinc model. For N-queens it has three `alldifferent` constraints",
    breaks_symmetry: true,
    has_squares: false,
    write_queens: by_rows,
    write: minizinc_squares::write,
};
