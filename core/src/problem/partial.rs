//! A partial placement. Each square holds a piece, stays empty or is still open. Each group knows
//! how many pieces it holds, and how many of its squares are open. Changes can be undone.

use super::{Incidence, OpenBoard, Shape, Square};

pub struct Partial {
    pub(crate) incidence: Incidence,
    /// For each square, whether it has a piece, or `None` while it is open.
    has_piece: Vec<Option<bool>>,
    /// The squares that are decided, oldest first.
    trail: Vec<usize>,
    tallies: Vec<Tally>,
    /// The groups that need a piece at the start, rule by rule.
    lower_bounded: Vec<Vec<usize>>,
    /// The groups that are the whole board.
    totals: Vec<usize>,
    /// Sets of squares that divide the board, each within one group. See [`Self::most_to_come`].
    blocks: Vec<(Option<usize>, Vec<usize>)>,
}

#[derive(Clone, Copy)]
struct Tally {
    /// How many more pieces the group needs. It is negative if the group has more than it needs.
    needs: i32,
    room: i32,
    open: i32,
}

impl Partial {
    pub fn new(board: &OpenBoard) -> Self {
        let incidence = Incidence::new(board);
        let groups = || 0..incidence.groups.len();
        let lower_bounded =
            Vec::from_iter(groups().filter(|&group| incidence.groups[group].at_least > 0));
        let share_a_rule =
            |&a: &usize, &b: &usize| std::ptr::eq(incidence.rule_of(a), incidence.rule_of(b));
        let tallies = incidence.groups.iter().map(|group| Tally {
            needs: group.at_least as i32,
            room: group.at_most as i32,
            open: group.members.len() as i32,
        });
        Self {
            has_piece: vec![None; incidence.squares.len()],
            trail: Vec::new(),
            tallies: tallies.collect(),
            lower_bounded: lower_bounded
                .chunk_by(share_a_rule)
                .map(<[_]>::to_vec)
                .collect(),
            totals: groups()
                .filter(|&group| incidence.rule_of(group).shape == Shape::Board)
                .collect(),
            blocks: incidence.blocks(),
            incidence,
        }
    }

    /// Puts a piece on an open square, and rules out the open squares of each group that is then
    /// full.
    pub fn place(&mut self, square: usize) {
        self.decide(square, true);
        for position in 0..self.incidence.groups_of[square].len() {
            let group = self.incidence.groups_of[square][position];
            if self.tallies[group].room == 0 && self.tallies[group].open > 0 {
                for position in 0..self.incidence.groups[group].members.len() {
                    self.strike(self.incidence.groups[group].members[position]);
                }
            }
        }
    }

    /// Leaves the square empty, if it is open.
    pub(crate) fn strike(&mut self, square: usize) {
        if self.is_open(square) {
            self.decide(square, false);
        }
    }

    fn decide(&mut self, square: usize, has_piece: bool) {
        self.has_piece[square] = Some(has_piece);
        self.trail.push(square);
        self.count(square, has_piece, 1);
    }

    fn count(&mut self, square: usize, has_piece: bool, times: i32) {
        for &group in &self.incidence.groups_of[square] {
            let tally = &mut self.tallies[group];
            tally.open -= times;
            if has_piece {
                tally.needs -= times;
                tally.room -= times;
            }
        }
    }

    /// Returns the current point in the search, to which [`Self::undo`] can go back.
    pub(crate) fn now(&self) -> usize {
        self.trail.len()
    }

    pub(crate) fn undo(&mut self, moment: usize) {
        for position in moment..self.trail.len() {
            let square = self.trail[position];
            let had_piece = self.has_piece[square].take() == Some(true);
            self.count(square, had_piece, -1);
        }
        self.trail.truncate(moment);
    }

    /// Returns the squares that were decided since that point: either those with a piece, or those
    /// that were left empty.
    pub(crate) fn decided_since(
        &self,
        moment: usize,
        has_piece: bool,
    ) -> impl Iterator<Item = Square> {
        let decided = self.trail[moment..]
            .iter()
            .filter(move |&&square| self.has_piece[square] == Some(has_piece));
        decided.map(|&square| self.incidence.squares[square])
    }

    pub(crate) fn is_open(&self, square: usize) -> bool {
        self.has_piece[square].is_none()
    }

    pub(crate) fn open_squares(&self) -> impl Iterator<Item = usize> {
        (0..self.has_piece.len()).filter(|&square| self.is_open(square))
    }

    pub fn open_squares_of(&self, group: usize) -> impl Iterator<Item = usize> {
        let members = self.incidence.groups[group].members.iter().copied();
        members.filter(|&square| self.is_open(square))
    }

    /// How many more pieces the group needs, and how many of its squares are open.
    pub(crate) fn needs_and_open(&self, group: usize) -> (usize, usize) {
        let Tally { needs, open, .. } = self.tallies[group];
        (needs.max(0) as usize, open as usize)
    }

    /// Among the groups that need a piece, returns the first with the fewest spare open squares.
    pub fn tightest_group(&self) -> Option<usize> {
        let lower_bounded = self
            .lower_bounded
            .iter()
            .flatten()
            .copied()
            .filter(|&group| self.tallies[group].needs > 0);
        lower_bounded.min_by_key(|&group| self.tallies[group].open - self.tallies[group].needs)
    }

    /// Whether the bounds on the total number of pieces can still be met, as far as simple counting
    /// can tell.
    pub(crate) fn can_keep_total(&self) -> bool {
        self.totals
            .iter()
            .map(|&total| self.tallies[total])
            .all(|Tally { needs, room, open }| {
                (room >= open || self.fewest_to_come() <= room as usize)
                    && (needs <= 0 || self.most_to_come() >= needs as usize)
            })
    }

    /// Returns a lower bound on the pieces that must still be placed. It divides the needs of a
    /// rule by the largest number of them that one piece can meet.
    pub(crate) fn fewest_to_come(&self) -> usize {
        let mut fewest = 0;
        let mut meets = vec![0_u32; self.has_piece.len()];
        for groups in &self.lower_bounded {
            let mut needs = 0;
            meets.fill(0);
            for &group in groups
                .iter()
                .filter(|&&group| self.tallies[group].needs > 0)
            {
                needs += self.tallies[group].needs as usize;
                for &square in &self.incidence.groups[group].members {
                    meets[square] += 1;
                }
            }
            let best = self
                .open_squares()
                .map(|square| meets[square])
                .max()
                .unwrap_or(0);
            fewest = needs.div_ceil(best.max(1) as usize).max(fewest);
        }
        fewest
    }

    /// Returns an upper bound on the pieces that can still be placed. A block can take only as many
    /// pieces as its group has room for.
    pub(crate) fn most_to_come(&self) -> usize {
        let mut most = 0;
        for (group, squares) in &self.blocks {
            let open = squares
                .iter()
                .filter(|&&square| self.is_open(square))
                .count();
            most += group.map_or(open, |group| open.min(self.tallies[group].room as usize));
        }
        most
    }
}
