//! Questions about a problem or a formula, other than "what are its solutions?".
//!
//! Each answer prints as the command line's text, and serializes as the fields of its JSON.

pub(crate) mod check;
pub(crate) mod commentary;
mod conflict;
pub(crate) mod decode;
mod explain;
pub(crate) mod generate;
pub(crate) mod grading;
pub(crate) mod identify;
pub(crate) mod prove;
pub(crate) mod prove_by_cases;
mod random;
mod random_regions;
#[cfg(test)]
mod tests_under_rules;
pub(crate) mod trace;
pub(crate) mod verify;
mod vocabulary;

pub(crate) use check::check_up_to_symmetry;
pub(crate) use check::numbering_of;
pub use check::{Marking, Rule, Verdict, check};
pub use decode::{Decoding, decode};
pub use explain::{Explanation, explain};
pub(crate) use explain::{Finding, advice_on_rules, explain_with_progress, in_words};
pub use generate::{GenerateError, Instance, Kind, generate};
pub use identify::{Clues, Scheme};
pub use prove::{ProveError, prove};
pub use trace::{TraceError, Traces, trace};
pub use verify::{Validity, Verification, verify, verify_all};
