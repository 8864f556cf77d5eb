//! Who runs when. For each problem: a warm-up for every engine, then rounds in which each runs once,
//! so that a slow spell of the machine falls on all of them alike.

use std::collections::HashMap;
use std::time::Duration;

use super::brief::{Brief, Request, Runner};
use super::record::{Record, Subject};
use super::sample::{Sample, UNSTEADY};
use crate::problem::{Problem, published};
use crate::search::{Goal, Limit, Options, Status};

/// A run of this length gains nothing from a warm-up, so its warm-up counts as a sample...
const LONG_RUN_SECONDS: f64 = 1.0;
/// ...and unless the user says otherwise it gets fewer.
const DEFAULT_RUNS: usize = 5;
const DEFAULT_LONG_RUNS: usize = 3;

/// Runs jobs. The tests have one with a made-up clock.
pub(crate) trait Executor {
    fn start(&self, brief: Brief, limit: &Limit) -> Result<Box<dyn Session>, String>;
}

pub(crate) trait Session {
    fn sample(&mut self, request: Request) -> Sample;
}

/// A problem to compare on.
pub(crate) struct Case {
    pub(crate) subject: Subject,
    /// An error is why the file cannot be read.
    pub(crate) problem: Result<Problem, String>,
    /// The sizes of one range share this number.
    pub(crate) range: Option<usize>,
}

pub(crate) struct Entrant {
    pub(crate) runner: Runner,
    pub(crate) encoder: Option<String>,
    pub(crate) options: Options,
    /// It only chooses another engine.
    pub(crate) is_auto: bool,
}

pub(crate) struct Plan {
    pub(crate) contenders: Vec<Entrant>,
    pub(crate) goal: Goal,
    pub(crate) runs: Option<usize>,
    pub(crate) timeout: Duration,
    pub(crate) stats: bool,
}

/// Hears how the sweep goes.
pub(crate) trait Audience {
    fn about_to_run(&mut self, row: &Record);
    fn finished(&mut self, row: &Record);
}

impl Audience for () {
    fn about_to_run(&mut self, _: &Record) {}

    fn finished(&mut self, _: &Record) {}
}

struct Row {
    record: Record,
    /// `None` once the row is finished.
    session: Option<Box<dyn Session>>,
    samples: Vec<Sample>,
    is_warm: bool,
}

pub(crate) struct Schedule<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) executor: &'a dyn Executor,
    pub(crate) audience: &'a mut dyn Audience,
    pub(crate) limit: &'a Limit,
}

impl Schedule<'_> {
    /// Stops early, with the rows so far, if it is interrupted.
    pub(crate) fn run(&mut self, cases: impl IntoIterator<Item = Case>) -> Vec<Record> {
        let mut records = Vec::new();
        // For a range and a contender: the size at which it ran out of time.
        let mut timed_out: HashMap<(usize, usize), usize> = HashMap::new();
        for case in cases.into_iter().take_while(|_| !self.limit.is_reached()) {
            let problem = match &case.problem {
                Ok(problem) => problem,
                Err(reason) => {
                    let blank = Record::new(case.subject, "", self.plan.goal, &Options::default());
                    let record = Record { status: Status::Failed, reason: Some(reason.clone()), ..blank };
                    self.audience.finished(&record);
                    records.push(record);
                    continue;
                }
            };
            let gave_out_at =
                |contender| case.range.and_then(|range| timed_out.get(&(range, contender)).copied());
            let mut rows: Vec<Row> = (0..self.plan.contenders.len())
                .map(|index| self.row(&case, problem, index, gave_out_at(index)))
                .collect();
            self.measure(&mut rows);
            for (contender, row) in rows.into_iter().enumerate() {
                if let (Some(range), Status::Timeout) = (case.range, row.record.status) {
                    timed_out.insert((range, contender), problem.n());
                }
                records.push(row.record);
            }
        }
        records
    }

    fn row(&self, case: &Case, problem: &Problem, contender: usize, gave_out_at: Option<usize>) -> Row {
        let Plan { goal, timeout, .. } = *self.plan;
        let Entrant { runner, encoder, options, is_auto } = &self.plan.contenders[contender];
        let mut record = Record::new(case.subject.clone(), runner.name(), goal, options);
        (record.auto, record.encoder) = (*is_auto, encoder.clone());
        record.threads = record.threads.filter(|_| runner.is_ours());
        record.timeout_seconds = Some(timeout.as_secs_f64());
        record.published =
            published::count(problem).map(|count| if goal == Goal::First { count.min(1) } else { count });
        let session = match gave_out_at {
            Some(n) => Err((Status::Skipped, format!("it timed out at n = {n}"))),
            None => {
                let brief = Brief::new(problem, runner.clone(), encoder.clone(), goal, timeout, options);
                self.executor.start(brief, self.limit).map_err(|reason| (Status::Failed, reason))
            }
        };
        let session =
            session.map_err(|(status, reason)| (record.status, record.reason) = (status, Some(reason))).ok();
        Row { record, session, samples: Vec::new(), is_warm: false }
    }

    /// Runs the rows of one problem.
    fn measure(&mut self, rows: &mut [Row]) {
        rows.iter().filter(|row| row.session.is_none()).for_each(|row| self.audience.finished(&row.record));
        while rows.iter().any(|row| row.session.is_some()) {
            for row in rows.iter_mut().filter(|row| row.session.is_some()) {
                self.audience.about_to_run(&row.record);
                if self.advance(row) {
                    row.session = None;
                    self.audience.finished(&row.record);
                }
            }
        }
    }

    /// Takes one more sample. True if that finishes the row.
    fn advance(&self, row: &mut Row) -> bool {
        let is_warm_up = !std::mem::replace(&mut row.is_warm, true);
        // Counting steps costs time, so only the warm-up does it.
        let request = Request { stats: self.plan.stats && is_warm_up, is_warm_up };
        let mut sample = match &mut row.session {
            Some(session) if !self.limit.is_reached() => session.sample(request),
            _ => Sample::without_answer(Status::Interrupted, None),
        };
        if sample.status == Status::Interrupted && !row.samples.is_empty() {
            return true;
        }
        if sample.status == Status::Complete && !is_warm_up && sample.count != row.record.count {
            sample = sample.discredited(UNSTEADY.to_owned());
        }
        row.record.absorb(&sample);
        if sample.status != Status::Complete {
            let ran = matches!(sample.status, Status::Timeout | Status::GaveUp);
            (row.record.seconds, row.record.encode_seconds, row.record.solve_seconds) =
                (ran.then_some(sample.seconds), None, None);
            row.record.cpu_seconds = sample.cpu_seconds.filter(|_| ran);
            return true;
        }

        let is_long = sample.seconds >= LONG_RUN_SECONDS;
        if !is_warm_up || is_long && !request.stats {
            row.samples.push(sample);
            row.record.set_times(&row.samples);
        }
        row.samples.len() >= self.plan.runs.unwrap_or(if is_long { DEFAULT_LONG_RUNS } else { DEFAULT_RUNS })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;

    /// Engines whose k-th run on a board of size n takes `seconds(engine, n, k)`.
    struct Fake {
        seconds: fn(&str, usize, usize) -> f64,
        log: Rc<RefCell<Vec<String>>>,
    }

    impl Executor for Fake {
        fn start(&self, job: Brief, _: &Limit) -> Result<Box<dyn Session>, String> {
            Ok(Box::new((Fake { seconds: self.seconds, log: self.log.clone() }, job, 0)))
        }
    }

    impl Session for (Fake, Brief, usize) {
        fn sample(&mut self, request: Request) -> Sample {
            let (fake, job, runs) = self;
            fake.log.borrow_mut().push(format!(
                "{}{}",
                job.runner.name(),
                if request.stats { "*" } else { "" }
            ));
            let seconds = (fake.seconds)(
                job.runner.name(),
                Problem::from_parts(job.problem.clone()).unwrap().n(),
                *runs,
            );
            *runs += 1;
            let status = if seconds > job.timeout.as_secs_f64() { Status::Timeout } else { Status::Complete };
            Sample { count: Some(1), seconds, ..Sample::without_answer(status, None) }
        }
    }

    impl Audience for Vec<String> {
        fn about_to_run(&mut self, _: &Record) {}

        fn finished(&mut self, row: &Record) {
            self.push(row.engine.clone());
        }
    }

    fn sweep(
        sizes: &[(usize, Option<usize>)],
        runs: Option<usize>,
        stats: bool,
        seconds: fn(&str, usize, usize) -> f64,
    ) -> (Vec<Record>, String, Vec<String>) {
        let contenders = ["a", "b"]
            .map(|name| Entrant {
                runner: Runner::Engine(name.to_owned()),
                options: Options::default(),
                encoder: None,
                is_auto: false,
            })
            .into();
        let plan = Plan { contenders, goal: Goal::Count, runs, timeout: Duration::from_secs(10), stats };
        let (executor, mut saves) = (Fake { seconds, log: Rc::default() }, Vec::new());
        let cases = sizes.iter().map(|&(n, range)| Case {
            subject: Subject::default(),
            problem: Ok(Problem::plain(n)),
            range,
        });
        let records =
            Schedule { plan: &plan, executor: &executor, audience: &mut saves, limit: &Limit::default() }
                .run(cases);
        (records, executor.log.take().join(" "), saves)
    }

    #[test]
    fn repeats_are_interleaved_and_the_warm_up_is_left_out() {
        let (records, log, saves) = sweep(&[(8, None)], Some(3), true, |_, _, run| [0.9, 0.3, 0.1, 0.2][run]);
        assert_eq!(log, "a* b* a b a b a b");
        assert_eq!(records[0].samples, [0.3, 0.1, 0.2]);
        assert_eq!(records[0].seconds, Some(0.2));
        assert_eq!(saves, ["a", "b"]);
    }

    #[test]
    fn a_long_run_needs_no_warm_up() {
        let (records, log, _) =
            sweep(&[(8, None)], None, false, |engine, _, _| if engine == "a" { 2.0 } else { 0.1 });
        assert_eq!(log, "a b a b a b b b b");
        assert_eq!((records[0].samples.len(), records[1].samples.len()), (3, 5));
    }

    #[test]
    fn a_timeout_skips_the_rest_of_its_range_only() {
        let sizes = [(4, Some(0)), (5, Some(0)), (6, Some(0)), (7, None)];
        let (records, ..) =
            sweep(&sizes, Some(1), false, |engine, n, _| if engine == "a" && n == 5 { 11.0 } else { 0.1 });
        let of_a: Vec<_> = records.iter().step_by(2).map(|record| record.status).collect();
        assert_eq!(of_a, [Status::Complete, Status::Timeout, Status::Skipped, Status::Complete]);
        assert_eq!(records[4].reason.as_deref(), Some("it timed out at n = 5"));
        assert!(records.iter().skip(1).step_by(2).all(|record| record.status == Status::Complete));
    }
}
