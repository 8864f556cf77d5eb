//! Random boards and rules, and their solutions by brute force.

use fastrand::Rng;
use itertools::Itertools;

use super::bit_board::BitBoard;

use crate::problem::{Problem, Rules, Square};

/// More solutions would make the solvers slow.
const MAX_SOLUTIONS: usize = 400;

pub(crate) struct RandomPuzzle {
    pub(crate) problem: Problem,
    /// Ascending. With an objective, only the best.
    pub(crate) solutions: Vec<Vec<Square>>,
    /// The number of classes under the symmetries that preserve the groups, the pre-placed pieces
    /// and the blocked squares.
    pub(crate) classes: usize,
}

type Group = (u32, u32, u32);

/// Decides the squares from `next` on. It abandons a placement only when some group can no longer
/// meet its bounds.
fn extend(pieces: u32, next: u32, squares: u32, groups: &[Group], found: &mut Vec<u32>) {
    let can_hold = |&(set, least, most): &Group| {
        let held = (set & pieces).count_ones();
        held <= most && held + (set >> next).count_ones() >= least
    };
    if found.len() > 70_000 || !groups.iter().all(can_hold) {
    } else if next == squares {
        found.push(pieces);
    } else {
        extend(pieces, next + 1, squares, groups, found);
        extend(pieces | 1 << next, next + 1, squares, groups, found);
    }
}

impl RandomPuzzle {
    /// Three in four have a solution, and one in three has one piece in each row, or in each run
    /// between walls. Some boards are rectangles, and some have walls.
    pub(crate) fn new(rng: &mut Rng) -> Self {
        let is_permutation = rng.u8(..3) == 0;
        let may_have_none = rng.u8(..4) == 0;
        let mut drawn = std::iter::repeat_with(|| Self::draw(is_permutation, rng)).flatten();
        drawn
            .find(|puzzle| may_have_none || !puzzle.solutions.is_empty())
            .unwrap()
    }

    fn draw(is_permutation: bool, rng: &mut Rng) -> Option<Self> {
        let n = [1, 2, 3, 3, 4, 4, 4, 4, 5][rng.usize(..9)].max(if is_permutation {
            rng.i32(3..6)
        } else {
            1
        });
        let (rows, cols) = if rng.u8(..3) == 0 {
            (rng.i32(1..5), rng.i32(1..7))
        } else {
            (n, n)
        };
        let area = rows * cols;
        let mut regions = (0..area).map(|square| square % cols).collect_vec();
        rng.shuffle(&mut regions);
        let some = |most: u8, rng: &mut Rng| {
            (0..rng.u8(..=most).saturating_sub(1)).fold(0, |set, _| set | 1_u32 << rng.i32(0..area))
        };
        let wrap = rng.u8(..4) == 0;
        let walls = if wrap || rng.bool() { 0 } else { some(4, rng) };
        if walls.count_ones() == area as u32 {
            return None;
        }
        let board = BitBoard {
            rows,
            cols,
            wrap,
            walls,
            regions,
        };
        let mut entries = Vec::new();
        let mut groups = Vec::<Group>::new();
        for position in 0..rng.u8(1..4) + 2 * u8::from(is_permutation) {
            let bounds = [
                (0, 1),
                (0, 1),
                (1, 1),
                (1, 99),
                (1, 99),
                (0, 2),
                (2, 2),
                (1, 2),
                (2, 99),
                (3, 5),
                (0, 0),
            ];
            let (kind, (least, most)) = match position {
                0 if is_permutation => (0, (1, 1)),
                1 if is_permutation => (rng.u8(..6).min(1), (u32::from(rows == cols), 1)),
                _ if rng.u8(..8) == 0 => (11, (0, 1)),
                _ => (
                    rng.u8(..11),
                    bounds[rng.usize(..if is_permutation { 4 } else { bounds.len() })],
                ),
            };
            let (each, sets) = board.each(kind, rng);
            let most_words = if most == 99 {
                String::new()
            } else {
                format!(", at-most = {most}")
            };
            let least_words = if least == 0 {
                String::new()
            } else {
                format!(", at-least = {least}")
            };
            entries.push(format!("{{ each = {each}{least_words}{most_words} }}"));
            groups.extend(sets.into_iter().unique().map(|set| (set, least, most)));
        }
        let objective =
            ["", "", "", "fewest", "most"][rng.usize(..if is_permutation { 4 } else { 5 })];
        let heading = if objective.is_empty() {
            String::new()
        } else {
            format!("objective = '{objective}'")
        };
        let text = format!(
            "{heading}\nwrap = {}\nrules = [{}]",
            board.wrap,
            entries.join(",\n")
        );

        let given = some(2, rng) & !walls;
        let blocked = some(4, rng);
        let range = (rng.u8(..5) == 0).then(|| {
            rng.choice([(0, 99), (0, 2), (2, 99), (1, 3), (3, 3)])
                .unwrap()
        });
        let objective = if range.is_some() { "" } else { objective };
        groups.extend(range.map(|(least, most)| (((1 << area) - 1) & !walls, least, most)));
        let fixed = [(given, given.count_ones(), 99), (blocked | walls, 0, 0)];
        let mut found = Vec::new();
        extend(
            0,
            0,
            area as u32,
            &[&groups, &fixed[..]].concat(),
            &mut found,
        );
        let is_whole = found.len() <= 70_000;
        let sizes = found.iter().map(|pieces| pieces.count_ones());
        let best = if objective == "fewest" {
            sizes.min()
        } else {
            sizes.max()
        };
        found.retain(|pieces| objective.is_empty() || Some(pieces.count_ones()) == best);
        if !is_whole || found.len() > MAX_SOLUTIONS {
            return None;
        }

        let tightest = |symmetry: u8| {
            let images = groups.iter().map(|&(set, least, most)| {
                (
                    board.image(set, symmetry),
                    (least, most.min(set.count_ones())),
                )
            });
            let mut bounds = images
                .into_grouping_map()
                .reduce(|a, _, b| (a.0.max(b.0), a.1.min(b.1)));
            bounds.retain(|set, &mut (least, most)| least > 0 || most < set.count_ones());
            (
                bounds,
                board.image(given, symmetry),
                board.image(blocked | walls, symmetry),
                board.image(walls, symmetry),
            )
        };
        let symmetries = board
            .symmetries()
            .filter(|&symmetry| tightest(symmetry) == tightest(0))
            .collect_vec();
        let least_image = |&pieces: &u32| {
            symmetries
                .iter()
                .map(|&symmetry| board.image(pieces, symmetry))
                .min()
        };
        let squares = |set: u32| {
            (0..area)
                .filter(move |bit| set >> bit & 1 == 1)
                .map(|bit| Square::at((bit / cols) as usize, (bit % cols) as usize))
        };
        let labels = board
            .regions
            .chunks(cols as usize)
            .map(|row| row.iter().map(i32::to_string).collect_vec());
        let problem = if rows == cols {
            Problem::of_regions(&labels.collect_vec())
        } else {
            Problem::rectangle(rows as usize, cols as usize)
        };
        let mut rules = Rules::parse("random", &text).unwrap();
        rules = match range {
            Some((least, 99)) => rules.with_pieces(least as usize..).unwrap(),
            Some((least, most)) => rules.with_pieces(least as usize..=most as usize).unwrap(),
            None => rules,
        };
        let problem = problem
            .unwrap()
            .with_rules(rules)
            .unwrap()
            .with_walls(squares(walls))
            .unwrap();
        Some(Self {
            problem: problem.with(squares(given), squares(blocked)),
            solutions: found
                .iter()
                .map(|&pieces| squares(pieces).collect_vec())
                .sorted()
                .collect(),
            classes: found.iter().map(least_image).unique().count(),
        })
    }
}
