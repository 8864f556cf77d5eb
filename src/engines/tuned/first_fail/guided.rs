//! The top of a hard search, guided by prices: bound each node, then branch on a likely square,
//! first with a queen on it and then without. Small nodes go to the plain search, whose steps are a
//! hundred times cheaper.

use super::packed::pack;
use super::prices::{LARGEST_N, Node, bits};
use super::scaling::Scaler;
use super::search::Start;
use crate::problem::{OpenBoard, Square};
use crate::search::threads::thread_pool;
use crate::search::{Counters, Flow, Run, lock};

/// Prices are improved in rounds of so many sweeps, with a test of the bound after each round.
const SWEEPS: usize = 5;
/// The root starts from nothing; any other node starts from its parent's prices.
const ROOT_ROUNDS: usize = 500;
const ROUNDS: usize = 5;
/// A node with at most this many squares goes to the plain search.
pub(super) const PLAIN_SQUARES: usize = 180;

pub(super) struct Guided<'a> {
    pub(super) board: &'a OpenBoard,
    pub(super) start: Start<'a>,
    /// [`PLAIN_SQUARES`], except in tests, where the bound is to be used on small boards too.
    pub(super) plain_squares: usize,
    pub(super) threads: usize,
    pub(super) run: &'a Run<'a>,
}

impl Guided<'_> {
    pub(super) fn search(&self) -> Flow {
        if self.board.n <= 32 { self.search_at_width::<32>() } else { self.search_at_width::<LARGEST_N>() }
    }

    fn search_at_width<const W: usize>(&self) -> Flow {
        let mut numbers = [[0; W]; W];
        for (number, square) in self.board.squares.iter().enumerate() {
            numbers[square.row.index()][square.col.index()] = number;
        }
        let scalers = (0..self.threads).map(|_| Scaler::new().into()).collect();
        let indices = [self.board.rows.as_slice(), &self.board.cols].concat();
        let mut middle_first = Vec::from_iter(0..indices.len());
        middle_first.sort_by_key(|&line| (2 * indices[line] + 1).abs_diff(self.board.n));
        let tree = Tree { guided: self, numbers, middle_first, scalers };
        let explore = || tree.explore(Node::new(self.board), Vec::new(), ROOT_ROUNDS);
        if self.threads > 1 { thread_pool(self.threads, self.run)?.install(explore) } else { explore() }
    }
}

struct Tree<'a, const W: usize> {
    guided: &'a Guided<'a>,
    /// The number that the plain search has for each square.
    numbers: [[usize; W]; W],
    /// The rows and columns, in the order in which the plain search breaks ties. A queen in the middle
    /// strikes out more, which saves a fifth of the nodes.
    middle_first: Vec<usize>,
    /// One for each thread.
    scalers: Vec<std::sync::Mutex<Scaler<W>>>,
}

enum Next {
    DeadEnd,
    Plain,
    Branch(Square),
}

impl<const W: usize> Tree<'_, W> {
    fn explore(&self, mut node: Node<W>, mut standing: Vec<Square>, rounds: usize) -> Flow {
        let Guided { run, threads, .. } = *self.guided;
        run.keep_going()?;
        let stood = standing.len();
        let next = self.examine(&mut node, &mut standing, rounds);
        let placed = Some((standing.len() - stood) as u64 + u64::from(matches!(next, Next::Branch(_))));
        run.add_counters(Counters { placements: placed, backtracks: placed, ..Counters::default() });
        let queen = match next {
            Next::DeadEnd => return Ok(()),
            Next::Plain => return self.finish(&node, &standing),
            Next::Branch(queen) => queen,
        };

        let (mut with, mut without) = (node.clone(), node);
        with.place(queen);
        without.rows[queen.row.index()] ^= 1 << queen.col.index();
        let with_queen = [standing.as_slice(), &[queen]].concat();
        let first = || self.explore(with, with_queen, ROUNDS);
        let second = || self.explore(without, standing, ROUNDS);
        let (first, second) = if threads > 1 { rayon::join(first, second) } else { (Ok(first()?), second()) };
        first.and(second)
    }

    fn examine(&self, node: &mut Node<W>, standing: &mut Vec<Square>, rounds: usize) -> Next {
        let Guided { run, plain_squares, threads, .. } = *self.guided;
        let scaler = &mut *lock(&self.scalers[rayon::current_thread_index().unwrap_or(0) % threads]);
        run.backend().vectorize(
            #[inline(always)]
            || {
                if !node.place_forced(standing) {
                    return Next::DeadEnd;
                }
                if node.squares_left() <= plain_squares {
                    return Next::Plain;
                }
                if !scaler.survives(node, rounds, SWEEPS) {
                    return Next::DeadEnd;
                }
                node.strike_dear_squares(&scaler.excess);
                Next::Branch(scaler.branching_square(node))
            },
        )
    }

    fn finish(&self, node: &Node<W>, standing: &[Square]) -> Flow {
        let Guided { start, run, .. } = *self.guided;
        let mut possible = Vec::with_capacity(self.guided.plain_squares);
        for row in bits(node.open_rows) {
            possible.extend(bits(node.rows[row]).map(|col| self.numbers[row][col]));
        }
        // Packed by itself, a small node gets narrower masks than the whole board would.
        let packed = pack(start.lines, &possible, &self.middle_first)
            .ok_or_else(|| run.fail("a node is wider than its board"))?;
        packed.search(Start { standing, ..start }, run).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Kind, generate};
    use crate::engines::count;
    use crate::engines::incidence::Incidence;
    use crate::engines::textbook::Bitmask;
    use crate::problem::Problem;
    use crate::search::{Job, Options};
    use crate::testing::random_problem;
    use crate::vector::Backend;

    /// Counts with the bound at every node, so that one wrongly struck square would lose solutions.
    fn guided_count(problem: &Problem, backend: Backend, threads: usize) -> (u64, u64) {
        let (board, options) = (OpenBoard::new(problem), Options { stats: true, ..Options::default() });
        let lines = Incidence::new(&board);
        let start = Start { lines: &lines, standing: &[], fixed: &[], budget: u64::MAX };
        let job = Job::new(problem).options(&options).backend(backend);
        let outcome = job
            .run_as(&Bitmask, |run| Guided { board: &board, start, plain_squares: 0, threads, run }.search());
        (outcome.count().unwrap(), outcome.counters().placements.unwrap())
    }

    #[test]
    fn the_bound_loses_no_solution_on_thousands_of_instances() {
        let (mut rng, backends) = (fastrand::Rng::with_seed(4), Backend::available());
        let (mut solvable, mut refuted_at_the_root) = (0, 0);
        for round in 0..3000 {
            let n = rng.usize(6..=12);
            let problem = match round % 4 {
                0 => random_problem(&mut rng, 8),
                _ => generate(Kind::Diagonals, n, Some(rng.usize(n / 2..=n)), rng.u64(..)).unwrap().problem(),
            };
            if problem.contradiction().is_none() {
                let (solutions, placements) = guided_count(
                    &problem,
                    backends[round % backends.len()],
                    1 + usize::from(round % 10 == 0),
                );
                assert_eq!(solutions, count(&Bitmask, &problem, &Options::default()).unwrap(), "{problem:?}");
                solvable += usize::from(solutions > 0);
                let has_choices =
                    OpenBoard::new(&problem).tightest_line().is_some_and(|(_, squares)| squares.len() > 1);
                refuted_at_the_root += usize::from(solutions == 0 && placements == 0 && has_choices);
            }
        }
        assert!(
            solvable > 500 && refuted_at_the_root > 50,
            "{solvable} solvable, {refuted_at_the_root} refuted"
        );
    }

    #[test]
    fn boards_wider_than_32_lose_no_solution_either() {
        let mut rng = fastrand::Rng::with_seed(5);
        for round in 0..60 {
            let problem = crate::testing::planted_completion(rng.usize(33..=64), 17, round);
            let backends = Backend::available();
            let expected = count(&Bitmask, &problem, &Options::default()).unwrap();
            assert_eq!(
                guided_count(&problem, backends[round as usize % backends.len()], 1).0,
                expected,
                "{problem:?}"
            );
        }
    }
}
