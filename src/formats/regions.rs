//! Puzzles with regions: a square of n different labels, however it is typed or saved.
//!
//! Titles, and the labels of rows and columns, are skipped. What is left must be square and have as
//! many labels as rows, so a line that is wrongly skipped or kept does not go unnoticed.

use std::collections::HashSet;

use itertools::Itertools;

use super::grid::{is_cell, is_numbering};
use super::text::{Flaw, Text};
use super::tokens::{self, Kind, Token, Tokens};
use crate::problem::{LARGEST_N_UNDER_RULES as LARGEST_N, Problem};
use crate::words::{counted, quoted};

#[derive(Clone)]
struct LabelRow {
    line: usize,
    labels: Vec<String>,
}

pub(super) struct Puzzle {
    pub(super) problem: Problem,
    /// The number of stars that a title states, and its line.
    pub(super) stars: Option<(usize, usize)>,
}

/// `None` if the text looks nothing like regions. Unless they are `expected`, that goes for a drawn board too.
pub(super) fn read(text: &Text, is_expected: bool) -> Result<Option<Puzzle>, Flaw> {
    let rows = rows_of(text)?;
    let widths = rows.iter().counts_by(|row| row.labels.len());
    let likeliest = widths
        .into_iter()
        .max_by_key(|&(width, rows)| (rows, width == rows, width));
    let Some((width, alike)) = likeliest else {
        return Ok(None);
    };
    let (grid, others): (Vec<LabelRow>, Vec<LabelRow>) =
        rows.into_iter().partition(|row| row.labels.len() == width);
    let has_own_label = grid
        .iter()
        .flat_map(|row| &row.labels)
        .any(|label| !label.chars().all(is_cell));
    if !is_expected && (alike < 2 || width < 2 || !has_own_label) {
        return Ok(None);
    }

    // A row may be missing because one of its cells is no label.
    for (line, words) in text.lines().filter(|_| alike < width) {
        let (labels, strangers): (Vec<_>, Vec<_>) =
            fields(words).into_iter().partition(|field| is_label(field));
        if let [stranger] = &strangers[..]
            && labels.len() + 1 == width
        {
            let stranger = quoted(stranger);
            return Err(Flaw::at(
                line,
                format!("{stranger} is no label; give each square a letter, number or word"),
            ));
        }
    }
    let grid = match without_row_numbers(&grid).map(|grid| square(grid, &others)) {
        Some(Ok(grid)) => grid,
        Some(Err(flaw)) => square(grid, &others).map_err(|_| flaw)?,
        None => square(grid, &others)?,
    };
    let (n, mut stars) = (grid.len(), None);
    for (line, title) in text
        .lines()
        .filter(|&(line, _)| grid.iter().all(|row| row.line != line))
    {
        if let Some(size) = tokens::other_size(title, n) {
            return Err(Flaw::at(
                line,
                format!(
                    "it says that the size is {size}, but the regions have size {n}; correct one of them"
                ),
            ));
        }
        stars = stars.or(stated_stars(title).map(|stars| (stars, line)));
    }
    let labels = grid.into_iter().map(|row| row.labels).collect_vec();
    let problem = Problem::of_regions(&labels).map_err(Flaw::general)?;
    Ok(Some(Puzzle { problem, stars }))
}

/// Every line of labels, titles among them.
fn rows_of(text: &Text) -> Result<Vec<LabelRow>, Flaw> {
    let mut rows = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some((line, words)) = lines.next() {
        // Indented JSON gives each label a line of its own.
        let mut words = words.to_owned();
        let is_open = words.ends_with('[');
        while let Some((_, more)) = lines
            .next_if(|(_, more)| is_open && !more.contains(['[', ']']) && fields(more).len() == 1)
        {
            words += more;
        }
        // Before the first bracket there can only be a name, as in `grid = [`.
        let lists = words.find('[').map_or(&*words, |start| &words[start..]);
        let parts = lists.split_inclusive([']', ')', '}']).map(fields);
        for labels in
            parts.filter(|labels| !labels.is_empty() && labels.iter().all(|label| is_label(label)))
        {
            rows.push(LabelRow { line, labels });
            if rows.len() > 2 * LARGEST_N {
                return Err(Flaw::at(line, format!("regions go up to n = {LARGEST_N}")));
            }
        }
    }
    // A word that stands alone, or behind the number of its row, has a label in each sign. So has each
    // of n words of n signs, on a line like no other.
    let widths = rows.iter().counts_by(|row| row.labels.len());
    let signs = |word: &String| {
        word.chars()
            .take(2 * LARGEST_N)
            .map(String::from)
            .collect_vec()
    };
    let spelled_out = |LabelRow { line, labels }: LabelRow| {
        let is_list_of_rows = widths[&labels.len()] == 1
            && labels
                .iter()
                .all(|word| word.chars().count() == labels.len());
        let rows = match &labels[..] {
            [word] => vec![signs(word)],
            [number, word] if number.parse::<u32>().is_ok() && word.chars().count() > 3 => {
                vec![[vec![number.clone()], signs(word)].concat()]
            }
            _ if is_list_of_rows => labels.iter().map(signs).collect(),
            _ => vec![labels],
        };
        rows.into_iter()
            .map(move |labels| LabelRow { line, labels })
    };
    Ok(rows.into_iter().flat_map(spelled_out).collect())
}

fn fields(line: &str) -> Vec<String> {
    let line = ["Row ", "row "]
        .into_iter()
        .find_map(|word| line.strip_prefix(word))
        .unwrap_or(line);
    let is_wrapping = |sign: char| sign.is_whitespace() || "[](){}\"':,;|".contains(sign);
    let line = line.trim_matches(is_wrapping);
    // Between commas a label may have spaces in it, as "light blue" has.
    let separator = [';', ',', '\t']
        .into_iter()
        .find(|&separator| line.contains(separator));
    let fields = line.split(|sign| {
        separator.map_or(sign == ' ', |separator| sign == separator) || "|│".contains(sign)
    });
    let labels = fields
        .map(|field| field.trim_matches(is_wrapping))
        .filter(|label| !label.is_empty());
    // A spreadsheet may write 3 as 3.0.
    let plain = |label: &str| match Tokens::new(0, label).next() {
        Some(Token {
            kind: Kind::Number(value),
            text,
            ..
        }) if text == label && label.contains(['.', '+']) => value.to_string(),
        _ => label.to_owned(),
    };
    labels.take(2 * LARGEST_N).map(plain).collect()
}

/// Letters, numbers, words, coloured squares, or a colour such as `#ff8800`.
fn is_label(field: &str) -> bool {
    let field = field
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6)
        .unwrap_or(field);
    let is_sign = |sign: char| {
        sign.is_alphanumeric() || sign >= '\u{2B00}' && sign != char::REPLACEMENT_CHARACTER
    };
    field.starts_with(is_sign)
        && field
            .chars()
            .all(|sign| is_sign(sign) || " _-".contains(sign))
}

/// Whether the labels count up, as the heading of a sheet does: `1 2 3`, `A B C` or `col1 col2 col3`.
fn counts_up<'a>(labels: impl Iterator<Item = &'a String>) -> bool {
    let position = |label: &String| match label.to_ascii_lowercase().as_bytes() {
        &[letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => label
            .trim_start_matches(|sign: char| !sign.is_ascii_digit())
            .parse()
            .ok(),
    };
    labels
        .map(position)
        .collect::<Option<Vec<usize>>>()
        .is_some_and(|positions| is_numbering(&positions))
}

fn without_row_numbers(grid: &[LabelRow]) -> Option<Vec<LabelRow>> {
    let firsts = |skipped: usize| grid.iter().skip(skipped).map(|row| &row.labels[0]);
    let rest = |row: &LabelRow| LabelRow {
        line: row.line,
        labels: row.labels[1..].to_vec(),
    };
    (grid.len() > 2 && grid[0].labels.len() > 2 && (counts_up(firsts(0)) || counts_up(firsts(1))))
        .then(|| grid.iter().map(rest).collect())
}

/// The rows of the puzzle, out of some of one width. `others` are the lines of any other width.
fn square(mut grid: Vec<LabelRow>, others: &[LabelRow]) -> Result<Vec<LabelRow>, Flaw> {
    let n = grid[0].labels.len();
    let labels_of = |rows: &[LabelRow]| -> HashSet<String> {
        rows.iter()
            .flat_map(|row| &row.labels)
            .map(|label| label.to_lowercase())
            .collect()
    };
    let known_in = |row: &LabelRow, labels: &HashSet<String>| {
        row.labels
            .iter()
            .filter(|label| labels.contains(&label.to_lowercase()))
            .count()
    };
    // A title may happen to have n signs. Those differ, and few of them are labels.
    let is_title = |row: &LabelRow, rest: &[LabelRow]| {
        2 * row.labels.iter().unique().count() > n && 2 * known_in(row, &labels_of(rest)) <= n
    };
    while grid.len() > n && grid.len() < n + 10 {
        if is_title(
            &grid[grid.len() - 1],
            &grid[grid.len() - 1 - n..grid.len() - 1],
        ) {
            grid.pop();
        } else if counts_up(grid[0].labels.iter()) || is_title(&grid[0], &grid[grid.len() - n..]) {
            grid.remove(0);
        } else {
            break;
        }
    }

    let (labels, first, last) = (labels_of(&grid), grid[0].line, grid[grid.len() - 1].line);
    let is_ragged = |row: &&LabelRow| {
        let is_like_a_row = 2 * row.labels.len() > n && known_in(row, &labels) == row.labels.len();
        (first..=last).contains(&row.line) && grid.len() != n
            || is_like_a_row && !counts_up(row.labels.iter())
    };
    if let Some(row) = others.iter().find(is_ragged) {
        let found = counted(row.labels.len(), "label");
        return Err(Flaw::at(
            row.line,
            format!("this row has {found} and the others have {n}; make them equal"),
        ));
    } else if grid.len() != n {
        let found = counted(grid.len(), "row");
        return Err(Flaw::at(
            last,
            format!(
                "these regions have {found} of {n} labels; they must be a square of letters, numbers or words"
            ),
        ));
    }

    // Letter case tells labels apart only where there would be too few otherwise.
    if labels.len() == n {
        let mut spelling = std::collections::HashMap::new();
        for label in grid.iter_mut().flat_map(|row| &mut row.labels) {
            *label = spelling
                .entry(label.to_lowercase())
                .or_insert_with(|| label.clone())
                .clone();
        }
    } else if grid.iter().flat_map(|row| &row.labels).unique().count() != n {
        let some = grid
            .iter()
            .flat_map(|row| &row.labels)
            .unique_by(|label| label.to_lowercase())
            .take(30)
            .join(" ");
        let found = counted(labels.len(), "region");
        return Err(Flaw::at(
            first,
            format!(
                "a board of size {n} needs {n} regions, and this has {found} ({some}); correct its labels"
            ),
        ));
    }
    Ok(grid)
}

/// The 2 of `2 stars`, `2-star`, `2★` or `stars: 2`.
fn stated_stars(title: &str) -> Option<usize> {
    let title = title.to_lowercase().replace('★', " star ");
    let words = title
        .split(|sign: char| !sign.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect_vec();
    let before = words
        .windows(3)
        .chain(words.windows(2).last())
        .find_map(|words| match *words {
            // "Level 12: Star Battle" states none.
            [_, "star", "battle"] => None,
            [number, "star" | "stars", ..] => number.parse().ok(),
            _ => None,
        });
    let after = || {
        words.windows(2).find(|words| words[0] == "stars")?[1]
            .parse()
            .ok()
    };
    after().or(before)
}
