//! Collects a command's warnings for its reply, and tells a page how the work goes.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::commands::supervisor::Runtime;
use crate::commands::{Context, Listener, Progress, Remark};
use crate::compare::{Comparison, Environment, Record};
use crate::engines::Engines;
use crate::limit::Limit;
use crate::message::Wording;
use crate::report::Format;
use crate::search::lock;

#[derive(Default)]
pub(super) struct News {
    /// Sends JSON to the page, if there is one.
    page: Option<fn(&str)>,
    warnings: Mutex<Vec<String>>,
    /// A page can stop a comparison only by ending its worker, so it is sent the rows so far.
    comparison: Mutex<Option<RunningComparison>>,
}

struct RunningComparison {
    environment: Environment,
    rows: Vec<Record>,
    total: usize,
}

impl News {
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

    /// What the page should hear of this progress, if anything.
    fn describe(&self, progress: Progress<'_>) -> Option<Value> {
        let mut comparison = lock(&self.comparison);
        match progress {
            Progress::Activity(words) => Some(json!({ "words": words })),
            Progress::Tasks(done, total) => {
                (done % total.div_ceil(100) == 0).then(|| json!({ "done": done, "total": total }))
            }
            Progress::Comparison(environment, total) => {
                *comparison = Some(RunningComparison {
                    environment: environment.clone(),
                    rows: Vec::new(),
                    total,
                });
                None
            }
            Progress::RowStarts(row) => {
                let RunningComparison { rows, total, .. } = comparison.as_ref()?;
                let words = format!("{} on {}", row.engine, row.subject.name());
                Some(json!({ "words": words, "done": rows.len(), "total": total }))
            }
            Progress::RowFinished(row) => {
                let RunningComparison {
                    environment, rows, ..
                } = comparison.as_mut()?;
                rows.push(row.clone());
                let so_far = Comparison::new(environment.clone(), rows.clone(), false);
                Some(json!({ "so_far": so_far.render(Format::Json).ok() }))
            }
            Progress::Search(_) | Progress::Done => None,
        }
    }
}

impl Listener for News {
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
