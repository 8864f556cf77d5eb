//! Describes the groups of a rule as a pattern that repeats over the board. MiniZinc and ASP can
//! then state the rule in one constraint over the rows and columns, as a person would.

use itertools::Itertools;

use crate::problem::{Direction, Geometry, Piece, Shape};

/// A step from one square to another: a number of rows down, and a number of columns to the right.
pub(super) type Offset = (isize, isize);

pub(super) enum Pattern {
    Lines(Direction),
    /// Each square with each square that is one of these steps away. A step and its opposite are
    /// listed once.
    Pairs(Vec<Offset>),
    /// Each block with this many rows and columns.
    Windows(usize, usize),
    /// Each square with the squares that are these steps away.
    Neighbours(Vec<Offset>),
    /// Each square with the lines through it.
    Star(&'static [Direction]),
    Board,
    /// The groups follow no pattern, so they have to be listed.
    Table,
}

impl Pattern {
    pub(super) fn of(shape: &Shape, geometry: &Geometry) -> Self {
        let size = geometry.size;
        // On a small torus, different steps can lead to the same square, which must count only
        // once.
        let are_distinct = |steps: &[Offset]| {
            let wrapped = |&(down, right): &Offset| {
                (
                    down.rem_euclid(size.rows as isize),
                    right.rem_euclid(size.cols as isize),
                )
            };
            !geometry.rules.wraps() || steps.iter().chain(&[(0, 0)]).map(wrapped).all_unique()
        };
        match *shape {
            Shape::Board => Self::Board,
            _ if !geometry.walls().is_empty() => Self::Table,
            Shape::Line(direction) => Self::Lines(direction),
            Shape::Leap(a, b) if are_distinct(&steps(&[(a, b)])) => Self::Pairs(
                steps(&[(a, b)])
                    .into_iter()
                    .filter(|&step| step > (0, 0))
                    .collect(),
            ),
            Shape::Window(..) | Shape::Touching => {
                let (height, width) = geometry.window_size(shape);
                if geometry.rules.wraps() {
                    Self::Windows(height.min(size.rows), width.min(size.cols))
                } else {
                    Self::Windows(height, width)
                }
            }
            Shape::Reach(piece @ (Piece::Queen | Piece::Rook | Piece::Bishop)) => {
                Self::Star(piece.directions())
            }
            Shape::Reach(piece) if are_distinct(&steps(piece.leaps())) => {
                Self::Neighbours(steps(piece.leaps()))
            }
            _ => Self::Table,
        }
    }
}

/// All steps of these leaps, in every direction.
fn steps(leaps: &[(usize, usize)]) -> Vec<Offset> {
    let mut steps = Vec::new();
    for (a, b) in leaps.iter().map(|&(a, b)| (a as isize, b as isize)) {
        for (down, right) in [(a, b), (b, a)] {
            steps.extend([
                (down, right),
                (down, -right),
                (-down, right),
                (-down, -right),
            ]);
        }
    }
    steps.into_iter().sorted().dedup().collect()
}
