//! A table of values, independent of the output format.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::figures::{bytes, duration, rounded};
use crate::Count;
use crate::words::printable;

const DIGITS_IN_A_LINE: usize = 50;

/// A cell. It prints and serializes as the text that people read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Cell {
    #[default]
    Empty,
    Text(String),
    /// The name of a contender, which may be too long to show.
    Label(String),
    /// The status of a run that has no time, such as "timeout".
    NoAnswer(&'static str),
    Whole(u64),
    /// A number of solutions, of any length.
    Count(Count),
    Seconds(f64),
    Bytes(u64),
    Factor(f64),
    /// A time, as a multiple of the best on its problem.
    Relative(f64),
    /// A mean or a median of counts.
    Number(f64),
    /// A value from 0 to 1, like the next variant.
    Percent(f64),
    Probability(f64),
    /// A number out of a total.
    Share(usize, usize),
    /// A figure, and the share of the runs that answered.
    Among(Box<Cell>, usize, usize),
    /// Only known to be `>=` or `<=` this.
    Beyond(&'static str, Box<Cell>),
    Range(Box<[Cell; 2]>),
}

impl Cell {
    pub(crate) fn of<T>(value: Option<T>, cell: impl FnOnce(T) -> Cell) -> Cell {
        value.map(cell).unwrap_or_default()
    }

    /// Its text. A count that is too long for a page is broken into several lines.
    pub(super) fn lines(&self) -> Vec<String> {
        let text = self.to_string();
        match self {
            Self::Count(_) => text
                .as_bytes()
                .chunks(DIGITS_IN_A_LINE)
                .map(|digits| String::from_utf8_lossy(digits).into_owned())
                .collect(),
            _ => vec![text],
        }
    }

    /// An end that is infinite is left open.
    pub(super) fn range(ends: [f64; 2], cell: impl Fn(f64) -> Cell) -> Cell {
        Self::Range(Box::new(ends.map(|end| {
            Self::of(Some(end).filter(|end| end.is_finite()), &cell)
        })))
    }

    pub(crate) fn text(text: impl Into<String>) -> Cell {
        Self::of(
            Some(text.into()).filter(|text| !text.is_empty()),
            Self::Text,
        )
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Text(ref text) | Self::Label(ref text) => f.write_str(&printable(text)),
            Self::NoAnswer(status) => f.write_str(status),
            Self::Whole(number) => number.fmt(f),
            Self::Count(ref count) => count.fmt(f),
            Self::Seconds(seconds) => f.write_str(&duration(seconds)),
            Self::Bytes(size) => f.write_str(&bytes(size)),
            Self::Factor(factor) | Self::Relative(factor) => write!(f, "{}x", rounded(factor)),
            Self::Number(number) if number.fract() == 0.0 || number >= 99.95 => {
                write!(f, "{number:.0}")
            }
            Self::Number(number) => f.write_str(&rounded(number)),
            Self::Percent(share) => write!(f, "{:.0}%", 100.0 * share),
            Self::Probability(..0.001) => f.write_str("<0.001"),
            Self::Probability(chance) => write!(f, "{chance:.3}"),
            Self::Share(part, all) => write!(f, "{part}/{all}"),
            Self::Among(ref figure, part, all) => write!(f, "{figure} ({part}/{all})"),
            Self::Beyond(relation, ref figure) => write!(f, "{relation}{figure}"),
            Self::Range(ref ends) => match ends.each_ref().map(Cell::to_string) {
                [low, high] if high.is_empty() => write!(f, ">={low}"),
                [low, high] => {
                    // If both ends have the same unit, it is written only once.
                    let unit = high.trim_start_matches(|sign: char| {
                        sign.is_ascii_digit() || ",.".contains(sign)
                    });
                    write!(f, "{}..{high}", low.strip_suffix(unit).unwrap_or(&low))
                }
            },
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Column {
    pub(super) name: String,
    pub(super) is_numeric: bool,
}

/// Rows that belong together, such as those of one problem.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Section {
    /// A file's name is too long for a cell, so it stands above its rows.
    pub(super) heading: Option<String>,
    pub(super) rows: Vec<Vec<Cell>>,
    /// For each row, why the page makes it stand out, if it does.
    marks: Vec<Option<&'static str>>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Table {
    /// The name for `--only`.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    /// What the figures are, and what they leave out.
    pub(super) caption: String,
    pub(super) columns: Vec<Column>,
    pub(super) groups: Vec<Section>,
}

impl Table {
    /// Creates a table. A column whose name starts with `>` is numeric.
    pub(crate) fn new(title: &'static str, names: &[impl AsRef<str>]) -> Self {
        let column = |name: &str| Column {
            name: name.trim_start_matches('>').to_owned(),
            is_numeric: name.starts_with('>'),
        };
        Self {
            name: "",
            title,
            caption: String::new(),
            columns: names.iter().map(AsRef::as_ref).map(column).collect(),
            groups: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, heading: Option<&str>, rows: impl IntoIterator<Item = Vec<Cell>>) {
        let rows = Vec::from_iter(rows);
        if !rows.is_empty() {
            let mark = |row: &Vec<Cell>| {
                row.iter().find_map(|cell| match cell {
                    Cell::Relative(ratio) if *ratio <= 1.0 && rows.len() > 1 => Some("fastest"),
                    Cell::NoAnswer(_) => Some("unanswered"),
                    _ => None,
                })
            };
            self.groups.push(Section {
                heading: heading.map(printable),
                marks: rows.iter().map(mark).collect(),
                rows,
            });
        }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Vec<Cell>> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    /// The first column that has such a cell.
    pub(super) fn column_with(&self, is_wanted: impl Fn(&Cell) -> bool) -> Option<usize> {
        self.rows().find_map(|row| row.iter().position(&is_wanted))
    }

    /// Removes the columns that are empty in every row. Returns `None` if there is no row.
    pub(crate) fn trimmed(mut self) -> Option<Self> {
        let is_used = |column: usize| self.rows().any(|row| row[column] != Cell::Empty);
        let used = (0..self.columns.len()).map(is_used).collect_vec();
        self.keep(|column| used[column]);
        (!self.groups.is_empty()).then_some(self)
    }

    /// Like [`Self::trimmed`], and adds a caption.
    pub(super) fn explained(self, caption: impl AsRef<str>) -> Option<Self> {
        Self {
            caption: printable(caption.as_ref()),
            ..self
        }
        .trimmed()
    }

    fn keep(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut columns = 0..;
        self.columns
            .retain(|_| columns.next().is_some_and(&is_kept));
        for row in self.groups.iter_mut().flat_map(|group| &mut group.rows) {
            let mut columns = 0..;
            row.retain(|_| columns.next().is_some_and(&is_kept));
        }
    }

    /// Returns the width of each column, including the gap after it.
    fn widths(&self, room: &TableWidth) -> Vec<f64> {
        let widest = |(position, column): (usize, &Column)| {
            let cells = self
                .rows()
                .flat_map(|row| row[position].lines())
                .map(|line| (room.width)(&line));
            cells.fold((room.width)(&column.name), f64::max) + room.gap
        };
        self.columns.iter().enumerate().map(widest).collect()
    }

    pub(super) fn width(&self, room: &TableWidth) -> f64 {
        self.widths(room).iter().sum::<f64>() - room.gap
    }

    /// Splits the table so that it fits. Long labels are shortened, and numbered in `cut_labels`.
    /// If that is not enough, the other columns are divided among several tables.
    pub(super) fn fitted(&self, room: &TableWidth, cut_labels: &mut Vec<String>) -> Vec<Self> {
        let mut table = self.clone();
        let labels = self.column_with(|cell| matches!(cell, Cell::Label(_)));
        let mut widths = table.widths(room);
        let excess = widths.iter().sum::<f64>() - room.gap - room.line;
        if let Some(column) = labels.filter(|_| excess > 0.0) {
            let left = widths[column] - room.gap - excess;
            let most = if left < room.shortest_label as f64 {
                room.line / 3.0
            } else {
                left
            };
            for row in table.groups.iter_mut().flat_map(|group| &mut group.rows) {
                row[column] = Cell::Label(cut(row[column].to_string(), most, room, cut_labels));
            }
            widths = table.widths(room);
        }
        let keys = labels.map_or(1, |column| column + 1);
        let mut pieces = Vec::new();
        let mut first = keys;
        let repeated = widths[..keys].iter().sum::<f64>() - room.gap;
        while first < widths.len() || pieces.is_empty() {
            let fits =
                |&end: &usize| repeated + widths[first..end].iter().sum::<f64>() <= room.line;
            let end = (first + 2..=widths.len())
                .take_while(fits)
                .last()
                .unwrap_or(first + 1);
            let mut piece = table.clone();
            piece.keep(|column| column < keys || (first..end).contains(&column));
            pieces.push(piece);
            first = end;
        }
        pieces
    }
}

/// How wide a table may be, in digits.
pub(super) struct TableWidth {
    pub(super) line: f64,
    pub(super) gap: f64,
    pub(super) shortest_label: usize,
    pub(super) width: fn(&str) -> f64,
}

fn cut(mut label: String, most: f64, room: &TableWidth, cut_labels: &mut Vec<String>) -> String {
    if (room.width)(&label) <= most {
        return label;
    }
    let index = cut_labels
        .iter()
        .position(|known| *known == label)
        .unwrap_or_else(|| {
            cut_labels.push(label.clone());
            cut_labels.len() - 1
        });
    let mark = format!("..[{}]", index + 1);
    while (room.width)(&label) + (room.width)(&mark) > most && label.pop().is_some() {}
    label + &mark
}
