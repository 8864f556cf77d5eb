//! Placements as drawn boards, one or many.

use itertools::Itertools;

use super::{check_title, written};
use crate::formats::drawn_board::{self, BLOCKS, EMPTIES, WALLS, is_board_sign, is_piece, squares};
use crate::formats::grid::{BLANK, Grid, Row, Sheet, between_labels, is_border};
use crate::formats::skipped::Skipped;
use crate::formats::text::ParseError;

use crate::message::{Hint, Message};
use crate::problem::symmetry::Symmetries;
use crate::problem::{BoardSize, Problem, Regions, Square};
use crate::words::quoted;

/// The line on which each board starts, and its pieces.
type Boards = Vec<(usize, Vec<Square>)>;

/// Reads the boards. Returns `None` if the text is not a drawing.
pub(super) fn read(
    text: &str,
    problem: &Problem,
    skipped: &mut Skipped,
) -> Result<Option<Boards>, ParseError> {
    let size = problem.size();
    let n = size.cols;
    // A list of columns has many digits that a drawn row never has. Testing for them avoids parsing
    // a long list as a grid.
    let may_be_row = |text: &str| {
        let mut digits = text.bytes().filter(|byte| (b'2'..=b'9').contains(byte));
        2 * text.len() >= n
            && (problem.regions().is_some()
                || digits
                    .nth(if n.max(size.rows) < 10 { 2 } else { 8 })
                    .is_none())
    };
    let sheet = Sheet::new(text, &may_be_row);
    if let Some(regions) = problem.regions()
        && let Some(boards) = over_regions(&sheet, problem, regions, skipped)?
    {
        return Ok(Some(boards));
    }
    let piece = problem.rules().piece();
    let own_signs = two_signs(&sheet, size);
    let is_cell =
        |sign: char| is_board_sign(sign, piece) || WALLS.contains(sign) || own_signs.contains(sign);
    let grid = Grid::find(&sheet, drawn_board::expected(&is_cell, size));
    // A list may repeat column 1, so a text that has only ones is not a drawing.
    let signs = || squares(&grid.rows).map(|(_, sign)| sign);
    let has_signs = signs().any(|sign| sign != BLANK)
        && signs().any(|sign| sign != '1' && (size.area() > 1 || sign != '0'));
    let is_whole = grid.width == n && has_signs && grid.check().is_ok();
    if !is_whole && !sheet.rows().any(|row| can_only_be_drawn(row, problem)) {
        return Ok(None);
    }
    grid.check()?;
    if let Some(row) = grid.rows.first().filter(|_| grid.width != n) {
        return Err(ParseError::at(
            row.line,
            format!(
                "the drawn board has size {}, but the problem has size {size}; correct one of them",
                grid.width
            ),
        ));
    }
    let is_false_wall = |&(square, sign): &(Square, char)| {
        WALLS.contains(sign) && !own_signs.contains(sign) && !problem.geometry().is_wall(square)
    };
    for rows in grid.rows.chunks(size.rows) {
        if let Some((square, _)) = squares(rows).find(is_false_wall) {
            let message = Message::from(format!(
                "{square} is drawn as a wall, and the problem has no wall there; correct the drawing, or add "
            )) + Hint::Wall;
            return Err(ParseError::at(rows[square.row.index()].line, message));
        }
    }
    let signs = signs_of_pieces(&grid.rows, problem)?;
    let pieces = |rows: &[Row]| {
        squares(rows)
            .filter(|(_, sign)| signs.contains(sign))
            .map(|(square, _)| square)
            .collect()
    };
    let boards = grid
        .rows
        .chunks(size.rows)
        .map(|rows| (rows[0].line, pieces(rows)))
        .collect();
    account_for_the_rest(&grid, boards, problem, skipped).map(Some)
}

/// The two signs that the rows are drawn with, whatever they are, if many rows agree on two.
fn two_signs(sheet: &Sheet<'_>, size: BoardSize) -> String {
    let n = size.cols;
    let pair = |row: &Row| {
        let cells = row.cells.trim_matches(BLANK);
        let cells = if cells.chars().count() > n {
            between_labels(row).trim_matches(BLANK)
        } else {
            cells
        };
        let signs: String = cells.chars().dedup().unique().take(3).sorted().collect();
        let is_sign = |sign: char| {
            !Sheet::is_word(sign)
                && !('2'..='9').contains(&sign)
                && sign != char::REPLACEMENT_CHARACTER
        };
        (signs.chars().count() == 2
            && cells.chars().count() == n
            && signs.chars().all(is_sign)
            && !is_border(cells))
        .then_some(signs)
    };
    let commonest = sheet
        .rows()
        .filter_map(pair)
        .counts()
        .into_iter()
        .max_by_key(|(signs, rows)| (*rows, signs.clone()));
    commonest
        .filter(|&(_, rows)| rows >= 2 && 2 * rows >= size.rows)
        .map(|(signs, _)| signs)
        .unwrap_or_default()
}

/// Whether the row is certainly part of a drawing. Horizontal rules, banners, blank spreadsheet
/// rows and numbers such as 1000 use the same symbols, but are not rows.
fn can_only_be_drawn(row: &Row, problem: &Problem) -> bool {
    let n = problem.width();
    let piece = problem.rules().piece();
    let cells = between_labels(row);
    if !cells
        .chars()
        .all(|sign| is_board_sign(sign, piece) || WALLS.contains(sign))
    {
        false
    } else if cells
        .contains(|sign: char| sign != '1' && !EMPTIES.contains(sign) && !BLOCKS.contains(sign))
    {
        cells.contains(|sign| EMPTIES.contains(sign))
            && (cells.trim().len() > 1 || cells.len() >= n)
    } else {
        let is_binary = row.cells.chars().all(|sign| "01".contains(sign))
            && row.cells.contains('0')
            && row.cells.contains('1');
        is_binary && ((n / 2).max(3)..n.saturating_mul(problem.n() - 1)).contains(&row.cells.len())
    }
}

/// Returns the symbols that stand for pieces: the usual ones, or else the only symbol that cannot
/// mean anything else.
fn signs_of_pieces(rows: &[Row], problem: &Problem) -> Result<Vec<char>, ParseError> {
    let boards = || rows.chunks(problem.n()).flat_map(squares);
    let counts = boards()
        .filter(|&(_, sign)| sign != '.')
        .counts_by(|(_, sign)| sign);
    let usual = counts
        .keys()
        .copied()
        .filter(|&sign| is_piece(sign, problem.rules().piece()))
        .collect_vec();
    if !usual.is_empty() {
        return Ok(usual);
    }
    let marks_blocks =
        |sign: char| boards().all(|(square, own)| own != sign || problem.is_blocked(square));
    let others = counts
        .keys()
        .copied()
        .filter(|&sign| !EMPTIES.contains(sign) && !marks_blocks(sign));
    let others = others
        .sorted_by_key(|sign| (counts[sign], *sign))
        .collect_vec();
    let has_empty_sign = boards().any(|(_, sign)| EMPTIES.contains(sign));
    // If no usual symbol marks the empty squares, the more common symbol does, provided that the
    // rules leave most squares empty.
    let is_sparse = |sign: char| {
        2 * problem.geometry().total().1.min(problem.size().area()) < problem.size().area()
            || 3 * counts[&sign] <= rows.len() * problem.width()
    };
    match others[..] {
        [] => Ok(Vec::new()),
        [only] if has_empty_sign || problem.size().area() == 1 => Ok(vec![only]),
        [rare, common] if !has_empty_sign && counts[&rare] < counts[&common] && is_sparse(rare) => {
            Ok(vec![rare])
        }
        _ => Err(ParseError::at(
            rows[0].line,
            "it is not clear which symbol on this board stands for the pieces; draw them as Q",
        )),
    }
}

/// Reads boards that show the label of each empty square, and one other sign for the pieces.
fn over_regions(
    sheet: &Sheet<'_>,
    problem: &Problem,
    regions: &Regions,
    skipped: &mut Skipped,
) -> Result<Option<Boards>, ParseError> {
    let n = problem.n();
    let plain = |label: &str| label.to_lowercase().replace('_', " ");
    let labels = (0..n)
        .map(|region| plain(regions.label(region)))
        .collect_vec();
    let cells = sheet.rows().flat_map(|row| row.cells.chars()).unique();
    let label_cells: String = cells
        .filter(|&cell| labels.contains(&plain(&sheet.word(cell))))
        .collect();
    let has_labels = |row: &&Row| {
        2 * row
            .cells
            .chars()
            .filter(|&cell| label_cells.contains(cell))
            .count()
            >= n
    };
    let others = sheet
        .rows()
        .filter(has_labels)
        .filter(|row| row.cells.trim_matches(BLANK).chars().count() <= n + 2);
    let others = others.flat_map(|row| {
        row.cells
            .chars()
            .filter(|&cell| cell != BLANK && !label_cells.contains(cell) && !Sheet::is_word(cell))
    });
    // A digit would be a coordinate, as in `(1,2)`.
    let commonest = others
        .filter(|sign| !sign.is_ascii_digit())
        .counts()
        .into_iter()
        .max_by_key(|&(sign, count)| (count, sign))
        .map(|(sign, _)| sign);
    let is_cell = |cell: char| {
        label_cells.contains(cell)
            || Some(cell) == commonest
            || "#■".contains(cell)
            || is_piece(cell, problem.rules().piece())
    };
    let is_own_label = |&(square, cell): &(Square, char)| {
        problem.size().contains(square) && plain(&sheet.word(cell)) == labels[regions.of(square)]
    };
    let is_block =
        |&(square, cell): &(Square, char)| "#■".contains(cell) && problem.is_blocked(square);

    // Labels that are digits look like headings and like pieces. No guess is needed if each is in
    // its own place.
    let is_any_sign = |cell: char| is_cell(cell) || is_board_sign(cell, problem.rules().piece());
    let mut grid = Grid::as_written(sheet, drawn_board::expected(&is_any_sign, n.into()), n);
    let fits = |cell: (Square, char)| {
        is_own_label(&cell)
            || is_block(&cell)
            || !cell.1.is_ascii_digit() && is_piece(cell.1, problem.rules().piece())
    };
    let is_exact = grid.rows.first().is_some_and(|row| n > 1 || row.has_bars)
        && grid.rows.len().is_multiple_of(n)
        && grid.rows.chunks(n).flat_map(squares).all(fits);
    if !is_exact {
        grid = Grid::find(sheet, drawn_board::expected(&is_cell, n.into()));
        // A plain drawing may use signs that are labels too, but most of them are then in the wrong
        // region.
        let first_board = || squares(&grid.rows[..n.min(grid.rows.len())]);
        let in_place = first_board().filter(is_own_label).count();
        let misplaced = first_board()
            .filter(|&(_, cell)| label_cells.contains(cell))
            .count()
            - in_place;
        let is_binary = n > 2 && first_board().all(|(_, cell)| "01".contains(cell));
        let is_square = n > 1 && grid.width == n && grid.rows.len() >= n;
        if !is_square || in_place <= 2 * misplaced || is_binary {
            return Ok(None);
        }
    }
    grid.check()?;
    let mut boards = Vec::new();
    for rows in grid.rows.chunks(n) {
        let pieces = squares(rows)
            .filter(|cell| !is_own_label(cell) && !is_block(cell))
            .collect_vec();
        if let Some((square, cell)) = pieces
            .iter()
            .find(|(_, cell)| *cell != pieces[0].1 || label_cells.contains(*cell))
        {
            let message = format!(
                "{square} shows {}, which is not its label in the puzzle; mark every piece with \
                 the same symbol, such as #",
                quoted(&sheet.word(*cell))
            );
            return Err(ParseError::at(rows[square.row.index()].line, message));
        }
        boards.push((
            rows[0].line,
            pieces.into_iter().map(|(square, _)| square).collect(),
        ));
    }
    account_for_the_rest(&grid, boards, problem, skipped).map(Some)
}

/// Checks the lines between the boards. Programs often print a list beside each drawing, or a
/// number.
fn account_for_the_rest(
    grid: &Grid<'_>,
    boards: Boards,
    problem: &Problem,
    skipped: &mut Skipped,
) -> Result<Boards, ParseError> {
    let n = problem.n();
    let symmetries = Symmetries::of_size(problem.size());
    for leftover in grid.leftovers(skipped)? {
        check_title(leftover.line, leftover.text, problem)?;
        let next = boards.partition_point(|&(start, _)| start < leftover.line);
        let beside = &boards[next.saturating_sub(1)..boards.len().min(next + 1)];
        // The list must describe the same board as the drawing, up to rotation and reflection.
        let is_drawn = |queens: &Vec<Square>| {
            queens.iter().all(|&queen| problem.size().contains(queen))
                && symmetries
                    .class_of(queens)
                    .iter()
                    .any(|image| beside.iter().any(|(_, drawn)| drawn == image))
        };
        let mut listed = written::on_one_line(leftover.text, problem);
        listed.retain(|queens| queens.len() == n && n > 2 && problem.has_one_in_each_row());
        if !listed.iter().all(is_drawn) {
            return Err(ParseError::at(
                leftover.line,
                "this placement differs from the board that is drawn beside it; correct or remove \
                 one of them",
            ));
        }
        let is_explained = match leftover.numbers[..] {
            [] => true,
            [number] => [n, boards.len(), next, next + 1].contains(&number) || !listed.is_empty(),
            _ => {
                !listed.is_empty()
                    || beside.iter().any(|(_, pieces)| {
                        [1, 2]
                            .map(|each| each * pieces.len())
                            .contains(&leftover.numbers.len())
                    })
            }
        };
        if !is_explained {
            return Err(leftover.unexplained());
        }
    }
    Ok(boards)
}
