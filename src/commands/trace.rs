//! `trace`: the steps of a search.

use super::context::Context;
use super::error::CommandError;
use super::options::{ModelOptions, PartOptions, note_unused_by_engine};
use super::problems::ProblemOptions;
use crate::analysis::{Traces, trace};
use crate::search::{Goal, Options};

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The engines to trace [default: recursive, or groups under other rules]
    ///
    /// You can also name a family (local, solvers). On a web page, the engines run side by side.
    #[arg(short, long = "engine", value_name = "A,B", value_delimiter = ',')]
    pub(crate) engines: Vec<String>,
    /// Continue after the first solution, to the end of the search
    #[arg(short, long)]
    pub(crate) all: bool,
    /// The seed for random choices
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
    #[command(flatten)]
    pub(crate) parts: PartOptions,
    #[command(flatten)]
    pub(crate) model: ModelOptions,
}

pub(crate) fn run(request: &Request, context: &Context) -> Result<Traces, CommandError> {
    let (problem, subject) = request.problem.load(context)?;
    let goal = if request.all { Goal::All } else { Goal::First };
    let options = Options {
        seed: request.seed,
        strategy: request.parts.names().one()?,
        ..request.model.options(context)?
    };
    let traces = trace(
        &context.engines,
        &request.engines,
        &problem,
        goal,
        &options,
        &context.limit,
    )?;
    context
        .limit
        .check()
        .map_err(|_| CommandError::out_of_time())?;
    for engine in traces
        .runs
        .iter()
        .filter_map(|trace| context.engines.get(trace.engine))
    {
        note_unused_by_engine(&engine.about(), &options, context);
    }
    if let Some(cut) = traces.runs.iter().find(|trace| trace.truncated) {
        context.tip(format!(
            "the trace reached its limit of {} steps; use a smaller board to see a whole search",
            cut.events.len()
        ));
    }
    Ok(Traces {
        name: subject.problem,
        ..traces
    })
}
