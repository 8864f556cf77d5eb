//! What `check`, `verify` and `mark` share: many files, a row for each.

use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::exit::Exit;
use super::output::{print, print_json};
use super::terminal::Terminal;
use crate::analysis::grading::{Grade, Mark};
use crate::analysis::{Marking, Validity, Verdict};
use crate::commands::class::Gradebook;
use crate::commands::{CommandError, Input, Listener, Progress};
use crate::host::files::name_of;
use crate::host::roster::Roster;
use crate::report::{RenderError, Submission};
use crate::words::{counted, wrapped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[value(alias = "table")]
    Text,
    Json,
    /// A row for each file, for a gradebook
    Csv,
}

pub(super) trait Row: Serialize + Sized {
    fn verdict(&self) -> &'static str;
    fn exit(&self) -> Exit;
    fn line(&self, name_width: usize) -> String;
    fn sheet(entries: &[Self]) -> Result<String, RenderError>;
}

impl Row for Marking {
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

impl Row for Submission {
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

impl Row for Mark {
    fn verdict(&self) -> &'static str {
        self.verdict_name()
    }

    fn exit(&self) -> Exit {
        match self.verdict() {
            _ if self.error.is_some() => Exit::BadInput,
            Grade::Correct => Exit::Answered,
            Grade::Unknown => Exit::NoAnswer,
            _ => Exit::No,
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

/// Returns the file if exactly one was named and the format is not CSV. That file gets a detailed
/// report.
pub(super) fn only_file(paths: &[PathBuf], format: Format) -> Option<Input> {
    let only = paths.iter().exactly_one().ok()?;
    (!only.is_dir() && format != Format::Csv).then(|| Input::Path(only.clone()))
}

/// Prints the rows of a class. As text, each row is printed as soon as it is finished.
pub(super) struct PrintedGradebook<'a, T> {
    names: Vec<String>,
    rows: Vec<T>,
    format: Format,
    terminal: &'a Terminal,
}

impl<T: Row> Gradebook<T> for PrintedGradebook<'_, T> {
    fn begin(&mut self, roster: &Roster) {
        self.names = roster
            .entries
            .iter()
            .map(|entry| name_of(&entry.file))
            .collect();
        self.announce_next();
    }

    fn add(&mut self, row: T) -> Result<(), CommandError> {
        if self.format == Format::Text {
            let width = self.names.iter().map(|name| name.chars().count()).max();
            self.terminal
                .aside(|| print(&row.line(width.unwrap_or(0).min(70))))?;
        }
        self.rows.push(row);
        self.announce_next();
        Ok(())
    }
}

impl<'a, T: Row> PrintedGradebook<'a, T> {
    pub(super) fn new(format: Format, terminal: &'a Terminal) -> Self {
        Self {
            names: Vec::new(),
            rows: Vec::new(),
            format,
            terminal,
        }
    }

    fn announce_next(&self) {
        if let Some(name) = self.names.get(self.rows.len()) {
            self.terminal
                .progress(Progress::Activity(&format!("Checking {name}")));
        }
    }

    /// Prints what is left to print. `confined` says how the files were run, if they were run.
    pub(super) fn close(self, confined: Option<bool>) -> Result<Exit, CommandError> {
        #[derive(Serialize)]
        struct Results<T> {
            #[serde(skip_serializing_if = "Option::is_none")]
            confined: Option<bool>,
            results: T,
        }

        let rows = &self.rows;
        self.terminal.progress(Progress::Done);
        let tally = rows
            .iter()
            .counts_by(T::verdict)
            .into_iter()
            .sorted()
            .map(|(name, count)| format!("{count} {name}"));
        match self.format {
            Format::Json => print_json(Results {
                confined,
                results: rows,
            })?,
            Format::Csv => print(&T::sheet(rows)?)?,
            Format::Text => print(&format!(
                "\n{}",
                wrapped(&format!(
                    "{}: {}.",
                    counted(rows.len(), "file"),
                    tally.format(", ")
                ))
            ))?,
        }
        let worst = [Exit::No, Exit::BadInput, Exit::NoAnswer]
            .into_iter()
            .find(|&exit| rows.iter().any(|row| row.exit() == exit));
        Ok(worst.unwrap_or(Exit::Answered).unless_interrupted())
    }
}
