//! The symbols of a drawn board, and the reader for problems that are drawn with them.

use super::grid::{Expected, Grid, Leftover, Row, Sheet};
use super::skipped::Skipped;
use super::text::ParseError;
use super::tokens::{self, TokenKind, Tokens};
use crate::problem::{BoardSize, Piece, Problem, Square};
use crate::words::quoted;

const MAX_TITLE_LINES: usize = 10;
const QUEENS: &str = "Qq1♛♕👑●";
pub(super) const EMPTIES: &str = ".-_0·•□◻⬜○ ";
pub(super) const BLOCKS: &str = "#■◼⬛█▪";
pub(super) const WALLS: &str = "Ww";
/// Some people use these symbols for queens, and others use them for blocked squares.
const QUEENS_OR_BLOCKS: &str = "Xx*×★";

/// Whether the sign is that of a queen, or of the piece that the rules use.
pub(super) fn is_piece(sign: char, piece: Piece) -> bool {
    QUEENS.contains(sign)
        || ["", "Rr♜♖", "Bb♝♗", "Nn♞♘", "Kk♚♔", "*★☆⭐"][piece as usize].contains(sign)
}

pub(super) fn is_board_sign(sign: char, piece: Piece) -> bool {
    sign == '.'
        || EMPTIES.contains(sign)
        || is_piece(sign, piece)
        || BLOCKS.contains(sign)
        || QUEENS_OR_BLOCKS.contains(sign)
}

/// Whether a `W` in these rows is a wall. In a grid without an empty square it is the label of a
/// region.
pub(super) fn may_have_walls(rows: &[Row]) -> bool {
    squares(rows).any(|(_, sign)| EMPTIES.contains(sign))
}

/// Tells the grid finder to look for any number of boards of this size.
pub(super) fn expected(is_cell: &dyn Fn(char) -> bool, size: BoardSize) -> Expected<'_> {
    let advice = "use Q for a queen, . for an empty square, # for a blocked one and W for a wall";
    Expected {
        is_cell,
        size: Some(size),
        are_many: true,
        may_have_row_labels: true,
        noun: "square",
        advice,
        if_not_square: "",
    }
}

/// Each square of a board with its sign.
pub(super) fn squares(rows: &[Row]) -> impl Iterator<Item = (Square, char)> + Clone {
    let rows = rows.iter().enumerate();
    rows.flat_map(|(row, drawn)| {
        drawn
            .cells
            .chars()
            .enumerate()
            .map(move |(col, sign)| (Square::at(row, col), sign))
    })
}

/// Reads a drawn problem. Returns `None` if no line looks like the row of a board.
pub(super) fn read(
    text: &str,
    sheet: &Sheet<'_>,
    piece: Piece,
    skipped: &mut Skipped,
    warnings: &mut Vec<String>,
) -> Result<Option<Problem>, ParseError> {
    // A title may stand above the size.
    let stated = |line| {
        Some((
            line,
            tokens::first_shape(line).filter(|size| !size.is_square())?,
        ))
    };
    let Some((first_line, size)) = text
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric))
        .take(MAX_TITLE_LINES)
        .find_map(stated)
    else {
        return read_grid(sheet, None, piece, skipped, warnings);
    };
    // A size such as `10x1` consists of the signs of a board, so its line is kept out of the grid.
    let below = Sheet::new(text, &|line| line.as_ptr() != first_line.as_ptr());
    read_grid(&below, Some(size), piece, skipped, warnings).or_else(|error| {
        // That line may still be the first row of a square board that is drawn with 0, 1 and x.
        read_grid(sheet, None, piece, skipped, warnings).map_err(|_| error)
    })
}

/// Reads the grid. If no size is `stated`, the board must be square.
fn read_grid(
    sheet: &Sheet<'_>,
    stated: Option<BoardSize>,
    piece: Piece,
    skipped: &mut Skipped,
    warnings: &mut Vec<String>,
) -> Result<Option<Problem>, ParseError> {
    let is_cell = |sign| is_board_sign(sign, piece) || WALLS.contains(sign);
    let if_not_square = ". For a rectangle, write its size on the first line, as in 4x6";
    let grid = Grid::find(
        sheet,
        Expected {
            size: stated,
            are_many: false,
            if_not_square,
            ..expected(&is_cell, 1.into())
        },
    );
    let has_w = squares(&grid.rows).any(|(_, sign)| WALLS.contains(sign));
    if has_w && stated.is_none() && !may_have_walls(&grid.rows) {
        return Ok(None);
    }
    grid.check()?;
    let Some(top) = grid.rows.first().map(|row| row.line) else {
        return Ok(None);
    };
    let size = BoardSize {
        rows: grid.rows.len(),
        cols: grid.width,
    };
    let problem = problem_of(&grid.rows, size, piece)?;
    let n = problem.n();
    for leftover in grid.leftovers(skipped)? {
        let Leftover { line, text, .. } = leftover;
        let bare_size = leftover
            .numbers
            .first()
            .copied()
            .filter(|&size| size != n && line < top);
        let other_shape = stated.filter(|&stated| stated != size);
        if let Some(other) = other_shape
            .or(tokens::other_size(text, size, false))
            .or(bare_size.map(BoardSize::from))
        {
            return Err(ParseError::at(
                line,
                format!(
                    "the file says that the size is {other}, but the drawn board has size {size}; \
                     correct one of them"
                ),
            ));
        } else if leftover.numbers.len() > 2 || leftover.numbers.iter().any(|&size| size != n) {
            return Err(leftover.unexplained());
        } else if names_an_empty_square(text, &problem) {
            let doubt = format!("{} names a square that is drawn empty", quoted(text));
            let remedy = "put it in the drawing, or use --queen or --block";
            // A sentence below a drawing may mention squares without being part of the problem.
            if line < top || !text.ends_with('.') {
                return Err(ParseError::at(line, format!("{doubt}; {remedy}")));
            } else if warnings.is_empty() {
                warnings.push(format!(
                    "line {line}: {doubt}, so the line was read as a remark. If the square is \
                     part of the problem, {remedy}"
                ));
            }
        }
    }
    Ok(Some(problem))
}

fn problem_of(rows: &[Row], size: BoardSize, piece: Piece) -> Result<Problem, ParseError> {
    let mut queens = Vec::new();
    let mut blocks = Vec::new();
    let mut walls = Vec::new();
    let mut unclear = Vec::new();
    for (square, sign) in squares(rows).filter(|&(_, sign)| sign != '.' && !EMPTIES.contains(sign))
    {
        if is_piece(sign, piece) {
            queens.push(square);
        } else if BLOCKS.contains(sign) {
            blocks.push(square);
        } else if WALLS.contains(sign) {
            walls.push(square);
        } else {
            unclear.push((square, sign));
        }
    }
    // These symbols certainly mean blocked squares if the board also has queens, or if there are
    // more of them than a board has queens.
    if let Some((square, sign)) = unclear
        .first()
        .filter(|_| queens.is_empty() && unclear.len() <= size.rows.max(size.cols))
    {
        return Err(ParseError::at(
            rows[square.row.index()].line,
            format!("'{sign}' could be a queen or a blocked square; write Q or # instead"),
        ));
    }
    blocks.extend(unclear.into_iter().map(|(square, _)| square));
    Problem::rectangle(size.rows, size.cols)
        .and_then(|problem| {
            problem
                .with_walls(walls)?
                .with_queens(queens)?
                .with_blocks(blocks)
        })
        .map_err(ParseError::general)
}

/// Whether a title has a `(row,column)` that the drawing does not account for.
fn names_an_empty_square(title: &str, problem: &Problem) -> bool {
    let is_drawn = |row: u32, col: u32| {
        let square = Square::at(row as usize, col as usize);
        problem.is_given(square) || problem.is_blocked(square) && problem.size().contains(square)
    };
    let kinds: Vec<TokenKind> = Tokens::new(0, title).map(|token| token.kind).collect();
    kinds.windows(4).any(|window| match *window {
        [
            TokenKind::Open,
            TokenKind::Number(row),
            TokenKind::Number(col),
            TokenKind::Close,
        ] => !is_drawn(row, col) && !is_drawn(row.wrapping_sub(1), col.wrapping_sub(1)),
        _ => false,
    })
}

/// Returns a warning if the blocked squares look like the dark squares of a chessboard, or like a
/// frame around the board.
pub(super) fn decoration(problem: &Problem) -> Option<String> {
    let size = problem.size();
    let fills = |is_in_pattern: &dyn Fn(usize, usize) -> bool| {
        let mut pattern = size
            .squares()
            .filter(|square| is_in_pattern(square.row.index(), square.col.index()));
        size.rows.min(size.cols) > 2
            && problem.has_blocks()
            && pattern.all(|square| problem.is_blocked(square) || problem.is_given(square))
    };
    let look =
        if fills(&|row, col| row.min(col) == 0 || row == size.rows - 1 || col == size.cols - 1) {
            "a frame around the board"
        } else if (0..2).any(|colour| fills(&|row, col| (row + col) % 2 == colour)) {
            "the dark squares of a chessboard"
        } else {
            return None;
        };
    Some(format!(
        "the blocked squares look like {look}, but were read as blocked squares. If they are only \
         decoration, remove them"
    ))
}
