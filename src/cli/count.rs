//! `queens count`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Context;
use super::arguments::{EngineArgs, ModelArgs};
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json, say};
use super::problems::ProblemArgs;
use super::supervise::{StatusLine, listen_for_signals, supervise};
use crate::compare::protocol::Sample;
use crate::compare::{Record, Subject};
use crate::long_run::checkpoint::{Checkpoint, Job, State};
use crate::long_run::shard::{self, Shard, Stamp};
use crate::long_run::{Progress, SplitId, count_share};
use crate::problem::symmetry::Burnside;
use crate::problem::{Problem, published};
use crate::report::figures::duration;
use crate::search::{Engine, Goal, Limit, Monitor, Options, Outcome, Status, lock};

const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens count 12
  queens count 8 --queen b4 --queen d5
  queens count 21 --checkpoint n21.checkpoint          the same command resumes it
  queens count 22 --shard 3/16 --format json > 3.json  then `queens merge` adds the shards up")]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// Count classes of solutions, under the symmetries that map the problem onto itself
    #[arg(long)]
    unique: bool,
    /// Save progress in this file every second, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only part I of K balanced parts
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    model: ModelArgs,
}

/// Everything that the counting thread needs.
struct Count {
    engine: Arc<dyn Engine>,
    problem: Arc<Problem>,
    options: Options,
    limit: Limit,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, Failure> {
        let (problem, subject) = self.problem.load()?;
        let (problem, options) = (Arc::new(problem), self.engine.options(&self.model));
        let checkpoint = self.checkpoint.as_deref().map(Checkpoint::open).transpose()?;
        // A later release may choose differently, but a stored count must go on as it began.
        let stored_engine =
            checkpoint.as_ref().and_then(Checkpoint::engine).filter(|_| self.engine.engine == "auto");
        let resumed =
            stored_engine.and_then(|name| context.engine_for(name, &problem, Goal::Count, &options).ok());
        let engine = resumed
            .map_or_else(|| context.engine_for(&self.engine.engine, &problem, Goal::Count, &options), Ok)?;
        if let Some(fault) = problem.contradiction() {
            say("note", format!("there is no solution: {}", fault.as_given()));
        }

        let limit = listen_for_signals().within(self.engine.timeout);
        let count =
            Count { engine, problem: Arc::clone(&problem), options: options.clone(), limit: limit.clone() };
        let (mut outcome, split) = match (checkpoint, self.shard) {
            (None, None) => count.whole()?,
            (checkpoint, shard) => count.in_tasks(&subject, shard.unwrap_or(Shard::WHOLE), checkpoint)?,
        };
        let mut classes = None;
        if self.unique && outcome.ending.status == Status::Complete {
            classes = Burnside::of(&problem, &|| limit.is_reached());
            outcome.ending.status =
                Status::at(&limit).filter(|_| classes.is_none()).unwrap_or(Status::Complete);
        }
        if outcome.ending.status != Status::Complete {
            return Err(self.unfinished(outcome));
        }
        if let Some(expected) =
            published::count(&problem).filter(|&expected| self.shard.is_none() && expected != outcome.found)
        {
            return Err(Failure::new(
                Exit::Disagreement,
                format!("the engine counted {}, but the published count is {expected}", outcome.found),
            ));
        }

        let time = outcome.time;
        let sample = Sample::of(outcome, &options);
        let mut record = Record::of_one_run(subject, &self.engine.engine, Goal::Count, &options, sample);
        record.unique = self.unique;
        match self.shard.zip(split) {
            Some((shard, split)) => {
                record.shard = Some(Stamp { version: shard::VERSION, shard, split, classes })
            }
            None => {
                record.count =
                    record.count.map(|total| classes.map_or(total, |burnside| burnside.classes(total)))
            }
        }
        self.print(&record, time)
    }

    fn print(&self, record: &Record, time: Duration) -> Result<Exit, Failure> {
        if self.format == TextOrJson::Json {
            return print_json(record).map(|()| Exit::Answered);
        }
        print(&format!("{}\n", record.count.unwrap_or_default()))?;
        if record.counters.is_some() || std::io::stderr().is_terminal() {
            say(
                &record.engine,
                std::iter::once(duration(time.as_secs_f64()))
                    .chain(record.counters.map(|counters| counters.to_string()))
                    .join("; "),
            );
        }
        if let Some(shard) = self.shard {
            say(
                "note",
                format!("that is shard {shard} alone; `queens merge` reads what --format json prints"),
            );
        }
        Ok(Exit::Answered)
    }

    fn unfinished(&self, outcome: Outcome) -> Failure {
        let how = if outcome.ending.status == Status::Timeout { "time ran out" } else { "interrupted" };
        let next = match self.checkpoint {
            Some(_) => "The checkpoint is saved; the same command goes on from there",
            None => "With --checkpoint FILE a count can be resumed",
        };
        let progress = format!("{how}; there are at least {} solutions. {next}.", outcome.found);
        Failure::new(outcome.ending.status.into(), outcome.ending.reason.unwrap_or(progress))
    }
}

impl Count {
    fn whole(self) -> Result<(Outcome, Option<SplitId>), Failure> {
        let Self { engine, problem, options, limit } = self;
        let work = move |monitor: &Monitor, limit: &Limit| {
            crate::search::Job::new(&problem)
                .options(&options)
                .limit(limit)
                .supervised(monitor)
                .run(engine.as_ref())
        };
        let outcome = supervise(&limit, StatusLine::new(true), work, || Ok(()))?;
        Ok((outcome, None))
    }

    fn in_tasks(
        self,
        subject: &Subject,
        shard: Shard,
        mut checkpoint: Option<Checkpoint>,
    ) -> Result<(Outcome, Option<SplitId>), Failure> {
        let Self { engine, problem, options, limit } = self;
        let started = Instant::now();
        let split = crate::long_run::split(engine.as_ref(), &problem, &options).ok_or_else(|| {
            let able = "use auto, halves, simd, sat-cubes or first-fail, and no --break-symmetry";
            Failure::usage(format!(
                "{} cannot split a count, as --checkpoint and --shard need; {able}",
                engine.about().name
            ))
        })?;
        let share = shard.share_of(split.tasks());
        let job = Job {
            problem: subject.problem.clone(),
            problem_fingerprint: problem.fingerprint(),
            split: SplitId::of(split.as_ref()),
            shard,
        };
        let stored = checkpoint.as_ref().map(|checkpoint| checkpoint.resume(&job)).transpose()?.flatten();
        let (progress, earlier) = stored
            .map_or((Progress::starting_at(share.start), 0), |state| (state.progress, state.milliseconds));
        let progress = Arc::new(Mutex::new(progress));
        let time_so_far = || Duration::from_millis(earlier).saturating_add(started.elapsed());

        let mut save = || {
            let state = State {
                job: job.clone(),
                progress: lock(&progress).clone(),
                milliseconds: time_so_far().as_millis() as u64,
            };
            checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save(&state).map_err(Failure::from))
        };
        save()?;
        let shared = Arc::clone(&progress);
        let work = move |monitor: &Monitor, limit: &Limit| {
            let job = crate::search::Job::new(&problem).options(&options).limit(limit).supervised(monitor);
            job.run_as(engine.as_ref(), |run| count_share(split.as_ref(), share, &shared, run))
        };
        let mut last_save = Instant::now();
        let outcome = supervise(&limit, StatusLine::new(true), work, || {
            if last_save.elapsed() < TIME_BETWEEN_SAVES {
                return Ok(());
            }
            last_save = Instant::now();
            save()
        })?;
        save()?;
        Ok((Outcome { time: time_so_far(), ..outcome }, Some(job.split)))
    }
}
