//! GitHub-flavoured Markdown.

use itertools::Itertools;

use super::contents::Contents;
use super::table::Table;

pub(super) fn render(contents: &Contents) -> String {
    let section = |table: &Table| {
        let caption = Some(escaped(&table.caption) + "\n\n").filter(|_| !table.caption.is_empty());
        format!(
            "### {}\n\n{}\n{}",
            table.title,
            lay_out(table),
            caption.unwrap_or_default()
        )
    };
    let tables = contents.tables.iter().map(section).join("");
    let notes = contents
        .notes
        .iter()
        .map(|note| format!("- {}\n", escaped(note)))
        .join("");
    format!(
        "{tables}{notes}{}{}\n",
        if notes.is_empty() { "" } else { "\n" },
        escaped(&contents.verdict)
    )
}

/// Markdown has no cell that spans columns, so headings get a column of their own.
fn lay_out(table: &Table) -> String {
    let has_headings = table.groups.iter().any(|group| group.heading.is_some());
    let line = |first: &str, cells: Vec<String>| {
        format!(
            "| {} |\n",
            has_headings
                .then(|| first.to_owned())
                .into_iter()
                .chain(cells)
                .join(" | ")
        )
    };
    let mut text = line(
        "problem",
        table
            .columns
            .iter()
            .map(|column| column.name.to_owned())
            .collect(),
    );
    text += &line(
        ":--",
        table
            .columns
            .iter()
            .map(|column| if column.is_numeric { "--:" } else { ":--" }.to_owned())
            .collect(),
    );
    for group in &table.groups {
        let mut heading = group.heading.as_deref().map(escaped);
        for row in &group.rows {
            text += &line(
                &heading.take().unwrap_or_default(),
                row.iter().map(|cell| escaped(&cell.to_string())).collect(),
            );
        }
    }
    text
}

fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '!' => {
                safe.extend(['\\', character])
            }
            _ => safe.push(character),
        }
    }
    safe
}
