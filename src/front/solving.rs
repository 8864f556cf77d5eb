//! Requests about one problem.

use std::num::NonZeroU64;

use itertools::Itertools;
use serde_json::json;

use super::reply::{Reply, check_room_for};
use super::request::{Request, choice, size};
use crate::analysis::Finding;
use crate::commands::generate::ProblemKind;
use crate::commands::ranges::Values;
use crate::commands::{self, CommandError, Context, check_complete};
use crate::problem::Regions;
use crate::report::VerdictReport;
use crate::report::solutions::SolutionStream;
use crate::search::Status;

/// Reads a problem, and draws it.
pub(super) fn problem(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let problem = request.load_problem(context)?;
    let (blocks, diagonals) = problem.block_counts();
    check_room_for(
        diagonals
            .saturating_mul(problem.n())
            .saturating_add(blocks)
            .saturating_mul(4),
    )?;
    let blocks = problem.blocked_squares().sorted().dedup().collect_vec();
    let rules = problem.rules();
    let mut fields = json!({ "n": problem.n(), "width": problem.width(), "walls": problem.walls(), "queens": problem.queens(), "blocks": blocks });
    if !problem.is_default() {
        fields["rules"] = json!(rules);
        fields["regions"] = json!(problem.regions().map(Regions::rows));
        fields["has_one_in_each_row"] = json!(problem.has_one_in_each_row());
    }
    let queens = problem
        .queens()
        .iter()
        .chain(&request.placed)
        .copied()
        .unique()
        .collect();
    Reply::drawn(&fields, &VerdictReport::of_board(&problem, queens))
}

/// Replies with the text of a random problem's file.
pub(super) fn generate(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let kind = choice("kind", request.kind.as_deref().unwrap_or_default())?;
    let size = size(request.size.as_deref().unwrap_or_default())?;
    if !size.is_square() {
        return Err(CommandError::input(
            "random problems have square boards; give one number as the size",
        ));
    }
    let typed = commands::generate::Request {
        kind,
        n: Values::of([size.rows as u64]),
        count: request
            .count
            .filter(|_| kind != ProblemKind::Regions)
            .map(|count| Values::of([count as u64])),
        stars: request.count.filter(|_| kind == ProblemKind::Regions),
        solutions: request
            .solutions
            .as_deref()
            .map(|word| choice("number of solutions", word))
            .transpose()?,
        seed: request.seeds.first().map(|&seed| Values::of([seed])),
    };
    let mut reply = Reply::default();
    commands::generate::run(&typed, context, &mut |instance, _| {
        reply.text = instance.to_string();
        Ok(())
    })?;
    Ok(reply)
}

pub(super) fn count(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let typed = commands::count::Request {
        engine: request.engine()?,
        unique: request.unique,
        no_symmetry: request.no_symmetry,
        by: request
            .by
            .as_deref()
            .map(|word| choice("way to break a count down", word))
            .transpose()?,
        checkpoint: None,
        shard: None,
        problem: request.problem()?,
        parts: request.parts.clone(),
        model: request.model(),
    };
    let answer = commands::count::run(&typed, context, |_| Ok(()))?;
    check_complete(&answer.record)?;
    Ok(Reply {
        // JavaScript would round a long count in the fields.
        text: answer.record.count.clone().unwrap_or_default().to_string(),
        counters: answer.record.counters.unwrap_or_default(),
        ..Reply::of(&answer)?
    })
}

/// Starts a search for a limited number of solutions.
pub(super) fn start_solving(
    request: &Request,
    max_solutions: u64,
    context: &Context,
) -> Result<commands::solve::Answer, CommandError> {
    let typed = commands::solve::Request {
        all: false,
        random: request.random,
        limit: NonZeroU64::new(max_solutions),
        unique: request.unique,
        engine: request.engine()?,
        seed: request.seeds.first().copied(),
        problem: request.problem()?,
        parts: request.parts.clone(),
        model: request.model(),
        skips_uniqueness: true,
    };
    commands::solve::run(&typed, context, |problem| check_room_for(problem.n()))
}

/// Replies with up to `most` solutions. The list is empty only if there is none.
pub(super) fn solve(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let mut search = start_solving(request, request.most as u64, context)?;
    let solutions = std::iter::from_fn(|| search.next_batch()).concat();
    let record = search.record();
    if solutions.is_empty() || record.wrong_answer {
        check_complete(&record)?;
    }
    Ok(Reply {
        is_exhaustive: record.status == Status::Complete && solutions.len() < request.most,
        counters: record.counters.unwrap_or_default(),
        ..Reply::of(&solutions)?
    })
}

pub(super) fn explain(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let engine = request.engine()?;
    let typed = commands::explain::Request {
        timeout: engine.timeout,
        threads: engine.threads,
        problem: request.problem()?,
    };
    let limit = context.limit.within(typed.timeout);
    let explanation = commands::explain::run(&typed, context)?;
    match explanation.finding {
        Finding::Unknown if limit.is_reached() => Err(CommandError::out_of_time()),
        _ => Reply::drawn(&explanation, &explanation.account()),
    }
}

pub(super) fn trace(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    if request.engines.is_empty() && !request.has_default_engine {
        return Err(CommandError::input("there is no engine to trace; name one"));
    }
    let typed = commands::trace::Request {
        engines: request.engines.clone(),
        all: request.all,
        seed: request.seeds.first().copied(),
        problem: request.problem()?,
        parts: request.parts.clone(),
        model: request.model(),
    };
    let traces = commands::trace::run(&typed, context)?;
    if request.format.as_deref() == Some("html") {
        return Ok(Reply {
            html: traces.page()?,
            ..Reply::default()
        });
    }
    // Rules that are too large to draw still have their steps.
    Ok(Reply {
        text: traces.to_string(),
        html: traces.page().unwrap_or_default(),
        ..Reply::of(&traces)?
    })
}
