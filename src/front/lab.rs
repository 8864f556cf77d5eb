//! The information that the playground needs to show a problem under any rules.

use itertools::{Either, Itertools};
use serde_json::json;

use super::reply::Reply;
use super::request::Request;
use crate::commands::{CommandError, Context, ErrorKind};
use crate::problem::validate::violations;
use crate::problem::{Square, Violation};
use crate::report::artwork;
use crate::sat::{Formula, Model};

/// At most this many violations of a placement are listed.
const MAX_VIOLATIONS: usize = 5_000;

/// Describes what some rules require of a problem, and which engines support them.
pub(super) fn rules(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let mut flags = request.rules.options().load(context)?;
    let stated = flags.rules.clone().unwrap_or_default();
    let has_stars = stated.stored().stars.is_some();
    // The page keeps its number of stars while the rules change.
    flags.stars.take_if(|_| !has_stars);
    let rules = flags.resolve(&stated)?;
    let engines = context.engines.iter().map(|engine| engine.about());
    let able = engines.filter(|about| about.scope.includes(&rules));
    Reply::of(&json!({
        "name": rules.name(),
        "piece": rules.piece().name(),
        "outline": artwork::outline(rules.piece()),
        "objective": stated.objective().map(|objective| objective.name()),
        "has_regions": rules.has_regions(),
        "has_stars": has_stars,
        "needs_cardinality": rules.needs_cardinality(),
        "engines": able.map(|about| about.name).collect_vec(),
    }))
}

/// The groups of each rule, and the models and engines that support the problem.
pub(super) fn scene(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let problem = request.load_problem(context)?;
    let rules = artwork::groups(&problem, |_| true)
        .map_err(|error| CommandError::new(ErrorKind::TooLarge, error.to_string()))?;
    let models = Model::all().filter(|model| model.suits(problem.geometry()));
    let engines = context
        .engines
        .iter()
        .map(|engine| engine.about())
        .filter(|about| about.supports(&problem));
    Reply::of(&json!({
        "rules": rules,
        "models": models.map(Model::name).collect_vec(),
        "engines": engines.map(|about| about.name).collect_vec(),
    }))
}

/// Judges the pre-placed pieces together with those of the player. The objective is not judged.
pub(super) fn judge(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let problem = request.load_problem(context)?;
    let pieces = problem
        .queens()
        .iter()
        .chain(&request.placed)
        .copied()
        .sorted()
        .dedup()
        .collect_vec();
    let (broken, lacking): (Vec<Violation>, Vec<Violation>) =
        violations(&problem, &pieces, MAX_VIOLATIONS)
            .into_iter()
            .partition(|violation| !violation.queens().is_empty());
    let broken = broken.iter().unique_by(|violation| violation.to_string());
    let broken = broken.map(|violation| json!({ "words": violation.to_string(), "pieces": violation.queens(), "group": violation.group() }));
    let (uncovered, needs): (Vec<Square>, Vec<String>) =
        lacking.iter().partition_map(|violation| match violation {
            Violation::GroupViolation(breach) => breach
                .uncovered
                .map_or_else(|| Either::Right(violation.to_string()), Either::Left),
            _ => Either::Right(violation.to_string()),
        });
    let free = problem
        .size()
        .squares()
        .filter(|square| pieces.binary_search(square).is_err());
    let ruled_out = free
        .filter_map(|square| Some((square, problem.geometry().reason_against(square, &pieces)?)));
    Reply::of(&json!({
        "broken": broken.collect_vec(),
        "uncovered": uncovered.into_iter().unique().collect_vec(),
        "needs": needs,
        "ruled_out": ruled_out.collect_vec(),
    }))
}

/// The size of the default formula.
pub(super) fn size(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let formula = Formula::new(&request.load_problem(context)?, Default::default())?;
    Reply::of(&json!({ "variables": formula.variables(), "clauses": formula.size().clauses }))
}
