//! The eight symmetries of a square, and the symmetry classes of solutions.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{BoardSize, OpenBoard, Problem, Solution, Square};

/// A rotation or reflection of the board. It is stored as three bits, one for each basic step that
/// it includes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    const MIRROR_COLUMNS: u8 = 1;
    const MIRROR_ROWS: u8 = 2;
    const TRANSPOSE: u8 = 4;

    pub const IDENTITY: Symmetry = Symmetry(0);

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    /// The symmetries that map a board of this size onto itself: all eight for a square, and four
    /// for a rectangle.
    pub fn of_size(size: BoardSize) -> impl Iterator<Item = Symmetry> {
        Self::all().filter(move |symmetry| size.is_square() || symmetry.0 & Self::TRANSPOSE == 0)
    }

    pub fn apply(self, square: Square, size: impl Into<BoardSize>) -> Square {
        let size = size.into();
        let (mut row, mut col) = square.indices();
        if self.0 & Self::TRANSPOSE != 0 {
            (row, col) = (col, row);
        }
        if self.0 & Self::MIRROR_ROWS != 0 {
            row = size.rows - 1 - row;
        }
        if self.0 & Self::MIRROR_COLUMNS != 0 {
            col = size.cols - 1 - col;
        }
        Square::at(row, col)
    }

    /// Describes the symmetry in words.
    pub fn words(self) -> &'static str {
        [
            "as it is",
            "mirrored left to right",
            "mirrored top to bottom",
            "rotated by 180 degrees",
            "mirrored in the falling diagonal",
            "rotated clockwise by 90 degrees",
            "rotated anticlockwise by 90 degrees",
            "mirrored in the rising diagonal",
        ][usize::from(self.0)]
    }

    /// The image of a set of queens, in ascending order.
    pub fn image(self, queens: &[Square], size: impl Into<BoardSize>) -> Vec<Square> {
        let size = size.into();
        let mut image: Vec<Square> = queens
            .iter()
            .map(|&queen| self.apply(queen, size))
            .collect();
        image.sort_unstable();
        image
    }
}

/// The symmetries that map a problem onto itself, and so map its solutions to its solutions.
#[derive(Clone, Debug)]
pub struct Symmetries {
    size: BoardSize,
    members: Vec<Symmetry>,
}

impl Symmetries {
    pub(crate) const MAX_SIZE: u64 = 8;

    pub fn of(problem: &Problem) -> Self {
        let size = problem.size();
        // The rules of N-queens look the same from every side, on a board of any size.
        let bounds = if problem.is_queens() {
            HashMap::new()
        } else {
            bounds_by_group(problem)
        };
        let fits = |&symmetry: &Symmetry| {
            symmetry == Symmetry::IDENTITY
                || problem
                    .queens()
                    .iter()
                    .all(|&queen| problem.is_given(symmetry.apply(queen, size)))
                    && problem
                        .walls()
                        .iter()
                        .all(|&wall| problem.geometry().is_wall(symmetry.apply(wall, size)))
                    && problem
                        .blocked_squares()
                        .all(|block| problem.is_blocked(symmetry.apply(block, size)))
                    && bounds
                        .iter()
                        .all(|(group, own)| bounds.get(&symmetry.image(group, size)) == Some(own))
        };
        Self {
            size,
            members: Symmetry::of_size(size).filter(fits).collect(),
        }
    }

    /// The symmetries of a board of this size, whatever is on it.
    pub fn of_size(size: BoardSize) -> Self {
        Self {
            size,
            members: Symmetry::of_size(size).collect(),
        }
    }

    /// Only the identity.
    pub fn trivial(size: impl Into<BoardSize>) -> Self {
        Self {
            size: size.into(),
            members: vec![Symmetry::IDENTITY],
        }
    }

    pub fn members(&self) -> &[Symmetry] {
        &self.members
    }

    pub fn has_transposition(&self) -> bool {
        self.members.contains(&Symmetry(Symmetry::TRANSPOSE))
    }

    pub(crate) fn has_mirror(&self) -> bool {
        self.members.contains(&Symmetry(Symmetry::MIRROR_COLUMNS))
    }

    /// Whether the problem has every symmetry of its board's size.
    pub fn is_full(&self) -> bool {
        self.members.len() == Symmetry::of_size(self.size).count()
    }

    pub fn is_trivial(&self) -> bool {
        self.members.len() == 1
    }

    /// Returns the symmetry class of a set of queens: its distinct images, with the smallest first.
    pub fn class_of(&self, queens: &[Square]) -> Vec<Vec<Square>> {
        let mut images: Vec<Vec<Square>> = self
            .members
            .iter()
            .map(|s| s.image(queens, self.size))
            .collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    pub fn class_size(&self, solution: &Solution) -> usize {
        let is_unchanged = |symmetry: &&Symmetry| {
            let mut image = solution
                .queens()
                .map(|queen| symmetry.apply(queen, self.size));
            image.all(|queen| solution.holds(queen))
        };
        self.members.len() / self.members.iter().filter(is_unchanged).count()
    }

    /// If the sorted `queens` are the smallest of their class, returns one symmetry for each
    /// distinct image.
    pub(crate) fn spread_if_least(&self, queens: &[Square]) -> Option<Vec<Symmetry>> {
        let mut images: Vec<Vec<Square>> = Vec::new();
        let mut spread = Vec::new();
        for &symmetry in &self.members {
            let image = symmetry.image(queens, self.size);
            if image.as_slice() < queens {
                return None;
            }
            if !images.contains(&image) {
                images.push(image);
                spread.push(symmetry);
            }
        }
        Some(spread)
    }
}

/// The tightest bounds on each set of squares, where they forbid anything.
fn bounds_by_group(problem: &Problem) -> HashMap<Vec<Square>, (usize, usize)> {
    let mut bounds = HashMap::new();
    for rule in problem.rules().list() {
        for group in problem
            .geometry()
            .whole_groups(rule)
            .filter(|group| group.is_binding())
        {
            let (least, most) = bounds.entry(group.members).or_insert((0, usize::MAX));
            (*least, *most) = (group.at_least.max(*least), group.at_most.min(*most));
        }
    }
    bounds
}

impl Solution {
    /// How many solutions, this one included, are its images under the symmetries of the problem.
    #[doc(hidden)]
    pub fn class_size(&self, problem: &Problem) -> usize {
        if Solution::if_valid(&problem.emptied(), &Vec::from_iter(self.queens())).is_some() {
            Symmetries::of(problem).class_size(self)
        } else {
            1
        }
    }
}

/// Converts a number of solutions into the number of symmetry classes, under the rules of N-queens.
///
/// By Burnside's lemma, the number of classes is the mean number of solutions that a symmetry
/// leaves unchanged. The identity leaves all solutions unchanged. The other symmetries leave so few
/// that a plain search finds them quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Burnside {
    symmetries: u64,
    /// The number of unchanged solutions, summed over all symmetries except the identity.
    unchanged: u64,
}

impl Burnside {
    pub fn of(problem: &Problem, limit_reached: &dyn Fn() -> bool) -> Option<Self> {
        let group = Symmetries::of(problem);
        if group.is_trivial() || problem.contradiction().is_some() {
            return Some(Self {
                symmetries: 1,
                unchanged: 0,
            });
        }
        let board = OpenBoard::new(problem);
        let unchanged = group.members[1..]
            .iter()
            .map(|&symmetry| count_unchanged(&board, symmetry, limit_reached));
        Some(Self {
            symmetries: group.members.len() as u64,
            unchanged: unchanged.sum::<Option<u64>>()?,
        })
    }

    pub fn classes(self, solutions: u64) -> u64 {
        solutions.saturating_add(self.unchanged) / self.symmetries.max(1)
    }
}

/// Counts the solutions that are their own image, by placing each queen together with its images.
fn count_unchanged(
    board: &OpenBoard,
    symmetry: Symmetry,
    limit_reached: &dyn Fn() -> bool,
) -> Option<u64> {
    let Some(&row) = board.rows.first() else {
        return Some(1);
    };
    if limit_reached() {
        return None;
    }
    let mut count = 0;
    for &square in board.row(row) {
        let next =
            |&queen: &Square| Some(symmetry.apply(queen, board.n)).filter(|&image| image != square);
        let orbit: Vec<Square> = std::iter::successors(Some(square), next).collect();
        if orbit[1..].iter().all(|image| !image.in_line_with(square)) {
            count += count_unchanged(&board.after(&orbit), symmetry, limit_reached)?;
        }
    }
    Some(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::published;

    #[test]
    fn classes_match_the_published_sequence() {
        let classes = [
            1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939,
        ];
        for (n, expected) in (1..).zip(classes) {
            let problem = Problem::new(n).unwrap();
            assert_eq!(
                Burnside::of(&problem, &|| false)
                    .unwrap()
                    .classes(published::count(&problem).unwrap()),
                expected,
                "n = {n}"
            );
        }
    }

    #[test]
    fn blocks_cut_the_group_down() {
        let size_with = |blocks: &[(usize, usize)]| {
            let blocks = blocks.iter().map(|&(row, col)| Square::at(row, col));
            Symmetries::of(&Problem::new(5).unwrap().with_blocks(blocks).unwrap())
                .members()
                .len()
        };
        assert_eq!(size_with(&[(2, 2)]), 8);
        assert_eq!(size_with(&[(0, 0), (4, 4)]), 4);
        assert_eq!(size_with(&[(0, 0)]), 2);
        assert_eq!(size_with(&[(0, 1)]), 1);
    }
}
