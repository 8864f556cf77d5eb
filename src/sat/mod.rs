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

mod at_most_one;
mod cardinality;
mod cnf;
mod fingerprint;
mod formula;
mod lex_leader;
mod limits;
mod literal;
mod model;
mod numbering;
mod shuffle;

pub(crate) mod solver;

pub use at_most_one::{Encoding, UnknownEncoding};
pub use cardinality::{Cardinality, UnknownCardinality};
pub use cnf::Cnf;
pub(crate) use cnf::{Clauses, Sink, Size};
pub use formula::Formula;
pub(crate) use limits::NO_OBJECTIVE;
pub use limits::NoFormula;
pub use literal::Lit;
pub(crate) use literal::Var;
pub use model::{Choices, Model, UnknownModel};
pub use numbering::Numbering;
