//! Every result, or one table, with numbers unrounded, for spreadsheets and scripts.

use itertools::Itertools;
use serde_json::Value;

use super::error::RenderError;
use super::table::{Cell, Table};
use crate::Count;
use crate::compare::{Comparison, Record};

/// The path of each column in a result's JSON. The column's name is the last part of the path,
/// unless another name follows after a space.
const COLUMNS: [&str; 67] = [
    "problem",
    "n",
    "engine",
    "encoding",
    "goal",
    "threads",
    "status",
    "count",
    "seconds",
    "encode_seconds",
    "solve_seconds",
    "peak_bytes",
    "variables",
    "helper_variables",
    "clauses",
    "counters/placements",
    "counters/backtracks",
    "counters/checks",
    "counters/calls",
    "counters/steps",
    "uses/symmetry",
    "uses/vectors",
    "auto",
    "rows_only",
    "break_symmetry",
    "method",
    "queens",
    "blocks",
    "diagonals",
    "samples",
    "reason",
    "source",
    "model",
    "counters/decisions",
    "counters/propagations",
    "counters/conflicts",
    "counters/learned",
    "counters/restarts",
    "contender",
    "seed",
    "cpu_seconds",
    "timeout_seconds",
    "version",
    "encoder",
    "no_symmetry",
    "puzzle/queens given_queens",
    "puzzle/blocks blocked_squares",
    "puzzle/diagonals excluded_diagonals",
    "variant",
    "pieces",
    "bound",
    "cardinality",
    "inference",
    "variable",
    "value",
    "restarts restart_policy",
    "sideways",
    "first_choice",
    "shuffled",
    "counters/nodes",
    "counters/failures",
    "width",
    "walls",
    "pieces_at_least",
    "pieces_at_most",
    "counters/states",
    "counters/widest_layer",
];

pub(super) fn render(comparison: &Comparison) -> Result<String, RenderError> {
    let row = |record: &Record| {
        // As a JSON value, a long count would be rounded.
        let count = record.count.as_ref().map(Count::to_string);
        let mut record = serde_json::to_value(Record {
            count: None,
            ..record.clone()
        })
        .unwrap_or_default();
        record["count"] = count.into();
        COLUMNS
            .map(|path| {
                record
                    .pointer(&format!("/{}", path.split(' ').next().unwrap_or(path)))
                    .cloned()
                    .unwrap_or_default()
            })
            .into()
    };
    table(
        COLUMNS.map(|path| path.rsplit(['/', ' ']).next().unwrap_or(path)),
        comparison.results.iter().map(row),
    )
}

/// Writes one table. Times are in seconds. A range gets a column for each end, and a share gets an
/// extra column for the total.
pub(super) fn of_table(shown: &Table) -> Result<String, RenderError> {
    let endings = |column: usize| {
        let of = |row: &Vec<Cell>| match row[column] {
            Cell::Range(_) => Some(&[" low", " high"][..]),
            Cell::Share(..) => Some(&["", " of"][..]),
            Cell::Among(..) => Some(&["", " answered", " of"][..]),
            _ => None,
        };
        shown.rows().find_map(of).unwrap_or(&[""])
    };
    let endings = (0..shown.columns.len()).map(endings).collect_vec();
    let has_headings = shown.groups.iter().any(|group| group.heading.is_some());
    let names = shown
        .columns
        .iter()
        .zip(&endings)
        .flat_map(|(column, endings)| {
            endings
                .iter()
                .map(|ending| format!("{}{ending}", column.name))
        });
    let names = has_headings
        .then(|| "problem".to_owned())
        .into_iter()
        .chain(names)
        .collect_vec();
    let rows = shown.groups.iter().flat_map(|group| {
        group.rows.iter().map(|row| {
            let cells = row.iter().zip(&endings).flat_map(|(cell, endings)| {
                let mut values = values(cell);
                let filling = if endings[0].is_empty() {
                    Value::Null
                } else {
                    values[0].clone()
                };
                values.resize(endings.len(), filling);
                values
            });
            has_headings
                .then(|| group.heading.clone().into())
                .into_iter()
                .chain(cells)
                .collect()
        })
    });
    table(names.iter().map(String::as_str), rows)
}

fn values(shown: &Cell) -> Vec<Value> {
    vec![match *shown {
        Cell::Share(part, all) => return vec![part.into(), all.into()],
        Cell::Among(ref figure, part, all) => {
            return [values(figure), values(&Cell::Share(part, all))].concat();
        }
        Cell::Range(ref ends) => return ends.iter().flat_map(values).collect(),
        Cell::Beyond(relation, ref figure) => format!("{relation}{}", values(figure)[0]).into(),
        Cell::Whole(number) | Cell::Bytes(number) => number.into(),
        Cell::Seconds(number)
        | Cell::Factor(number)
        | Cell::Relative(number)
        | Cell::Number(number)
        | Cell::Percent(number)
        | Cell::Probability(number) => number.into(),
        Cell::Count(_) | Cell::Empty | Cell::Text(_) | Cell::Label(_) | Cell::NoAnswer(_) => {
            shown.to_string().into()
        }
    }]
}

pub(super) fn table<'a>(
    heading: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<Value>>,
) -> Result<String, RenderError> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(heading.into_iter().map(|name| cell(&name.into())))
        .map_err(RenderError::of)?;
    for row in rows {
        writer
            .write_record(row.iter().map(cell))
            .map_err(RenderError::of)?;
    }
    String::from_utf8(writer.into_inner().map_err(RenderError::of)?).map_err(RenderError::of)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would interpret this text as a formula.
        Value::String(text)
            if text.trim_start().starts_with(['=', '+', '-', '@'])
                || text.starts_with(['\t', '\r']) =>
        {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().join(" "),
        other => other.to_string(),
    }
}
