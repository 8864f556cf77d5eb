//! `explain`: a minimal reason why a problem has no solution.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::context::{Context, Progress};
use super::error::CommandError;
use super::problems::ProblemOptions;
use super::supervisor::{GRACE, Supervisor};
use crate::analysis::{Explanation, Finding, explain_with_progress};
use crate::formats::typed;
use crate::search::Options;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Stop after this time, and show the smallest reason so far [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    /// How many threads to use [default: all cores]
    #[arg(short, long, value_name = "T", value_parser = typed::threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
}

/// The finding is [`Finding::Unknown`] if the work was stopped before it had any.
pub(crate) fn run(request: &Request, context: &Context) -> Result<Explanation, CommandError> {
    let context = context.within(request.timeout);
    let (problem, _) = request.problem.load(&context)?;
    let options = Options {
        threads: request.threads.unwrap_or_else(typed::all_cores),
        ..Options::default()
    };
    context.progress(Progress::Activity("Looking for a solution"));

    let own_problem = problem.clone();
    let own_context = context.clone();
    let supervisor = Supervisor::start(context.runtime, GRACE, move |_| {
        let show = |size: usize| {
            own_context.progress(Progress::Activity(&format!(
                "No solution. Shrinking the reason, which has {size} queens and blocked squares"
            )))
        };
        explain_with_progress(&own_problem, &options, &own_context.limit, &show)
    });
    let explanation = supervisor.wait(|| context.limit.is_reached());
    context.progress(Progress::Done);
    Ok(explanation.unwrap_or(Explanation {
        problem,
        finding: Finding::Unknown,
        rules: Vec::new(),
        conflict: None,
    }))
}
