//! Accounts for the text around a grid. Each line must be a comment, a border, labels or a title.
//! Anything else is an error.

use itertools::Itertools;

use super::sheet::{BLANK, Sheet};
use super::{Grid, is_numbering, second_grid};
use crate::formats::skipped::Skipped;
use crate::formats::text::ParseError;
use crate::formats::tokens::{TokenKind, Tokens, first_shape, is_comment};
use crate::words::quoted;

/// A line that is not a row, and that may say something about the grid: a comment, a title, or
/// numbers.
pub(crate) struct Leftover<'a> {
    pub(crate) line: usize,
    pub(crate) text: &'a str,
    /// The line's numbers, if it has nothing else. The reader must explain them, or reject the
    /// file.
    pub(crate) numbers: Vec<usize>,
}

impl Leftover<'_> {
    pub(crate) fn unexplained(&self) -> ParseError {
        ParseError::at(
            self.line,
            format!(
                "{} is not part of the board; remove it, or start its line with #",
                quoted(self.text)
            ),
        )
    }
}

impl<'a> Grid<'a> {
    /// Returns the lines outside the grid, except for its borders and labels. Titles and labels are
    /// added to `skipped`.
    pub(crate) fn leftovers(&self, skipped: &mut Skipped) -> Result<Vec<Leftover<'a>>, ParseError> {
        let mut leftovers = Vec::new();
        // A source file has any number of other fields, with numbers of their own.
        let is_source = self.is_listed
            && !self.expected.are_many
            && self.sheet.text.contains('{')
            && self.sheet.text.contains(':');
        for (line, text) in self.gaps() {
            let tokens = || Tokens::new(line, text);
            let mut numbers = Vec::new();
            let states_size = !self.expected.are_many
                && self.expected.size.is_some()
                && first_shape(text) == self.expected.size;
            if is_comment(text) || states_size {
            } else if !text.contains(|sign: char| sign.is_alphanumeric() || sign >= '\u{2600}') {
                continue;
            } else if self.labels_columns(text) {
                skipped.add(line, "the labels of the columns", text);
                continue;
            } else if is_source {
                skipped.add(line, "source code", text);
            } else if tokens().all(|token| !matches!(token.kind, TokenKind::Word | TokenKind::Odd))
            {
                numbers.extend(
                    tokens()
                        .filter_map(|token| token.number())
                        .map(|number| number as usize),
                );
            } else {
                skipped.add(line, "a title", text);
            }
            leftovers.push(Leftover {
                line,
                text,
                numbers,
            });
        }
        if let Some(first) = self.rows.first().filter(|_| self.has_row_labels) {
            skipped.add(
                first.line,
                "the label of its row, like the first field of each other row",
                &first.number.unwrap_or(0).to_string(),
            );
        }
        self.other_grid()
            .map_or(Ok(leftovers), |line| Err(second_grid(line)))
    }

    /// The parts of the text that do not belong to any row, line by line.
    fn gaps(&self) -> Vec<(usize, &'a str)> {
        let text = self.sheet.text;
        let mut gaps = Vec::new();
        let mut line = 1;
        let mut start = 0;
        for span in self
            .rows
            .iter()
            .map(|row| row.span.clone())
            .dedup()
            .chain(std::iter::once(text.len()..text.len()))
        {
            let parts = (line..).zip(text[start..span.start].split('\n').map(str::trim));
            gaps.extend(parts.filter(|(_, part)| !part.is_empty()));
            line += text[start..span.end].matches('\n').count();
            start = span.end;
        }
        gaps
    }

    fn labels_columns(&self, text: &str) -> bool {
        let sheet = Sheet::new(text, &|_| true);
        sheet.lines.first().is_some_and(|row| {
            let cells = row.cells.trim_matches(BLANK);
            // The corner above the labels of the rows may have a name.
            let corner = cells
                .chars()
                .count()
                .checked_sub(self.width)
                .filter(|&extra| extra <= usize::from(self.has_row_labels));
            self.width > 1
                && corner.is_some_and(|corner| {
                    counts_up(&sheet, &cells.chars().skip(corner).collect::<String>())
                })
        })
    }

    /// If the text should hold only one grid, returns the line where a second grid of this size
    /// starts, whatever its symbols are.
    fn other_grid(&self) -> Option<usize> {
        let others = if self.is_listed {
            &self.sheet.lists
        } else {
            &self.sheet.lines
        };
        let own: std::collections::HashSet<usize> =
            self.rows.iter().map(|row| row.span.start).collect();
        let others = others.iter().filter(|row| {
            !own.contains(&row.span.start) && row.cells.contains(char::is_alphanumeric)
        });
        let runs = others.chunk_by(|row| (row.list, row.cells.chars().count()));
        let mut squares = runs
            .into_iter()
            .filter(|((_, width), _)| *width == self.width)
            .map(|(_, rows)| rows.collect_vec());
        let square = squares.find(|rows| {
            rows.len() >= self.height().max(3) && self.width > 2 && !self.expected.are_many
        })?;
        Some(square[0].line.max(self.rows[0].line))
    }
}

/// Whether the cells count up as the heading of a table does: `1 2 3`, `a b c` or `col1 col2 col3`.
pub(crate) fn counts_up(sheet: &Sheet<'_>, cells: &str) -> bool {
    let position = |cell: char| match cell.to_ascii_lowercase() {
        letter @ 'a'..='z' => Some(letter as usize - 'a' as usize),
        _ => sheet
            .word(cell)
            .trim_start_matches(|sign: char| !sign.is_ascii_digit())
            .parse()
            .ok(),
    };
    let positions: Option<Vec<usize>> = cells.trim_matches(BLANK).chars().map(position).collect();
    positions.is_some_and(|positions| {
        positions.len() > 1
            && positions[0] <= 1
            && positions[1] > positions[0]
            && is_numbering(&positions)
    })
}
