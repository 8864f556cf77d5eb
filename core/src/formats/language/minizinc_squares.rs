//! A MiniZinc model for any problem: a 0/1 variable for each square, and a constraint for each
//! rule.

use std::io::{self, Write};

use itertools::Itertools;

use super::Statement;
use super::pattern::{Offset, Pattern};
use crate::problem::symmetry::Symmetries;
use crate::problem::{Direction, Geometry, Objective, Rule, Square};

pub(super) fn write(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let problem = statement.problem;
    let piece = statement.piece();
    writeln!(
        out,
        "% {}. x[r,c] is 1 if a {piece} stands on row r, column c; row 1 is at the top.",
        statement.title()
    )?;
    writeln!(out, "int: n = {};", problem.n())?;
    writeln!(
        out,
        "int: width = {};",
        if problem.size().is_square() {
            "n".to_owned()
        } else {
            problem.width().to_string()
        }
    )?;
    writeln!(
        out,
        "set of int: ROWS = 1..n;\nset of int: COLS = 1..width;\narray[ROWS, COLS] of var 0..1: x;"
    )?;
    if problem.rules().wraps() {
        writeln!(
            out,
            "\n% The board is a torus: after the last row or column comes the first again."
        )?;
        writeln!(
            out,
            "function int: wrap(int: i, int: size) = ((i - 1) mod size + size) mod size + 1;"
        )?;
    }

    for (sentence, rules) in problem.rules().sentences() {
        writeln!(out, "\n% {sentence}")?;
        for rule in rules {
            writeln!(
                out,
                "{}",
                constraint(rule, &statement.identifier(rule), problem.geometry())
            )?;
        }
    }
    write_fixed_squares(out, statement)?;
    if statement.break_symmetry {
        write_symmetry_breaking(out, statement)?;
    }

    let goal = match problem.rules().objective() {
        Some(Objective::Fewest) => "minimize sum(x)",
        Some(Objective::Most) => "maximize sum(x)",
        None => "satisfy",
    };
    writeln!(out, "\nsolve {goal};")?;
    writeln!(
        out,
        r#"output ["[", join(",", ["[\(r),\(c)]" | r in ROWS, c in COLS where fix(x[r,c]) = 1]), "]\n"];"#
    )?;
    write_tables(out, statement)
}

fn constraint(rule: &Rule, name: &str, geometry: &Geometry) -> String {
    let bounds = match (rule.at_least, rule.at_most) {
        (least, Rule::UNBOUNDED) => format!(">= {least}"),
        (least, most) if least == most => format!("= {most}"),
        (0, most) => format!("<= {most}"),
        (least, most) => format!("in {least}..{most}"),
    };
    let for_all = |groups: &str, pieces: &str| {
        let separator = if groups.len() + pieces.len() > 64 {
            "\n  "
        } else {
            ""
        };
        format!("constraint forall({groups})({separator}{pieces} {bounds});")
    };
    let wraps = geometry.rules.wraps();
    let cell = |row: &str, col: &str| {
        if wraps {
            format!("x[wrap({row}, n), wrap({col}, width)]")
        } else {
            format!("x[{row}, {col}]")
        }
    };
    let list = |steps: &[Offset]| {
        let rows = steps
            .iter()
            .map(|(down, right)| format!("{down}, {right}"))
            .join(" | ");
        format!(
            "array[1..{}, 1..2] of int: {name}_step = [| {rows} |]; % rows down, columns right\n",
            steps.len()
        )
    };
    let row = format!("r + {name}_step[s,1]");
    let col = format!("c + {name}_step[s,2]");
    let on_board = if wraps {
        String::new()
    } else {
        format!(" where {row} in ROWS /\\ {col} in COLS")
    };
    let diagonals = geometry.wrapped_diagonals();

    match Pattern::of(&rule.shape, geometry) {
        Pattern::Lines(Direction::Row) => for_all("r in ROWS", "sum(c in COLS)(x[r,c])"),
        Pattern::Lines(Direction::Column) => for_all("c in COLS", "sum(r in ROWS)(x[r,c])"),
        Pattern::Lines(direction) if wraps => {
            let sign = if direction == Direction::Falling {
                '-'
            } else {
                '+'
            };
            for_all(
                &format!("d in 1..{diagonals}"),
                &format!(
                    "sum(r in ROWS, c in COLS where wrap(r {sign} c, {diagonals}) = d)(x[r,c])"
                ),
            )
        }
        Pattern::Lines(Direction::Falling) => for_all(
            "d in 1-width..n-1",
            "sum(r in ROWS where r-d in COLS)(x[r,r-d])",
        ),
        Pattern::Lines(Direction::Rising) => for_all(
            "d in 2..n+width",
            "sum(r in ROWS where d-r in COLS)(x[r,d-r])",
        ),
        Pattern::Pairs(steps) => {
            list(&steps)
                + &for_all(
                    &format!("r in ROWS, c in COLS, s in 1..{}{on_board}", steps.len()),
                    &format!("x[r,c] + {}", cell(&row, &col)),
                )
        }
        Pattern::Windows(height, width) => {
            let (down, right) = (height - 1, width - 1);
            let corners = if wraps {
                "r in ROWS, c in COLS".to_owned()
            } else {
                format!("r in 1..n-{down}, c in 1..width-{right}")
            };
            for_all(
                &corners,
                &format!(
                    "sum(i in r..r+{down}, j in c..c+{right})({})",
                    cell("i", "j")
                ),
            )
        }
        Pattern::Neighbours(steps) => {
            list(&steps)
                + &for_all(
                    "r in ROWS, c in COLS",
                    &format!(
                        "x[r,c] + sum(s in 1..{}{on_board})({})",
                        steps.len(),
                        cell(&row, &col)
                    ),
                )
        }
        Pattern::Star(directions) => {
            let same = |a: &str, b: &str| {
                if wraps {
                    format!("wrap({a}, {diagonals}) = wrap({b}, {diagonals})")
                } else {
                    format!("{a} = {b}")
                }
            };
            let in_line = directions.iter().map(|direction| match direction {
                Direction::Row => "i = r".to_owned(),
                Direction::Column => "j = c".to_owned(),
                Direction::Falling => same("i-j", "r-c"),
                Direction::Rising => same("i+j", "r+c"),
            });
            for_all(
                "r in ROWS, c in COLS",
                &format!(
                    "sum(i in ROWS, j in COLS where {})(x[i,j])",
                    in_line.format(" \\/ ")
                ),
            )
        }
        Pattern::Board => format!("constraint sum(x) {bounds};"),
        Pattern::Table => for_all(&format!("group in {name}_groups"), "pieces(group)"),
    }
}

fn cell_of(square: Square) -> String {
    format!("x[{},{}]", square.row, square.col)
}

fn write_fixed_squares(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    for (title, squares, has_piece) in statement.fixed_squares() {
        writeln!(out, "\n% {title}")?;
        for square in squares {
            writeln!(
                out,
                "constraint {} = {};",
                cell_of(square),
                u8::from(has_piece)
            )?;
        }
    }
    for solution in statement.known {
        let cells = solution.queens().map(cell_of).format(", ");
        writeln!(
            out,
            "constraint sum([0, {cells}]) < {0} \\/ sum(x) > {0};",
            solution.len()
        )?;
    }
    Ok(())
}

fn write_symmetry_breaking(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    writeln!(
        out,
        "\n% Symmetry breaking: the board is not lexicographically larger than any rotation or \
         reflection of it."
    )?;
    writeln!(out, "include \"lex_lesseq.mzn\";")?;
    for &symmetry in &Symmetries::of(statement.problem).members()[1..] {
        // The image of the square (0, 1) on a board of size 4 determines the formula.
        let (row, col) = symmetry.apply(Square::at(0, 1), 4).indices();
        let [row, col] = [row, col].map(|index| ["r", "c", "width + 1 - c", "n + 1 - r"][index]);
        writeln!(
            out,
            "constraint lex_lesseq([x[{row}, {col}] | r in ROWS, c in COLS], array1d(x));"
        )?;
    }
    Ok(())
}

fn write_tables(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    for (position, rule) in statement.rules_with_tables().enumerate() {
        if position == 0 {
            writeln!(
                out,
                "\n% A group is a set of squares. The squares are numbered row by row."
            )?;
            writeln!(
                out,
                "function int: at(int: r, int: c) = (r - 1) * width + c;"
            )?;
            writeln!(
                out,
                "function var int: pieces(set of int: group) = sum(s in group)(array1d(x)[s]);"
            )?;
        }
        writeln!(
            out,
            "\narray[int] of set of int: {}_groups = [",
            statement.identifier(rule)
        )?;
        for (group, squares) in statement.groups(rule) {
            writeln!(
                out,
                "  {{{}}}, % {group}",
                squares
                    .iter()
                    .map(|square| format!("at{square}"))
                    .format(", ")
            )?;
        }
        writeln!(out, "];")?;
    }
    Ok(())
}
