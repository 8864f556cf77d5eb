//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::files::name_of;
use super::temp_file::{clear_leftovers, temp_file_beside};

#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("cannot write {}: {}; check the folder, its permissions and the free space", name_of(.0), .1)]
    Io(PathBuf, io::Error),
    #[error("{} is {}, so it was not overwritten; name another output", name_of(.0), .1)]
    Precious(PathBuf, &'static str),
}

impl WriteError {
    /// Returns a function that converts an I/O error on this path, for use with `map_err`.
    pub(crate) fn of(path: &Path) -> impl Fn(io::Error) -> WriteError {
        move |cause| WriteError::Io(path.to_owned(), cause)
    }
}

/// Output that is being written to a path. If it is dropped before it is finished, the old file
/// stays unchanged.
pub(crate) struct WholeFile {
    path: PathBuf,
    temp_file: Temporary,
}

enum Temporary {
    Beside(NamedTempFile),
    /// A device or a pipe, such as `/dev/stdout`, cannot be replaced.
    Direct(File),
}

impl WholeFile {
    pub(crate) fn create(path: &Path) -> Result<Self, WriteError> {
        if is_checkpoint(path) {
            return Err(WriteError::Precious(path.to_owned(), "a checkpoint"));
        }
        let create = || {
            if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
                return Ok(Self {
                    path: path.to_owned(),
                    temp_file: Temporary::Direct(File::create(path)?),
                });
            }
            let path = followed(path);
            clear_leftovers(&path);
            Ok(Self {
                temp_file: Temporary::Beside(temp_file_beside(&path)?),
                path,
            })
        };
        create().map_err(WriteError::of(path))
    }

    /// Whether the path is an ordinary file, so that other files can be created next to it.
    pub(crate) fn is_ordinary(&self) -> bool {
        matches!(self.temp_file, Temporary::Beside(_))
    }

    pub(crate) fn finish(self) -> Result<(), WriteError> {
        let Temporary::Beside(temp_file) = self.temp_file else {
            return Ok(());
        };
        let finish = || {
            temp_file
                .as_file()
                .sync_all()
                .and_then(|()| Ok(temp_file.persist(&self.path).map(drop)?))
        };
        finish().map_err(WriteError::of(&self.path))
    }

    pub(crate) fn write_whole(mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.write_all(bytes).map_err(WriteError::of(&self.path))?;
        self.finish()
    }

    fn file(&mut self) -> &mut File {
        match &mut self.temp_file {
            Temporary::Beside(temp_file) => temp_file.as_file_mut(),
            Temporary::Direct(file) => file,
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

/// Follows a symbolic link, so that the link's target is replaced and the link itself stays.
pub(crate) fn followed(path: &Path) -> PathBuf {
    if path.is_symlink() {
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    } else {
        path.to_owned()
    }
}

/// Returns an error if the output is one of the inputs, even under another name. `-` is standard
/// input.
pub(crate) fn spare_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), WriteError> {
    // Opening a named pipe would wait for its other end.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let Some(target) = handle(output) else {
        return Ok(());
    };
    let mut handles = inputs.into_iter().filter_map(|input| {
        if input == Path::new("-") {
            Handle::stdin().ok()
        } else {
            handle(input)
        }
    });
    if handles.any(|input| input == target) {
        Err(WriteError::Precious(
            output.to_owned(),
            "an input of this command",
        ))
    } else {
        Ok(())
    }
}

/// The value of the first field of every checkpoint.
pub(super) const CHECKPOINT_FORMAT: &str = "queens checkpoint";

fn is_checkpoint(path: &Path) -> bool {
    let mut start = String::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(40).read_to_string(&mut start))
            .is_ok()
        && start.starts_with('{')
        && start.contains(CHECKPOINT_FORMAT)
}
