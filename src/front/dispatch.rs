//! Chooses the function that answers a request.

use serde_json::json;

use super::listener::ReplyListener;
use super::reply::Reply;
use super::request::{Request, Task};
use super::{comparing, lab, marking, modelling, solving};
use crate::commands::{CommandError, Context};
use crate::report::{artwork, catalogue};
use crate::vector::Backend;

/// `news` is the listener of the context.
pub(super) fn answer(
    request: &Request,
    context: &Context,
    news: &ReplyListener,
) -> Result<Reply, CommandError> {
    let backend = Backend::chosen().map_err(|error| CommandError::input(error.to_string()))?;
    // If a command's request has no time limit of its own, the context supplies one.
    let timed = &context.within(request.timeout()?);
    let reply = match request.task {
        Task::Engines => Reply::of(
            &json!({ "catalogue": catalogue(&context.engines, backend), "tints": artwork::TINTS }),
        ),
        Task::Rules => lab::rules(request, timed),
        Task::Scene => lab::scene(request, timed),
        Task::Judge => lab::judge(request, timed),
        Task::Size => lab::size(request, timed),
        Task::Problem => solving::problem(request, timed),
        Task::Count => solving::count(request, context),
        Task::Solve => solving::solve(request, context),
        Task::Explain => solving::explain(request, context),
        Task::Trace => solving::trace(request, timed),
        Task::Generate => solving::generate(request, timed),
        Task::Clauses => modelling::clauses(request, timed),
        Task::Export => modelling::export(request, timed),
        Task::Comment => modelling::comment(request, timed),
        #[cfg(feature = "host")]
        Task::Prove => modelling::prove(request, context),
        Task::Fit => marking::fit(request, timed),
        Task::Check => marking::check(request, context),
        Task::Decode => marking::decode(request, context),
        Task::Verify => marking::verify(request, context),
        #[cfg(feature = "host")]
        Task::Mark => marking::mark(request, context),
        Task::Compare => comparing::compare(request, context),
        Task::Report => comparing::report(request, timed),
    };
    reply.map(|reply| Reply {
        warnings: news.take_warnings(),
        ..reply
    })
}
