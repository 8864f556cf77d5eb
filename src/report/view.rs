//! What the tables and the notes of a comparison share.

use itertools::Itertools;

use crate::compare::{Comparison, Subject};
use crate::words::counted;

pub(super) struct View<'a> {
    pub(super) comparison: &'a Comparison,
}

pub(super) fn shown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

pub(super) fn heading(subject: &Subject) -> String {
    let name = if subject.is_size() {
        format!("n = {}", subject.problem)
    } else {
        subject.problem.clone()
    };
    let squares = |noun, squares: &[crate::problem::Square]| {
        (!squares.is_empty()).then(|| format!("{noun} on {}", squares.iter().join(" ")))
    };
    let added = [
        squares("queens", &subject.queens),
        squares("blocks", &subject.blocks),
        subject.diagonals.map(|count| counted(count, "diagonal")),
    ];
    std::iter::once(name)
        .chain(added.into_iter().flatten())
        .join(", ")
}
