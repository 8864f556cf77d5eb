//! Finding and opening the files to read.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::formats::ProblemFile;
pub(crate) use crate::formats::file::name_of;
use crate::formats::text::{InputError, Source};

use crate::problem::Problem;
use crate::words::{counted, printable};

/// Reads a problem file: one of CSPLib's three formats, or a drawn board. `-` is standard input.
///
/// Every diagonal that the file lists is excluded; [`ProblemFile`] can take fewer.
pub fn read_problem(path: impl AsRef<Path>) -> Result<Problem, InputError> {
    ProblemFile::read(Source::open(path)?)?.problem(None)
}

/// The path's extension, if it is one of the words of `extensions`.
pub(crate) fn extension_among(path: &Path, extensions: &'static str) -> Option<&'static str> {
    extensions.split_whitespace().find(|known| {
        path.extension()
            .is_some_and(|own| own.eq_ignore_ascii_case(known))
    })
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    #[error("cannot list a folder ({}); check the path and its permissions", printable(&.0.to_string()))]
    Unlisted(#[from] walkdir::Error),
    #[error("the folder {} has no files; check the path", name_of(.0))]
    Empty(PathBuf),
    #[error("the folder {} has only source code, data, pictures or documents. Use `queens mark` to \
         run programs, or `check` and `verify` on their output", name_of(.0))]
    NoAnswers(PathBuf),
}

/// The files in a folder and below it, with numbers in their names in order. Hidden files, such as
/// the `._*` that macOS puts in archives, and READMEs are left out.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, FolderError> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        entry.depth() == 0
            || !(name.starts_with('.')
                || name.starts_with("readme")
                || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str()))
    };
    let in_order = |a: &walkdir::DirEntry, b: &walkdir::DirEntry| {
        natord::compare(
            &a.file_name().to_string_lossy(),
            &b.file_name().to_string_lossy(),
        )
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder)
        .sort_by(in_order)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let path = entry?.into_path();
        // A broken link is kept, so that it is reported.
        if path.is_file() || !path.exists() {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Err(FolderError::Empty(folder.to_owned()));
    }
    Ok(files)
}

/// What students hand in beside their answer: programs, pictures, documents and archives.
pub(crate) const NOT_ANSWERS: &str = "7z bat bmp c cc class cpp cs doc docx exe gif go h heic hpp hs html ipynb jar java jl jpeg jpg js kt \
                           lock map md ml mzn o odt pdf pl png pptx py pyc r rar rb rs scala sh svg tex toml ts webp xlsx zip";

/// What students hand in beside a program or a model: data, pictures, documents and archives.
pub(crate) const NOT_PROGRAMS: &str = "7z bmp csv doc docx dzn facts gif h heic hpp html jpeg jpg json lock map md mzp o odt out param pdf png pptx \
    pyc rar svg tex toml txt webp xlsx zip";

/// Returns the files to mark, and the files in folders that are skipped. A file that the user named
/// is always marked.
pub(crate) fn submissions(
    paths: &[PathBuf],
    others: &'static str,
) -> Result<(Vec<PathBuf>, Vec<PathBuf>), FolderError> {
    let is_answer =
        |file: &PathBuf| extension_among(file, others).is_none() || paths.contains(file);
    let (files, passed_over): (Vec<_>, Vec<_>) =
        with_folders_opened(paths)?.into_iter().partition(is_answer);
    match (files.is_empty(), paths.first()) {
        (true, Some(folder)) => Err(FolderError::NoAnswers(folder.clone())),
        _ => Ok((files, passed_over)),
    }
}

/// Returns a note about the files that are skipped, if there are any.
pub(crate) fn skipped_note(files: &[PathBuf]) -> Option<String> {
    let count = counted(files.len(), "file");
    let first = name_of(files.first()?);
    Some(format!(
        "skipped {count} of a kind that cannot be marked, such as {first}"
    ))
}

/// The paths, with each folder replaced by its files.
pub(crate) fn with_folders_opened(paths: &[PathBuf]) -> Result<Vec<PathBuf>, FolderError> {
    let opened = paths.iter().map(|path| {
        if path.is_dir() {
            files_in(path)
        } else {
            Ok(vec![path.clone()])
        }
    });
    opened.flatten_ok().collect()
}
