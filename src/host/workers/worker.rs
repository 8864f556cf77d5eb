//! The worker process: one engine on one problem, measured on request.
//!
//! The engine runs on a thread of its own. The main thread keeps the time limit, so that it holds even
//! inside a call that cannot be interrupted, and ends everything as soon as `compare` goes away.

use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::protocol::{Greeting, REPLY_MARK};
use super::{external, system};
use crate::compare::bench::Bench;
use crate::compare::brief::{Request, Runner};
use crate::compare::sample::Sample;
use crate::engines::Engines;
use crate::search::threads::STACK_BYTES;
use crate::search::{Limit, lock};

/// How long an engine may take to notice that its time is up.
const GRACE: Duration = Duration::from_millis(100);

enum Event {
    Asked(Request),
    Measured(Box<Sample>),
    Dismissed,
}

/// Serves one row from standard input, until that closes.
pub(super) fn serve(engines: &Engines) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let Greeting { brief, scratch } = serde_json::from_str(&line)?;
    system::adopt_orphans();

    let (events, inbox) = mpsc::channel();
    let from_parent = events.clone();
    thread::Builder::new().spawn(move || {
        let requests = io::stdin().lock().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
        requests.map(Event::Asked).chain([Event::Dismissed]).try_for_each(|event| from_parent.send(event))
    })?;

    let bench = match Bench::new(brief, engines, &Limit::default()) {
        Ok(bench) => Arc::new(bench.supervised()),
        Err(reason) => {
            return inbox
                .recv()
                .map_or(Ok(()), |_| reply(&Sample::failure(format!("in the worker process {reason}"))));
        }
    };
    let (orders, order_book) = mpsc::channel();
    let at_bench = Arc::clone(&bench);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let measure = |request| match &at_bench.brief.runner {
            Runner::Solver(command) => external::measure(command, &at_bench, &scratch),
            Runner::Engine(_) => at_bench.measure(request),
        };
        order_book.iter().try_for_each(|request| events.send(Event::Measured(Box::new(measure(request)))))
    })?;

    let served = answer_requests(&bench, &inbox, &orders);
    bench.limit.cancel();
    // Holding the lock keeps the other thread from starting one more solver.
    std::mem::forget(lock(&external::STARTING));
    system::end_children();
    served
}

fn answer_requests(
    bench: &Bench,
    inbox: &mpsc::Receiver<Event>,
    orders: &mpsc::Sender<Request>,
) -> io::Result<()> {
    while let Ok(Event::Asked(request)) = inbox.recv() {
        orders.send(request).map_err(io::Error::other)?;
        // Another solver is killed on time by the thread that runs it, which then reads its output.
        let is_solver = matches!(bench.brief.runner, Runner::Solver(_));
        let patience = if is_solver { Duration::MAX } else { bench.brief.timeout.saturating_add(GRACE) };
        let mut sample = match inbox.recv_timeout(patience) {
            Ok(Event::Measured(sample)) => *sample,
            Err(RecvTimeoutError::Timeout) => bench.timed_out(),
            _ => break,
        };
        sample.peak_bytes = if is_solver { system::children_peak_bytes() } else { system::own_peak_bytes() };
        reply(&sample)?;
    }
    Ok(())
}

fn reply(sample: &Sample) -> io::Result<()> {
    writeln!(io::stdout(), "\n{REPLY_MARK}{}", serde_json::to_string(sample)?)
}
