//! Counts that can be resumed, or split between machines. This module tracks which tasks exist, and
//! which are done.

pub mod outlook;
pub mod shard;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::problem::{Problem, short_digest};
use crate::search::split::{self, Split, Worker};
use crate::search::{About, Engine, Flow, Identity, Options, Run, lock};

/// Identifies how a count was split into tasks, so that parts of two different splits are never
/// mixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SplitId {
    pub engine: String,
    pub(crate) scheme: String,
    pub(crate) tasks: usize,
    pub(crate) fingerprint: String,
}

impl SplitId {
    pub fn of(split: &dyn Split) -> Self {
        let mut hasher = Sha256::new();
        split.fingerprint(&mut hasher);
        let engine = split.engine().name.to_owned();
        let scheme = split.scheme().to_owned();
        Self {
            engine,
            scheme,
            tasks: split.tasks(),
            fingerprint: short_digest(hasher),
        }
    }
}

impl std::fmt::Display for SplitId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} into {} tasks ({}, {})",
            self.engine, self.tasks, self.scheme, self.fingerprint
        )
    }
}

/// The tasks that are done, identified by their position in the order of work, and the sum of their
/// counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Every position of the share below this one is done.
    done_below: usize,
    /// Threads finish out of order, so a few later positions may also be done.
    done_above: BTreeSet<usize>,
    pub(crate) count: u64,
}

impl Progress {
    pub fn starting_at(position: usize) -> Self {
        Self {
            done_below: position,
            ..Self::default()
        }
    }

    fn finish(&mut self, position: usize, count: u64) {
        self.count = self.count.saturating_add(count);
        self.done_above.insert(position);
        while self.done_above.remove(&self.done_below) {
            self.done_below += 1;
        }
    }
}

/// Returns the engine's tasks for a problem that it supports, or `None` if it cannot split a count.
pub fn split(engine: &dyn Engine, problem: &Problem, options: &Options) -> Option<Box<dyn Split>> {
    let splitter = engine
        .about()
        .splitter
        .filter(|_| problem.rules().objective().is_none())?;
    match problem.contradiction() {
        Some(_) => Some(Box::new(NoTasks(engine.about()))),
        None => splitter(problem, options),
    }
}

/// An empty list of tasks, for a problem whose pre-placed queens already break a rule.
struct NoTasks(About);

impl Split for NoTasks {
    fn engine(&self) -> Identity {
        self.0.identity()
    }

    fn scheme(&self) -> &'static str {
        "none/1"
    }

    fn tasks(&self) -> usize {
        0
    }

    fn fingerprint(&self, _: &mut Sha256) {}

    fn worker<'a>(&'a self, _: &'a Run<'a>) -> Worker<'a> {
        Box::new(|_| Ok(0))
    }
}

/// Counts the positions of `share` that are not done yet, and keeps `progress` up to date.
pub fn count_share(
    split: &dyn Split,
    share: Range<usize>,
    progress: &Mutex<Progress>,
    run: &Run<'_>,
) -> Flow {
    let before = lock(progress).clone();
    let to_do = (before.done_below.max(share.start)..share.end)
        .filter(|position| !before.done_above.contains(position));
    split::resume(split, before.count, run);
    split::count_positions(split, run, to_do, &|position, count| {
        lock(progress).finish(position, count)
    })
}
