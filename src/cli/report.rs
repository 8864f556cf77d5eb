//! `queens report`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::exit::{Exit, Failure};
use super::output::{file_path, stream};
use crate::compare::Comparison;
use crate::formats::text::Source;
use crate::report::{Format, render};

/// Where a comparison goes, and in what form.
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

    pub(super) fn format(&self) -> Result<Format, Failure> {
        match (self.format, self.path().filter(|path| path.extension().is_some())) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Table),
            (None, Some(path)) => Format::of_extension(path).ok_or_else(|| {
                Failure::usage("the extension of --output names no format; use .txt, .md, .csv, .json, .tex, .svg or .html, or add --format")
            }),
        }
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens compare --output run.json
  queens report run.json --output run.html
  queens report laptop.json server.json --format markdown")]
pub(super) struct Args {
    /// What `compare` saved as JSON, or the FILE.partial of a sweep that was killed; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let format = self.destination.format()?;
        let files = self.files.iter().unique().collect_vec();
        let stems_differ = files.iter().map(|path| path.file_stem()).all_unique();
        let mut named = Vec::new();
        for path in files {
            let name = path.file_stem().filter(|_| stems_differ).unwrap_or(path.as_os_str());
            named.push((name.to_string_lossy().into_owned(), Comparison::read(Source::open(path)?)?));
        }
        let comparison = Comparison::join(named).ok_or_else(|| Failure::usage("name a file"))?;
        let text = render(&comparison, format)?;
        stream(self.destination.path(), |out| out.write_all(text.as_bytes()))?;
        Ok(if comparison.has_wrong_answer() { Exit::Disagreement } else { Exit::Answered })
    }
}
