//! The flags that choose the file, the format and the contents of a report.

use std::path::{Path, PathBuf};

use super::output::{by_extension, file_path};
use crate::commands::CommandError;
use crate::compare::measure::Measure;
use crate::report::{self, Item, Selection};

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
    #[value(alias = "pgf", alias = "tikz")]
    Pgfplots,
}

#[derive(clap::Args)]
pub(super) struct Destination {
    /// The output format [default: from the name of --output, or else table]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to compare: time, cpu, or a counter such as placements, conflicts or nodes
    #[arg(long, value_name = "WHAT", default_value = "time")]
    measure: Measure,
    /// Show only these tables and plots. `queens report FILE --list` names them
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = Item::named)]
    only: Vec<&'static Item>,
}

impl Destination {
    pub(super) fn path(&self) -> Option<&Path> {
        file_path(self.output.as_deref())
    }

    pub(super) fn selection(&self, contenders: &[String]) -> Selection {
        Selection {
            measure: self.measure,
            only: self.only.clone(),
            contenders: contenders.to_vec(),
        }
    }

    pub(super) fn format(&self) -> Result<report::Format, CommandError> {
        let format = match (
            self.format,
            self.path().filter(|path| path.extension().is_some()),
        ) {
            (Some(format), _) => format,
            (None, None) => Format::Table,
            (None, path) => by_extension(path).ok_or_else(|| {
                CommandError::input(
                    "the extension of --output is not a known format; use .txt, .md, .csv, .json, \
                     .tex, .pgf, .svg or .html, or add --format",
                )
            })?,
        };
        let format = match format {
            Format::Table => report::Format::Table,
            Format::Markdown => report::Format::Markdown,
            Format::Csv => report::Format::Csv,
            Format::Json => report::Format::Json,
            Format::Latex => report::Format::Latex,
            Format::Svg => report::Format::Svg,
            Format::Html => report::Format::Html,
            Format::Pgfplots => report::Format::Pgfplots,
        };
        self.selection(&[]).suits(format)?;
        Ok(format)
    }
}
