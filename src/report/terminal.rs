//! Tables for a terminal of 100 columns, with no colour.

use itertools::Itertools;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

use super::contents::Contents;
use super::table::{Cell, Column, Table, TableWidth};
use crate::words::{WIDTH, wrapped};

/// Two marks for each factor of ten, up to a million.
const MAX_BAR_LENGTH: usize = 13;

const ROOM: TableWidth = TableWidth {
    line: WIDTH as f64,
    gap: 2.0,
    shortest_label: 10,
    width: |text| text.chars().count() as f64,
};

pub(super) fn render(contents: &Contents) -> String {
    let mut text = String::new();
    let mut cut_labels = Vec::new();
    for table in &contents.tables {
        if table.name != "results" {
            text += &format!("{}\n", table.title);
        }
        let pieces = match with_bars(table).filter(|table| table.width(&ROOM) <= ROOM.line) {
            Some(table) => vec![table],
            None => table.fitted(&ROOM, &mut cut_labels),
        };
        text += &pieces.iter().map(lay_out).join("\n");
        if !table.caption.is_empty() {
            text += &wrapped(&table.caption);
        }
        text.push('\n');
    }
    let in_full = cut_labels
        .iter()
        .enumerate()
        .map(|(index, label)| format!("[{}] is {label}", index + 1));
    for line in in_full
        .chain(contents.notes.iter().cloned())
        .chain([contents.verdict.clone()])
    {
        text += &wrapped(&line);
    }
    text
}

pub(crate) fn lay_out(table: &Table) -> String {
    let mut builder = Builder::default();
    builder.push_record(table.columns.iter().map(|column| &column.name));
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

/// Draws each relative time as a bar on a logarithmic scale, which shows how far apart the
/// approaches are.
fn with_bars(table: &Table) -> Option<Table> {
    let relative = table.column_with(|cell| matches!(cell, Cell::Relative(_)))?;
    let mut table = table.clone();
    table.columns.insert(
        relative + 1,
        Column {
            name: "(log)".to_owned(),
            is_numeric: false,
        },
    );
    for row in table.groups.iter_mut().flat_map(|group| &mut group.rows) {
        let marks = match row[relative] {
            Cell::Relative(ratio) => (1.0 + 2.0 * ratio.log10()).round() as usize,
            _ => 0,
        };
        row.insert(
            relative + 1,
            Cell::text("#".repeat(marks.min(MAX_BAR_LENGTH))),
        );
    }
    Some(table)
}
