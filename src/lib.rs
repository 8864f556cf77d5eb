//! N-queens in many ways, as a SAT formula and by native search, cross-checked and fairly timed.
//!
//! ```
//! use std::ops::ControlFlow;
//! use queens::{Engines, Goal, Options, Problem, Square};
//!
//! // Nauck's puzzle of 1850: complete a board with queens on b4 and d5. `Square::at` counts from 0.
//! let puzzle = Problem::new(8)?.with_queens([Square::at(4, 1), Square::at(3, 3)])?;
//! let (engines, options) = (Engines::default(), Options::default());
//!
//! for name in ["recursive", "sat", "dlx"] {
//!     let engine = engines.get(name).ok_or("no such engine")?;
//!     assert_eq!(queens::count(engine, &puzzle, &options)?, 2);
//! }
//!
//! let auto = engines.get("auto").ok_or("no such engine")?;
//! let mut boards = Vec::new();
//! queens::solve(auto, &Problem::new(8)?, Goal::First, &options, |solution| {
//!     boards.push(solution.to_string());
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(boards, ["1 5 8 6 3 7 2 4"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Run an engine with a limit, or watch its steps | [`Job`] |
//! | Read a problem | [`ProblemFile`] |
//! | State other rules: the torus, regions, domination, your own | [`Rules`] |
//! | Build and write a CNF | [`sat::Formula`] |
//! | Check, decode, verify, explain, prove, trace, generate | [`analysis`] |
//! | Compare engines, and render the result | [`compare`] |
//! | Put a backtracking search together, or try an order of your own | [`csp`] |
//! | Add an engine or an encoding | [`Engine`], [`Encoding::new`] |
//!
//! The feature `host` adds files, worker processes and other solvers, and `cli`, the default, adds
//! the command line as `run_cli`. Without them the crate builds for `wasm32-unknown-unknown`.

// Some private parts of the crate serve only the command line. Dead code is still detected in the
// builds that include it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

use queens_core::{
    engines, formats, limit, long_run, memory, message, problem, search, vector, words,
};

// A module may use only the core, and the modules above it in this list.
pub mod sat;

pub mod analysis;

pub mod compare;

pub mod report;

#[cfg(feature = "host")]
pub mod host;

mod commands;

#[cfg(feature = "cli")]
mod cli;

#[doc(hidden)]
pub mod front;

#[cfg(test)]
#[path = "../core/src/testing/mod.rs"]
#[allow(dead_code)]
mod testing;

#[cfg(feature = "cli")]
pub use cli::run_cli;
pub use engines::{Engines, UnknownEngine, count, count_exact, csp, solve};
pub use formats::dimacs_writer::{Comments, Projection};
pub use formats::language::Language;
pub use formats::text::{InputError, Source};
pub use formats::{Dimacs, ProblemFile};
#[cfg(feature = "host")]
pub use host::files::read_problem;
pub use limit::{Limit, Stop};
pub use problem::{
    Col, Line, Objective, Problem, ProblemError, Row, Rules, RulesError, Solution, Square,
};
pub use queens_core::count::{Count, ParseCountError};
pub use sat::{Cardinality, Encoding, Model, UnknownCardinality, UnknownEncoding, UnknownModel};
pub use search::{
    About, Counters, Engine, Error, Goal, Job, Observer, Options, Outcome, Reasoning, Run, Status,
    Step,
};
