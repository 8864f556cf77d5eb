//! Backtracking under any rules, with a variable for each square: it holds a piece, or it stays empty.
//!
//! Each group's bounds are propagated. One that is full strikes out its open squares, and one with too
//! few left is a dead end. The search branches in the group that has the fewest squares to spare.

use crate::problem::{OpenBoard, Partial, Problem};
use crate::search::{About, Flow, Observed, Observer, Step};

pub(in crate::engines) fn backtrack(board: &mut Partial, observer: &mut impl Observer) -> Flow {
    observer.call();
    let start = board.now();
    loop {
        let square = match board.tightest_group() {
            _ if !board.can_keep_total() => {
                observer.show(|| Step::OutOfReach);
                break;
            }
            Some(group) => {
                let (needs, open) = board.needs_and_open(group);
                observer.show(|| Step::choosing(&board.incidence, group, needs, open));
                match board.open_squares_of(group).next() {
                    Some(square) if needs <= open => square,
                    _ => break,
                }
            }
            // No group needs a piece, but a solution may have more than it needs.
            None => match board.open_squares().next() {
                Some(square) => square,
                None => {
                    observer.solution(board.decided_since(0, true))?;
                    break;
                }
            },
        };

        let (piece, before) = (board.incidence.squares[square], board.now());
        observer.place(piece)?;
        board.place(square);
        observer.show(|| Step::Strike(board.decided_since(before, false).collect()));
        backtrack(board, observer)?;
        board.undo(before);
        observer.remove(piece);

        observer.show(|| Step::LeaveEmpty(piece));
        board.strike(square);
    }
    board.undo(start);
    Ok(())
}

pub(crate) struct Groups;

impl Observed for Groups {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        let about = About::backtracking(
            "groups",
            "Square by square, under any rules; propagates the bounds of each group.",
        );
        About {
            most_open_rows: None,
            splitter: Some(crate::engines::prefixes::split),
            ..about.taking_any_rules().up_to(100)
        }
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        backtrack(&mut Partial::new(&OpenBoard::new(problem)), observer)
    }
}
