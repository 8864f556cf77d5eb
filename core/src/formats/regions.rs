//! Puzzles with regions: a square of n different labels, however it is typed, saved or shared.

use std::collections::HashMap;

use itertools::Itertools;

use super::drawn_board::{EMPTIES, WALLS, is_board_sign, is_piece, may_have_walls};
use super::grid::{Expected, Grid, Leftover, Sheet};
use super::skipped::Skipped;
use super::text::ParseError;
use super::tokens::{self, TokenKind, Tokens};
use crate::problem::{MAX_N_UNDER_RULES as MAX_N, Piece, Problem};
use crate::words::counted;

/// A smaller puzzle on one line could be any short word.
const MIN_N_ON_ONE_LINE: usize = 4;

pub(super) struct Puzzle {
    pub(super) problem: Problem,
    /// The number of stars that the file states, and its line.
    pub(super) stars: Option<(usize, usize)>,
    pub(super) skipped: Skipped,
}

/// Reads the regions. Returns `None` if the text does not look like regions. Unless regions are
/// expected, it also returns `None` for a drawn board.
pub(super) fn read(
    text: &str,
    sheet: &Sheet<'_>,
    are_expected: bool,
) -> Result<Option<Puzzle>, ParseError> {
    let is_label = |cell: char| {
        // A negative number or a spreadsheet's `#REF!` is a mistake, but `#ff8800` is a colour.
        let is_mistake = |word: String| {
            word.parse::<i64>().is_ok_and(i64::is_negative)
                || word
                    .strip_prefix('#')
                    .is_some_and(|rest| u32::from_str_radix(rest, 16).is_err())
        };
        cell != char::REPLACEMENT_CHARACTER
            && !(Sheet::is_word(cell) && is_mistake(sheet.word(cell)))
    };
    let advice = "label each square with a letter, a number, a word or a symbol";
    let expected = Expected {
        is_cell: &is_label,
        size: None,
        are_many: false,
        may_have_row_labels: true,
        noun: "label",
        advice,
        if_not_square: "",
    };
    let unlabelled = Expected {
        may_have_row_labels: false,
        ..expected
    };
    let grid = Grid::find(sheet, expected);
    if !are_expected && is_drawn_board(&grid) {
        return Ok(None);
    }
    let error = match puzzle_of(&grid, sheet) {
        Ok(puzzle) => return Ok(Some(puzzle)),
        Err(error) => error,
    };
    // What looked like the labels of rows, or like separators, may be the labels of regions.
    let signs = Sheet::of_signs(text);
    let mut others = [sheet, &signs]
        .into_iter()
        .map(|sheet| (Grid::find(sheet, unlabelled), sheet));
    if let Some(puzzle) = others.find_map(|(grid, sheet)| {
        puzzle_of(&grid, sheet)
            .ok()
            .filter(|_| grid.width > 2 && !has_separators(&grid))
    }) {
        return Ok(Some(puzzle));
    }
    let folded = Sheet::of_single_lines(text, MIN_N_ON_ONE_LINE);
    let on_one_line = folded
        .rows()
        .map(|row| Grid::folded(&folded, unlabelled, row))
        .collect_vec();
    match &on_one_line[..] {
        [only] if !repeats_labels(&grid) || grid.rows.len() < only.width - 1 => {
            puzzle_of(only, &folded).map(Some)
        }
        [_, second, ..] if grid.rows.len() < grid.width / 2 => {
            Err(super::grid::second_grid(second.rows[0].line))
        }
        _ if repeats_labels(&grid) || are_expected && !grid.rows.is_empty() => Err(error),
        _ => Ok(None),
    }
}

/// Whether the grid is a drawn board, perhaps with a mistake in it.
fn is_drawn_board(grid: &Grid<'_>) -> bool {
    let cells = || grid.rows.iter().flat_map(|row| row.cells.chars());
    let signs = || cells().filter(|cell| !cell.is_ascii_digit());
    let has_walls = may_have_walls(&grid.rows);
    let strangers = cells()
        .filter(|&cell| !(is_board_sign(cell, Piece::Queen) || has_walls && WALLS.contains(cell)))
        .take(3)
        .count();
    grid.rows.len() > 1
        && (strangers == 0
            || strangers < 3
                && (cells().unique().count() != grid.width
                    || signs().any(|cell| is_board_sign(cell, Piece::Queen)))
            || signs().any(|cell| EMPTIES.contains(cell))
                && signs().any(|cell| is_piece(cell, Piece::Queen)))
}

/// Whether labels repeat. A region has several squares, whereas prose rarely repeats its words.
fn repeats_labels(grid: &Grid<'_>) -> bool {
    let labels = grid
        .rows
        .iter()
        .flat_map(|row| row.cells.chars())
        .unique()
        .count();
    grid.rows.len() > 1
        && grid.width > 1
        && labels <= grid.width.max(grid.rows.len()) + 2
        && 3 * labels <= 2 * grid.width * grid.rows.len()
}

/// Whether every second cell is the same sign.
fn has_separators(grid: &Grid<'_>) -> bool {
    grid.rows
        .iter()
        .flat_map(|row| row.cells.chars().skip(1).step_by(2))
        .all_equal()
}

fn puzzle_of(grid: &Grid<'_>, sheet: &Sheet<'_>) -> Result<Puzzle, ParseError> {
    grid.check()?;
    let n = grid.width;
    let first = grid
        .rows
        .first()
        .ok_or_else(|| ParseError::general("the file contains no square grid of region labels; write one label for each square"))?
        .line;
    if n > MAX_N {
        return Err(ParseError::at(
            first,
            format!("a board with regions can have at most {MAX_N} rows; use a smaller board"),
        ));
    }
    let cells = grid
        .rows
        .iter()
        .flat_map(|row| row.cells.chars())
        .unique()
        .collect_vec();
    let ignoring_case = cells
        .iter()
        .map(|&cell| sheet.word(cell))
        .unique_by(|label| label.to_lowercase())
        .collect_vec();
    // Upper and lower case are different labels only if there would otherwise be too few labels.
    let spelling = |cell: char| match ignoring_case
        .iter()
        .find(|label| label.to_lowercase() == sheet.word(cell).to_lowercase())
    {
        Some(label) if ignoring_case.len() == n => label.clone(),
        _ => sheet.word(cell),
    };
    if ignoring_case.len() != n && cells.len() != n {
        let found = counted(ignoring_case.len(), "region");
        let some = ignoring_case.iter().take(30).join(" ");
        return Err(ParseError::at(
            first,
            format!(
                "a board of size {n} needs {n} regions, but this one has {found} ({some}); \
                 correct the labels"
            ),
        ));
    }
    let labels: HashMap<char, String> = cells.iter().map(|&cell| (cell, spelling(cell))).collect();
    let rows = grid
        .rows
        .iter()
        .map(|row| row.cells.chars().map(|cell| &labels[&cell]).collect_vec())
        .collect_vec();
    let mut skipped = Skipped::default();
    let stars = stated_stars(&grid.leftovers(&mut skipped)?, n, first)?;
    Ok(Puzzle {
        problem: Problem::of_regions(&rows).map_err(ParseError::general)?,
        stars,
        skipped,
    })
}

/// The number of stars that the lines around a grid state, and its line. Any size that they state
/// must be `n`.
fn stated_stars(
    leftovers: &[Leftover<'_>],
    n: usize,
    top: usize,
) -> Result<Option<(usize, usize)>, ParseError> {
    let mut stated: Option<(usize, usize)> = None;
    let mut sizes = 0;
    for leftover in leftovers {
        let Leftover { line, text, .. } = *leftover;
        let other_size = |size| {
            ParseError::at(
                line,
                format!(
                    "the file says that the size is {size}, but the regions have size {n}; \
                     correct one of them"
                ),
            )
        };
        // `8x2` is the size and the stars, and so are the bare numbers `8 2` or `8 8 2` above the
        // grid.
        let shape = Tokens::new(line, text.trim_start_matches(['#', '%', '/']))
            .find_map(|token| token.shape());
        if let Some(size) = tokens::other_size(text, n.into(), true) {
            return Err(other_size(size));
        }
        let mut stars = Vec::from_iter(
            shape
                .map(|shape| shape.cols)
                .filter(|&stars| stars != n)
                .or(stars_in_words(text)),
        );
        for &number in &leftover.numbers {
            if line <= top && number == n && sizes < 2 {
                sizes += 1;
            } else if line <= top && sizes > 0 && (1..n).contains(&number) {
                stars.push(number);
            } else {
                return Err(leftover.unexplained());
            }
        }
        for stars in stars {
            let (earlier, earlier_line) = *stated.get_or_insert((stars, line));
            if earlier != stars {
                return Err(ParseError::at(
                    line,
                    format!(
                        "this line says {}, but line {earlier_line} says {earlier}; correct one \
                         of them",
                        counted(stars, "star")
                    ),
                ));
            }
        }
    }
    Ok(stated)
}

/// The 2 of `2 stars`, `two-star`, `2★`, `starsPerRow: 2`, `2 queens per row` or `k = 2`.
fn stars_in_words(title: &str) -> Option<usize> {
    const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    let title = title
        .to_lowercase()
        .replace("star battle", "puzzle")
        .replace("starbattle", "puzzle")
        .replace(['★', '⭐'], " star ")
        .replace('-', " ");
    let title = title.replace("star", " star").replace(
        |sign: char| sign == '*' && title.matches('*').count() == 1,
        " star ",
    );
    let tokens = Tokens::new(0, title.trim_start_matches(['#', '%', '/'])).collect_vec();
    let number = |at: usize| {
        let token = tokens.get(at)?;
        token.number().map(|number| number as usize).or(NUMBERS
            .iter()
            .position(|word| *word == token.text)
            .map(|position| position + 1))
    };
    let after = |at: usize| {
        let is = (at + 1..tokens.len().min(at + 6))
            .find(|&next| tokens[next].kind != TokenKind::Word)?;
        number(is + 1).filter(|_| {
            tokens[is].kind == TokenKind::Is && (is == at + 1 || tokens[at].text != "k")
        })
    };
    (0..tokens.len()).find_map(|at| {
        let word = tokens[at].text;
        let is_per_line = tokens.get(at + 1).is_some_and(|next| next.text == "per");
        let before = || number(at.checked_sub(1)?);
        match word {
            "k" => after(at),
            "stars" => after(at).or_else(before).or(number(at + 1)),
            "star" => after(at).or_else(before),
            _ if word.starts_with("stars") || word == "starcount" => after(at),
            "queens" if is_per_line => after(at).or_else(before),
            _ => None,
        }
    })
}
