//! The open squares and the groups that bind them, which know each other by position.

use super::geometry::Group;
use super::{OpenBoard, Square};

pub(crate) struct Incidence {
    pub(crate) squares: Vec<Square>,
    /// Rule by rule. Their members are positions in `squares`.
    pub(crate) groups: Vec<Group<usize>>,
    /// For each group, the position of its rule.
    pub(crate) rule_of: Vec<usize>,
    /// For each square, the positions of its groups, ascending.
    pub(crate) groups_of: Vec<Vec<usize>>,
}

impl Incidence {
    pub(crate) fn new(board: &OpenBoard) -> Self {
        let rules = board.geometry.rules.list();
        let mut incidence = Self {
            squares: board.squares.clone(),
            groups: Vec::new(),
            rule_of: Vec::new(),
            groups_of: board
                .squares
                .iter()
                .map(|_| Vec::with_capacity(4))
                .collect(),
        };
        for (position, rule) in rules.iter().enumerate() {
            for group in board.groups(rule, 0..).filter(Group::is_binding) {
                incidence.add(position, group);
            }
        }
        incidence
    }

    pub(crate) fn add(&mut self, rule: usize, group: Group<usize>) {
        for &square in &group.members {
            self.groups_of[square].push(self.groups.len());
        }
        self.groups.push(group);
        self.rule_of.push(rule);
    }
}
