//! Drawn boards: typed, printed by a program, or saved from a spreadsheet.
//!
//! Text above and below the board is skipped, and so are borders and the labels of rows and columns.
//! What is left must be a square, so a line that is wrongly skipped or kept never goes unnoticed.

use super::text::Flaw;
use crate::problem::{Problem, Square};
use crate::words::quoted;

const QUEENS: &str = "Qq1♛♕👑●";
const EMPTIES: &str = ".-_0·•□◻⬜○";
const BLOCKS: &str = "#■◼⬛█▪";
/// Some people draw queens with these, and some blocks.
const EITHER: &str = "Xx*×";
const BORDERS: &str = "+-=|:─━═│┃║┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬";
/// Stands for a spreadsheet cell with nothing in it.
const BLANK: char = ' ';

pub(super) struct Grid {
    pub(super) n: usize,
    pub(super) queens: Vec<Square>,
    /// It is nothing but empty cells of a sheet.
    pub(super) is_blank: bool,
    blocks: Vec<Square>,
    /// The first line with a sign that could mean a queen or a block, if nothing says which.
    unclear: Option<(usize, char)>,
}

impl Grid {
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
}

struct DrawnRow {
    line: usize,
    /// The first field, if it is a number that may be the row's label.
    label: Option<(usize, String)>,
    cells: String,
}

fn is_cell(sign: char) -> bool {
    sign == BLANK || [QUEENS, EMPTIES, BLOCKS, EITHER].iter().any(|signs| signs.contains(sign))
}

/// The fields of a line, without decoration. Only a line with separators can have an empty field.
fn fields(line: &str) -> Vec<String> {
    let line = line.replace("[ ]", "[.]").replace("][", " ").replace(['│', '┃', '║'], "|");
    let mut line = line.trim_matches(' ');
    if line.starts_with(['[', '(', '{', '"', '\'']) && line.trim_end_matches(',').ends_with([']', ')', '}']) {
        line = line.trim_end_matches(',');
    }
    let bare = |field: &str| {
        let field = field.trim_matches(|c: char| c.is_whitespace() || "[](){}\"'!".contains(c));
        let is_decimal = matches!(field.as_bytes(), [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..]);
        let value = is_decimal.then(|| field.replace(',', ".").parse::<f64>().ok()).flatten();
        if value == Some(0.0) || field.eq_ignore_ascii_case("false") {
            "0".to_owned()
        } else if value == Some(1.0) || field.eq_ignore_ascii_case("true") {
            "1".to_owned()
        } else {
            field.to_owned()
        }
    };
    let words =
        |text: &str| text.split_whitespace().map(bare).filter(|word| !word.is_empty()).collect::<Vec<_>>();
    let Some(separator) = [';', '|', ',', '\t'].into_iter().find(|&separator| line.contains(separator))
    else {
        return words(line);
    };
    if separator == '|' {
        line = line.strip_prefix('|').unwrap_or(line);
        line = line.strip_suffix('|').unwrap_or(line);
    }
    line.split(separator)
        .map(words)
        .flat_map(|field| if field.is_empty() { vec![String::new()] } else { field })
        .collect()
}

/// Whether the labels count up from 0 or 1, or down to it.
fn is_numbering(labels: &[usize]) -> bool {
    let counts_up = |labels: &[usize]| labels[0] <= 1 && labels.windows(2).all(|pair| pair[1] == pair[0] + 1);
    !labels.is_empty() && (counts_up(labels) || counts_up(&labels.iter().rev().copied().collect::<Vec<_>>()))
}

fn is_column_heading(fields: &[String]) -> bool {
    let numbers: Option<Vec<usize>> =
        fields.iter().filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect();
    let is_indented_pair = fields.first().is_some_and(String::is_empty);
    numbers.is_some_and(|numbers| {
        is_numbering(&numbers) && (numbers.contains(&2) || is_indented_pair && numbers.len() > 1)
    })
}

/// `None` for a line that is no part of a board.
fn drawn_row(number: usize, line: &str) -> Result<Option<DrawnRow>, Flaw> {
    // The usual case needs none of what follows, which matters on a board of thousands of rows.
    if line.bytes().all(|byte| b". Q#".contains(&byte)) && line.contains('.') {
        return Ok(Some(DrawnRow { line: number, label: None, cells: line.replace(' ', "") }));
    }
    let is_border = line.chars().all(|c| c.is_whitespace() || BORDERS.contains(c))
        && (line.contains(|c| !"-| \t│┃║".contains(c)) || line.contains('|') && line.contains("---"));
    let mut fields = fields(line);
    if is_border || fields.is_empty() || is_column_heading(&fields) {
        return Ok(None);
    }
    let label = fields[0].trim_end_matches([':', '.', ')']).parse().ok().filter(|_| fields.len() > 1);
    let label = label.map(|label| (label, fields.remove(0)));
    let is_sign = |field: &String| !field.starts_with(|c: char| c.is_ascii_digit());
    if let (Some((_, text)), [.., before, last]) = (&label, &fields[..])
        && last == text
        && (is_sign(before) || !text.chars().all(is_cell))
    {
        fields.pop();
    }

    let cells: String = fields.iter().map(|field| if field.is_empty() { " " } else { field }).collect();
    if cells.chars().all(is_cell) {
        return Ok(Some(DrawnRow { line: number, label, cells }));
    }
    if cells.chars().all(|sign| is_cell(sign) || sign == char::REPLACEMENT_CHARACTER) {
        return Err(Flaw::at(number, format!("{} is no row that can be read", quoted(line))));
    }
    // A line of mostly squares is a row with a mistake in it. Any other is a title.
    let parts: Vec<String> =
        if fields.len() > 1 { fields } else { cells.chars().map(String::from).collect() };
    let (known, unknown): (Vec<String>, Vec<String>) =
        parts.into_iter().filter(|part| !part.is_empty()).partition(|part| part.chars().all(is_cell));
    match &unknown[..] {
        [stranger] | [stranger, _] if known.len() + usize::from(label.is_some()) > 2 * unknown.len() => {
            let advice = "use Q for a queen, . for an empty square and # for a blocked one";
            Err(Flaw::at(number, format!("{} is not a square; {advice}", quoted(stranger))))
        }
        _ => Ok(None),
    }
}

/// Whether the line can only be a row of a drawn board of about size `n`. Rules, banners, the blank rows
/// of a sheet and numbers such as 1000 are made of the same signs, but are not that.
pub(super) fn is_row_with_a_queen(line: &str, n: usize) -> bool {
    let Ok(Some(DrawnRow { label, mut cells, .. })) = drawn_row(0, line) else { return false };
    if !cells.contains(|sign| sign != '1' && (QUEENS.contains(sign) || EITHER.contains(sign))) {
        cells.extend(label.map(|(_, text)| text));
        return cells.contains('1') && cells.contains('0') && cells.len() >= (n / 2).max(3);
    }
    cells.contains(|sign| sign == BLANK || EMPTIES.contains(sign))
}

/// Gives first fields that are not labels back to their rows.
fn settle_labels(rows: &mut Vec<DrawnRow>) {
    let labels: Vec<usize> =
        rows.iter().filter_map(|row| row.label.as_ref().map(|(number, _)| *number)).collect();
    let has_signs = rows.iter().any(|row| row.cells.contains(|c: char| !c.is_ascii_digit() && c != BLANK));
    if !(is_numbering(&labels) && (labels.len() > 2 || has_signs && labels.len() == rows.len())) {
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
        rows.iter_mut().for_each(|row| row.cells = row.cells.trim_matches(BLANK).to_owned());
        rows.retain(|row| !row.cells.is_empty());
    }
}

/// `None` if no line looks like the row of a board.
pub(super) fn read(lines: &[(usize, String)]) -> Result<Option<Grid>, Flaw> {
    let mut rows = Vec::new();
    for (number, line) in lines {
        rows.extend(drawn_row(*number, line)?);
    }
    settle_labels(&mut rows);
    drop_padding(&mut rows);
    let widths: Vec<usize> = rows.iter().map(|row| row.cells.chars().count()).collect();
    let n = rows.len();
    let Some(usual) = itertools::Itertools::counts(widths.iter().copied())
        .into_iter()
        .max_by_key(|&(width, rows)| (rows, width == n, width))
    else {
        return Ok(None);
    };

    let width = usual.0;
    if let Some((row, found)) = rows.iter().zip(widths).find(|&(_, found)| found != width) {
        return Err(Flaw::at(
            row.line,
            format!("this row has {found} squares and the others have {width}; make them equal"),
        ));
    }
    if n > width && n % width == 0 {
        return Err(Flaw::at(rows[width].line, "a second board starts here; keep one board in a file"));
    }
    if n != width {
        let size = format!("this board has {n} rows of {width} squares");
        return Err(Flaw::at(
            rows[n - 1].line,
            format!("{size}; it must be square, with a sign such as . on each empty square"),
        ));
    }

    let squares_with = |signs: &str| {
        let cells = rows.iter().enumerate().flat_map(|(row, drawn)| {
            drawn.cells.chars().enumerate().map(move |(col, sign)| (row, col, sign))
        });
        cells
            .filter(|&(_, _, sign)| signs.contains(sign))
            .map(|(row, col, _)| Square::at(row, col))
            .collect::<Vec<_>>()
    };
    let (mut queens, mut blocks, mut either) =
        (squares_with(QUEENS), squares_with(BLOCKS), squares_with(EITHER));
    // More of them than a board has queens can only be blocks.
    if !queens.is_empty() || either.len() > n {
        blocks.append(&mut either);
    }
    let unclear = either.first().and_then(|first| {
        let row = &rows[first.row.index()];
        Some((row.line, row.cells.chars().nth(first.col.index())?))
    });
    queens.append(&mut either);
    let is_blank = rows.iter().all(|row| row.label.is_none() && row.cells.trim_matches(BLANK).is_empty());
    Ok(Some(Grid { n, queens, is_blank, blocks, unclear }))
}
