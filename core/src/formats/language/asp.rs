//! The problem as an answer set program, in clingo's language: guess pieces, then rule out bad boards.
//! N-queens says its lines by arithmetic. Any other rules have their groups as facts.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Language, Statement};
use crate::problem::{Objective, OpenBoard, Rule};

fn by_groups(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let (problem, title, piece) = (statement.problem, statement.title(), statement.piece());
    writeln!(
        out,
        "% {title}. {piece}(R,C) holds if a {piece} stands on row R, column C; row 1 is at the top."
    )?;
    writeln!(
        out,
        "\n% Any square may hold a {piece}.\n{{ {piece}(1..{0},1..{0}) }}.",
        problem.n()
    )?;
    for (sentence, rules) in problem.rules().sentences() {
        writeln!(out, "\n% {sentence}")?;
        for rule in rules {
            let (name, least) = (statement.identifier(rule), rule.at_least);
            let most = if rule.at_most == Rule::UNBOUNDED {
                String::new()
            } else {
                format!(" {}", rule.at_most)
            };
            writeln!(
                out,
                ":- member({name},G,_), not {least} {{ {piece}(R,C) : member({name},G,(R,C)) }}{most}."
            )?;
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
            "\n% The {} {piece}s.\n#{verb} {{ 1,R,C : {piece}(R,C) }}.",
            objective.name()
        )?;
    }
    if !problem.is_plain() {
        writeln!(out, "\n% Given {piece}s, and blocked squares.")?;
    }
    problem
        .queens()
        .iter()
        .try_for_each(|given| writeln!(out, "{piece}{given}."))?;
    statement
        .blocks()
        .try_for_each(|block| writeln!(out, ":- {piece}{block}."))?;
    for solution in statement.known {
        let pieces = solution.queens().map(|square| format!("{piece}{square}, "));
        writeln!(
            out,
            ":- {}{{ {piece}(R,C) }} {}.",
            pieces.format(""),
            solution.len()
        )?;
    }
    writeln!(
        out,
        "\n#show {piece}/2.\n\n% The groups: a rule, a number, and the squares.\n#defined member/3."
    )?;
    for rule in problem.rules().list() {
        let name = statement.identifier(rule);
        for (number, (group, squares)) in (1..).zip(statement.groups(rule)) {
            let pool = squares
                .iter()
                .map(|square| format!("{},{}", square.row, square.col));
            writeln!(
                out,
                "member({name},{number},({})). % {group}",
                pool.format("; ")
            )?;
        }
    }
    Ok(())
}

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
            "% Any square that is neither blocked nor attacked by a given queen may hold one."
        )?;
        OpenBoard::new(problem)
            .squares
            .iter()
            .try_for_each(|square| writeln!(out, "{{ queen{square} }}."))?;
        // Without this clingo remarks on a board that has no open square.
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
        writeln!(out, "\n% Given queens.")?;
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
    write: by_groups,
};
