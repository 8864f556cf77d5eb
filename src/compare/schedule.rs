//! Decides the order of the runs. For each problem, every engine first gets a warm-up run. Then
//! come rounds in which each engine runs once, so that a slow period of the machine affects all of
//! them equally.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;

use super::design::{Case, Design, Entrant, Race};
use super::record::{Record, RowKey};
use super::row_spec::{RowSpec, SampleRequest};
use super::sample::{Sample, UNSTEADY};
use crate::problem::BoardSize;
use crate::search::{Goal, Limit, Options, Status, lock};

/// A run of this length gains nothing from a warm-up, so its warm-up counts as a sample. By default
/// it also gets fewer runs.
const LONG_RUN_SECONDS: f64 = 1.0;
/// The default number of runs, and the default for long runs.
const DEFAULT_RUNS: usize = 5;
pub(super) const DEFAULT_LONG_RUNS: usize = 3;

/// Runs jobs. The tests use an executor with a simulated clock.
pub(crate) trait Executor: Send + Sync {
    fn start(&self, spec: RowSpec, limit: &Limit) -> Result<Box<dyn Session>, String>;
}

pub(crate) trait Session {
    fn sample(&mut self, request: SampleRequest) -> Sample;
}

/// Receives the progress of a sweep.
pub(crate) trait ProgressListener: Send {
    fn about_to_run(&mut self, row: &Record);
    /// Called when the row has an answer, after a run of this many seconds. The row may get more
    /// runs.
    fn sampled(&mut self, _row: &Record, _seconds: f64) {}
    fn finished(&mut self, row: &Record);
}

impl ProgressListener for () {
    fn about_to_run(&mut self, _: &Record) {}

    fn finished(&mut self, _: &Record) {}
}

struct RowInProgress {
    record: Record,
    /// `None` once the row is finished.
    session: Option<Box<dyn Session>>,
    samples: Vec<Sample>,
    is_warm: bool,
}

pub(crate) struct Schedule<'a> {
    design: &'a Design,
    executor: &'a dyn Executor,
    progress_listener: Mutex<&'a mut dyn ProgressListener>,
    limit: &'a Limit,
    /// Rows of an earlier run, which are not run again.
    kept: Mutex<HashMap<RowKey, Vec<Record>>>,
    timeouts: Mutex<HashMap<Series, (usize, BoardSize)>>,
}

/// A range of sizes, a contender and a seed. For each series, the schedule remembers the race and
/// the size at which it timed out.
type Series = (usize, usize, Option<u64>);

impl<'a> Schedule<'a> {
    pub(crate) fn new(
        design: &'a Design,
        executor: &'a dyn Executor,
        progress_listener: &'a mut dyn ProgressListener,
        limit: &'a Limit,
        kept: Vec<Record>,
    ) -> Self {
        let kept = Mutex::new(kept.into_iter().into_group_map_by(Record::key));
        Self {
            design,
            executor,
            progress_listener: Mutex::new(progress_listener),
            limit,
            kept,
            timeouts: Mutex::default(),
        }
    }

    /// Runs the sweep. If it is interrupted, it returns the rows so far.
    pub(crate) fn run(self, cases: &[Case]) -> Vec<Record> {
        // With one job, a batch is a whole race, so that its rows take turns. With several jobs,
        // each batch is one row.
        let batches = self.design.races(cases).flat_map(|race| {
            let width = self.design.width(race);
            let size = if self.design.jobs > 1 {
                1
            } else {
                width.max(1)
            };
            (0..width)
                .step_by(size)
                .map(move |first| (race, first..first + size))
        });
        let batches = Mutex::new(batches);
        let records = Mutex::new(Vec::new());
        let next = || lock(&batches).next().filter(|_| !self.limit.is_reached());
        let work = || {
            while let Some((race, contenders)) = next() {
                let positions = contenders
                    .clone()
                    .map(|contender| self.design.position(race, contender));
                let rows = self.run_batch(race, contenders);
                lock(&records).extend(positions.zip(rows));
            }
        };
        std::thread::scope(|scope| {
            // If the system has no thread to spare, fewer rows run at a time.
            (1..self.design.jobs)
                .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let mut records = std::mem::take(&mut *lock(&records));
        records.sort_unstable_by_key(|&(position, _)| position);
        let mut records = records.into_iter().map(|(_, record)| record).collect_vec();
        // After an interruption, keep the saved rows that the sweep has not reached yet.
        records.extend(lock(&self.kept).drain().flat_map(|(_, rows)| rows));
        records
    }

    fn run_batch(&self, race: Race<'_>, contenders: Range<usize>) -> Vec<Record> {
        let mut rows = contenders
            .clone()
            .map(|contender| self.row(race, contender))
            .collect_vec();
        while rows.iter().any(|row| row.session.is_some()) {
            let numbered = contenders.clone().zip(&mut rows);
            for (contender, row) in numbered.filter(|(_, row)| row.session.is_some()) {
                lock(&self.progress_listener).about_to_run(&row.record);
                if self.advance(row) {
                    row.session = None;
                    row.record.formula_fingerprint =
                        self.design
                            .formula_fingerprint(race, contender, &row.record);
                    lock(&self.progress_listener).finished(&row.record);
                }
            }
        }
        for (contender, row) in contenders
            .zip(&rows)
            .filter(|(_, row)| row.record.status == Status::Timeout)
        {
            // The time to a first solution depends on luck, so the next size may be quick even
            // after a timeout.
            let range = race.case.range.filter(|_| self.design.goal == Goal::Count);
            if let Some((range, size)) = range.zip(row.record.subject.size()) {
                lock(&self.timeouts)
                    .entry((range, contender, race.seed))
                    .or_insert((race.number, size));
            }
        }
        rows.into_iter().map(|row| row.record).collect()
    }

    fn row(&self, race: Race<'_>, contender: usize) -> RowInProgress {
        let row = |record, session| RowInProgress {
            record,
            session,
            samples: Vec::new(),
            is_warm: false,
        };
        let mut record = self.design.blank(race, contender);
        if let Some(kept) = lock(&self.kept).get_mut(&record.key()).and_then(Vec::pop) {
            return row(
                Record {
                    position: record.position,
                    ..kept
                },
                None,
            );
        }
        let timeout = race.case.range.and_then(|range| {
            lock(&self.timeouts)
                .get(&(range, contender, race.seed))
                .copied()
        });
        match (
            &race.case.problem,
            timeout.filter(|&(number, _)| number < race.number),
        ) {
            (Err(_), _) => {}
            (_, Some((_, size))) => {
                record.reason = Some(format!("it timed out at {}", size.label()))
            }
            (Ok(problem), None) => {
                let Entrant {
                    runner,
                    encoder,
                    options,
                    ..
                } = &self.design.contenders[contender];
                let options = Options {
                    seed: race.seed,
                    ..options.clone()
                };
                let mut spec = RowSpec::new(
                    problem,
                    runner.clone(),
                    encoder.clone(),
                    self.design.goal,
                    self.design.timeout,
                    &options,
                );
                spec.encoded = encoder
                    .as_ref()
                    .and_then(|name| race.case.encoded.get(name))
                    .cloned();
                match self.executor.start(spec, self.limit) {
                    Ok(session) => return row(record, Some(session)),
                    Err(reason) => (record.status, record.reason) = (Status::Failed, Some(reason)),
                }
            }
        }
        lock(&self.progress_listener).finished(&record);
        row(record, None)
    }

    /// Takes one more sample. Returns true if the row is then finished.
    fn advance(&self, row: &mut RowInProgress) -> bool {
        let is_warm_up = !std::mem::replace(&mut row.is_warm, true);
        // Counting steps costs time, so only the warm-up does it.
        let request = SampleRequest {
            stats: self.design.stats && is_warm_up,
            is_warm_up,
        };
        let mut sample = match &mut row.session {
            Some(session) if !self.limit.is_reached() => session.sample(request),
            _ => Sample::without_answer(Status::Interrupted, None),
        };
        // A signal that ends the sweep may also reach its workers. That does not count as their
        // failure.
        if sample.status == Status::Failed && !sample.wrong_answer && self.limit.is_reached() {
            sample = Sample::without_answer(Status::Interrupted, None);
        }
        if sample.status == Status::Interrupted && !row.samples.is_empty() {
            return true;
        }
        if sample.status == Status::Complete && !is_warm_up && sample.count != row.record.count {
            sample = sample.discredited(UNSTEADY.to_owned());
        }
        row.record.absorb(&sample);
        if sample.status != Status::Complete {
            let ran = matches!(sample.status, Status::Timeout | Status::GaveUp);
            (
                row.record.seconds,
                row.record.encode_seconds,
                row.record.solve_seconds,
            ) = (ran.then_some(sample.seconds), None, None);
            row.record.cpu_seconds = sample.cpu_seconds.filter(|_| ran);
            return true;
        }

        let is_long = sample.seconds >= LONG_RUN_SECONDS;
        let seconds = sample.seconds;
        if !is_warm_up || is_long && !request.stats {
            row.samples.push(sample);
            row.record.set_times(&row.samples);
        }
        lock(&self.progress_listener).sampled(&row.record, seconds);
        row.samples.len()
            >= self.design.runs.unwrap_or(if is_long {
                DEFAULT_LONG_RUNS
            } else {
                DEFAULT_RUNS
            })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use std::time::Duration;

    use super::*;
    use crate::compare::{Subject, row_spec::Runner};
    use crate::long_run::shard::Shard;
    use crate::problem::Problem;

    /// Engines whose k-th run on a board of size n takes `seconds(engine, n, k)`.
    struct Fake {
        seconds: fn(&str, usize, usize) -> f64,
        log: Arc<Mutex<Vec<String>>>,
    }

    impl Executor for Fake {
        fn start(&self, job: RowSpec, _: &Limit) -> Result<Box<dyn Session>, String> {
            Ok(Box::new((
                Fake {
                    seconds: self.seconds,
                    log: self.log.clone(),
                },
                job,
                0,
            )))
        }
    }

    impl Session for (Fake, RowSpec, usize) {
        fn sample(&mut self, request: SampleRequest) -> Sample {
            let (fake, job, runs) = self;
            lock(&fake.log).push(format!(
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
            let status = if seconds > job.timeout.as_secs_f64() {
                Status::Timeout
            } else {
                Status::Complete
            };
            Sample {
                count: Some(1.into()),
                seconds,
                ..Sample::without_answer(status, None)
            }
        }
    }

    impl ProgressListener for Vec<String> {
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
                shuffles: false,
                has_rival_formulas: false,
            })
            .into();
        let design = Design {
            contenders,
            goal: Goal::Count,
            runs,
            timeout: Duration::from_secs(10),
            stats,
            seeds: vec![None],
            shard: Shard::WHOLE,
            jobs: 1,
        };
        let executor = Fake {
            seconds,
            log: Arc::default(),
        };
        let mut saves = Vec::new();
        let cases = sizes.iter().map(|&(n, range)| {
            Case::new(
                Subject::of(n.to_string(), &Problem::plain(n)),
                Ok(Problem::plain(n)),
                range,
            )
        });
        let records = Schedule::new(
            &design,
            &executor,
            &mut saves,
            &Limit::default(),
            Vec::new(),
        )
        .run(&cases.collect_vec());
        (records, lock(&executor.log).join(" "), saves)
    }

    #[test]
    fn repeats_are_interleaved_and_the_warm_up_is_left_out() {
        let (records, log, saves) = sweep(&[(8, None)], Some(3), true, |_, _, run| {
            [0.9, 0.3, 0.1, 0.2][run]
        });
        assert_eq!(log, "a* b* a b a b a b");
        assert_eq!(records[0].samples, [0.3, 0.1, 0.2]);
        assert_eq!(records[0].seconds, Some(0.2));
        assert_eq!(saves, ["a", "b"]);
    }

    #[test]
    fn a_long_run_needs_no_warm_up() {
        let (records, log, _) = sweep(&[(8, None)], None, false, |engine, _, _| {
            if engine == "a" { 2.0 } else { 0.1 }
        });
        assert_eq!(log, "a b a b a b b b b");
        assert_eq!((records[0].samples.len(), records[1].samples.len()), (3, 5));
    }

    #[test]
    fn a_timeout_skips_the_rest_of_its_range_only() {
        let sizes = [(4, Some(0)), (5, Some(0)), (6, Some(0)), (7, None)];
        let (records, ..) = sweep(&sizes, Some(1), false, |engine, n, _| {
            if engine == "a" && n == 5 { 11.0 } else { 0.1 }
        });
        let of_a: Vec<_> = records
            .iter()
            .step_by(2)
            .map(|record| record.status)
            .collect();
        assert_eq!(
            of_a,
            [
                Status::Complete,
                Status::Timeout,
                Status::Skipped,
                Status::Complete
            ]
        );
        assert_eq!(records[4].reason.as_deref(), Some("it timed out at n = 5"));
        assert!(
            records
                .iter()
                .skip(1)
                .step_by(2)
                .all(|record| record.status == Status::Complete)
        );
    }
}
