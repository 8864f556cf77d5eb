//! The engines, models and encodings, as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::engines::Engines;
use crate::problem::Rules;
use crate::sat::{Cardinality, Model};
use crate::search::{About, Family, Inference, Part, Restarts, ValueOrder, VariableOrder};
use crate::vector::Backend;

pub(crate) fn catalogue(engines: &Engines, backend: Backend) -> Value {
    let entry = |name: &str, summary: &str| json!({ "name": name, "summary": summary });
    json!({
        "engines": engines.iter().map(|engine| fields(engine.about())).collect_vec(),
        "models": Model::all().map(|model| entry(model.name(), model.summary)).collect_vec(),
        "encodings": engines.encodings().map(|encoding| entry(encoding.name(), encoding.summary)).collect_vec(),
        "cardinalities": Cardinality::all().map(|own| entry(own.name(), own.summary)).collect_vec(),
        "parts": Value::from_iter(parts_by_flag().map(|(flag, parts)| (flag, Value::from_iter(parts.into_iter().map(|[name, summary]| entry(name, summary)))))),
        "rules": built_in_rules(),
        "simd": backend.name(),
    })
}

/// The name and the summary of each part of a search.
pub(crate) fn parts_by_flag() -> [(&'static str, Vec<[&'static str; 2]>); 4] {
    fn of<T: Part>() -> (&'static str, Vec<[&'static str; 2]>) {
        (
            T::FLAG,
            T::ALL
                .iter()
                .map(|&(_, name, summary)| [name, summary])
                .collect(),
        )
    }
    [
        of::<Inference>(),
        of::<VariableOrder>(),
        of::<ValueOrder>(),
        of::<Restarts>(),
    ]
}

pub(crate) fn built_in_rules() -> Vec<Value> {
    let entry = |rules: Rules| json!({ "name": rules.name(), "summary": rules.summary(), "text": rules.text() });
    Rules::all().map(entry).collect()
}

fn fields(about: About) -> Value {
    json!({
        "name": about.name,
        "summary": about.summary,
        "family": about.family.name(),
        "goals": about.goals,
        "largest_n": about.largest_n,
        "most_open_rows": about.most_open_rows,
        "plain_boards_only": about.plain_only,
        "rules": about.scope.name(), "any_board": about.any_board,
        "uses": about.techniques,
        "sat": about.family == Family::Sat,
        "traces": about.traces,
        "shards": about.splitter.is_some(),
    })
}
