//! A small board whose groups are sets of bits. They are worked out here from their definitions in
//! the manual, and share no code with `Geometry`.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

type Place = (i32, i32);

const STRAIGHT: [Place; 2] = [(0, 1), (1, 0)];
const SLANTED: [Place; 2] = [(1, 1), (1, -1)];

pub(super) struct BitBoard {
    pub(super) rows: i32,
    pub(super) cols: i32,
    pub(super) wrap: bool,
    pub(super) walls: u32,
    pub(super) regions: Vec<i32>,
}

impl BitBoard {
    fn bit(&self, (row, col): Place) -> u32 {
        1 << (row * self.cols + col)
    }

    /// The squares that are not walls.
    fn floor(&self) -> impl Iterator<Item = Place> + Clone {
        iproduct!(0..self.rows, 0..self.cols).filter(|&place| self.bit(place) & self.walls == 0)
    }

    fn set(&self, holds: impl Fn(Place) -> bool) -> u32 {
        self.floor()
            .filter(|&place| holds(place))
            .map(|place| self.bit(place))
            .sum()
    }

    /// The square at this distance, unless it is off the board or a wall.
    fn step(&self, (row, col): Place, (down, right): Place) -> Option<Place> {
        let (row, col) = (row + down, col + right);
        let place = if self.wrap {
            (row.rem_euclid(self.rows), col.rem_euclid(self.cols))
        } else {
            (row, col)
        };
        self.floor().contains(&place).then_some(place)
    }

    /// The square, and all that a piece there reaches by sliding both ways along these directions.
    fn slide(&self, from: Place, directions: &[Place]) -> u32 {
        let both_ways = directions
            .iter()
            .flat_map(|&(down, right)| [(down, right), (-down, -right)]);
        let path =
            |way| std::iter::successors(Some(from), move |&place| self.step(place, way)).take(32);
        both_ways
            .flat_map(path)
            .fold(0, |set, place| set | self.bit(place))
    }

    fn leaps(&self, from: Place, a: i32, b: i32) -> Vec<Place> {
        let steps = iproduct!([(a, b), (b, a)], [1, -1], [1, -1])
            .map(|((a, b), down, right)| (a * down, b * right));
        steps.filter_map(|step| self.step(from, step)).collect()
    }

    /// The square, and all that the piece attacks from there.
    fn reach(&self, piece: &str, from: Place) -> u32 {
        let jumps = |places: Vec<Place>| {
            places
                .into_iter()
                .fold(self.bit(from), |set, place| set | self.bit(place))
        };
        match piece {
            "queen" => self.slide(from, &[STRAIGHT, SLANTED].concat()),
            "rook" => self.slide(from, &STRAIGHT),
            "bishop" => self.slide(from, &SLANTED),
            "king" => jumps([self.leaps(from, 0, 1), self.leaps(from, 1, 1)].concat()),
            _ => jumps(self.leaps(from, 1, 2)),
        }
    }

    fn lines(&self, directions: &[Place]) -> Vec<u32> {
        iproduct!(self.floor(), directions)
            .map(|(from, &way)| self.slide(from, &[way]))
            .collect()
    }

    fn pairs(&self, a: i32, b: i32) -> Vec<u32> {
        let pairs = |from| {
            self.leaps(from, a, b)
                .into_iter()
                .map(move |to| self.bit(from) | self.bit(to))
        };
        self.floor().flat_map(pairs).collect()
    }

    fn windows(&self, height: i32, width: i32) -> Vec<u32> {
        let corners = iproduct!(0..self.rows, 0..self.cols).filter(|&(row, col)| {
            self.wrap || row + height <= self.rows && col + width <= self.cols
        });
        let window = |corner| {
            iproduct!(0..height, 0..width)
                .filter_map(|step| self.step(corner, step))
                .fold(0, |set, place| set | self.bit(place))
        };
        corners.map(window).collect()
    }

    /// The text of a random `each`, and its groups. Kind 11 is an attack, whose bound is at most
    /// one.
    pub(super) fn each(&self, kind: u8, rng: &mut Rng) -> (String, Vec<u32>) {
        let (a, b) = (rng.i32(0..3), rng.i32(1..4));
        let piece = ["queen", "rook", "bishop", "king", "knight"][rng.usize(..5)];
        let (each, mut groups) = match kind {
            0 => ("'row'".into(), self.lines(&STRAIGHT[..1])),
            1 => ("'column'".into(), self.lines(&STRAIGHT[1..])),
            2 => ("'diagonal'".into(), self.lines(&SLANTED)),
            3 => ("'falling-diagonal'".into(), self.lines(&SLANTED[..1])),
            4 => ("'rising-diagonal'".into(), self.lines(&SLANTED[1..])),
            5 => (format!("'leap', by = [{b}, {a}]"), self.pairs(a, b)),
            6 => (
                format!("'window', size = [{}, {b}]", a + 1),
                self.windows(a + 1, b),
            ),
            7 => (
                format!("'reach', piece = '{piece}'"),
                self.floor().map(|from| self.reach(piece, from)).collect(),
            ),
            8 if self.rows == self.cols => {
                let region = |region| {
                    self.set(|(row, col)| self.regions[(row * self.cols + col) as usize] == region)
                };
                ("'region'".into(), (0..self.rows).map(region).collect())
            }
            8 | 9 => ("'board'".into(), vec![self.set(|_| true)]),
            10 => {
                let listed = (0..rng.u8(1..5))
                    .map(|_| (rng.i32(0..self.rows), rng.i32(0..self.cols)))
                    .collect_vec();
                let squares = listed
                    .iter()
                    .map(|(row, col)| format!("[{}, {}]", row + 1, col + 1))
                    .join(", ");
                (
                    format!("'list', squares = [{squares}]"),
                    vec![self.set(|place| listed.contains(&place))],
                )
            }
            _ => {
                let groups = match piece {
                    "queen" => self.lines(&[STRAIGHT, SLANTED].concat()),
                    "rook" => self.lines(&STRAIGHT),
                    "bishop" => self.lines(&SLANTED),
                    "king" => self.windows(self.rows.min(2), self.cols.min(2)),
                    _ => self.pairs(1, 2),
                };
                // Two squares share a group if and only if a piece on one attacks the other.
                for from in self.floor() {
                    let sharing = groups.iter().filter(|&group| group & self.bit(from) != 0);
                    assert_eq!(
                        sharing.fold(self.bit(from), |set, group| set | group),
                        self.reach(piece, from)
                    );
                }
                (format!("'attack', piece = '{piece}'"), groups)
            }
        };
        groups.retain(|&group| group != 0);
        (each, groups)
    }

    /// The symmetries of the board's outline.
    pub(super) fn symmetries(&self) -> impl Iterator<Item = u8> {
        (0..8).filter(|symmetry| self.rows == self.cols || symmetry & 1 == 0)
    }

    pub(super) fn image(&self, set: u32, symmetry: u8) -> u32 {
        let source = |(row, col): Place| {
            let (row, col) = if symmetry & 1 == 0 {
                (row, col)
            } else {
                (col, row)
            };
            let flip = |index: i32, length: i32, bit: u8| {
                if symmetry & bit == 0 {
                    index
                } else {
                    length - 1 - index
                }
            };
            (flip(row, self.rows, 2), flip(col, self.cols, 4))
        };
        let places = iproduct!(0..self.rows, 0..self.cols)
            .filter(|&place| set & self.bit(source(place)) != 0);
        places.map(|place| self.bit(place)).sum()
    }
}
