//! Solutions as they are found, under a time limit that always holds.

use std::sync::Arc;

use super::supervise::{Progress, Supervised};
use crate::compare::{Record, Subject};
use crate::problem::{Problem, Solution};
use crate::report::solutions::Feed;
use crate::search::{Engine, Goal, Limit, Options, Outcome};

pub(crate) struct Solve<'a> {
    /// It takes the problem.
    pub(crate) engine: Arc<dyn Engine>,
    pub(crate) problem: Arc<Problem>,
    pub(crate) subject: Subject,
    pub(crate) options: Options,
    pub(crate) most: u64,
    pub(crate) unique: bool,
    /// Called many times a second.
    pub(crate) watch: &'a dyn Fn(&Progress),
}

/// The goal of a search for at most so many solutions.
pub(crate) fn goal_for(most: u64) -> Goal {
    if most == 1 { Goal::First } else { Goal::All }
}

impl<'a> Solve<'a> {
    pub(crate) fn start(self, limit: &Limit) -> impl Feed + use<'a> {
        let (engine, options, unique) =
            (Arc::clone(&self.engine), self.options.clone(), self.unique);
        let running = Supervised::start(
            Arc::clone(&self.problem),
            goal_for(self.most),
            self.most,
            limit,
            move |job| {
                if unique { job.up_to_symmetry() } else { job }
                    .options(&options)
                    .run(engine.as_ref())
            },
        );
        Solving {
            request: self,
            running,
            shown: 0,
            outcome: None,
        }
    }
}

struct Solving<'a> {
    request: Solve<'a>,
    running: Supervised,
    shown: u64,
    outcome: Option<Outcome>,
}

impl Feed for Solving<'_> {
    fn next_batch(&mut self) -> Option<Vec<Solution>> {
        self.outcome.is_none().then(|| {
            let solutions;
            (solutions, self.outcome) = self.running.poll();
            (self.request.watch)(&Progress {
                has_ended: self.outcome.is_some(),
                ..self.running.progress()
            });
            self.shown += solutions.len() as u64;
            solutions
        })
    }

    fn record(&self) -> Record {
        let Solve {
            engine,
            subject,
            options,
            most,
            unique,
            ..
        } = &self.request;
        let outcome = self
            .outcome
            .clone()
            .unwrap_or_else(|| self.running.so_far());
        let record = Record::of_one_run(
            subject.clone(),
            engine.about(),
            goal_for(*most),
            options,
            outcome,
        );
        Record {
            count: Some(self.shown),
            unique: *unique,
            ..record
        }
    }
}
