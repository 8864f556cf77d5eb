//! A problem as a formula in conjunctive normal form.

mod at_most_one;
mod bounds;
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

pub mod solver;

pub use at_most_one::{Encoding, UnknownEncoding};
pub use bounds::BoundEncoder;
pub use cardinality::{Cardinality, UnknownCardinality};
pub use cnf::Clauses;
pub use cnf::Cnf;
pub use cnf::Sink;
pub use cnf::Size;
pub use formula::Formula;
pub use limits::NoFormula;
pub use literal::Lit;
pub use literal::Var;
pub use model::{Choices, Model, UnknownModel};
pub use numbering::Numbering;
