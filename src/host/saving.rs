//! A comparison on its way to a file. Finished rows are kept in `FILE.partial`, so a kill loses none.

use std::fs;
use std::path::{Path, PathBuf};

use super::whole_file::{WholeFile, WriteError};
use crate::compare::{Comparison, Environment, Record};
use crate::report::{Format, RenderError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Render(#[from] RenderError),
}

pub(crate) struct Saving {
    path: PathBuf,
    format: Format,
    environment: Environment,
    target: Target,
}

enum Target {
    File {
        partial: PathBuf,
    },
    /// It is opened once, and nothing can stand beside it.
    Pipe(WholeFile),
}

impl Saving {
    /// A path that cannot be written is found out now, not after the sweep.
    pub(crate) fn begin(path: &Path, format: Format, environment: &Environment) -> Result<Self, WriteError> {
        let mut partial = path.as_os_str().to_owned();
        partial.push(".partial");
        let file = WholeFile::create(path)?;
        let target =
            if file.is_ordinary() { Target::File { partial: partial.into() } } else { Target::Pipe(file) };
        Ok(Self { path: path.to_owned(), format, environment: environment.clone(), target })
    }

    pub(crate) fn keep(&mut self, rows: &[Record]) -> Result<(), SaveError> {
        let Target::File { partial } = &self.target else { return Ok(()) };
        write(
            &Comparison::new(self.environment.clone(), rows.to_vec(), false),
            Format::Json,
            WholeFile::create(partial)?,
        )
    }

    /// A sweep that was cut short replaces no file. The note then says where its rows are.
    pub(crate) fn finish(self, comparison: &Comparison) -> Result<Option<String>, SaveError> {
        let partial = match self.target {
            Target::Pipe(pipe) => return write(comparison, self.format, pipe).map(|()| None),
            Target::File { partial } => partial,
        };
        if !comparison.finished && self.path.exists() {
            write(comparison, Format::Json, WholeFile::create(&partial)?)?;
            return Ok(Some(format!(
                "{} is left as it was; the finished rows are in {}",
                self.path.display(),
                partial.display()
            )));
        }
        write(comparison, self.format, WholeFile::create(&self.path)?)?;
        // After an interruption the raw samples stay, unless the file itself has them.
        if comparison.finished || self.format == Format::Json {
            let _ = fs::remove_file(partial);
        }
        Ok(None)
    }
}

fn write(comparison: &Comparison, format: Format, file: WholeFile) -> Result<(), SaveError> {
    Ok(file.write_whole(comparison.render(format)?.as_bytes())?)
}
