//! The numbers of a file, in runs. A run is the numbers of one line, or of one pair of brackets.

use std::ops::Range;

use crate::formats::text::ParseError;
use crate::message::Message;

/// Later captions are not remembered, so that a file of mostly words takes little memory.
const MAX_CAPTIONS: usize = 100_000;

/// How a run is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::formats::placement) enum Style {
    /// Bare numbers, such as `2 4 1 3`.
    Numbers,
    /// A row and a column for each queen, such as `(1,2)`.
    Pairs,
    /// The label of a row and then its column, such as `Q1=2`.
    Labelled,
    /// Pairs that are known to count from 1, such as the chess square `b4`.
    Squares,
}

/// What separates a run from the one before it, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::formats::placement) enum Break {
    None,
    Line,
    Blank,
    /// A caption, a label or a bracket. No placement continues past it.
    Hard,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::formats::placement) struct Run {
    /// The position of its first value. It ends where the next run starts.
    pub(in crate::formats::placement) start: u32,
    pub(in crate::formats::placement) line: u32,
    pub(in crate::formats::placement) style: Style,
    pub(in crate::formats::placement) before: Break,
}

#[derive(Default)]
pub(in crate::formats::placement) struct Data {
    pub(in crate::formats::placement) values: Vec<u32>,
    pub(in crate::formats::placement) runs: Vec<Run>,
    /// Whether signs were skipped after a number that is alone on its line, as in `2  #`.
    pub(in crate::formats::placement) has_marks: bool,
    /// At most one for each position, in order.
    captions: Vec<Caption>,
}

/// A line of words that was skipped.
pub(super) struct Caption {
    /// The position of the value that follows it.
    pub(super) position: usize,
    pub(super) could_be_a_queen: bool,
    /// The error to report if the line turns out to be a part of a placement.
    pub(super) parse_error: ParseError,
}

impl Data {
    /// Remembers a line of words after the values so far. Of several in a row, it keeps the most
    /// likely to be data.
    pub(in crate::formats::placement) fn note_caption(
        &mut self,
        could_be_a_queen: bool,
        parse_error: impl FnOnce() -> ParseError,
    ) {
        let position = self.values.len();
        if let Some(earlier) = self
            .captions
            .last()
            .filter(|last| last.position == position)
        {
            let is_likelier = position == 0 || could_be_a_queen && !earlier.could_be_a_queen;
            if !is_likelier {
                return;
            }
            self.captions.pop();
        }
        if self.captions.len() < MAX_CAPTIONS {
            self.captions.push(Caption {
                position,
                could_be_a_queen,
                parse_error: parse_error(),
            });
        }
    }

    pub(super) fn caption_before(&self, position: usize) -> Option<&Caption> {
        let found = self
            .captions
            .binary_search_by_key(&position, |caption| caption.position);
        found.ok().map(|index| &self.captions[index])
    }

    /// The positions of the values of these runs.
    pub(super) fn span(&self, runs: Range<usize>) -> Range<usize> {
        let start = |run: usize| {
            self.runs
                .get(run)
                .map_or(self.values.len(), |run| run.start as usize)
        };
        start(runs.start)..start(runs.end)
    }

    /// The number of values in a run.
    pub(super) fn length(&self, run: usize) -> usize {
        self.span(run..run + 1).len()
    }

    pub(super) fn first_value(&self, run: usize) -> usize {
        self.values[self.runs[run].start as usize] as usize
    }

    /// An error on the line of this run.
    pub(super) fn parse_error(&self, run: usize, message: impl Into<Message>) -> ParseError {
        ParseError::at(self.runs[run].line as usize, message)
    }
}
