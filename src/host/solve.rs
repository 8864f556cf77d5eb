//! Solutions as they are found, under a time limit that always holds.

use std::sync::Arc;

use super::supervise::{Progress, Supervised};
use crate::compare::{Record, Subject};
use crate::problem::{Problem, Solution};
use crate::report::solutions::Feed;
use crate::search::{Engine, Goal, Limit, Options, Outcome, Status};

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
    /// Of a puzzle with regions one also wants to know whether there is a second solution.
    fn looks_further(&self) -> bool {
        self.most == 1
            && !self.unique
            && self.problem.regions().is_some()
            && self.engine.about().goals.contains(&Goal::All)
    }

    pub(crate) fn start(self, limit: &Limit) -> impl Feed + use<'a> {
        let most = self.most + u64::from(self.looks_further());
        let (engine, options, unique) =
            (Arc::clone(&self.engine), self.options.clone(), self.unique);
        let running = Supervised::start(
            Arc::clone(&self.problem),
            goal_for(most),
            most,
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
            found: 0,
            outcome: None,
        }
    }
}

struct Solving<'a> {
    request: Solve<'a>,
    running: Supervised,
    found: u64,
    outcome: Option<Outcome>,
}

impl Feed for Solving<'_> {
    fn next_batch(&mut self) -> Option<Vec<Solution>> {
        self.outcome.is_none().then(|| {
            let mut solutions;
            (solutions, self.outcome) = self.running.poll();
            (self.request.watch)(&Progress {
                has_ended: self.outcome.is_some(),
                ..self.running.progress()
            });
            let room = self.request.most.saturating_sub(self.found);
            self.found += solutions.len() as u64;
            solutions.truncate(room.try_into().unwrap_or(usize::MAX));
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
        let (problem, looks_further) = (&self.request.problem, self.request.looks_further());
        let mut record = Record::of_one_run(
            subject.clone(),
            problem.rules(),
            engine.about(),
            goal_for(*most),
            options,
            outcome,
        );
        let has_all = record.status == Status::Complete && !*unique && (*most > 1 || looks_further);
        if problem.regions().is_some() && (self.found > 1 || self.found == 1 && has_all) {
            record.only_solution = Some(self.found == 1);
        }
        // What was asked for is there.
        if looks_further && self.found > 0 && record.status == Status::Timeout {
            record.status = Status::Complete;
        }
        Record {
            count: Some(self.found.min(*most)),
            unique: *unique,
            ..record
        }
    }
}
