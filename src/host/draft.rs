//! The hidden files in which output grows until it is whole.
//!
//! A draft is locked before its first byte is written, and for as long as its run lives. So one that
//! has bytes and no lock was left by a run that was killed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::problem::short_digest;
use crate::search::lock;

const PREFIX: &str = ".queens-";
/// No live run leaves a draft untouched for this long.
const STALE: Duration = Duration::from_secs(30 * 24 * 3600);

/// A locked draft in the same folder, with the permissions that `path` has or would get.
pub(super) fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path)
        .map(|existing| existing.permissions())
        .ok();
    if let Some(permissions) = &permissions {
        // Renaming over a file asks only the folder's leave, and root needs none.
        if permissions.readonly() {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        File::options().append(true).open(path)?;
    }
    let create = |draft: &Path| {
        File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(draft)
    };
    let draft = tempfile::Builder::new()
        .prefix(&own_prefix())
        .make_in(folder_of(path), create)?;
    // Where there are no locks, none can be taken to clear it either.
    let _ = draft.as_file().try_lock();
    permissions.map_or(Ok(()), |permissions| {
        draft.as_file().set_permissions(permissions)
    })?;
    Ok(draft)
}

/// Removes the drafts of killed runs from the folder of `path`, once for each folder.
pub(super) fn clear_leftovers(path: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !lock(&CLEARED).insert(folder_of(path).to_owned()) {
        return;
    }
    let own = own_prefix();
    for entry in fs::read_dir(folder_of(path))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_draft = name.strip_prefix(PREFIX).is_some_and(|rest| {
            [6, own.len() + 6 - PREFIX.len()].contains(&rest.len()) && !rest.contains('.')
        });
        let Some(metadata) = is_draft
            .then(|| entry.metadata().ok())
            .flatten()
            .filter(fs::Metadata::is_file)
        else {
            continue;
        };
        let is_stale = metadata
            .modified()
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE));
        let is_unlocked = || {
            // Windows locks no file that is open only for appending.
            File::options()
                .write(true)
                .open(entry.path())
                .is_ok_and(|file| file.try_lock().is_ok())
        };
        if (name.starts_with(&own) && metadata.len() > 0 || is_stale) && is_unlocked() {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// On a cluster's file system a lock may be seen only on its own machine, so the name says which.
fn own_prefix() -> String {
    #[cfg(unix)]
    let host = nix::unistd::gethostname().unwrap_or_default();
    #[cfg(not(unix))]
    let host = std::env::var_os("COMPUTERNAME").unwrap_or_default();
    format!(
        "{PREFIX}{}-",
        &short_digest(Sha256::new_with_prefix(host.as_encoded_bytes()))[..8]
    )
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
