//! Draws boards as text. Every drawing can be read back as a placement. A drawing without regions
//! can also be read back as a problem, although a rectangle then needs its size above it.

use std::collections::HashSet;

use crate::problem::{BoardSize, Col, Problem, Regions, Row, Solution, Square};

const MAX_DRAWN_N: usize = 60;

/// Whether the board fits a terminal. The solutions of other boards are given as lists.
pub fn can_draw(problem: &Problem) -> bool {
    problem.width().max(problem.size().side()) <= MAX_DRAWN_N
}

fn sign(square: Square, problem: &Problem, is_queen: bool) -> char {
    match is_queen {
        true => problem.rules().piece().sign(),
        false if problem.geometry().is_wall(square) => 'W',
        false if problem.is_blocked(square) => '#',
        false => '.',
    }
}

impl Solution {
    /// The board as text, with the problem's piece, blocks, walls and regions. It is empty if the
    /// board has over 60 columns, or over 3,600 squares.
    pub fn draw(&self, problem: &Problem) -> String {
        plain(problem, self)
    }
}

fn plain(problem: &Problem, solution: &Solution) -> String {
    if !can_draw(problem) {
        return String::new();
    } else if let Some(regions) = problem.regions() {
        return with_regions(problem, regions, &Vec::from_iter(solution.queens()), &[]);
    }
    let mut text = String::with_capacity(2 * problem.size().area());
    for square in problem.size().squares() {
        text.push(sign(square, problem, solution.holds(square)));
        text.push(if square.col.index() + 1 == problem.width() {
            '\n'
        } else {
            ' '
        });
    }
    text
}

/// Draws any placement, with numbered rows and columns, and with a `!` after each of the `blamed`
/// pieces. The text is empty if the board is too large to draw.
pub fn numbered(problem: &Problem, queens: &[Square], blamed: &[Square]) -> String {
    let BoardSize { rows, cols } = problem.size();
    if !can_draw(problem) {
        return String::new();
    } else if let Some(regions) = problem.regions() {
        return with_regions(problem, regions, queens, blamed);
    }
    let (queens, blamed): (HashSet<&Square>, HashSet<&Square>) =
        (queens.iter().collect(), blamed.iter().collect());
    // On a board of one row or column, a lone label of 1 would read back as a queen.
    let has_labels = rows.min(cols) > 1;
    let label_width = rows.to_string().len().max(2);
    let mut text = String::new();
    if has_labels {
        let heading: String = (0..cols)
            .map(|col| format!("{:>3}", Col::from_index(col)))
            .collect();
        text += &format!("{:label_width$}{heading}\n", "");
    }
    for row in 0..rows {
        let mut line = if has_labels {
            format!("{:>label_width$} ", Row::from_index(row))
        } else {
            String::new()
        };
        for square in (0..cols).map(|col| Square::at(row, col)) {
            let mark = if blamed.contains(&square) { '!' } else { ' ' };
            line.extend([' ', sign(square, problem, queens.contains(&square)), mark]);
        }
        text += if has_labels {
            line.trim_end()
        } else {
            line.trim()
        };
        text.push('\n');
    }
    text
}

/// Draws a board with regions. Each region has a border, and each empty square shows its label. A
/// piece is `[*]`, or `!*!` if it breaks a rule.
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
        let mut squares = String::new();
        let mut border = String::new();
        for col in 0..=n {
            if let Some(region) = region(row, col) {
                let square = Square::at(row - 1, col - 1);
                let cell = match sign(square, problem, queens.contains(&square)) {
                    '.' => regions.label(region).replace(' ', "_"),
                    '#' => "#".to_owned(),
                    // A `W` could be the label of a region.
                    'W' => "■".to_owned(),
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
