//! The counts of one colour, for a batch of sets of even columns and every set of odd columns.

use crate::vector::MOST_LANES;

/// The sets of even columns in a batch. Each has a lane.
pub(super) const LANES: usize = MOST_LANES;

/// A word for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct CacheLine(pub(super) [u32; LANES]);

/// A line of counts for each set of odd columns, at the index that is its mask.
pub(super) type Table = [CacheLine];
