//! Drawn boards: typed, printed by a program, or saved from a spreadsheet.
//!
//! Text above and below a board is skipped, and so are borders and the labels of rows and columns.
//! What is left must be square, so a line that is wrongly skipped or kept never goes unnoticed.

mod row;

use itertools::Itertools;

pub(super) use row::{has_row_with_a_queen, is_cell, is_numbering};

use super::text::{Flaw, Text};
use crate::problem::{Problem, Square};
use row::{BLANK, BLOCKS, DrawnRow, EITHER, EMPTIES, Frame, MOST_CELLS, QUEENS, drawn_row};

/// Enough for every solution of n = 13.
const MOST_ROWS_OF_PLACEMENTS: usize = 1_000_000;

/// The rows of one board or more.
pub(super) struct Drawing {
    rows: Vec<DrawnRow>,
}

pub(super) struct Grid {
    pub(super) n: usize,
    pub(super) line: usize,
    queens: Vec<Square>,
    blocks: Vec<Square>,
    /// The first line with a sign that could mean a queen or a block, if nothing says which.
    unclear: Option<(usize, char)>,
}

impl Drawing {
    /// With a size, there may be many boards of it.
    pub(super) fn read(text: &Text, size: Option<usize>) -> Result<Self, Flaw> {
        let (mut rows, frame) = (Vec::new(), Frame::of(text.lines().map(|(_, line)| line)));
        let most = if size.is_some() {
            MOST_ROWS_OF_PLACEMENTS
        } else {
            MOST_CELLS
        };
        for (number, line) in text.lines() {
            for part in row::parts(line) {
                rows.extend(drawn_row(number, part, frame)?);
                if rows.len() > most {
                    return Err(Flaw::at(
                        number,
                        format!(
                            "more than {most} rows are drawn, the limit; write lists of numbers instead"
                        ),
                    ));
                }
            }
        }
        settle_labels(&mut rows, size);
        drop_padding(&mut rows);
        Ok(Self { rows })
    }

    /// Whether it is nothing but empty cells of a sheet.
    pub(super) fn is_blank(&self) -> bool {
        self.rows
            .iter()
            .all(|row| row.label.is_none() && row.cells.trim_matches(BLANK).is_empty())
    }

    /// The length of most rows; `None` if no line looks like a row.
    pub(super) fn width(&self) -> Option<usize> {
        let widths = self.rows.iter().counts_by(|row| row.cells.chars().count());
        widths
            .into_iter()
            .max_by_key(|&(width, rows)| (rows, width == self.rows.len(), width))
            .map(|(width, _)| width)
    }

    pub(super) fn boards(&self) -> Result<impl Iterator<Item = Grid>, Flaw> {
        let (rows, width) = (&self.rows, self.width().unwrap_or(1).max(1));
        if let Some((row, found)) = rows
            .iter()
            .map(|row| (row, row.cells.chars().count()))
            .find(|&(_, found)| found != width)
        {
            return Err(Flaw::at(
                row.line,
                format!(
                    "this row has {found} squares and the others have {width}; make them equal"
                ),
            ));
        }
        if let Some(last) = rows.last().filter(|_| rows.len() % width != 0) {
            let size = format!("this board has {} rows of {width} squares", rows.len());
            return Err(Flaw::at(
                last.line,
                format!("{size}; it must be square, with a sign such as . on each empty square"),
            ));
        }
        Ok(rows.chunks(width).map(Grid::of))
    }

    /// The lines that were skipped, but for the numbers of the columns.
    pub(super) fn titles<'a>(&self, text: &'a Text) -> impl Iterator<Item = (usize, &'a str)> {
        text.lines().filter(|(number, line)| {
            self.rows
                .binary_search_by_key(number, |row| row.line)
                .is_err()
                && !row::is_heading(line)
        })
    }
}

impl Grid {
    fn of(rows: &[DrawnRow]) -> Self {
        let squares_with = |signs: &str| {
            let cells = rows.iter().enumerate().flat_map(|(row, drawn)| {
                drawn
                    .cells
                    .chars()
                    .enumerate()
                    .map(move |(col, sign)| (row, col, sign))
            });
            cells
                .filter(|&(_, _, sign)| sign != '.' && signs.contains(sign))
                .map(|(row, col, _)| Square::at(row, col))
                .collect_vec()
        };
        let (mut queens, mut blocks, mut either) = (
            squares_with(QUEENS),
            squares_with(BLOCKS),
            squares_with(EITHER),
        );
        // More of them than a board has queens can only be blocks.
        if !queens.is_empty() || either.len() > rows.len() {
            blocks.append(&mut either);
        }
        let unclear = either.first().and_then(|first| {
            let row = &rows[first.row.index()];
            Some((row.line, row.cells.chars().nth(first.col.index())?))
        });
        queens.append(&mut either);
        Self {
            n: rows.len(),
            line: rows[0].line,
            queens,
            blocks,
            unclear,
        }
    }

    pub(super) fn into_problem(self) -> Result<Problem, Flaw> {
        if let Some((line, sign)) = self.unclear {
            return Err(Flaw::at(
                line,
                format!("'{sign}' could be a queen or a blocked square; write Q or # instead"),
            ));
        }
        Problem::new(self.n)
            .and_then(|problem| problem.with_queens(self.queens)?.with_blocks(self.blocks))
            .map_err(Flaw::general)
    }

    pub(super) fn into_placement(self, problem: &Problem) -> Result<Vec<Square>, Flaw> {
        let may_be_queens = match problem.rules().has_one_in_each_row() {
            true => self.blocks.len() == self.n,
            false => self.blocks.iter().any(|&block| !problem.is_blocked(block)),
        };
        match self.queens.is_empty() && may_be_queens {
            true => Err(Flaw::at(
                self.line,
                "this board has blocked squares and no queen; if those are its queens, draw them as Q",
            )),
            false => Ok(self.queens),
        }
    }
}

/// Gives first fields that are not labels back to their rows.
fn settle_labels(rows: &mut Vec<DrawnRow>, size: Option<usize>) {
    let labels: Vec<usize> = rows
        .iter()
        .filter_map(|row| row.label.as_ref().map(|(number, _)| *number))
        .collect();
    let has_signs = rows.iter().any(|row| {
        row.cells
            .contains(|c: char| !c.is_ascii_digit() && c != BLANK)
    });
    let repeats = size.is_some_and(|n| {
        n > 2
            && labels.len() > n
            && labels
                .chunks(n)
                .all(|labels| labels.len() == n && is_numbering(labels))
    });
    if !((repeats || is_numbering(&labels))
        && (labels.len() > 2 || has_signs && labels.len() == rows.len()))
    {
        for row in rows.iter_mut() {
            if let Some((_, text)) = row.label.take() {
                row.cells.insert_str(0, &text);
            }
        }
        rows.retain(|row| row.cells.chars().all(is_cell));
    }
}

/// Drops what only pads the board: blank rows and margins of a sheet, and rules of dashes.
fn drop_padding(rows: &mut Vec<DrawnRow>) {
    let is_rule = |row: &DrawnRow| row.cells.chars().all(|sign| sign == '-' || sign == BLANK);
    let is_empty_sign = |sign: char| EMPTIES.contains(sign);
    let drawn_empty = rows
        .iter()
        .filter(|row| !is_rule(row))
        .find_map(|row| row.cells.chars().find(|&sign| is_empty_sign(sign)));
    if drawn_empty.is_some_and(|sign| sign != '-') {
        rows.retain(|row| !is_rule(row));
    }
    if rows.iter().any(|row| row.cells.contains(is_empty_sign)) {
        rows.iter_mut()
            .for_each(|row| row.cells = row.cells.trim_matches(BLANK).to_owned());
        rows.retain(|row| !row.cells.is_empty());
    }
}
