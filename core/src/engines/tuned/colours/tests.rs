use itertools::iproduct;

use super::*;
use crate::engines::textbook::Bitmask;
use crate::engines::tuned::{FirstFail, Simd};
use crate::problem::Square;
use crate::problem::symmetry::Symmetry;
use crate::search::Job;
use crate::testing::planted_completion;
use crate::vector::Backend;

fn assert_agrees_with(other: &dyn Engine, problem: &Problem) -> u64 {
    let expected = Job::new(problem).run(other).count().unwrap();
    for backend in Backend::available() {
        let counted = Job::new(problem).backend(backend).run(&Colours).count();
        assert_eq!(counted, Ok(expected), "{backend:?}, {problem:?}");
    }
    expected
}

#[test]
fn weights_stand_for_the_images_that_are_left_out() {
    let without_symmetry = Options {
        no_symmetry: true,
        ..Options::default()
    };
    for n in 1..=13 {
        let corners = Symmetry::all().map(|symmetry| symmetry.apply(Square::at(0, n / 3), n));
        for problem in [Problem::plain(n), Problem::plain(n).with([], corners)] {
            let counted = assert_agrees_with(&Simd, &problem);
            assert_eq!(
                Job::new(&problem)
                    .options(&without_symmetry)
                    .run(&Colours)
                    .count(),
                Ok(counted)
            );
        }
    }
}

#[test]
fn given_queens_leave_the_classes_any_sizes() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (n, open_rows) in iproduct!(13..=2 * class::MAX_WIDTH, [0, 1, 6, 13]) {
        assert!(assert_agrees_with(&Bitmask, &planted_completion(n, open_rows, rng.u64(..))) > 0);
    }
}

/// At these sizes, the classes have too many rows for `pairs`.
#[test]
fn sparse_boards_agree_where_classes_are_searched() {
    let mut rng = fastrand::Rng::with_seed(2);
    for n in [14, 15, 16, 17] {
        let planted = planted_completion(n, 0, rng.u64(..));
        let blocks =
            Square::all(n).filter(|&square| !planted.is_given(square) && rng.usize(..n) > 7);
        assert!(assert_agrees_with(&FirstFail, &Problem::plain(n).with([], blocks)) > 0);
    }
}

#[test]
fn more_shards_get_more_tasks_with_the_same_total() {
    for problem in [
        Problem::plain(13),
        Problem::plain(14),
        planted_completion(20, 16, 3),
    ] {
        let mut tasks = Tasks::new(&problem, &Options::default());
        let coarse = tasks.tasks();
        tasks.refine(1000);
        assert!(tasks.tasks() > coarse);
        let outcome = Job::new(&problem).run_as(&Colours, |run| split::count_all(&tasks, run));
        assert_eq!(outcome.count(), Job::new(&problem).run(&Simd).count());
    }
}

/// The plain board of the next size has more solutions than a count can hold.
#[test]
fn the_largest_board_is_split_and_the_next_declined() {
    let tasks = Tasks::new(&Problem::plain(28), &Options::default());
    assert!(tasks.tasks() > 100_000);
    assert!(Job::new(&Problem::plain(29)).run(&Colours).count().is_err());
}
