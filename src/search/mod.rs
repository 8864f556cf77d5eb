//! What an engine is, and how one is run. Nothing here knows any engine.

mod about;
mod counters;
mod delivery;
mod engine;
mod identity;
mod job;
mod monitor;
mod observed;
pub(crate) mod observer;
pub(crate) mod optimum;
mod outcome;
pub(crate) mod race;
mod request;
mod run;
pub(crate) mod split;
mod step;
mod strategy;
pub(crate) mod threads;

pub use about::About;
pub(crate) use about::Scope;
pub use counters::Counters;
pub use engine::Engine;
pub(crate) use engine::{delegate, refusal};
pub(crate) use identity::{Family, Identity, Techniques};
pub use job::Job;
pub(crate) use monitor::{Monitor, lock};
pub(crate) use observed::Observed;
pub use observer::Observer;
pub(crate) use observer::observe;
pub(crate) use outcome::Ending;
pub use outcome::{Error, Outcome, Status};
pub use request::{Goal, Options};
pub use run::Run;
pub use step::{Reasoning, Step};
pub use strategy::{Inference, Restarts, Strategy, ValueOrder, VariableOrder};
pub(crate) use strategy::{Part, StrategyError, StrategyNames};

pub(crate) use crate::limit::{Flow, Limit, Stop};
