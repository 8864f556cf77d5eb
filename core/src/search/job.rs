//! Runs an engine. All runs go through [`Job`].

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

use super::delivery::{Delivery, Listener};
use super::engine::{Engine, unsupported_reason};
use super::monitor::{Monitor, lock};
use super::optimum;
use super::outcome::{EndStatus, Outcome, Status};
use super::request::{Goal, Options};
use super::run::{Receiver, Run};
use super::step::Step;
use crate::limit::{Flow, Limit, Stop};
use crate::problem::symmetry::{Burnside, Symmetries};
use crate::problem::{Problem, Solution, Square};
use crate::vector::Backend;

type Tracer<'a> = Box<dyn FnMut(Step) -> ControlFlow<()> + Send + 'a>;

/// A problem, what is wanted of it, and who wants to hear. By default it counts, without a limit.
///
/// ```
/// use std::time::Duration;
/// use queens::{Engines, Goal, Job, Limit, Problem, Status};
///
/// let engines = Engines::default();
/// let engine = engines.get("bitmask").ok_or("no such engine")?;
///
/// let first = Job::new(&Problem::new(8)?).goal(Goal::First).run(engine);
/// assert_eq!(first.solution().ok_or("none")?.to_string(), "1 5 8 6 3 7 2 4");
/// assert_eq!(Job::new(&Problem::new(8)?).up_to_symmetry().run(engine).count()?, 12);
///
/// let limit = Limit::default().within(Duration::from_millis(10));
/// let hopeless = Job::new(&Problem::new(30)?).limit(&limit).run(engine);
/// assert!(hopeless.status() == Status::Timeout && hopeless.count().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Job<'a> {
    problem: &'a Problem,
    goal: Goal,
    options: Cow<'a, Options>,
    limit: Option<&'a Limit>,
    up_to_symmetry: bool,
    listener: Option<Listener<'a>>,
    tracer: Option<Tracer<'a>>,
    monitor: Option<&'a Monitor>,
    may_overrun: bool,
    backend: Option<Backend>,
}

impl<'a> Job<'a> {
    /// The job of counting this problem's solutions.
    pub fn new(problem: &'a Problem) -> Self {
        let goal = Goal::Count;
        let options = Cow::default();
        Self {
            problem,
            goal,
            options,
            limit: None,
            up_to_symmetry: false,
            listener: None,
            tracer: None,
            monitor: None,
            may_overrun: false,
            backend: None,
        }
    }

    /// Sets the goal.
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Sets the engine's options.
    pub fn options(self, options: &'a Options) -> Self {
        Self {
            options: Cow::Borrowed(options),
            ..self
        }
    }

    /// Sets the limit at which the engine must stop.
    pub fn limit(self, limit: &'a Limit) -> Self {
        Self {
            limit: Some(limit),
            ..self
        }
    }

    /// Counts symmetry classes instead of solutions, or lists the smallest solution of each class.
    /// Only the symmetries that map the problem onto itself are used. With [`Goal::First`], the
    /// solution need not be the smallest of its class.
    pub fn up_to_symmetry(self) -> Self {
        Self {
            up_to_symmetry: true,
            ..self
        }
    }

    /// Passes each validated solution to `each`, until `each` returns `Break`. With
    /// [`Goal::Count`], no solutions are passed.
    pub fn on_solution(self, each: impl FnMut(Solution) -> ControlFlow<()> + Send + 'a) -> Self {
        Self {
            listener: Some(Box::new(each)),
            ..self
        }
    }

    /// Passes each step of a traceable engine to `each`. If `each` returns `Break`, the run is
    /// interrupted.
    pub fn observe(self, each: impl FnMut(Step) -> ControlFlow<()> + Send + 'a) -> Self {
        Self {
            tracer: Some(Box::new(each)),
            ..self
        }
    }

    /// Lets another thread read the progress from `monitor`. With `may_overrun`, that thread does
    /// not wait for the engine after the time limit, so the engine may use a faster solver that
    /// cannot be stopped.
    #[doc(hidden)]
    pub fn monitored(self, monitor: &'a Monitor, may_overrun: bool) -> Self {
        Self {
            monitor: Some(monitor),
            may_overrun,
            ..self
        }
    }

    #[cfg(test)]
    pub(crate) fn backend(self, backend: Backend) -> Self {
        Self {
            backend: Some(backend),
            ..self
        }
    }

    /// Runs the engine on this thread, if it supports the job.
    pub fn run(self, engine: &dyn Engine) -> Outcome {
        self.run_as(engine, |run| optimum::search(engine, run))
    }

    /// Like [`Self::run`], but runs `work` instead of the engine's own search.
    #[doc(hidden)]
    pub fn run_as(self, engine: &dyn Engine, work: impl FnOnce(&Run<'_>) -> Flow) -> Outcome {
        let Self {
            problem,
            goal,
            ref options,
            up_to_symmetry,
            listener,
            ..
        } = self;
        let own_monitor = Monitor::default();
        let no_limit = Limit::default();
        let monitor = self.monitor.unwrap_or(&own_monitor);
        let limit = self.limit.unwrap_or(&no_limit);
        let backend = match self.backend.map_or_else(Backend::chosen, Ok) {
            Ok(backend) => backend,
            Err(error) => {
                return monitor.outcome(EndStatus::because(Status::Failed, error), Duration::ZERO);
            }
        };

        let tracer = self.tracer.map(Mutex::new);
        let trace = |step| match tracer.as_ref().map(|tracer| lock(tracer)(step)) {
            Some(ControlFlow::Break(())) => Err(monitor.end(Status::Interrupted)),
            _ => Ok(()),
        };
        // Only N-queens has a shortcut for counting classes. Under other rules, the smallest
        // solution of each class is picked out.
        let counts_classes = up_to_symmetry && goal == Goal::Count;
        let (goal, listener) = if counts_classes && !problem.is_queens() {
            (Goal::All, None)
        } else {
            (goal, listener)
        };
        let group = (up_to_symmetry && goal == Goal::All).then(|| Symmetries::of(problem));
        let delivery = Mutex::new(Delivery {
            problem,
            goal,
            group,
            listener,
            shown: 0,
            first: None,
        });
        let deliver = |board: Vec<Square>| {
            // The lock is taken first, so that no solution slips in after the last one wanted.
            let mut delivery = lock(&delivery);
            if monitor.has_ended() {
                return Err(Stop(()));
            }
            if tracer.is_some() {
                trace(Step::Solution(board.clone()))?;
            }
            delivery.take(board, monitor)
        };
        let run = Run {
            problem,
            goal,
            options,
            backend,
            limit,
            must_keep_limit: self.limit.is_some() && !self.may_overrun,
            monitor,
            tally: &monitor.found,
            pace: None,
            seeks_optimum: problem.rules().objective().is_some(),
            deliver: &deliver,
            tracer: tracer.is_some().then_some::<Receiver<'_, Step>>(&trace),
        };

        let started = Instant::now();
        let ending = search(engine, &run, work);
        let mut outcome = monitor.outcome(ending, started.elapsed());
        match delivery
            .into_inner()
            .map(|delivery| delivery.finish(outcome.found))
        {
            Ok(Ok(solution)) => outcome.solution = solution,
            Ok(Err(wrong)) => outcome.ending = wrong,
            Err(_) => {
                outcome.ending = EndStatus::because(
                    Status::Failed,
                    "a thread of the search crashed; please report this as a bug",
                )
            }
        }
        if counts_classes && goal == Goal::Count {
            count_classes(&mut outcome, problem, limit);
        }
        outcome
    }
}

fn search(engine: &dyn Engine, run: &Run<'_>, work: impl FnOnce(&Run<'_>) -> Flow) -> EndStatus {
    run.monitor.introduce(engine.about().identity());
    if run.problem.rules().objective().is_none() {
        run.monitor.notes().pieces.pieces = run.problem.geometry().pieces();
    }
    if run.problem.contradiction().is_some() {
        return Status::Complete.into();
    }
    if let Some(reason) = unsupported_reason(engine, run.problem, run.goal, run.options) {
        return EndStatus::because(
            Status::Unsupported,
            format!("{} {reason}", engine.about().name),
        );
    }
    let status = match work(run) {
        Ok(()) => Status::Complete,
        Err(_) => Status::at(run.limit).unwrap_or(Status::Interrupted),
    };
    run.monitor.ending().unwrap_or(status.into())
}

/// Converts the number of solutions into the number of classes. A lower bound stays a lower bound.
fn count_classes(outcome: &mut Outcome, problem: &Problem, limit: &Limit) {
    let is_exact = outcome.status() == Status::Complete;
    match is_exact
        .then(|| Burnside::of(problem, &|| limit.is_reached()))
        .flatten()
    {
        Some(burnside) => outcome.found = burnside.classes(outcome.found),
        None => {
            outcome.found = outcome.found.div_ceil(Symmetries::MAX_SIZE);
            outcome.ending = Status::at(limit)
                .filter(|_| is_exact)
                .map_or(outcome.ending.clone(), EndStatus::from);
        }
    }
}
