//! A problem in a file of any kind.

use super::grid::Sheet;
use super::regions::Puzzle;
use super::rules::RuleFlags;
use super::skipped::Skipped;
use super::text::{InputError, MAX_PROBLEM_BYTES, ParseError, Source, Text};
use super::{drawn_board, param, puzz_link, regions};
use crate::message::{Hint, Message};
use crate::problem::{Line, Piece, Problem, Rules};
use crate::words::counted;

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
    /// The excluded diagonals. They keep the file's order, because an instance excludes the first D
    /// of them.
    diagonals: Option<Vec<Line>>,
    warnings: Vec<String>,
    skipped: Skipped,
}

impl ProblemFile {
    /// Reads one of CSPLib's three formats, a drawn board or regions, told apart by content. The
    /// rules are `queens`, or for regions `regions`.
    pub fn read(source: Source<'_>) -> Result<Self, InputError> {
        Self::read_with(source, &RuleFlags::default())
    }

    /// Like [`Self::read`], for a problem under these rules.
    #[doc(hidden)]
    pub fn read_under(source: Source<'_>, rules: &Rules) -> Result<Self, InputError> {
        Self::read_with(
            source,
            &RuleFlags {
                rules: Some(rules.clone()),
                ..RuleFlags::default()
            },
        )
    }

    #[doc(hidden)]
    pub fn read_with(mut source: Source<'_>, flags: &RuleFlags) -> Result<Self, InputError> {
        let text = source.whole(MAX_PROBLEM_BYTES)?;
        Self::parse(source.name(), &text, flags)
            .map_err(|parse_error| parse_error.in_file(source.name()))
    }

    fn parse(name: &str, text: &Text, flags: &RuleFlags) -> Result<Self, ParseError> {
        let mut warnings = Vec::new();
        let (
            Puzzle {
                problem,
                stars,
                skipped,
            },
            diagonals,
        ) = contents(text, flags.rules.as_ref(), &mut warnings)?;
        let has_regions = problem.regions().is_some();
        let rules = flags.rules.as_ref().unwrap_or(problem.rules());
        let mut flags = flags.clone();
        // Rules have one star unless they were given another number.
        let asked = flags
            .stars
            .or(rules.stored().stars.filter(|&stars| stars != 1));
        match (stars, asked) {
            (Some((stated, line)), Some(asked)) if stated != asked => {
                let stated = counted(stated, "star");
                return Err(ParseError::at(
                    line,
                    Message::from(format!("the file says that the puzzle has {stated}, but "))
                        + Hint::Stars
                        + format!(" says {asked}; correct one of them"),
                ));
            }
            (Some((stated, _)), _) if rules.stored().stars.is_some() => flags.stars = Some(stated),
            (Some((stated @ 2.., line)), _) if rules.has_regions() => {
                warnings.push(format!(
                    "line {line}: the {stated} stars are ignored, because the rules {} do not use \
                     the bound \"stars\"",
                    rules.name()
                ));
            }
            _ => {}
        }
        let problem = flags.apply(problem).map_err(ParseError::general)?;
        if has_regions && problem.regions().is_none() {
            warnings.push(format!(
                "the regions are ignored, because the rules {} have no rule for each region",
                problem.rules().name()
            ));
        }
        Ok(Self {
            name: name.to_owned(),
            problem,
            diagonals,
            warnings,
            skipped,
        })
    }

    /// Warnings about input that was read literally, but may have been meant differently.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A sentence for each title or label that was skipped.
    #[doc(hidden)]
    pub fn notes(&self) -> Vec<String> {
        self.skipped.notes()
    }

    /// How many diagonals it lists, if it is a file of excluded diagonals.
    pub fn diagonals(&self) -> Option<usize> {
        self.diagonals.as_ref().map(Vec::len)
    }

    /// Returns the problem with the first `diagonals` of the file's diagonals excluded. With
    /// `None`, all of them are excluded.
    pub fn problem(self, diagonals: Option<usize>) -> Result<Problem, InputError> {
        let listed = self.diagonals.unwrap_or_default();
        match listed.get(..diagonals.unwrap_or(listed.len())) {
            Some(excluded) => Ok(self.problem.with_excluded(excluded.iter().copied())),
            None => Err(ParseError::general(format!(
                "the file lists only {} diagonals; give --diagonals a number that is not larger",
                listed.len()
            ))
            .in_file(&self.name)),
        }
    }
}

/// Tries each kind of file in turn. The second part of the result is a list of diagonals to
/// exclude.
fn contents(
    text: &Text,
    rules: Option<&Rules>,
    warnings: &mut Vec<String>,
) -> Result<(Puzzle, Option<Vec<Line>>), ParseError> {
    if let Some((line, _)) = text
        .lines()
        .find(|(_, line)| line.split_whitespace().take(2).eq(["p", "cnf"]))
    {
        return Err(ParseError::at(
            line,
            "this is a SAT formula in DIMACS format, but a board is needed here. To test the formula, use `queens check`. To solve it, run a SAT solver such as minisat, and give its output to `queens decode`",
        ));
    }
    if param::has_list(text) {
        return param::read(text);
    }
    let sheet = Sheet::new(&text.0, &|_| true);
    let wants_regions = rules.is_some_and(Rules::has_regions);
    let mut skipped = Skipped::default();
    let drawn = drawn_board::read(
        &text.0,
        &sheet,
        rules.map_or(Piece::Queen, Rules::piece),
        &mut skipped,
        warnings,
    );
    // A line such as "1" next to the regions is also a drawn board, so a larger grid takes priority
    // over a board of one square.
    let drawn_size = drawn
        .as_ref()
        .ok()
        .and_then(Option::as_ref)
        .map_or(0, |problem| problem.size().side());
    if wants_regions || drawn_size <= 1 {
        let regions = regions::read(&text.0, &sheet, wants_regions);
        let regions = regions
            .map(|puzzle| puzzle.filter(|puzzle| wants_regions || puzzle.problem.n() > drawn_size));
        let is_grid = regions.as_ref().is_ok_and(Option::is_some);
        let linked = if is_grid {
            None
        } else {
            puzz_link::read(text)?
        };
        if let Some(puzzle) = linked.map(Ok).or(regions.transpose()).transpose()? {
            warnings.clear();
            return Ok((puzzle, None));
        }
    }
    let Some(problem) = drawn? else {
        return param::read(text);
    };
    warnings.extend(drawn_board::decoration(&problem));
    Ok((
        Puzzle {
            problem,
            stars: None,
            skipped,
        },
        None,
    ))
}

/// Writes the whole problem except its rules, as text that can be read back.
pub fn problem_text(problem: &Problem) -> String {
    let has_only_regions = problem.is_plain() && problem.walls().is_empty();
    match (
        problem.regions().filter(|_| has_only_regions),
        problem.rules().stored().stars,
    ) {
        (Some(regions), Some(stars @ 2..)) => format!("# {stars} stars\n{regions}"),
        (Some(regions), _) => regions.to_string(),
        _ => param::text(problem),
    }
}
