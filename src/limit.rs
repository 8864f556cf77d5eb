//! Time limits and interruption.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::search::run::Flow;
use crate::search::{Status, Stop};

/// When work has to end: on a signal, or at a moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limit {
    interrupted: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Limit {
    /// The flag that ends the work, for a signal handler to set.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupted)
    }

    pub(crate) fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    /// This limit, or `time` from now if that comes first.
    pub(crate) fn within(&self, time: Option<Duration>) -> Limit {
        let own = time.and_then(|time| Instant::now().checked_add(time));
        Limit { interrupted: self.flag(), deadline: own.into_iter().chain(self.deadline).min() }
    }

    /// Half of the time that is left, so that a later step gets its turn.
    pub(crate) fn first_half(&self) -> Limit {
        self.within(self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()) / 2))
    }

    /// `Interrupted` or `Timeout`, once the limit is reached.
    pub(crate) fn reached(&self) -> Option<Status> {
        if self.interrupted.load(Relaxed) {
            return Some(Status::Interrupted);
        }
        self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Status::Timeout)
    }

    pub(crate) fn check(&self) -> Flow {
        self.reached().map_or(Ok(()), |_| Err(Stop(())))
    }

    /// A writer that fails once the limit is reached, which stops whatever is writing.
    pub(crate) fn guard<W: Write>(&self, inner: W) -> Guarded<W> {
        Guarded { inner, limit: self.clone() }
    }
}

pub(crate) struct Guarded<W> {
    inner: W,
    limit: Limit,
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.limit.check().map_err(|_| io::Error::other("the work was stopped"))?;
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
