//! A file, or text that an interface passes in its place.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::Context;
use super::supervisor::{GRACE, Runtime, Supervisor};
use crate::formats::Dimacs;
use crate::formats::text::{InputError, ParseError, Source};
use crate::limit::Limit;
use crate::words::printable;

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// `-` is standard input.
    Path(PathBuf),
    Memory {
        name: String,
        bytes: Arc<[u8]>,
    },
    /// A formula as lists of DIMACS literals.
    Clauses(Arc<[Vec<i64>]>),
}

impl From<std::ffi::OsString> for Input {
    fn from(word: std::ffi::OsString) -> Self {
        Self::Path(word.into())
    }
}

impl Input {
    /// The name of the input in messages.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Path(path) if path == Path::new("-") => "standard input".to_owned(),
            Self::Path(path) => printable(&path.display().to_string()),
            Self::Memory { name, .. } => name.clone(),
            Self::Clauses(_) => "the formula".to_owned(),
        }
    }

    pub(crate) fn open(&self, limit: &Limit) -> Result<Source<'static>, InputError> {
        let source = match self {
            #[cfg(feature = "host")]
            Self::Path(path) => Source::open(path)?,
            Self::Memory { name, bytes } => Source::new(name, Cursor::new(Arc::clone(bytes))),
            _ => {
                return Err(ParseError::general(
                    "files cannot be opened here; paste the text instead",
                )
                .in_file(&self.name()));
            }
        };
        Ok(source.within(limit))
    }

    pub(crate) fn formula(&self, limit: &Limit) -> Result<Dimacs, InputError> {
        match self {
            Self::Clauses(clauses) => Dimacs::from_numbers(clauses),
            _ => Dimacs::read(self.open(limit)?),
        }
    }

    /// Runs work on the input. It gives up at the context's limit, even if no input arrives.
    pub(crate) fn read<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Self, &Limit) -> Result<T, InputError> + Send + 'static,
    ) -> Result<T, InputError> {
        if context.runtime != Runtime::Process {
            return work(self, &context.limit);
        }
        let input = self.clone();
        let limit = context.limit.clone();
        let supervisor = Supervisor::start(context.runtime, GRACE, move |_| work(&input, &limit));
        let result = supervisor.wait(|| context.limit.is_reached());
        result.unwrap_or_else(|| Err(ParseError::stopped().in_file(&self.name())))
    }
}
