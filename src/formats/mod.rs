//! Readers and writers: problem files, placements, DIMACS, solver output, MiniZinc, drawn boards.

pub(crate) mod comments;
pub(crate) mod dimacs_reader;
pub(crate) mod dimacs_writer;
pub(crate) mod drawing;
mod grid;
pub(crate) mod json;
pub(crate) mod minizinc;
pub(crate) mod param;
pub(crate) mod placement;
mod problem_file;
pub(crate) mod solver_output;
pub(crate) mod squares;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub use problem_file::ProblemFile;
