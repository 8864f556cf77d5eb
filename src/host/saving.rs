//! Saves a comparison to a file while it runs. Finished rows are kept in `FILE.partial`, so that
//! none is lost if the process is killed.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::name_of;
use super::lock::Lock;
use super::temp_file::temp_file_beside;
use super::whole_file::{WholeFile, WriteError};
use crate::compare::journal::Journal;
use crate::compare::resume::Kept;
use crate::compare::{Comparison, Environment, Record};
use crate::formats::text::{InputError, Source};
use crate::report::{Format, RenderError, Selection};

/// Killing the process loses nothing that was written. A power cut may lose the rows of this much
/// time.
const TIME_BETWEEN_SYNCS: Duration = Duration::from_secs(1);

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
    target: Target,
    /// The partial file. It exists after [`Self::begin`], unless the target is a pipe.
    partial: Option<PartialFile>,
}

enum Target {
    File {
        _lock: Lock,
    },
    /// A pipe is opened only once, and cannot have a partial file.
    Pipe(WholeFile),
}

struct PartialFile {
    path: PathBuf,
    journal: Journal,
    /// The file, which is opened when the first row is written.
    file: Option<File>,
    synced: Instant,
    /// Whether this file replaces the file that was resumed.
    replaces: bool,
}

impl Saving {
    /// Claims the path, so that a path that cannot be written or is in use is reported before the
    /// sweep.
    pub(crate) fn claim(path: &Path, format: Format) -> Result<Self, WriteError> {
        let file = WholeFile::create(path)?;
        let target = if file.is_ordinary() {
            Target::File {
                _lock: Lock::on(path)?,
            }
        } else {
            Target::Pipe(file)
        };
        Ok(Self {
            path: path.to_owned(),
            format,
            target,
            partial: None,
        })
    }

    /// Starts saving. If the rows of an earlier sweep are not `kept`, the returned note says where
    /// they were moved.
    pub(crate) fn begin(
        &mut self,
        environment: &Environment,
        kept: Option<&Kept>,
    ) -> Result<Option<String>, WriteError> {
        if matches!(self.target, Target::Pipe(_)) {
            return Ok(None);
        }
        let partial = with_suffix(&self.path, ".partial");
        let note = if kept.is_some() {
            None
        } else {
            set_aside(&partial)?
        }
        .map(|kept| {
            format!(
                "an earlier comparison did not finish, and its rows were moved to {}. `queens \
                 report` can read them. Next time, add --resume to continue such a comparison",
                name_of(&kept)
            )
        });
        let journal = Journal::new(environment, kept.map_or(&[], |kept| &kept.environments))
            .map_err(|error| WriteError::of(&partial)(error.into()))?;
        let mut partial = PartialFile {
            path: partial,
            journal,
            file: None,
            synced: Instant::now(),
            replaces: kept.is_some(),
        };
        if let Some(kept) = kept.filter(|kept| !kept.rows.is_empty()) {
            partial
                .open_with(&kept.rows)
                .map_err(WriteError::of(&partial.path))?;
        }
        self.partial = Some(partial);
        Ok(note)
    }

    /// What an earlier sweep with this output left: `FILE.partial`, or else the file itself if that
    /// is JSON.
    pub(crate) fn earlier(&self) -> Result<Option<(PathBuf, Comparison)>, InputError> {
        let mut candidates = [with_suffix(&self.path, ".partial")]
            .into_iter()
            .chain((self.format == Format::Json).then(|| self.path.clone()));
        let Some(found) = candidates.find(|candidate| candidate.is_file()) else {
            return Ok(None);
        };
        Comparison::read(Source::open(&found)?).map(|saved| Some((found, saved)))
    }

    pub(crate) fn keep(&mut self, row: &Record) -> Result<(), WriteError> {
        let Some(partial) = &mut self.partial else {
            return Ok(());
        };
        partial.add(row).map_err(WriteError::of(&partial.path))
    }

    /// Writes the final file. A sweep that was interrupted does not replace an existing file, and
    /// the returned note then says where its rows are.
    pub(crate) fn finish(
        self,
        comparison: &Comparison,
        selection: &Selection,
    ) -> Result<Option<String>, SaveError> {
        let write = |file: WholeFile| -> Result<(), SaveError> {
            Ok(file.write_whole(comparison.render_part(self.format, selection)?.as_bytes())?)
        };
        if let Target::Pipe(pipe) = self.target {
            return write(pipe).map(|()| None);
        }
        let partial = with_suffix(&self.path, ".partial");
        let is_ours = self.partial.is_some_and(|partial| partial.file.is_some());
        if !comparison.finished && self.path.exists() {
            let rows = if is_ours {
                format!("the finished rows are in {}", name_of(&partial))
            } else {
                "no row was saved".to_owned()
            };
            return Ok(Some(format!(
                "{} was not changed; {rows}",
                name_of(&self.path)
            )));
        }
        write(WholeFile::create(&self.path)?)?;
        // After an interruption, keep the partial file with the raw samples, unless the output
        // itself has them.
        if is_ours && (comparison.finished || self.format == Format::Json) {
            let _ = fs::remove_file(partial);
        }
        Ok(None)
    }
}

impl PartialFile {
    /// The file appears with all these rows or not at all.
    fn open_with(&mut self, rows: &[Record]) -> io::Result<()> {
        let mut text = String::new();
        for row in rows {
            let (more, overlap) = self.journal.add(row)?;
            text.replace_range(text.len() - overlap.., &more);
        }
        let mut temp_file = temp_file_beside(&self.path)?;
        temp_file
            .write_all(text.as_bytes())
            .and_then(|()| temp_file.as_file().sync_all())?;
        let file = if self.replaces {
            temp_file.persist(&self.path)
        } else {
            temp_file.persist_noclobber(&self.path)
        }?;
        // On Windows, the temporary file's lock would prevent `report` from reading it.
        let _ = file.unlock();
        self.file = Some(file);
        Ok(())
    }

    fn add(&mut self, row: &Record) -> io::Result<()> {
        let Some(file) = &mut self.file else {
            return self.open_with(std::slice::from_ref(row));
        };
        let (text, overlap) = self.journal.add(row)?;
        file.seek(SeekFrom::End(-(overlap as i64)))
            .and_then(|_| file.write_all(text.as_bytes()))?;
        if self.synced.elapsed() > TIME_BETWEEN_SYNCS {
            file.sync_data()?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

/// Renames the file that an earlier sweep left to the first free name of `FILE.partial.1`,
/// `FILE.partial.2`, and so on.
fn set_aside(partial: &Path) -> Result<Option<PathBuf>, WriteError> {
    if !partial.is_file() {
        return Ok(None);
    }
    let free = (1_u64..)
        .map(|number| with_suffix(partial, &format!(".{number}")))
        .find(|name| name.symlink_metadata().is_err());
    free.map(|free| fs::rename(partial, &free).map(|()| free))
        .transpose()
        .map_err(WriteError::of(partial))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
