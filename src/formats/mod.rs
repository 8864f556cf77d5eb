//! Readers and writers: problem files, placements, DIMACS, solver output, other languages, drawn boards.

pub(crate) mod comments;
mod dimacs_reader;
pub(crate) mod dimacs_writer;
pub(crate) mod drawing;
mod drawn_board;
mod grid;
pub(crate) mod json;
pub(crate) mod language;
mod map;
pub(crate) mod puzz_link;

pub(crate) mod param;
pub(crate) mod placement;
pub(crate) mod printed;
mod problem_file;
mod regions;
pub(crate) mod rules;
pub(crate) mod sexpr;
pub(crate) mod skipped;
pub(crate) mod solver_output;
pub(crate) mod squares;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_under_rules;
pub(crate) mod text;
mod tokens;
pub(crate) mod typed;

pub use dimacs_reader::Dimacs;
pub use problem_file::ProblemFile;
pub(crate) use problem_file::problem_text;
