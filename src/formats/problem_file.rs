//! A problem in a file of any kind.

use itertools::Itertools;

use super::grid::Drawing;
use super::param;
use super::text::{Flaw, InputError, MOST_PROBLEM_BYTES, Source, Text};
use super::tokens::{self, Kind, Tokens};
use crate::problem::{Line, Problem, Square};
use crate::words::quoted;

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
    warnings: Vec<String>,
}

impl ProblemFile {
    /// Reads one of CSPLib's three formats or a drawn board, told apart by content.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let text = source.whole(MOST_PROBLEM_BYTES)?;
        let drawn = if param::has_list(&text) {
            Ok(None)
        } else {
            drawn_problem(&text)
        };
        let read = drawn.and_then(|drawn| match drawn {
            Some(problem) => Ok((decoration(&problem), (problem, None))),
            None => Ok((None, param::read(&text)?)),
        });
        let (warning, (problem, diagonals)) = read.map_err(|flaw| flaw.in_file(source.name()))?;
        Ok(Self {
            name: source.name().to_owned(),
            problem,
            diagonals,
            warnings: Vec::from_iter(warning),
        })
    }

    /// What was read as it stands, but may not have been meant so.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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
            None => Err(Flaw::general(format!(
                "it has {} diagonals; --diagonals cannot be more",
                listed.len()
            ))
            .in_file(&self.name)),
        }
    }
}

/// `None` if no line looks like the row of a board.
fn drawn_problem(text: &Text) -> Result<Option<Problem>, Flaw> {
    let drawing = Drawing::read(text, None)?;
    let mut boards = drawing.boards()?;
    let Some(board) = boards.next() else {
        return Ok(None);
    };
    if let Some(second) = boards.next() {
        return Err(Flaw::at(
            second.line,
            "a second board starts here; keep one board in a file",
        ));
    }
    let (top, problem) = (board.line, board.into_problem()?);
    let n = problem.n();
    for (line, title) in drawing.titles(text) {
        let bare = title
            .trim_matches([' ', '\t', ',', ';'])
            .parse()
            .ok()
            .filter(|&size| size != n && line + 1 == top && size < 1_000);
        if let Some(size) = tokens::other_size(title, n).or(bare) {
            return Err(Flaw::at(
                line,
                format!(
                    "it says that the size is {size}, but the drawn board has size {n}; correct one of them"
                ),
            ));
        }
        if names_an_empty_square(title, &problem) {
            return Err(Flaw::at(
                line,
                format!(
                    "{} names a square that is drawn empty; put it in the drawing, or use --queen or --block",
                    quoted(title)
                ),
            ));
        }
    }
    Ok(Some(problem))
}

/// Whether a title has a `(row,column)` that the drawing does not account for.
fn names_an_empty_square(title: &str, problem: &Problem) -> bool {
    let is_drawn = |square: Square| {
        problem.is_given(square) || problem.is_blocked(square) && square.is_on_board(problem.n())
    };
    // `explain` names forced moves below its drawing.
    let is_a_remark = title.contains(" must take ") || title.contains("no square left");
    !is_a_remark
        && Tokens::new(0, title)
            .map(|token| token.kind)
            .array_windows()
            .any(|window| match window {
                [
                    Kind::Open,
                    Kind::Number(row),
                    Kind::Number(col),
                    Kind::Close,
                ] => ![0, 1].into_iter().any(|first| {
                    is_drawn(Square::at(
                        row.wrapping_sub(first) as usize,
                        col.wrapping_sub(first) as usize,
                    ))
                }),
                _ => false,
            })
}

/// A warning, if the blocks look like the dark squares of a chessboard, or like a frame round it.
fn decoration(problem: &Problem) -> Option<String> {
    let n = problem.n();
    let fills = |is_in_pattern: &dyn Fn(usize, usize) -> bool| {
        n > 2
            && problem.has_blocks()
            && Square::all(n)
                .filter(|square| is_in_pattern(square.row.index(), square.col.index()))
                .all(|square| problem.is_blocked(square) || problem.is_given(square))
    };
    let look = match () {
        () if fills(&|row, col| row.min(col) == 0 || row.max(col) == n - 1) => {
            "a frame round the board"
        }
        () if (0..2).any(|colour| fills(&|row, col| (row + col) % 2 == colour)) => {
            "the dark squares of a chessboard"
        }
        () => return None,
    };
    Some(format!(
        "its blocked squares look like {look}, and are read as blocks; if they are only decoration, remove them"
    ))
}
