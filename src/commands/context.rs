//! What an interface gives to a command besides its request.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use super::supervisor::Runtime;
use crate::compare::{Environment, Record};
use crate::engines::Engines;
use crate::limit::Limit;
use crate::message::Wording;
use crate::search::LayerProgress;

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) engines: Engines,
    /// Cancels the work. A request brings its own time limit.
    pub(crate) limit: Limit,
    pub(crate) runtime: Runtime,
    pub(crate) wording: Wording,
    pub(crate) listener: Arc<dyn Listener>,
    /// The command line that a comparison records. It is empty in the other interfaces.
    pub(crate) command_line: Vec<OsString>,
    /// Starts worker processes. Without it, a comparison runs in this process.
    #[cfg(feature = "host")]
    pub(crate) workers: Option<crate::host::Workers>,
}

/// Passes on to the user what a command says while it works.
pub(crate) trait Listener: Send + Sync {
    fn remark(&self, kind: Remark, text: &str);

    fn progress(&self, progress: Progress<'_>);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// Something about the input is probably a mistake.
    Warning,
    /// Part of the input was skipped or interpreted.
    Note,
    /// Advice for a person at a terminal, such as that a flag has no effect.
    Tip,
}

pub(crate) enum Progress<'a> {
    /// What the command is doing now.
    Activity(&'a str),
    Search(&'a SearchProgress),
    /// The number of finished tasks of a count, and the number of all tasks.
    Tasks(usize, usize),
    /// A comparison starts, with this many rows.
    Comparison(&'a Environment, usize),
    RowStarts(&'a Record),
    /// The row has an answer, after a run that took this many seconds.
    RowSampled(&'a Record, f64),
    RowFinished(&'a Record),
    /// The work is over, and its answer is about to be shown.
    Done,
}

pub(crate) struct SearchProgress {
    pub(crate) engine: Option<&'static str>,
    pub(crate) found: u64,
    /// Under an objective: the best number of pieces so far, and the best that may still be
    /// possible.
    pub(crate) best: Option<(usize, usize)>,
    pub(crate) elapsed: Duration,
    /// For a count by layers.
    pub(crate) layers: Option<LayerProgress>,
    pub(crate) tasks_done: u64,
    /// The number of tasks, or 0 if the work is not split into tasks.
    pub(crate) tasks_to_do: u64,
}

impl Context {
    pub(crate) fn warn(&self, text: impl AsRef<str>) {
        self.listener.remark(Remark::Warning, text.as_ref());
    }

    pub(crate) fn note(&self, text: impl AsRef<str>) {
        self.listener.remark(Remark::Note, text.as_ref());
    }

    pub(crate) fn tip(&self, text: impl AsRef<str>) {
        self.listener.remark(Remark::Tip, text.as_ref());
    }

    pub(crate) fn progress(&self, progress: Progress<'_>) {
        self.listener.progress(progress);
    }

    /// The same context, in which the work also has to end after `time`.
    pub(crate) fn within(&self, time: impl Into<Option<Duration>>) -> Self {
        Self {
            limit: self.limit.within(time),
            ..self.clone()
        }
    }
}
