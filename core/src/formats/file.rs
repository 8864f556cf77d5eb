//! Opens a file for the readers.

use std::fs::File;
use std::io;
use std::path::Path;

use super::puzz_link;
use super::text::{InputError, ParseError, Source};
use crate::words::printable;

/// What messages call the file `-`.
pub const STANDARD_INPUT: &str = "standard input";

impl Source<'static> {
    /// A file. `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new(STANDARD_INPUT, io::stdin()));
        }
        let name = name_of(path);
        match File::open(path) {
            Ok(_) if path.is_dir() => Err(ParseError::general(
                "this is a folder, but a file is needed here; name one of the files in it",
            )
            .in_file(&name)),
            Ok(file) => Ok(Self::new(&name, file)),
            // The address of a puzzle holds the puzzle itself.
            Err(_) if puzz_link::data_in(&name).is_some() => {
                Ok(Self::new(&name, io::Cursor::new(name.clone())))
            }
            Err(error) => Err(ParseError::general(format!(
                "the file cannot be opened ({error}); check the path"
            ))
            .in_file(&name)),
        }
    }
}

/// The path, for a message.
pub fn name_of(path: &Path) -> String {
    printable(&path.display().to_string())
}
