//! The flags that say where a comparison goes, and in what form.

use std::path::{Path, PathBuf};

use super::exit::Failure;
use super::output::{by_extension, file_path};
use crate::report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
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

#[derive(clap::Args)]
pub(super) struct Destination {
    /// The form of the report [default: by the extension of --output, or else table]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    pub(super) fn path(&self) -> Option<&Path> {
        file_path(self.output.as_deref())
    }

    pub(super) fn format(&self) -> Result<report::Format, Failure> {
        let format = match (self.format, self.path().filter(|path| path.extension().is_some())) {
            (Some(format), _) => format,
            (None, None) => Format::Table,
            (None, path) => by_extension(path).ok_or_else(|| {
                Failure::usage("the extension of --output names no format; use .txt, .md, .csv, .json, .tex, .svg or .html, or add --format")
            })?,
        };
        Ok(match format {
            Format::Table => report::Format::Table,
            Format::Markdown => report::Format::Markdown,
            Format::Csv => report::Format::Csv,
            Format::Json => report::Format::Json,
            Format::Latex => report::Format::Latex,
            Format::Svg => report::Format::Svg,
            Format::Html => report::Format::Html,
        })
    }
}
