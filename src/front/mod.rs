//! The JSON interface, through which the Python package and the playground call the commands.
//!
//! Each function here turns a request in JSON into a command's typed request, and its answer into a
//! reply. This is not part of the public API. It is released together with `bindings/`, and changes
//! with it.

pub mod browser;
mod comparing;
mod dispatch;
mod lab;
mod listener;
mod marking;
mod modelling;
#[cfg(feature = "cli")]
pub mod native;
mod reply;
mod request;
mod solving;
#[cfg(test)]
mod tests;
mod wording;
