//! Which squares are in which of a rule's groups. Groups are made on demand, and known by number.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::regions::Regions;
use super::rules::{Piece, Rule, Rules, Shape};
use super::{Direction, Line, Square};

/// A board with rules, and nothing on it yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Geometry {
    pub(crate) n: usize,
    #[serde(default)]
    pub rules: Rules,
    /// They are there just if a rule speaks of them.
    pub(crate) regions: Option<Arc<Regions>>,
}

/// What a rule still asks of one group, once some pieces stand.
#[derive(Clone, Debug)]
pub struct Group<T> {
    /// Among the groups of its rule.
    pub number: usize,
    /// Whatever stands for its squares: those themselves, their positions or their literals.
    pub members: Vec<T>,
    /// How many more pieces it needs.
    pub at_least: usize,
    /// How many more it has room for: no more than it has members.
    pub at_most: usize,
}

impl<T> Group<T> {
    /// Whether some choice of its members would break its bounds.
    pub(crate) fn is_binding(&self) -> bool {
        self.at_least > 0 || self.at_most < self.members.len()
    }
}

/// A square has so many others a leap away, at most.
const LEAPS: usize = 8;

impl Geometry {
    /// The rule's groups among these squares, in order, given the pieces that are `standing`. A group
    /// that has none of the squares comes only if it needs a piece.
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
            Square::all(self.n).map(|square| (square, square)),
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

    /// The groups have numbers below this. Leaps and windows leave some unused.
    pub fn numbers(&self, shape: &Shape) -> usize {
        let n = self.n;
        match shape {
            Shape::Line(direction) if direction.is_diagonal() && !self.rules.wraps() => 2 * n - 1,
            Shape::Line(_) | Shape::Region => n,
            Shape::Leap(..) => LEAPS * n * n,
            Shape::Window(..) | Shape::Reach(_) => n * n,
            Shape::Board | Shape::List(_) => 1,
        }
    }

    /// Passes on the number of each group that holds the square, once.
    #[inline]
    pub fn groups_through(&self, shape: &Shape, square: Square, mut each: impl FnMut(usize)) {
        match *shape {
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
        let index = |square: Square| square.row.index() * self.n + square.col.index();
        match *shape {
            // A pair is known by its first square, and by which of that one's leaps it is.
            Shape::Leap(a, b) => {
                let pair = |other: Square| {
                    let (first, second) = (square.min(other), square.max(other));
                    LEAPS * index(first)
                        + self.leaps(first, a, b).partition_point(|&end| end < second)
                };
                self.leaps(square, a, b).into_iter().map(pair).collect()
            }
            // A window is known by its top left corner.
            Shape::Window(height, width) => {
                let corners = self.block(square, height, width, -1).into_iter();
                corners
                    .filter(|&corner| self.has_window(corner, height, width))
                    .map(index)
                    .collect()
            }
            // Whatever reaches a square is reached from it.
            Shape::Reach(piece) => self.reach(piece, square).into_iter().map(index).collect(),
            Shape::List(ref squares) if squares.binary_search(&square).is_ok() => vec![0],
            _ => Vec::new(),
        }
    }

    /// The squares of a group, ascending; none if no group has this number.
    pub fn squares_of(&self, shape: &Shape, number: usize) -> Vec<Square> {
        let n = self.n;
        let square = |index: usize| Square::at(index / n, index % n);
        match *shape {
            Shape::Line(direction) => {
                let goes_on = direction.is_diagonal() && self.rules.wraps();
                let indices = [number].into_iter().chain(goes_on.then_some(number + n));
                indices
                    .flat_map(|index| Line { direction, index }.squares(n))
                    .sorted()
                    .collect()
            }
            Shape::Leap(a, b) => {
                let first = square(number / LEAPS);
                match self.leaps(first, a, b).get(number % LEAPS) {
                    Some(&second) if second >= first => {
                        [first, second].into_iter().dedup().collect()
                    }
                    _ => Vec::new(),
                }
            }
            Shape::Window(height, width) if self.has_window(square(number), height, width) => {
                self.block(square(number), height, width, 1)
            }
            Shape::Window(..) => Vec::new(),
            Shape::Reach(piece) => self.reach(piece, square(number)),
            Shape::Region => {
                let numbers = self.regions.iter().flat_map(|regions| regions.numbers());
                numbers
                    .positions(|&region| region == number)
                    .map(square)
                    .collect()
            }
            Shape::Board => Square::all(n).collect(),
            Shape::List(ref squares) => squares.clone(),
        }
    }

    /// "row 3", "the window at (2,5)".
    pub fn name_of(&self, rule: &Rule, number: usize) -> String {
        let squares = || self.squares_of(&rule.shape, number);
        let square = Square::at(number / self.n, number % self.n);
        match (&rule.shape, &self.regions) {
            (Shape::Line(direction), _) if direction.is_diagonal() => {
                format!("the {} diagonal from {}", rule.shape.word(), squares()[0])
            }
            (&Shape::Line(direction), _) => Line {
                direction,
                index: number,
            }
            .to_string(),
            (Shape::Leap(..), _) => format!("the pair {}", squares().iter().format(" ")),
            (Shape::Window(..), _) => format!("the window at {square}"),
            (Shape::Reach(_), _) => format!("the reach of {square}"),
            (Shape::Region, Some(regions)) => format!("region {}", regions.label(number)),
            (shape, _) => format!("the {}", shape.word()),
        }
    }

    /// Whether some group holds both squares, and has room for one piece only.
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

    /// A group that holds all these squares, and is not the whole board unless there is no other.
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

    /// Whether each group of the square has room for a piece besides these.
    pub fn has_room(&self, square: Square, pieces: &[Square]) -> bool {
        self.rule_against(square, pieces).is_none()
    }

    /// The first rule that has no room on the square for a piece besides these.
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

    /// The number of pieces in every solution, if [`Self::total`] settles it.
    pub fn pieces(&self) -> Option<usize> {
        let (least, most) = self.total();
        (least >= most).then_some(least)
    }

    /// The bounds on the number of all pieces that follow from the rules which split the board.
    pub fn total(&self) -> (usize, usize) {
        let (mut least, mut most) = (0, usize::MAX);
        for rule in self
            .rules
            .list()
            .iter()
            .filter(|rule| rule.shape.is_partition())
        {
            least = least.max(rule.at_least.saturating_mul(self.numbers(&rule.shape)));
            most = most.min(rule.at_most.saturating_mul(self.numbers(&rule.shape)));
        }
        (least, most)
    }

    /// Whether the rules say no more than that each row has one piece, and that some pairs clash. Any
    /// other n groups that split the board then get their one piece by themselves.
    pub(crate) fn is_binary(&self) -> bool {
        let is_said_by_pairs = |rule: &Rule| {
            let is_implied = rule.shape.is_partition() && self.numbers(&rule.shape) == self.n;
            rule.at_most <= 1 && (rule.at_least == 0 || is_implied)
        };
        self.rules.has_one_in_each_row()
            && self.rules.objective().is_none()
            && self.rules.list().iter().all(is_said_by_pairs)
    }

    /// How many members the groups of these rules have together, at most.
    pub fn memberships<'a>(&self, rules: impl IntoIterator<Item = &'a Rule>) -> u64 {
        let n = self.n;
        let for_each_square = |rule: &Rule| match rule.shape {
            Shape::Leap(..) => LEAPS,
            Shape::Window(height, width) => height.min(n) * width.min(n),
            Shape::Reach(piece) => n * piece.directions().len() + LEAPS,
            _ => 1,
        };
        let total: u64 = rules
            .into_iter()
            .map(|rule| for_each_square(rule) as u64)
            .sum();
        total.saturating_mul((n as u64).pow(2))
    }

    pub(crate) fn line_through(&self, direction: Direction, square: Square) -> usize {
        let index = direction.index_of(square, self.n);
        if index >= self.n && self.rules.wraps() {
            index - self.n
        } else {
            index
        }
    }

    /// The square that is so far down and to the right, if there is one.
    fn step(&self, from: Square, down: isize, right: isize) -> Option<Square> {
        let n = self.n as isize;
        let along = |position: usize, distance: isize| match position as isize + distance {
            position if self.rules.wraps() => Some(position.rem_euclid(n) as usize),
            position => (0..n).contains(&position).then_some(position as usize),
        };
        Some(Square::at(
            along(from.row.index(), down)?,
            along(from.col.index(), right)?,
        ))
    }

    /// Ascending. On a small torus a leap may end where it began.
    fn leaps(&self, from: Square, a: usize, b: usize) -> Vec<Square> {
        let mut ends = Vec::with_capacity(LEAPS);
        for (rows, cols) in [(a as isize, b as isize), (b as isize, a as isize)] {
            for (down, right) in [(rows, cols), (rows, -cols), (-rows, cols), (-rows, -cols)] {
                ends.extend(self.step(from, down, right));
            }
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// The block that goes from a corner down and right, or with a `sign` of -1 up and left. Ascending.
    fn block(&self, corner: Square, height: usize, width: usize, sign: isize) -> Vec<Square> {
        let steps = itertools::iproduct!(
            0..height.min(self.n) as isize,
            0..width.min(self.n) as isize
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
            squares.extend(
                self.squares_of(&Shape::Line(direction), self.line_through(direction, from)),
            );
        }
        for &(a, b) in piece.leaps() {
            squares.extend(self.leaps(from, a, b));
        }
        squares.sort();
        squares.dedup();
        squares
    }
}
