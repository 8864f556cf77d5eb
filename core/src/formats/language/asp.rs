//! The problem as an answer set program, in clingo's language: guess pieces, then rule out bad
//! boards. This file has the textbook's program for N-queens. [`super::asp_rules`] writes any other
//! problem.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Language, Statement, asp_rules};
use crate::problem::OpenBoard;

fn by_lines(
    out: &mut dyn Write,
    &Statement {
        problem,
        is_compact,
        known,
        ..
    }: &Statement<'_>,
) -> io::Result<()> {
    writeln!(
        out,
        "% N-queens. queen(R,C) holds if a queen stands on row R, column C; row 1 is at the top."
    )?;
    writeln!(out, "#const n = {}.\n", problem.n())?;
    if is_compact {
        writeln!(
            out,
            "% A queen may stand on any square that is neither blocked nor attacked by a \
             pre-placed queen."
        )?;
        OpenBoard::new(problem)
            .squares
            .iter()
            .try_for_each(|square| writeln!(out, "{{ queen{square} }}."))?;
        // Without this line, clingo prints a warning for a board that has no open square.
        writeln!(out, "#defined queen/2.")?;
    } else {
        writeln!(
            out,
            "% Any square may hold a queen.\n{{ queen(1..n,1..n) }}."
        )?;
    }
    write!(
        out,
        "
% Exactly one in each row and column, and at most one on each diagonal.
:- R = 1..n, not 1 {{ queen(R,C) }} 1.
:- C = 1..n, not 1 {{ queen(R,C) }} 1.
:- D = 1-n..n-1, 2 {{ queen(R,C) : C = R-D, R = 1..n }}.
:- D = 2..2*n, 2 {{ queen(R,C) : C = D-R, R = 1..n }}.
"
    )?;
    if !problem.queens().is_empty() {
        writeln!(out, "\n% Pre-placed queens.")?;
    }
    problem
        .queens()
        .iter()
        .try_for_each(|queen| writeln!(out, "queen{queen}."))?;
    if problem.has_blocks() {
        writeln!(out, "\n% Blocked squares.")?;
    }
    problem
        .blocked_squares()
        .filter(|&block| !is_compact || problem.is_given(block))
        .try_for_each(|block| writeln!(out, ":- queen{block}."))?;
    known.iter().try_for_each(|solution| {
        writeln!(
            out,
            ":- {}.",
            solution
                .queens()
                .map(|queen| format!("queen{queen}"))
                .format(", ")
        )
    })?;
    writeln!(out, "\n#show queen/2.")
}

pub(super) const LANGUAGE: Language = Language {
    extension: "asp",
    name: "ASP",
    word: "asp",
    summary: "An answer set program, for clingo",
    breaks_symmetry: false,
    has_squares: true,
    write_queens: by_lines,
    write: asp_rules::write,
};
