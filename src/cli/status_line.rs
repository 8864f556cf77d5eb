//! Progress on a terminal.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use itertools::Itertools;

use crate::compare::Record;
use crate::host::supervise::{Progress, TICK};
use crate::report::figures::grouped;

/// Work that is over sooner shows no progress at all.
const QUIET_START: Duration = Duration::from_millis(400);

/// One line on standard error, only if that is a terminal.
pub(super) struct StatusLine {
    bar: ProgressBar,
    started: Instant,
}

impl StatusLine {
    pub(super) fn new(is_wanted: bool) -> Self {
        let bar = if is_wanted && std::io::stderr().is_terminal() {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        if let Ok(style) = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}") {
            bar.set_style(style);
        }
        Self {
            bar,
            started: Instant::now(),
        }
    }

    pub(super) fn show(&self, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() && self.started.elapsed() > QUIET_START {
            self.bar.set_message(message());
            self.bar.tick();
        }
    }

    /// For work that cannot call [`Self::show`] often.
    pub(super) fn keep_showing(&self, message: String) {
        self.bar.set_message(message);
        self.bar.enable_steady_tick(4 * TICK);
    }

    pub(super) fn clear(&self) {
        self.bar.finish_and_clear();
    }

    /// Prints something without tearing the line.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.clear();
    }
}

pub(super) fn in_words(progress: &Progress) -> String {
    let &Progress {
        engine,
        found,
        tasks_done: done,
        tasks_to_do: to_do,
        ..
    } = progress;
    if let Some((pieces, bound)) = progress.best.filter(|(pieces, bound)| pieces != bound) {
        let cases = if to_do > 0 {
            format!(", {} cases left", grouped(to_do.saturating_sub(done)))
        } else {
            String::new()
        };
        return format!(
            "{}: the best so far has {pieces} pieces; {bound} is not yet refuted{cases}",
            engine.unwrap_or("starting")
        );
    }
    let tasks = match progress.time_left() {
        _ if to_do == 0 => String::new(),
        Some(left) => {
            format!(
                "{:.1}% done, about {} left, ",
                100.0 * done as f64 / to_do as f64,
                HumanDuration(left)
            )
        }
        None => format!("{done} of {} tasks done, ", grouped(to_do)),
    };
    format!(
        "{}: {tasks}{} found",
        engine.unwrap_or("starting"),
        grouped(found)
    )
}

/// If a run ended before its optimum was proved: the end of a sentence that says how far it got.
pub(super) fn unproved(record: &Record) -> Option<String> {
    let bound = record.bound.filter(|&bound| record.pieces != Some(bound))?;
    Some(match record.pieces.zip(record.best.as_ref()) {
        Some((pieces, squares)) => format!(
            "before the optimum was proved; the best placement found has {pieces} pieces, and {bound} is not yet refuted\n{}",
            squares.iter().join(" ")
        ),
        None => format!(
            "before any placement was found; the best number of pieces that is not yet refuted is {bound}"
        ),
    })
}
