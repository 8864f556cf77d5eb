//! A count as `queens count` runs it: whole or one shard, resumable, and held against the published one.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, CheckpointError, Share, State};
use super::supervise::{self, Supervised};
use crate::compare::{Record, Subject};
use crate::engines::Engines;
use crate::long_run::shard::{self, Shard, Stamp};
use crate::long_run::{self, Progress, SplitId};
use crate::problem::symmetry::Burnside;
use crate::problem::{Problem, published};
use crate::search::{Engine, Family, Goal, Job, Limit, Options, Outcome, Status, lock};

const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(1);

pub(crate) struct Count<'a> {
    pub(crate) engines: &'a Engines,
    /// It takes the problem.
    pub(crate) engine: Arc<dyn Engine>,
    pub(crate) problem: Arc<Problem>,
    pub(crate) subject: Subject,
    pub(crate) options: Options,
    pub(crate) unique: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) limit: Limit,
    /// Called many times a second.
    pub(crate) watch: &'a dyn Fn(&supervise::Progress),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CountError {
    #[error(
        "{engine} cannot split a count, as --checkpoint and --shard need; use {able}, and no --break-symmetry"
    )]
    CannotSplit { engine: &'static str, able: String },
    #[error(
        "under these rules classes are counted in one go; leave out --unique, or --checkpoint and --shard"
    )]
    CannotSplitClasses,
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    #[error(transparent)]
    NotAsPublished(#[from] published::NotAsPublished),
}

impl Count<'_> {
    /// The result, which need not be complete.
    pub(crate) fn run(self) -> Result<Record, CountError> {
        // For N-queens the classes follow from the count. Under other rules the job itself picks them out.
        let picks_classes = self.unique && !self.problem.rules().is_queens();
        let (mut outcome, split) = match (&self.checkpoint, self.shard) {
            (None, None) => {
                let engine = Arc::clone(&self.engine);
                let work = move |job: Job<'_>| {
                    if picks_classes {
                        job.up_to_symmetry()
                    } else {
                        job
                    }
                    .run(engine.as_ref())
                };
                (
                    self.supervise(&self.problem, Goal::Count, work, || Ok(()))?,
                    None,
                )
            }
            _ if picks_classes => return Err(CountError::CannotSplitClasses),
            _ => self.in_tasks()?,
        };
        if let (Ok(counted), None, false) = (outcome.count(), self.shard, picks_classes) {
            published::confirm(&self.problem, counted)?;
        }
        let mut classes = None;
        if self.unique && !picks_classes && outcome.status() == Status::Complete {
            classes = Burnside::of(&self.problem, &|| self.limit.is_reached());
            outcome.ending.status = Status::at(&self.limit)
                .filter(|_| classes.is_none())
                .unwrap_or(Status::Complete);
        }

        let mut record = Record::of_one_run(
            self.subject,
            self.problem.rules(),
            self.engine.about(),
            Goal::Count,
            &self.options,
            outcome,
        );
        record.unique = self.unique;
        match self.shard.zip(split) {
            Some((shard, split)) => {
                record.shard = Some(Stamp {
                    version: shard::VERSION,
                    shard,
                    split,
                    classes,
                })
            }
            None => {
                record.count = record
                    .count
                    .map(|total| classes.map_or(total, |burnside| burnside.classes(total)))
            }
        }
        Ok(record)
    }

    fn supervise(
        &self,
        problem: &Arc<Problem>,
        goal: Goal,
        work: impl FnOnce(Job<'_>) -> Outcome + Send + 'static,
        mut tick: impl FnMut() -> Result<(), CheckpointError>,
    ) -> Result<Outcome, CheckpointError> {
        let options = self.options.clone();
        let running = Supervised::start(Arc::clone(problem), goal, 0, &self.limit, move |job| {
            work(job.options(&options))
        });
        loop {
            if let (_, Some(outcome)) = running.poll() {
                return Ok(outcome);
            }
            tick()?;
            (self.watch)(&running.progress());
        }
    }

    /// There is no split if the run ended before its optimum was proved.
    fn in_tasks(&self) -> Result<(Outcome, Option<SplitId>), CountError> {
        let (started, shard) = (Instant::now(), self.shard.unwrap_or(Shard::WHOLE));
        let mut checkpoint = self
            .checkpoint
            .as_deref()
            .map(Checkpoint::open)
            .transpose()?;
        // A later release may choose differently, but a stored count must go on as it began.
        let began = checkpoint
            .as_ref()
            .and_then(Checkpoint::engine)
            .filter(|_| self.engine.about().family == Family::Chooser);
        let began = began.and_then(|name| {
            self.engines
                .taking(name, &self.problem, Goal::Count, &self.options)
                .ok()
        });
        let engine = began.unwrap_or_else(|| Arc::clone(&self.engine));
        let cannot_split = || CountError::CannotSplit {
            engine: engine.about().name,
            able: self.able_to_split(),
        };
        let (mut problem, mut optimum) = (Arc::clone(&self.problem), None);
        if problem.rules().objective().is_some() {
            engine.about().splitter.ok_or_else(cannot_split)?;
            optimum = checkpoint
                .as_ref()
                .and_then(|checkpoint| checkpoint.optimum(&problem.fingerprint()));
            if optimum.is_none() {
                let engine = Arc::clone(&engine);
                let outcome = self.supervise(
                    &problem,
                    Goal::First,
                    move |job| job.run(engine.as_ref()),
                    || Ok(()),
                )?;
                if outcome.status() != Status::Complete {
                    return Ok((outcome, None));
                }
                optimum = outcome.pieces();
            }
            problem = Arc::new(problem.with_total(optimum.map(|pieces| (pieces, pieces))));
        }
        let mut split =
            long_run::split(engine.as_ref(), &problem, &self.options).ok_or_else(cannot_split)?;
        split.refine(shard.of as usize);

        let positions = shard.share_of(split.tasks());
        let share = Share {
            problem: self.subject.problem.clone(),
            problem_fingerprint: self.problem.fingerprint(),
            split: SplitId::of(split.as_ref()),
            shard,
            rules: self.subject.rules.clone(),
            optimum,
        };
        let stored = checkpoint
            .as_ref()
            .map(|checkpoint| checkpoint.resume(&share))
            .transpose()?
            .flatten();
        let (progress, earlier) = stored
            .map_or((Progress::starting_at(positions.start), 0), |state| {
                (state.progress, state.milliseconds)
            });
        let progress = Arc::new(Mutex::new(progress));
        let time_so_far = || Duration::from_millis(earlier).saturating_add(started.elapsed());
        let mut save = || {
            let state = State {
                job: share.clone(),
                progress: lock(&progress).clone(),
                milliseconds: time_so_far().as_millis() as u64,
            };
            checkpoint
                .as_mut()
                .map_or(Ok(()), |checkpoint| checkpoint.save(&state))
        };

        save()?;
        let (shared, mut last_save) = (Arc::clone(&progress), Instant::now());
        let mut outcome = self.supervise(
            &problem,
            Goal::Count,
            move |job| {
                job.run_as(engine.as_ref(), |run| {
                    long_run::count_share(split.as_ref(), positions, &shared, run)
                })
            },
            || {
                if last_save.elapsed() < TIME_BETWEEN_SAVES {
                    return Ok(());
                }
                last_save = Instant::now();
                save()
            },
        )?;
        save()?;
        (outcome.time, outcome.notes.pieces.bound) = (time_so_far(), optimum);
        Ok((outcome, Some(share.split)))
    }

    fn able_to_split(&self) -> String {
        let names = |chooses: bool| {
            self.engines.names(|about| {
                about.splitter.is_some()
                    && about.scope.includes(self.problem.rules())
                    && (about.family == Family::Chooser) == chooses
            })
        };
        format!("{} or one of {}", names(true), names(false))
    }
}
