//! Random rules, and their solutions by brute force. The groups are worked out here anew, from their
//! definitions in the manual, as sets of bits.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use crate::problem::{Problem, Rules, Square};

/// More would make the solvers slow.
const MOST_SOLUTIONS: usize = 400;

pub(crate) struct RandomPuzzle {
    pub(crate) problem: Problem,
    /// Ascending. With an objective, only the best.
    pub(crate) solutions: Vec<Vec<Square>>,
    /// Under those symmetries that keep the groups, the givens and the blocks.
    pub(crate) classes: usize,
}

type Group = (u32, u32, u32);

struct BitBoard {
    n: i32,
    wrap: bool,
    regions: Vec<i32>,
}

impl BitBoard {
    fn squares(&self) -> impl Iterator<Item = (i32, i32)> + Clone + use<> {
        iproduct!(0..self.n, 0..self.n)
    }

    fn set(&self, holds: impl Fn(i32, i32) -> bool) -> u32 {
        self.squares()
            .filter(|&(r, c)| holds(r, c))
            .map(|(r, c)| 1 << (r * self.n + c))
            .sum()
    }

    fn same(&self, a: i32, b: i32) -> bool {
        if self.wrap {
            (a - b) % self.n == 0
        } else {
            a == b
        }
    }

    fn is_leap(&self, down: i32, right: i32, a: i32, b: i32) -> bool {
        let is = |distance: i32, step: i32| self.same(distance, step) || self.same(distance, -step);
        is(down, a) && is(right, b) || is(down, b) && is(right, a)
    }

    /// The text of a random `each`, and its groups.
    fn each(&self, kind: u8, rng: &mut Rng) -> (String, Vec<u32>) {
        let around = |holds: &dyn Fn(i32, i32) -> bool| {
            self.squares()
                .map(|(i, j)| self.set(|r, c| holds(r - i, c - j)))
                .collect_vec()
        };
        let (falling, rising) = (
            around(&|r, c| self.same(r, c)),
            around(&|r, c| self.same(r, -c)),
        );
        let (a, b) = (rng.i32(0..3), rng.i32(1..4));
        match kind {
            0 => ("'row'".into(), around(&|r, _| r == 0)),
            1 => ("'column'".into(), around(&|_, c| c == 0)),
            2 => ("'diagonal'".into(), [falling, rising].concat()),
            3 => ("'falling-diagonal'".into(), falling),
            4 => ("'rising-diagonal'".into(), rising),
            5 => {
                let pairs = iproduct!(self.squares(), self.squares())
                    .filter(|(x, y)| self.is_leap(x.0 - y.0, x.1 - y.1, a, b));
                (
                    format!("'leap', by = [{b}, {a}]"),
                    pairs
                        .map(|(x, y)| self.set(|r, c| [x, y].contains(&(r, c))))
                        .collect(),
                )
            }
            6 => {
                let within =
                    |distance: i32, length: i32| (0..length).any(|step| self.same(distance, step));
                let mut windows = around(&|r, c| within(r, a + 1) && within(c, b));
                windows.retain(|window| self.wrap || window.count_ones() as i32 == (a + 1) * b);
                (format!("'window', size = [{}, {b}]", a + 1), windows)
            }
            7 => {
                let piece = ["queen", "rook", "bishop", "king", "knight"][rng.usize(..5)];
                let attacks = |r: i32, c: i32| {
                    let (straight, slanted) =
                        (r == 0 || c == 0, self.same(r, c) || self.same(r, -c));
                    match piece {
                        "queen" => straight || slanted,
                        "rook" => straight,
                        "bishop" => slanted,
                        "king" => self.is_leap(r, c, 0, 1) || self.is_leap(r, c, 1, 1),
                        _ => self.is_leap(r, c, 1, 2),
                    }
                };
                (
                    format!("'reach', piece = '{piece}'"),
                    around(&|r, c| (r, c) == (0, 0) || attacks(r, c)),
                )
            }
            8 => (
                "'region'".into(),
                (0..self.n)
                    .map(|region| {
                        self.set(|r, c| self.regions[(r * self.n + c) as usize] == region)
                    })
                    .collect(),
            ),
            9 => ("'board'".into(), vec![self.set(|_, _| true)]),
            _ => {
                let listed = (0..rng.u8(1..5))
                    .map(|_| (rng.i32(0..self.n), rng.i32(0..self.n)))
                    .collect_vec();
                let squares = listed
                    .iter()
                    .map(|(r, c)| format!("[{}, {}]", r + 1, c + 1))
                    .join(", ");
                (
                    format!("'list', squares = [{squares}]"),
                    vec![self.set(|r, c| listed.contains(&(r, c)))],
                )
            }
        }
    }

    fn image(&self, set: u32, symmetry: u8) -> u32 {
        self.set(|r, c| {
            let (r, c) = if symmetry & 1 == 0 { (r, c) } else { (c, r) };
            let flip = |index: i32, bit: u8| {
                if symmetry & bit == 0 {
                    index
                } else {
                    self.n - 1 - index
                }
            };
            set >> (flip(r, 2) * self.n + flip(c, 4)) & 1 == 1
        })
    }
}

/// Decides the squares from `next` on. It gives up on a placement only once a group is beyond help.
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
    /// Three in four have a solution, and one in three has one piece in each row.
    pub(crate) fn new(rng: &mut Rng) -> Self {
        let (is_permutation, may_have_none) = (rng.u8(..3) == 0, rng.u8(..4) == 0);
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
        let mut regions = (0..n * n).map(|square| square % n).collect_vec();
        rng.shuffle(&mut regions);
        let board = BitBoard {
            n,
            wrap: rng.u8(..4) == 0,
            regions,
        };

        let (mut entries, mut groups) = (Vec::new(), Vec::<Group>::new());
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
                0 | 1 if is_permutation => (position * rng.u8(..6).min(1), (1, 1)),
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
            entries.push(format!(
                "{{ each = {each}, at-least = {least}{most_words} }}"
            ));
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

        let mut some = |most: u8| {
            (0..rng.u8(..=most).saturating_sub(1))
                .fold(0, |set, _| set | 1_u32 << rng.i32(0..n * n))
        };
        let (given, blocked) = (some(2), some(4));
        let fixed = [(given, given.count_ones(), 99), (blocked, 0, 0)];
        let mut found = Vec::new();
        extend(
            0,
            0,
            (n * n) as u32,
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
        if !is_whole || found.len() > MOST_SOLUTIONS {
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
                board.image(blocked, symmetry),
            )
        };
        let symmetries = (0..8)
            .filter(|&symmetry| tightest(symmetry) == tightest(0))
            .collect_vec();
        let least_image = |&pieces: &u32| {
            symmetries
                .iter()
                .map(|&symmetry| board.image(pieces, symmetry))
                .min()
        };
        let squares = |set: u32| {
            Square::all(n as usize)
                .enumerate()
                .filter(move |(bit, _)| set >> bit & 1 == 1)
                .map(|(_, square)| square)
        };
        let labels = board
            .regions
            .chunks(n as usize)
            .map(|row| row.iter().map(i32::to_string).collect_vec());
        let problem = Problem::of_regions(&labels.collect_vec()).unwrap();
        let problem = problem
            .with_rules(Rules::parse("random", &text).unwrap())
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
