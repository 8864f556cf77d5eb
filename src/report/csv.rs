//! One line for each result, with numbers unrounded, for spreadsheets and scripts.

use itertools::Itertools;
use serde_json::Value;

use super::error::RenderError;
use crate::compare::Comparison;

/// Where each column is in a result's JSON. Its name is the last part, or follows after a space.
const COLUMNS: [&str; 58] = [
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
];

pub(super) fn render(comparison: &Comparison) -> Result<String, RenderError> {
    let row = |record| {
        let record = serde_json::to_value(record).unwrap_or_default();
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
        // A spreadsheet would take this for a formula.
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
