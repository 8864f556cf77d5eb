//! One function for each command, from a typed request to a typed answer.
//!
//! The command line, Python and the playground all call these functions, so they share their
//! defaults and checks. A request's fields are the command's flags: the command line fills them in
//! through `clap`, and `front` fills them in from JSON. Nothing here prints; a command talks to the
//! user through its [`Context`].

pub(crate) mod check;
#[cfg(feature = "host")]
pub(crate) mod class;
pub(crate) mod clues;
pub(crate) mod compare;
mod context;
pub(crate) mod count;
pub(crate) mod decode;
mod error;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod generate;
mod input;
#[cfg(feature = "host")]
pub(crate) mod mark;
pub(crate) mod options;
pub(crate) mod problems;
#[cfg(feature = "host")]
pub(crate) mod prove;
pub(crate) mod ranges;
pub(crate) mod report;
pub(crate) mod rules;
mod search;
pub(crate) mod solve;
#[cfg(feature = "host")]
mod split_count;
pub(crate) mod supervisor;
pub(crate) mod trace;
pub(crate) mod verify;

pub(crate) use context::{Context, Listener, Progress, Remark, SearchProgress};
pub(crate) use error::{CommandError, ErrorKind};
pub(crate) use input::Input;
pub(crate) use search::{check_complete, unproved};
