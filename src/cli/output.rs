//! Results go to standard output or a file; everything else goes to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use super::exit::{Exit, Failure};
use super::supervise::listen_for_signals;
use crate::compare::SCHEMA;
use crate::formats::whole_file::{WholeFile, WriteError};

/// For commands that answer in words or in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum TextOrJson {
    #[value(alias = "table")]
    Text,
    Json,
}

/// A line on standard error. If that is closed, there is nobody to tell.
pub(super) fn say(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

pub(super) fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    Ok(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())?)
}

/// One object, with `"schema"` before the fields of `body`.
pub(super) fn json(body: impl Serialize) -> Result<String, Failure> {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u64,
        #[serde(flatten)]
        body: T,
    }
    Ok(serde_json::to_string(&Document { schema: SCHEMA, body }).map_err(io::Error::from)? + "\n")
}

pub(super) fn print_json(body: impl Serialize) -> Result<(), Failure> {
    print(&json(body)?)
}

/// The path of `--output`, unless it stands for standard output.
pub(super) fn file_path(output: Option<&Path>) -> Option<&Path> {
    output.filter(|&path| path != Path::new("-") && path != Path::new("/dev/stdout"))
}

/// Streams to standard output, or to a file that is replaced only once all has gone well.
pub(super) fn stream(
    output: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).and_then(|()| out.flush())
    };
    let Some(path) = file_path(output) else { return Ok(buffered(&mut io::stdout().lock())?) };
    let mut file = WholeFile::create(path)?;
    let limit = listen_for_signals();
    match buffered(&mut limit.guard(&mut file)) {
        Ok(()) => Ok(file.finish()?),
        Err(_) if limit.is_reached() => {
            Err(Failure::new(Exit::Interrupted, "interrupted; nothing was written"))
        }
        Err(error) => Err(WriteError::of(path)(error).into()),
    }
}
