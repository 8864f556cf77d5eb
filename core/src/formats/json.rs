//! Our JSON documents: one object each, with a `schema`.

use serde::{Deserialize, Serialize};

use super::text::{InputError, ParseError, Source};

/// The version of every JSON document. Fields may be added within a version, but none changes.
pub const SCHEMA: u64 = 1;

pub const MAX_BYTES: u64 = 1 << 30;

/// A JSON object with the field `"schema"`, followed by the fields of `body`.
#[derive(Serialize)]
pub struct Document<T> {
    schema: u64,
    #[serde(flatten)]
    body: T,
}

impl<T> Document<T> {
    pub fn new(body: T) -> Self {
        Self {
            schema: SCHEMA,
            body,
        }
    }
}

/// Reads one of our JSON documents. `expected` says what it should be.
pub fn read_json<T: serde::de::DeserializeOwned>(
    source: &mut Source<'_>,
    expected: &str,
) -> Result<T, InputError> {
    parse_json(&source.whole(MAX_BYTES)?.0, source.name(), expected)
}

pub fn parse_json<T: serde::de::DeserializeOwned>(
    text: &str,
    name: &str,
    expected: &str,
) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u64,
    }

    let unreadable = |error: serde_json::Error| {
        let line = error.line().min(text.lines().count());
        let cause = if error.is_eof() {
            "the file is incomplete".to_owned()
        } else {
            error.to_string()
        };
        let cause = cause.split(" at line ").next().unwrap_or_default();
        ParseError::at(line, format!("{cause}; the file must be {expected}")).in_file(name)
    };
    let Versioned { schema } = serde_json::from_str(text).map_err(unreadable)?;
    if schema != SCHEMA {
        let message = format!(
            "the file has schema {schema}, but this version of queens reads schema {SCHEMA}; use \
             the version that wrote the file"
        );
        return Err(ParseError::general(message).in_file(name));
    }
    serde_json::from_str(text).map_err(unreadable)
}
