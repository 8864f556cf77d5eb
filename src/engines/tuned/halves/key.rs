//! A key says which diagonals the queens of some rows use, where they cross the edge of those rows.
//!
//! Diagonals cross an edge between two columns, so there are n - 1 places. A key has a field of that
//! width for the falling diagonals and one for the rising. Rows above an edge and rows below it fit
//! together exactly if their keys for that edge are disjoint. On an odd board a third field has one
//! bit for how far above the edge the middle column's queen is.

use crate::vector::MOST_LANES;

/// The largest board whose three fields fit in 64 bits.
pub(super) const LARGEST_N: usize = 27;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    n: usize,
    falling: u64,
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

    /// The number of bits in each diagonal field.
    pub(super) fn width(self) -> usize {
        self.n - 1
    }

    /// The key of one queen at the lower edge of its row.
    pub(super) fn downwards(self, col: usize) -> u64 {
        let is_middle = 2 * col + 1 == self.n;
        (1 << col) & self.falling
            | (1 << col >> 1) << self.width()
            | u64::from(is_middle) << (2 * self.width())
    }

    /// The key of one queen at the upper edge of its row.
    pub(super) fn upwards(self, col: usize) -> u64 {
        self.upside_down(self.downwards(col))
    }

    /// The bits that mean "the middle column's queen is at most so many rows above the edge".
    pub(super) fn middle_queen_within(self, rows: usize) -> u64 {
        ((1 << rows) - 1) << (2 * self.width())
    }

    /// The key of the same queens at an edge so many rows further down.
    #[inline(always)]
    pub(super) fn lowered(self, key: u64, rows: usize) -> u64 {
        let middle = key & !(self.falling | self.rising);
        (key << rows) & self.falling | ((key & self.rising) >> rows) & self.rising | middle << rows
    }

    /// The diagonals of the same queens, mirrored in the edge: falling and rising change places.
    #[inline(always)]
    pub(super) fn upside_down(self, key: u64) -> u64 {
        (key & self.falling) << self.width() | (key & self.rising) >> self.width()
    }
}

/// A list of keys with room behind its end, since vector code writes whole vectors.
#[derive(Default)]
pub(super) struct Keys {
    words: Vec<u64>,
    len: usize,
}

impl Keys {
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    pub(super) fn as_slice(&self) -> &[u64] {
        &self.words[..self.len]
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [u64] {
        &mut self.words[..self.len]
    }

    /// Space for `more` keys and a vector beyond. Call [`Self::advance`] with how many were written.
    #[inline(always)]
    pub(super) fn room(&mut self, more: usize) -> &mut [u64] {
        let needed = self.len + more + MOST_LANES;
        if self.words.len() < needed {
            self.words.resize(needed, 0);
        }
        &mut self.words[self.len..]
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, written: usize) {
        self.len += written;
    }
}
