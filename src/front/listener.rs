//! Collects a command's warnings for its reply, and reports its progress to a page.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::commands::supervisor::Runtime;
use crate::commands::{Context, Listener, Progress, Remark};
use crate::compare::Record;
use crate::compare::record::RowKey;
use crate::engines::Engines;
use crate::limit::Limit;
use crate::message::Wording;
use crate::search::lock;

#[derive(Default)]
pub(super) struct ReplyListener {
    /// Sends JSON to the page, if there is one.
    page: Option<fn(&str)>,
    warnings: Mutex<Vec<String>>,
    comparison: Mutex<RunningComparison>,
}

#[derive(Default)]
struct RunningComparison {
    /// The position of each row that the page has been sent.
    positions: HashMap<RowKey, usize>,
    finished: usize,
    total: usize,
}

impl RunningComparison {
    /// A page can stop a comparison only by ending its worker, so it is sent each row after every
    /// run. The row is sent as text, because JavaScript would round a long count.
    fn row(&mut self, row: &Record) -> Value {
        let next = self.positions.len();
        let position = *self.positions.entry(row.key()).or_insert(next);
        json!({ "position": position, "row": serde_json::to_string(row).ok() })
    }
}

impl ReplyListener {
    pub(super) fn for_page(page: fn(&str)) -> Self {
        Self {
            page: Some(page),
            ..Self::default()
        }
    }

    /// A context that has this as its listener.
    pub(super) fn context(self: &Arc<Self>, runtime: Runtime, wording: Wording) -> Context {
        Context {
            engines: Engines::default(),
            limit: Limit::default(),
            runtime,
            wording,
            listener: self.clone(),
            command_line: Vec::new(),
            #[cfg(feature = "host")]
            workers: None,
        }
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// Returns the message for the page about this progress, if there is one.
    fn describe(&self, progress: Progress<'_>) -> Option<Value> {
        let mut comparison = lock(&self.comparison);
        match progress {
            Progress::Activity(words) => Some(json!({ "words": words })),
            Progress::Tasks(done, total) => {
                (done % total.div_ceil(100) == 0).then(|| json!({ "done": done, "total": total }))
            }
            Progress::Comparison(environment, total) => {
                comparison.total = total;
                Some(json!({ "environment": environment }))
            }
            Progress::RowStarts(row) => {
                let words = format!("{} on {}", row.engine, row.subject.name());
                Some(
                    json!({ "words": words, "done": comparison.finished, "total": comparison.total }),
                )
            }
            // Until the row has a timed run, show the time of its warm-up run.
            Progress::RowSampled(row, seconds) => Some(comparison.row(&Record {
                seconds: row.seconds.or(Some(seconds)),
                ..row.clone()
            })),
            Progress::RowFinished(row) => {
                comparison.finished += 1;
                Some(comparison.row(row))
            }
            Progress::Search(_) | Progress::Done => None,
        }
    }
}

impl Listener for ReplyListener {
    fn remark(&self, kind: Remark, text: &str) {
        if kind != Remark::Tip {
            lock(&self.warnings).push(text.to_owned());
        }
    }

    fn progress(&self, progress: Progress<'_>) {
        if let Some(page) = self.page
            && let Some(news) = self.describe(progress)
        {
            page(&news.to_string());
        }
    }
}
