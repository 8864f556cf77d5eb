//! What `check`, `verify` and `mark` share: many files, a row for each.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::exit::{Exit, Failure};
use super::output::{print, print_json, say};
use super::problems::Additions;
use super::status_line::StatusLine;
use crate::analysis::grading::{Grade, Mark};
use crate::analysis::{Marking, Validity, Verdict};
use crate::host::files::{name_of, passing_over, submissions};
use crate::host::roster::{Entry, Roster};
use crate::limit::Limit;
use crate::problem::Problem;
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

/// The one file that gets a full account, unless there are several or a sheet is wanted.
pub(super) fn only_file(paths: &[PathBuf], format: Format) -> Option<&Path> {
    paths
        .iter()
        .exactly_one()
        .ok()
        .filter(|only| !only.is_dir() && format != Format::Csv)
        .map(PathBuf::as_path)
}

/// The files of a class, each with its own problem if `problems` names a folder of those.
pub(super) fn roster(
    paths: &[PathBuf],
    other_kinds: &'static str,
    problems: Problems<'_>,
    limit: &Limit,
) -> Result<Roster, Failure> {
    let (files, passed_over) = submissions(paths, other_kinds)?;
    passing_over(&passed_over).inspect(|note| say("note", note));
    let roster = match problems {
        Problems::Same(problems) => Roster::with_same_problems(files, problems),
        Problems::InFolder(folder, additions) => {
            additions.rules.load(limit)?;
            let load = &mut |file: &Path| match additions.load_one(file, limit) {
                Ok((problem, _)) => Ok(problem),
                Err(failure) => Err(failure.message),
            };
            Roster::with_own_problems(files, paths.iter().any(|path| path.is_dir()), folder, load)?
        }
    };
    roster
        .warning
        .iter()
        .for_each(|warning| say("warning", warning));
    Ok(roster)
}

pub(super) enum Problems<'a> {
    Same(Vec<Problem>),
    InFolder(&'a Path, &'a Additions),
}

pub(super) fn mark_all<T: Row>(
    roster: &Roster,
    format: Format,
    limit: &Limit,
    mut mark: impl FnMut(&Entry) -> T,
) -> Result<Exit, Failure> {
    let mut gradebook = Gradebook::new(roster, format);
    for entry in roster.entries.iter().take_while(|_| !limit.is_reached()) {
        gradebook.add(mark(entry))?;
    }
    gradebook.close(None, limit)
}

/// As text, each row is printed when it comes.
pub(super) struct Gradebook<T> {
    names: Vec<String>,
    entries: Vec<T>,
    format: Format,
    status_line: StatusLine,
}

impl<T: Row> Gradebook<T> {
    pub(super) fn new(roster: &Roster, format: Format) -> Self {
        let names = roster
            .entries
            .iter()
            .map(|entry| name_of(&entry.file))
            .collect();
        let gradebook = Self {
            names,
            entries: Vec::new(),
            format,
            status_line: StatusLine::new(true),
        };
        gradebook.announce();
        gradebook
    }

    fn announce(&self) {
        if let Some(name) = self.names.get(self.entries.len()) {
            self.status_line.keep_showing(format!("checking {name}"));
        }
    }

    pub(super) fn add(&mut self, entry: T) -> Result<(), Failure> {
        if self.format == Format::Text {
            let width = self.names.iter().map(|name| name.chars().count()).max();
            self.status_line
                .aside(|| print(&entry.line(width.unwrap_or(0).min(70))))?;
        }
        self.entries.push(entry);
        self.announce();
        Ok(())
    }

    /// `confined` says how the files were run, if they were.
    pub(super) fn close(self, confined: Option<bool>, limit: &Limit) -> Result<Exit, Failure> {
        #[derive(Serialize)]
        struct Results<T> {
            #[serde(skip_serializing_if = "Option::is_none")]
            confined: Option<bool>,
            results: T,
        }

        let Self {
            entries,
            format,
            status_line,
            ..
        } = self;
        drop(status_line);
        let tally = entries
            .iter()
            .counts_by(T::verdict)
            .into_iter()
            .sorted()
            .map(|(name, count)| format!("{count} {name}"));
        match format {
            Format::Json => print_json(Results {
                confined,
                results: &entries,
            })?,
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
}
