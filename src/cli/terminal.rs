//! Shows a command's remarks and its progress on standard error while it works.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::output::say;
use crate::commands::supervisor::TICK;
use crate::commands::{Listener, Progress, Remark, SearchProgress};
use crate::report::figures::grouped;
use crate::words::printable;

/// A search that finishes within this time shows no progress.
const QUIET_START: Duration = Duration::from_millis(400);
/// The remaining time is estimated only after this many tasks are finished.
const MIN_TASKS_FOR_ESTIMATE: u64 = 20;

pub(super) struct Terminal {
    /// The bar is hidden unless standard error is a terminal.
    bar: ProgressBar,
    started: Instant,
}

impl Terminal {
    pub(super) fn new(shows_progress: bool) -> Self {
        let bar = if shows_progress && std::io::stderr().is_terminal() {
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

    /// Prints something without garbling the progress line.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn keep_showing(&self, message: &str) {
        self.bar.set_message(printable(message));
        self.bar.enable_steady_tick(4 * TICK);
    }
}

impl Listener for Terminal {
    fn remark(&self, kind: Remark, text: &str) {
        self.aside(|| {
            say(
                if kind == Remark::Warning {
                    "warning"
                } else {
                    "note"
                },
                text,
            )
        });
    }

    fn progress(&self, progress: Progress<'_>) {
        match progress {
            _ if self.bar.is_hidden() => {}
            Progress::Activity(activity) => self.keep_showing(activity),
            Progress::RowStarts(row) => {
                self.keep_showing(&format!("{} on {}", row.engine, row.subject.problem))
            }
            Progress::Search(search) if self.started.elapsed() > QUIET_START => {
                self.bar.set_message(describe(search));
                self.bar.tick();
            }
            Progress::Done => self.bar.finish_and_clear(),
            _ => {}
        }
    }
}

fn describe(search: &SearchProgress) -> String {
    let engine = search.engine.unwrap_or("starting");
    let done = search.tasks_done;
    let total = search.tasks_to_do;
    let left = total.saturating_sub(done);
    if let Some(layers) = search.layers {
        return format!(
            "{} of {} squares decided, {} states in the widest layer",
            layers.decided,
            layers.squares,
            grouped(layers.widest)
        );
    }
    if let Some((pieces, bound)) = search.best.filter(|(pieces, bound)| pieces != bound) {
        let cases = if total > 0 {
            format!(", {} cases left", grouped(left))
        } else {
            String::new()
        };
        return format!(
            "{engine}: the best placement so far has {pieces} pieces; one with {bound} may still \
             exist{cases}"
        );
    }
    // Tasks are done in an order that samples them evenly, so the pace so far predicts the rest.
    let time_left =
        Duration::try_from_secs_f64(search.elapsed.as_secs_f64() * left as f64 / done as f64);
    let tasks = match time_left {
        _ if total == 0 => String::new(),
        Ok(time) if done >= MIN_TASKS_FOR_ESTIMATE => {
            format!(
                "{:.1}% done, about {} left, ",
                100.0 * done as f64 / total as f64,
                HumanDuration(time)
            )
        }
        _ => format!("{done} of {} tasks done, ", grouped(total)),
    };
    format!("{engine}: {tasks}{} found", grouped(search.found))
}
