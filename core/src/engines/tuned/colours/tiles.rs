//! Divides the count into tasks. A *tile* combines a few sets of even rows with a few sets of odd
//! rows, so that the placements that are listed for one set are reused for several pairs.

use itertools::iproduct;

use super::class::every_other;
use super::weights::Weights;
use crate::engines::tuned::sets::subsets;

/// The sets of rows and columns that white's queens can use, for one number of queens on the even
/// rows.
struct Sets {
    /// The sets of even rows and of odd rows. They are sorted by rank, so that the pairs that
    /// remain after symmetry fill whole tiles.
    rows: [Vec<u32>; 2],
    columns: [Vec<u32>; 2],
}

pub(super) struct Tiles {
    pub(super) weights: Weights,
    /// The even rows and the odd rows that need a queen.
    pub(super) open_rows: [u32; 2],
    pub(super) open_columns: [u32; 2],
    sets: Vec<Sets>,
    side: usize,
    /// An index into `sets`, and where the tile starts in its even and its odd rows.
    corners: Vec<[u16; 3]>,
}

impl Tiles {
    pub(super) fn new(open_rows: u32, open_columns: u32, weights: Weights) -> Self {
        // Small boards need small tiles to keep the threads busy. Large boards need small tiles to
        // limit the memory of the lists.
        let side = match open_rows.count_ones() {
            ..=15 | 23 | 24 => 8,
            16..=22 => 16,
            _ => 4,
        };
        let [open_rows, open_columns] =
            [open_rows, open_columns].map(|set| [0, 1].map(|parity| every_other(set, parity)));
        let mut sets = Vec::new();
        for on_even in 0..=open_rows[0].count_ones().min(open_columns[0].count_ones()) {
            // The even rows that are left take the odd columns that are left.
            let Some(on_odd) =
                (open_columns[1].count_ones() + on_even).checked_sub(open_rows[0].count_ones())
            else {
                continue;
            };
            let all = |open: [u32; 2]| {
                [(open[0], on_even), (open[1], on_odd)]
                    .map(|(open, size)| Vec::from_iter(subsets(open, size as usize)))
            };
            let (mut rows, columns) = (all(open_rows), all(open_columns));
            // A set has weight in some pair only if it has weight when paired with itself.
            rows[0].retain(|&even| weights.of_rows(even, even) > 0);
            rows.iter_mut()
                .for_each(|sets| sets.sort_by_key(|&set| weights.rank(set)));
            sets.push(Sets { rows, columns });
        }
        let mut tiles = Self {
            weights,
            open_rows,
            open_columns,
            sets,
            side,
            corners: Vec::new(),
        };
        tiles.cut();
        tiles
    }

    /// Makes the tiles smaller until there are `wanted` of them. Smaller tiles repeat more of the
    /// listing, so they shrink no further.
    pub(super) fn shrink_for(&mut self, wanted: usize) {
        for side in [12, 6] {
            if side < self.side && self.len() < wanted {
                self.side = side;
                self.cut();
            }
        }
    }

    fn cut(&mut self) {
        self.corners.clear();
        for (size, sets) in self.sets.iter().enumerate() {
            let [evens, odds] = sets
                .rows
                .each_ref()
                .map(|sets| sets.chunks(self.side).enumerate());
            for ((i, evens), (j, odds)) in iproduct!(evens, odds) {
                if self.weights.of_rows(evens[evens.len() - 1], odds[0]) > 0 {
                    self.corners
                        .push([size, i * self.side, j * self.side].map(|index| index as u16));
                }
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.corners.len()
    }

    /// A tile's sets of even and of odd rows, and all sets of even and of odd columns.
    pub(super) fn get(&self, tile: usize) -> ([&[u32]; 2], &[Vec<u32>; 2]) {
        let [size, first_even, first_odd] = self.corners[tile].map(usize::from);
        let Sets {
            rows: [evens, odds],
            columns,
        } = &self.sets[size];
        let rows = [(evens, first_even), (odds, first_odd)];
        (
            rows.map(|(sets, first)| &sets[first..sets.len().min(first + self.side)]),
            columns,
        )
    }
}
