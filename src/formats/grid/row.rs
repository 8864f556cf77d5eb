//! One line of a drawn board.

use crate::formats::text::Flaw;
use crate::words::quoted;

pub(super) const QUEENS: &str = "Qq1♛♕👑●";
pub(super) const EMPTIES: &str = ".-_0·•□◻⬜○";
pub(super) const BLOCKS: &str = "#■◼⬛█▪";
/// Some people draw queens with these, and some blocks.
pub(super) const EITHER: &str = "Xx*×";
const BORDERS: &str = "+-=|:─━═│┃║┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬";
/// Stands for a spreadsheet cell with nothing in it.
pub(super) const BLANK: char = ' ';

/// More squares than a row of the largest board that fits a file has, with its margins.
pub(super) const MOST_CELLS: usize = 40_000;

pub(super) struct DrawnRow {
    pub(super) line: usize,
    /// The first field, if it is a number that may be the row's label.
    pub(super) label: Option<(usize, Box<str>)>,
    pub(super) cells: String,
}

/// Whether bars stand before the first square of each row, and after the last, or only between squares.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    has_outer_bars: bool,
}

const BARS: [char; 4] = ['|', '│', '┃', '║'];

impl Frame {
    const FULL: Frame = Frame {
        has_outer_bars: true,
    };

    pub(super) fn of<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_row = |line: &&str| {
            line.contains(BARS)
                && !is_border(line)
                && line
                    .chars()
                    .all(|sign| is_cell(sign) || BARS.contains(&sign) || sign.is_ascii_digit())
        };
        let mut rows = lines.filter(is_row).map(str::trim);
        let is_labelled = rows.clone().any(|row| row.starts_with(['2', '3']));
        Self {
            has_outer_bars: is_labelled
                || rows.all(|row| row.starts_with(BARS) && row.ends_with(BARS)),
        }
    }
}

/// The rows on a line: itself, or the parts of `[[0,1],[1,0]]` or `["Q..",".Q."]`.
pub(super) fn parts(line: &str) -> impl Iterator<Item = &str> {
    // `board = [` and `array([` only name it.
    let named = line
        .trim_start()
        .starts_with(|sign: char| sign.is_alphabetic() && !is_cell(sign))
        || line.contains(" = [");
    let line = line
        .find('[')
        .filter(|_| named)
        .map_or(line, |start| &line[start..]);
    let is_row = |text: &str| {
        text.chars().nth(2).is_some()
            && text.chars().all(is_cell)
            && !(text.contains('.') && text.parse::<f64>().is_ok())
    };
    let has_strings = line.split(['"', '\'']).nth(1).is_some_and(is_row)
        && line.trim_start().starts_with(['[', '(', '{']);
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?;
        let seam = text.match_indices(',').map(|(at, _)| at).find(|&at| {
            let (before, after) = (&text[..at], text[at + 1..].trim_start());
            before.ends_with([']', ')', '}']) && after.starts_with(['[', '(', '{'])
                || has_strings && before.ends_with(['"', '\'']) && !after.is_empty()
        });
        rest = seam.map(|at| &text[at + 1..]);
        Some(&text[..seam.unwrap_or(text.len())])
    })
}

fn is_border(line: &str) -> bool {
    line.chars()
        .all(|c| c.is_whitespace() || BORDERS.contains(c))
        && (line.contains(|c| !"-| \t│┃║".contains(c))
            || line.contains('|') && line.contains("---"))
}

pub(in crate::formats) fn is_cell(sign: char) -> bool {
    sign == BLANK
        || [QUEENS, EMPTIES, BLOCKS, EITHER]
            .iter()
            .any(|signs| signs.contains(sign))
}

/// The fields of a line, without decoration. Only a line with separators can have an empty field.
fn fields(line: &str, frame: Frame) -> Vec<String> {
    let line = line
        .replace("[ ]", "[.]")
        .replace("][", " ")
        .replace(BARS, "|");
    let mut line = line.trim_matches(' ');
    if line.starts_with(['[', '(', '{', '"', '\''])
        && line.trim_end_matches(',').ends_with([']', ')', '}'])
    {
        line = line.trim_end_matches(',');
    }
    let bare = |field: &str| {
        let field = field.trim_matches(|c: char| c.is_whitespace() || "[](){}\"'!".contains(c));
        let is_decimal = matches!(
            field.as_bytes(),
            [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..]
        );
        let value = is_decimal
            .then(|| field.replace(',', ".").parse::<f64>().ok())
            .flatten();
        if value == Some(0.0) || field.eq_ignore_ascii_case("false") {
            "0".to_owned()
        } else if value == Some(1.0) || field.eq_ignore_ascii_case("true") {
            "1".to_owned()
        } else {
            field.to_owned()
        }
    };
    let words = |text: &str| {
        text.split_whitespace()
            .map(bare)
            .filter(|word| !word.is_empty())
            .take(MOST_CELLS + 1)
            .collect::<Vec<_>>()
    };
    let Some(separator) = [';', '|', ',', '\t']
        .into_iter()
        .find(|&separator| line.contains(separator))
    else {
        return words(line);
    };
    if separator == '|' && frame.has_outer_bars {
        line = line.strip_prefix('|').unwrap_or(line);
        line = line.strip_suffix('|').unwrap_or(line);
    }
    line.split(separator)
        .map(words)
        .flat_map(|field| {
            if field.is_empty() {
                vec![String::new()]
            } else {
                field
            }
        })
        .take(MOST_CELLS + 1)
        .collect()
}

/// Whether the labels count up from 0 or 1, or down to it.
pub(in crate::formats) fn is_numbering(labels: &[usize]) -> bool {
    let counts_up = |labels: &[usize]| {
        labels[0] <= 1
            && labels
                .windows(2)
                .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    };
    !labels.is_empty()
        && (counts_up(labels) || counts_up(&labels.iter().rev().copied().collect::<Vec<_>>()))
}

fn is_column_heading(fields: &[String]) -> bool {
    let numbers: Option<Vec<usize>> = fields
        .iter()
        .filter(|field| !field.is_empty())
        .map(|field| field.parse().ok())
        .collect();
    let is_indented_pair = fields.first().is_some_and(String::is_empty);
    numbers.is_some_and(|numbers| {
        is_numbering(&numbers) && (numbers.contains(&2) || is_indented_pair && numbers.len() > 1)
    })
}

/// `None` for a line that is no part of a board.
pub(super) fn drawn_row(number: usize, line: &str, frame: Frame) -> Result<Option<DrawnRow>, Flaw> {
    // The usual case needs none of what follows, which matters on a board of thousands of rows.
    if line.bytes().all(|byte| b". Q#".contains(&byte)) && line.contains('.') {
        return Ok(Some(DrawnRow {
            line: number,
            label: None,
            cells: line.replace(' ', ""),
        }));
    }
    let line = ["Row ", "row "]
        .into_iter()
        .find_map(|word| line.strip_prefix(word))
        .unwrap_or(line);
    let mut fields = fields(line, frame);
    if fields.len() > MOST_CELLS {
        return Err(Flaw::at(
            number,
            format!("it has more than {MOST_CELLS} fields, the limit for a row of a board"),
        ));
    }
    if is_border(line) || fields.is_empty() || is_column_heading(&fields) {
        return Ok(None);
    }
    // Its two signs are an empty square and a queen only where nothing parts the squares.
    let has_minus_one = fields.len() > 1 && fields.iter().any(|field| field == "-1");
    let label = fields[0]
        .trim_end_matches([':', '.', ')'])
        .parse()
        .ok()
        .filter(|_| fields.len() > 1);
    let label = label.map(|label| (label, fields.remove(0).into_boxed_str()));
    let is_sign = |field: &String| !field.starts_with(|c: char| c.is_ascii_digit());
    if let (Some((_, text)), [.., before, last]) = (&label, &fields[..])
        && **last == **text
        && (is_sign(before) || !text.chars().all(is_cell))
    {
        fields.pop();
    }

    let cells: String = fields
        .iter()
        .map(|field| if field.is_empty() { " " } else { field })
        .take(MOST_CELLS + 1)
        .collect();
    if cells.chars().all(is_cell) {
        return if has_minus_one {
            Err(not_a_square(number, "-1"))
        } else {
            Ok(Some(DrawnRow {
                line: number,
                label,
                cells,
            }))
        };
    }
    if cells
        .chars()
        .all(|sign| is_cell(sign) || sign == char::REPLACEMENT_CHARACTER)
    {
        return Err(Flaw::at(
            number,
            format!("{} is no row that can be read", quoted(line)),
        ));
    }
    // A line of mostly squares is a row with a mistake in it. Any other is a title.
    let parts: Vec<String> = if fields.len() > 1 {
        fields
    } else {
        cells.chars().take(MOST_CELLS).map(String::from).collect()
    };
    let (known, unknown): (Vec<String>, Vec<String>) = parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .partition(|part| part.chars().all(is_cell));
    match &unknown[..] {
        [stranger] | [stranger, _]
            if known.len() + usize::from(label.is_some()) > 2 * unknown.len() =>
        {
            Err(not_a_square(number, stranger))
        }
        _ => Ok(None),
    }
}

fn not_a_square(line: usize, field: &str) -> Flaw {
    Flaw::at(
        line,
        format!(
            "{} is not a square; use Q for a queen, . for an empty square and # for a blocked one",
            quoted(field)
        ),
    )
}

/// Whether the line is a heading that numbers the columns.
pub(super) fn is_heading(line: &str) -> bool {
    is_column_heading(&fields(line, Frame::FULL))
}

/// Whether the line has what can only be a row of a drawn board of about size `n`. Rules, banners, the blank rows
/// of a sheet and numbers such as 1000 are made of the same signs, but are not that.
pub(in crate::formats) fn has_row_with_a_queen(line: &str, n: usize) -> bool {
    // Lists have many digits that no row has, and this spares them a closer look.
    let is_list = |part: &str| {
        part.bytes()
            .filter(|byte| (b'2'..=b'9').contains(byte))
            .nth(if n < 10 {
                1 + usize::from(part.contains(['Q', '.']))
            } else {
                10
            })
            .is_some()
    };
    line.len() >= n / 2
        && parts(line)
            .take(MOST_CELLS)
            .any(|part| !is_list(part) && is_row_with_a_queen(part, n))
}

fn is_row_with_a_queen(line: &str, n: usize) -> bool {
    let Ok(Some(DrawnRow {
        label, mut cells, ..
    })) = drawn_row(0, line, Frame::FULL)
    else {
        return false;
    };
    if !cells.contains(|sign| sign != '1' && (QUEENS.contains(sign) || EITHER.contains(sign))) {
        cells.extend(label.map(|(_, text)| text));
        return cells.contains('1')
            && cells.contains('0')
            && ((n / 2).max(3)..n.saturating_mul(n - 1)).contains(&cells.len());
    }
    cells.contains(|sign| sign == BLANK || EMPTIES.contains(sign))
        || n == 1 && cells.chars().count() == 1
}
