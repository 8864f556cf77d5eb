//! The windows model, for pieces that must not touch, as in Star Battle. It counts as people do, in
//! *blocks*. A block lies within a 2 by 2 window, so it holds at most one piece.
//!
//! ```text
//! occupied(block) <-> x(a) or x(b) or ...            for the squares of a block
//! exactly k of the blocks that cut up a region       in place of its squares
//! exactly k squares of a row, no two side by side    likewise for each column
//! exactly 2k blocks along two neighbouring rows      likewise for columns
//! ```
//!
//! The last constraint follows from the others, and it prunes the most: ten stars in two rows of 21
//! squares leave only two spare columns. If the rules let pieces touch, or the board has walls,
//! this model is the same as the direct model.

use itertools::{Itertools, iproduct};

use super::board::NumberedBoard;
use super::direct;
use super::kind::Model;
use crate::problem::{Geometry, Rule, Shape, Square};
use crate::sat::{Cnf, Lit};

fn encode(board: &NumberedBoard, cnf: &mut Cnf<'_>) {
    let geometry = &board.open.geometry;
    let (counted, others): (Vec<_>, Vec<_>) = board
        .rules()
        .iter()
        .partition(|rule| is_counted(rule, geometry));
    direct::encode(others.into_iter(), board, cnf);
    if counted.is_empty() {
        return;
    }
    cnf.section(|| "a variable that is always true".to_owned());
    let truth = cnf.auxiliary();
    cnf.clause(&[truth]);
    let mut writer = Writer { board, truth, cnf };

    for rule in counted {
        let k = rule.at_most;
        let what = rule.bounds(board.piece(), None);
        let groups = Vec::from_iter(geometry.whole_groups(rule).map(|group| group.members));
        writer.cnf.section(|| what.clone());
        if rule.shape == Shape::Region {
            for region in groups {
                writer.exactly(k, &blocks_of(region), 1);
            }
            continue;
        }
        for line in &groups {
            writer.exactly(k, &line.iter().map(|&square| vec![square]).collect_vec(), 2);
        }
        writer.cnf.section(|| {
            format!(
                "two neighbouring {}s together hold twice as many",
                rule.shape.word()
            )
        });
        for (line, next) in groups.iter().tuple_windows() {
            writer.exactly(
                2 * k,
                &(0..line.len())
                    .map(|at| vec![line[at], next[at]])
                    .collect_vec(),
                2,
            );
        }
    }
}

fn is_counted(rule: &Rule, geometry: &Geometry) -> bool {
    let keeps_apart = |shape: Shape| geometry.rules.bounds_on(&shape).1 == 1;
    // A board of one row or column has no 2 by 2 window, so its pieces may touch.
    let has_windows = geometry.size.is_square() || geometry.size.rows.min(geometry.size.cols) > 1;
    (keeps_apart(Shape::Touching) || has_windows && keeps_apart(Shape::Window(2, 2)))
        && geometry.walls().is_empty()
        && rule.at_least == rule.at_most
        && rule.at_least > 0
        && [Shape::ROW, Shape::COLUMN, Shape::Region].contains(&rule.shape)
}

/// Divides a region into blocks. It repeatedly takes the first remaining square, with as many of
/// its neighbours as fit in one window.
fn blocks_of(mut region: Vec<Square>) -> Vec<Vec<Square>> {
    let mut blocks = Vec::new();
    while let Some(first) = region.first() {
        let (row, col) = first.indices();
        let held = |left: usize| {
            let window =
                iproduct!(row..row + 2, left..left + 2).map(|(row, col)| Square::at(row, col));
            window
                .filter(|square| region.contains(square))
                .collect_vec()
        };
        let block = std::cmp::max_by_key(held(col.saturating_sub(1)), held(col), Vec::len);
        region.retain(|square| !block.contains(square));
        blocks.push(block);
    }
    blocks
}

struct Writer<'a, 'b> {
    board: &'a NumberedBoard,
    truth: Lit,
    cnf: &'a mut Cnf<'b>,
}

impl Writer<'_, '_> {
    fn occupied(&mut self, block: &[Square]) -> Lit {
        let open = &self.board.open;
        if block.iter().any(|square| open.standing().contains(square)) {
            return self.truth;
        }
        let is_open = |square: &Square| open.squares.binary_search(square).is_ok();
        match self
            .board
            .numbering
            .placing(block.iter().copied().filter(is_open))[..]
        {
            [] => !self.truth,
            [only] => only,
            ref pieces => {
                let is_occupied = self.cnf.auxiliary();
                for &piece in pieces {
                    self.cnf.implies(piece, is_occupied);
                }
                self.cnf.clause(&[&[!is_occupied], pieces].concat());
                is_occupied
            }
        }
    }

    /// Requires exactly `k` occupied blocks, with a running count in unary that propagates in both
    /// directions. Two occupied blocks are at least `gap` apart.
    fn exactly(&mut self, k: usize, blocks: &[Vec<Square>], gap: usize) {
        let truth = self.truth;
        if k > blocks.len().div_ceil(gap) {
            return self.cnf.clause(&[!truth]);
        }
        // counts[i][j] says that at least j of the first i blocks are occupied. Most are known in
        // advance.
        let mut counts = vec![[vec![truth], vec![!truth; k + 1]].concat()];
        for (before, block) in blocks.iter().enumerate() {
            let (i, x) = (before + 1, self.occupied(block));
            let most_so_far = i.div_ceil(gap);
            let most_to_come = (blocks.len() - i).div_ceil(gap);
            let mut count = vec![truth];
            for j in 1..=k + 1 {
                let reached = if j > k.min(most_so_far) {
                    !truth
                } else if j + most_to_come <= k {
                    truth
                } else {
                    self.cnf.auxiliary()
                };
                let already = counts[before][j];
                let all_but_one = counts[before][j - 1];
                self.clause(&[!already, reached]);
                self.clause(&[!all_but_one, !x, reached]);
                self.clause(&[!reached, already, x]);
                self.clause(&[!reached, counts[i.saturating_sub(gap)][j - 1]]);
                count.push(reached);
            }
            counts.push(count);
        }
    }

    /// Adds a clause, leaving out the literals whose value is known in advance.
    fn clause(&mut self, literals: &[Lit]) {
        if !literals.contains(&self.truth) {
            self.cnf.clause(
                &literals
                    .iter()
                    .copied()
                    .filter(|&literal| literal != !self.truth)
                    .collect_vec(),
            );
        }
    }
}

pub(super) const MODEL: Model = Model {
    name: "windows",
    summary: "For Star Battle. Counts the stars in 2 by 2 blocks, and in pairs of lines.",
    encode,
    repeats_direct: |geometry| {
        !geometry
            .rules
            .list()
            .iter()
            .any(|rule| is_counted(rule, geometry))
    },
    ..direct::MODEL
};
