//! The rules of the game as clauses, in several ways. To add one, write its file and list it below.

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

use crate::problem::{Geometry, Rules};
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

    /// Whether it takes these rules, and has something of its own to say of them.
    pub(crate) fn suits(self, geometry: &Geometry) -> bool {
        (self.lacks)(geometry).is_none() && !self.is_idle(&geometry.rules)
    }

    /// Whether under these rules it only repeats the direct model.
    pub(crate) fn is_idle(self, rules: &Rules) -> bool {
        (self.repeats_direct)(rules)
    }
}

impl Default for Model {
    fn default() -> Self {
        direct::MODEL
    }
}

/// No model has this name.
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
