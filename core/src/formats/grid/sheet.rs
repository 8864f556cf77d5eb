//! Cuts a text into rows of cells. Drawn boards, placements and regions all use this tokeniser.
//!
//! A row is a line, or the contents of a pair of brackets. Each cell becomes one `char`, so that a
//! row is a small string even on a board of thousands of squares.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use crate::formats::tokens::{Tokens, whole_number};

/// Stands for a cell of a spreadsheet that has nothing in it.
pub(crate) const BLANK: char = ' ';
/// Enough for every solution of n = 13, with a title for each.
pub(super) const MAX_ROWS: usize = 2_000_000;

/// How many rows are kept of a text that has too many.
const SAMPLE_ROWS: usize = 100_000;
const BARS: [char; 4] = ['|', '│', '┃', '║'];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// A cell of several characters, such as `red`, is represented by a private-use character from here
/// on.
const FIRST_CODE: u32 = 0xF_0000;

#[derive(Clone)]
pub struct Row {
    pub(crate) line: usize,
    pub(crate) cells: String,
    /// The row's bytes in the text.
    pub(super) span: Range<usize>,
    /// The first cell as a number, since that may be the row's label.
    pub(super) number: Option<usize>,
    pub(crate) has_bars: bool,
    /// The start of the list that contains this row, or 0 if the row is not in a list.
    pub(super) list: usize,
}

pub(crate) struct Sheet<'a> {
    pub(super) text: &'a str,
    /// Each line as a row.
    pub(super) lines: Vec<Row>,
    /// The rows in brackets, such as those of `[[0,1],[1,0]]` or `["Q.",".Q"]`.
    pub(super) lists: Vec<Row>,
    /// The text has more than [`MAX_ROWS`] rows, and only the first ones are kept.
    pub(super) is_too_long: bool,
    words: Vec<String>,
    codes: HashMap<String, char>,
}

impl<'a> Sheet<'a> {
    /// Splits each row at its separators. Text for which `may_be_row` is false is skipped, to save
    /// time.
    pub(crate) fn new(text: &'a str, may_be_row: &dyn Fn(&str) -> bool) -> Self {
        let mut sheet = Self::empty(text);
        for (line, words) in (1..)
            .zip(text.lines())
            .filter(|(_, words)| may_be_row(words))
        {
            if sheet.lines.len() <= MAX_ROWS {
                let row = sheet.row(line, words, 0);
                sheet.lines.extend(row);
            }
        }
        sheet.find_lists(may_be_row);
        sheet.within_limit()
    }

    /// Treats every character except a space as a cell, even a comma or a bracket.
    pub(crate) fn of_signs(text: &'a str) -> Self {
        let mut sheet = Self::empty(text);
        for (line, words) in (1..)
            .zip(text.lines())
            .filter(|(_, words)| !words.trim().is_empty())
            .take(MAX_ROWS + 1)
        {
            let cells = words.split_whitespace().collect();
            sheet.lines.push(Row {
                line,
                cells,
                span: sheet.span(words),
                number: None,
                has_bars: false,
                list: 0,
            });
        }
        sheet.within_limit()
    }

    /// Finds the lines, strings and flat lists that have a whole square of cells, of side
    /// `min_side` or more.
    pub(crate) fn of_single_lines(text: &'a str, min_side: usize) -> Self {
        let mut sheet = Self::empty(text);
        let strings = text.split(QUOTES).skip(1).step_by(2);
        let lists = text
            .split('[')
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(']')?.0));
        // A prefix such as `8x2.` is left for the reader of titles.
        let lines =
            text.lines().map(
                |line| match line.trim().split_once(['.', ':', ' ', ';', ',']) {
                    Some((prefix, rest))
                        if Tokens::new(0, prefix)
                            .next()
                            .is_some_and(|token| token.shape().is_some()) =>
                    {
                        rest
                    }
                    _ => line,
                },
            );
        for part in strings.chain(lists).chain(lines) {
            let span = sheet.span(part);
            if part.len() < min_side * min_side
                || sheet.lines.len() > 2
                || sheet
                    .lines
                    .iter()
                    .any(|row| row.span.start < span.end && span.start < row.span.end)
            {
                continue;
            }
            let plain = part.replace("\\n", " ");
            let fields: Vec<&str> = plain
                .split(|sign: char| sign.is_whitespace() || ",;|/".contains(sign))
                .map(unwrapped)
                .filter(|field| !field.is_empty())
                .collect();
            let are_rows = fields.len() == 1
                || fields
                    .iter()
                    .all(|field| field.chars().count() == fields.len());
            let separated = if are_rows {
                fields.concat()
            } else {
                fields.iter().map(|field| sheet.cell(field)).collect()
            };
            let is_square = |cells: &String| {
                cells.chars().count() == cells.chars().count().isqrt().max(min_side).pow(2)
            };
            let verbatim =
                Some(part.trim().to_owned()).filter(|cells| !cells.contains(char::is_whitespace));
            let repeats = |cells: &String| {
                cells.chars().unique().count() <= cells.chars().count().isqrt() + 2
            };
            if let Some(cells) = [separated]
                .into_iter()
                .chain(verbatim)
                .find(|cells| is_square(cells) && repeats(cells))
            {
                let line = 1 + text[..span.start].matches('\n').count();
                sheet.lines.push(Row {
                    line,
                    cells,
                    span,
                    number: None,
                    has_bars: false,
                    list: 0,
                });
            }
        }
        sheet
    }

    fn empty(text: &'a str) -> Self {
        Self {
            text,
            lines: Vec::new(),
            lists: Vec::new(),
            is_too_long: false,
            words: Vec::new(),
            codes: HashMap::new(),
        }
    }

    /// A grid past the limit is refused. A sample of its rows is enough to tell that the text is a
    /// grid.
    fn within_limit(mut self) -> Self {
        self.is_too_long = self.lines.len().max(self.lists.len()) > MAX_ROWS;
        if self.is_too_long {
            for rows in [&mut self.lines, &mut self.lists] {
                rows.truncate(SAMPLE_ROWS);
                rows.shrink_to_fit();
            }
        }
        self
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.lines.iter().chain(&self.lists)
    }

    /// A cell as it was written.
    pub(crate) fn word(&self, cell: char) -> String {
        let position = u32::from(cell).checked_sub(FIRST_CODE);
        position
            .and_then(|position| self.words.get(position as usize).cloned())
            .unwrap_or(cell.to_string())
    }

    /// Whether a cell was written with several signs.
    pub(crate) fn is_word(cell: char) -> bool {
        u32::from(cell) >= FIRST_CODE
    }

    pub(super) fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// Finds the rows in brackets. Each innermost pair of brackets holds a row, or a list of rows
    /// as strings.
    fn find_lists(&mut self, may_be_row: &dyn Fn(&str) -> bool) {
        let text = self.text;
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut line = 1;
        let mut is_innermost = false;
        for (at, sign) in text.match_indices(['[', '(', '{', ']', ')', '}', '\n']) {
            if sign == "\n" {
                line += 1;
            } else if "[({".contains(sign) {
                open.push((at + 1, line));
                is_innermost = true;
            } else if let Some((start, first_line)) = open.pop()
                && std::mem::take(&mut is_innermost)
                && let inside = &text[start..at]
                && may_be_row(inside)
                && !inside.contains([':', '='])
                && self.lists.len() <= MAX_ROWS
            {
                self.add_list(
                    inside,
                    first_line,
                    open.last().map_or(0, |&(start, _)| start),
                );
            }
        }
    }

    fn add_list(&mut self, inside: &'a str, mut line: usize, outer: usize) {
        let strings: Vec<&str> = inside.split(QUOTES).skip(1).step_by(2).collect();
        let is_row = |string: &&&str| {
            string.chars().filter(|sign| !", ".contains(*sign)).count() == strings.len()
        };
        // In a list of lists, four words of four letters are one row of labels.
        let are_words = self.text[..outer].ends_with('[')
            && strings
                .iter()
                .all(|string| string.chars().all(char::is_lowercase));
        if strings.len() > 1
            && 2 * strings.iter().filter(is_row).count() > strings.len()
            && !are_words
        {
            let list = self.span(inside).start;
            let mut counted = list;
            for string in strings {
                let start = self.span(string).start;
                line += self.text[std::mem::replace(&mut counted, start)..start]
                    .matches('\n')
                    .count();
                let row = self.row(line, string, list);
                self.lists.extend(row);
            }
        } else if inside.trim().contains([',', ' ']) {
            let row = self.row(line, inside, outer);
            self.lists.extend(row);
        }
    }

    /// Parses one row. Returns `None` if the text has no cell.
    fn row(&mut self, line: usize, text: &'a str, list: usize) -> Option<Row> {
        let mut row = Row {
            line,
            cells: String::new(),
            span: self.span(text),
            number: None,
            has_bars: text.contains(BARS),
            list,
        };
        // The usual case needs nothing more, which matters on a board of thousands of rows.
        if text.bytes().all(|byte| b". Q#".contains(&byte)) {
            row.cells = text.replace(' ', "");
            return (!row.cells.is_empty()).then_some(row);
        }
        let (label, rest) = split_label(text);
        let rest = rest
            .replace("[ ]", "[.]")
            .replace("][", "] [")
            .replace(BARS, "|");
        let mut fields = label.into_iter().chain(fields(&rest));
        let start: Vec<&str> = fields.by_ref().take(4).collect();
        row.number = start
            .first()
            .and_then(|first| whole_number(first))
            .filter(|_| start.len() > 1)
            .map(|number| number as usize);
        // If a field stands alone, or after the label of its row, each of its characters is a cell.
        let alone = match start[..] {
            [_] => Some(0),
            [_, _]
                if row.number.is_some()
                    && start[1].chars().count() > 2
                    && whole_number(start[1]).is_none_or(|_| !start[1].contains('.')) =>
            {
                Some(1)
            }
            [first, _, last]
                if row.number.is_some() && first == last && start[1].chars().count() > 3 =>
            {
                Some(1)
            }
            _ => None,
        };
        for (position, field) in start.iter().copied().chain(fields).enumerate() {
            if alone == Some(position) {
                row.cells += field;
            } else {
                row.cells.push(self.cell(field));
            }
        }
        (!row.cells.is_empty()).then_some(row)
    }

    fn cell(&mut self, field: &str) -> char {
        let mut signs = field.chars();
        let (first, None) = (signs.next(), signs.next()) else {
            // Spreadsheets and programs write 1 as `1.00` or `True`.
            let truth = ["false", "true"]
                .iter()
                .position(|word| field.eq_ignore_ascii_case(word));
            let number =
                truth.or(whole_number(&field.replace(',', ".")).map(|number| number as usize));
            return match number.filter(|_| truth.is_some() || field.contains(['.', ',', '+'])) {
                Some(number) => self.cell(&number.to_string()),
                None => self.code(field),
            };
        };
        first.unwrap_or(BLANK)
    }

    fn code(&mut self, word: &str) -> char {
        if let Some(&code) = self.codes.get(word) {
            return code;
        }
        let Some(code) = char::from_u32(FIRST_CODE + self.words.len() as u32) else {
            return char::MAX;
        };
        self.words.push(word.to_owned());
        self.codes.insert(word.to_owned(), code);
        code
    }
}

/// Splits off the number of a label such as `3:`, `3)` or `Row 3:`.
fn split_label(line: &str) -> (Option<&str>, &str) {
    let line = ["Row ", "row "]
        .into_iter()
        .find_map(|word| line.strip_prefix(word))
        .unwrap_or(line);
    let start = line.trim_start();
    let rest = start.trim_start_matches(|sign: char| sign.is_ascii_digit());
    match rest.strip_prefix([':', ')']) {
        Some(cells) if rest.len() < start.len() => {
            (Some(&start[..start.len() - rest.len()]), cells)
        }
        _ => (None, line),
    }
}

/// The fields of a row, without their quotes and brackets. Only a row with separators can have an
/// empty field.
fn fields(row: &str) -> impl Iterator<Item = &str> {
    let mut row = row.trim_matches([' ', '\n']);
    // In a list, a trailing comma does not start another field.
    if let Some(items) = row.strip_suffix(',').filter(|items| {
        items.contains('\n')
            || items.ends_with([']', ')', '}'])
            || !items.contains(',') && items.ends_with(QUOTES)
    }) {
        row = items;
    }
    let separator = [';', '|', ',', '\t']
        .into_iter()
        .find(|&separator| row.contains(separator));
    row.split(move |sign| Some(sign) == separator)
        .flat_map(move |field| {
            // Between commas a label may have spaces in it, as "light blue" has.
            let is_one_label = separator.is_some_and(|separator| separator != '|')
                && field.split_whitespace().all(|word| word.len() > 2);
            let words = field
                .split(move |sign: char| sign.is_whitespace() && !is_one_label)
                .map(unwrapped)
                .filter(|word| !word.is_empty());
            let blank = (separator.is_some() && words.clone().next().is_none()).then_some("");
            words.chain(blank)
        })
}

fn unwrapped(field: &str) -> &str {
    match field.trim() {
        // In our own drawings this is a star, also where a region has the label `*`.
        "[*]" | "!*!" => "★",
        "!" | "'!'" | "\"!\"" => "!",
        field => field.trim_matches(|sign: char| {
            "[](){}!".contains(sign) || QUOTES.contains(&sign) || sign.is_whitespace()
        }),
    }
}
