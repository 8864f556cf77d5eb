//! The core of the crate `queens`: the problem, the encodings, the engines, the formats and long
//! runs.
//!
//! It is a crate of its own so that only this part has to be fully optimized. Use `queens`, which
//! re-exports the public API. Everything else in this crate can change in any release.

// Many items are `pub` only so that `queens` can use them.
#![allow(
    missing_docs,
    clippy::len_without_is_empty,
    clippy::new_without_default
)]

// A module may use only those above it in this list.
pub mod words;

pub mod message;

pub mod count;

pub mod limit;

pub mod memory;

pub mod problem;

pub mod sat;

pub mod vector;

pub mod search;

pub mod engines;

pub mod formats;

pub mod long_run;

#[cfg(test)]
mod testing;
