//! The user's choices among models, encodings and optional clauses.

use super::kind::Model;
use crate::problem::{Geometry, Rule, Shape};
use crate::sat::{BoundEncoder, Cardinality, Encoding};

/// Counting the k squares of a group may need k^2 clauses. This limits the sum of k^2 over all
/// groups.
const MAX_COUNTING: u64 = 200_000_000;

/// The modelling choices. Start from the default and change fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// Which variables describe the board, and which clauses express the rules.
    pub model: Model,
    /// How to encode "at most one".
    pub encoding: Encoding,
    /// How to encode bounds above one.
    pub cardinality: Cardinality,
    /// Leave out the at-least-one clauses for columns. They follow from the other clauses, but only
    /// by a pigeonhole argument, which is hard for a SAT solver.
    pub rows_only: bool,
    /// Keep only the smallest solution of each symmetry class.
    pub break_symmetry: bool,
}

impl Choices {
    /// Returns the reason why these choices cannot be combined, if there is one.
    #[doc(hidden)]
    pub fn conflict(self) -> Option<String> {
        (self.break_symmetry && self.model.code.is_some()).then(|| {
            format!(
                "the {} model has no variable for each square, but --break-symmetry needs those; \
             leave the flag out, or choose another model",
                self.model.name()
            )
        })
    }

    /// Returns the reason why these choices do not work for these rules, if there is one.
    #[doc(hidden)]
    pub fn unsupported_reason(self, geometry: &Geometry) -> Option<String> {
        if let Some(needs) = (self.model.lacks)(geometry) {
            return Some(format!(
                "the {} model needs rules that {needs}; use --model direct",
                self.model.name()
            ));
        }
        let objective = geometry
            .rules
            .objective()
            .map(|_| Rule::new(Shape::Board, 2, 2));
        let counting = geometry
            .rules
            .list()
            .iter()
            .chain(&objective)
            .filter(|rule| rule.needs_cardinality());
        let sizes = counting
            .flat_map(|rule| geometry.tally(&rule.shape, &Vec::from_iter(geometry.size.squares())));
        if sizes.map(|size| u64::from(size).pow(2)).sum::<u64>() > MAX_COUNTING {
            return Some(
                "the groups are too large to count with clauses; use a smaller board, or --format \
                 lp or opb"
                    .to_owned(),
            );
        }
        self.conflict()
    }

    pub(crate) fn bounds(self) -> BoundEncoder {
        BoundEncoder {
            encoding: self.encoding,
            cardinality: self.cardinality,
        }
    }

    /// Returns the at-most-one encoding, if the model uses one.
    #[doc(hidden)]
    pub fn used_encoding(self) -> Option<Encoding> {
        self.model.uses_encoding.then_some(self.encoding)
    }

    /// Whether each board is exactly one model, whatever its size.
    #[doc(hidden)]
    pub fn auxiliaries_are_determined(self) -> bool {
        self.used_encoding()
            .is_none_or(|encoding| encoding.auxiliaries_are_determined)
    }
}
