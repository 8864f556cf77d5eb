//! The names of contenders. A name holds each setting that is not the default.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::record::Record;
use crate::sat::{Cardinality, Encoding, Model};
use crate::search::{Part, Strategy};

/// Assigns the labels. If any row has a model or an encoding other than the default, all rows name
/// theirs.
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
    let names_parts = rows
        .iter()
        .any(|row| row.contender().strategy.asks_for_csp());
    let names_goal = !rows.iter().map(|row| row.goal).all_equal();
    let of_solvers = rows.iter().filter(|row| row.threads.is_none());
    let (shuffled, in_order): (Vec<&Record>, Vec<&Record>) =
        of_solvers.partition(|row| row.shuffled);
    let in_order: HashSet<&str> = in_order.iter().map(|row| row.engine()).collect();
    let names_shuffling = shuffled.iter().any(|row| in_order.contains(row.engine()));
    for row in rows {
        let contender = row.contender();
        let path = [
            Some(contender.engine),
            contender.choices.model.filter(|_| names_model),
            contender.choices.encoding.filter(|_| names_encoding),
            contender.choices.cardinality.filter(|_| names_cardinality),
        ];
        let Strategy {
            inference,
            variable,
            value,
            ..
        } = row.strategy;
        let parts = [
            inference.map(Part::name),
            variable.map(Part::name),
            value.map(Part::name),
        ];
        let parts = parts.map(|name| name.filter(|_| names_parts).map(str::to_owned));
        let Strategy {
            restarts,
            sideways,
            first_choice,
            ..
        } = contender.strategy;
        let restarts = restarts.map(|when| format!("restarts: {}", when.name()));
        let sideways = sideways.map(|moves| format!("sideways: {moves}"));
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
            sideways.as_deref(),
            first_choice.then_some("first choice"),
            restarts.as_deref(),
            contender.choices.rows_only.then_some("rows only"),
            contender
                .choices
                .break_symmetry
                .then_some("symmetry broken"),
            contender.no_symmetry.then_some("no symmetry"),
            (contender.shuffled && names_shuffling).then_some("shuffled"),
            encoder.as_deref(),
            contender.source.as_deref(),
            names_goal.then_some(contender.goal),
        ];
        row.label = path.into_iter().chain(parts).flatten().join("/")
            + &details
                .into_iter()
                .flatten()
                .map(|detail| format!(" ({detail})"))
                .join("");
    }
}
