//! A comparison that grows by a row at a time, as `FILE.partial` does.
//!
//! It is the JSON of any saved comparison, with a line for each row. A new row is written over the
//! closing line, with a new closing line behind it, so saving takes linear time.

use std::collections::HashMap;

use super::environment::Environment;
use super::record::{Agreement, ProblemKey, Record};
use crate::formats::json::SCHEMA;

const OPENING_ENDS: &str = "\"finished\":false,\"results\":[";

pub(crate) struct Journal {
    /// The start of the file, until the first row is written.
    opening: Option<String>,
    problems: HashMap<ProblemKey, Agreement>,
    agrees: bool,
    closing_length: usize,
}

impl Journal {
    /// The `earlier` environments are those of rows that a resumed sweep takes over.
    pub(crate) fn new(
        environment: &Environment,
        earlier: &[Environment],
    ) -> serde_json::Result<Self> {
        let opening = format!(
            "{{\"schema\":{SCHEMA},\"environment\":{},\"other_environments\":{},{OPENING_ENDS}\n",
            serde_json::to_string(environment)?,
            serde_json::to_string(earlier)?
        );
        Ok(Self {
            opening: Some(opening),
            problems: HashMap::new(),
            agrees: true,
            closing_length: 0,
        })
    }

    /// What to write for one more row, and how many bytes before the end it starts.
    pub(crate) fn add(&mut self, row: &Record) -> serde_json::Result<(String, usize)> {
        self.agrees &= self
            .problems
            .entry(row.problem_key())
            .or_default()
            .holds_with(row);
        let closing = format!("],\"agree\":{}}}\n", self.agrees);
        let text = format!(
            "{}{}\n{closing}",
            self.opening.take().as_deref().unwrap_or(","),
            serde_json::to_string(row)?
        );
        Ok((
            text,
            std::mem::replace(&mut self.closing_length, closing.len()),
        ))
    }
}

/// Closes a journal after its last complete row, in case a crash interrupted the next write.
pub(super) fn mend(text: &mut String) {
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines
        .next()
        .filter(|line| line.trim_end().ends_with(OPENING_ENDS))
    else {
        return;
    };
    let is_row = |line: &&str| {
        serde_json::from_str::<serde::de::IgnoredAny>(line.trim_start_matches(',')).is_ok()
    };
    let whole = opening.len() + lines.take_while(is_row).map(str::len).sum::<usize>();
    // Damage further up is an error, not a reason to drop the rows below it.
    if text[whole..].trim().lines().count() <= 1 {
        text.replace_range(whole.., "],\"agree\":true}");
    }
}
