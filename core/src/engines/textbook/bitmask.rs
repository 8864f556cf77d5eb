//! The classic recursion with three bit masks.
//!
//! Bit c of a mask says that column c of the current row is attacked. There is one mask for attacks
//! from above, and one for each direction of diagonals. Moving down a row shifts the two diagonal
//! masks by one bit. All safe squares of a row are then found at once, without testing each.
//! Source: Richards, "Backtracking Algorithms in MCPL using Bit Patterns and Recursion", 1997.

use crate::problem::{OpenBoard, Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

/// Fills the remaining `rows`. `board[r]` has one bit set, for the column of the queen in row r.
fn place_queens(
    rows: &[OpenRow],
    above: u64,
    falling: u64,
    rising: u64,
    board: &mut [u64; 64],
    observer: &mut impl Observer,
) -> Flow {
    let [row, below @ ..] = rows else {
        return observer.solution(
            (0..64)
                .filter(|&r| board[r] != 0)
                .map(|r| square(r, board[r])),
        );
    };
    let mut safe = row.allowed & !(above | falling | rising);
    while safe != 0 {
        let bit = safe & safe.wrapping_neg(); // The lowest set bit.
        safe ^= bit;
        board[row.index] = bit;
        observer.place(square(row.index, bit))?;
        let above = above | bit;
        let falling = (falling | bit) << row.down;
        let rising = (rising | bit) >> row.down;
        observer.call();
        // The search is also correct without this test, but it then spends 10% more time on calls
        // that find no safe square.
        if below
            .first()
            .is_none_or(|next| next.allowed & !(above | falling | rising) != 0)
        {
            place_queens(below, above, falling, rising, board, observer)?;
        }
        observer.remove(square(row.index, bit));
    }
    Ok(())
}

fn square(row: usize, bit: u64) -> Square {
    debug_assert!(bit.is_power_of_two());
    Square::at(row, bit.trailing_zeros() as usize)
}

/// A row without a pre-placed queen.
struct OpenRow {
    index: usize,
    /// The columns that are neither blocked nor attacked by a pre-placed queen.
    allowed: u64,
    /// The distance to the next open row. It is 1, unless rows with pre-placed queens lie in
    /// between.
    down: usize,
}

pub(crate) struct Bitmask;

impl Observed for Bitmask {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        let about = About::backtracking(
            "bitmask",
            "Recursion with three bit masks. The baseline for speed.",
        );
        About {
            most_open_rows: None,
            ..about.up_to(u64::BITS as usize)
        }
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let board = OpenBoard::new(problem);
        let row = |(position, &index): (usize, &usize)| OpenRow {
            index,
            allowed: board
                .row(index)
                .iter()
                .map(|square| 1 << square.col.index())
                .sum(),
            down: board.rows.get(position + 1).map_or(1, |next| next - index),
        };
        let rows: Vec<OpenRow> = board.rows.iter().enumerate().map(row).collect();
        observer.call();
        place_queens(&rows, 0, 0, 0, &mut [0; 64], observer)
    }
}
