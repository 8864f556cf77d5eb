//! Exact cover by Knuth's Algorithm X.
//!
//! The *items* are the groups of the rules, and each square is an *option* that covers the items it
//! is in. A primary item, such as a row or a column, must be covered exactly once. Any other item,
//! such as a diagonal, may be covered at most once. `dancing_links.rs` has the data structure that
//! makes covering an item, and undoing that, fast. Source: Knuth, "Dancing Links", 2000.

use super::dancing_links::Matrix;
use crate::problem::{Incidence, OpenBoard, Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Scope, Step};

fn algorithm_x(
    matrix: &mut Matrix,
    board: &Incidence,
    queens: &mut Vec<Square>,
    observer: &mut impl Observer,
) -> Flow {
    observer.call();
    let Some(item) = matrix.item_with_fewest_options() else {
        // Every primary item is covered.
        return observer.solution(queens.iter().copied());
    };
    observer.show(|| Step::choosing(board, item, 1, matrix.options_left(item)));

    matrix.cover(item);
    let mut next = matrix.first_option(item);
    while let Some(option) = next {
        let queen = board.squares[matrix.square_of(option)];
        queens.push(queen);
        matrix.cover_other_items(option);
        observer.place(queen)?;

        algorithm_x(matrix, board, queens, observer)?;

        observer.remove(queen);
        matrix.uncover_other_items(option);
        queens.pop();
        next = matrix.next_option(option);
    }
    matrix.uncover(item);
    Ok(())
}

pub(crate) struct Dlx;

impl Observed for Dlx {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        About {
            scope: Scope::ExactCover,
            any_board: true,
            ..About::backtracking(
                "dlx",
                "Solves an exact cover problem with dancing links (Algorithm X).",
            )
        }
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let board = Incidence::new(&OpenBoard::new(problem));
        algorithm_x(&mut Matrix::new(&board), &board, &mut Vec::new(), observer)
    }
}
