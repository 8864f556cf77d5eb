//! Defines what an engine is, and how to run one. This module does not depend on any particular
//! engine.

mod about;
mod counters;
mod delivery;
mod engine;
mod identity;
mod job;
mod monitor;
mod observed;
pub(crate) mod observer;
pub mod optimum;
mod outcome;
pub(crate) mod race;
mod request;
mod run;
pub mod split;
mod step;
mod strategy;
mod subtask;
pub mod threads;

pub use about::About;
pub use about::Scope;
pub use counters::Counters;
pub use engine::Engine;
pub(crate) use engine::{delegate, unsupported_reason};
pub use identity::Family;
pub(crate) use identity::Identity;
pub use identity::Techniques;
pub use job::Job;
pub use monitor::Monitor;
pub use monitor::lock;
pub(crate) use observed::Observed;
pub use observer::Observer;
pub(crate) use observer::observe;
pub use outcome::{
    Breakdown, CountOfPieces, EndStatus, Error, LayerProgress, Outcome, Pieces, Status,
};
pub use request::{Goal, Options};
pub use run::Run;
pub use step::{Reasoning, Step};
pub use strategy::Part;
pub use strategy::StrategyError;
pub use strategy::StrategyNames;
pub use strategy::{Inference, Restarts, Strategy, ValueOrder, VariableOrder};

pub use crate::limit::Flow;
pub use crate::limit::Limit;
pub use crate::limit::Stop;
