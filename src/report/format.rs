//! The forms that a comparison can take.

use super::error::RenderError;
use super::summary::Summary;
use super::{csv, latex, markdown, pages, terminal};
use crate::compare::Comparison;

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Tables for a terminal.
    Table,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// A line for each result.
    Csv,
    /// Everything, for [`Comparison::read`].
    Json,
    /// Tables for `\input`, with booktabs.
    Latex,
    /// The plots.
    Svg,
    /// One page with the plots, the tables and the method.
    Html,
}

impl Format {
    /// By its name, or by the extension of its files.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "table" | "text" | "txt" => Self::Table,
            "markdown" | "md" => Self::Markdown,
            "csv" => Self::Csv,
            "json" => Self::Json,
            "latex" | "tex" => Self::Latex,
            "svg" => Self::Svg,
            "html" | "htm" => Self::Html,
            _ => return None,
        })
    }
}

impl Comparison {
    /// The report, as `queens report` prints it.
    pub fn render(&self, format: Format) -> Result<String, RenderError> {
        Ok(match format {
            Format::Table => terminal::render(&Summary::of(self)),
            Format::Markdown => markdown::render(&Summary::of(self)),
            Format::Latex => latex::render(&Summary::of(self)),
            Format::Csv => csv::render(self)?,
            Format::Json => serde_json::to_string_pretty(self).map_err(RenderError::of)? + "\n",
            Format::Svg => pages::plots(self)?,
            Format::Html => pages::report(self)?,
        })
    }
}
