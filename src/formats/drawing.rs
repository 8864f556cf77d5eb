//! Boards as text. Whatever is drawn here reads back as a problem or a placement.

use std::collections::HashSet;

use crate::problem::{Col, Problem, Row, Square};

/// Larger boards do not fit a terminal, and are given as lists.
pub(crate) const LARGEST_DRAWN: usize = 60;

fn sign(square: Square, problem: &Problem, is_queen: bool) -> char {
    match is_queen {
        true => 'Q',
        false if problem.is_blocked(square) => '#',
        false => '.',
    }
}

/// A solution, with one queen in each row. Empty for a board that is too large to draw.
pub(crate) fn plain(problem: &Problem, columns: &[Col]) -> String {
    if problem.n() > LARGEST_DRAWN {
        return String::new();
    }
    let mut text = String::with_capacity(2 * problem.n() * problem.n());
    for square in Square::all(problem.n()) {
        text.push(sign(
            square,
            problem,
            columns.get(square.row.index()) == Some(&square.col),
        ));
        text.push(if square.col.index() + 1 == problem.n() {
            '\n'
        } else {
            ' '
        });
    }
    text
}

/// Any queens, with numbered rows and columns, and a `!` after each of the `blamed`. Empty for a
/// board that is too large to draw.
pub(crate) fn numbered(problem: &Problem, queens: &[Square], blamed: &[Square]) -> String {
    let n = problem.n();
    if n > LARGEST_DRAWN {
        return String::new();
    }
    let (queens, blamed): (HashSet<&Square>, HashSet<&Square>) =
        (queens.iter().collect(), blamed.iter().collect());
    if n == 1 {
        // A lone label of 1 would read back as a queen.
        return format!("{}\n", sign(Square::at(0, 0), problem, !queens.is_empty()));
    }
    let heading: String = (0..n)
        .map(|col| format!("{:>3}", Col::from_index(col)))
        .collect();
    let mut text = format!("  {heading}\n");
    for row in 0..n {
        let mut line = format!("{:>2} ", Row::from_index(row));
        for square in (0..n).map(|col| Square::at(row, col)) {
            let mark = if blamed.contains(&square) { '!' } else { ' ' };
            line.extend([' ', sign(square, problem, queens.contains(&square)), mark]);
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
