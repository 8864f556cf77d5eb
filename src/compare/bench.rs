//! Times one engine on one problem.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::row_spec::{RowSpec, Runner, SampleRequest};
use super::sample::{Sample, UNSTEADY};
use super::schedule::{Executor, Session};
use crate::engines::Engines;
use crate::engines::auto::with_advice;
use crate::problem::Problem;
use crate::search::{Engine, Job, Limit, Monitor, Options, Status, lock};

/// A shorter run is repeated until this much time has passed, and the mean is one sample. The clock
/// of a browser may tick only once a millisecond.
const MIN_SAMPLE: Duration =
    Duration::from_millis(if cfg!(target_family = "wasm") { 20 } else { 4 });
const MIN_WARM_UP: Duration = Duration::from_millis(1);

pub(crate) struct Bench {
    pub(crate) spec: RowSpec,
    pub(crate) problem: Problem,
    pub(crate) options: Options,
    pub(crate) limit: Limit,
    engines: Engines,
    /// The monitor of the current run, if another thread enforces the time limit.
    watched: Option<Mutex<Arc<Monitor>>>,
}

impl Bench {
    pub(crate) fn new(spec: RowSpec, engines: &Engines, limit: &Limit) -> Result<Self, String> {
        let problem =
            Problem::from_parts(spec.problem.clone()).map_err(|error| error.to_string())?;
        let options = spec.options(engines).map_err(|error| error.to_string())?;
        Ok(Self {
            spec,
            problem,
            options,
            limit: limit.clone(),
            engines: engines.clone(),
            watched: None,
        })
    }

    /// Lets the caller enforce the time limit. If a run exceeds it, the caller uses
    /// [`Self::timed_out`].
    pub(crate) fn supervised(self) -> Self {
        Self {
            watched: Some(Mutex::default()),
            ..self
        }
    }

    pub(crate) fn timed_out(&self) -> Sample {
        let monitor = self
            .watched
            .as_ref()
            .map(|watched| Arc::clone(&lock(watched)))
            .unwrap_or_default();
        Sample::of(
            monitor.outcome(Status::Timeout.into(), self.spec.timeout),
            &self.options,
        )
    }

    pub(crate) fn measure(&self, request: SampleRequest) -> Sample {
        let (Runner::Engine(name), true) = (
            &self.spec.runner,
            self.spec.encoder.is_some() == self.options.foreign_formula.is_some(),
        ) else {
            return Sample::without_answer(
                Status::Unsupported,
                Some("other programs can only be run from the command line or Python".to_owned()),
            );
        };
        let Some(engine) = self.engines.get(name) else {
            return Sample::failure("the worker process does not know this engine");
        };
        let options = Options {
            stats: request.stats,
            ..self.options.clone()
        };
        let shortest = if request.is_warm_up {
            MIN_WARM_UP
        } else {
            MIN_SAMPLE
        };
        panic::catch_unwind(AssertUnwindSafe(|| self.repeat(engine, &options, shortest)))
            .unwrap_or_else(|payload| {
                let message = payload
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(payload.downcast_ref::<&str>().copied());
                Sample::failure(format!("it crashed: {}", message.unwrap_or("no message")))
            })
    }

    fn repeat(&self, engine: &dyn Engine, options: &Options, shortest: Duration) -> Sample {
        let started = Instant::now();
        let mut total = self.run_once(engine, options);
        let mut runs = 1.0;
        while total.status == Status::Complete && started.elapsed() < shortest {
            let next = self.run_once(engine, options);
            if next.status != Status::Complete {
                return next;
            }
            if next.count != total.count {
                return total.discredited(UNSTEADY.to_owned());
            }
            total.seconds += next.seconds;
            total.encode_seconds = total
                .encode_seconds
                .zip(next.encode_seconds)
                .map(|(sum, more)| sum + more);
            runs += 1.0;
        }
        Sample {
            seconds: total.seconds / runs,
            encode_seconds: total.encode_seconds.map(|sum| sum / runs),
            ..total
        }
    }

    fn run_once(&self, engine: &dyn Engine, options: &Options) -> Sample {
        let RowSpec { goal, timeout, .. } = self.spec;
        let monitor = Arc::default();
        let limit = self.limit.within(timeout);
        let mut job = Job::new(&self.problem)
            .goal(goal)
            .options(options)
            .limit(&limit);
        if let Some(watched) = &self.watched {
            *lock(watched) = Arc::clone(&monitor);
            job = job.monitored(&monitor, true);
        }
        let mut sample = Sample::of(job.run(engine), options);
        if sample.status == Status::Unsupported {
            sample.reason = sample
                .reason
                .map(|reason| with_advice(&reason, &self.problem, goal, options));
        }
        sample
    }
}

impl Session for Bench {
    fn sample(&mut self, request: SampleRequest) -> Sample {
        self.measure(request)
    }
}

/// Measures in this process.
impl Executor for Engines {
    fn start(&self, spec: RowSpec, limit: &Limit) -> Result<Box<dyn Session>, String> {
        Ok(Box::new(Bench::new(spec, self, limit)?))
    }
}
