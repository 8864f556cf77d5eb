//! What a result records of the engine that gave it.

use serde::{Deserialize, Serialize};

use super::strategy::Strategy;
use crate::sat::Model;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub(crate) name: &'static str,
    pub(crate) family: Family,
    pub(crate) model: Option<Model>,
    pub(crate) own_parts: fn(Strategy) -> Option<Strategy>,
    pub(crate) techniques: Techniques,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Backtracking,
    /// Mends a full board.
    Local,
    /// Solves a CNF.
    Sat,
    Tuned,
    /// Only chooses another engine.
    Chooser,
    /// A user's.
    Own,
}

impl Family {
    /// In the order in which they are listed.
    pub(crate) const ALL: [Family; 6] = [
        Self::Backtracking,
        Self::Local,
        Self::Sat,
        Self::Tuned,
        Self::Chooser,
        Self::Own,
    ];

    /// The word that `--engine` takes for all its engines.
    pub(crate) fn name(self) -> &'static str {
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
pub(crate) struct Techniques {
    pub(crate) symmetry: bool,
    pub(crate) vectors: bool,
    pub(crate) threads: bool,
}

impl Techniques {
    pub(crate) const ALL: Techniques = Techniques {
        symmetry: true,
        vectors: true,
        threads: true,
    };
}
