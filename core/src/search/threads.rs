//! The threads of a run.

use std::sync::Mutex;

use super::monitor::lock;
use super::run::Run;
use crate::limit::{Flow, Stop};

/// Room for the deepest recursion of any engine.
pub const STACK_BYTES: usize = 64 << 20;

/// Runs a recursion that may reach this depth. If the current stack might be too small, it runs on
/// a new thread.
pub(crate) fn with_stack(depth: usize, run: &Run<'_>, work: impl FnOnce() -> Flow + Send) -> Flow {
    const BYTES_FOR_A_CALL: usize = 512;
    let bytes = depth.saturating_mul(BYTES_FOR_A_CALL);
    if bytes < 1 << 19 || cfg!(target_family = "wasm") {
        return work();
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(bytes.saturating_add(1 << 20));
        let thread = builder.spawn_scoped(scope, work).map_err(|error| {
            run.fail(format!(
                "cannot allocate a stack of {} MB ({error}); use --engine cdcl",
                bytes >> 20
            ))
        })?;
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub(crate) fn thread_pool(threads: usize, run: &Run<'_>) -> Result<rayon::ThreadPool, Stop> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build();
    pool.map_err(|error| {
        run.fail(format!(
            "cannot start {threads} threads ({error}); lower --threads"
        ))
    })
}

/// Runs `work` on each of the run's threads, with a function that hands out the next of `items`.
pub(crate) fn share_out<T>(
    run: &Run<'_>,
    items: impl Iterator<Item = T> + Send,
    most_items: usize,
    work: impl Fn(&dyn Fn() -> Option<T>) -> Flow + Sync,
) -> Flow {
    let items = Mutex::new(items);
    let next = || lock(&items).next();
    match run.options.threads.get().min(most_items) {
        0 | 1 => work(&next),
        threads => thread_pool(threads, run)?
            .broadcast(|_| work(&next))
            .into_iter()
            .collect(),
    }
}
