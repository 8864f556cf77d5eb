//! The checkpoint file: one JSON object with a checksum.
//!
//! Each save writes a new file, locks it and renames it over the old one. So at any moment the path
//! holds a whole checkpoint, and it is locked for exactly as long as its run lives.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::files::name_of;
use super::temp_file::{clear_leftovers, temp_file_beside};
use super::whole_file::{CHECKPOINT_FORMAT as FORMAT, followed};
use crate::long_run::shard::Shard;
use crate::long_run::{Progress, SplitId};
use crate::problem::{StoredRules, short_digest};
use crate::words::printable;

const VERSION: u64 = 1;
/// A checkpoint has a few hundred bytes, and a few more for each task that finished out of order.
const MAX_BYTES: u64 = 64 << 20;

/// The count that a checkpoint belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Share {
    /// For messages only; the fingerprint decides.
    pub(crate) problem: String,
    pub(crate) problem_fingerprint: String,
    pub(crate) split: SplitId,
    pub(crate) shard: Shard,
    /// Unless they are `queens`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<StoredRules>,
    /// Under an objective: the best number of pieces, which is proved before the count begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) optimum: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) job: Share,
    pub(crate) progress: Progress,
    /// The wall time of all runs so far.
    pub(crate) milliseconds: u64,
}

#[derive(Serialize, Deserialize)]
struct Document {
    format: String,
    version: u64,
    #[serde(flatten)]
    state: State,
    /// The checksum of the compact JSON of the fields of `state`, in their order here.
    checksum: String,
}

#[derive(Debug, thiserror::Error)]
#[error("checkpoint {}: {cause}", name_of(path))]
pub(crate) struct CheckpointError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("another run is using the file; wait for that run, or name another file")]
    InUse,
    #[error(
        "the file is damaged or is not a checkpoint, so it was not changed; restore it, or delete \
         it to start again"
    )]
    Damaged,
    #[error(
        "the file has format version {0}, which a newer queens wrote; resume it with that version"
    )]
    Newer(u64),
    #[error(
        "the file belongs to another problem ({0}, with its own queens and blocked squares, under \
         the rules of N-queens); name another file"
    )]
    OtherProblem(String),
    #[error(
        "the file belongs to the problem {0} under the rules {1}; to resume it, give that \
         problem, and pass this file to --rules"
    )]
    OtherRules(String, String),
    #[error("the file belongs to shard {0}; give that --shard, or name another file")]
    OtherShard(Shard),
    #[error(
        "the work in this file was split by {0}; resume it with that --engine, or name another \
         file"
    )]
    OtherSplit(SplitId),
    #[error("the file cannot be read ({0}); check the path and its permissions")]
    Read(io::Error),
    #[error(
        "the file cannot be saved ({0}), so the last good checkpoint is kept. Check the folder \
         and the free space, and run the command again"
    )]
    Save(io::Error),
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    /// The file at `path`, locked; `None` until there is one.
    held: Option<File>,
    saved: Option<State>,
}

impl Checkpoint {
    /// Opens and locks the file, if it exists.
    pub(crate) fn open(path: &Path) -> Result<Self, CheckpointError> {
        let mut checkpoint = Self {
            path: followed(path),
            held: None,
            saved: None,
        };
        checkpoint.load().map_err(|cause| checkpoint.error(cause))?;
        clear_leftovers(&checkpoint.path);
        Ok(checkpoint)
    }

    fn error(&self, cause: Cause) -> CheckpointError {
        CheckpointError {
            path: self.path.clone(),
            cause,
        }
    }

    fn load(&mut self) -> Result<(), Cause> {
        match std::fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Ok(metadata) if !metadata.is_file() || metadata.len() > MAX_BYTES => {
                return Err(Cause::Damaged);
            }
            _ => {}
        }
        // Network file systems lock only what is open for writing.
        let mut file = File::options()
            .read(true)
            .write(true)
            .open(&self.path)
            .map_err(Cause::Read)?;
        take_lock(&file)?;
        // If the path has moved on to a newer file since it was opened, a live run just saved it.
        let is_current =
            || Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(&self.path)?);
        if !is_current().map_err(Cause::Read)? {
            return Err(Cause::InUse);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(Cause::Read)?;
        (self.saved, self.held) = (Some(parse(&bytes)?), Some(file));
        Ok(())
    }

    /// The engine that began the stored count.
    pub(crate) fn engine(&self) -> Option<&str> {
        self.saved
            .as_ref()
            .map(|state| state.job.split.engine.as_str())
    }

    /// The optimum that was proved, if the stored count is of the problem with this fingerprint.
    pub(crate) fn optimum(&self, fingerprint: &str) -> Option<usize> {
        self.saved
            .as_ref()
            .filter(|state| state.job.problem_fingerprint == fingerprint)?
            .job
            .optimum
    }

    /// The stored state, if there is one. It must be of this job.
    pub(crate) fn resume(&self, job: &Share) -> Result<Option<State>, CheckpointError> {
        let Some(state) = self.saved.clone() else {
            return Ok(None);
        };
        let Share {
            problem,
            problem_fingerprint,
            split,
            shard,
            rules,
            ..
        } = state.job.clone();
        let cause = if problem_fingerprint != job.problem_fingerprint {
            match rules {
                Some(rules) => Cause::OtherRules(printable(&problem), printable(&rules.title())),
                None => Cause::OtherProblem(printable(&problem)),
            }
        } else if shard != job.shard {
            Cause::OtherShard(shard)
        } else if split != job.split {
            Cause::OtherSplit(split)
        } else {
            return Ok(Some(state));
        };
        Err(self.error(cause))
    }

    pub(crate) fn save(&mut self, state: &State) -> Result<(), CheckpointError> {
        self.replace(state).map_err(|cause| self.error(cause))
    }

    fn replace(&mut self, state: &State) -> Result<(), Cause> {
        let document = Document {
            format: FORMAT.to_owned(),
            version: VERSION,
            state: state.clone(),
            checksum: checksum(state),
        };
        let text = serde_json::to_string_pretty(&document)
            .map_err(|error| Cause::Save(error.into()))?
            + "\n";
        let mut temp_file = temp_file_beside(&self.path).map_err(Cause::Save)?;
        temp_file
            .as_file_mut()
            .write_all(text.as_bytes())
            .and_then(|()| temp_file.as_file().sync_all())
            .map_err(Cause::Save)?;

        let exists = self.held.is_some();
        // Windows cannot replace a file that is open, so there the lock is released for a moment.
        self.held.take_if(|_| cfg!(windows));
        let persisted = if exists {
            temp_file.persist(&self.path)
        } else {
            temp_file.persist_noclobber(&self.path)
        };
        self.held = Some(persisted.map_err(|failure| match failure.error.kind() {
            io::ErrorKind::AlreadyExists => Cause::InUse,
            _ => Cause::Save(failure.error),
        })?);
        Ok(())
    }
}

fn take_lock(file: &File) -> Result<(), Cause> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Cause::InUse),
        // Some cluster file systems have no locks. Two runs on one file then only repeat each
        // other's work, because each saves a state that is valid by itself.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

fn checksum(state: &State) -> String {
    short_digest(Sha256::new_with_prefix(
        serde_json::to_vec(state).unwrap_or_default(),
    ))
}

fn parse(bytes: &[u8]) -> Result<State, Cause> {
    #[derive(Deserialize)]
    struct Versioned {
        format: String,
        version: u64,
    }
    match serde_json::from_slice(bytes) {
        Ok(Versioned { format, version }) if format == FORMAT && version > VERSION => {
            return Err(Cause::Newer(version));
        }
        Ok(Versioned {
            format,
            version: VERSION,
        }) if format == FORMAT => {}
        _ => return Err(Cause::Damaged),
    }
    let document: Document = serde_json::from_slice(bytes).map_err(|_| Cause::Damaged)?;
    if document.checksum == checksum(&document.state) {
        Ok(document.state)
    } else {
        Err(Cause::Damaged)
    }
}
