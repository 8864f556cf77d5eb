//! Engines side by side: repeats, time limits, statistics and the cross-check.
//!
//! ```
//! use queens::Engines;
//! use queens::compare::Sweep;
//! use queens::report::Format;
//!
//! let comparison = Sweep::new(&Engines::default()).sizes(4..=6)?.engines(["bitmask", "sat"]).runs(1).run()?;
//! assert!(!comparison.has_wrong_answer());
//! assert_eq!(comparison.results()[5].count(), Some(4));
//! assert!(comparison.render(Format::Markdown)?.contains("| sat |"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod bench;
mod comparison;
pub(crate) mod design;
pub(crate) mod environment;
pub(crate) mod join;
pub(crate) mod journal;
mod labels;
pub(crate) mod measure;
pub(crate) mod merge;
pub(crate) mod record;
pub(crate) mod resume;
pub(crate) mod row_spec;
pub(crate) mod sample;
pub(crate) mod schedule;
pub(crate) mod standing;
pub(crate) mod statistics;
mod sweep;
pub(crate) mod transition;

pub use comparison::Comparison;
pub(crate) use environment::Environment;
pub use record::Record;
pub(crate) use record::Subject;
pub(crate) use record::grouped;
pub use sweep::{Sweep, SweepError};
