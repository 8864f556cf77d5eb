//! One line for each result, with numbers unrounded, for spreadsheets and scripts.

use itertools::Itertools;
use serde_json::Value;

use crate::compare::Comparison;

/// Where each column is in a result's JSON. Its name is the last part, unless that is ambiguous.
const COLUMNS: [&str; 32] = [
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
];

pub(super) fn render(comparison: &Comparison) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(COLUMNS.map(|path| path.rsplit('/').next().unwrap_or(path)))?;
    for record in &comparison.results {
        let record = serde_json::to_value(record)?;
        writer.write_record(
            COLUMNS.map(|path| record.pointer(&format!("/{path}")).map(cell).unwrap_or_default()),
        )?;
    }
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would take this for a formula.
        Value::String(text)
            if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) =>
        {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().join(" "),
        other => other.to_string(),
    }
}
