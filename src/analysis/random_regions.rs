//! Generates random puzzles with connected regions and exactly one solution.
//!
//! A solution is planted, and regions grow around its stars. While there is another solution, a
//! square on which only that solution has a star is moved to a neighbouring region. This destroys
//! the other solution, and keeps the planted one.

use std::ops::{ControlFlow, RangeInclusive};

use fastrand::Rng;
use itertools::Itertools;

use super::random::{below, sample};
use crate::engines::auto::Auto;
use crate::problem::{OpenBoard, Partial, Problem, Square};
use crate::search::{Goal, Job};

/// Returns the supported sizes for this number of stars. Smaller boards have no solution, and
/// larger ones take too long.
pub(super) fn sizes(stars: usize) -> Option<RangeInclusive<usize>> {
    [4..=14, 8..=10].get(stars.checked_sub(1)?).cloned()
}

/// Generates a puzzle. `n` must be among the [`sizes`].
pub(super) fn puzzle(n: usize, stars: usize, rng: &mut Rng) -> Problem {
    loop {
        let mut regions = Map {
            n,
            stars,
            of: (0..n * n).map(|square| square / n).collect(),
        };
        let Some(planted) = regions.problem().and_then(|rows| plant(&rows, rng)) else {
            continue;
        };
        if let Some(problem) = regions
            .grow(&planted, rng)
            .and_then(|()| regions.make_unique(&planted, rng))
        {
            return problem;
        }
    }
}

/// Makes a random solution by always placing a star in the tightest group, without backtracking.
fn plant(problem: &Problem, rng: &mut Rng) -> Option<Vec<usize>> {
    let mut board = Partial::new(&OpenBoard::new(problem));
    let mut stars = Vec::new();
    while let Some(group) = board.tightest_group() {
        let square = pick(board.open_squares_of(group).collect(), rng)?;
        board.place(square);
        stars.push(square);
    }
    Some(stars)
}

fn pick(items: Vec<usize>, rng: &mut Rng) -> Option<usize> {
    (!items.is_empty()).then(|| items[below(items.len(), rng)])
}

/// The region of each square. Squares are numbered row by row.
struct Map {
    n: usize,
    stars: usize,
    of: Vec<usize>,
}

const NONE: usize = usize::MAX;

impl Map {
    /// Returns the puzzle. Its regions are labelled with letters, in the order in which they first
    /// appear.
    fn problem(&self) -> Option<Problem> {
        let order = self.of.iter().unique().collect_vec();
        let label = |region| {
            Some(char::from(b'A' + order.iter().position(|&own| own == region)? as u8).to_string())
        };
        let rows: Option<Vec<Vec<String>>> = self
            .of
            .chunks(self.n)
            .map(|row| row.iter().map(label).collect())
            .collect();
        let problem = Problem::of_regions(&rows?).ok()?;
        let rules = problem.rules().with_stars(self.stars).ok()?;
        problem.with_rules(rules).ok()
    }

    fn neighbours(&self, square: usize) -> impl Iterator<Item = usize> + use<> {
        let n = self.n;
        let row = square / self.n;
        let col = square % self.n;
        let sides = [
            (row > 0).then(|| square - n),
            (col > 0).then(|| square - 1),
            (col + 1 < n).then_some(square + 1),
            (row + 1 < n).then_some(square + n),
        ];
        sides.into_iter().flatten()
    }

    /// The regions next to the square, other than its own.
    fn regions_beside(&self, square: usize) -> Vec<usize> {
        let regions = self.neighbours(square).map(|other| self.of[other]);
        regions
            .filter(|&region| region != NONE && region != self.of[square])
            .collect()
    }

    /// Grows a patch around each star, and joins neighbouring patches until each has enough stars.
    fn grow(&mut self, planted: &[usize], rng: &mut Rng) -> Option<()> {
        self.of.fill(NONE);
        planted.iter().for_each(|&star| self.of[star] = star);
        while let Some(square) = pick(
            self.of.iter().positions(|&region| region == NONE).collect(),
            rng,
        ) {
            self.of[square] = pick(self.regions_beside(square), rng).unwrap_or(NONE);
        }
        let mut single = planted.to_vec();
        while let Some(region) = single.pop() {
            for _ in 1..self.stars {
                let squares = self.of.iter().positions(|&own| own == region);
                let beside = squares
                    .flat_map(|square| self.regions_beside(square))
                    .filter(|other| single.contains(other));
                let joined = pick(beside.collect(), rng)?;
                single.retain(|&other| other != joined);
                self.of
                    .iter_mut()
                    .filter(|own| **own == joined)
                    .for_each(|own| *own = region);
            }
        }
        Some(())
    }

    fn make_unique(&mut self, planted: &[usize], rng: &mut Rng) -> Option<Problem> {
        for _ in 0..10 * self.of.len() {
            let problem = self.problem()?;
            let mut strays = Vec::new();
            let number = |star: Square| star.row.index() * self.n + star.col.index();
            let search = Job::new(&problem).goal(Goal::All).on_solution(|solution| {
                strays = solution
                    .queens()
                    .map(number)
                    .filter(|star| !planted.contains(star))
                    .collect();
                if strays.is_empty() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            search.run(&Auto).count().ok()?;
            if strays.is_empty() {
                return Some(problem);
            }
            let count = strays.len();
            sample(strays, count, rng)
                .into_iter()
                .find_map(|square| self.hand_over(square, planted, rng))?;
        }
        None
    }

    /// Moves the square to a neighbouring region, together with any squares that it alone connects
    /// to its region's stars.
    fn hand_over(&mut self, square: usize, planted: &[usize], rng: &mut Rng) -> Option<()> {
        let from = self.of[square];
        let to = pick(self.regions_beside(square), rng)?;
        let stars = planted
            .iter()
            .copied()
            .filter(|&star| self.of[star] == from)
            .collect_vec();
        let mut kept = vec![*stars.first()?];
        let mut next = 0;
        while let Some(&reached) = kept.get(next) {
            next += 1;
            for other in self.neighbours(reached) {
                if self.of[other] == from && other != square && !kept.contains(&other) {
                    kept.push(other);
                }
            }
        }
        // A region of one square would reveal its star.
        (kept.len() > 1 && stars.iter().all(|star| kept.contains(star))).then(|| {
            for (other, region) in self.of.iter_mut().enumerate() {
                if *region == from && !kept.contains(&other) {
                    *region = to;
                }
            }
        })
    }
}
