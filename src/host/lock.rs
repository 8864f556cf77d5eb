//! Prevents a second sweep from using an output file while the first is running.
//!
//! The lock is on a separate file, because on Windows a lock also blocks readers.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::whole_file::{WriteError, followed};

pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub(super) fn on(output: &Path) -> Result<Self, WriteError> {
        let target = followed(output);
        let mut name = OsString::from(".");
        name.extend([target.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = target.with_file_name(name);
        let take = || -> io::Result<Option<File>> {
            let file = File::create(&path)?;
            // Some cluster file systems have no locks.
            let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            // The previous holder may have just removed the file.
            let is_current =
                Handle::from_path(&path).ok() == Some(Handle::from_file(file.try_clone()?)?);
            Ok((!is_held && is_current).then_some(file))
        };
        match take().map_err(WriteError::of(output))? {
            Some(_file) => Ok(Self { path, _file }),
            None => Err(WriteError::Precious(
                output.to_owned(),
                "in use by another comparison",
            )),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
