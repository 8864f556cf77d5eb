//! `count`: the number of solutions, checked against the published number where there is one.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::context::{Context, Progress};
use super::error::CommandError;
use super::options::{EngineOptions, ModelOptions, PartOptions};
use super::problems::ProblemOptions;
use super::search::Search;
use super::supervisor::Runtime;
use crate::Count;
use crate::analysis::{advice_on_rules, in_words};
use crate::compare::{Record, Subject};
use crate::engines::{auto, census};
use crate::long_run;
use crate::long_run::outlook::hopeless;
use crate::long_run::shard::{self, Shard, Stamp};
use crate::message::{Hint, text};
use crate::problem::symmetry::Burnside;
use crate::problem::{Problem, published};
use crate::search::{Breakdown, Engine, Family, Goal, Job, Options, Outcome, Status, split};

#[derive(clap::Args)]
pub(crate) struct Request {
    #[command(flatten)]
    pub(crate) engine: EngineOptions,
    /// Give a count for each number of pieces, or for each square
    #[arg(long, value_name = "WHAT", ignore_case = true, conflicts_with_all = ["unique", "checkpoint", "shard"])]
    pub(crate) by: Option<By>,
    /// Count solutions that are rotations or reflections of each other as one
    ///
    /// Only the symmetries that map the problem onto itself are used.
    #[arg(long)]
    pub(crate) unique: bool,
    /// Do not let the engine use symmetry, for a fair comparison with another program
    #[arg(long, conflicts_with = "break_symmetry")]
    pub(crate) no_symmetry: bool,
    /// Save the progress in this file every second, and resume from it
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    /// Split the count into K equal parts, and count only part I
    #[arg(long, value_name = "I/K")]
    pub(crate) shard: Option<Shard>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
    #[command(flatten)]
    pub(crate) parts: PartOptions,
    #[command(flatten)]
    pub(crate) model: ModelOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum By {
    /// The number of solutions for each number of pieces
    #[value(alias = "piece")]
    Pieces,
    /// For each square, the number of solutions with a piece there
    #[value(alias = "squares")]
    Square,
}

/// The result of a count. It serializes as the JSON of `count`.
#[derive(Serialize)]
pub(crate) struct Answer {
    #[serde(skip)]
    pub(crate) problem: Arc<Problem>,
    /// The result, which may be incomplete. See [`super::check_complete`].
    #[serde(flatten)]
    pub(crate) record: Record,
    #[serde(flatten)]
    pub(crate) breakdown: Option<Breakdown>,
}

/// Runs the count. `admit` can reject the problem first, if the interface could not show the
/// answer.
pub(crate) fn run(
    request: &Request,
    context: &Context,
    admit: impl FnOnce(&Problem) -> Result<(), CommandError>,
) -> Result<Answer, CommandError> {
    let context = &context.within(request.engine.timeout);
    let (problem, subject) = request.problem.load(context)?;
    admit(&problem)?;
    count(request, problem, subject, context)
}

/// Counts each size of a range in turn. The answers end after the first one that is incomplete.
pub(crate) fn run_range(
    request: &Request,
    context: &Context,
    each: &mut dyn FnMut(Answer) -> Result<(), CommandError>,
) -> Result<(), CommandError> {
    if request.checkpoint.is_some() || request.shard.is_some() {
        return Err(CommandError::input(
            "--checkpoint and --shard work on one problem; give one size instead of a range",
        ));
    }
    let context = &context.within(request.engine.timeout);
    let sources = request.problem.source.expand()?;
    // A mistake at any size is reported before the first count.
    let problems: Vec<_> = sources
        .iter()
        .map(|source| request.problem.additions.load_one(source, context))
        .collect::<Result<_, _>>()?;
    for (problem, subject) in problems {
        let answer = count(request, problem, subject, context)?;
        let is_complete = answer.record.status == Status::Complete;
        each(answer)?;
        if !is_complete {
            break;
        }
    }
    Ok(())
}

fn count(
    request: &Request,
    problem: Problem,
    subject: Subject,
    context: &Context,
) -> Result<Answer, CommandError> {
    if request.by.is_some() && request.unique {
        return Err(CommandError::input(
            "symmetry classes cannot be counted by pieces or by square; choose one of the two",
        ));
    }
    let problem = Arc::new(problem);
    let options = Options {
        no_symmetry: request.no_symmetry,
        ..request
            .engine
            .options(&request.model, &request.parts, context)?
    };
    let goal = if request.by.is_some() {
        Goal::All
    } else {
        Goal::Count
    };
    let engine = request.engine.engine(&problem, goal, &options, context)?;
    give_tips(request, &problem, engine.as_ref(), &options, context);

    // For N-queens the number of classes follows from the count. Under other rules the search picks
    // them out.
    let picks_classes = request.unique && !problem.is_queens();
    let is_split = request.checkpoint.is_some() || request.shard.is_some();
    if is_split && picks_classes {
        return Err(CommandError::input(
            "under these rules, a count of symmetry classes cannot be split; leave out --unique, \
             or leave out --checkpoint and --shard",
        ));
    }
    let (mut outcome, split) = match is_split {
        #[cfg(feature = "host")]
        true => {
            let shard = request.shard.unwrap_or(Shard::WHOLE);
            let count = super::split_count::SplitCount {
                problem: &problem,
                subject: &subject,
                options: &options,
                shard,
                context,
            };
            count.run(Arc::clone(&engine), request.checkpoint.as_deref())?
        }
        _ => (
            count_whole(
                &problem,
                Arc::clone(&engine),
                options.clone(),
                request.by,
                picks_classes,
                context,
            )?,
            None,
        ),
    };
    context.progress(Progress::Done);
    if let (Ok(count), None, false) = (outcome.count_exact(), request.shard, picks_classes) {
        published::confirm(&problem, count)?;
    }

    let mut classes = None;
    if request.unique && !picks_classes && outcome.status() == Status::Complete {
        classes = Burnside::of(&problem, &|| context.limit.is_reached());
        if classes.is_none() {
            outcome.ending.status = Status::at(&context.limit).unwrap_or(Status::Interrupted);
        }
    }
    let is_complete = outcome.status() == Status::Complete;
    let breakdown = request.by.filter(|_| is_complete).map(|by| {
        // If the pre-placed pieces break a rule, no engine has run.
        outcome.notes.breakdown.take().unwrap_or_else(|| match by {
            By::Pieces => Breakdown::ByPieces(Vec::new()),
            By::Square => {
                Breakdown::BySquare(vec![vec![Count::default(); problem.width()]; problem.n()])
            }
        })
    });
    let mut record = Record::of_one_run(
        subject,
        problem.rules(),
        engine.about(),
        Goal::Count,
        &options,
        outcome,
    );
    record.unique = request.unique;
    if let Some((shard, split)) = request.shard.zip(split) {
        record.shard = Some(Stamp {
            version: shard::VERSION,
            shard,
            split,
            classes,
        });
    } else if let Some(burnside) = classes {
        record.count = Some(burnside.classes(record.found()).into());
    }
    Ok(Answer {
        problem,
        record,
        breakdown,
    })
}

/// Says at the start if the count is obviously 0, or cannot finish.
fn give_tips(
    request: &Request,
    problem: &Problem,
    engine: &dyn Engine,
    options: &Options,
    context: &Context,
) {
    let may_be_obvious = problem.contradiction().is_some() || !problem.is_queens();
    if let Some(reason) = may_be_obvious.then(|| in_words(problem)).flatten() {
        match advice_on_rules(problem).filter(|_| !request.problem.source.is_range()) {
            Some(advice) => context.note(format!(
                "there is no solution: {reason}. {}",
                advice.worded(context.wording)
            )),
            None => context.tip(format!("there is no solution: {reason}")),
        }
    }
    if let Some(objective) = problem
        .rules()
        .objective()
        .filter(|_| request.by == Some(By::Pieces))
    {
        let note = text(format!(
            "these rules ask for the {} pieces, so the table has one row. For every number of pieces, add ",
            objective.name()
        )) + Hint::AnyPieces;
        context.note(note.worded(context.wording));
    }
    let cores = options.threads.get() as f64 * request.shard.map_or(1.0, |shard| shard.of.into());
    if let Some(exponent) =
        hopeless(problem, &engine.about(), cores).filter(|_| request.by != Some(By::Square))
    {
        let likely = if problem.is_plain() { "" } else { "probably " };
        context.tip(format!(
            "this board {likely}has over 10^{exponent} solutions, so counting them would take \
             longer than a lifetime. Add --timeout to get a lower bound, or use `queens solve` to \
             get one solution"
        ));
    }
}

fn count_whole(
    problem: &Arc<Problem>,
    engine: Arc<dyn Engine>,
    options: Options,
    by: Option<By>,
    picks_classes: bool,
    context: &Context,
) -> Result<Outcome, CommandError> {
    // A browser has no second thread to watch the search, so there the search reports each finished
    // task. Under other rules that would keep `auto` from trying `zdd`, which has no tasks.
    let may_use_zdd = engine.about().family == Family::Chooser && !auto::has_tuned_counter(problem);
    let reports_tasks = context.runtime == Runtime::Browser && !may_use_zdd;
    let tasks = reports_tasks
        .then(|| long_run::split(engine.as_ref(), problem, &options))
        .flatten();
    let listener = Arc::clone(&context.listener);
    let work = move |job: Job<'_>| {
        let job = if picks_classes {
            job.up_to_symmetry()
        } else {
            job
        }
        .options(&options);
        match by {
            Some(By::Pieces) => {
                return job.run_as(engine.as_ref(), |run| {
                    census::by_pieces(engine.as_ref(), run)
                });
            }
            Some(By::Square) => {
                return job.run_as(engine.as_ref(), |run| {
                    census::by_square(engine.as_ref(), run)
                });
            }
            None => {}
        }
        let Some(tasks) = tasks.filter(|_| !picks_classes) else {
            return job.run(engine.as_ref());
        };
        job.run_as(engine.as_ref(), |run| {
            let total = tasks.tasks();
            split::resume(tasks.as_ref(), 0, run);
            split::count_positions(tasks.as_ref(), run, 0..total, &|done, _| {
                listener.progress(Progress::Tasks(done, total))
            })
        })
    };
    Search::start(Arc::clone(problem), Goal::Count, 0, context, work).finish(|| Ok(()))
}
