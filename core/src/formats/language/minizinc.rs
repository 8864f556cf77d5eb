//! The problem as a constraint model. N-queens has one variable for each row, and three `alldifferent`s.
//! Any other rules have one for each square, a constraint for each rule, and their groups as data.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Language, Statement};
use crate::problem::symmetry::{Symmetries, Symmetry};
use crate::problem::{Objective, Rule, Square};

fn by_groups(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let (problem, title, piece) = (statement.problem, statement.title(), statement.piece());
    let at = |square: Square| format!("at{square}");
    writeln!(
        out,
        "% {title}. x[at(r,c)] is 1 if a {piece} stands on row r, column c; row 1 is at the top."
    )?;
    writeln!(
        out,
        "int: n = {};\narray[1..n*n] of var 0..1: x;",
        problem.n()
    )?;
    writeln!(out, "function int: at(int: r, int: c) = (r - 1) * n + c;")?;
    writeln!(
        out,
        "function var int: pieces(set of int: squares) = sum(s in squares)(x[s]);"
    )?;
    for (sentence, rules) in problem.rules().sentences() {
        writeln!(out, "\n% {sentence}")?;
        for rule in rules {
            let bounds = match (rule.at_least, rule.at_most) {
                (least, Rule::UNBOUNDED) => format!(">= {least}"),
                (least, most) if least == most => format!("= {most}"),
                (0, most) => format!("<= {most}"),
                (least, most) => format!("in {least}..{most}"),
            };
            writeln!(
                out,
                "constraint forall(g in {}_groups)(pieces(g) {bounds});",
                statement.identifier(rule)
            )?;
        }
    }
    if !problem.is_plain() {
        writeln!(out, "\n% Given {piece}s, and blocked squares.")?;
    }
    problem
        .queens()
        .iter()
        .try_for_each(|&given| writeln!(out, "constraint x[{}] = 1;", at(given)))?;
    statement
        .blocks()
        .try_for_each(|block| writeln!(out, "constraint x[{}] = 0;", at(block)))?;
    for solution in statement.known {
        let squares = solution.queens().map(at).format(", ");
        writeln!(
            out,
            "constraint pieces({{{squares}}}) < {0} \\/ sum(x) > {0};",
            solution.len()
        )?;
    }
    if statement.break_symmetry {
        writeln!(
            out,
            "\n% Symmetry breaking: the board comes no later than any of its images."
        )?;
        writeln!(out, "include \"lex_lesseq.mzn\";")?;
        for &symmetry in &Symmetries::of(problem).members()[1..] {
            // Where the square (r, c) = (0, 1) of a board of size 4 goes tells the formula.
            let (row, col) = symmetry.apply(Square::at(0, 1), 4).indices();
            let [row, col] = [row, col].map(|index| ["r", "c", "n + 1 - c", "n + 1 - r"][index]);
            writeln!(
                out,
                "constraint lex_lesseq([x[at({row}, {col})] | r, c in 1..n], x);"
            )?;
        }
    }
    let goal = match problem.rules().objective() {
        Some(Objective::Fewest) => "minimize sum(x)",
        Some(Objective::Most) => "maximize sum(x)",
        None => "satisfy",
    };
    writeln!(out, "\nsolve {goal};")?;
    writeln!(
        out,
        r#"output ["[", join(",", ["[\(r),\(c)]" | r, c in 1..n where fix(x[at(r,c)]) = 1]), "]\n"];"#
    )?;
    for rule in problem.rules().list() {
        writeln!(
            out,
            "\narray[int] of set of int: {}_groups = [",
            statement.identifier(rule)
        )?;
        for (group, squares) in statement.groups(rule) {
            writeln!(
                out,
                "  {{{}}}, % {group}",
                squares.into_iter().map(at).format(", ")
            )?;
        }
        writeln!(out, "];")?;
    }
    Ok(())
}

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
        writeln!(out, "\n% Given queens.")?;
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
            "\n% Symmetry breaking: the board comes no later than any of its images."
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

/// The column that the image has in row r, read off from where the symmetry takes one square.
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
    summary: "A constraint model; for N-queens, three `alldifferent`s",
    breaks_symmetry: true,
    has_squares: false,
    write_queens: by_rows,
    write: by_groups,
};
