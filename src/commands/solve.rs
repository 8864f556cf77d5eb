//! `solve`: solutions, handed over as they are found.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::context::{Context, Progress};
use super::error::CommandError;
use super::options::{EngineOptions, ModelOptions, PartOptions};
use super::problems::ProblemOptions;
use super::search::Search;
use crate::compare::{Record, Subject};
use crate::problem::{Problem, Solution};
use crate::report::solutions::Feed;
use crate::search::{About, Goal, Options, Outcome, Status};

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Show every solution
    #[arg(short, long)]
    pub(crate) all: bool,
    /// Show at most K solutions
    #[arg(short, long, value_name = "K")]
    pub(crate) limit: Option<NonZeroU64>,
    /// Show one solution of each symmetry class, with the size of the class
    #[arg(long)]
    pub(crate) unique: bool,
    #[command(flatten)]
    pub(crate) engine: EngineOptions,
    /// Seed the random choices; with it `auto` finds a random solution of a plain board
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
    #[command(flatten)]
    pub(crate) parts: PartOptions,
    #[command(flatten)]
    pub(crate) model: ModelOptions,
    /// Do not search on to learn whether the solution of a puzzle with regions is the only one.
    #[arg(skip)]
    pub(crate) skips_uniqueness: bool,
}

impl Request {
    pub(crate) fn max_solutions(&self) -> u64 {
        self.limit.map_or(
            if self.all || self.unique { u64::MAX } else { 1 },
            NonZeroU64::get,
        )
    }
}

/// A search that is under way. It pauses while its solutions are not taken, and stops when it is dropped.
pub(crate) struct Answer {
    pub(crate) problem: Arc<Problem>,
    subject: Subject,
    engine: About,
    options: Options,
    max_solutions: u64,
    unique: bool,
    /// Whether the search goes on to a second solution, only to learn whether there is one.
    checks_uniqueness: bool,
    context: Context,
    search: Search,
    found: u64,
    outcome: Option<Outcome>,
}

fn goal_for(max_solutions: u64) -> Goal {
    if max_solutions == 1 {
        Goal::First
    } else {
        Goal::All
    }
}

/// Starts the search. `admit` can refuse the problem first, if the interface could not show its solutions.
pub(crate) fn run(
    request: &Request,
    context: &Context,
    admit: impl FnOnce(&Problem) -> Result<(), CommandError>,
) -> Result<Answer, CommandError> {
    let context = context.within(request.engine.timeout);
    let (problem, subject) = request.problem.load(&context)?;
    let max_solutions = request.max_solutions();
    let options = Options {
        seed: request.seed,
        ..request
            .engine
            .options(&request.model, &request.parts, &context)?
    };
    let engine = request
        .engine
        .engine(&problem, goal_for(max_solutions), &options, &context)?;
    admit(&problem)?;

    let about = engine.about();
    let unique = request.unique;
    let wants_one_of_a_puzzle = max_solutions == 1 && !unique && problem.regions().is_some();
    let checks_uniqueness =
        wants_one_of_a_puzzle && !request.skips_uniqueness && about.goals.contains(&Goal::All);
    let wanted = max_solutions + u64::from(checks_uniqueness);
    let problem = Arc::new(problem);
    let own_options = options.clone();
    let search = Search::start(
        Arc::clone(&problem),
        goal_for(wanted),
        wanted,
        &context,
        move |job| {
            if unique { job.up_to_symmetry() } else { job }
                .options(&own_options)
                .run(engine.as_ref())
        },
    );
    Ok(Answer {
        problem,
        subject,
        engine: about,
        options,
        max_solutions,
        unique,
        checks_uniqueness,
        context,
        search,
        found: 0,
        outcome: None,
    })
}

impl Feed for Answer {
    fn next_batch(&mut self) -> Option<Vec<Solution>> {
        if self.outcome.is_some() {
            return None;
        }
        let (mut solutions, outcome) = self.search.poll();
        if outcome.is_some() {
            self.context.progress(Progress::Done);
        }
        self.outcome = outcome;
        let room = self.max_solutions.saturating_sub(self.found);
        self.found += solutions.len() as u64;
        solutions.truncate(room.try_into().unwrap_or(usize::MAX));
        Some(solutions)
    }

    fn record(&self) -> Record {
        let outcome = self
            .outcome
            .clone()
            .unwrap_or_else(|| self.search.outcome(Status::Interrupted.into()));
        let goal = goal_for(self.max_solutions);
        let mut record = Record::of_one_run(
            self.subject.clone(),
            self.problem.rules(),
            self.engine,
            goal,
            &self.options,
            outcome,
        );
        let has_all = record.status == Status::Complete
            && !self.unique
            && (goal == Goal::All || self.checks_uniqueness);
        if self.problem.regions().is_some() && (self.found > 1 || self.found == 1 && has_all) {
            record.only_solution = Some(self.found == 1);
        }
        // The solution that was asked for is there, even if its uniqueness is not settled.
        if self.checks_uniqueness && self.found > 0 && record.status == Status::Timeout {
            record.status = Status::Complete;
        }
        Record {
            count: Some(self.found.min(self.max_solutions)),
            unique: self.unique,
            ..record
        }
    }
}
