//! A key is a set of bits that says which diagonals the queens of some rows use.
//!
//! Draw a horizontal line between two rows, and call it the edge. Every diagonal that crosses the edge does
//! so between two columns, so there are n - 1 places for a falling diagonal (`\`) and n - 1 for a rising one
//! (`/`). Place k lies between columns k and k + 1. The queens above the edge and the queens below it share
//! no diagonal exactly if their two keys have no bit in common.
//!
//! ```text
//! . Q . .    This queen's falling diagonal crosses the edge at place 1, and its rising one at place 0.
//! -------
//!  0 1 2     One row further down, they cross at place 2 and outside the board.
//! ```
//!
//! From the lowest bit up, a key has three fields: n - 1 bits for the falling diagonals, n - 1 bits for the
//! rising ones, and on an odd board one bit that says how far above the edge the middle column's queen is.

/// The largest board whose three fields fit in 64 bits.
pub(super) const MAX_N: usize = 27;

/// Where the fields of a key lie, for one board size.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    n: usize,
    /// The bits of the field for falling diagonals.
    falling: u64,
    /// The bits of the field for rising diagonals.
    rising: u64,
}

impl Layout {
    pub(super) fn new(n: usize) -> Self {
        let falling = (1 << (n - 1)) - 1;
        Self {
            n,
            falling,
            rising: falling << (n - 1),
        }
    }

    /// The number of bits in each field of diagonals.
    pub(super) fn width(self) -> usize {
        self.n - 1
    }

    /// The key of one queen in column `col`, for the edge just below its row.
    pub(super) fn downwards(self, col: usize) -> u64 {
        // The falling diagonal crosses to the right of the column, and the rising one to its left.
        let falling = (1 << col) & self.falling;
        let rising = (1 << col) >> 1;
        let is_middle = u64::from(2 * col + 1 == self.n);
        falling | (rising << self.width()) | (is_middle << (2 * self.width()))
    }

    /// The key of one queen in column `col`, for the edge just above its row.
    pub(super) fn upwards(self, col: usize) -> u64 {
        self.upside_down(self.downwards(col))
    }

    /// The bits that mean "the middle column's queen is at most `rows` rows above the edge".
    pub(super) fn middle_queen_within(self, rows: usize) -> u64 {
        ((1 << rows) - 1) << (2 * self.width())
    }

    /// The key of the same queens, for an edge that lies `rows` rows further down.
    #[inline(always)]
    pub(super) fn lowered(self, key: u64, rows: usize) -> u64 {
        // Falling diagonals move to the right, and rising ones to the left. The masks drop those
        // that leave the board.
        let falling = (key << rows) & self.falling;
        let rising = ((key & self.rising) >> rows) & self.rising;
        let middle = key & !(self.falling | self.rising);
        falling | rising | (middle << rows)
    }

    /// The diagonals of the same queens, mirrored in the edge. Falling and rising ones change
    /// places.
    #[inline(always)]
    pub(super) fn upside_down(self, key: u64) -> u64 {
        let now_rising = (key & self.falling) << self.width();
        let now_falling = (key & self.rising) >> self.width();
        now_rising | now_falling
    }
}
