//! Time limits and cancellation.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

/// The search is to end now. Pass it up with `?`.
#[derive(Debug)]
pub struct Stop(#[doc(hidden)] pub ());

pub type Flow = Result<(), Stop>;

/// When work has to end: at a moment, or once it is cancelled. The default has no moment.
///
/// Clones, and the limits that [`Limit::within`] makes, are all cancelled together.
#[derive(Clone, Debug, Default)]
pub struct Limit {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Limit {
    /// The flag that cancels the work, for a signal handler to set.
    #[doc(hidden)]
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    /// Ends the work. Any thread may call it.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// This limit, or `time` from now if that comes first.
    #[must_use]
    pub fn within(&self, time: impl Into<Option<Duration>>) -> Limit {
        let own = time
            .into()
            .and_then(|time| Instant::now().checked_add(time));
        Limit {
            cancelled: self.flag(),
            deadline: own.into_iter().chain(self.deadline).min(),
        }
    }

    /// Half of the time that is left, so that a later step gets its turn.
    #[doc(hidden)]
    pub fn first_half(&self) -> Limit {
        self.within(self.time_left().map(|left| left / 2))
    }

    #[doc(hidden)]
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the work was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Whether the work was cancelled, or its time is up.
    pub fn is_reached(&self) -> bool {
        self.is_cancelled()
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }

    #[doc(hidden)]
    pub fn check(&self) -> Flow {
        if self.is_reached() {
            Err(Stop(()))
        } else {
            Ok(())
        }
    }

    /// A writer that fails once the limit is reached, which stops whatever is writing.
    #[doc(hidden)]
    pub fn guard<W: Write>(&self, inner: W) -> Guarded<W> {
        Guarded {
            inner,
            limit: self.clone(),
        }
    }
}

pub struct Guarded<W> {
    inner: W,
    limit: Limit,
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.limit
            .check()
            .map_err(|_| io::Error::other("the work was stopped"))?;
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
