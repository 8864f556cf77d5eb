//! A table of plain text, before any format has had its way with it.

use serde::Serialize;

use crate::words::printable;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Column {
    pub(super) name: &'static str,
    pub(super) is_numeric: bool,
}

/// Rows that belong together, such as those of one problem.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Group {
    /// A file's name is too long for a cell, so it stands above its rows.
    pub(super) heading: Option<String>,
    pub(super) rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Table {
    pub(super) title: &'static str,
    pub(super) columns: Vec<Column>,
    pub(super) groups: Vec<Group>,
}

impl Table {
    /// A name that starts with `>` is that of a numeric column.
    pub(crate) fn new(title: &'static str, names: &[&'static str]) -> Self {
        let column = |name: &&'static str| Column {
            name: name.trim_start_matches('>'),
            is_numeric: name.starts_with('>'),
        };
        Self { title, columns: names.iter().map(column).collect(), groups: Vec::new() }
    }

    pub(crate) fn add(&mut self, heading: Option<&str>, rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<Vec<String>> =
            rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        if !rows.is_empty() {
            self.groups.push(Group { heading: heading.map(printable), rows });
        }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Vec<String>> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    /// Without the columns that are empty in every row; `None` if there is no row.
    pub(crate) fn trimmed(mut self) -> Option<Self> {
        for column in (0..self.columns.len()).rev() {
            if self.rows().all(|row| row[column].is_empty()) {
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
