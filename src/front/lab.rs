//! What the playground has to know to show a problem under any rules.

use itertools::Itertools;
use serde_json::json;

use super::reply::Reply;
use super::request::Request;
use crate::commands::{CommandError, Context, ErrorKind};
use crate::problem::{OpenBoard, crowded_groups};
use crate::report::artwork;
use crate::sat::{Formula, Model};

/// More broken rules than this would hide each other.
const MOST_BREACHES: usize = 12;

/// What some rules ask of a problem, and which engines take them.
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

/// The groups of each rule, and what the given pieces do to them.
pub(super) fn scene(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let problem = request.load_problem(context)?;
    let rules = artwork::groups(&problem, |_| true);
    let open = OpenBoard::new(&problem).squares;
    let ruled_out = problem
        .size()
        .squares()
        .filter(|square| open.binary_search(square).is_err());
    let breaches = crowded_groups(&problem, problem.queens()).take(MOST_BREACHES);
    let breaches = breaches.map(|fault| {
        json!({ "words": fault.to_string(), "pieces": fault.queens(), "group": fault.group() })
    });
    let models = Model::all().filter(|model| model.suits(problem.geometry()));
    Reply::of(&json!({
        "rules": rules.map_err(|error| CommandError::new(ErrorKind::TooLarge, error.to_string()))?,
        "ruled_out": ruled_out.collect_vec(),
        "breaches": breaches.collect_vec(),
        "models": models.map(Model::name).collect_vec(),
    }))
}

/// That of the default formula.
pub(super) fn size(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let formula = Formula::new(&request.load_problem(context)?, Default::default())?;
    Reply::of(&json!({ "variables": formula.variables(), "clauses": formula.size().clauses }))
}
