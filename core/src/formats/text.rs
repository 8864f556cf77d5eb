//! Reads text as people really save it. Every reader gets its lines from here, so all of them
//! support gzip, UTF-16, byte-order marks, any line ending, no-break spaces and typographic minus
//! signs.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::limit::Limit;
use crate::message::{Message, text};

/// The most text that a problem or a placement may have. A drawn board of n = 10,000 fits.
pub(super) const MAX_PROBLEM_BYTES: u64 = 256 << 20;
/// A list of ten million columns on one line takes 80 MB.
const MAX_LINE_LENGTH: usize = 256 << 20;

/// The error for a file that cannot be read. It prints as the file, the line, the cause and the
/// remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    file: String,
    parse_error: ParseError,
    is_unmatched: bool,
}

impl InputError {
    /// The error for a submission that has no problem, or a problem that has no submission.
    #[doc(hidden)]
    pub fn unmatched(file: &str, message: impl Into<Message>) -> Self {
        Self {
            is_unmatched: true,
            ..ParseError::general(message).in_file(file)
        }
    }

    /// What a gradebook shows in place of a verdict.
    #[doc(hidden)]
    pub fn label(&self) -> &'static str {
        if self.is_unmatched {
            "unmatched"
        } else {
            "unreadable"
        }
    }

    #[doc(hidden)]
    pub fn file(&self) -> &str {
        &self.file
    }

    #[doc(hidden)]
    pub fn parse_error(&self) -> &ParseError {
        &self.parse_error
    }

    /// Whether reading stopped at the [`Limit`] of [`Source::within`]. The file itself may be fine.
    #[doc(hidden)]
    pub fn was_stopped(&self) -> bool {
        self.parse_error.message == STOPPED.into()
    }

    #[doc(hidden)]
    pub fn message(&self) -> Message {
        text(&self.file) + ": " + self.parse_error.located()
    }
}

const STOPPED: &str = "time ran out, or the run was interrupted, before the whole file was read";

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.parse_error)
    }
}

/// What is wrong with some text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    line: Option<usize>,
    message: Message,
}

impl ParseError {
    pub(crate) fn at(line: usize, message: impl Into<Message>) -> Self {
        Self {
            line: Some(line),
            message: message.into(),
        }
    }

    pub fn general(message: impl Into<Message>) -> Self {
        Self {
            line: None,
            message: message.into(),
        }
    }

    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub fn message(&self) -> &Message {
        &self.message
    }

    /// The message, after its line number if it has one.
    pub fn located(&self) -> Message {
        text(
            self.line
                .map(|line| format!("line {line}: "))
                .unwrap_or_default(),
        ) + self.message.clone()
    }

    pub fn stopped() -> Self {
        Self::general(STOPPED)
    }

    pub fn in_file(self, file: &str) -> InputError {
        InputError {
            file: file.to_owned(),
            parse_error: self,
            is_unmatched: false,
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.located().fmt(f)
    }
}

/// A whole file, each line ended by a line feed.
pub struct Text(pub String);

impl Text {
    /// The lines that are not empty, with their numbers.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..)
            .zip(self.0.lines())
            .filter(|(_, line)| !line.is_empty())
    }
}

/// A stream of text for a reader, with the name that errors use for it.
pub struct Source<'a> {
    name: String,
    reader: Box<dyn BufRead + 'a>,
    bytes: Vec<u8>,
    line: String,
    number: usize,
    bytes_read: u64,
    /// The last line ended with a carriage return, so a line feed that comes next belongs to it.
    after_return: bool,
    limit: Limit,
}

impl<'a> Source<'a> {
    /// Text from any stream of bytes, plain or gzipped. Errors call it `name`.
    ///
    /// It is UTF-8, or UTF-16 with a byte-order mark. Other bytes do no harm in a title or a
    /// comment.
    pub fn new(name: &str, bytes: impl Read + 'a) -> Self {
        const GZIP: u8 = 0x1F;
        let mut bytes = BufReader::with_capacity(1 << 16, bytes);
        let is_packed = bytes
            .fill_buf()
            .is_ok_and(|start| start.first() == Some(&GZIP));
        let bytes: Box<dyn Read + 'a> = if is_packed {
            Box::new(MultiGzDecoder::new(bytes))
        } else {
            Box::new(bytes)
        };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(UTF_8))
            .bom_override(true)
            .build(bytes);
        let reader = Box::new(BufReader::with_capacity(1 << 16, text));
        let bytes = Vec::new();
        let line = String::new();
        Self {
            name: name.to_owned(),
            reader,
            bytes,
            line,
            number: 0,
            bytes_read: 0,
            after_return: false,
            limit: Limit::default(),
        }
    }

    /// Text that is already in memory.
    pub fn text(text: &'a str) -> Self {
        Self::new("the text", text.as_bytes())
    }

    /// Reading fails once the limit is reached.
    #[must_use]
    pub fn within(self, limit: &Limit) -> Self {
        Self {
            limit: limit.clone(),
            ..self
        }
    }

    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The next line and its number. Fails once more than `most_bytes` have been read in all.
    #[doc(hidden)]
    pub fn next_line(&mut self, most_bytes: u64) -> Result<Option<(usize, &str)>, InputError> {
        self.number += 1;
        match self.read_line(most_bytes) {
            Ok(true) => Ok(Some((self.number, &self.line))),
            Ok(false) => Ok(None),
            Err(parse_error) => Err(parse_error.in_file(&self.name)),
        }
    }

    /// Returns the whole text. Fails if there is nothing but white space.
    #[doc(hidden)]
    pub fn whole(&mut self, most_bytes: u64) -> Result<Text, InputError> {
        let text = self.whole_or_empty(most_bytes)?;
        if text.0.trim().is_empty() {
            Err(self.empty())
        } else {
            Ok(text)
        }
    }

    #[doc(hidden)]
    pub fn whole_or_empty(&mut self, most_bytes: u64) -> Result<Text, InputError> {
        let mut text = String::new();
        while let Some((_, line)) = self.next_line(most_bytes)? {
            text.extend([line, "\n"]);
        }
        (self.bytes, self.line) = Default::default();
        Ok(Text(text))
    }

    /// Returns the limit, for a reader that needs a long time after it has read the text.
    pub(super) fn limit(&self) -> &Limit {
        &self.limit
    }

    #[doc(hidden)]
    pub fn empty(&self) -> InputError {
        ParseError::general("the file is empty; check the program that wrote it")
            .in_file(&self.name)
    }

    fn read_line(&mut self, most_bytes: u64) -> Result<bool, ParseError> {
        self.bytes.clear();
        loop {
            let available = self.reader.fill_buf().map_err(|error| unreadable(&error))?;
            if available.is_empty() && self.bytes.is_empty() {
                return Ok(false);
            }
            if std::mem::take(&mut self.after_return) && available.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            let end = available
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let ender = end.map(|end| available[end]);
            self.bytes
                .extend_from_slice(&available[..end.unwrap_or(available.len())]);
            let used = end.map_or(available.len(), |end| end + 1);
            self.reader.consume(used);
            let is_new_block = self.bytes_read >> 16 != (self.bytes_read + used as u64) >> 16;
            self.bytes_read += used as u64;
            if is_new_block && self.limit.is_reached() {
                return Err(ParseError::stopped());
            }
            if ender == Some(0) {
                return Err(ParseError::general(
                    "this is not a text file. Unpack an archive, save a spreadsheet as CSV, or \
                     save other files as UTF-8 text",
                ));
            }
            if self.bytes_read > most_bytes {
                return Err(ParseError::general(format!(
                    "the file is larger than the limit of {} MB; split it, or use a smaller board",
                    most_bytes >> 20
                )));
            }
            if self.bytes.len() > MAX_LINE_LENGTH {
                return Err(ParseError::at(
                    self.number,
                    format!(
                        "this line is longer than the limit of {} MB; split it",
                        MAX_LINE_LENGTH >> 20
                    ),
                ));
            }
            if ender.is_some() || used == 0 {
                self.after_return = ender == Some(b'\r');
                self.tidy_line();
                return Ok(true);
            }
        }
    }

    fn tidy_line(&mut self) {
        /// DOS programs end a file with this.
        const END_OF_FILE: u8 = 0x1A;
        self.bytes.pop_if(|byte| *byte == END_OF_FILE);
        self.line.clear();
        let text = std::str::from_utf8(&self.bytes).unwrap_or_default();
        if text.is_ascii() {
            return self.line.push_str(text);
        }
        self.line
            .extend(text.chars().filter_map(|character| match character {
                '\u{FEFF}' | '\u{200B}'..='\u{200F}' | '\u{FE0E}' | '\u{FE0F}' => None,
                '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
                '‘' | '’' => Some('\''),
                '“' | '”' => Some('"'),
                // The full-width forms of East Asian keyboards.
                '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0),
                other if other.is_whitespace() && !other.is_ascii() => Some(' '),
                other => Some(other),
            }));
    }
}

fn unreadable(error: &io::Error) -> ParseError {
    ParseError::general(format!(
        "the file cannot be read ({error}); check that it is complete and that you may read it"
    ))
}
