//! Temporary files for output. Each is a hidden file beside its target, which is renamed once it
//! is complete.
//!
//! A run that is killed leaves its temporary file behind, so later runs remove such temporary files. To tell them
//! from temporary files that are still in use, each run locks its temporary file before it writes the first byte. A
//! temporary file that has bytes and no lock is therefore abandoned.
//!
//! On a cluster's file system, a lock may be visible only on the machine that holds it. So a
//! temporary file's name says which machine made it, and other machines remove it only when it is very old.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::problem::short_digest;
use crate::search::lock;

/// A temporary file's name is this prefix, a tag for the machine, a hyphen, and random characters.
const PREFIX: &str = ".queens-";
const MACHINE_TAG_LENGTH: usize = 8;
const RANDOM_LENGTH: usize = 6;

/// No run that is still alive leaves its temporary file untouched for this long.
const VERY_OLD: Duration = Duration::from_secs(30 * 24 * 3600);

/// Creates a locked temporary file for `target`. It gets the target's permissions, or the usual ones for a
/// new file.
pub(super) fn temp_file_beside(target: &Path) -> io::Result<NamedTempFile> {
    let permissions = permissions_if_writable(target)?;
    // `tempfile` by itself would make a file that only its owner can read.
    let create = |path: &Path| {
        File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(path)
    };
    let temp_file = tempfile::Builder::new()
        .prefix(&prefix_of_this_machine())
        .rand_bytes(RANDOM_LENGTH)
        .make_in(folder_of(target), create)?;
    // If the file system has no locks, other runs cannot lock the temporary file either, and so leave it
    // alone.
    let _ = temp_file.as_file().try_lock();
    if let Some(permissions) = permissions {
        temp_file.as_file().set_permissions(permissions)?;
    }
    Ok(temp_file)
}

/// Returns the target's permissions if it exists, and an error if it is protected from writing.
/// Renaming a temporary file would replace even a protected file, so the protection is checked here.
fn permissions_if_writable(target: &Path) -> io::Result<Option<Permissions>> {
    let Ok(metadata) = fs::metadata(target) else {
        return Ok(None);
    };
    // Root can open any file, so the read-only flag needs a check of its own.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    File::options().append(true).open(target)?;
    Ok(Some(metadata.permissions()))
}

/// Removes the abandoned temporary files from the folder of `target`. Each folder is searched only once.
pub(super) fn clear_leftovers(target: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let folder = folder_of(target);
    if !lock(&SEARCHED).insert(folder.to_owned()) {
        return;
    }
    let own_prefix = prefix_of_this_machine();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry, &own_prefix).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(entry: &DirEntry, own_prefix: &str) -> io::Result<bool> {
    let name = entry.file_name().to_string_lossy().into_owned();
    if !is_temp_file_name(&name) {
        return Ok(false);
    }
    let metadata = entry.metadata()?;
    let is_very_old = metadata
        .modified()?
        .elapsed()
        .is_ok_and(|age| age > VERY_OLD);
    let would_be_locked = name.starts_with(own_prefix) && metadata.len() > 0;
    if !metadata.is_file() || !(would_be_locked || is_very_old) {
        return Ok(false);
    }
    // Windows cannot lock a file that is open only for appending.
    Ok(File::options()
        .write(true)
        .open(entry.path())?
        .try_lock()
        .is_ok())
}

/// The first release put no tag for the machine into the name.
fn is_temp_file_name(name: &str) -> bool {
    let lengths = [RANDOM_LENGTH, MACHINE_TAG_LENGTH + 1 + RANDOM_LENGTH];
    name.strip_prefix(PREFIX)
        .is_some_and(|rest| lengths.contains(&rest.len()) && !rest.contains('.'))
}

fn prefix_of_this_machine() -> String {
    #[cfg(unix)]
    let host = nix::unistd::gethostname().unwrap_or_default();
    #[cfg(not(unix))]
    let host = std::env::var_os("COMPUTERNAME").unwrap_or_default();
    let digest = short_digest(Sha256::new_with_prefix(host.as_encoded_bytes()));
    format!("{PREFIX}{}-", &digest[..MACHINE_TAG_LENGTH])
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
