//! The open squares and the groups that constrain them. They refer to each other by position.

use std::cmp::Reverse;

use super::geometry::{Geometry, Group};
use super::{Line, OpenBoard, Rule, Shape, Square};

pub(crate) struct Incidence {
    pub(crate) squares: Vec<Square>,
    /// The groups, rule by rule. Their members are positions in `squares`.
    pub(crate) groups: Vec<Group<usize>>,
    /// For each square, the positions of its groups, ascending.
    pub(crate) groups_of: Vec<Vec<usize>>,
    /// For each group, the position of its rule.
    rules: Vec<usize>,
    pub(crate) geometry: Geometry,
}

impl Incidence {
    pub(crate) fn new(board: &OpenBoard) -> Self {
        let mut groups = Vec::new();
        let mut rules = Vec::new();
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
        let squares = board.squares.clone();
        let geometry = board.geometry.clone();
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

    /// Divides the board into blocks that each lie within one group. The blocks give an upper bound
    /// on the total number of pieces. Each square that is not yet in a block starts a new one, in
    /// the group where that lowers the bound the most.
    pub(crate) fn blocks(&self) -> Vec<(Option<usize>, Vec<usize>)> {
        let mut is_taken = vec![false; self.squares.len()];
        let mut left = Vec::from_iter(self.groups.iter().map(|group| group.members.len()));
        let mut blocks = Vec::new();
        let mut rest = Vec::new();
        for square in 0..is_taken.len() {
            let saving = |&group: &usize| left[group].saturating_sub(self.groups[group].at_most);
            let own = self.groups_of[square]
                .iter()
                .copied()
                .filter(|&group| self.rule_of(group).shape != Shape::Board);
            match own
                .filter(|group| saving(group) > 0)
                .min_by_key(|group| Reverse(saving(group)))
            {
                _ if is_taken[square] => {}
                None => rest.push(square),
                Some(group) => {
                    let mut block = self.groups[group].members.clone();
                    block.retain(|&member| !is_taken[member]);
                    for &member in &block {
                        is_taken[member] = true;
                        self.groups_of[member]
                            .iter()
                            .for_each(|&other| left[other] -= 1);
                    }
                    blocks.push((Some(group), block));
                }
            }
        }
        rest.retain(|&square| !is_taken[square]);
        blocks.push((None, rest));
        blocks
    }

    /// For each square in the order, returns the largest number of pieces that the squares after it
    /// can hold.
    pub(crate) fn room_after(&self, order: &[usize]) -> Vec<usize> {
        let blocks = self.blocks();
        let mut block_of = vec![0; order.len()];
        for (block, (_, squares)) in blocks.iter().enumerate() {
            squares.iter().for_each(|&square| block_of[square] = block);
        }
        let mut unused = Vec::from_iter(blocks.iter().map(|(group, squares)| {
            group.map_or(squares.len(), |group| self.groups[group].at_most)
        }));
        let mut rooms = vec![0; order.len()];
        for place in (1..order.len()).rev() {
            let unused = &mut unused[block_of[order[place]]];
            rooms[place - 1] = rooms[place] + usize::from(*unused > 0);
            *unused = unused.saturating_sub(1);
        }
        rooms
    }
}
