//! Finds the grid in a text: a drawn board, several boards one below the other, or a square of
//! regions.
//!
//! [`Sheet`] cuts the text into rows. [`Grid`] picks the rows that belong together, and removes
//! their labels. [`leftovers`] then accounts for everything else in the text.

mod leftovers;
mod sheet;

use itertools::Itertools;

pub(super) use leftovers::{Leftover, counts_up};
pub(super) use sheet::{BLANK, Row, Sheet};

use super::text::ParseError;
use crate::problem::BoardSize;
use crate::words::{counted, quoted};

const BORDERS: &str = "+-=|:─━═│┃║┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬";

/// What a reader looks for.
#[derive(Clone, Copy)]
pub(super) struct Expected<'a> {
    pub(super) is_cell: &'a dyn Fn(char) -> bool,
    /// The size of each board. If it is not known, there is one square board.
    pub(super) size: Option<BoardSize>,
    /// Whether there may be many boards, one below the other.
    pub(super) are_many: bool,
    pub(super) may_have_row_labels: bool,
    /// The word for a cell in messages. The next field is the advice for a symbol that is not a
    /// cell.
    pub(super) noun: &'static str,
    pub(super) advice: &'static str,
    /// What a message adds about a grid that is not square.
    pub(super) if_not_square: &'static str,
}

impl Expected<'_> {
    fn width(&self) -> Option<usize> {
        self.size.map(|size| size.cols)
    }

    /// The number of rows that a board of this width should have.
    fn height(&self, width: usize) -> usize {
        self.size
            .filter(|size| size.cols == width)
            .map_or(width, |size| size.rows)
    }
}

pub(super) struct Grid<'a> {
    sheet: &'a Sheet<'a>,
    expected: Expected<'a>,
    /// The rows that have the usual width, without their labels.
    pub(super) rows: Vec<Row>,
    pub(super) width: usize,
    /// The rows that have cells, but another width.
    misfits: Vec<Row>,
    is_listed: bool,
    has_row_labels: bool,
}

impl<'a> Grid<'a> {
    /// Returns the most likely grid, which may have no rows. [`Self::check`] tells whether it is
    /// complete.
    pub(super) fn find(sheet: &'a Sheet<'a>, expected: Expected<'a>) -> Self {
        let lines = Self::of_rows(sheet, expected, sheet.lines.iter(), false);
        let lists = if expected.are_many {
            Some(Self::of_rows(sheet, expected, sheet.lists.iter(), true))
        } else {
            let lists = sheet.lists.chunk_by(|a, b| a.list == b.list);
            lists
                .map(|list| Self::of_rows(sheet, expected, list.iter(), true))
                .max_by_key(Self::side)
        };
        // The other lines of a source file may look like a larger grid by chance.
        let is_embedded = |lists: &Self| !expected.are_many && lists.width > 2 && lists.is_whole();
        // Pairs such as `(1,2)` beside a drawing are rows too, so the expected width counts first.
        let merit = |grid: &Self| {
            (
                expected.width() == Some(grid.width) && grid.rows.len() >= grid.height(),
                grid.rows.len() * grid.width,
            )
        };
        let is_better = |lists: &Self| {
            (lists.rows.len() > 1 || lists.width > 2 && lists.is_whole())
                && merit(lists) >= merit(&lines)
        };
        lists
            .filter(|lists| is_embedded(lists) || is_better(lists))
            .unwrap_or(lines)
    }

    /// A grid that was written on one line or in one string, with its rows one after the other.
    pub(super) fn folded(sheet: &'a Sheet<'a>, expected: Expected<'a>, whole: &Row) -> Self {
        let width = whole.cells.chars().count().isqrt();
        let rows = whole.cells.chars().chunks(width.max(1));
        let template = Row {
            cells: String::new(),
            ..whole.clone()
        };
        let rows = rows
            .into_iter()
            .map(|cells| Row {
                cells: cells.collect(),
                ..template.clone()
            })
            .collect();
        Self::unlabelled(sheet, expected, rows, width, true)
    }

    fn unlabelled(
        sheet: &'a Sheet<'a>,
        expected: Expected<'a>,
        rows: Vec<Row>,
        width: usize,
        is_listed: bool,
    ) -> Self {
        Self {
            sheet,
            expected,
            rows,
            width,
            misfits: Vec::new(),
            is_listed,
            has_row_labels: false,
        }
    }

    /// Every line that has exactly `width` cells and nothing else, with no guess about headings or
    /// labels.
    pub(super) fn as_written(sheet: &'a Sheet<'a>, expected: Expected<'a>, width: usize) -> Self {
        let rows = sheet.lines.iter().filter_map(|row| {
            let cells = row.cells.trim_matches(BLANK);
            let is_row = cells.chars().count() == width && cells.chars().all(expected.is_cell);
            is_row.then(|| Row {
                cells: cells.to_owned(),
                ..row.clone()
            })
        });
        Self::unlabelled(sheet, expected, rows.collect(), width, false)
    }

    /// The number of rows in one board.
    fn height(&self) -> usize {
        self.expected.height(self.width)
    }

    fn side(&self) -> usize {
        self.width.min(self.rows.len())
    }

    fn of_rows<'r>(
        sheet: &'a Sheet<'a>,
        expected: Expected<'a>,
        all: impl Iterator<Item = &'r Row>,
        is_listed: bool,
    ) -> Self {
        let is_cell = |cell: char| cell == BLANK || (expected.is_cell)(cell);
        let mut rows = all
            .filter(|row| between_labels(row).chars().all(is_cell))
            .cloned()
            .collect_vec();
        // A line of dashes is a border, unless other rows have dashes as cells.
        let used = rows
            .iter()
            .filter(|row| !is_border(&row.cells))
            .flat_map(|row| row.cells.chars());
        let used: String = used
            .filter(|&cell| BORDERS.contains(cell))
            .unique()
            .collect();
        rows.retain(|row| {
            !is_border(&row.cells)
                || row
                    .cells
                    .chars()
                    .all(|cell| cell == BLANK || used.contains(cell))
        });
        // A spreadsheet's heading has an empty corner, which makes its margin wider than that of
        // the rows.
        let margin = |row: &Row| row.cells.chars().take_while(|&cell| cell == BLANK).count();
        let narrowest = rows.iter().map(margin).min().unwrap_or(0);
        rows.retain(|row| {
            !(margin(row) > narrowest && row.cells.contains('0') && counts_up(sheet, &row.cells))
        });

        let has_row_labels = expected.may_have_row_labels
            && take_row_labels(sheet, &mut rows, expected.size.map(|size| size.rows));
        rows.retain(|row| row.cells.chars().all(is_cell));
        trim_margins(&mut rows);

        let widths = rows.iter().counts_by(|row| row.cells.chars().count());
        let likeliest = widths.into_iter().max_by_key(|&(width, rows)| {
            (
                expected.width() == Some(width),
                width.min(rows),
                rows,
                width,
            )
        });
        let width = likeliest.map_or(0, |(width, _)| width);
        let (rows, misfits) = rows
            .into_iter()
            .partition(|row| row.cells.chars().count() == width);
        let mut grid = Self {
            sheet,
            expected,
            rows,
            width,
            misfits,
            is_listed,
            has_row_labels,
        };
        grid.drop_spare_rows();
        grid
    }

    fn is_whole(&self) -> bool {
        self.rows.len() == self.height()
            || self.expected.are_many && self.rows.len().is_multiple_of(self.height())
    }

    /// Drops a border, a heading or a title that has the width of a row by chance. It does so only
    /// if there are too many rows.
    fn drop_spare_rows(&mut self) {
        let (width, height) = (self.width, self.height());
        let is_rule = |row: &Row| {
            row.cells.chars().all_equal() && row.cells.starts_with(['-', '=', '*', '#', '_'])
        };
        let others = self.rows.iter().filter(|row| !is_rule(row)).count();
        if !self.is_whole() && others > 0 && others.is_multiple_of(height) {
            self.rows.retain(|row| !is_rule(row));
        }
        let is_title = |row: &Row, grid: &[Row]| {
            let is_known = |cell: &char| {
                grid.iter().any(|row| {
                    row.cells
                        .contains([cell.to_ascii_lowercase(), cell.to_ascii_uppercase()])
                })
            };
            2 * row.cells.chars().unique().count() > width
                && 2 * row.cells.chars().filter(is_known).count() <= width
        };
        while !self.expected.are_many && (height + 1..height + 10).contains(&self.rows.len()) {
            let last = self.rows.len() - 1;
            let is_spare =
                |row: &Row, grid| counts_up(self.sheet, &row.cells) || is_title(row, grid);
            if is_spare(&self.rows[0], &self.rows[last + 1 - height..]) {
                self.rows.remove(0);
            } else if is_spare(&self.rows[last], &self.rows[last - height..last]) {
                self.rows.pop();
            } else {
                break;
            }
        }
    }

    /// Checks that the rows form complete boards, and that no other line is a row with a mistake in
    /// it.
    pub(super) fn check(&self) -> Result<(), ParseError> {
        let Expected { noun, advice, .. } = self.expected;
        if self.sheet.is_too_long {
            return Err(ParseError::general(format!(
                "a drawing can have at most {} lines; write the placements as lists of numbers \
                 instead",
                sheet::MAX_ROWS
            )));
        } else if let Some((line, stranger)) = self.row_with_a_stranger() {
            return Err(ParseError::at(
                line,
                format!(
                    "{} is not a {noun}; {advice}",
                    quoted(&self.sheet.word(stranger))
                ),
            ));
        } else if let Some(row) = self.ragged_row() {
            let found = counted(row.cells.chars().count(), noun);
            return Err(ParseError::at(
                row.line,
                format!(
                    "this row has {found}, but the other rows have {}; give all rows the same \
                     length",
                    self.width
                ),
            ));
        }
        let Some(last) = self.rows.last().filter(|_| !self.is_whole()) else {
            return Ok(());
        };
        let found = format!(
            "this grid has {} of {}",
            counted(self.rows.len(), "row"),
            counted(self.width, noun)
        );
        Err(match self.expected.size.filter(|size| !size.is_square()) {
            Some(size) => ParseError::at(
                last.line,
                format!("{found}, but the board has size {size}; correct one of them"),
            ),
            None if self.width > 1 && self.rows.len().is_multiple_of(self.width) => {
                second_grid(self.rows[self.width].line)
            }
            None => ParseError::at(
                last.line,
                format!(
                    "{found}; it must be square, with a symbol on every square{}",
                    self.expected.if_not_square
                ),
            ),
        })
    }

    /// Returns a line that would be a row, except for one or two unknown symbols.
    fn row_with_a_stranger(&self) -> Option<(usize, char)> {
        let is_complete = self.is_whole() && !self.rows.is_empty();
        let candidates = if self.is_listed {
            &self.sheet.lists
        } else {
            &self.sheet.lines
        };
        candidates.iter().find_map(|row| {
            let cells = between_labels(row).trim_matches(BLANK);
            let strangers = cells
                .chars()
                .filter(|&cell| cell != BLANK && !(self.expected.is_cell)(cell))
                .take(1_000)
                .collect_vec();
            let &first = strangers.first()?;
            let length = row.cells.trim_matches(BLANK).chars().count()
                - usize::from(self.has_row_labels && row.number.is_some());
            let known = cells.replace(BLANK, "").chars().count() - strangers.len();
            let is_mostly_cells = strangers.len() <= 2
                && known + usize::from(row.number.is_some()) > 2 * strangers.len();
            let is_row = if is_complete {
                !self.expected.are_many
                    && is_mostly_cells
                    && length == self.width
                    && !self.is_listed
            } else {
                let is_unreadable = strangers
                    .iter()
                    .all(|&cell| cell == char::REPLACEMENT_CHARACTER);
                is_unreadable
                    || is_mostly_cells
                    || length == self.width && strangers.iter().all_equal()
            };
            (is_row && !is_border(&row.cells) && !counts_up(self.sheet, &row.cells))
                .then_some((row.line, first))
        })
    }

    /// Returns a row with the wrong width that consists of the grid's own symbols, or that stands
    /// where a row is missing.
    fn ragged_row(&self) -> Option<&Row> {
        let signs: String = self
            .rows
            .iter()
            .flat_map(|row| row.cells.chars())
            .dedup()
            .unique()
            .collect();
        let lines = self.rows.first()?.line..=self.rows.last()?.line;
        self.misfits.iter().find(|row| {
            let text = self.sheet.text[row.span.clone()].trim();
            let is_rule =
                row.cells.chars().all_equal() && !row.cells.starts_with(char::is_alphanumeric);
            let has_own_signs = row.cells.chars().all(|cell| signs.contains(cell));
            if self.is_whole() {
                // Numbers are accounted for later, since they may state the size.
                has_own_signs
                    && !is_rule
                    && !text.starts_with('#')
                    && !row
                        .cells
                        .chars()
                        .all(|cell| cell.is_ascii_digit() || cell == BLANK)
            } else {
                (has_own_signs || lines.contains(&row.line))
                    && 2 * row.cells.chars().count() >= self.width
            }
        })
    }
}

pub(super) fn second_grid(line: usize) -> ParseError {
    ParseError::at(
        line,
        "a second board starts here; put only one board in a file",
    )
}

pub(super) fn is_border(cells: &str) -> bool {
    cells
        .chars()
        .all(|cell| cell == BLANK || BORDERS.contains(cell))
        && !cells.trim_matches(BLANK).is_empty()
}

/// Whether the numbers count up from 0 or 1, or down to it.
pub(super) fn is_numbering(numbers: &[usize]) -> bool {
    let counts_from = |first: &usize| *first <= 1;
    numbers.first().is_some_and(counts_from)
        && numbers
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
        || numbers.last().is_some_and(counts_from)
            && numbers
                .windows(2)
                .all(|pair| pair[1].checked_add(1) == Some(pair[0]))
}

/// The cells of a row, without a number that stands before them or on both sides of them.
pub(super) fn between_labels(row: &Row) -> &str {
    let mut cells = row.cells.chars();
    let label = row.number.and_then(|_| cells.next());
    label
        .and_then(|label| cells.as_str().strip_suffix(label))
        .unwrap_or(cells.as_str())
}

/// If the first cells number the rows, removes them, and every row that has no such label.
fn take_row_labels(sheet: &Sheet<'_>, rows: &mut Vec<Row>, size: Option<usize>) -> bool {
    let numbered = || rows.iter().filter(|row| row.number.is_some());
    let longest = numbered()
        .map(|row| row.cells.chars().count())
        .max()
        .unwrap_or(0);
    let is_heading = |row: &Row| longest > 3 && counts_up(sheet, &row.cells);
    let labelled = numbered()
        .filter(|row| 2 * row.cells.chars().count() > longest)
        .skip_while(|row| is_heading(row))
        .collect_vec();
    let labels = labelled.iter().filter_map(|row| row.number).collect_vec();
    let has_signs = labelled.iter().any(|row| {
        row.cells
            .contains(|cell: char| !cell.is_ascii_digit() && cell != BLANK && !Sheet::is_word(cell))
    });
    let numbers_each_board = size.is_some_and(|n| {
        n > 1
            && labels
                .chunks(n)
                .all(|labels| labels.len() == n && is_numbering(labels))
    });
    // A column of zeros and ones can count up by chance. So a short column counts as labels only if
    // the rows have other symbols too.
    let are_enough = size.unwrap_or(usize::MAX).min(labels.len()) > 2
        || has_signs && labels.len() >= rows.len().min(size.unwrap_or(2)) && size != Some(1);
    let has_few_others = rows
        .iter()
        .filter(|row| row.number.is_none() && row.cells.chars().count() >= longest)
        .count()
        <= labels.len() / 2;
    if !((is_numbering(&labels) || numbers_each_board) && are_enough && has_few_others) {
        return false;
    }
    let is_on_both_sides = labelled
        .iter()
        .all(|row| between_labels(row).chars().count() + 2 == row.cells.chars().count());
    let first_line = labelled[0].line;
    rows.retain(|row| row.number.is_some() && row.line >= first_line);
    for row in rows {
        row.cells = if is_on_both_sides {
            between_labels(row).to_owned()
        } else {
            row.cells.chars().skip(1).collect()
        };
    }
    true
}

/// Removes the blank cells that only pad a grid: outside its frame, or in the margins of a
/// spreadsheet.
fn trim_margins(rows: &mut Vec<Row>) {
    let is_full = |row: &Row| {
        row.cells
            .trim_matches(BLANK)
            .chars()
            .filter(|&cell| cell != BLANK)
            .nth(1)
            .is_some()
            && !row.cells.trim_matches(BLANK).contains(BLANK)
    };
    let filled = rows
        .iter()
        .filter(|row| !row.cells.trim_matches(BLANK).is_empty());
    // If blank cells are the empty squares, most rows have gaps or a single sign.
    if 2 * filled.clone().filter(|row| is_full(row)).count() > filled.count() {
        rows.iter_mut()
            .for_each(|row| row.cells = row.cells.trim_matches(BLANK).to_owned());
    } else if rows
        .iter()
        .all(|row| !row.has_bars || row.cells.ends_with(BLANK))
    {
        let has_left_margin = rows
            .iter()
            .all(|row| !row.has_bars || row.cells.starts_with(BLANK));
        for row in rows.iter_mut().filter(|row| row.has_bars) {
            row.cells.pop();
            row.cells
                .drain(..usize::from(has_left_margin).min(row.cells.len()));
        }
    }
    rows.retain(|row| !row.cells.is_empty());
}
