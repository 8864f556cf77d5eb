//! Readers and writers: problem files, placements, DIMACS, solver output, other languages, drawn
//! boards.

pub(crate) mod comments;
mod dimacs_reader;
pub mod dimacs_writer;
pub mod drawing;
mod drawn_board;
#[cfg(feature = "host")]
pub mod file;
mod grid;
pub mod json;
pub mod language;
mod map;
pub(crate) mod puzz_link;

pub mod param;
pub mod placement;
pub mod printed;
mod problem_file;
mod regions;
pub mod rules;
pub mod sexpr;
pub(crate) mod skipped;
pub mod solver_output;
pub mod squares;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_under_rules;
pub mod text;
mod tokens;
pub mod typed;

pub use dimacs_reader::Dimacs;
pub use problem_file::ProblemFile;
pub use problem_file::problem_text;
