//! Requests about one problem.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::Venue;
use super::reply::{Refusal, Reply};
use super::request::{Request, size};
use crate::analysis::generate::{Solvability, generate_solvable};
use crate::analysis::{self, Finding, Kind, Traces, explain_with_progress};
use crate::limit::Limit;
use crate::long_run;
use crate::problem::{Problem, Regions, Solution, published};
use crate::report::Account;
use crate::search::{Engine, Goal, Job, Options, Outcome, split};
use crate::words::quoted;

/// An engine, and a problem that it takes.
pub(super) struct Query {
    pub(super) problem: Problem,
    goal: Goal,
    options: Options,
    engine: Arc<dyn Engine>,
    unique: bool,
}

impl Query {
    pub(super) fn of(
        request: &Request,
        goal: Goal,
        venue: &Venue,
        limit: &Limit,
    ) -> Result<Self, Refusal> {
        let (problem, options) = (request.problem(limit)?, request.options(&venue.engines)?);
        let name = request.engines.first().map_or("auto", String::as_str);
        let engine = venue.engines.taking(name, &problem, goal, &options)?;
        Ok(Self {
            problem,
            goal,
            options,
            engine,
            unique: request.unique,
        })
    }

    fn job<'a>(&'a self, limit: &'a Limit) -> Job<'a> {
        let job = Job::new(&self.problem)
            .goal(self.goal)
            .options(&self.options)
            .limit(limit);
        if self.unique {
            job.up_to_symmetry()
        } else {
            job
        }
    }

    pub(super) fn list(
        &self,
        limit: &Limit,
        each: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Outcome {
        self.job(limit).on_solution(each).run(self.engine.as_ref())
    }
}

pub(super) fn problem(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    let (problem, warnings) = request.puzzle()?.load(limit)?;
    let (blocks, diagonals) = problem.block_counts();
    Refusal::unless_there_is_room(
        diagonals
            .saturating_mul(problem.n())
            .saturating_add(blocks)
            .saturating_mul(4),
    )?;
    let blocks = problem.blocked_squares().sorted().dedup().collect_vec();
    let rules = problem.rules();
    let mut fields = json!({ "n": problem.n(), "queens": problem.queens(), "blocks": blocks });
    if !rules.is_default() {
        fields["rules"] = json!(rules);
        fields["regions"] = json!(problem.regions().map(Regions::rows));
        fields["has_one_in_each_row"] = json!(rules.has_one_in_each_row());
    }
    let queens = problem
        .queens()
        .iter()
        .chain(&request.placed)
        .copied()
        .unique()
        .collect();
    Ok(Reply {
        warnings,
        ..Reply::drawn(&fields, &Account::of_board(&problem, queens))?
    })
}

/// The text of a random problem's file.
pub(super) fn generate(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    let kind = match request.kind.as_deref().unwrap_or_default() {
        "blocked" => Kind::Blocked,
        "completion" => Kind::Completion,
        "diagonals" => Kind::Diagonals,
        "regions" => Kind::Regions,
        other => {
            return Err(Refusal::input(format!(
                "there is no kind {}; choose from regions, blocked, completion, diagonals",
                quoted(other)
            )));
        }
    };
    let (n, seed) = (
        size(request.size.as_deref().unwrap_or_default())?,
        request.seeds.first(),
    );
    let wanted = match request.solutions.as_deref() {
        None => None,
        Some("some") => Some(Solvability::Some),
        Some("one") => Some(Solvability::One),
        Some(other) => {
            return Err(Refusal::input(format!(
                "solutions cannot be {}; choose from some, one",
                quoted(other)
            )));
        }
    };
    let instance = generate_solvable(
        kind,
        n,
        request.count,
        seed.copied().unwrap_or(1),
        wanted,
        limit,
    )?;
    Ok(Reply {
        text: instance.to_string(),
        ..Reply::default()
    })
}

pub(super) fn count(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let search = Query::of(request, Goal::Count, venue, limit)?;
    let (job, engine) = (search.job(limit), search.engine.as_ref());
    let tasks = venue.tell.and_then(|tell| {
        Some((
            tell,
            long_run::split(engine, &search.problem, &search.options)?,
        ))
    });
    let outcome = match tasks {
        None => job.run(engine),
        Some((tell, tasks)) => job.run_as(engine, |run| {
            let (total, percent) = (tasks.tasks(), tasks.tasks().div_ceil(100));
            split::resume(tasks.as_ref(), 0, run);
            split::count_positions(tasks.as_ref(), run, 0..total, &|done, _| {
                if done % percent == 0 {
                    tell(&json!({ "done": done, "total": total }).to_string());
                }
            })
        }),
    };
    let count = Refusal::unless_complete(&outcome)?;
    if !search.unique {
        published::confirm(&search.problem, count)?;
    }
    let fields = json!({ "count": count, "engine": outcome.engine(), "seconds": outcome.time().as_secs_f64() });
    Ok(Reply {
        counters: outcome.counters(),
        ..Reply::of(&fields)?
    })
}

/// Up to `most` solutions. There are none only if that is proved.
pub(super) fn solve(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let (goal, mut solutions) = (
        if request.most > 1 {
            Goal::All
        } else {
            Goal::First
        },
        Vec::new(),
    );
    let search = Query::of(request, goal, venue, limit)?;
    Refusal::unless_there_is_room(search.problem.n())?;
    let outcome = search.list(limit, |solution| {
        solutions.push(solution);
        if solutions.len() < request.most {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    if solutions.is_empty() || outcome.ending.is_wrong {
        Refusal::unless_complete(&outcome)?;
    }
    Ok(Reply {
        is_exhaustive: outcome.count().is_ok() && solutions.len() < request.most,
        counters: outcome.counters(),
        ..Reply::of(&solutions)?
    })
}

pub(super) fn explain(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let progress = |size: usize| {
        venue.tell(
            || json!({ "words": format!("No solution; {size} queens and blocks in the reason so far") }),
        )
    };
    let explanation = explain_with_progress(
        &request.problem(limit)?,
        &request.common_options()?,
        limit,
        &progress,
    );
    match explanation.finding {
        Finding::Unknown if limit.is_reached() => Err(Refusal::out_of_time()),
        _ => Reply::drawn(&explanation, &explanation.account()),
    }
}

pub(super) fn trace(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let (problem, goal) = (
        request.problem(limit)?,
        if request.all { Goal::All } else { Goal::First },
    );
    if request.engines.is_empty() && !request.has_default_engine {
        return Err(Refusal::input("there is no engine to trace; name one"));
    }
    let options = request.options(&venue.engines)?;
    let traces = analysis::trace(
        &venue.engines,
        &request.engines,
        &problem,
        goal,
        &options,
        limit,
    )?;
    limit.check().map_err(|_| Refusal::out_of_time())?;
    let traces = Traces {
        name: request.puzzle()?.subject(&problem).problem,
        ..traces
    };
    if request.format.as_deref() == Some("html") {
        let html = traces.page().map_err(Refusal::input)?;
        return Ok(Reply {
            html,
            ..Reply::default()
        });
    }
    Ok(Reply {
        text: traces.to_string(),
        // Rules that are too large to draw still have their steps.
        html: traces.page().unwrap_or_default(),
        ..Reply::of(&traces)?
    })
}
