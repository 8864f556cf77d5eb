//! What `check` and `verify` share: many files, a row for each.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::exit::{Exit, Failure};
use super::output::{print, print_json, say};
use super::status_line::StatusLine;
use crate::analysis::{Marking, Validity, Verdict};
use crate::host::files::{name_of, submissions};
use crate::limit::Limit;
use crate::report::{RenderError, Submission};
use crate::search::Status;
use crate::words::{counted, wrapped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[value(alias = "table")]
    Text,
    Json,
    /// A row for each file, for a gradebook
    Csv,
}

pub(super) trait Entry: Serialize + Sized {
    fn verdict(&self) -> &'static str;
    fn exit(&self) -> Exit;
    fn line(&self, name_width: usize) -> String;
    fn sheet(entries: &[Self]) -> Result<String, RenderError>;
}

impl Entry for Marking {
    fn verdict(&self) -> &'static str {
        self.verdict_name()
    }

    fn exit(&self) -> Exit {
        match self.verdict() {
            _ if self.is_unreadable() => Exit::BadInput,
            Verdict::Correct => Exit::Answered,
            Verdict::Unknown => Exit::NoAnswer,
            Verdict::TooLoose | Verdict::TooTight | Verdict::Both => Exit::No,
        }
    }

    fn line(&self, name_width: usize) -> String {
        self.row(name_width)
    }

    fn sheet(entries: &[Self]) -> Result<String, RenderError> {
        Self::csv(entries)
    }
}

impl Entry for Submission {
    fn verdict(&self) -> &'static str {
        self.verdict_name()
    }

    fn exit(&self) -> Exit {
        if self.error.is_some() {
            Exit::BadInput
        } else {
            self.verdict.into()
        }
    }

    fn line(&self, name_width: usize) -> String {
        self.row(name_width)
    }

    fn sheet(entries: &[Self]) -> Result<String, RenderError> {
        Self::csv(entries)
    }
}

impl From<Validity> for Exit {
    fn from(validity: Validity) -> Self {
        match validity {
            Validity::Valid => Self::Answered,
            Validity::Invalid | Validity::Unsatisfiable => Self::No,
            Validity::Unknown => Self::NoAnswer,
        }
    }
}

/// The one file that gets a full account, unless there are several or a sheet is wanted.
pub(super) fn only_file(paths: &[PathBuf], format: Format) -> Option<&Path> {
    paths
        .iter()
        .exactly_one()
        .ok()
        .filter(|only| !only.is_dir() && format != Format::Csv)
        .map(PathBuf::as_path)
}

pub(super) fn mark_all<T: Entry>(
    paths: &[PathBuf],
    format: Format,
    limit: &Limit,
    mut mark: impl FnMut(&Path) -> T,
) -> Result<Exit, Failure> {
    #[derive(Serialize)]
    struct Results<T> {
        results: T,
    }
    let (files, passed_over) = submissions(paths)?;
    if let Some(first) = passed_over.first() {
        say(
            "note",
            format!(
                "passed over {} of source code, pictures or documents, such as {}",
                counted(passed_over.len(), "file"),
                name_of(first)
            ),
        );
    }
    let name_width = files
        .iter()
        .map(|path| name_of(path).chars().count())
        .max()
        .unwrap_or(0)
        .min(70);
    let (status_line, mut entries) = (StatusLine::new(true), Vec::new());
    for path in files.iter().take_while(|_| !limit.is_reached()) {
        status_line.keep_showing(format!("checking {}", name_of(path)));
        let entry = mark(path);
        if format == Format::Text {
            status_line.aside(|| print(&entry.line(name_width)))?;
        }
        entries.push(entry);
    }
    drop(status_line);
    let tally = entries
        .iter()
        .counts_by(T::verdict)
        .into_iter()
        .sorted()
        .map(|(name, count)| format!("{count} {name}"));
    match format {
        Format::Json => print_json(Results { results: &entries })?,
        Format::Csv => print(&T::sheet(&entries)?)?,
        Format::Text => print(&format!(
            "\n{}",
            wrapped(&format!(
                "{}: {}.",
                counted(entries.len(), "file"),
                tally.format(", ")
            ))
        ))?,
    }
    let worst = [Exit::No, Exit::BadInput, Exit::NoAnswer]
        .into_iter()
        .find(|&exit| entries.iter().any(|entry| entry.exit() == exit));
    Ok(Status::at(limit)
        .map(Exit::from)
        .or(worst)
        .unwrap_or(Exit::Answered))
}
