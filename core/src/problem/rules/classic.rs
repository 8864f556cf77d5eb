//! The rules for which tuned engines exist. They are recognised by their content, not by their
//! name.

use super::{Definition, Rule, Shape};
use crate::problem::{Direction, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Classic {
    Queens,
    Torus,
    Superqueens,
}

impl Classic {
    pub(super) fn of(definition: &Definition) -> Option<Self> {
        let is_of_queens = |rule: &&Rule| match rule.shape {
            Shape::Line(way) => {
                (rule.at_least, rule.at_most) == (usize::from(!way.is_diagonal()), 1)
            }
            _ => false,
        };
        let is_of_knights =
            |rule: &&Rule| (&rule.shape, rule.at_least, rule.at_most) == (&Shape::Leap(1, 2), 0, 1);
        let (lines, others): (Vec<&Rule>, Vec<&Rule>) =
            definition.rules.iter().partition(is_of_queens);
        let has = |direction| {
            lines
                .iter()
                .any(|rule| rule.shape == Shape::Line(direction))
        };
        if definition.objective.is_some() || !Direction::ALL.into_iter().all(has) {
            return None;
        }
        match (definition.wrap, others.is_empty()) {
            (false, true) => Some(Self::Queens),
            (true, true) => Some(Self::Torus),
            (false, false) if others.iter().all(is_of_knights) => Some(Self::Superqueens),
            _ => None,
        }
    }

    /// Whether two pieces on these squares would conflict. A square conflicts with itself.
    #[inline]
    pub(crate) fn clash(self, a: Square, b: Square, n: usize) -> bool {
        let rows = a.row.index().abs_diff(b.row.index());
        let columns = a.col.index().abs_diff(b.col.index());
        a.in_line_with(b)
            || match self {
                Self::Queens => false,
                Self::Torus => rows + columns == n,
                Self::Superqueens => rows * columns == 2,
            }
    }

    /// Returns the columns that a queen attacks `distance` rows away, on a board of up to 32
    /// columns. Some may lie past the edge.
    pub(crate) fn attacked_columns(self, col: usize, distance: usize, n: usize) -> u32 {
        let bit = 1_u32 << col;
        let both_ways = |places: usize| bit << places | bit >> places;
        bit | match self {
            Self::Torus => both_ways(distance) | both_ways(n - distance),
            Self::Superqueens if distance < 3 => both_ways(1) | both_ways(2),
            _ => both_ways(distance),
        }
    }
}
