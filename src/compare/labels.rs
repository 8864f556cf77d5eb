//! The names of contenders. A name holds each setting that is not the default.

use itertools::Itertools;

use super::record::Record;
use crate::sat::{Encoding, Model};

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
    let names_goal = !rows.iter().map(|row| row.goal).all_equal();
    for row in rows {
        let contender = row.contender();
        let path = [
            Some(contender.engine),
            contender.model.filter(|_| names_model),
            contender.encoding.filter(|_| names_encoding),
        ];
        let encoder = contender
            .encoder
            .map(|command| format!("encoder: {command}"));
        let details = [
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
