//! What the playground has to know to show a problem under any rules.

use itertools::Itertools;
use serde_json::json;

use super::Venue;
use super::reply::{Kind, Refusal, Reply};
use super::request::Request;
use crate::limit::Limit;
use crate::problem::{OpenBoard, Square, crowded_groups};
use crate::report::artwork;
use crate::sat::{Formula, Model};

/// More broken rules than this would hide each other.
const MOST_BREACHES: usize = 12;

/// What some rules ask of a problem, and which engines take them.
pub(super) fn rules(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let mut flags = request.rules.flags(limit)?;
    let stated = flags.rules.clone().unwrap_or_default();
    let has_stars = stated.stored().stars.is_some();
    // The page keeps its number of stars while the rules change.
    flags.stars.take_if(|_| !has_stars);
    let rules = flags.resolve(&stated)?;
    let engines = venue.engines.iter().map(|engine| engine.about());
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
pub(super) fn scene(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    let problem = request.problem(limit)?;
    let rules = artwork::groups(&problem, |_| true);
    let open = OpenBoard::new(&problem).squares;
    let ruled_out = Square::all(problem.n()).filter(|square| open.binary_search(square).is_err());
    let breaches = crowded_groups(&problem, problem.queens()).take(MOST_BREACHES);
    let breaches = breaches.map(|fault| {
        json!({ "words": fault.to_string(), "pieces": fault.queens(), "group": fault.group() })
    });
    let models = Model::all().filter(|model| model.suits(problem.geometry()));
    Reply::of(&json!({
        "rules": rules.map_err(|error| Refusal::new(Kind::TooLarge, error))?,
        "ruled_out": ruled_out.collect_vec(),
        "breaches": breaches.collect_vec(),
        "models": models.map(Model::name).collect_vec(),
    }))
}

/// That of the default formula.
pub(super) fn size(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    let formula = Formula::new(&request.problem(limit)?, Default::default())?;
    Reply::of(&json!({ "variables": formula.variables(), "clauses": formula.size().clauses }))
}
