//! The counters of a search.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The counters that `--stats` reports. A counter is `None` if the engine does not have it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// Queens that were placed, without the pre-placed queens.
    pub placements: Option<u64>,
    /// Queens that were removed.
    pub backtracks: Option<u64>,
    /// Attack tests.
    pub checks: Option<u64>,
    /// Calls of the recursive search, including the first call.
    pub calls: Option<u64>,
    /// Iterations of a tuned engine's innermost loop.
    pub steps: Option<u64>,
    /// Literals that a SAT solver made true by choice.
    pub decisions: Option<u64>,
    /// Literals that a clause forced.
    pub propagations: Option<u64>,
    /// Clauses that were found false.
    pub conflicts: Option<u64>,
    /// Clauses learned from conflicts.
    pub learned: Option<u64>,
    /// Restarts of the search.
    pub restarts: Option<u64>,
    /// Nodes in the search tree of a CP or MIP solver.
    pub nodes: Option<u64>,
    /// Nodes at which a CP solver failed.
    pub failures: Option<u64>,
    /// The states in all layers of `zdd`.
    #[serde(default)]
    pub states: Option<u64>,
    /// The states in its widest layer.
    #[serde(default)]
    pub widest_layer: Option<u64>,
}

impl Counters {
    #[doc(hidden)]
    pub fn named(self) -> [(&'static str, Option<u64>); 14] {
        [
            ("placements", self.placements),
            ("backtracks", self.backtracks),
            ("checks", self.checks),
            ("calls", self.calls),
            ("steps", self.steps),
            ("decisions", self.decisions),
            ("propagations", self.propagations),
            ("conflicts", self.conflicts),
            ("learned", self.learned),
            ("restarts", self.restarts),
            ("nodes", self.nodes),
            ("failures", self.failures),
            ("states", self.states),
            ("widest_layer", self.widest_layer),
        ]
    }

    #[doc(hidden)]
    pub fn add(&mut self, other: Counters) {
        let sum =
            |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(u64::saturating_add);
        *self = Counters {
            placements: sum(self.placements, other.placements),
            backtracks: sum(self.backtracks, other.backtracks),
            checks: sum(self.checks, other.checks),
            calls: sum(self.calls, other.calls),
            steps: sum(self.steps, other.steps),
            decisions: sum(self.decisions, other.decisions),
            propagations: sum(self.propagations, other.propagations),
            conflicts: sum(self.conflicts, other.conflicts),
            learned: sum(self.learned, other.learned),
            restarts: sum(self.restarts, other.restarts),
            nodes: sum(self.nodes, other.nodes),
            failures: sum(self.failures, other.failures),
            states: sum(self.states, other.states),
            widest_layer: self.widest_layer.max(other.widest_layer),
        };
    }
}

impl fmt::Display for Counters {
    /// "113 placements, 105 backtracks, ...".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self
            .named()
            .into_iter()
            .filter_map(|(name, value)| {
                Some(format!(
                    "{} {}",
                    value?,
                    name.replace("widest_layer", "in the widest layer")
                ))
            })
            .join(", ");
        f.write_str(if words.is_empty() {
            "no counters"
        } else {
            &words
        })
    }
}
