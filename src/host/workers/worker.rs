//! The worker process, which measures one engine on one problem on request.
//!
//! The engine runs on its own thread. The main thread enforces the time limit, so the limit holds
//! even during a call that cannot be interrupted. The main thread also ends everything as soon as
//! `compare` exits.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::program::{self, ProcessUsage};
use super::protocol::{Greeting, REPLY_MARK, Work};
use super::submission::{self, MarkingJob};
use super::{child, encoder, solver, system};
use crate::compare::bench::Bench;
use crate::compare::row_spec::{RowSpec, Runner, SampleRequest};
use crate::compare::sample::Sample;
use crate::engines::Engines;
use crate::sat::Size;
use crate::search::threads::STACK_BYTES;
use crate::search::{Limit, lock};

/// How long an engine may take to notice that its time is up.
const GRACE: Duration = Duration::from_millis(100);

enum Event {
    Asked(SampleRequest),
    Measured(Box<Sample>),
    Dismissed,
}

/// Serves one row, or one submission, from standard input, until that closes.
pub(super) fn serve(engines: &Engines) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let Greeting { work, scratch } = serde_json::from_str(&line)?;
    system::adopt_orphans();
    match work {
        Work::Row(spec) => serve_row(*spec, engines, scratch),
        Work::Submission(order) => serve_submission(order, scratch),
    }
}

fn serve_submission(order: Box<MarkingJob>, scratch: PathBuf) -> io::Result<()> {
    std::env::set_current_dir(&scratch)?;
    let mark = move || reply(&submission::mark(&order, &scratch));
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || std::process::exit(i32::from(mark().is_err())))?;
    let dismissed = io::copy(&mut io::stdin(), &mut io::sink());
    end_children();
    dismissed.map(drop)
}

fn end_children() {
    // Holding the lock keeps the other thread from starting one more program.
    std::mem::forget(lock(&child::STARTING));
    system::end_children();
}

fn serve_row(spec: RowSpec, engines: &Engines, scratch: PathBuf) -> io::Result<()> {
    let ((events, inbox), limit) = (mpsc::channel(), Limit::default());
    let from_parent = events.clone();
    let until_dismissed = limit.clone();
    thread::Builder::new().spawn(move || {
        let requests = io::stdin()
            .lock()
            .lines()
            .map_while(|line| serde_json::from_str(&line.ok()?).ok());
        let _ = requests
            .map(Event::Asked)
            .try_for_each(|event| from_parent.send(event));
        // This ends an encoder, which the main thread itself waits for.
        let sent = from_parent.send(Event::Dismissed);
        until_dismissed.cancel();
        sent
    })?;

    // Until the first request another row is being timed, so nothing is prepared before it.
    let Ok(Event::Asked(first)) = inbox.recv() else {
        return Ok(());
    };
    let (bench, encoding) = match prepare(spec, engines, &limit, &scratch) {
        Ok((bench, encoding)) => (Arc::new(bench.supervised()), encoding),
        Err(sample) => return reply(&sample),
    };
    let (orders, order_book) = mpsc::channel();
    let at_bench = Arc::clone(&bench);
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            order_book.iter().try_for_each(|request| {
                events.send(Event::Measured(Box::new(measure(
                    &at_bench, request, &scratch,
                ))))
            })
        })?;

    let later = inbox.iter().map_while(|event| {
        if let Event::Asked(request) = event {
            Some(request)
        } else {
            None
        }
    });
    let mut samples = std::iter::once(first)
        .chain(later)
        .map_while(|request| take_sample(&bench, request, &orders, &inbox));
    let served =
        samples.try_for_each(|sample| reply(&with_encoder(sample, encoding.as_ref(), &bench)));
    bench.limit.cancel();
    end_children();
    served
}

/// Returns the bench, and the time that an encoder took to make its formula.
fn prepare(
    spec: RowSpec,
    engines: &Engines,
    limit: &Limit,
    scratch: &Path,
) -> Result<(Bench, Option<ProcessUsage>), Box<Sample>> {
    let mut bench = Bench::new(spec, engines, limit)
        .map_err(|reason| Sample::failure(format!("in the worker process, {reason}")))?;
    let Some(name) = bench.spec.encoder.clone() else {
        return Ok((bench, None));
    };
    let spent = encoder::prepare(&name, &mut bench, scratch)?;
    Ok((bench, Some(spent)))
}

fn measure(bench: &Bench, request: SampleRequest, scratch: &Path) -> Sample {
    let sample = match &bench.spec.runner {
        Runner::Engine(_) => Ok(bench.measure(request)),
        Runner::Solver(command) => command
            .parse()
            .map(|command| solver::measure(&command, bench, request, scratch)),
        Runner::Program(command) => command
            .parse()
            .map(|command| program::measure(&command, bench, scratch)),
    };
    sample.unwrap_or_else(Sample::failure)
}

/// Takes one sample. Returns `None` if the comparison has ended.
fn take_sample(
    bench: &Bench,
    request: SampleRequest,
    orders: &mpsc::Sender<SampleRequest>,
    inbox: &mpsc::Receiver<Event>,
) -> Option<Sample> {
    let cpu_before = system::cpu_time(false);
    let started = Instant::now();
    let is_ours = bench.spec.runner.is_ours();
    orders.send(request).ok()?;
    // Another program is killed on time by the thread that runs it, which then reads its output.
    let patience = if is_ours {
        bench.spec.timeout.saturating_add(GRACE)
    } else {
        Duration::MAX
    };
    let sample = match inbox.recv_timeout(patience) {
        Ok(Event::Measured(sample)) => *sample,
        Err(RecvTimeoutError::Timeout) => bench.timed_out(),
        _ => return None,
    };
    if !is_ours {
        return Some(Sample {
            peak_bytes: system::children_peak_bytes(),
            ..sample
        });
    }
    // A sample may be the mean of many runs, so the load is measured over all of them.
    let load = system::cpu_time(false)
        .zip(cpu_before)
        .map(|(after, before)| {
            after
                .saturating_sub(before)
                .div_duration_f64(started.elapsed())
        });
    Some(Sample {
        peak_bytes: system::own_peak_bytes(),
        cpu_seconds: load.map(|load| load * sample.seconds),
        ..sample
    })
}

/// An encoder runs only once, but its time counts in every sample, like the time of our own
/// encodings.
fn with_encoder(mut sample: Sample, spent: Option<&ProcessUsage>, bench: &Bench) -> Sample {
    let Some((spent, formula)) = spent.zip(bench.options.foreign_formula.as_ref()) else {
        return sample;
    };
    let seconds = spent.time.as_secs_f64();
    let board = formula.board_variables().len();
    sample.seconds += seconds;
    sample.encode_seconds = sample.encode_seconds.map(|own| own + seconds);
    sample.cpu_seconds = sample
        .cpu_seconds
        .zip(spent.cpu_time)
        .map(|(own, more)| own + more.as_secs_f64());
    sample.formula = Some((
        board,
        Size {
            auxiliaries: formula.variables() - board as u64,
            ..formula.size()
        },
    ));
    sample
}

fn reply(answer: &impl serde::Serialize) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "\n{REPLY_MARK}{}",
        serde_json::to_string(answer)?
    )
}
