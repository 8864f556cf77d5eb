//! The problem, its symmetries and the validator. Nothing here depends on the rest of the crate.

mod geometry;
mod incidence;
mod open_board;
mod partial;
pub mod published;
mod published_counts;
mod reasons;
mod regions;
mod rules;
mod size;
mod solution;
mod square;
pub mod symmetry;
pub mod validate;
mod walls;

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::message::{Hint, Message, text};

pub use geometry::Geometry;
pub use geometry::Group;
pub(crate) use incidence::Incidence;
pub use open_board::OpenBoard;
pub use partial::Partial;
pub use regions::Regions;
pub(crate) use rules::Classic;
pub use rules::{Objective, Piece, PieceRange, Rule, Rules, RulesError, Shape, StoredRules};
pub use size::BoardSize;
pub use solution::Solution;
pub use square::Direction;
pub use square::{Col, Line, Row, Square};
pub use validate::Violation;

use walls::Walls;

/// The largest board size.
pub const MAX_N: usize = 100_000_000;

/// Every problem except N-queens is stored square by square. It can have as many squares as a board
/// of this size.
pub(crate) const MAX_N_UNDER_RULES: usize = 1_000;
const MAX_MEMBERSHIPS: u64 = 20_000_000;

/// A board with its size, its walls, its [`Rules`], its pre-placed pieces and its blocked squares.
/// The methods say "queen" for any kind of piece.
///
/// A problem stores only what was added to it, so a plain board of any size needs almost no memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(StoredProblem);

/// Each list is sorted, free of repeats, and on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredProblem {
    #[serde(flatten)]
    geometry: Geometry,
    queens: Vec<Square>,
    blocks: Vec<Square>,
    excluded: Vec<Line>,
}

/// Why a [`Problem`] cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// The size is 0 or too large.
    #[error("a board cannot have size {0}; give a size from 1 to {MAX_N}")]
    Size(usize),
    /// A square lies outside a board of this size.
    #[error("square {0} is off the board; rows and columns run from 1 to {1}")]
    OffBoard(Square, usize),
    /// A rectangle with these rows and columns has a side that is 0 or too long.
    #[error("a board cannot have size {0}x{1}; give each side a length from 1 to {MAX_N}")]
    Sides(usize, usize),
    /// A square lies outside a rectangle with these rows and columns.
    #[error("square {0} is off the board; rows run from 1 to {1}, and columns from 1 to {2}")]
    OffRectangle(Square, usize, usize),
    /// A piece is pre-placed on a wall.
    #[error("square {0} has both a wall and a pre-placed piece; remove one of them")]
    PieceOnWall(Square),
    /// Every square is a wall.
    #[error("every square of the board is a wall; remove at least one wall")]
    OnlyWalls,
    /// The labels of the regions do not form a square.
    #[error("the regions do not cover the board; give n rows with n labels each")]
    Regions,
    /// A board of the first size has the second number of regions, but the two must be equal.
    #[error("a board of size {0} needs {0} regions, but this one has {1}; correct the labels")]
    RegionCount(usize, usize),
    /// The rules of this name do not fit the board.
    #[error("the rules {0}: {1}")]
    Rules(String, RulesError),
}

impl ProblemError {
    fn off_board(square: Square, size: BoardSize) -> Self {
        if size.is_square() {
            Self::OffBoard(square, size.rows)
        } else {
            Self::OffRectangle(square, size.rows, size.cols)
        }
    }

    #[doc(hidden)]
    pub fn message(&self) -> Message {
        match self {
            Self::Rules(name, mistake) => text(format!("the rules {name}: ")) + mistake.message(),
            other => text(other),
        }
    }
}

impl From<ProblemError> for Message {
    fn from(error: ProblemError) -> Self {
        error.message()
    }
}

impl Problem {
    /// The empty board of `n` rows and columns.
    pub fn new(n: usize) -> Result<Self, ProblemError> {
        if !(1..=MAX_N).contains(&n) {
            return Err(ProblemError::Size(n));
        }
        Ok(Self::plain(n))
    }

    /// The empty board with these numbers of rows and columns. Unless it is square, N-queens has no
    /// solution on it, so give it other rules with [`Self::with_rules`].
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self, ProblemError> {
        Self::of_size(
            BoardSize {
                rows,
                cols: columns,
            },
            Rules::default(),
        )
    }

    /// The empty board of this size, under these rules.
    #[doc(hidden)]
    pub fn of_size(size: BoardSize, rules: Rules) -> Result<Self, ProblemError> {
        if size.is_square() {
            Self::new(size.rows)?.with_rules(rules)
        } else if [size.rows, size.cols]
            .iter()
            .all(|side| (1..=MAX_N).contains(side))
        {
            Self::plain(size).with_rules(rules)
        } else {
            Err(ProblemError::Sides(size.rows, size.cols))
        }
    }

    /// The empty board of a size that is known to be valid.
    #[doc(hidden)]
    pub fn plain(size: impl Into<BoardSize>) -> Self {
        Self::empty(Geometry {
            size: size.into(),
            walls: None,
            rules: Rules::default(),
            regions: None,
        })
    }

    fn empty(geometry: Geometry) -> Self {
        Self(StoredProblem {
            geometry,
            queens: Vec::new(),
            blocks: Vec::new(),
            excluded: Vec::new(),
        })
    }

    /// A puzzle with a label for the region of each square, under the rules `regions`.
    pub fn of_regions(rows: &[Vec<impl AsRef<str>>]) -> Result<Self, ProblemError> {
        let mut problem = Self::new(rows.len())?;
        problem.0.geometry.regions = Some(Arc::new(Regions::new(rows)?));
        problem.with_rules(Rules::of_regions())
    }

    /// Returns the same board under other rules. If those rules do not use regions, the board's
    /// regions are removed.
    pub fn with_rules(mut self, rules: Rules) -> Result<Self, ProblemError> {
        let size = self.size();
        let geometry = &mut self.0.geometry;
        geometry.regions.take_if(|_| !rules.has_regions());
        geometry.rules = rules.clone();
        let misfit = |line, message: Message| {
            Err(ProblemError::Rules(
                rules.name().to_owned(),
                RulesError::at(line, message),
            ))
        };
        for rule in rules.list() {
            if rule.at_least > rule.at_most {
                let least = rule.at_least;
                let most = rule.at_most;
                let stars = rules.stored().stars.unwrap_or(1);
                let message = text(format!(
                    "with \"stars\" = {stars}, a group would need at least {least} and at most \
                     {most} pieces; change "
                )) + Hint::Stars;
                return misfit(Some(rule.line), message);
            } else if rule.shape == Shape::Region && geometry.regions.is_none() {
                let message = "this rule needs regions, but the problem has none; give a file with an n by \
                     n grid of n different labels";
                return misfit(Some(rule.line), message.into());
            } else if let Shape::List(squares) = &rule.shape
                && let Some(&square) = squares.iter().find(|square| !size.contains(**square))
            {
                return misfit(
                    Some(rule.line),
                    ProblemError::off_board(square, size).message(),
                );
            }
        }
        self.check_board(!self.walls().is_empty())?;
        Ok(self)
    }

    /// Checks that the rules can be used on a board of this size, with walls or without them.
    fn check_board(&self, has_walls: bool) -> Result<(), ProblemError> {
        let rules = self.rules();
        let fits = |size: BoardSize| {
            size.side() <= MAX_N_UNDER_RULES
                && Geometry {
                    size,
                    ..self.geometry().clone()
                }
                .memberships(rules.list())
                    <= MAX_MEMBERSHIPS
        };
        let message = if has_walls && rules.wraps() {
            "wrap = true makes the board a torus, which cannot have walls; remove the walls, or \
             use blocked squares instead"
                .to_owned()
        } else if self.is_queens() && !has_walls || fits(self.size()) {
            return Ok(());
        } else {
            let largest = (1..=MAX_N_UNDER_RULES)
                .take_while(|&n| fits(n.into()))
                .count();
            if self.size().is_square() {
                format!(
                    "{}these rules support sizes up to n = {largest}; use a smaller board",
                    if has_walls { "with walls " } else { "" }
                )
            } else if self.size().side() > largest {
                format!(
                    "these rules support up to {} squares, and this board has {}; use a smaller \
                     board",
                    largest * largest,
                    self.size().area()
                )
            } else {
                format!(
                    "on this board, the groups of these rules have over {MAX_MEMBERSHIPS} \
                     squares in total; use a shorter board"
                )
            }
        };
        Err(ProblemError::Rules(
            rules.name().to_owned(),
            RulesError::at(None, message),
        ))
    }

    /// Adds walls. A wall holds no piece, and ends every row, column and diagonal through it.
    ///
    /// ```
    /// use queens::{Engines, Options, Problem, Square};
    ///
    /// // The nine queens problem: a pawn on the board makes room for one more queen.
    /// let problem = Problem::new(8)?.with_walls([Square::at(3, 3)])?;
    /// let engines = Engines::default();
    /// let auto = engines.get("auto").ok_or("no such engine")?;
    /// assert_eq!(queens::count(auto, &problem, &Options::default())?, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_walls(
        mut self,
        walls: impl IntoIterator<Item = Square>,
    ) -> Result<Self, ProblemError> {
        let mut all = self.walls().to_vec();
        add_squares(&mut all, walls, self.size())?;
        if all.len() == self.size().area() {
            return Err(ProblemError::OnlyWalls);
        } else if all.len() > self.walls().len() {
            self.check_board(true)?;
            self.0.geometry.walls = Some(Arc::new(Walls::new(self.size(), all)));
        }
        self.without_piece_on_wall()
    }

    fn without_piece_on_wall(self) -> Result<Self, ProblemError> {
        match self.walls().iter().find(|&&wall| self.is_given(wall)) {
            Some(&wall) => Err(ProblemError::PieceOnWall(wall)),
            None => Ok(self),
        }
    }

    /// Returns the same board and rules, without pre-placed pieces and blocked squares.
    #[doc(hidden)]
    pub fn emptied(&self) -> Self {
        Self::empty(self.geometry().clone())
    }

    /// Returns the problem without its objective. `bounds`, if given, limit the total number of
    /// pieces.
    #[doc(hidden)]
    pub fn with_total(&self, bounds: Option<(usize, usize)>) -> Self {
        let mut problem = self.clone();
        problem.0.geometry.rules = self.rules().with_total(bounds);
        problem
    }

    /// Returns the problem whose solutions are the placements with a better number of pieces than
    /// `pieces`. It has no objective.
    #[doc(hidden)]
    pub fn better_than(&self, pieces: usize) -> Self {
        self.with_total(Some(
            match (self.rules().objective(), pieces.checked_sub(1)) {
                (Some(Objective::Fewest), Some(fewer)) => (0, fewer),
                // No placement has fewer than 0 pieces. Express that as more pieces than there are
                // squares.
                (Some(Objective::Fewest), None) => (self.size().area() + 1, Rule::UNBOUNDED),
                _ => (pieces + 1, Rule::UNBOUNDED),
            },
        ))
    }

    #[doc(hidden)]
    pub fn without_rule(&self, name: &str) -> Self {
        let mut problem = self.clone();
        problem.0.geometry.rules = self.rules().without(name);
        problem
    }

    /// The same problem, in which only these groups need pieces. All upper bounds stay.
    #[doc(hidden)]
    pub fn needing_only(&self, groups: &[(&Rule, usize)]) -> Self {
        let need = |&(rule, group): &(&Rule, usize)| {
            Rule::new(
                Shape::List(self.geometry().squares_of(&rule.shape, group)),
                rule.at_least,
                Rule::UNBOUNDED,
            )
        };
        let mut problem = self.clone();
        problem.0.geometry.rules = self.rules().with_lower_bounds(groups.iter().map(need));
        problem
    }

    /// The problem's rules.
    pub fn rules(&self) -> &Rules {
        &self.geometry().rules
    }

    /// Each group of each rule: its squares, ascending, and how many pieces it may hold.
    pub fn groups(&self) -> impl Iterator<Item = (Vec<Square>, RangeInclusive<usize>)> {
        let groups = self
            .rules()
            .list()
            .iter()
            .flat_map(|rule| self.geometry().whole_groups(rule));
        groups.map(|group| (group.members, group.at_least..=group.at_most))
    }

    #[doc(hidden)]
    pub fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    #[doc(hidden)]
    pub fn regions(&self) -> Option<&Regions> {
        self.geometry().regions.as_deref()
    }

    /// Adds pre-placed queens. If they attack each other, the problem simply has no solution.
    pub fn with_queens(
        mut self,
        queens: impl IntoIterator<Item = Square>,
    ) -> Result<Self, ProblemError> {
        add_squares(&mut self.0.queens, queens, self.0.geometry.size)?;
        self.without_piece_on_wall()
    }

    /// Adds squares on which no queen may stand.
    pub fn with_blocks(
        mut self,
        blocks: impl IntoIterator<Item = Square>,
    ) -> Result<Self, ProblemError> {
        add_squares(&mut self.0.blocks, blocks, self.0.geometry.size)?;
        Ok(self)
    }

    /// Adds pre-placed queens and blocked squares that are known to be on the board.
    #[doc(hidden)]
    pub fn with(
        mut self,
        queens: impl IntoIterator<Item = Square>,
        blocks: impl IntoIterator<Item = Square>,
    ) -> Self {
        let added = add_squares(&mut self.0.queens, queens, self.0.geometry.size).and(add_squares(
            &mut self.0.blocks,
            blocks,
            self.0.geometry.size,
        ));
        debug_assert_eq!(added, Ok(()));
        self
    }

    /// Blocks whole diagonals.
    #[doc(hidden)]
    pub fn with_excluded(mut self, diagonals: impl IntoIterator<Item = Line>) -> Self {
        self.0.excluded.extend(diagonals);
        self.0.excluded.sort_unstable();
        self.0.excluded.dedup();
        self
    }

    /// The number of rows. On a square board it is also the number of columns.
    pub fn n(&self) -> usize {
        self.size().rows
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.size().cols
    }

    #[doc(hidden)]
    pub fn size(&self) -> BoardSize {
        self.0.geometry.size
    }

    /// The walls, row by row.
    pub fn walls(&self) -> &[Square] {
        self.geometry().walls()
    }

    #[doc(hidden)]
    pub fn is_regular(&self) -> bool {
        self.geometry().is_regular()
    }

    #[doc(hidden)]
    pub fn is_queens(&self) -> bool {
        self.geometry().is_queens()
    }

    #[doc(hidden)]
    pub fn is_default(&self) -> bool {
        self.geometry().is_default()
    }

    #[doc(hidden)]
    pub fn has_one_in_each_row(&self) -> bool {
        self.geometry().has_one_in_each_row()
    }

    #[doc(hidden)]
    pub fn is_permutation(&self) -> bool {
        self.geometry().is_permutation()
    }

    /// The pre-placed queens, row by row.
    pub fn queens(&self) -> &[Square] {
        &self.0.queens
    }

    /// Whether this square is blocked or is a wall. Attacks by pre-placed queens do not count.
    pub fn is_blocked(&self, square: Square) -> bool {
        let excludes = |direction: Direction| {
            self.0
                .excluded
                .binary_search(&direction.line_through(square, self.size()))
                .is_ok()
        };
        !self.size().contains(square)
            || self.geometry().is_wall(square)
            || self.0.blocks.binary_search(&square).is_ok()
            || excludes(Direction::Falling)
            || excludes(Direction::Rising)
    }

    /// Whether the board has no pre-placed queens and no blocked squares. It may have any rules,
    /// walls and regions.
    pub fn is_plain(&self) -> bool {
        self.0.queens.is_empty() && !self.has_blocks()
    }

    /// The numbers of single blocks and of excluded diagonals.
    #[doc(hidden)]
    pub fn block_counts(&self) -> (usize, usize) {
        (self.0.blocks.len(), self.0.excluded.len())
    }

    pub(crate) fn has_blocks(&self) -> bool {
        !(self.0.blocks.is_empty() && self.0.excluded.is_empty())
    }

    #[doc(hidden)]
    pub fn is_given(&self, square: Square) -> bool {
        self.0.queens.binary_search(&square).is_ok()
    }

    /// Every blocked square, those of excluded diagonals included. A square may come more than
    /// once.
    pub fn blocked_squares(&self) -> impl Iterator<Item = Square> {
        let on_diagonals = self
            .0
            .excluded
            .iter()
            .flat_map(|line| line.squares(self.size()));
        self.0.blocks.iter().copied().chain(on_diagonals)
    }

    /// Returns the number of rows that the pre-placed pieces leave open, which measures how hard
    /// the problem is. For a rectangle, it is the side of a square board with the same area.
    #[doc(hidden)]
    pub fn open_rows(&self) -> usize {
        if self.size().is_square() && self.has_one_in_each_row() {
            self.n().saturating_sub(self.0.queens.len())
        } else {
            self.size().side()
        }
    }

    /// A rule that the pre-placed queens already break.
    #[doc(hidden)]
    pub fn contradiction(&self) -> Option<Violation> {
        validate::misplaced(self, self.queens(), 1).pop()
    }

    /// Returns a digest that identifies the problem in stored files. Its input must never change.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        let mut hasher = Sha256::new();
        let StoredProblem {
            geometry,
            queens,
            blocks,
            excluded,
        } = &self.0;
        let regions = self.regions().map(Regions::numbers).unwrap_or_default();
        let squares = queens
            .iter()
            .chain(blocks)
            .flat_map(|square| <[usize; 2]>::from(square.indices()));
        let diagonals = excluded
            .iter()
            .flat_map(|line| [line.index, usize::from(line.direction == Direction::Rising)]);
        for number in [self.n(), queens.len(), blocks.len()]
            .into_iter()
            .chain(squares)
            .chain(diagonals)
            .chain(regions.iter().copied())
        {
            hasher.update((number as u64).to_le_bytes());
        }
        if !self.rules().are_queens() {
            hasher.update(self.rules().fingerprint());
        }
        if !geometry.is_regular() {
            let is_narrow = self.n().min(self.width()) == 1;
            let has_cut_windows = is_narrow
                && self
                    .rules()
                    .list()
                    .iter()
                    .any(|rule| rule.shape == Shape::Touching);
            hasher.update(format!(
                "width {} walls {} cut {has_cut_windows}",
                self.width(),
                self.walls().iter().join("")
            ));
        }
        short_digest(hasher)
    }

    /// The problem as data, for worker processes.
    #[doc(hidden)]
    pub fn parts(&self) -> &StoredProblem {
        &self.0
    }

    #[doc(hidden)]
    pub fn from_parts(parts: StoredProblem) -> Result<Self, ProblemError> {
        Self::new(parts.geometry.size.rows)?;
        Self::new(parts.geometry.size.cols)?;
        let problem = Self::empty(parts.geometry)
            .with_queens(parts.queens)?
            .with_blocks(parts.blocks)?;
        Ok(problem.with_excluded(parts.excluded))
    }
}

/// Serializes a list of problems, for worker processes.
pub mod stored_list {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Problem, StoredProblem};

    pub fn serialize<S: Serializer>(
        problems: &[Problem],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(problems.iter().map(Problem::parts))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Problem>, D::Error> {
        let stored = Vec::<StoredProblem>::deserialize(deserializer)?.into_iter();
        stored
            .map(|parts| Problem::from_parts(parts).map_err(serde::de::Error::custom))
            .collect()
    }
}

fn add_squares(
    list: &mut Vec<Square>,
    squares: impl IntoIterator<Item = Square>,
    size: BoardSize,
) -> Result<(), ProblemError> {
    list.extend(squares);
    list.sort_unstable();
    list.dedup();
    match list.iter().find(|&&square| !size.contains(square)) {
        Some(&square) => Err(ProblemError::off_board(square, size)),
        None => Ok(()),
    }
}

/// Returns sixteen hexadecimal digits. That is enough to detect accidental mix-ups, which is their
/// only purpose.
pub fn short_digest(hasher: Sha256) -> String {
    hasher.finalize()[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
