//! The rules of a puzzle, as data. All formulas, general searches and validators are derived from
//! them.

mod built_in;
mod classic;
mod file;
mod piece_range;
mod rule;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::short_digest;
use crate::message::{Hint, Message, text};
use crate::words::{counted, sentence};
pub(crate) use classic::Classic;
pub use piece_range::PieceRange;
pub use rule::{Piece, Rule, Shape};

/// What makes a placement a solution. The default is N-queens.
///
/// ```
/// use queens::{Engines, Options, Problem, Rules, Source};
///
/// let text = r#"objective = "fewest"
/// rules = [{ each = "reach", piece = "knight", at-least = 1 }]"#;
/// let knights = Problem::new(5)?.with_rules(Rules::read(Source::text(text))?)?;
/// let torus = Problem::new(5)?.with_rules(Rules::named("torus").ok_or("unknown")?)?;
///
/// let engines = Engines::default();
/// let auto = engines.get("auto").ok_or("no such engine")?;
/// assert_eq!(queens::count(auto, &knights, &Options::default())?, 47);
/// assert_eq!(queens::count(auto, &torus, &Options::default())?, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredRules", try_from = "StoredRules")]
pub struct Rules {
    parts: Arc<(StoredRules, Definition)>,
    /// This field and the next are derived from the rules. They are cached, because every solution
    /// needs them.
    classic: Option<Classic>,
    is_default: bool,
}

/// Rules as stored files record them: the text of their file, and the flags that went with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredRules {
    pub name: String,
    pub text: String,
    pub stars: Option<usize>,
    pub pieces: Option<usize>,
    /// A range of pieces has a lower end, and may have an upper end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces_at_least: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces_at_most: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Definition {
    name: String,
    piece: Piece,
    wrap: bool,
    objective: Option<Objective>,
    rules: Vec<Rule>,
    /// Whether some bound is `"stars"`.
    has_stars: bool,
    /// The line that names the piece, if the file has one.
    piece_line: Option<usize>,
}

/// An objective. Among the placements that satisfy the rules, only those with the best number of
/// pieces are solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// As few pieces as possible.
    Fewest,
    /// As many pieces as possible.
    Most,
}

impl Objective {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Fewest => "fewest",
            Self::Most => "most",
        }
    }

    /// The word for a better number of pieces.
    #[doc(hidden)]
    pub fn comparative(self) -> &'static str {
        match self {
            Self::Fewest => "fewer",
            Self::Most => "more",
        }
    }
}

/// The error for rules that cannot be read, or that do not fit a number or a board. It prints as
/// the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub struct RulesError {
    #[doc(hidden)]
    pub line: Option<usize>,
    pub(crate) message: Message,
}

impl RulesError {
    pub(super) fn at(line: impl Into<Option<usize>>, message: impl Into<Message>) -> Self {
        Self {
            line: line.into(),
            message: message.into(),
        }
    }

    #[doc(hidden)]
    pub fn message(&self) -> Message {
        text(
            self.line
                .map(|line| format!("line {line}: "))
                .unwrap_or_default(),
        ) + self.message.clone()
    }
}

impl TryFrom<StoredRules> for Rules {
    type Error = RulesError;

    fn try_from(mut stored: StoredRules) -> Result<Self, RulesError> {
        let numbers = [
            (Hint::Stars, stored.stars, 1),
            (
                Hint::Pieces,
                stored
                    .pieces
                    .max(stored.pieces_at_least)
                    .max(stored.pieces_at_most),
                0,
            ),
        ];
        for (flag, number, least) in numbers {
            if number.is_some_and(|number| !(least..=file::MAX_NUMBER).contains(&number)) {
                let message = Message::from(flag)
                    + format!(" must be a number from {least} to {}", file::MAX_NUMBER);
                return Err(RulesError::at(None, message));
            }
        }
        let definition = file::parse(&stored.text, &stored.name, stored.stars.unwrap_or(1))?;
        if stored.stars.is_some() && !definition.has_stars {
            let message = text("no rule uses the bound \"stars\"; leave out ")
                + Hint::Stars
                + ", or give a file of regions";
            return Err(RulesError::at(None, message));
        }
        stored.name.clone_from(&definition.name);
        stored.stars = definition.has_stars.then(|| stored.stars.unwrap_or(1));
        let pieces = stored.piece_range();
        let rules = Self::of(stored, definition);
        match pieces {
            None => Ok(rules),
            Some(PieceRange::ANY) => Ok(rules.with_total(None)),
            Some(range)
                if range
                    .at_most
                    .is_some_and(|at_most| at_most < range.at_least) =>
            {
                Err(RulesError::at(
                    None,
                    format!("the range of pieces {range} is empty; put the smaller number first"),
                ))
            }
            Some(range) => Ok(rules.with_total(Some((
                range.at_least,
                range.at_most.unwrap_or(Rule::UNBOUNDED),
            )))),
        }
    }
}

impl From<Rules> for StoredRules {
    fn from(rules: Rules) -> Self {
        rules.stored().clone()
    }
}

impl StoredRules {
    /// The bounds on the number of pieces that replace the objective, if there are any.
    pub fn piece_range(&self) -> Option<PieceRange> {
        let range = self.pieces_at_least.map(|at_least| PieceRange {
            at_least,
            at_most: self.pieces_at_most,
        });
        self.pieces.map(PieceRange::exactly).or(range)
    }

    /// Returns a title such as "regions, 2 stars".
    pub fn title(&self) -> String {
        let stars = self.stars.map(|stars| counted(stars, "star"));
        let pieces = self.piece_range().map(PieceRange::words);
        [Some(self.name.clone()), stars, pieces]
            .into_iter()
            .flatten()
            .join(", ")
    }
}

impl Rules {
    fn of(stored: StoredRules, definition: Definition) -> Self {
        let classic = Classic::of(&definition);
        Self {
            is_default: classic == Some(Classic::Queens) && built_in::is_default(&stored),
            classic,
            parts: Arc::new((stored, definition)),
        }
    }

    /// Parses the rules. `name` is used if the text gives no name.
    #[doc(hidden)]
    pub fn parse(name: &str, text: &str) -> Result<Self, RulesError> {
        let name = name.to_owned();
        let text = text.to_owned();
        Self::try_from(StoredRules {
            name,
            text,
            stars: None,
            pieces: None,
            pieces_at_least: None,
            pieces_at_most: None,
        })
    }

    /// These rules, with this number for each bound of `"stars"`.
    #[doc(hidden)]
    pub fn with_stars(&self, stars: usize) -> Result<Self, RulesError> {
        Self::try_from(StoredRules {
            stars: Some(stars),
            ..self.stored().clone()
        })
    }

    /// These rules, with bounds on the number of pieces in place of any objective.
    ///
    /// ```
    /// use queens::{Engines, Options, Problem, Rules};
    ///
    /// let rules = Rules::named("kings").ok_or("unknown")?.with_pieces(..=2)?;
    /// let problem = Problem::rectangle(1, 4)?.with_rules(rules)?;
    /// let engines = Engines::default();
    /// let auto = engines.get("auto").ok_or("no such engine")?;
    /// assert_eq!(queens::count(auto, &problem, &Options::default())?, 1 + 4 + 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_pieces(&self, pieces: impl RangeBounds<usize>) -> Result<Self, RulesError> {
        let at_least = match pieces.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let at_most = match pieces.end_bound() {
            Bound::Included(&last) => Some(last),
            Bound::Excluded(&end) => Some(end.checked_sub(1).ok_or_else(|| {
                RulesError::at(None, "the range of pieces is empty; raise its upper end")
            })?),
            Bound::Unbounded => None,
        };
        self.with_piece_range(PieceRange { at_least, at_most })
    }

    pub(crate) fn with_piece_range(&self, range: PieceRange) -> Result<Self, RulesError> {
        let ends = Some(range).filter(|range| range.exact().is_none());
        Self::try_from(StoredRules {
            pieces: range.exact(),
            pieces_at_least: ends.map(|range| range.at_least),
            pieces_at_most: ends.and_then(|range| range.at_most),
            ..self.stored().clone()
        })
    }

    /// A warning, if the file names a piece whose moves are in none of its rules.
    #[doc(hidden)]
    pub fn idle_piece_warning(&self) -> Option<String> {
        let piece = self.piece();
        let line = self.parts.1.piece_line.filter(|_| piece != Piece::Star)?;
        let name = piece.name();
        (!self.list().iter().any(|rule| piece.moves_along(&rule.shape))).then(|| {
format!("line {line}: piece = \"{name}\" only changes the drawing, and no rule makes the {name}s attack. To keep them from attacking each other, add {{ each = \"attack\", piece = \"{name}\" }}")
})
    }

    /// Returns the rules without their objective. `bounds`, if given, limit the total number of
    /// pieces. The change is not recorded in stored files.
    pub(super) fn with_total(&self, bounds: Option<(usize, usize)>) -> Self {
        let (stored, mut definition) = (*self.parts).clone();
        definition.objective = None;
        if let Some((at_least, at_most)) = bounds {
            let name = file::unused_name("pieces", &definition.rules);
            definition.rules.push(Rule {
                name,
                ..Rule::new(Shape::Board, at_least, at_most)
            });
        }
        Self::of(stored, definition)
    }

    /// Replaces all lower bounds by these rules. The change is not recorded in stored files.
    pub(super) fn with_lower_bounds(&self, lower_bounds: impl Iterator<Item = Rule>) -> Self {
        let (stored, mut definition) = (*self.parts).clone();
        definition
            .rules
            .retain(|rule| rule.at_most < Rule::UNBOUNDED);
        definition
            .rules
            .iter_mut()
            .for_each(|rule| rule.at_least = 0);
        definition.rules.extend(lower_bounds);
        Self::of(stored, definition)
    }

    /// Removes the rule with this name. The change is not recorded in stored files.
    pub(super) fn without(&self, name: &str) -> Self {
        let (stored, mut definition) = (*self.parts).clone();
        definition.rules.retain(|rule| rule.name != name);
        Self::of(stored, definition)
    }

    /// The name of the rules in results.
    pub fn name(&self) -> &str {
        &self.parts.1.name
    }

    /// The text of the rules file.
    pub fn text(&self) -> &str {
        &self.stored().text
    }

    /// The objective, if there is one.
    pub fn objective(&self) -> Option<Objective> {
        self.parts.1.objective
    }

    #[doc(hidden)]
    pub fn stored(&self) -> &StoredRules {
        &self.parts.0
    }

    #[doc(hidden)]
    pub fn piece(&self) -> Piece {
        self.parts.1.piece
    }

    pub(crate) fn wraps(&self) -> bool {
        self.parts.1.wrap
    }

    #[doc(hidden)]
    pub fn list(&self) -> &[Rule] {
        &self.parts.1.rules
    }

    /// Whether these rules are equivalent to those of N-queens, whatever their names and order. For
    /// a problem to be N-queens, its board must also be square and have no walls.
    #[doc(hidden)]
    pub fn are_queens(&self) -> bool {
        self.classic == Some(Classic::Queens)
    }

    pub(crate) fn classic(&self) -> Option<Classic> {
        self.classic
    }

    /// Whether these are the built-in rules `queens` themselves, which have their own wording and
    /// JSON fields.
    #[doc(hidden)]
    pub fn are_default(&self) -> bool {
        self.is_default
    }

    #[doc(hidden)]
    pub fn has_regions(&self) -> bool {
        self.list().iter().any(|rule| rule.shape == Shape::Region)
    }

    /// Returns the tightest bounds on each group of this shape.
    pub(crate) fn bounds_on(&self, shape: &Shape) -> (usize, usize) {
        let own = self.list().iter().filter(|rule| rule.shape == *shape);
        own.fold((0, Rule::UNBOUNDED), |(least, most), rule| {
            (least.max(rule.at_least), most.min(rule.at_most))
        })
    }

    /// Whether a formula needs a cardinality encoding, because some bound is above one.
    #[doc(hidden)]
    pub fn needs_cardinality(&self) -> bool {
        self.objective().is_some() || self.list().iter().any(Rule::needs_cardinality)
    }

    /// Describes the rules in sentences. Rows and columns share a sentence where possible, and so
    /// do the two kinds of diagonal.
    pub(crate) fn sentences(&self) -> impl Iterator<Item = (String, &[Rule])> {
        let shared_place = |a: &Rule, b: &Rule| {
            let are_alike = (a.at_least, a.at_most) == (b.at_least, b.at_most)
                && (a.name == b.name || !a.is_named && !b.is_named);
            match (a.shape.word(), b.shape.word()) {
                ("row", "column") if are_alike => Some("in each row and column"),
                ("falling", "rising") if are_alike => Some("on each diagonal"),
                _ => None,
            }
        };
        self.list()
            .chunk_by(move |a, b| shared_place(a, b).is_some())
            .map(move |rules| {
                let place = rules
                    .get(1)
                    .and_then(|second| shared_place(&rules[0], second));
                (sentence(&rules[0].bounds(self.piece(), place)), rules)
            })
    }

    /// Returns a digest of the rules' content, which identifies them in stored files. Its input
    /// must never change.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        let describe = |rule: &Rule| {
            let detail = match &rule.shape {
                Shape::Leap(a, b) | Shape::Window(a, b) => format!("{a},{b}"),
                // The two are the same on a square board. `Problem::fingerprint` tells them apart
                // on any other.
                Shape::Touching => "2,2".to_owned(),
                Shape::Reach(piece) => piece.name().to_owned(),
                Shape::List(squares) => squares.iter().join(""),
                _ => String::new(),
            };
            let at_most = rule.at_most.min(file::MAX_NUMBER + 1);
            format!("{}:{detail}:{}:{at_most}", rule.shape.word(), rule.at_least)
        };
        let rules = self.list().iter().map(describe).sorted().dedup().join(" ");
        let objective = self.objective().map_or("", Objective::name);
        short_digest(Sha256::new_with_prefix(format!(
            "{} {objective} {rules}",
            self.wraps()
        )))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.stored())
    }
}
