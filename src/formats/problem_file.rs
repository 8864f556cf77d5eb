//! A problem in a file of any kind.

use super::text::{Flaw, InputError, MOST_PROBLEM_BYTES, Source};
use super::{grid, param};
use crate::problem::{Line, Problem};

/// What a problem file says.
///
/// ```
/// use queens::{ProblemFile, Source, Square};
///
/// let file = ProblemFile::read(Source::text("n = 5 \n diags = [[0,1], [8,1]]"))?;
/// assert_eq!(file.diagonals(), Some(2));
/// let problem = file.problem(Some(1))?;
/// assert!(problem.is_blocked(Square::at(0, 0)) && !problem.is_blocked(Square::at(4, 4)));
/// # Ok::<(), queens::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProblemFile {
    name: String,
    /// The problem, without the excluded diagonals.
    problem: Problem,
    /// In the file's order, since an instance is the first so many.
    diagonals: Option<Vec<Line>>,
}

impl ProblemFile {
    /// Reads one of CSPLib's three formats or a drawn board, told apart by content.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let lines = source.all_lines(MOST_PROBLEM_BYTES)?;
        let drawn = if param::has_list(&lines) { Ok(None) } else { grid::read(&lines) };
        let read = drawn.and_then(|drawn| match drawn {
            Some(grid) => Ok((grid.into_problem()?, None)),
            None => param::read(&lines),
        });
        let (problem, diagonals) = read.map_err(|flaw| flaw.in_file(source.name()))?;
        Ok(Self { name: source.name().to_owned(), problem, diagonals })
    }

    /// How many diagonals it lists, if it is a file of excluded diagonals.
    pub fn diagonals(&self) -> Option<usize> {
        self.diagonals.as_ref().map(Vec::len)
    }

    /// The problem, with the first so many of the file's diagonals excluded; with `None`, all of them.
    pub fn problem(self, diagonals: Option<usize>) -> Result<Problem, InputError> {
        let listed = self.diagonals.unwrap_or_default();
        match listed.get(..diagonals.unwrap_or(listed.len())) {
            Some(excluded) => Ok(self.problem.with_excluded(excluded.iter().copied())),
            None => {
                Err(Flaw::general(format!("it has {} diagonals; --diagonals cannot be more", listed.len()))
                    .in_file(&self.name))
            }
        }
    }
}
