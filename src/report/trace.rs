//! Traces as text, as JSON and as a page.

use std::fmt::{self, Write};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::error::RenderError;
use super::pages;
use crate::analysis::trace::{Event, MAX_EVENTS, Trace, Traces};
use crate::problem::Square;
use crate::search::{Counters, Family};

impl Traces {
    /// One HTML file that plays the searches side by side, and works offline.
    pub fn page(&self) -> Result<String, RenderError> {
        let size = self.problem.size();
        let name = if self.name == size.to_string() {
            size.label()
        } else {
            self.name.clone()
        };
        pages::trace(&name, &self.problem, &self.runs)
    }
}

impl fmt::Display for Traces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.runs.iter().map(as_text).format("\n").fmt(f)
    }
}

/// Steps are indented by the number of queens on the board, so that the text shows the tree.
fn as_text(trace: &Trace) -> String {
    let mut text = format!("{}: {}\n", trace.engine, trace.summary);
    let is_tree = trace.family != Family::Local;
    for (number, event) in (1..).zip(&trace.events) {
        let depth = if is_tree {
            event
                .depth
                .saturating_sub(usize::from(["place", "decide"].contains(&event.kind)))
        } else {
            0
        };
        let _ = writeln!(text, "{number:>6}  {}{}", "  ".repeat(depth), event.text);
    }
    let _ = writeln!(text, "{}", trace.ending);
    if trace.counters != Counters::default() {
        let _ = writeln!(text, "In total: {}.", trace.counters);
    }
    text
}

#[derive(Serialize)]
struct Document<'a> {
    problem: &'a str,
    n: usize,
    width: usize,
    walls: &'a [Square],
    truncated: bool,
    limit: usize,
    engines: &'a [Trace],
    events: Vec<&'a Event>,
}

impl Serialize for Traces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let n = self.problem.n();
        let truncated = self.is_truncated();
        let events = self.runs.iter().flat_map(|trace| &trace.events).collect();
        Document {
            problem: &self.name,
            n,
            width: self.problem.width(),
            walls: self.problem.walls(),
            truncated,
            limit: MAX_EVENTS,
            engines: &self.runs,
            events,
        }
        .serialize(serializer)
    }
}
