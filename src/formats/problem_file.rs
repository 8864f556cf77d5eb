//! A problem in a file of any kind.

use itertools::Itertools;

use super::grid::Drawing;
use super::rules::RuleFlags;
use super::text::{Flaw, InputError, MOST_PROBLEM_BYTES, Source, Text};
use super::tokens::{self, Kind, Tokens};
use super::{param, regions, signs};
use crate::problem::{Line, Piece, Problem, Rules, Square};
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
    /// Reads one of CSPLib's three formats, a drawn board or regions, told apart by content. The rules
    /// are `queens`, or for regions `regions`.
    pub fn read(source: Source<'_>) -> Result<Self, InputError> {
        Self::read_with(source, &RuleFlags::default())
    }

    /// As [`Self::read`], for a problem under these rules.
    pub fn read_under(source: Source<'_>, rules: &Rules) -> Result<Self, InputError> {
        let rules = Some(rules.clone());
        Self::read_with(
            source,
            &RuleFlags {
                rules,
                ..RuleFlags::default()
            },
        )
    }

    pub(crate) fn read_with(mut source: Source<'_>, flags: &RuleFlags) -> Result<Self, InputError> {
        let text = source.whole(MOST_PROBLEM_BYTES)?;
        Self::parse(source.name(), text, flags).map_err(|flaw| flaw.in_file(source.name()))
    }

    fn parse(name: &str, text: Text, flags: &RuleFlags) -> Result<Self, Flaw> {
        let wants_regions = flags.rules.as_ref().is_some_and(Rules::has_regions);
        let piece = flags.rules.as_ref().map_or(Piece::Queen, Rules::piece);
        let redrawn =
            (piece != Piece::Queen).then(|| signs::as_queens(Text(text.0.clone()), piece, None));
        let mut warnings = Vec::new();
        let board = board(redrawn.as_ref().unwrap_or(&text), &mut warnings);
        let may_be_regions = wants_regions || board.is_err() && !param::has_list(&text);
        let puzzle = may_be_regions
            .then(|| regions::read(&text, wants_regions))
            .transpose()?
            .flatten();

        let stated_stars = puzzle.as_ref().and_then(|puzzle| puzzle.stars);
        let (problem, diagonals) = puzzle.map_or(board, |puzzle| Ok((puzzle.problem, None)))?;
        let has_regions = problem.regions().is_some();
        let problem = flags.apply(problem).map_err(Flaw::general)?;
        if let (Some((stated, line)), Some(stars), None) =
            (stated_stars, problem.rules().stored().stars, flags.stars)
            && stated != stars
        {
            return Err(Flaw::at(
                line,
                format!("it says that the puzzle has {stated} stars; add --stars {stated}"),
            ));
        }
        let are_ignored = has_regions && problem.regions().is_none();
        let ignored = are_ignored.then(|| {
            format!(
                "its regions are ignored, since the rules {} have no `region`",
                problem.rules().name()
            )
        });
        let is_drawn = || !param::has_list(&text);
        warnings.extend(ignored.or_else(|| is_drawn().then(|| decoration(&problem))?));
        Ok(Self {
            name: name.to_owned(),
            problem,
            diagonals,
            warnings,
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

/// The whole problem but its rules, as the text of a file that reads back.
pub(crate) fn problem_text(problem: &Problem) -> String {
    match (problem.regions(), problem.rules().stored().stars) {
        (Some(regions), Some(stars @ 2..)) if problem.is_plain() => {
            format!("# {stars} stars\n{regions}")
        }
        (Some(regions), _) if problem.is_plain() => regions.to_string(),
        _ => param::text(problem),
    }
}

/// A problem without regions, and apart from it the diagonals to exclude, if there is a list of them.
fn board(text: &Text, warnings: &mut Vec<String>) -> Result<(Problem, Option<Vec<Line>>), Flaw> {
    let drawn = if param::has_list(text) {
        None
    } else {
        drawn_problem(text, warnings)?
    };
    drawn.map_or_else(|| param::read(text), |problem| Ok((problem, None)))
}

/// `None` if no line looks like the row of a board.
fn drawn_problem(text: &Text, warnings: &mut Vec<String>) -> Result<Option<Problem>, Flaw> {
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
            let doubt = format!("{} names a square that is drawn empty", quoted(title));
            let remedy = "put it in the drawing, or use --queen or --block";
            // A sentence below a drawing may well reason about it.
            if line < top || !title.trim_end().ends_with('.') {
                return Err(Flaw::at(line, format!("{doubt}; {remedy}")));
            } else if warnings.is_empty() {
                warnings.push(format!("line {line}: {doubt}, and is read as a remark; if the square is part of the problem, {remedy}"));
            }
        }
    }
    Ok(Some(problem))
}

/// Whether a title has a `(row,column)` that the drawing does not account for.
fn names_an_empty_square(title: &str, problem: &Problem) -> bool {
    let is_drawn = |square: Square| {
        problem.is_given(square) || problem.is_blocked(square) && square.is_on_board(problem.n())
    };
    Tokens::new(0, title)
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
