//! Lists the half boards on a set of columns by stacking *bands*. A band is a few rows whose
//! placements are computed in advance.
//!
//! For each way to divide the columns between an upper and a lower band, every pair of their
//! placements is tried, one vector at a time.

use std::ops::Range;

use super::key::Layout;
use super::key_list::Keys;
use crate::engines::tuned::sets::subsets;
use crate::vector::{Backend, Kernel, Lanes, MAX_LANES, Vector};

/// Bands of five rows take 11 MB at n = 20 and 70 MB at n = 27. Taller halves stack more bands.
const MAX_HEIGHT: usize = 5;

/// `BINOMIAL[k][n]` is n choose k.
const BINOMIAL: [[u32; 32]; MAX_HEIGHT + 1] = {
    let mut table = [[1; 32]; MAX_HEIGHT + 1];
    let mut k = 1;
    while k <= MAX_HEIGHT {
        table[k][0] = 0;
        let mut n = 1;
        while n < 32 {
            table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    table
};

/// Every placement of some rows, grouped by column set.
struct Band {
    rows: usize,
    /// Where each column set's placements start, with the sets in ascending order.
    starts: Vec<u32>,
    /// The keys at the lower edge and at the upper edge, padded so that any vector can be loaded.
    downwards: Vec<u64>,
    upwards: Vec<u64>,
}

impl Band {
    #[inline(always)]
    fn placements(&self, columns: u32) -> Range<usize> {
        let mut rank = 0;
        let mut rest = columns;
        for binomials in &BINOMIAL[1..=self.rows] {
            rank += binomials[rest.trailing_zeros() as usize] as usize;
            rest &= rest - 1;
        }
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    /// This band with one more row below it.
    fn taller(&self, layout: Layout, n: usize) -> Band {
        let mut band = Band {
            rows: self.rows + 1,
            starts: vec![0],
            downwards: Vec::new(),
            upwards: Vec::new(),
        };
        for columns in subsets((1 << n) - 1, band.rows) {
            for col in (0..n).filter(|col| columns >> col & 1 == 1) {
                let down = layout.downwards(col);
                let attacks = layout.upwards(col);
                let up = layout.upside_down(layout.lowered(down, self.rows));
                for above in self.placements(columns ^ 1 << col) {
                    if self.downwards[above] & attacks == 0 {
                        band.downwards
                            .push(layout.lowered(self.downwards[above], 1) | down);
                        band.upwards.push(self.upwards[above] | up);
                    }
                }
            }
            band.starts.push(band.downwards.len() as u32);
        }
        band.downwards.extend([0; MAX_LANES]);
        band.upwards.extend([0; MAX_LANES]);
        band
    }
}

/// Returns how many of a half's rows belong to the lower band. The vectors run along that band, so
/// it is the tallest.
fn lower_rows(rows: usize) -> usize {
    (rows / 2 + 1).min(rows).min(MAX_HEIGHT)
}

/// The bands of each height that an n-board needs.
pub(super) struct Bands {
    layout: Layout,
    by_rows: Vec<Band>,
}

impl Bands {
    pub(super) fn new(layout: Layout, n: usize) -> Self {
        let padded = vec![0; 1 + MAX_LANES];
        let mut by_rows = vec![Band {
            rows: 0,
            starts: vec![0, 1],
            downwards: padded.clone(),
            upwards: padded,
        }];
        for rows in 0..lower_rows(n / 2) {
            by_rows.push(by_rows[rows].taller(layout, n));
        }
        Self { layout, by_rows }
    }

    pub(super) fn lister(&self, backend: Backend) -> Lister<'_> {
        Lister {
            bands: self,
            backend,
            shares: Vec::new(),
            spare: Vec::new(),
            scratch: Default::default(),
        }
    }
}

/// Which placements of the upper and the lower band belong to one way of sharing the columns.
type Share = (Range<usize>, Range<usize>);

/// One thread's working space for listing halves.
pub(super) struct Lister<'a> {
    bands: &'a Bands,
    backend: Backend,
    shares: Vec<Share>,
    spare: Vec<Keys>,
    scratch: [Keys; 4],
}

impl Lister<'_> {
    /// Lists the lower-edge key of each placement on `columns` that has no `forbidden` bit.
    pub(super) fn list(&mut self, columns: u32, forbidden: u64, out: &mut Keys) {
        let layout = self.bands.layout;
        let by_rows = &self.bands.by_rows;
        let rows = columns.count_ones() as usize;
        let lower = &by_rows[lower_rows(rows).min(by_rows.len() - 1)];
        out.clear();

        if let Some(upper) = by_rows.get(rows - lower.rows) {
            let Self {
                backend,
                shares,
                scratch,
                ..
            } = self;
            shares.clear();
            backend.vectorize(
                #[inline(always)]
                || {
                    for part in subsets(columns, lower.rows) {
                        shares.push((upper.placements(columns ^ part), lower.placements(part)));
                    }
                },
            );
            return backend.run(Stack {
                layout,
                uppers: &upper.downwards,
                lower,
                shares,
                forbidden,
                scratch,
                out,
            });
        }

        let mut stacked = self.spare.pop().unwrap_or_default();
        for part in subsets(columns, lower.rows) {
            self.list(columns ^ part, 0, &mut stacked);
            let uppers = stacked.as_slice();
            let scratch = &mut self.scratch;
            let shares = &[(0..uppers.len(), lower.placements(part))];
            self.backend.run(Stack {
                layout,
                uppers,
                lower,
                shares,
                forbidden,
                scratch,
                out,
            });
        }
        self.spare.push(stacked);
    }
}

/// A bit that no lower seam has. It is set in every upper seam, and in the lanes past the last
/// lower seam, so that those lanes are compatible with nothing.
const CLASH: u64 = 1 << 63;
const PADDING: &[u64] = [[0; MAX_LANES], [CLASH; MAX_LANES]].as_flattened();

/// Appends a key for each compatible pair of an upper and a lower placement.
struct Stack<'a> {
    layout: Layout,
    uppers: &'a [u64],
    lower: &'a Band,
    shares: &'a [Share],
    forbidden: u64,
    scratch: &'a mut [Keys; 4],
    out: &'a mut Keys,
}

impl Kernel for Stack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        for (position, share) in self.shares.iter().enumerate() {
            // Prefetch, because the bands do not fit in the fast caches and are read in an order
            // that the CPU cannot predict.
            if let Some((uppers, lowers)) = self.shares.get(position + 3) {
                V::prefetch(&self.uppers[uppers.clone()]);
                V::prefetch(&self.lower.upwards[lowers.clone()]);
                V::prefetch(&self.lower.downwards[lowers.clone()]);
            }
            self.stack::<V::U64s>(share);
        }
    }
}

impl Stack<'_> {
    #[inline(always)]
    fn stack<L: Lanes<Word = u64>>(&mut self, (uppers, lowers): &Share) {
        let layout = self.layout;
        let lower = self.lower;
        let forbidden = self.forbidden;
        let first_lanes = |count: usize| (1_u32 << count.min(L::COUNT)) - 1;
        let [upper_seams, upper_exits, lower_seams, lower_exits] = &mut *self.scratch;

        // A seam is a key at the edge between the two bands. An exit is a key at the bottom of the
        // lower band.
        let upper_seams = upper_seams.room(uppers.len());
        let upper_exits = upper_exits.room(uppers.len());
        let mut upper_count = 0;
        for &seam in &self.uppers[uppers.clone()] {
            let exit = layout.lowered(seam, lower.rows);
            (upper_seams[upper_count], upper_exits[upper_count]) = (seam | CLASH, exit);
            upper_count += usize::from(exit & forbidden == 0);
        }

        let mut seams = &lower.upwards[lowers.start..];
        let mut exits = &lower.downwards[lowers.start..];
        let mut lower_count = lowers.len();
        if forbidden != 0 {
            let kept_seams = lower_seams.room(lowers.len());
            let kept_exits = lower_exits.room(lowers.len());
            lower_count = 0;
            for at in (0..lowers.len()).step_by(L::COUNT) {
                let exit = L::load(&exits[at..]);
                let allowed = exit.disjoint(L::splat(forbidden)) & first_lanes(lowers.len() - at);
                exit.compress(allowed).store(&mut kept_exits[lower_count..]);
                L::load(&seams[at..])
                    .compress(allowed)
                    .store(&mut kept_seams[lower_count..]);
                lower_count += L::members(allowed);
            }
            (seams, exits) = (kept_seams, kept_exits);
        }

        let room = self.out.room(upper_count * lower_count);
        let mut written = 0;
        for at in (0..lower_count).step_by(L::COUNT) {
            let past_the_end = L::load(&PADDING[MAX_LANES - (lower_count - at).min(L::COUNT)..]);
            let seam = L::load(&seams[at..]) | past_the_end;
            let exit = L::load(&exits[at..]);
            for (&upper_seam, &upper_exit) in upper_seams[..upper_count].iter().zip(&*upper_exits) {
                let fitting = seam.disjoint(L::splat(upper_seam));
                (exit | L::splat(upper_exit))
                    .compress(fitting)
                    .store(&mut room[written..]);
                written += L::members(fitting);
            }
        }
        self.out.advance(written);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At the largest size the bit of the middle column's queen reaches the end of the key.
    #[test]
    fn the_middle_queen_is_found_at_every_distance() {
        let layout = Layout::new(27);
        for (above, within) in itertools::iproduct!(1..=13, 1..=12) {
            let key = layout.lowered(layout.downwards(13), above - 1);
            assert_eq!(
                key & layout.middle_queen_within(within) != 0,
                above <= within
            );
        }
    }

    /// Boards from n = 22 on stack three bands, and are too large to count in a test.
    #[test]
    fn three_short_bands_give_the_same_halves_as_two_tall_ones() {
        let halves = |bands: &Bands, backend| {
            let mut keys = Keys::default();
            bands
                .lister(backend)
                .list(0b1_0110_1001_1010_0101, bands.layout.upwards(3), &mut keys);
            keys.as_mut_slice().sort_unstable();
            keys.as_slice().to_vec()
        };
        let mut bands = Bands::new(Layout::new(19), 19);
        let expected = halves(&bands, Backend::available()[0]);
        assert!(expected.len() > 1000);
        bands.by_rows.truncate(4);
        for backend in Backend::available() {
            assert_eq!(halves(&bands, backend), expected);
        }
    }
}
