//! The user's choices among models, encodings and optional clauses.

use super::kind::Model;
use crate::sat::at_most_one::Encoding;

/// The modelling choices. Start from the default and change fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choices {
    /// The variables, and the clauses that say the rules.
    pub model: Model,
    /// How to say "at most one".
    pub encoding: Encoding,
    /// Leave out the at-least-one clauses on columns. They follow from the rest, but only by a
    /// pigeonhole argument, which a SAT solver is bad at.
    pub rows_only: bool,
    /// Keep only the least solution of each symmetry class.
    pub break_symmetry: bool,
}

impl Choices {
    /// Why there is no formula with these choices.
    pub(crate) fn conflict(self) -> Option<String> {
        (self.break_symmetry && self.model.code.is_some()).then(|| format!("the {} model has no variable for each square, which --break-symmetry needs; leave it out, or take another model", self.model.name()))
    }

    /// The encoding, if the model has a use for one.
    pub(crate) fn used_encoding(self) -> Option<Encoding> {
        self.model.uses_encoding.then_some(self.encoding)
    }

    /// Whether each board is exactly one model, whatever its size.
    pub(crate) fn helpers_are_determined(self) -> bool {
        self.used_encoding()
            .is_none_or(|encoding| encoding.helpers_are_determined)
    }
}
