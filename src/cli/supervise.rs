//! Watches over long work: signals, a time limit that always holds, and progress on a terminal.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::exit::Failure;
use crate::report::figures::grouped;
use crate::search::threads::STACK_BYTES;
use crate::search::{Limit, Monitor, Outcome, Status};

const TICK: Duration = Duration::from_millis(50);
/// Work that is over sooner shows no progress at all.
const QUIET_START: Duration = Duration::from_millis(400);

/// A limit that Ctrl-C and SIGTERM reach. Call this once the input is read, since from here on
/// the signals no longer end the process by themselves.
pub(super) fn listen_for_signals() -> Limit {
    let limit = Limit::default();
    for signal in [SIGINT, SIGTERM] {
        // If this fails, the signal keeps its usual effect.
        let _ = signal_hook::flag::register(signal, limit.flag());
    }
    // A file that outgrows its quota is then an error of the write, not the end of the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    limit
}

/// One line on standard error, only if that is a terminal.
pub(super) struct StatusLine {
    bar: ProgressBar,
    started: Instant,
}

impl StatusLine {
    pub(super) fn new(is_wanted: bool) -> Self {
        let bar = if is_wanted && std::io::stderr().is_terminal() {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        if let Ok(style) = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}") {
            bar.set_style(style);
        }
        Self { bar, started: Instant::now() }
    }

    pub(super) fn show(&self, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() && self.started.elapsed() > QUIET_START {
            self.bar.set_message(message());
            self.bar.tick();
        }
    }

    /// For work that cannot call [`Self::show`] often.
    pub(super) fn keep_showing(&self, message: String) {
        self.bar.set_message(message);
        self.bar.enable_steady_tick(4 * TICK);
    }

    /// Prints something without tearing the line.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Runs `work` on a thread of its own, and calls `tick` many times a second.
///
/// If the limit is reached and the work does not end, as inside a call of varisat, it is left behind
/// for the end of the process, and the outcome is read from the monitor.
pub(super) fn supervise(
    limit: &Limit,
    status_line: StatusLine,
    work: impl FnOnce(&Monitor, &Limit) -> Outcome + Send + 'static,
    mut tick: impl FnMut() -> Result<(), Failure>,
) -> Result<Outcome, Failure> {
    let (sender, receiver) = mpsc::channel();
    let monitor = Arc::<Monitor>::default();
    let (started, watched, own_limit) = (Instant::now(), Arc::clone(&monitor), limit.clone());
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(work(&watched, &own_limit)).is_ok());
    worker.map_err(|error| Failure::usage(format!("cannot start a thread: {error}")))?;
    loop {
        let overdue = Status::at(limit);
        match (receiver.recv_timeout(TICK), overdue) {
            (Ok(ended), _) => return Ok(ended),
            (Err(RecvTimeoutError::Disconnected), _) => return Err(Failure::usage("the engine crashed")),
            (Err(_), Some(status)) => return Ok(monitor.outcome(status.into(), started.elapsed())),
            (Err(_), None) => tick()?,
        }
        status_line.show(|| progress(&monitor, started.elapsed()));
    }
}

/// Tasks are done in an order that samples them evenly, so the pace so far is a fair guide.
fn progress(monitor: &Monitor, elapsed: Duration) -> String {
    const ENOUGH_FOR_AN_ESTIMATE: u64 = 20;
    let so_far = monitor.outcome(Status::Interrupted.into(), elapsed);
    let engine = so_far.engine().unwrap_or("starting");
    let found = grouped(so_far.lower_bound());
    let (done, to_do) = monitor.tasks();
    let left =
        Duration::try_from_secs_f64(elapsed.as_secs_f64() * to_do.saturating_sub(done) as f64 / done as f64);
    let tasks = match left {
        _ if to_do == 0 => String::new(),
        Ok(left) if done >= ENOUGH_FOR_AN_ESTIMATE => {
            format!("{:.1}% done, about {} left, ", 100.0 * done as f64 / to_do as f64, HumanDuration(left))
        }
        _ => format!("{done} of {} tasks done, ", grouped(to_do)),
    };
    format!("{engine}: {tasks}{found} found")
}
