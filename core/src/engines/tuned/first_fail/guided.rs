//! The upper levels of a hard search, guided by Lagrangian multipliers: bound each node, and then
//! branch in two. Small nodes go to the plain search, whose steps are a thousand times cheaper.
//!
//! Two search trees cover the same board. One branches on squares, and finds a solution quickly if
//! there is any. The other first decides which diagonals have a queen, and needs far fewer nodes to
//! show that there is none. They take turns until one of them ends. The first tree that finds a
//! solution continues alone, so no solution is reported twice.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use super::branching::{doubtful_diagonal, likely_square};
use super::lagrangian::{Diagonals, MAX_N, Node, bits};
use super::packed::pack;
use super::scaling::{PerSquare, Scaler};
use super::search::{SearchResult, Start};
use crate::problem::{OpenBoard, Square};
use crate::search::threads::thread_pool;
use crate::search::{Counters, Flow, Run, Stop, lock};

/// The root gets this many times as many rounds, because it has no parent's multipliers to start
/// from.
const ROOT_EFFORT: usize = 20;
/// Work is measured in backtracks of the plain search instead of time, so that runs are
/// reproducible.
const WORK_OF_ROUND: u64 = 400;

/// How one tree is searched.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    on_diagonals: bool,
    /// The most rounds of scaling at a node.
    rounds: usize,
    /// A node with at most this many squares goes to the plain search.
    plain_squares: usize,
    /// The work of a turn, for each thread.
    turn: u64,
}

pub(super) const TREES: [Tree; 2] = [
    Tree {
        on_diagonals: false,
        rounds: 3,
        plain_squares: 180,
        turn: 500_000,
    },
    Tree {
        on_diagonals: true,
        rounds: 20,
        plain_squares: 200,
        turn: 500_000,
    },
];

pub(super) struct Guided<'a> {
    pub(super) board: &'a OpenBoard,
    pub(super) start: Start<'a>,
    /// This is [`TREES`], except in tests, which make small boards use the whole search.
    pub(super) trees: &'a [Tree],
    pub(super) threads: usize,
    pub(super) run: &'a Run<'a>,
}

impl Guided<'_> {
    pub(super) fn search(&self) -> Flow {
        let search = || match self.board.n {
            ..=32 => self.take_turns::<32>(),
            _ => self.take_turns::<MAX_N>(),
        };
        if self.threads > 1 {
            thread_pool(self.threads, self.run)?.install(search)
        } else {
            search()
        }
    }

    fn take_turns<const W: usize>(&self) -> Flow {
        let mut numbers = [[0; W]; W];
        for (number, square) in self.board.squares.iter().enumerate() {
            numbers[square.row.index()][square.col.index()] = number;
        }
        let indices = [self.board.rows.as_slice(), &self.board.cols].concat();
        let mut middle_first = Vec::from_iter(0..indices.len());
        middle_first.sort_by_key(|&line| (2 * indices[line] + 1).abs_diff(self.board.n));
        let spaces = (0..self.threads)
            .map(|_| (Scaler::new(), PerSquare::new()).into())
            .collect();
        let shared = Shared {
            guided: self,
            numbers,
            middle_first,
            spaces,
            has_solution: false.into(),
        };

        let root = |tree: &Tree| {
            vec![Branch {
                node: Node::new(self.board),
                standing: Vec::new(),
                rounds: ROOT_EFFORT * tree.rounds,
            }]
        };
        let mut waiting: Vec<_> = self.trees.iter().map(root).collect();
        loop {
            for (&tree, branches) in self.trees.iter().zip(&mut waiting) {
                let turn = Turn {
                    shared: &shared,
                    tree,
                    work: 0.into(),
                    put_off: Mutex::default(),
                };
                *branches = turn.take(std::mem::take(branches))?;
                if branches.is_empty() {
                    return Ok(());
                }
            }
        }
    }
}

struct Shared<'a, const W: usize> {
    guided: &'a Guided<'a>,
    /// The number that the plain search has for each square.
    numbers: [[usize; W]; W],
    /// The rows and columns, in the order in which the plain search breaks ties. A queen in the
    /// middle rules out more squares, which saves a fifth of the nodes.
    middle_first: Vec<usize>,
    /// Working space for each thread.
    spaces: Vec<Mutex<(Scaler<W>, PerSquare<W>)>>,
    has_solution: AtomicBool,
}

#[derive(Clone)]
struct Branch<const W: usize> {
    node: Node<W>,
    standing: Vec<Square>,
    rounds: usize,
}

struct Turn<'a, const W: usize> {
    shared: &'a Shared<'a, W>,
    tree: Tree,
    work: AtomicU64,
    /// The branches that wait for the tree's next turn, in search order.
    put_off: Mutex<Vec<Branch<W>>>,
}

enum Next {
    DeadEnd,
    Plain,
    Square(Square),
    /// A diagonal, and whether it is more likely to have a queen than not.
    Diagonal(Diagonals, bool),
}

impl<const W: usize> Turn<'_, W> {
    /// Works on these branches, and returns what is left of them.
    fn take(self, branches: Vec<Branch<W>>) -> Result<Vec<Branch<W>>, Stop> {
        let explore_all = |branches: Vec<Branch<W>>| match self.shared.guided.threads {
            1 => branches
                .into_iter()
                .try_for_each(|branch| self.explore(branch)),
            _ => branches
                .into_par_iter()
                .with_max_len(1)
                .try_for_each(|branch| self.explore(branch)),
        };
        let put_off = || std::mem::take(&mut *lock(&self.put_off));
        explore_all(branches)?;
        // Another thread may have postponed some branches just before the solution was found.
        if self.shared.has_solution.load(Relaxed) {
            explore_all(put_off())?;
        }
        Ok(put_off())
    }

    fn explore(&self, mut branch: Branch<W>) -> Flow {
        let Guided { run, threads, .. } = *self.shared.guided;
        run.keep_going()?;
        if !self.shared.has_solution.load(Relaxed)
            && self.work.load(Relaxed) >= self.tree.turn * threads as u64
        {
            lock(&self.put_off).push(branch);
            return Ok(());
        }
        let stood = branch.standing.len();
        let next = self.examine(&mut branch);
        let placed = Some(
            (branch.standing.len() - stood) as u64 + u64::from(matches!(next, Next::Square(_))),
        );
        run.add_counters(Counters {
            placements: placed,
            backtracks: placed,
            ..Counters::default()
        });

        branch.rounds = self.tree.rounds;
        let (first, second) = match next {
            Next::DeadEnd => return Ok(()),
            Next::Plain => return self.finish(&branch),
            Next::Square(queen) => {
                let mut with = branch.clone();
                let mut without = branch;
                with.node.place(queen);
                with.standing.push(queen);
                without.node.rows[queen.row.index()] ^= 1 << queen.col.index();
                (with, without)
            }
            Next::Diagonal(diagonal, is_likely) => {
                let mut with = branch.clone();
                let mut without = branch;
                with.node.require(diagonal);
                without.node.exclude(diagonal);
                if is_likely {
                    (with, without)
                } else {
                    (without, with)
                }
            }
        };
        let first = || self.explore(first);
        let second = || self.explore(second);
        let (first, second) = if threads > 1 {
            rayon::join(first, second)
        } else {
            (Ok(first()?), second())
        };
        first.and(second)
    }

    fn examine(
        &self,
        Branch {
            node,
            standing,
            rounds,
        }: &mut Branch<W>,
    ) -> Next {
        let Guided {
            board,
            run,
            threads,
            ..
        } = *self.shared.guided;
        let (scaler, possible) =
            &mut *lock(&self.shared.spaces[rayon::current_thread_index().unwrap_or(0) % threads]);
        let next = run.backend().vectorize(
            #[inline(always)]
            || {
                if !node.place_forced(standing) {
                    return Next::DeadEnd;
                }
                if node.squares_left() <= self.tree.plain_squares {
                    return Next::Plain;
                }
                if !scaler.survives(node, *rounds) {
                    return Next::DeadEnd;
                }
                node.rule_out_costly_squares(&scaler.excess);
                match self
                    .tree
                    .on_diagonals
                    .then(|| doubtful_diagonal(node, scaler, board.n))
                    .flatten()
                {
                    Some((diagonal, is_likely)) => Next::Diagonal(diagonal, is_likely),
                    None => Next::Square(likely_square(node, &mut scaler.shares, possible)),
                }
            },
        );
        self.work.fetch_add(
            (1 + std::mem::take(&mut scaler.rounds)) * WORK_OF_ROUND,
            Relaxed,
        );
        next
    }

    fn finish(&self, Branch { node, standing, .. }: &Branch<W>) -> Flow {
        let Shared {
            guided,
            numbers,
            middle_first,
            has_solution,
            ..
        } = self.shared;
        let Guided { start, run, .. } = **guided;
        let mut possible = Vec::with_capacity(self.tree.plain_squares);
        for row in bits(node.open_rows) {
            possible.extend(bits(node.rows[row]).map(|col| numbers[row][col]));
        }
        // Packed by itself, a small node gets narrower masks than the whole board would.
        let packed = pack(start.lines, &possible, middle_first)
            .ok_or_else(|| run.fail("a node is wider than its board"))?;
        // A board that leaves a required diagonal empty belongs to another branch.
        let admits = |queens: &mut dyn Iterator<Item = Square>| {
            let is_ours = node.required == [0; 2] || node.is_served_by(queens);
            if is_ours && !has_solution.load(Relaxed) {
                has_solution.store(true, Relaxed);
            }
            is_ours
        };
        if let SearchResult::Finished(backtracks) = packed.search(
            Start {
                standing,
                admits: &admits,
                ..start
            },
            run,
        )? {
            self.work.fetch_add(backtracks, Relaxed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::lines::Lines;
    use super::*;
    use crate::engines::count;
    use crate::engines::textbook::Bitmask;
    use crate::problem::{Direction, Line, Problem};
    use crate::search::{Job, Options};
    use crate::testing::random_problem;
    use crate::vector::Backend;

    /// Returns one or both trees with short turns. In most cases the bound is used at every node,
    /// so that wrongly ruling out a square would lose solutions. In the other cases, the plain
    /// search must respect required diagonals.
    fn random_trees(rng: &mut fastrand::Rng) -> Vec<Tree> {
        let plain_squares = [0, 0, 30][rng.usize(..3)];
        let turn = rng.u64(1..5_000);
        TREES[[0..1, 1..2, 0..2][rng.usize(..3)].clone()]
            .iter()
            .map(|&tree| Tree {
                plain_squares,
                turn,
                rounds: 1,
                ..tree
            })
            .collect()
    }

    fn guided_count(
        problem: &Problem,
        backend: Backend,
        threads: usize,
        trees: &[Tree],
    ) -> (u64, u64) {
        let board = OpenBoard::new(problem);
        let options = Options {
            stats: true,
            ..Options::default()
        };
        let lines = Lines::new(&board);
        let start = Start::new(&lines, &[]);
        let job = Job::new(problem).options(&options).backend(backend);
        let outcome = job.run_as(&Bitmask, |run| {
            Guided {
                board: &board,
                start,
                trees,
                threads,
                run,
            }
            .search()
        });
        (
            outcome.count().unwrap(),
            outcome.counters().placements.unwrap(),
        )
    }

    #[test]
    fn the_bound_loses_no_solution_on_thousands_of_instances() {
        let mut rng = fastrand::Rng::with_seed(4);
        let backends = Backend::available();
        let mut solvable = 0;
        let mut refuted_at_the_root = 0;
        for round in 0..2000 {
            let n = rng.usize(6..=12);
            // Larger boards need more excluded diagonals to have few solutions.
            let excluded = rng.usize((n / 2).max(2 * n - 12)..=n);
            let problem = match round % 4 {
                0 => random_problem(&mut rng, 7),
                _ => {
                    let directions = [Direction::Falling, Direction::Rising];
                    let diagonal = |_| Line {
                        direction: directions[rng.usize(..2)],
                        index: rng.usize(..2 * n - 1),
                    };
                    Problem::plain(n).with_excluded((0..excluded).map(diagonal))
                }
            };
            if problem.contradiction().is_none() {
                let (solutions, placements) = guided_count(
                    &problem,
                    backends[round % backends.len()],
                    1 + usize::from(round % 10 == 0),
                    &random_trees(&mut rng),
                );
                assert_eq!(
                    solutions,
                    count(&Bitmask, &problem, &Options::default()).unwrap(),
                    "{problem:?}"
                );
                solvable += usize::from(solutions > 0);
                let has_choices = OpenBoard::new(&problem)
                    .tightest_line()
                    .is_some_and(|(_, squares)| squares.len() > 1);
                refuted_at_the_root +=
                    usize::from(solutions == 0 && placements == 0 && has_choices);
            }
        }
        assert!(
            solvable > 300 && refuted_at_the_root > 30,
            "{solvable} solvable, {refuted_at_the_root} refuted"
        );
    }

    #[test]
    fn boards_wider_than_32_lose_no_solution_either() {
        let mut rng = fastrand::Rng::with_seed(5);
        for round in 0..60 {
            let problem = crate::testing::planted_completion(rng.usize(33..=64), 14, round);
            let backends = Backend::available();
            let expected = count(&Bitmask, &problem, &Options::default()).unwrap();
            assert_eq!(
                guided_count(
                    &problem,
                    backends[round as usize % backends.len()],
                    1,
                    &random_trees(&mut rng)
                )
                .0,
                expected,
                "{problem:?}"
            );
        }
    }
}
