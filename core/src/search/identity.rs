//! What a result records about the engine that produced it.

use serde::{Deserialize, Serialize};

use super::strategy::Strategy;
use crate::sat::Model;

#[derive(Clone, Copy, Debug)]
pub struct Identity {
    pub name: &'static str,
    pub family: Family,
    pub model: Option<Model>,
    pub own_parts: fn(Strategy) -> Option<Strategy>,
    pub techniques: Techniques,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Backtracking,
    /// Repairs a full board by local search.
    Local,
    /// Solves a CNF.
    Sat,
    Tuned,
    /// Only chooses another engine.
    Chooser,
    /// An engine that a user wrote.
    Own,
}

impl Family {
    /// All families, in the order in which they are listed.
    pub const ALL: [Family; 6] = [
        Self::Backtracking,
        Self::Local,
        Self::Sat,
        Self::Tuned,
        Self::Chooser,
        Self::Own,
    ];

    /// The name that selects all engines of the family in `--engine`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backtracking => "textbook",
            Self::Local => "local",
            Self::Sat => "solvers",
            Self::Tuned => "tuned",
            Self::Chooser => "auto",
            Self::Own => "own",
        }
    }
}

/// What makes an engine faster than its algorithm alone would be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Techniques {
    pub symmetry: bool,
    pub vectors: bool,
    pub threads: bool,
}

impl Techniques {
    pub(crate) const ALL: Techniques = Techniques {
        symmetry: true,
        vectors: true,
        threads: true,
    };
}
