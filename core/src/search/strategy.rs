//! The options of `csp` and `hill-climbing`, and their names.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use crate::words::{is_all, quoted};

/// The options of a search. Start from the default and change fields. `None` selects the default
/// for that option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Strategy {
    /// What `csp` infers after each placement.
    pub inference: Option<Inference>,
    /// Which row `csp` fills next.
    pub variable: Option<VariableOrder>,
    /// Which square of that row `csp` tries first.
    pub value: Option<ValueOrder>,
    /// When `csp` or `hill-climbing` restarts.
    pub restarts: Option<Restarts>,
    /// How many consecutive sideways moves `hill-climbing` may make. A sideways move leaves the
    /// cost unchanged.
    pub sideways: Option<u32>,
    /// Whether `hill-climbing` makes the first better move that it finds, instead of the best move.
    pub first_choice: bool,
}

/// One option of a search, such as the inference or the variable ordering.
pub trait Part: Copy + Default + PartialEq + 'static {
    const FLAG: &'static str;
    /// All values, each with its name and a description. The first is the default.
    const ALL: &'static [(Self, &'static str, &'static str)];

    fn name(self) -> &'static str {
        let own = Self::ALL.iter().find(|(part, ..)| *part == self);
        own.map_or("", |(_, name, _)| name)
    }
}

macro_rules! parts {
    ($(#[$doc:meta])* $kind:ident, $flag:literal: $($(#[$default:meta])? $part:ident, $name:literal, $summary:literal;)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $kind {
            $(#[doc = $summary] #[serde(rename = $name)] $(#[$default])? $part),*
        }

        impl Part for $kind {
            const FLAG: &'static str = $flag;
            const ALL: &'static [(Self, &'static str, &'static str)] = &[$((Self::$part, $name, $summary)),*];
        }
    };
}

parts! {
    /// What is inferred at the start, and after each placement.
    Inference, "inference":
    #[default] Forward, "forward", "Forward checking. Backtrack as soon as any row has no square left.";
    None, "none", "Do not look ahead. A row without squares is noticed when its turn comes.";
    Arc, "arc", "Maintain arc consistency between every two rows, with AC-3.";
    AllDifferent, "alldifferent", "Keep only squares that occur in a matching of rows to columns or diagonals.";
}

parts! {
    /// Which row comes next.
    VariableOrder, "variable":
    #[default] Top, "top", "The topmost row.";
    Middle, "middle", "The row nearest to the middle. On a tie, the upper row.";
    Mrv, "mrv", "The row with the fewest squares left (minimum remaining values). Ties as top.";
    MrvMiddle, "mrv-middle", "The row with the fewest squares left. Ties as middle.";
    Random, "random", "A random row.";
}

parts! {
    /// In which order the squares of a row are tried.
    ValueOrder, "value":
    #[default] Ascending, "ascending", "From left to right.";
    Middle, "middle", "From the middle outwards. On a tie, the left square comes first.";
    LeastConstraining, "least-constraining", "First the square that rules out the fewest squares of the other rows.";
    Random, "random", "In a random order.";
}

parts! {
    /// When a search restarts if it has not found a solution yet.
    Restarts, "restarts":
    #[default] None, "none", "Never restart.";
    Luby, "luby", "For csp. Restart after n, n, 2n, n, n, 2n, 4n, ... backtracks.";
    Always, "always", "For hill-climbing. Restart whenever the search is stuck.";
}

impl Strategy {
    /// Returns the options that `csp` uses, with the defaults filled in. Returns `None` if `csp`
    /// does not support them.
    pub(crate) fn for_csp(self) -> Option<Self> {
        (self.restarts != Some(Restarts::Always)).then(|| Self {
            inference: Some(self.inference.unwrap_or_default()),
            variable: Some(self.variable.unwrap_or_default()),
            value: Some(self.value.unwrap_or_default()),
            restarts: Some(self.restarts.unwrap_or_default()),
            ..Self::default()
        })
    }

    /// Like [`Self::for_csp`], for `hill-climbing`.
    pub(crate) fn for_climbing(self) -> Option<Self> {
        (self.restarts != Some(Restarts::Luby)).then(|| Self {
            restarts: Some(self.restarts.unwrap_or_default()),
            sideways: Some(self.sideways.unwrap_or_default()),
            first_choice: self.first_choice,
            ..Self::default()
        })
    }

    #[doc(hidden)]
    pub fn asks_for_csp(self) -> bool {
        self.inference.is_some()
            || self.variable.is_some()
            || self.value.is_some()
            || self.restarts == Some(Restarts::Luby)
    }

    pub(crate) fn asks_for_climbing(self) -> bool {
        self.sideways.is_some() || self.first_choice || self.restarts == Some(Restarts::Always)
    }

    /// Whether this is a strategy for `csp` without any random ordering.
    #[doc(hidden)]
    pub fn is_fixed_order(self) -> bool {
        self.variable
            .is_some_and(|order| order != VariableOrder::Random)
            && self.value != Some(ValueOrder::Random)
    }

    /// Returns the strategy without the options that have their default value.
    #[doc(hidden)]
    pub fn unusual(self) -> Self {
        fn unusual<T: Default + PartialEq>(part: Option<T>) -> Option<T> {
            part.filter(|part| *part != T::default())
        }
        Self {
            inference: unusual(self.inference),
            variable: unusual(self.variable),
            value: unusual(self.value),
            restarts: unusual(self.restarts),
            sideways: unusual(self.sideways),
            first_choice: self.first_choice,
        }
    }

    /// The flags that are set, each with its value.
    #[doc(hidden)]
    pub fn flags(self) -> Vec<(&'static str, String)> {
        let flags = [
            self.inference
                .map(|part| ("--inference", part.name().into())),
            self.variable.map(|part| ("--variable", part.name().into())),
            self.value.map(|part| ("--value", part.name().into())),
            self.restarts.map(|part| ("--restarts", part.name().into())),
            self.sideways.map(|moves| ("--sideways", moves.to_string())),
            self.first_choice
                .then_some(("--first-choice", String::new())),
        ];
        flags.into_iter().flatten().collect()
    }
}

/// The options as a user names them: any number of values for each option, or `all`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StrategyNames {
    pub inference: Vec<String>,
    pub variable: Vec<String>,
    pub value: Vec<String>,
    pub restarts: Vec<String>,
    pub sideways: Vec<u32>,
    pub first_choice: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum StrategyError {
    #[error("there is no {flag} {}; choose from {known}", quoted(name))]
    Unknown {
        flag: &'static str,
        name: String,
        known: String,
    },
    #[error(
        "this command runs one search, so each of these flags can have only one value; use \
         `queens compare` to try several"
    )]
    Several,
}

impl StrategyNames {
    pub fn combinations(&self) -> Result<Vec<Strategy>, StrategyError> {
        let sideways = or_none(self.sideways.iter().copied());
        let all = iproduct!(
            named(&self.inference)?,
            named(&self.variable)?,
            named(&self.value)?,
            named(&self.restarts)?,
            sideways
        );
        let strategy = |(inference, variable, value, restarts, sideways)| Strategy {
            inference,
            variable,
            value,
            restarts,
            sideways,
            first_choice: self.first_choice,
        };
        Ok(all.map(strategy).collect())
    }

    pub fn one(&self) -> Result<Strategy, StrategyError> {
        let all = self.combinations()?.into_iter();
        all.exactly_one().map_err(|_| StrategyError::Several)
    }
}

fn named<T: Part + Eq + std::hash::Hash>(
    names: &[String],
) -> Result<Vec<Option<T>>, StrategyError> {
    let mut parts = Vec::new();
    for name in names {
        let is_meant = |own: &str| is_all(name) || own.eq_ignore_ascii_case(name.trim());
        let meant = T::ALL
            .iter()
            .filter(|(_, own, _)| is_meant(own))
            .collect_vec();
        if meant.is_empty() {
            let known = T::ALL.iter().map(|(_, own, _)| own).join(", ");
            return Err(StrategyError::Unknown {
                flag: T::FLAG,
                name: name.clone(),
                known,
            });
        }
        parts.extend(meant.iter().map(|(part, ..)| *part));
    }
    Ok(or_none(parts.into_iter()))
}

fn or_none<T: Copy + Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<Option<T>> {
    values.unique().map(Some).pad_using(1, |_| None).collect()
}
