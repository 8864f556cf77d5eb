//! The names of contenders. A name holds each setting that is not the default.

use std::collections::HashMap;

use itertools::Itertools;

use super::record::Record;
use crate::sat::{Cardinality, Encoding, Model};

/// Once one row has another model or encoding, all name theirs.
pub(super) fn assign(rows: &mut [Record]) {
    let names_model = rows
        .iter()
        .filter_map(Record::model)
        .any(|name| name != Model::default().name());
    let names_encoding = rows
        .iter()
        .filter_map(Record::encoding)
        .any(|name| name != Encoding::default().name());
    let names_cardinality = rows
        .iter()
        .filter_map(Record::cardinality)
        .any(|name| name != Cardinality::default().name());
    let read = rows
        .iter()
        .filter(|row| row.subject.n.is_some())
        .unique_by(|row| &row.subject.rules_fingerprint);
    let titles: HashMap<_, _> = read
        .map(|row| {
            (
                row.subject.rules_fingerprint.clone(),
                row.subject.rules_title(),
            )
        })
        .collect();
    let are_titles_distinct = titles.values().all_unique();
    let names_goal = !rows.iter().map(|row| row.goal).all_equal();
    for row in rows {
        let contender = row.contender();
        let path = [
            Some(contender.engine),
            contender.model.filter(|_| names_model),
            contender.encoding.filter(|_| names_encoding),
            contender.cardinality.filter(|_| names_cardinality),
        ];
        let encoder = contender
            .encoder
            .map(|command| format!("encoder: {command}"));
        let rules = titles
            .get(&contender.rules)
            .filter(|_| titles.len() > 1)
            .map(|title| match &contender.rules {
                Some(fingerprint) if !are_titles_distinct => format!("{title} {fingerprint:.6}"),
                _ => title.clone(),
            });
        let details = [
            rules.as_deref(),
            contender.rows_only.then_some("rows only"),
            contender.break_symmetry.then_some("symmetry broken"),
            contender.no_symmetry.then_some("no symmetry"),
            encoder.as_deref(),
            contender.source.as_deref(),
            names_goal.then_some(contender.goal),
        ];
        row.label = path.into_iter().flatten().join("/")
            + &details
                .into_iter()
                .flatten()
                .map(|detail| format!(" ({detail})"))
                .join("");
    }
}
