//! The open squares and the groups that bind them, which know each other by position.

use super::geometry::{Geometry, Group};
use super::{Line, OpenBoard, Rule, Shape, Square};

pub(crate) struct Incidence {
    pub(crate) squares: Vec<Square>,
    /// Rule by rule. Their members are positions in `squares`.
    pub(crate) groups: Vec<Group<usize>>,
    /// For each square, the positions of its groups, ascending.
    pub(crate) groups_of: Vec<Vec<usize>>,
    /// For each group, the position of its rule.
    rules: Vec<usize>,
    pub(crate) geometry: Geometry,
}

impl Incidence {
    pub(crate) fn new(board: &OpenBoard) -> Self {
        let (mut groups, mut rules) = (Vec::new(), Vec::new());
        let mut groups_of = Vec::from_iter(board.squares.iter().map(|_| Vec::with_capacity(4)));
        for (position, rule) in board.geometry.rules.list().iter().enumerate() {
            for group in board.groups(rule, 0..).filter(Group::is_binding) {
                for &square in &group.members {
                    groups_of[square].push(groups.len());
                }
                groups.push(group);
                rules.push(position);
            }
        }
        let (squares, geometry) = (board.squares.clone(), board.geometry.clone());
        Self {
            squares,
            groups,
            groups_of,
            rules,
            geometry,
        }
    }

    pub(crate) fn rule_of(&self, group: usize) -> &Rule {
        &self.geometry.rules.list()[self.rules[group]]
    }

    pub(crate) fn name_of(&self, group: usize) -> String {
        self.geometry
            .name_of(self.rule_of(group), self.groups[group].number)
    }

    /// The group as a row or a column, if each of those holds one piece.
    pub(crate) fn line_of(&self, group: usize) -> Option<Line> {
        match self.rule_of(group).shape {
            Shape::Line(direction)
                if !direction.is_diagonal() && self.geometry.is_permutation() =>
            {
                Some(Line {
                    direction,
                    index: self.groups[group].number,
                })
            }
            _ => None,
        }
    }
}
