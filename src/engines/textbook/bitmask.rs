//! The classic three-mask recursion. Bit c of a mask means "column c of this row is attacked": from
//! above, or along one of the diagonals. Going down a row shifts the diagonal masks by one, and the
//! safe squares come all at once, with no test for each.
//! Source: Richards, "Backtracking Algorithms in MCPL using Bit Patterns and Recursion", 1997.

use crate::problem::{OpenBoard, Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

pub(crate) struct Bitmask;

impl Observed for Bitmask {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        About::new("bitmask", "The classic three-mask recursion. The baseline for speed.")
            .up_to(u64::BITS as usize)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let board = OpenBoard::new(problem);
        let open_row = |(position, &index): (usize, &usize)| OpenRow {
            index,
            allowed: board.row(index).iter().map(|square| 1 << square.col.index()).sum(),
            to_next: board.rows.get(position + 1).map_or(1, |next| next - index) as u32,
            queen: 0.into(),
        };
        let rows: Vec<OpenRow> = board.rows.iter().enumerate().map(open_row).collect();
        Search { all_rows: &rows, observer }.fill(&rows, 0, 0, 0)
    }
}

/// A row without a given queen.
struct OpenRow {
    index: usize,
    /// The columns that are neither blocked nor attacked by a given queen.
    allowed: u64,
    /// How far down the next open row is: 1, unless given queens are in between.
    to_next: u32,
    /// The bit of the queen that stands here now.
    queen: std::cell::Cell<u64>,
}

impl OpenRow {
    fn square(&self, bit: u64) -> Square {
        Square::at(self.index, bit.trailing_zeros() as usize)
    }
}

struct Search<'a, O> {
    all_rows: &'a [OpenRow],
    observer: &'a mut O,
}

impl<O: Observer> Search<'_, O> {
    /// Inlined, so that the commonest case, a row with no safe square, costs no call.
    #[inline(always)]
    fn fill(&mut self, rows: &[OpenRow], above: u64, falling: u64, rising: u64) -> Flow {
        self.observer.call();
        let Some(row) = rows.first() else {
            return self.observer.solution(self.all_rows.iter().map(|row| row.square(row.queen.get())));
        };
        match row.allowed & !(above | falling | rising) {
            0 => Ok(()),
            safe => self.try_each(safe, rows, above, falling, rising),
        }
    }

    fn try_each(&mut self, mut safe: u64, rows: &[OpenRow], above: u64, falling: u64, rising: u64) -> Flow {
        let (row, below) = (&rows[0], &rows[1..]);
        while safe != 0 {
            let bit = safe & safe.wrapping_neg(); // The lowest set bit.
            safe ^= bit;
            row.queen.set(bit);
            self.observer.place(row.square(bit))?;
            self.fill(below, above | bit, (falling | bit) << row.to_next, (rising | bit) >> row.to_next)?;
            self.observer.remove(row.square(bit));
        }
        Ok(())
    }
}
