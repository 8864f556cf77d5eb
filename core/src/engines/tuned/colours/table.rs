//! The counts of one colour, for a batch of sets of even columns and every set of odd columns.

use crate::vector::MAX_LANES;

/// The sets of even columns in a batch. Each has a lane.
pub(super) const LANES: usize = MAX_LANES;

/// A word for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct CacheLine(pub(super) [u32; LANES]);

/// A line of counts for each set of odd columns, at the index that is its mask.
pub(super) type Table = [[u32; LANES]];

/// The memory of a table. It is a flat list of words, so that a search can index it with one
/// number.
pub(super) struct Counts(Vec<u32>);

impl Counts {
    pub(super) fn new(lines: usize) -> Self {
        Self(vec![0; (lines + 1) * LANES])
    }

    /// Returns the table, aligned to a cache line.
    pub(super) fn table(&mut self) -> &mut Table {
        let start = self.0.as_ptr().align_offset(align_of::<CacheLine>()) % LANES;
        self.0[start..].as_chunks_mut().0
    }
}
