//! A problem as a formula in conjunctive normal form.
//!
//! ```
//! use queens::{Comments, Problem};
//! use queens::sat::{Choices, Formula};
//!
//! let mut choices = Choices::default();
//! choices.encoding = "sequential".parse()?;
//! let formula = Formula::new(&Problem::new(8)?, choices)?;
//! assert_eq!((formula.variables(), formula.clauses().len()), (274, 604));
//!
//! let mut dimacs = Vec::new();
//! formula.write_dimacs(&mut dimacs, Comments::default())?;
//! assert!(String::from_utf8(dimacs)?.contains("p cnf 274 604"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) use queens_core::sat::*;
pub use queens_core::sat::{
    Cardinality, Choices, Cnf, Encoding, Formula, Lit, Model, NoFormula, Numbering,
    UnknownCardinality, UnknownEncoding, UnknownModel,
};
