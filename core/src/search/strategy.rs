//! The parts that `csp` and `hill-climbing` are put together from, and their names.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use crate::words::{is_all, quoted};

/// The parts of a search. Start from the default and change fields; `None` means the first of its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Strategy {
    /// What `csp` concludes from each placement.
    pub inference: Option<Inference>,
    /// Which row `csp` fills next.
    pub variable: Option<VariableOrder>,
    /// Which square of that row `csp` tries first.
    pub value: Option<ValueOrder>,
    /// When `csp` or `hill-climbing` starts anew.
    pub restarts: Option<Restarts>,
    /// How many level moves in a row `hill-climbing` may make.
    pub sideways: Option<u32>,
    /// `hill-climbing` takes the first better move that it draws, in place of the best.
    pub first_choice: bool,
}

/// One kind of part.
pub trait Part: Copy + Default + PartialEq + 'static {
    const FLAG: &'static str;
    /// Each with its name and a sentence. The first is the default.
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
    /// What is concluded at the start, and after each placement.
    Inference, "inference":
    #[default] Forward, "forward", "Forward checking: back up as soon as any row has no square left.";
    None, "none", "No look ahead: an empty row is noticed when its turn comes.";
    Arc, "arc", "Keep every two rows arc consistent, by AC-3.";
    AllDifferent, "alldifferent", "Keep the squares that some matching of rows to columns, or to diagonals, uses.";
}

parts! {
    /// Which row comes next.
    VariableOrder, "variable":
    #[default] Top, "top", "The topmost row.";
    Middle, "middle", "The row nearest the middle, the upper of two.";
    Mrv, "mrv", "Minimum remaining values: the row with the fewest squares left, then as top.";
    MrvMiddle, "mrv-middle", "The row with the fewest squares left, then as middle.";
    Random, "random", "Any row.";
}

parts! {
    /// In which order the squares of a row are tried.
    ValueOrder, "value":
    #[default] Ascending, "ascending", "From left to right.";
    Middle, "middle", "From the middle outwards, the left of two first.";
    LeastConstraining, "least-constraining", "First the square that strikes the fewest of the other rows.";
    Random, "random", "In any order.";
}

parts! {
    /// When a search that has found no solution yet starts anew.
    Restarts, "restarts":
    #[default] None, "none", "Never start anew.";
    Luby, "luby", "For csp: after n, n, 2n, n, n, 2n, 4n, ... backtracks, until it has a solution.";
    Always, "always", "For hill-climbing: whenever it is stuck.";
}

impl Strategy {
    /// The parts that `csp` uses, each filled in; `None` if it cannot follow them.
    pub(crate) fn for_csp(self) -> Option<Self> {
        (self.restarts != Some(Restarts::Always)).then(|| Self {
            inference: Some(self.inference.unwrap_or_default()),
            variable: Some(self.variable.unwrap_or_default()),
            value: Some(self.value.unwrap_or_default()),
            restarts: Some(self.restarts.unwrap_or_default()),
            ..Self::default()
        })
    }

    /// As [`Self::for_csp`], for `hill-climbing`.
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

    /// Whether it is one of `csp` that has no random order.
    #[doc(hidden)]
    pub fn is_fixed_order(self) -> bool {
        self.variable
            .is_some_and(|order| order != VariableOrder::Random)
            && self.value != Some(ValueOrder::Random)
    }

    /// Without the parts that are the default anyway.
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

/// Parts as a user names them: any number of each kind, or `all`.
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
    #[error("one search has one part of each kind; name one, or race several with `compare`")]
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
