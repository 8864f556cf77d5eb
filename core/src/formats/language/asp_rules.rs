//! An answer set program for any problem: a choice for each square, and a constraint for each rule.
//!
//! An atom for a square off the board is never true, so a constraint need not stop at the edges.

use std::io::{self, Write};

use itertools::Itertools;

use super::Statement;
use super::pattern::{Offset, Pattern};
use crate::problem::{Direction, Objective, Rule};

pub(super) fn write(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    let problem = statement.problem;
    let piece = statement.piece();
    writeln!(
        out,
        "% {}. {piece}(R,C) holds if a {piece} stands on row R, column C; row 1 is at the top.",
        statement.title()
    )?;
    writeln!(out, "#const n = {}.", problem.n())?;
    writeln!(
        out,
        "#const width = {}.",
        if problem.size().is_square() {
            "n".to_owned()
        } else {
            problem.width().to_string()
        }
    )?;
    writeln!(
        out,
        "\n% Any square may hold a {piece}.\n{{ {piece}(1..n,1..width) }}."
    )?;

    for (sentence, rules) in problem.rules().sentences() {
        writeln!(out, "\n% {sentence}")?;
        for rule in rules {
            writeln!(out, "{}", constraint(rule, statement))?;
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
    for (title, squares, has_piece) in statement.fixed_squares() {
        writeln!(out, "\n% {title}")?;
        for square in squares {
            writeln!(
                out,
                "{}{piece}{square}.",
                if has_piece { "" } else { ":- " }
            )?;
        }
    }
    for solution in statement.known {
        let pieces = solution.queens().map(|square| format!("{piece}{square}, "));
        writeln!(
            out,
            ":- {}{{ {piece}(R,C) }} {}.",
            pieces.format(""),
            solution.len()
        )?;
    }
    writeln!(out, "\n#show {piece}/2.")?;
    write_tables(out, statement)
}

fn constraint(rule: &Rule, statement: &Statement<'_>) -> String {
    let geometry = statement.problem.geometry();
    let name = statement.identifier(rule);
    let piece = statement.piece();
    let least = if rule.at_least > 0 {
        format!("{} ", rule.at_least)
    } else {
        String::new()
    };
    let most = if rule.at_most == Rule::UNBOUNDED {
        String::new()
    } else {
        format!(" {}", rule.at_most)
    };
    let for_all = |groups: &str, pieces: &str| {
        let separator = if groups.len() + pieces.len() > 72 {
            "\n   "
        } else {
            " "
        };
        format!(":- {groups},{separator}not {least}{{ {pieces} }}{most}.")
    };
    let wraps = geometry.rules.wraps();
    // The remainder of a negative number is negative in clingo, so it is taken twice.
    let wrapped = |index: &str, size: &str| format!("(({index}-1)\\{size}+{size})\\{size}+1");
    let atom = |row: &str, col: &str| {
        if wraps {
            format!("{piece}({}, {})", wrapped(row, "n"), wrapped(col, "width"))
        } else {
            format!("{piece}({row},{col})")
        }
    };
    let list = |steps: &[Offset]| {
        let pool = steps
            .iter()
            .map(|(down, right)| format!("{down},{right}"))
            .join("; ");
        format!("{name}_step({pool}). % rows down, columns right\n")
    };
    let squares = "R = 1..n, C = 1..width";
    let diagonals = geometry.wrapped_diagonals();

    match Pattern::of(&rule.shape, geometry) {
        Pattern::Lines(Direction::Row) => for_all("R = 1..n", &format!("{piece}(R,C)")),
        Pattern::Lines(Direction::Column) => for_all("C = 1..width", &format!("{piece}(R,C)")),
        Pattern::Lines(direction) if wraps => {
            let number = if direction == Direction::Falling {
                "R-C+width"
            } else {
                "R+C"
            };
            for_all(
                &format!("D = 0..{}", diagonals - 1),
                &format!("{piece}(R,C) : {squares}, ({number})\\{diagonals} = D"),
            )
        }
        Pattern::Lines(Direction::Falling) => {
            for_all("D = 1-width..n-1", &format!("{piece}(R,R-D) : R = 1..n"))
        }
        Pattern::Lines(Direction::Rising) => {
            for_all("D = 2..n+width", &format!("{piece}(R,D-R) : R = 1..n"))
        }
        Pattern::Pairs(steps) => {
            let on_board = if wraps {
                ""
            } else {
                ", R+I = 1..n, C+J = 1..width"
            };
            list(&steps)
                + &for_all(
                    &format!("{squares}, {name}_step(I,J){on_board}"),
                    &format!("{piece}(R,C); {}", atom("R+I", "C+J")),
                )
        }
        Pattern::Windows(height, width) => {
            let (down, right) = (height - 1, width - 1);
            let corners = if wraps {
                squares.to_owned()
            } else {
                format!("R = 1..n-{down}, C = 1..width-{right}")
            };
            for_all(
                &corners,
                &format!("{} : I = 0..{down}, J = 0..{right}", atom("R+I", "C+J")),
            )
        }
        Pattern::Neighbours(steps) => {
            list(&steps)
                + &for_all(
                    squares,
                    &format!("{piece}(R,C); {} : {name}_step(I,J)", atom("R+I", "C+J")),
                )
        }
        Pattern::Star(directions) => {
            let on_torus = |difference: &str| {
                format!("{piece}(I,J) : I = 1..n, J = 1..width, ({difference})\\{diagonals} = 0")
            };
            let lines = directions.iter().map(|direction| match direction {
                Direction::Row => format!("{piece}(R,J)"),
                Direction::Column => format!("{piece}(I,C)"),
                Direction::Falling if wraps => on_torus("I-J-R+C"),
                Direction::Rising if wraps => on_torus("I+J-R-C"),
                Direction::Falling => format!("{piece}(I,C-R+I) : I = 1..n"),
                Direction::Rising => format!("{piece}(I,C+R-I) : I = 1..n"),
            });
            for_all(squares, &lines.format("; ").to_string())
        }
        Pattern::Board => format!(":- not {least}{{ {piece}(R,C) }}{most}."),
        Pattern::Table => for_all(
            &format!("member({name},G,_)"),
            &format!("{piece}(R,C) : member({name},G,(R,C))"),
        ),
    }
}

fn write_tables(out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
    for (position, rule) in statement.rules_with_tables().enumerate() {
        if position == 0 {
            writeln!(
                out,
                "\n% The groups: a rule, a number, and the squares.\n#defined member/3."
            )?;
        }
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
