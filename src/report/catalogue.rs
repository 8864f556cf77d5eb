//! The engines, models and encodings, as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::engines::Engines;
use crate::sat::Model;
use crate::search::{About, Family};
use crate::vector::Backend;

pub(crate) fn catalogue(engines: &Engines, backend: Backend) -> Value {
    let entry = |name: &str, summary: &str| json!({ "name": name, "summary": summary });
    json!({
        "engines": engines.iter().map(|engine| fields(engine.about())).collect_vec(),
        "models": Model::all().map(|model| entry(model.name(), model.summary)).collect_vec(),
        "encodings": engines.encodings().map(|encoding| entry(encoding.name(), encoding.summary)).collect_vec(),
        "simd": backend.name(),
    })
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
        "uses": about.techniques,
        "sat": about.family == Family::Sat,
        "traces": about.traces,
        "shards": about.splitter.is_some(),
    })
}
