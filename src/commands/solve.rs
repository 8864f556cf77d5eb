//! `solve`: solutions, handed over as they are found.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;
use std::sync::Arc;

use super::context::{Context, Progress};
use super::error::CommandError;
use super::options::{EngineOptions, ModelOptions, PartOptions};
use super::problems::ProblemOptions;
use super::search::Search;
use crate::compare::{Record, Subject};
use crate::engines::{auto, census};
use crate::message::{Hint, text};
use crate::problem::{Problem, Solution};
use crate::report::solutions::SolutionStream;
use crate::search::{About, Family, Goal, Options, Outcome, Status};

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Show every solution
    #[arg(short, long)]
    pub(crate) all: bool,
    /// Show at most K solutions
    #[arg(short, long, value_name = "K")]
    pub(crate) limit: Option<NonZeroU64>,
    /// Show one solution from each symmetry class
    ///
    /// The size of the class is shown with it.
    #[arg(long)]
    pub(crate) unique: bool,
    /// Draw solutions uniformly at random. --limit says how many
    #[arg(long, conflicts_with_all = ["all", "unique"])]
    pub(crate) random: bool,
    #[command(flatten)]
    pub(crate) engine: EngineOptions,
    /// The seed for --random and for the engines that make random choices
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
    #[command(flatten)]
    pub(crate) parts: PartOptions,
    #[command(flatten)]
    pub(crate) model: ModelOptions,
    /// Whether to skip the check that a puzzle with regions has only one solution.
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

/// A search that is under way. It pauses while its solutions are not taken, and stops when it is
/// dropped.
pub(crate) struct Answer {
    pub(crate) problem: Arc<Problem>,
    subject: Subject,
    engine: About,
    options: Options,
    max_solutions: u64,
    unique: bool,
    is_random: bool,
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

/// Draws a seed that differs from run to run, and tells it to the user.
fn new_seed(context: &Context) -> u64 {
    let seed = RandomState::new().hash_one(()) % 1_000_000_000;
    context.tip(format!(
        "to draw the same solutions again, add --seed {seed}"
    ));
    seed
}

/// Starts the search. `admit` can reject the problem first, if the interface could not show its
/// solutions.
pub(crate) fn run(
    request: &Request,
    context: &Context,
    admit: impl FnOnce(&Problem) -> Result<(), CommandError>,
) -> Result<Answer, CommandError> {
    let context = context.within(request.engine.timeout);
    let (problem, subject) = request.problem.load(&context)?;
    let max_solutions = request.max_solutions();
    if request.random && request.unique {
        return Err(CommandError::input(
            "random solutions are drawn from all solutions, so they cannot be one of each symmetry class; choose one of the two",
        ));
    }
    let is_random = request.random;
    let seed = request
        .seed
        .or_else(|| is_random.then(|| new_seed(&context)));
    let options = Options {
        seed,
        ..request
            .engine
            .options(&request.model, &request.parts, &context)?
    };
    // The samples have their own use for the seed, whatever the engine is.
    let for_engine = Options {
        seed: seed.filter(|_| !is_random),
        ..options.clone()
    };
    let goal = if is_random {
        Goal::All
    } else {
        goal_for(max_solutions)
    };
    let engine = request
        .engine
        .engine(&problem, goal, &for_engine, &context)?;
    admit(&problem)?;

    let about = engine.about();
    if about.family == Family::Chooser && auto::ignores_seed(&problem, goal, &for_engine) {
        let note = text("a seed alone does not give a random solution of this problem; add ")
            + Hint::Random;
        context.note(note.worded(context.wording));
    }
    let unique = request.unique;
    let wants_one_of_a_puzzle = goal == Goal::First && !unique && problem.regions().is_some();
    let checks_uniqueness =
        wants_one_of_a_puzzle && !request.skips_uniqueness && about.goals.contains(&Goal::All);
    let wanted = max_solutions + u64::from(checks_uniqueness);
    let problem = Arc::new(problem);
    let own_options = options.clone();
    let search = Search::start(
        Arc::clone(&problem),
        if checks_uniqueness { Goal::All } else { goal },
        wanted,
        &context,
        move |job| {
            let job = if unique { job.up_to_symmetry() } else { job }.options(&own_options);
            if is_random {
                job.run_as(engine.as_ref(), |run| {
                    census::sample(engine.as_ref(), wanted, run)
                })
            } else {
                job.run(engine.as_ref())
            }
        },
    );
    Ok(Answer {
        problem,
        subject,
        engine: about,
        options,
        max_solutions,
        unique,
        is_random,
        checks_uniqueness,
        context,
        search,
        found: 0,
        outcome: None,
    })
}

impl SolutionStream for Answer {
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
        if self.problem.regions().is_some()
            && !self.is_random
            && (self.found > 1 || self.found == 1 && has_all)
        {
            record.only_solution = Some(self.found == 1);
        }
        // The solution that was asked for is there, even if its uniqueness is not settled.
        if self.checks_uniqueness && self.found > 0 && record.status == Status::Timeout {
            record.status = Status::Complete;
        }
        Record {
            count: Some(self.found.min(self.max_solutions).into()),
            unique: self.unique,
            ..record
        }
    }
}
