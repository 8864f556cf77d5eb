//! Makes the next layer from the current one. This is the inner loop of the engine.
//!
//! A layer is a flat list of records, each a state followed by its value. Equal states find each
//! other through a hash table with linear probing, which holds the positions of records.

use std::sync::Arc;

use super::branch::{Branch, Decision};
use super::budget::{Budget, Buffer};
use super::value;
use crate::search::{Flow, Run, Stop};

/// In the table: an empty slot. In a diagram: no edge.
pub(super) const NONE: u32 = u32::MAX;
/// The limit is checked after this many records.
const RECORDS_BETWEEN_CHECKS: usize = 1 << 16;
/// Passed as a length to [`Merger::take`] if the length is known only at run time.
const ANY: usize = usize::MAX;

/// The number of words in each part of a record. A diagram is built without values.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub(super) state: usize,
    pub(super) value: usize,
}

impl Format {
    pub(super) fn stride(self) -> usize {
        self.state + self.value
    }
}

#[inline(always)]
pub(super) fn hash(words: impl Iterator<Item = u64>, multiplier: u64) -> u64 {
    words.fold(0, |hash: u64, word| {
        let mixed = hash.rotate_left(29) ^ word;
        (mixed ^ mixed >> 31).wrapping_mul(multiplier)
    })
}

/// A layer, or a part of one, with the buffers that it needs to advance.
pub(super) struct Layer {
    format: Format,
    records: Buffer<u64>,
    len: usize,
    next: Buffer<u64>,
    table: Buffer<u32>,
}

impl Layer {
    pub(super) fn new(format: Format, budget: &Arc<Budget>) -> Result<Self, Stop> {
        Ok(Self {
            format,
            records: budget.buffer(0)?,
            len: 0,
            next: budget.buffer(0)?,
            table: budget.buffer(0)?,
        })
    }

    /// The number of records.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn records(&self) -> &[u64] {
        &self.records[..self.len * self.format.stride()]
    }

    /// Replaces the layer by `len` records in this format, which the caller then fills in.
    pub(super) fn reset(&mut self, len: usize, format: Format) -> Result<&mut [u64], Stop> {
        (self.len, self.format) = (len, format);
        self.records.make_room(len * format.stride())?;
        Ok(&mut self.records[..len * format.stride()])
    }

    /// Decides one more square. If there are no values, `edges` gets the two children of each
    /// record.
    pub(super) fn advance(
        &mut self,
        decision: &Decision,
        edges: &mut [[u32; 2]],
        run: &Run<'_>,
    ) -> Flow {
        if self.len >= NONE as usize / 4 {
            return Err(run.give_up("a layer has over a billion states; try a smaller board"));
        }
        let stride = self.format.stride();
        // Each record has at most two children, and one more slot is needed to try out a child.
        self.next.make_room((2 * self.len + 1) * stride)?;
        let slots = (3 * self.len + 1).next_power_of_two().max(2);
        self.table.make_room(slots)?;
        let table = &mut self.table[..slots];
        table.fill(NONE);
        let mut merger = Merger {
            format: self.format,
            next: &mut self.next,
            len: 0,
            table,
        };
        let take = match (self.format.state, self.format.value) {
            (1, 0) => Merger::take::<1, 0>,
            (_, 0) => Merger::take::<ANY, 0>,
            (1, 1) => Merger::take::<1, 1>,
            (1, 2) => Merger::take::<1, 2>,
            (1, 3) => Merger::take::<1, 3>,
            (1, _) => Merger::take::<1, ANY>,
            (2, 1) => Merger::take::<2, 1>,
            (2, _) => Merger::take::<2, ANY>,
            _ => Merger::take::<ANY, ANY>,
        };
        for (batch, parents) in self.records[..self.len * stride]
            .chunks(RECORDS_BETWEEN_CHECKS * stride)
            .enumerate()
        {
            if batch > 0 {
                run.keep_going()?;
            }
            let edges = edges
                .get_mut(batch * RECORDS_BETWEEN_CHECKS..)
                .unwrap_or_default();
            for (side, branch) in decision.iter().enumerate() {
                if let Some(branch) = branch {
                    take(&mut merger, parents, branch, edges, side);
                }
            }
        }
        self.len = merger.len;
        std::mem::swap(&mut self.records, &mut self.next);
        Ok(())
    }
}

/// Collects the next layer.
struct Merger<'a> {
    format: Format,
    next: &'a mut [u64],
    len: usize,
    table: &'a mut [u32],
}

impl Merger<'_> {
    /// Adds the child of each parent on one branch. The constants repeat the format, so that the
    /// compiler can unroll the loops over words.
    fn take<const STATE: usize, const VALUE: usize>(
        &mut self,
        parents: &[u64],
        branch: &Branch,
        edges: &mut [[u32; 2]],
        side: usize,
    ) {
        let words = if STATE == ANY {
            self.format.state
        } else {
            STATE
        };
        let stride = words
            + if VALUE == ANY {
                self.format.value
            } else {
                VALUE
            };
        let next = &mut *self.next;
        let table = &mut *self.table;
        let shift = 64 - table.len().ilog2();
        let mut len = self.len;
        for (position, parent) in parents.chunks_exact(stride).enumerate() {
            let (state, own_value) = parent.split_at(words);
            let (known, rest) = next.split_at_mut(len * stride);
            let (child, child_value) = rest[..stride].split_at_mut(words);
            if !branch.apply(state, child) {
                continue;
            }
            let mut slot = (hash(child.iter().copied(), 0x9E37_79B9_7F4A_7C15) >> shift) as usize;
            let index = loop {
                let index = table[slot];
                if index == NONE {
                    table[slot] = len as u32;
                    len += 1;
                    if VALUE != 0 {
                        child_value.copy_from_slice(own_value);
                        value::add_cost(child_value, branch.cost);
                    }
                    break table[slot];
                }
                let (other, other_value) =
                    known[index as usize * stride..][..stride].split_at_mut(words);
                if other.iter().zip(&*child).all(|(a, b)| a == b) {
                    if VALUE != 0 {
                        value::merge(other_value, own_value, branch.cost);
                    }
                    break index;
                }
                slot = (slot + 1) & (table.len() - 1);
            };
            if VALUE == 0 {
                edges[position][side] = index;
            }
        }
        self.len = len;
    }
}
