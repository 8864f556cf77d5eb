//! Comparisons and traces for people: tables, plots and pages.

mod csv;
pub(crate) mod figures;
mod latex;
mod markdown;
pub(crate) mod pages;
mod plot;
mod summary;
pub(crate) mod table;
pub(crate) mod terminal;

use std::path::Path;

use crate::compare::Comparison;
use summary::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[value(alias = "txt", alias = "text")]
    Table,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
    #[value(alias = "tex")]
    Latex,
    Svg,
    #[value(alias = "htm")]
    Html,
}

impl Format {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot lay out the output: {0}")]
pub(crate) enum RenderError {
    Template(#[from] minijinja::Error),
    Json(#[from] serde_json::Error),
    Csv(#[from] ::csv::Error),
}

pub(crate) fn render(comparison: &Comparison, format: Format) -> Result<String, RenderError> {
    Ok(match format {
        Format::Table => terminal::render(&Summary::of(comparison)),
        Format::Markdown => markdown::render(&Summary::of(comparison)),
        Format::Latex => latex::render(&Summary::of(comparison)),
        Format::Csv => csv::render(comparison)?,
        Format::Json => serde_json::to_string_pretty(comparison)? + "\n",
        Format::Svg => pages::plots(comparison)?,
        Format::Html => pages::report(comparison)?,
    })
}
