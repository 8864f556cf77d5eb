//! Time limits and cancellation.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

/// The signal that the search must end now. Pass it on with `?`.
#[derive(Debug)]
pub struct Stop(#[doc(hidden)] pub ());

pub type Flow = Result<(), Stop>;

/// Says when work must end: at a deadline, or when it is cancelled. The default has no deadline.
///
/// Cancelling a limit also cancels its clones and the limits that [`Limit::within`] made from it.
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

    /// Cancels the work. Any thread may call this.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Returns a limit that is reached after `time` from now, or when this limit is reached,
    /// whichever comes first.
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

    /// Returns a limit of half the remaining time, which leaves time for a later step.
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

    /// Wraps a writer so that it fails once the limit is reached. That stops the code that writes
    /// to it.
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
