//! Random problems. By default they lie at the phase transition, where about half are solvable and
//! deciding is hardest.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;

use super::random::{below, sample};
use super::random_regions;
use crate::engines::auto::Auto;
use crate::formats::{param, problem_text};
use crate::limit::Limit;
use crate::problem::{Direction, Line, Problem, Square};
use crate::search::{Goal, Job, Status};

/// What a random problem is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Blocked squares.
    Blocked,
    /// Pre-placed queens that do not attack each other.
    Completion,
    /// Excluded diagonals.
    Diagonals,
    /// Connected regions, with exactly one solution. The count is the number of stars.
    Regions,
}

/// A random problem. It prints as a file in CSPLib's format, or as a square of labels.
#[derive(Clone, Debug)]
pub struct Instance {
    n: usize,
    parts: Parts,
}

#[derive(Clone, Debug)]
enum Parts {
    Blocked(Vec<Square>),
    Completion(Vec<Square>),
    Diagonals(Vec<Line>),
    Regions(Problem),
}

/// Why there is no such random problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The size must be from 1 to this number.
    #[error("N must be from 1 to {0} for this kind of problem")]
    Size(usize),
    /// The board has room for only this many.
    #[error("--count can be at most {0} on this board")]
    Count(usize),
    /// This many queens could not be placed at random.
    #[error(
        "the board ran out of safe squares before {0} random queens were placed; lower --count"
    )]
    NoSafeSquare(usize),
    /// Regions are not made for this size and number of stars.
    #[error(
        "regions can be generated for N from 4 to 14 with one star, and for N from 8 to 10 with \
         two stars"
    )]
    Regions,
    /// This many random problems were tried, and none had the requested number of solutions.
    #[error("none of {0} random problems has {1}; {2}")]
    NoneSuits(usize, &'static str, &'static str),
    /// The solutions of the random problems could not be counted in time.
    #[error("no problem with the requested number of solutions was found within {} s; try a smaller N \
         or another --count", SEARCH_TIME.as_secs())]
    TooHard,
}

/// How many solutions a random problem must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solvability {
    Some,
    One,
}

/// The search for a problem with the right number of solutions ends at whichever of these two
/// limits comes first.
const MAX_ATTEMPTS: usize = 20_000;
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// A problem with `count` blocks, queens or diagonals; with `None`, so many that about half are solvable.
///
/// ```
/// use queens::analysis::{Kind, generate};
///
/// let instance = generate(Kind::Completion, 20, Some(5), 1)?;
/// assert_eq!(instance.problem().queens().len(), 5);
/// assert!(instance.to_string().starts_with("letting n = 20"));
/// # Ok::<(), queens::analysis::GenerateError>(())
/// ```
pub fn generate(
    kind: Kind,
    n: usize,
    count: Option<usize>,
    seed: u64,
) -> Result<Instance, GenerateError> {
    generate_solvable(kind, n, count, seed, None, &Limit::default())
}

/// Like [`generate`], but it draws problems until one has the `wanted` number of solutions.
pub(crate) fn generate_solvable(
    kind: Kind,
    n: usize,
    count: Option<usize>,
    seed: u64,
    wanted: Option<Solvability>,
    limit: &Limit,
) -> Result<Instance, GenerateError> {
    if kind == Kind::Regions
        && !random_regions::sizes(count.unwrap_or(1)).is_some_and(|sizes| sizes.contains(&n))
    {
        return Err(GenerateError::Regions);
    } else if !(1..=kind.largest_n()).contains(&n) {
        return Err(GenerateError::Size(kind.largest_n()));
    }
    let count = count.unwrap_or_else(|| kind.hardest(n));
    if count > kind.most(n) {
        return Err(GenerateError::Count(kind.most(n)));
    }
    let mut rng = Rng::with_seed(seed);
    let limit = limit.within(SEARCH_TIME);
    let mut unsolvable = 0;
    for _ in 0..MAX_ATTEMPTS {
        let parts = kind
            .draw(n, count, &mut rng)
            .ok_or(GenerateError::NoSafeSquare(count))?;
        let instance = Instance { n, parts };
        // Regions are made to have exactly one solution.
        let Some(wanted) = wanted.filter(|_| kind != Kind::Regions) else {
            return Ok(instance);
        };
        let enough = if wanted == Solvability::One { 2 } else { 1 };
        match solutions_up_to(enough, &instance.problem(), &limit)? {
            0 => unsolvable += 1,
            1 => return Ok(instance),
            _ => {}
        }
    }
    Err(if 2 * unsolvable > MAX_ATTEMPTS {
        let lacking = if wanted == Some(Solvability::One) {
            "exactly one solution"
        } else {
            "a solution"
        };
        GenerateError::NoneSuits(MAX_ATTEMPTS, lacking, "lower --count, or try another N")
    } else {
        GenerateError::NoneSuits(MAX_ATTEMPTS, "exactly one solution", "raise --count")
    })
}

fn solutions_up_to(
    enough: usize,
    problem: &Problem,
    limit: &Limit,
) -> Result<usize, GenerateError> {
    let mut found = 0;
    let job = Job::new(problem)
        .goal(if enough == 1 { Goal::First } else { Goal::All })
        .limit(limit)
        .on_solution(|_| {
            found += 1;
            if found < enough {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    let is_complete = job.run(&Auto).status() == Status::Complete;
    if (is_complete || found >= enough) && !limit.is_reached() {
        Ok(found)
    } else {
        Err(GenerateError::TooHard)
    }
}

impl Instance {
    /// Its kind, size and count, as in `blocked-n28-k595`.
    pub(crate) fn name(&self) -> String {
        let (kind, count) = match &self.parts {
            Parts::Blocked(blocks) => ("blocked", blocks.len()),
            Parts::Completion(queens) => ("completion", queens.len()),
            Parts::Diagonals(diagonals) => ("diagonals", diagonals.len()),
            Parts::Regions(problem) => ("regions", problem.rules().stored().stars.unwrap_or(1)),
        };
        format!("{kind}-n{}-k{count}", self.n)
    }

    /// The problem itself.
    pub fn problem(&self) -> Problem {
        let plain = Problem::plain(self.n);
        match &self.parts {
            Parts::Blocked(blocks) => plain.with([], blocks.iter().copied()),
            Parts::Completion(queens) => plain.with(queens.iter().copied(), []),
            Parts::Diagonals(diagonals) => plain.with_excluded(diagonals.iter().copied()),
            Parts::Regions(problem) => problem.clone(),
        }
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.parts {
            Parts::Blocked(blocks) => param::write_blocked(f, self.n, blocks),
            Parts::Completion(queens) => param::write_completion(f, self.n, queens),
            Parts::Diagonals(diagonals) => param::write_diagonals(f, self.n, diagonals),
            Parts::Regions(problem) => f.write_str(&problem_text(problem)),
        }
    }
}

// The point at which half of the instances are solvable, as (n, value). The values were found by
// bisection over up to 120 seeds. The last entries of the first and the third table are estimates,
// because those instances are too hard to decide.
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

/// Interpolates with a power of n between the measured sizes. Beyond them, it continues the power
/// of the last two sizes.
fn interpolate(table: &[(usize, f64)], n: usize) -> usize {
    let upper = table
        .partition_point(|&(size, _)| size < n)
        .clamp(1, table.len() - 1);
    let [(n0, v0), (n1, v1)] = [table[upper - 1], table[upper]];
    let power = (v1 / v0).ln() / (n1 as f64 / n0 as f64).ln();
    (v0 * (n as f64 / n0 as f64).powf(power)).round() as usize
}

impl Kind {
    fn largest_n(self) -> usize {
        match self {
            Self::Blocked | Self::Regions => 1_000,
            Self::Completion | Self::Diagonals => 10_000,
        }
    }

    /// The most blocks, queens or diagonals that a board has room for.
    fn most(self, n: usize) -> usize {
        match self {
            Self::Blocked => n * n,
            Self::Completion | Self::Regions => n,
            Self::Diagonals => 4 * n - 2,
        }
    }

    /// The number of blocks, queens or diagonals at the phase transition.
    fn hardest(self, n: usize) -> usize {
        match self {
            Self::Blocked => (n * n).saturating_sub(interpolate(OPEN_SQUARES, n)),
            Self::Completion => n.saturating_sub(interpolate(OPEN_ROWS, n)),
            Self::Diagonals => interpolate(DIAGONALS, n),
            Self::Regions => 1,
        }
    }

    /// Draws a problem. `count` must be at most [`Self::most`]. Returns `None` if that many queens
    /// could not be placed at random.
    fn draw(self, n: usize, count: usize, rng: &mut Rng) -> Option<Parts> {
        match self {
            Self::Blocked => {
                let mut blocks = sample(Square::all(n).collect(), count, rng);
                blocks.sort_unstable();
                Some(Parts::Blocked(blocks))
            }
            Self::Regions => Some(Parts::Regions(random_regions::puzzle(n, count, rng))),
            Self::Completion => (0..200)
                .find_map(|_| peaceful_queens(n, count, rng))
                .map(Parts::Completion),
            Self::Diagonals => {
                let lines = |direction| (0..2 * n - 1).map(move |index| Line { direction, index });
                let all = lines(Direction::Falling).chain(lines(Direction::Rising));
                Some(Parts::Diagonals(sample(all.collect(), count, rng)))
            }
        }
    }
}

/// Puts each queen on a random square that no other queen attacks. Returns `None` if no such square
/// is left.
fn peaceful_queens(n: usize, count: usize, rng: &mut Rng) -> Option<Vec<Square>> {
    let (mut rows, mut cols): (Vec<usize>, Vec<usize>) = ((0..n).collect(), (0..n).collect());
    let mut taken = [vec![false; 2 * n], vec![false; 2 * n]];
    let diagonals = |square| {
        [Direction::Falling, Direction::Rising].map(|direction| direction.index_of(square, n))
    };
    let mut queens = Vec::with_capacity(count);
    while queens.len() < count {
        let mut picks = (0..8 * rows.len() * cols.len())
            .map(|_| (below(rows.len(), rng), below(cols.len(), rng)));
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
