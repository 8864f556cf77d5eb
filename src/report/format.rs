//! The output formats of a comparison.

/// The output format of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Tables for a terminal.
    Table,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// A line for each result.
    Csv,
    /// Everything, for [`Comparison::read`](crate::compare::Comparison::read).
    Json,
    /// Tables for `\input`, with booktabs.
    Latex,
    /// The plots.
    Svg,
    /// One page with the plots, the tables and the method.
    Html,
    /// The first plot for `\input`, with pgfplots.
    Pgfplots,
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
            "pgfplots" | "pgf" | "tikz" => Self::Pgfplots,
            _ => return None,
        })
    }
}
