//! The worker process: one engine on one problem, measured on request.
//!
//! The engine runs on a thread of its own. The main thread keeps the time limit, so that it holds even
//! inside a call that cannot be interrupted, and ends everything as soon as `compare` goes away.

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::protocol::{Job, REPLY_MARK, Request, Runner, Sample};
use super::{external, system};
use crate::engines::Engines;
use crate::problem::Problem;
use crate::search::threads::STACK_BYTES;
use crate::search::{Engine, Limit, Monitor, Options, Status, lock};

/// A shorter run is repeated until this much time has passed, and the mean is one sample.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(4);
/// How long an engine may take to notice that its time is up.
const GRACE: Duration = Duration::from_millis(100);

enum Event {
    Asked(Request),
    Measured(Box<Sample>),
    Dismissed,
}

/// Serves one job from standard input, until that closes or a run does not complete.
pub(crate) fn serve(engines: &Engines) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let job: Job = serde_json::from_str(&line)?;
    system::adopt_orphans();

    let (events, inbox) = mpsc::channel();
    let from_parent = events.clone();
    thread::Builder::new().spawn(move || {
        let requests = io::stdin().lock().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
        requests.map(Event::Asked).chain([Event::Dismissed]).try_for_each(|event| from_parent.send(event))
    })?;

    let problem = Problem::from_parts(job.problem.clone()).map_err(io::Error::other)?;
    let bench = Arc::new(Bench {
        job,
        problem,
        engines: engines.clone(),
        session: Limit::default(),
        current: Mutex::default(),
    });
    let (orders, order_book) = mpsc::channel();
    let at_bench = Arc::clone(&bench);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        order_book
            .iter()
            .try_for_each(|request| events.send(Event::Measured(Box::new(at_bench.measure(request)))))
    })?;

    let served = bench.answer_requests(&inbox, &orders);
    bench.session.cancel();
    // Holding the lock keeps the other thread from starting one more solver.
    std::mem::forget(lock(&external::STARTING));
    system::end_children();
    served
}

struct Bench {
    job: Job,
    problem: Problem,
    engines: Engines,
    session: Limit,
    /// The monitor of the run under way.
    current: Mutex<Arc<Monitor>>,
}

impl Bench {
    fn answer_requests(
        &self,
        inbox: &mpsc::Receiver<Event>,
        orders: &mpsc::Sender<Request>,
    ) -> io::Result<()> {
        while let Ok(Event::Asked(request)) = inbox.recv() {
            orders.send(request).map_err(io::Error::other)?;
            // Another solver is killed on time by the thread that runs it, which then reads its output.
            let is_solver = matches!(self.job.runner, Runner::Solver(_));
            let patience = if is_solver { Duration::MAX } else { self.job.timeout.saturating_add(GRACE) };
            let mut sample = match inbox.recv_timeout(patience) {
                Ok(Event::Measured(sample)) => *sample,
                Err(RecvTimeoutError::Timeout) => {
                    let outcome = lock(&self.current).outcome(Status::Timeout.into(), self.job.timeout);
                    Sample::of(outcome, &self.job.options(false))
                }
                _ => break,
            };
            sample.peak_bytes =
                if is_solver { system::children_peak_bytes() } else { system::own_peak_bytes() };
            writeln!(io::stdout(), "\n{REPLY_MARK}{}", serde_json::to_string(&sample)?)?;
        }
        Ok(())
    }

    fn measure(&self, request: Request) -> Sample {
        let options = self.job.options(request.stats);
        let measure = || match &self.job.runner {
            Runner::Solver(command) => {
                external::measure(command, &self.problem, &self.job, &options, &self.session)
            }
            Runner::Engine(name) => match self.engines.get(name) {
                Some(engine) => self.repeat(engine, &options),
                None => Sample::failure("the worker process does not know this engine"),
            },
        };
        panic::catch_unwind(AssertUnwindSafe(measure)).unwrap_or_else(|payload| {
            let message = payload
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(payload.downcast_ref::<&str>().copied());
            Sample::failure(format!("it panicked: {}", message.unwrap_or("no message")))
        })
    }

    fn repeat(&self, engine: &dyn Engine, options: &Options) -> Sample {
        let started = Instant::now();
        let (mut total, mut runs) = (self.run_once(engine, options), 1.0);
        while total.status == Status::Complete && started.elapsed() < SHORTEST_SAMPLE {
            let next = self.run_once(engine, options);
            if next.status != Status::Complete {
                return next;
            }
            if next.count != total.count {
                return total.discredited(super::schedule::UNSTEADY.to_owned());
            }
            total.seconds += next.seconds;
            total.encode_seconds =
                total.encode_seconds.zip(next.encode_seconds).map(|(sum, more)| sum + more);
            runs += 1.0;
        }
        Sample {
            seconds: total.seconds / runs,
            encode_seconds: total.encode_seconds.map(|sum| sum / runs),
            ..total
        }
    }

    fn run_once(&self, engine: &dyn Engine, options: &Options) -> Sample {
        let (monitor, limit) = (Arc::default(), self.session.within(self.job.timeout));
        *lock(&self.current) = Arc::clone(&monitor);
        let job = crate::search::Job::new(&self.problem).goal(self.job.goal).options(options).limit(&limit);
        let mut sample = Sample::of(job.supervised(&monitor).run(engine), options);
        if sample.status == Status::Unsupported {
            let advised = |reason: String| {
                crate::engines::auto::with_advice(&reason, &self.problem, self.job.goal, options)
            };
            sample.reason = sample.reason.map(advised);
        }
        sample
    }
}
