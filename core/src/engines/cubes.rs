//! Splits a problem into cubes: subproblems in which a few queens are fixed.
//!
//! Symmetry is handled on the *ring*, which is the outermost rows and columns. Every symmetry maps
//! the ring to itself. So the queens on the ring are fixed first, and only the smallest placement
//! of each symmetry class is solved. The solutions of the other placements are its rotations and
//! reflections.
//!
//! Sources: the word "cube" is from Heule, Kullmann, Wieringa and Biere, "Cube and Conquer", 2011.
//! The ring is from Preußer and Engelhardt, "Putting Queens in Carry Chains, No. 27", 2017.

use sha2::{Digest, Sha256};

use crate::problem::symmetry::{Symmetries, Symmetry};
use crate::problem::{Line, OpenBoard, Square};
use crate::search::threads::share_out;
use crate::search::{Flow, Run};

/// Cubes are split until there are at least this many, so that threads and shards get equal work.
const ENOUGH_CUBES: usize = 2_000;
/// Cubes are also split until they have at most this many open rows, so that little work is lost
/// between checkpoints.
const SHORT_TASK_ROWS: usize = 15;
/// Splitting stops at this many cubes, to limit the memory.
const MANY_CUBES: usize = 50_000;

#[derive(Clone, Debug)]
pub(super) struct Cube {
    pub(super) queens: Vec<Square>,
    /// Each solution of the cube stands for its images under these symmetries.
    pub(super) images: Vec<Symmetry>,
}

impl Cube {
    pub(super) fn weight(&self) -> u64 {
        self.images.len() as u64
    }

    /// Reports the solution that consists of this cube and `rest`, together with its symmetric
    /// images.
    pub(super) fn report(&self, rest: &[Square], n: usize, run: &Run<'_>) -> Flow {
        let queens = || self.queens.iter().chain(rest);
        self.images
            .iter()
            .try_for_each(|symmetry| run.found(queens().map(|&queen| symmetry.apply(queen, n))))
    }
}

/// How to choose the line along which a cube is split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cut {
    TopRow,
    TightestLine,
}

impl Cut {
    pub(super) fn squares(self, board: &OpenBoard) -> Vec<Square> {
        match self {
            Self::TopRow => board.rows.first().map(|&row| board.row(row).to_vec()),
            Self::TightestLine => board.tightest_line().map(|(_, squares)| squares),
        }
        .unwrap_or_default()
    }
}

/// Cubes that together stand for each solution of `board` exactly once.
pub(super) struct Cubes {
    pub(super) board: OpenBoard,
    pub(super) list: Vec<Cube>,
}

impl Cubes {
    /// Cubes with `fewest_rows` open rows or fewer are not cut further.
    pub(super) fn new(board: OpenBoard, group: &Symmetries, cut: Cut, fewest_rows: usize) -> Self {
        let mut list = ring_cubes(&board, group);
        let open_rows = |cube: &Cube| board.rows.len() - cube.queens.len();
        loop {
            let longest = list.iter().map(open_rows).max().unwrap_or(0);
            let enough = match cut {
                Cut::TopRow if longest > SHORT_TASK_ROWS => MANY_CUBES,
                _ => ENOUGH_CUBES,
            };
            if longest <= fewest_rows || list.len() >= enough {
                return Self { board, list };
            }
            let mut finer = Vec::new();
            for cube in list {
                if open_rows(&cube) < longest {
                    finer.push(cube);
                    continue;
                }
                finer.extend(
                    cut.squares(&board.after(&cube.queens))
                        .into_iter()
                        .map(|queen| Cube {
                            queens: [cube.queens.as_slice(), &[queen]].concat(),
                            images: cube.images.clone(),
                        }),
                );
            }
            list = finer;
        }
    }

    /// Calls `solve` for each cube, on the run's threads.
    pub(super) fn for_each(&self, run: &Run<'_>, solve: impl Fn(&Cube) -> Flow + Sync) -> Flow {
        share_out(run, self.list.iter(), self.list.len(), |next| {
            std::iter::from_fn(next)
                .try_for_each(|cube| run.keep_going().and_then(|()| solve(cube)))
        })
    }

    pub(super) fn fingerprint(&self, hasher: &mut Sha256) {
        for cube in &self.list {
            hasher.update([cube.queens.len() as u8, cube.images.len() as u8]);
            for queen in &cube.queens {
                hasher.update(queen.row.number().to_le_bytes());
                hasher.update(queen.col.number().to_le_bytes());
            }
        }
    }
}

/// Returns the smallest placement on the ring from each symmetry class. Without symmetry, it
/// returns one cube that fixes nothing.
fn ring_cubes(board: &OpenBoard, group: &Symmetries) -> Vec<Cube> {
    if group.is_trivial() {
        return vec![Cube {
            queens: Vec::new(),
            images: vec![Symmetry::IDENTITY],
        }];
    }
    let n = board.n;
    let primary = board.primary_items();
    let least_image = |square| {
        group
            .members()
            .iter()
            .map(|symmetry| symmetry.apply(square, n))
            .min()
    };
    let mut placements: Vec<Vec<Square>> = vec![Vec::new()];
    for edge in [
        Line::row(0),
        Line::row(n - 1),
        Line::column(0),
        Line::column(n - 1),
    ] {
        if !primary.contains(&edge) {
            continue;
        }
        let candidates: Vec<_> = board
            .squares_on(edge)
            .map(|square| (square, least_image(square)))
            .collect();
        let mut longer = Vec::new();
        for queens in placements {
            if queens.iter().any(|&queen| edge.contains(queen, n)) {
                longer.push(queens);
                continue;
            }
            // A placement can only be the smallest of its class if no image of it has a smaller
            // first square.
            let top = queens
                .first()
                .copied()
                .filter(|first| first.row.index() == 0);
            for &(square, least) in &candidates {
                if least >= top
                    && queens
                        .iter()
                        .all(|&queen| !board.classic().clash(queen, square, n))
                {
                    longer.push([queens.as_slice(), &[square]].concat());
                }
            }
        }
        placements = longer;
    }
    let cubes = placements.into_iter().filter_map(|mut queens| {
        queens.sort_unstable();
        group
            .spread_if_least(&queens)
            .map(|images| Cube { queens, images })
    });
    cubes.collect()
}
