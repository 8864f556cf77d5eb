//! First-fail: always branch on the row or column that has the fewest squares left.
//!
//! This is the engine for hard instances. The algorithm is in [`search`]. It runs on bit masks
//! ([`packed`]), or on counters for very wide boards ([`wide`]). If a short search gives no answer,
//! the engine starts again with a stronger bound ([`guided`]) or with several threads.
//!
//! The rule is the minimum remaining values (MRV) heuristic, applied to rows and columns at once.
//! Sources: Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint Satisfaction
//! Problems", 1980, for the principle; Knuth, "Dancing Links", 2000, for using both kinds of line,
//! middle first; Gent, Jefferson and Nightingale, "Complexity of n-Queens Completion", 2017, for
//! the hard instances.

mod branching;
mod candidates;
mod floats;
mod guided;
mod lagrangian;
mod lines;
mod packed;
mod scaling;
mod search;
mod wide;

use sha2::Sha256;

use crate::engines::cubes::{Cubes, Cut};
use crate::problem::symmetry::Symmetries;
use crate::problem::{OpenBoard, Problem, Square};
use crate::search::split::{self, Split, Worker};
use crate::search::{About, Engine, Family, Flow, Goal, Identity, Run, Stop};
use guided::{Guided, TREES};
use lines::Lines;
use search::{SearchResult, Start};

/// The number of backtracks in the short first search. They take about a millisecond.
const PROBE: u64 = 50_000;
/// With a smaller share of the squares open, as on the published blocked boards, multipliers cost
/// more than they save.
const DENSE: f64 = 0.3;
/// Boards with at most this many open rows are not worth sharing among threads.
const MIN_ROWS: usize = 12;

pub(crate) struct FirstFail;

impl Engine for FirstFail {
    fn about(&self) -> About {
        let about = About::new(
            "first-fail",
            "Branches on the row or column that has the fewest squares left.",
        );
        About {
            is_seeded: true,
            most_open_rows: Some(2_000),
            traces: true,
            family: Family::Tuned,
            splitter: Some(|problem, _| Some(Box::new(Tasks::new(OpenBoard::new(problem))))),
            ..about.using_vectors().using_threads()
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        solve(
            &OpenBoard::new(problem),
            &[],
            run.options().threads.get(),
            run,
        )
    }
}

fn solve(board: &OpenBoard, fixed: &[Square], threads: usize, run: &Run<'_>) -> Flow {
    let lines = Lines::new(board);
    let Some(packed) = packed::pack_whole(&lines) else {
        run.note()
            .techniques(|techniques| (techniques.vectors, techniques.threads) = (false, false));
        return wide::search_with_restarts(&lines, fixed, run);
    };
    let start = Start::new(&lines, fixed);
    let shares_out = threads > 1 && board.rows.len() > MIN_ROWS;
    let has_multipliers =
        board.n <= lagrangian::MAX_N && board.density() >= DENSE && !run.is_tracing();
    if !(has_multipliers || shares_out) {
        return packed.search(start, run).map(drop);
    }

    // If the first search finds a solution, it continues to the end on one thread. A count skips it
    // in order to use all threads.
    let skips_probe = shares_out && run.goal() == Goal::Count;
    if !skips_probe
        && packed.search(
            Start {
                budget: PROBE,
                ..start
            },
            run,
        )? != SearchResult::OutOfBudget
    {
        return Ok(());
    }
    if has_multipliers {
        return Guided {
            board,
            start,
            trees: &TREES,
            threads,
            run,
        }
        .search();
    }
    let tasks = Tasks::new(board.clone());
    if run.goal() == Goal::Count {
        return split::count_all(&tasks, run);
    }
    tasks.0.for_each(run, |cube| {
        solve(&board.after(&cube.queens), &cube.queens, 1, run)
    })
}

struct Tasks(Cubes);

impl Tasks {
    fn new(board: OpenBoard) -> Self {
        let group = Symmetries::trivial(board.n);
        Self(Cubes::new(board, &group, Cut::TightestLine, MIN_ROWS))
    }
}

impl Split for Tasks {
    fn engine(&self) -> Identity {
        FirstFail.about().identity()
    }

    fn scheme(&self) -> &'static str {
        "tightest/1"
    }

    fn tasks(&self) -> usize {
        self.0.list.len()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        self.0.fingerprint(hasher);
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        Box::new(move |task| {
            let queens = &self.0.list[task].queens;
            run.subtotal(|run| solve(&self.0.board.after(queens), queens, 1, run))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::textbook::Dlx;
    use crate::search::{Job, Options};
    use crate::testing::planted_completion;
    use crate::vector::Backend;

    #[test]
    fn masks_of_every_shape_agree_with_dancing_links() {
        let shapes = [
            (16, 16, Some((16, 32))),
            (30, 12, Some((16, 64))),
            (30, 28, Some((32, 64))),
            (60, 12, Some((16, 128))),
            (60, 28, Some((32, 128))),
            (60, 60, Some((64, 128))),
            (100, 28, Some((32, 256))),
            (100, 60, None),
            (130, 12, None),
        ];
        let mut rng = fastrand::Rng::with_seed(2);
        for (n, longest_line, shape) in shapes {
            // Blocks leave one long line, a planted solution, and a few squares more.
            let planted = planted_completion(n, 0, 1);
            let is_blocked = |&square: &Square| {
                !planted.is_given(square)
                    && square >= Square::at(0, longest_line)
                    && rng.usize(..n) > 1
            };
            let problem = Problem::plain(n).with([], Square::all(n).filter(is_blocked));
            let packed = packed::pack_whole(&Lines::new(&OpenBoard::new(&problem)));
            assert_eq!(packed.map(|packed| packed.shape()), shape, "n = {n}");

            let expected = Job::new(&problem).run(&Dlx).count().unwrap();
            assert!(expected > 0);
            for (threads, backend) in itertools::iproduct!([1, 2], Backend::available()) {
                let options = Options {
                    threads: threads.try_into().unwrap(),
                    ..Options::default()
                };
                assert_eq!(
                    Job::new(&problem)
                        .options(&options)
                        .backend(backend)
                        .run(&FirstFail)
                        .count(),
                    Ok(expected)
                );
            }
        }
    }
}
