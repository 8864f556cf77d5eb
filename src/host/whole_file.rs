//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::name_of;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}; check the folder, its permissions and the free space", name_of(path))]
pub(crate) struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl WriteError {
    /// For `map_err`.
    pub(crate) fn of(path: &Path) -> impl Fn(io::Error) -> WriteError {
        move |cause| WriteError { path: path.to_owned(), cause }
    }
}

/// Output on its way to a path. Dropping it leaves whatever was there untouched.
pub(crate) struct WholeFile {
    path: PathBuf,
    draft: Draft,
}

enum Draft {
    Beside(NamedTempFile),
    /// A device or a pipe, such as `/dev/stdout`, cannot be replaced.
    Direct(File),
}

impl WholeFile {
    pub(crate) fn create(path: &Path) -> Result<Self, WriteError> {
        let create = || {
            if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
                return Ok(Self { path: path.to_owned(), draft: Draft::Direct(File::create(path)?) });
            }
            let path = followed(path);
            Ok(Self { draft: Draft::Beside(draft_beside(&path)?), path })
        };
        create().map_err(WriteError::of(path))
    }

    /// Whether the path is an ordinary file, which other files may stand beside.
    pub(crate) fn is_ordinary(&self) -> bool {
        matches!(self.draft, Draft::Beside(_))
    }

    pub(crate) fn finish(self) -> Result<(), WriteError> {
        let Draft::Beside(draft) = self.draft else { return Ok(()) };
        let finish = || draft.as_file().sync_all().and_then(|()| Ok(draft.persist(&self.path).map(drop)?));
        finish().map_err(WriteError::of(&self.path))
    }

    pub(crate) fn write_whole(mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.write_all(bytes).map_err(WriteError::of(&self.path))?;
        self.finish()
    }

    fn file(&mut self) -> &mut File {
        match &mut self.draft {
            Draft::Beside(draft) => draft.as_file_mut(),
            Draft::Direct(file) => file,
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

/// Where a symbolic link leads, so that its target is replaced and the link stays.
pub(crate) fn followed(path: &Path) -> PathBuf {
    if path.is_symlink() {
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    } else {
        path.to_owned()
    }
}

/// A hidden file in the same folder, with the permissions that `path` has or would get.
pub(crate) fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
    let draft = tempfile::Builder::new().prefix(".queens-").make_in(folder, create)?;
    if let Ok(existing) = fs::metadata(path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}
