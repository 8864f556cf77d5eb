//! What an engine is, and how one is run. Nothing here knows any engine.

pub(crate) mod about;
mod engine;
pub(crate) mod observer;
mod outcome;
pub(crate) mod run;
pub(crate) mod split;

pub use about::About;
pub(crate) use about::Techniques;
pub use engine::Engine;
pub(crate) use engine::own_refusal;
pub(crate) use outcome::{Answer, Outcome, Status, find_one};
pub use outcome::{Error, count, solve};
pub use run::{Goal, Options, Run, Stop};

pub(crate) use crate::engines::{Engines, refusal};
pub(crate) use crate::limit::Limit;
