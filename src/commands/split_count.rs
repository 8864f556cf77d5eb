//! A count that is split into tasks, for `--shard` and `--checkpoint`.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::context::Context;
use super::error::CommandError;
use super::search::Search;
use crate::compare::Subject;
use crate::host::checkpoint::{Checkpoint, Share, State};
use crate::long_run::shard::Shard;
use crate::long_run::{self, Progress, SplitId};
use crate::problem::Problem;
use crate::search::{Engine, Family, Goal, Job, Options, Outcome, Status, lock};

const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(1);

pub(super) struct SplitCount<'a> {
    pub(super) problem: &'a Arc<Problem>,
    pub(super) subject: &'a Subject,
    pub(super) options: &'a Options,
    pub(super) shard: Shard,
    pub(super) context: &'a Context,
}

impl SplitCount<'_> {
    /// Counts the shard. There is no split if the run ended before it had proved the optimum.
    pub(super) fn run(
        &self,
        engine: Arc<dyn Engine>,
        checkpoint: Option<&Path>,
    ) -> Result<(Outcome, Option<SplitId>), CommandError> {
        let started = Instant::now();
        let mut checkpoint = checkpoint.map(Checkpoint::open).transpose()?;
        let engine = self.engine_of(checkpoint.as_ref(), engine);

        let mut problem = Arc::clone(self.problem);
        let mut optimum = None;
        if problem.rules().objective().is_some() {
            engine
                .about()
                .splitter
                .ok_or_else(|| self.cannot_split(engine.as_ref()))?;
            optimum = checkpoint
                .as_ref()
                .and_then(|checkpoint| checkpoint.optimum(&problem.fingerprint()));
            if optimum.is_none() {
                let engine = Arc::clone(&engine);
                let outcome = self
                    .start(&problem, Goal::First, move |job| job.run(engine.as_ref()))
                    .finish(|| Ok(()))?;
                if outcome.status() != Status::Complete {
                    return Ok((outcome, None));
                }
                optimum = outcome.pieces();
            }
            problem = Arc::new(problem.with_total(optimum.map(|pieces| (pieces, pieces))));
        }

        let mut split = long_run::split(engine.as_ref(), &problem, self.options)
            .ok_or_else(|| self.cannot_split(engine.as_ref()))?;
        split.refine(self.shard.of as usize);
        let positions = self.shard.share_of(split.tasks());
        let share = Share {
            problem: self.subject.problem.clone(),
            problem_fingerprint: self.problem.fingerprint(),
            split: SplitId::of(split.as_ref()),
            shard: self.shard,
            rules: self.subject.rules.clone(),
            optimum,
        };
        let stored = checkpoint
            .as_ref()
            .map(|checkpoint| checkpoint.resume(&share))
            .transpose()?
            .flatten();
        let earlier_time =
            Duration::from_millis(stored.as_ref().map_or(0, |state| state.milliseconds));
        let progress = Arc::new(Mutex::new(
            stored.map_or(Progress::starting_at(positions.start), |state| {
                state.progress
            }),
        ));
        let time_so_far = || earlier_time.saturating_add(started.elapsed());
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
        let shared_progress = Arc::clone(&progress);
        let search = self.start(&problem, Goal::Count, move |job| {
            job.run_as(engine.as_ref(), |run| {
                long_run::count_share(split.as_ref(), positions, &shared_progress, run)
            })
        });
        let mut last_save = Instant::now();
        let mut outcome = search.finish(|| {
            if last_save.elapsed() >= TIME_BETWEEN_SAVES {
                last_save = Instant::now();
                save()?;
            }
            Ok(())
        })?;
        save()?;
        outcome.time = time_so_far();
        outcome.notes.pieces.bound = optimum;
        Ok((outcome, Some(share.split)))
    }

    /// Returns the engine for the count. A later release's `auto` may choose another engine, but a
    /// stored count must continue with the engine that started it.
    fn engine_of(
        &self,
        checkpoint: Option<&Checkpoint>,
        asked: Arc<dyn Engine>,
    ) -> Arc<dyn Engine> {
        let stored = checkpoint
            .and_then(Checkpoint::engine)
            .filter(|_| asked.about().family == Family::Chooser);
        let stored = stored.and_then(|name| {
            self.context
                .engines
                .taking(name, self.problem, Goal::Count, self.options)
                .ok()
        });
        stored.unwrap_or(asked)
    }

    fn start(
        &self,
        problem: &Arc<Problem>,
        goal: Goal,
        work: impl FnOnce(Job<'_>) -> Outcome + Send + 'static,
    ) -> Search {
        let options = self.options.clone();
        Search::start(Arc::clone(problem), goal, 0, self.context, move |job| {
            work(job.options(&options))
        })
    }

    fn cannot_split(&self, engine: &dyn Engine) -> CommandError {
        let able = |is_chooser: bool| {
            self.context.engines.names(|about| {
                about.splitter.is_some()
                    && about.supports(self.problem)
                    && (about.family == Family::Chooser) == is_chooser
            })
        };
        CommandError::input(format!(
            "{} cannot split a count into tasks, which --checkpoint and --shard need; use {} or \
             one of {}, without --break-symmetry",
            engine.about().name,
            able(true),
            able(false)
        ))
    }
}
