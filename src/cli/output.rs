//! Results go to standard output or a file; everything else goes to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use crate::commands::{CommandError, ErrorKind};
use crate::formats::json::Document;
use crate::host::files::name_of;
use crate::host::signals::listen_for_signals;
use crate::host::whole_file::{WholeFile, WriteError, spare_inputs};

/// For commands that answer in words or in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum TextOrJson {
    #[value(alias = "table")]
    Text,
    Json,
}

/// Prints a line on standard error. Errors are ignored, because there is nowhere to report them.
pub(super) fn say(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// Ignores a closed pipe. A reader such as `head` may stop early, which must not change the exit
/// code.
pub(super) fn unless_unread(written: io::Result<()>) -> Result<(), CommandError> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(CommandError::input(
            format!("cannot write the output: {error}"),
        )),
        _ => Ok(()),
    }
}

pub(super) fn print(text: &str) -> Result<(), CommandError> {
    stream(None, |out| out.write_all(text.as_bytes()))
}

pub(super) fn write_json(out: &mut dyn Write, body: impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Document::new(body))?;
    writeln!(out)
}

pub(super) fn print_json(body: impl Serialize) -> Result<(), CommandError> {
    stream(None, |out| write_json(out, body))
}

/// The format that the extension of `--output` names.
pub(super) fn by_extension<Format: clap::ValueEnum>(output: Option<&Path>) -> Option<Format> {
    Format::from_str(output?.extension()?.to_str()?, true).ok()
}

/// The path of `--output`, unless it stands for standard output.
pub(super) fn file_path(output: Option<&Path>) -> Option<&Path> {
    output.filter(|&path| path != Path::new("-") && path != Path::new("/dev/stdout"))
}

/// Returns an error if `--output` is one of the input files.
pub(super) fn spare<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), CommandError> {
    Ok(file_path(output).map_or(Ok(()), |output| spare_inputs(output, inputs))?)
}

/// Streams to standard output, or to a file that is replaced only once all has gone well.
pub(super) fn stream(
    output: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), CommandError> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).and_then(|()| out.flush())
    };
    let Some(path) = file_path(output) else {
        return unless_unread(buffered(&mut io::stdout().lock()));
    };
    let mut file = WholeFile::create(path)?;
    let limit = listen_for_signals();
    match buffered(&mut limit.guard(&mut file)) {
        Ok(()) => Ok(file.finish()?),
        Err(_) if limit.is_reached() => Err(CommandError::new(
            ErrorKind::Stopped,
            "the command was interrupted, and nothing was written",
        )),
        Err(error) => Err(WriteError::of(path)(error).into()),
    }
}

/// The folder of `--output`, for a command that writes a file for each of many things.
pub(super) fn folder(output: Option<&Path>) -> Result<&Path, CommandError> {
    let folder = file_path(output).ok_or_else(|| {
        CommandError::input("this command writes a file for each problem; add --output DIR")
    })?;
    if folder.is_file() {
        return Err(CommandError::input(format!(
            "this command writes a file for each problem, but {} is not a folder; give --output a \
             folder",
            name_of(folder)
        )));
    }
    Ok(folder)
}

/// Like [`stream`], for a file in a folder. The folder is created if necessary.
pub(super) fn stream_into(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), CommandError> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .map_err(WriteError::of(path))?;
    stream(Some(path), write)
}
