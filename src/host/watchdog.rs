//! Work that may not notice its limit: it waits for input, or is deep in a library.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::supervise::TICK;
use crate::limit::Limit;

/// Windows gives its main thread a sixteenth of this.
pub(crate) const STACK_BYTES: usize = 16 << 20;
/// Work that does notice its limit has this long to say what it found.
const GRACE: Duration = Duration::from_millis(300);

/// The result of `work`, unless that outlasts the limit. It is then left behind, for the end of the process.
pub(crate) fn within<T: Send + 'static>(
    limit: &Limit,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    unless_overdue(|| limit.is_reached(), GRACE, STACK_BYTES, work)
}

/// As [`within`], where the work is given up once `is_due` has held for the time of `grace`.
pub(crate) fn unless_overdue<T: Send + 'static>(
    mut is_due: impl FnMut() -> bool,
    grace: Duration,
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let ((orders, order), (results, result)) = (
        mpsc::channel::<Box<dyn FnOnce() -> T + Send>>(),
        mpsc::channel(),
    );
    let spawned = thread::Builder::new()
        .stack_size(stack_bytes)
        .spawn(move || order.recv().map(|work| results.send(work())).map(drop));
    let Ok(thread) = spawned else {
        return Some(work());
    };
    orders.send(Box::new(work)).ok()?;
    let mut due_since = None;
    loop {
        match result.recv_timeout(TICK) {
            Ok(done) => return Some(done),
            Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(thread.join().err()?),
            Err(RecvTimeoutError::Timeout)
                if is_due() && due_since.get_or_insert_with(Instant::now).elapsed() >= grace =>
            {
                return None;
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}
