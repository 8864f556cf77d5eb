//! Computes which squares belong to which groups of a rule. Groups are built on demand, and are
//! identified by number.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::regions::Regions;
use super::rules::{Classic, Piece, Rule, Rules, Shape};
use super::walls::Walls;
use super::{BoardSize, Direction, Line, Square};

/// An empty board with its rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Geometry {
    pub size: BoardSize,
    /// `None` if there are no walls. A wall belongs to no group, and a group that has only walls
    /// does not exist.
    pub(super) walls: Option<Arc<Walls>>,
    #[serde(default)]
    pub rules: Rules,
    /// Present if and only if a rule uses regions.
    pub(crate) regions: Option<Arc<Regions>>,
}

/// What a rule still requires of one group, after some pieces have been placed.
#[derive(Clone, Debug)]
pub struct Group<T> {
    /// The group's number among the groups of its rule.
    pub number: usize,
    /// The group's squares, represented as squares, positions or literals.
    pub members: Vec<T>,
    /// How many more pieces the group needs.
    pub at_least: usize,
    /// How many more pieces the group has room for. This is at most its number of members.
    pub at_most: usize,
}

impl<T> Group<T> {
    /// Whether some choice of its members would break its bounds.
    pub(crate) fn is_binding(&self) -> bool {
        self.at_least > 0 || self.at_most < self.members.len()
    }
}

/// The largest number of squares that one leap can reach from a square.
const LEAPS: usize = 8;

impl Geometry {
    /// The walls, row by row.
    pub fn walls(&self) -> &[Square] {
        self.walls.as_deref().map_or(&[], Walls::squares)
    }

    #[inline]
    pub fn is_wall(&self, square: Square) -> bool {
        self.walls
            .as_ref()
            .is_some_and(|walls| walls.contains(square))
    }

    /// Whether the board is square and has no walls.
    pub fn is_regular(&self) -> bool {
        self.size.is_square() && self.walls.is_none()
    }

    /// Returns which of the classic problems this is, if any. Those have tuned engines.
    pub(crate) fn classic(&self) -> Option<Classic> {
        self.rules.classic().filter(|_| self.is_regular())
    }

    /// Whether this is N-queens, whatever the rules are called.
    pub fn is_queens(&self) -> bool {
        self.classic() == Some(Classic::Queens)
    }

    /// Whether this is N-queens under the built-in rules, which have their own wording and JSON.
    pub fn is_default(&self) -> bool {
        self.rules.are_default() && self.is_regular()
    }

    /// Whether a solution is a column for each row.
    pub fn has_one_in_each_row(&self) -> bool {
        self.is_queens() || self.walls.is_none() && self.rules.bounds_on(&Shape::ROW) == (1, 1)
    }

    /// Whether a solution is a column for each row, and uses each column once.
    pub fn is_permutation(&self) -> bool {
        self.is_regular()
            && self.has_one_in_each_row()
            && self.rules.bounds_on(&Shape::COLUMN) == (1, 1)
    }

    /// Returns the rule's groups among these squares, in order, given the pieces that are
    /// `standing`. A group that has none of the squares is included only if it needs a piece.
    pub fn groups<T: Copy>(
        &self,
        rule: &Rule,
        squares: impl Iterator<Item = (Square, T)>,
        standing: &[Square],
    ) -> impl Iterator<Item = Group<T>> {
        let held = self.tally(&rule.shape, standing);
        let mut members = vec![Vec::new(); held.len()];
        for (square, member) in squares {
            self.groups_through(&rule.shape, square, |group| members[group].push(member));
        }
        let groups = members
            .into_iter()
            .enumerate()
            .map(move |(number, members)| Group {
                number,
                at_least: rule.at_least.saturating_sub(held[number] as usize),
                at_most: rule
                    .at_most
                    .saturating_sub(held[number] as usize)
                    .min(members.len()),
                members,
            });
        groups.filter(move |group| {
            !group.members.is_empty()
                || group.at_least > 0 && !self.squares_of(&rule.shape, group.number).is_empty()
        })
    }

    /// The rule's groups on the empty board.
    pub fn whole_groups(&self, rule: &Rule) -> impl Iterator<Item = Group<Square>> {
        self.groups(
            rule,
            self.size.squares().map(|square| (square, square)),
            &[],
        )
    }

    /// How many of the pieces each group holds.
    pub fn tally(&self, shape: &Shape, pieces: &[Square]) -> Vec<u32> {
        let mut held = vec![0; self.numbers(shape)];
        for &piece in pieces {
            self.groups_through(shape, piece, |group| held[group] += 1);
        }
        held
    }

    /// Returns a bound on the groups' numbers. Leaps, windows and walls leave some smaller numbers
    /// unused.
    pub fn numbers(&self, shape: &Shape) -> usize {
        match *shape {
            Shape::Line(direction) if self.goes_round(direction) => self.wrapped_diagonals(),
            Shape::Line(direction) => self.size.lines(direction) + self.walls().len(),
            Shape::Region => self.size.rows,
            Shape::Leap(..) => LEAPS * self.size.area(),
            Shape::Window(..) | Shape::Touching | Shape::Reach(_) => self.size.area(),
            Shape::Board | Shape::List(_) => 1,
        }
    }

    /// The number of groups of a shape that splits the board.
    pub fn parts(&self, shape: &Shape) -> usize {
        match (&self.walls, shape, &self.regions) {
            (Some(walls), &Shape::Line(direction), _) => walls.run_count(direction),
            (Some(walls), Shape::Region, Some(regions)) => {
                let floor = self
                    .size
                    .squares()
                    .filter(|&square| !walls.contains(square));
                floor.map(|square| regions.of(square)).unique().count()
            }
            _ => self.numbers(shape),
        }
    }

    fn goes_round(&self, direction: Direction) -> bool {
        direction.is_diagonal() && self.rules.wraps()
    }

    /// The number of diagonals in one direction on a torus: the greatest common divisor of its
    /// sides.
    pub(crate) fn wrapped_diagonals(&self) -> usize {
        num_integer::gcd(self.size.rows, self.size.cols)
    }

    /// The rows and columns of a window.
    pub(crate) fn window_size(&self, shape: &Shape) -> (usize, usize) {
        match *shape {
            Shape::Window(height, width) => (height, width),
            _ => (self.size.rows.min(2), self.size.cols.min(2)),
        }
    }

    /// Calls `each` once with the number of every group that contains the square.
    #[inline]
    pub fn groups_through(&self, shape: &Shape, square: Square, mut each: impl FnMut(usize)) {
        match *shape {
            _ if self.is_wall(square) => {}
            Shape::Line(direction) => each(self.line_through(direction, square)),
            Shape::Region => each(
                self.regions
                    .as_ref()
                    .map_or(0, |regions| regions.of(square)),
            ),
            Shape::Board => each(0),
            _ => self
                .overlapping_groups_through(shape, square)
                .into_iter()
                .for_each(each),
        }
    }

    fn overlapping_groups_through(&self, shape: &Shape, square: Square) -> Vec<usize> {
        let index = |square: Square| self.size.index_of(square);
        match *shape {
            // A pair is identified by its first square, and by which of that square's leaps it is.
            Shape::Leap(a, b) => {
                let pair = |other: Square| {
                    let first = square.min(other);
                    let second = square.max(other);
                    LEAPS * index(first)
                        + self.leaps(first, a, b).partition_point(|&end| end < second)
                };
                self.leaps(square, a, b).into_iter().map(pair).collect()
            }
            // A window is identified by its top left corner.
            Shape::Window(..) | Shape::Touching => {
                let (height, width) = self.window_size(shape);
                let corners = self.block(square, height, width, -1).into_iter();
                corners
                    .filter(|&corner| self.has_window(corner, height, width))
                    .map(index)
                    .collect()
            }
            // Attacks are symmetric: the squares that reach this square are the squares that it
            // reaches.
            Shape::Reach(piece) => self.reach(piece, square).into_iter().map(index).collect(),
            Shape::List(ref squares) if squares.binary_search(&square).is_ok() => vec![0],
            _ => Vec::new(),
        }
    }

    /// Returns the squares of a group in ascending order. The list is empty if no group has this
    /// number.
    pub fn squares_of(&self, shape: &Shape, number: usize) -> Vec<Square> {
        let square = |index: usize| self.size.square_at(index);
        let mut squares = match *shape {
            Shape::Line(direction) => self.line(direction, number),
            Shape::Leap(..) if self.is_wall(square(number / LEAPS)) => Vec::new(),
            Shape::Reach(_) if self.is_wall(square(number)) => Vec::new(),
            Shape::Leap(a, b) => {
                let first = square(number / LEAPS);
                match self.leaps(first, a, b).get(number % LEAPS) {
                    Some(&second) if second >= first => {
                        [first, second].into_iter().dedup().collect()
                    }
                    _ => Vec::new(),
                }
            }
            Shape::Window(..) | Shape::Touching => {
                let (height, width) = self.window_size(shape);
                if self.has_window(square(number), height, width) {
                    self.block(square(number), height, width, 1)
                } else {
                    Vec::new()
                }
            }
            Shape::Reach(piece) => self.reach(piece, square(number)),
            Shape::Region => {
                let numbers = self.regions.iter().flat_map(|regions| regions.numbers());
                numbers
                    .positions(|&region| region == number)
                    .map(square)
                    .collect()
            }
            Shape::Board => self.size.squares().collect(),
            Shape::List(ref squares) => squares.clone(),
        };
        squares.retain(|&square| !self.is_wall(square));
        squares
    }

    /// The squares of a line, or of a run between walls, ascending.
    fn line(&self, direction: Direction, number: usize) -> Vec<Square> {
        let straight = |index| Line { direction, index }.squares(self.size);
        if let Some(walls) = &self.walls {
            walls.run(direction, number)
        } else if self.goes_round(direction) {
            let pieces = (number..self.size.lines(direction)).step_by(self.wrapped_diagonals());
            pieces.flat_map(straight).sorted().collect()
        } else {
            straight(number).collect()
        }
    }

    /// Returns the name of a group, such as "row 3" or "the window at (2,5)".
    pub fn name_of(&self, rule: &Rule, number: usize) -> String {
        let squares = || self.squares_of(&rule.shape, number);
        let square = self.size.square_at(number);
        match (&rule.shape, &self.regions) {
            (Shape::Line(direction), _) if direction.is_diagonal() => {
                format!("the {} diagonal from {}", rule.shape.word(), squares()[0])
            }
            (&Shape::Line(direction), _) if self.walls.is_some() => {
                let run = squares();
                let line = direction.line_through(run[0], self.size);
                match run[..] {
                    _ if run.len() == line.squares(self.size).count() => line.to_string(),
                    [first, .., last] => format!("{line} from {first} to {last}"),
                    _ => format!("{line} at {}", run[0]),
                }
            }
            (&Shape::Line(direction), _) => Line {
                direction,
                index: number,
            }
            .to_string(),
            (Shape::Touching, _) if self.window_size(&rule.shape) != (2, 2) => {
                format!("the pair {}", squares().iter().format(" "))
            }
            (Shape::Leap(..), _) => format!("the pair {}", squares().iter().format(" ")),
            (Shape::Window(..) | Shape::Touching, _) => format!("the window at {square}"),
            (Shape::Reach(_), _) => format!("the reach of {square}"),
            (Shape::Region, Some(regions)) => format!("region {}", regions.label(number)),
            (shape, _) => format!("the {}", shape.word()),
        }
    }

    /// Returns a group that contains both squares and has room for only one piece, if there is one.
    pub fn clash(&self, a: Square, b: Square) -> Option<(&Rule, usize)> {
        let mut single = self.rules.list().iter().filter(|rule| rule.at_most <= 1);
        single.find_map(|rule| {
            let mut shared = None;
            self.groups_through(&rule.shape, a, |own| {
                self.groups_through(&rule.shape, b, |other| {
                    shared = shared.or((own == other).then_some(own))
                });
            });
            Some((rule, shared?))
        })
    }

    /// Returns a group that contains all these squares. It is the whole board only if there is no
    /// other such group.
    pub fn common_group(&self, squares: &[Square]) -> Option<(&Rule, usize)> {
        let (&first, rest) = squares.split_first()?;
        let common = self.rules.list().iter().filter_map(|rule| {
            let mut common = None;
            self.groups_through(&rule.shape, first, |own| {
                let is_inside = |&square: &Square| {
                    let mut is_inside = false;
                    self.groups_through(&rule.shape, square, |other| is_inside |= other == own);
                    is_inside
                };
                common = common.or_else(|| rest.iter().all(is_inside).then_some(own));
            });
            Some((rule, common?))
        });
        common.min_by_key(|(rule, _)| rule.shape == Shape::Board)
    }

    /// Whether every group of the square has room for one more piece, in addition to `pieces`.
    pub fn has_room(&self, square: Square, pieces: &[Square]) -> bool {
        self.rule_against(square, pieces).is_none()
    }

    /// Returns the first rule that forbids a piece on the square, in addition to `pieces`.
    pub fn rule_against(&self, square: Square, pieces: &[Square]) -> Option<&Rule> {
        let mut bounding = self
            .rules
            .list()
            .iter()
            .filter(|rule| rule.at_most <= pieces.len());
        bounding.find(|rule| {
            let mut has_room = true;
            self.groups_through(&rule.shape, square, |own| {
                let mut held = 0;
                for &piece in pieces {
                    self.groups_through(&rule.shape, piece, |other| {
                        held += usize::from(own == other)
                    });
                }
                has_room &= held < rule.at_most;
            });
            !has_room
        })
    }

    /// Returns the number of pieces in every solution, if [`Self::total`] determines it.
    pub fn pieces(&self) -> Option<usize> {
        let (least, most) = self.total();
        (least >= most).then_some(least)
    }

    /// Returns the bounds on the total number of pieces. They follow from the rules whose groups
    /// divide the board.
    pub fn total(&self) -> (usize, usize) {
        let (mut least, mut most) = (0, usize::MAX);
        for rule in self
            .rules
            .list()
            .iter()
            .filter(|rule| rule.shape.is_partition())
        {
            least = least.max(rule.at_least.saturating_mul(self.parts(&rule.shape)));
            most = most.min(rule.at_most.saturating_mul(self.parts(&rule.shape)));
        }
        (least, most)
    }

    /// Whether the rules say only that each row has one piece and that certain pairs of squares
    /// conflict. Any other n groups that divide the board then automatically get one piece each.
    pub(crate) fn is_binary(&self) -> bool {
        let is_said_by_pairs = |rule: &Rule| {
            let is_implied = rule.shape.is_partition() && self.parts(&rule.shape) == self.size.rows;
            rule.at_most <= 1 && (rule.at_least == 0 || is_implied)
        };
        self.has_one_in_each_row()
            && self.rules.objective().is_none()
            && self.rules.list().iter().all(is_said_by_pairs)
    }

    /// Returns an upper bound on the total size of the groups of these rules.
    pub fn memberships<'a>(&self, rules: impl IntoIterator<Item = &'a Rule>) -> u64 {
        let BoardSize { rows, cols } = self.size;
        let length = |&direction: &Direction| match direction {
            Direction::Row => cols,
            Direction::Column => rows,
            _ if self.rules.wraps() => self.size.area() / self.wrapped_diagonals(),
            _ => rows.min(cols),
        };
        let for_each_square = |rule: &Rule| match rule.shape {
            Shape::Leap(..) => LEAPS,
            Shape::Window(..) | Shape::Touching => {
                let (height, width) = self.window_size(&rule.shape);
                height.min(rows) * width.min(cols)
            }
            Shape::Reach(piece) => piece.directions().iter().map(length).sum::<usize>() + LEAPS,
            _ => 1,
        };
        let total: u64 = rules
            .into_iter()
            .map(|rule| for_each_square(rule) as u64)
            .sum();
        total.saturating_mul(self.size.area() as u64)
    }

    /// The number of the line, or of the run between walls, that holds the square.
    pub(crate) fn line_through(&self, direction: Direction, square: Square) -> usize {
        match &self.walls {
            Some(walls) => walls.run_through(direction, square),
            None if self.goes_round(direction) => {
                direction.index_of(square, self.size) % self.wrapped_diagonals()
            }
            None => direction.index_of(square, self.size),
        }
    }

    /// The square that is so far down and to the right, if there is one.
    fn step(&self, from: Square, down: isize, right: isize) -> Option<Square> {
        let along = |position: usize, distance: isize, length: usize| match position as isize
            + distance
        {
            position if self.rules.wraps() => Some(position.rem_euclid(length as isize) as usize),
            position => usize::try_from(position)
                .ok()
                .filter(|&position| position < length),
        };
        Some(Square::at(
            along(from.row.index(), down, self.size.rows)?,
            along(from.col.index(), right, self.size.cols)?,
        ))
    }

    /// Returns the squares that one leap reaches, in ascending order. On a small torus, a leap may
    /// end where it began.
    fn leaps(&self, from: Square, a: usize, b: usize) -> Vec<Square> {
        let mut ends = Vec::with_capacity(LEAPS);
        for (rows, cols) in [(a as isize, b as isize), (b as isize, a as isize)] {
            for (down, right) in [(rows, cols), (rows, -cols), (-rows, cols), (-rows, -cols)] {
                ends.extend(
                    self.step(from, down, right)
                        .filter(|&end| !self.is_wall(end)),
                );
            }
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// The block that goes from a corner down and right, or with a `sign` of -1 up and left.
    /// Ascending.
    fn block(&self, corner: Square, height: usize, width: usize, sign: isize) -> Vec<Square> {
        let steps = itertools::iproduct!(
            0..height.min(self.size.rows) as isize,
            0..width.min(self.size.cols) as isize
        );
        let squares =
            steps.filter_map(|(down, right)| self.step(corner, sign * down, sign * right));
        squares.sorted().collect()
    }

    fn has_window(&self, corner: Square, height: usize, width: usize) -> bool {
        self.step(corner, height as isize - 1, width as isize - 1)
            .is_some()
    }

    fn reach(&self, piece: Piece, from: Square) -> Vec<Square> {
        let mut squares = vec![from];
        for &direction in piece.directions() {
            squares.extend(self.line(direction, self.line_through(direction, from)));
        }
        for &(a, b) in piece.leaps() {
            squares.extend(self.leaps(from, a, b));
        }
        squares.sort();
        squares.dedup();
        squares
    }
}
