//! Tables for a terminal of 100 columns, with no colour.

use itertools::Itertools;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

use super::summary::Summary;
use super::table::{Cell, Column, Table};
use crate::words::{WIDTH, wrapped};

/// Two marks for each factor of ten, up to a million.
const LONGEST_BAR: usize = 13;

pub(super) fn render(summary: &Summary) -> String {
    let mut text = String::new();
    let mut cut_labels = Vec::new();
    for (position, table) in summary.tables.iter().enumerate() {
        if position > 0 {
            text += &format!("{}\n", table.title);
        }
        let fitted = with_bars(table)
            .filter(|table| width(table) <= WIDTH)
            .unwrap_or_else(|| shortened(table, &mut cut_labels));
        text += &lay_out(&fitted);
        text.push('\n');
    }
    let in_full = cut_labels
        .iter()
        .enumerate()
        .map(|(index, label)| format!("[{}] is {label}", index + 1));
    for line in in_full
        .chain(summary.notes.iter().cloned())
        .chain([summary.verdict.clone()])
    {
        text += &wrapped(&line);
    }
    text
}

pub(crate) fn lay_out(table: &Table) -> String {
    let mut builder = Builder::default();
    builder.push_record(table.columns.iter().map(|column| column.name));
    table
        .rows()
        .for_each(|row| builder.push_record(row.iter().map(Cell::to_string)));
    let mut grid = builder.build();
    grid.with(Style::empty()).with(Padding::new(0, 2, 0, 0));
    for position in table.columns.iter().positions(|column| column.is_numeric) {
        grid.modify(Columns::one(position), Alignment::right());
    }
    let rule = "-".repeat(grid.total_width().saturating_sub(2).min(WIDTH));
    let grid = grid.to_string();
    let mut lines = grid.lines().map(|line| format!("{}\n", line.trim_end()));

    let mut text = format!("{}{rule}\n", lines.next().unwrap_or_default());
    let spaced = table.groups.iter().any(|group| group.rows.len() > 1);
    for (position, group) in table.groups.iter().enumerate() {
        if spaced && position > 0 {
            text.push('\n');
        }
        text.extend(group.heading.iter().map(|heading| wrapped(heading)));
        text.extend(lines.by_ref().take(group.rows.len()));
    }
    text
}

fn width(table: &Table) -> usize {
    let widest = |column: usize| {
        table
            .rows()
            .map(|row| row[column].to_string().chars().count())
            .fold(table.columns[column].name.len(), usize::max)
    };
    (0..table.columns.len())
        .map(|column| widest(column) + 2)
        .sum::<usize>()
        .saturating_sub(2)
}

/// Draws each relative time on a logarithmic scale, so that one sees the approaches part.
fn with_bars(table: &Table) -> Option<Table> {
    let relative = table.column_with(|cell| matches!(cell, Cell::Relative(_)))?;
    let mut table = table.clone();
    table.columns.insert(
        relative + 1,
        Column {
            name: "(log)",
            is_numeric: false,
        },
    );
    for row in table.groups.iter_mut().flat_map(|group| &mut group.rows) {
        let marks = match row[relative] {
            Cell::Relative(ratio) => (1.0 + 2.0 * ratio.log10()).round() as usize,
            _ => 0,
        };
        row.insert(relative + 1, Cell::text("#".repeat(marks.min(LONGEST_BAR))));
    }
    Some(table)
}

/// Cuts long engine labels so that the table fits, and numbers them in `cut_labels`.
fn shortened(table: &Table, cut_labels: &mut Vec<String>) -> Table {
    let mut table = table.clone();
    let Some(column) = table.column_with(|cell| matches!(cell, Cell::Label(_))) else {
        return table;
    };
    let longest = table
        .rows()
        .map(|row| row[column].to_string().chars().count())
        .max()
        .unwrap_or(0);
    let room = longest
        .saturating_sub(width(&table).saturating_sub(WIDTH))
        .max(10);
    for cell in table
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.rows)
        .map(|row| &mut row[column])
    {
        let label = &cell.to_string();
        if label.chars().count() > room {
            let index = cut_labels
                .iter()
                .position(|known| known == label)
                .unwrap_or_else(|| {
                    cut_labels.push(label.clone());
                    cut_labels.len() - 1
                });
            let mark = format!("..[{}]", index + 1);
            *cell = Cell::Label(
                label
                    .chars()
                    .take(room.saturating_sub(mark.len()))
                    .chain(mark.chars())
                    .collect(),
            );
        }
    }
    table
}
