//! A table of values, before any format has had its way with it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::figures::{bytes, duration, rounded};
use crate::words::printable;

/// It prints, and serializes, as people read it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Cell {
    #[default]
    Empty,
    Text(String),
    /// The name of a contender, which may be too long to show.
    Label(String),
    /// How a run ended that has no time.
    NoAnswer(&'static str),
    Whole(u64),
    Seconds(f64),
    Bytes(u64),
    Factor(f64),
    /// A time, as a multiple of the best on its problem.
    Relative(f64),
}

impl Cell {
    pub(crate) fn of<T>(value: Option<T>, cell: impl FnOnce(T) -> Cell) -> Cell {
        value.map(cell).unwrap_or_default()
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
            Self::Seconds(seconds) => f.write_str(&duration(seconds)),
            Self::Bytes(size) => f.write_str(&bytes(size)),
            Self::Factor(factor) | Self::Relative(factor) => write!(f, "{}x", rounded(factor)),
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
    pub(super) name: &'static str,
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
    pub(super) title: &'static str,
    pub(super) columns: Vec<Column>,
    pub(super) groups: Vec<Section>,
}

impl Table {
    /// A name that starts with `>` is that of a numeric column.
    pub(crate) fn new(title: &'static str, names: &[&'static str]) -> Self {
        let column = |name: &&'static str| Column {
            name: name.trim_start_matches('>'),
            is_numeric: name.starts_with('>'),
        };
        Self {
            title,
            columns: names.iter().map(column).collect(),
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

    /// Without the columns that are empty in every row; `None` if there is no row.
    pub(crate) fn trimmed(mut self) -> Option<Self> {
        for column in (0..self.columns.len()).rev() {
            if self.rows().all(|row| row[column] == Cell::Empty) {
                self.columns.remove(column);
                self.groups
                    .iter_mut()
                    .flat_map(|group| &mut group.rows)
                    .for_each(|row| drop(row.remove(column)));
            }
        }
        (!self.groups.is_empty()).then_some(self)
    }
}
