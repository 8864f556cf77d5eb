//! The comments that reveal the variable numbering of a DIMACS file: those that `export` writes,
//! and the names that other programs give to their variables.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use super::squares::TypedSquare;
use crate::problem::{BoardSize, Geometry, Square};
use crate::sat::{Lit, Model, Var};

const SIZE: &str = "N-queens, n = ";
pub(super) const COMPACT: &str =
    "Only open squares have variables. Squares are (row,column), from (1,1) at the top left.";
pub(super) const SHUFFLED: &str = "Variables, clauses and literals are shuffled with seed ";
const MODEL: &str = "Model: ";
const RULES: &str = "Rules: ";
const SIZE_UNDER_RULES: &str = "Size: n = ";
const RECTANGLE: &str = "Size, as rows x columns: ";
const WALL: &str = "Wall: ";
const GIVEN: &str = "Given queen: ";
const SQUARE: &str = "Square ";

/// N-queens takes one line. Any other problem has a line for its rules, its size, and each wall.
pub(super) struct StatedProblem<'a>(pub(super) &'a Geometry);
pub(super) struct StatedModel(pub(super) Model);
pub(super) struct Given(pub(super) Square);
pub(super) struct SquareIs(pub(super) Square, pub(super) Vec<Lit>);

impl fmt::Display for StatedProblem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Geometry { size, rules, .. } = self.0;
        if self.0.is_default() {
            return write!(f, "{SIZE}{size}");
        }
        let heading = if size.is_square() {
            SIZE_UNDER_RULES
        } else {
            RECTANGLE
        };
        write!(f, "{RULES}{}\nc {heading}{size}", rules.stored().title())?;
        self.0
            .walls()
            .iter()
            .try_for_each(|wall| write!(f, "\nc {WALL}{wall}"))
    }
}

impl fmt::Display for StatedModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MODEL}{}", self.0.name())
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{GIVEN}{}", self.0)
    }
}

impl fmt::Display for SquareIs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SQUARE}{}: {}", self.0, self.1.iter().format(" "))
    }
}

/// What the comments of one file say.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub size: Option<BoardSize>,
    pub walls: Vec<Square>,
    /// The title of the rules, unless they are the rules of N-queens.
    pub rules: Option<String>,
    pub model: Model,
    /// Whether the file has the comment with which `export` announces a listed numbering.
    pub is_listed: bool,
    /// Each listed square with its literals. A pre-placed queen has no literals.
    pub squares: Vec<(Square, Vec<Lit>)>,
    /// For each pattern of comment, such as `# q_#_#`, the numbers of all comments with that
    /// pattern, concatenated.
    numbers: BTreeMap<String, Vec<u32>>,
    last_title: Option<String>,
}

impl Remarks {
    const MAX_NAME_LENGTH: usize = 120;
    const MAX_WORDINGS: usize = 100;
    /// The largest number of squares that `export --compact` can write.
    const MAX_SQUARES: usize = 30_000_000;
    /// This is a multiple of both 2 and 3, and is more than the number of squares on a board.
    const MAX_NUMBERS: usize = 600_000;

    /// Records a comment, which is given without its leading `c`.
    pub(super) fn note(&mut self, comment: &str) {
        let square = |text: &str| match text.parse() {
            Ok(TypedSquare::Numbers(square)) => Some(square),
            _ => None,
        };
        let entry = || {
            let (place, literals) = comment.strip_prefix(SQUARE)?.split_once(':')?;
            let literals = literals
                .split_whitespace()
                .map(|word| Lit::from_dimacs(word.parse().ok()?));
            Some((square(place)?, literals.collect::<Option<_>>()?))
        };
        self.is_listed |= comment == COMPACT || comment.starts_with(SHUFFLED);
        let title = comment.strip_prefix(RULES).map(str::to_owned);
        let last_title = std::mem::replace(&mut self.last_title, title);
        let board_size = |text: &str| super::typed::board_size(text)?.ok();
        if let Some(size) = comment.strip_prefix(SIZE) {
            self.size = self
                .size
                .or(size.parse::<usize>().ok().map(BoardSize::from));
        } else if let Some(wall) = comment
            .strip_prefix(WALL)
            .and_then(square)
            .filter(|_| self.rules.is_some())
        {
            self.walls
                .extend(Some(wall).filter(|_| self.walls.len() < Self::MAX_SQUARES));
        } else if let Some(size) = comment
            .strip_prefix(SIZE_UNDER_RULES)
            .or(comment.strip_prefix(RECTANGLE))
            && let Some(title) = last_title
        {
            // Another program might write either line, but only `export` writes both together.
            (self.size, self.rules) = (board_size(size), Some(title));
        } else if let Some(model) = comment
            .strip_prefix(MODEL)
            .and_then(|name| name.parse().ok())
        {
            self.model = model;
        } else if let Some(entry) =
            entry().or_else(|| Some((square(comment.strip_prefix(GIVEN)?)?, Vec::new())))
        {
            self.squares
                .extend(Some(entry).filter(|_| self.squares.len() < Self::MAX_SQUARES));
        } else if comment.len() <= Self::MAX_NAME_LENGTH {
            self.note_name(comment);
        }
    }

    fn note_name(&mut self, comment: &str) {
        let mut wording = String::new();
        let mut numbers = Vec::new();
        for (is_number, characters) in &comment.chars().chunk_by(char::is_ascii_digit) {
            if is_number {
                numbers.push(String::from_iter(characters).parse().unwrap_or(u32::MAX));
                wording.push('#');
            } else {
                wording.extend(
                    characters.filter(|&character| !character.is_whitespace() && character != '#'),
                );
            }
        }
        if matches!(numbers.len(), 2 | 3)
            && (self.numbers.len() < Self::MAX_WORDINGS || self.numbers.contains_key(&wording))
        {
            let known = self.numbers.entry(wording).or_default();
            known.extend(
                numbers
                    .into_iter()
                    .take(Self::MAX_NUMBERS.saturating_sub(known.len())),
            );
        }
    }

    /// Returns the lists of variables that have similar names, ordered by the numbers in those
    /// names. A comment may give the variable before or after its name, so both readings are
    /// returned if both are possible.
    pub fn named_variables(&self) -> impl Iterator<Item = Vec<Var>> {
        self.numbers.iter().flat_map(|(wording, numbers)| {
            let width = wording.matches('#').count();
            [0, width - 1].into_iter().filter_map(move |place| {
                let entries = numbers
                    .chunks(width)
                    .map(|entry| (&entry[usize::from(place == 0)..][..width - 1], entry[place]));
                let variables = entries
                    .sorted()
                    .dedup()
                    .map(|(_, number)| Some(Lit::from_dimacs(number.into())?.var()));
                variables
                    .collect::<Option<Vec<Var>>>()
                    .filter(|variables| variables.iter().all_unique())
            })
        })
    }
}
