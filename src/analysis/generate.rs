//! Random problems. By default they lie at the phase transition, where about half are solvable and
//! deciding is hardest.

use fastrand::Rng;

use crate::problem::{Direction, Line, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Kind {
    /// Blocked squares
    Blocked,
    /// Given queens that do not attack each other
    Completion,
    /// Excluded diagonals
    Diagonals,
}

pub(crate) enum Instance {
    Blocked(Vec<Square>),
    Completion(Vec<Square>),
    Diagonals(Vec<Line>),
}

// Where half of the instances are solvable, as (n, value), found by bisection over up to 120 seeds.
// The last entries of the first and third table are beyond what can be decided, and are estimates.
const OPEN_SQUARES: &[(usize, f64)] = &[
    (4, 12.1),
    (6, 27.2),
    (8, 36.7),
    (10, 54.1),
    (14, 84.9),
    (20, 126.3),
    (28, 189.2),
    (40, 278.7),
    (50, 358.5),
    (56, 402.0),
    (1000, 8300.0),
];
const OPEN_ROWS: &[(usize, f64)] = &[
    (4, 3.0),
    (6, 4.6),
    (8, 5.4),
    (12, 7.3),
    (20, 9.8),
    (30, 12.4),
    (50, 16.4),
    (100, 22.6),
    (200, 32.0),
    (400, 44.0),
    (1000, 65.0),
    (2550, 95.0),
];
const DIAGONALS: &[(usize, f64)] = &[
    (4, 0.8),
    (6, 1.3),
    (8, 4.1),
    (10, 5.9),
    (14, 10.8),
    (18, 15.1),
    (22, 19.7),
    (25, 23.7),
    (30, 29.7),
    (40, 41.4),
    (60, 63.0),
    (1000, 1100.0),
];

/// Follows a power of n between the measured sizes, and that of the last two beyond them.
fn interpolate(table: &[(usize, f64)], n: usize) -> usize {
    let upper = table.partition_point(|&(size, _)| size < n).clamp(1, table.len() - 1);
    let [(n0, v0), (n1, v1)] = [table[upper - 1], table[upper]];
    let power = (v1 / v0).ln() / (n1 as f64 / n0 as f64).ln();
    (v0 * (n as f64 / n0 as f64).powf(power)).round() as usize
}

impl Kind {
    pub(crate) fn largest_n(self) -> usize {
        match self {
            Self::Blocked => 1_000,
            Self::Completion | Self::Diagonals => 10_000,
        }
    }

    /// The most blocks, queens or diagonals that a board has room for.
    pub(crate) fn most(self, n: usize) -> usize {
        match self {
            Self::Blocked => n * n,
            Self::Completion => n,
            Self::Diagonals => 4 * n - 2,
        }
    }

    /// The number of blocks, queens or diagonals at the phase transition.
    pub(crate) fn hardest(self, n: usize) -> usize {
        match self {
            Self::Blocked => (n * n).saturating_sub(interpolate(OPEN_SQUARES, n)),
            Self::Completion => n.saturating_sub(interpolate(OPEN_ROWS, n)),
            Self::Diagonals => interpolate(DIAGONALS, n),
        }
    }

    /// `count` is at most [`Self::most`]. `None` if so many queens could not be placed at random.
    pub(crate) fn generate(self, n: usize, count: usize, rng: &mut Rng) -> Option<Instance> {
        match self {
            Self::Blocked => {
                let mut blocks = sample(Square::all(n).collect(), count, rng);
                blocks.sort_unstable();
                Some(Instance::Blocked(blocks))
            }
            Self::Completion => {
                (0..200).find_map(|_| peaceful_queens(n, count, rng)).map(Instance::Completion)
            }
            Self::Diagonals => {
                let lines = |direction| (0..2 * n - 1).map(move |index| Line { direction, index });
                let all = lines(Direction::Falling).chain(lines(Direction::Rising));
                Some(Instance::Diagonals(sample(all.collect(), count, rng)))
            }
        }
    }
}

/// Draws 32-bit numbers only, so that a seed gives the same problem on every machine.
fn below(bound: usize, rng: &mut Rng) -> usize {
    rng.u32(..bound as u32) as usize
}

fn sample<T>(mut items: Vec<T>, count: usize, rng: &mut Rng) -> Vec<T> {
    (0..count).map(|_| items.swap_remove(below(items.len(), rng))).collect()
}

/// Puts each queen on a random square that none attacks. `None` if those run out.
fn peaceful_queens(n: usize, count: usize, rng: &mut Rng) -> Option<Vec<Square>> {
    let (mut rows, mut cols): (Vec<usize>, Vec<usize>) = ((0..n).collect(), (0..n).collect());
    let mut taken = [vec![false; 2 * n], vec![false; 2 * n]];
    let diagonals =
        |square| [Direction::Falling, Direction::Rising].map(|direction| direction.index_of(square, n));
    let mut queens = Vec::with_capacity(count);
    while queens.len() < count {
        let mut picks =
            (0..8 * rows.len() * cols.len()).map(|_| (below(rows.len(), rng), below(cols.len(), rng)));
        let (row, col) = picks.find(|&(row, col)| {
            let [falling, rising] = diagonals(Square::at(rows[row], cols[col]));
            !taken[0][falling] && !taken[1][rising]
        })?;
        let queen = Square::at(rows.swap_remove(row), cols.swap_remove(col));
        let [falling, rising] = diagonals(queen);
        (taken[0][falling], taken[1][rising]) = (true, true);
        queens.push(queen);
    }
    queens.sort_unstable();
    Some(queens)
}
