//! Readers and writers: problem files, placements, DIMACS, solver output, MiniZinc, drawn boards.

pub(crate) mod dimacs_reader;
pub(crate) mod dimacs_writer;
pub(crate) mod drawing;
mod grid;
pub(crate) mod minizinc;
pub(crate) mod param;
pub(crate) mod placement;
pub(crate) mod solver_output;
pub(crate) mod squares;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod whole_file;

use std::path::Path;

pub use text::InputError;
use text::Source;

use crate::problem::{Line, Problem};

/// The most text that a problem or a placement may have. A drawn board of n = 10,000 fits.
const MOST_PROBLEM_BYTES: u64 = 256 << 20;

/// What a problem file says.
pub(crate) struct ProblemFile {
    /// The problem, without the excluded diagonals.
    pub(crate) problem: Problem,
    /// In the file's order, since an instance is the first so many. `None` for other kinds of file.
    pub(crate) diagonals: Option<Vec<Line>>,
}

impl ProblemFile {
    /// Reads a CSPLib file or a drawn board, told apart by content.
    pub(crate) fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let lines = source.all_lines(MOST_PROBLEM_BYTES)?;
        let read = if param::has_list(&lines) {
            param::read(&lines)
        } else {
            match grid::read(&lines) {
                Ok(Some(grid)) => grid.into_problem().map(|problem| Self { problem, diagonals: None }),
                Ok(None) => param::read(&lines),
                Err(flaw) => Err(flaw),
            }
        };
        read.map_err(|flaw| flaw.in_file(source.name()))
    }

    fn with_all_diagonals(self) -> Problem {
        self.problem.with_excluded(self.diagonals.unwrap_or_default())
    }
}

/// Reads a problem file: one of CSPLib's three formats, or a drawn board. `-` is standard input.
pub fn read_problem(path: impl AsRef<Path>) -> Result<Problem, InputError> {
    ProblemFile::read(Source::open(path.as_ref())?).map(ProblemFile::with_all_diagonals)
}
