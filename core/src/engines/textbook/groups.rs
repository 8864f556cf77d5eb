//! Backtracking under any rules. Each square is a variable: it holds a piece, or it stays empty.
//!
//! The search propagates the bounds of each group. If a group is full, its other squares are ruled
//! out. If a group has too few squares left, the search is at a dead end. The search branches in
//! the group that has the fewest spare squares.

use crate::problem::Partial;
use crate::search::{Flow, Observer, Step};

pub(in crate::engines) fn backtrack(board: &mut Partial, observer: &mut impl Observer) -> Flow {
    observer.call();
    let start = board.now();
    // A solution can be part of a larger solution with more pieces, so the search continues after
    // it.
    if board.tightest_group().is_none() {
        observer.solution(board.decided_since(0, true))?;
    }
    while let Some(square) = choose_square(board, observer) {
        let piece = board.incidence.squares[square];
        let before = board.now();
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

/// Returns the square to branch on. Returns `None` at a dead end, or if no square is open.
fn choose_square(board: &Partial, observer: &mut impl Observer) -> Option<usize> {
    let Some(group) = board.tightest_group() else {
        return board.open_squares().next();
    };
    let (needs, open) = board.needs_and_open(group);
    if needs <= open && !board.can_keep_total() {
        observer.show(|| Step::OutOfReach);
        return None;
    }
    observer.show(|| Step::choosing(&board.incidence, group, needs, open));
    board
        .open_squares_of(group)
        .next()
        .filter(|_| needs <= open)
}
