//! Boards as text. Whatever is drawn here reads back as a placement, and without regions as a problem too.

use std::collections::HashSet;

use crate::problem::{Col, Problem, Regions, Row, Solution, Square};

/// Larger boards do not fit a terminal, and are given as lists.
pub const LARGEST_DRAWN: usize = 60;

fn sign(square: Square, problem: &Problem, is_queen: bool) -> char {
    match is_queen {
        true => problem.rules().piece().sign(),
        false if problem.is_blocked(square) => '#',
        false => '.',
    }
}

impl Solution {
    /// The board as text, with the problem's piece, blocks and regions. Empty above n = 60.
    pub fn draw(&self, problem: &Problem) -> String {
        plain(problem, self)
    }
}

fn plain(problem: &Problem, solution: &Solution) -> String {
    if problem.n() > LARGEST_DRAWN {
        return String::new();
    } else if let Some(regions) = problem.regions() {
        return with_regions(problem, regions, &Vec::from_iter(solution.queens()), &[]);
    }
    let mut text = String::with_capacity(2 * problem.n() * problem.n());
    for square in Square::all(problem.n()) {
        text.push(sign(square, problem, solution.holds(square)));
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
pub fn numbered(problem: &Problem, queens: &[Square], blamed: &[Square]) -> String {
    let n = problem.n();
    if n > LARGEST_DRAWN {
        return String::new();
    } else if let Some(regions) = problem.regions() {
        return with_regions(problem, regions, queens, blamed);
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

/// Each region has a border, and each empty square its label. A piece is `[*]`, or `!*!` if it is blamed.
fn with_regions(
    problem: &Problem,
    regions: &Regions,
    queens: &[Square],
    blamed: &[Square],
) -> String {
    let n = problem.n();
    let width = 2
        + (0..n)
            .map(|region| regions.label(region).chars().count())
            .max()
            .unwrap_or(1);
    // The margin above and to the left has the index 0, so that it can count as one more region.
    let region = |row: usize, col: usize| {
        ((1..=n).contains(&row) && (1..=n).contains(&col))
            .then(|| regions.of(Square::at(row - 1, col - 1)))
    };
    let is_parted_below = |row, col| region(row, col) != region(row + 1, col);
    let is_parted_right = |row, col| region(row, col) != region(row, col + 1);

    let mut text = String::new();
    for row in 0..=n {
        let (mut squares, mut border) = (String::new(), String::new());
        for col in 0..=n {
            if let Some(region) = region(row, col) {
                let square = Square::at(row - 1, col - 1);
                let cell = match sign(square, problem, queens.contains(&square)) {
                    '.' => regions.label(region).replace(' ', "_"),
                    '#' => "#".to_owned(),
                    piece if blamed.contains(&square) => format!("!{piece}!"),
                    piece => format!("[{piece}]"),
                };
                squares += &format!("{cell:^width$}");
            }
            squares.push(if is_parted_right(row, col) { '|' } else { ' ' });
            if col > 0 {
                border += &if is_parted_below(row, col) { "-" } else { " " }.repeat(width);
            }
            let across = is_parted_below(row, col) || is_parted_below(row, col + 1);
            let down = is_parted_right(row, col) || is_parted_right(row + 1, col);
            border.push([' ', '-', '|', '+'][usize::from(across) + 2 * usize::from(down)]);
        }
        if row > 0 {
            text += &format!("{squares}\n");
        }
        text += &format!("{border}\n");
    }
    text
}
