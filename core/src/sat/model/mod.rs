//! The SAT models: several ways to express the rules as clauses. To add a model, write its file and
//! list it below.

mod board;
mod channel;
mod choices;
mod direct;
mod kind;
mod lines;
mod log;
mod order;
mod sizes;
mod support;
#[cfg(test)]
mod tests;
mod windows;

use std::str::FromStr;

use itertools::Itertools;

use crate::problem::Geometry;
pub(super) use board::NumberedBoard;
pub use choices::Choices;
pub use kind::Model;

const ALL: &[Model] = &[
    direct::MODEL,
    support::MODEL,
    order::MODEL,
    log::MODEL,
    channel::MODEL,
    lines::MODEL,
    windows::MODEL,
];

impl Model {
    /// Every model.
    pub fn all() -> impl Iterator<Item = Model> + Clone {
        ALL.iter().copied()
    }

    /// Whether the model supports these rules, and differs from the direct model under them.
    #[doc(hidden)]
    pub fn suits(self, geometry: &Geometry) -> bool {
        (self.lacks)(geometry).is_none() && !self.is_idle(geometry)
    }

    /// Whether the model is the same as the direct model under these rules.
    #[doc(hidden)]
    pub fn is_idle(self, geometry: &Geometry) -> bool {
        (self.repeats_direct)(geometry)
    }
}

impl Default for Model {
    fn default() -> Self {
        direct::MODEL
    }
}

/// The error for a name that no model has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no model {}; choose from {}", crate::words::quoted(.0), Model::all().map(Model::name).join(", "))]
pub struct UnknownModel(String);

impl FromStr for Model {
    type Err = UnknownModel;

    fn from_str(name: &str) -> Result<Self, UnknownModel> {
        Self::all()
            .find(|model| model.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownModel(name.to_owned()))
    }
}

impl Model {
    /// Estimates the size for a plain board that is too large to measure. Returns the number of
    /// clauses that do not come from an encoding, and the length of a typical clause. A model that
    /// is not listed here is estimated like `direct`.
    pub(super) fn rough_size(self, n: f64) -> (f64, f64) {
        let attacking_pairs = 7.0 * n.powi(3) / 6.0;
        match self {
            _ if self == support::MODEL => (n.powi(3), n.max(2.0)),
            _ if self == order::MODEL => (attacking_pairs, 4.0),
            _ if self == log::MODEL => (attacking_pairs, 2.0 * n.log2().max(1.0)),
            _ if self == channel::MODEL => (8.0 * n * n, 2.0),
            _ => (2.0 * n, 2.0),
        }
    }
}
