//! Counts the solutions by joining half boards, without backtracking.
//!
//! A solution consists of a top half on some set of columns and a bottom half on the other columns,
//! such that no diagonal is used by both. For each set of columns, the engine lists both kinds of
//! half ([`bands`]). It stores each half as the diagonals on which it attacks across the middle
//! ([`key`]). Then it counts the pairs that share no diagonal ([`matching`]). Each half is built
//! once and compared with 512 others at a time, whereas backtracking rebuilds the bottom for every
//! top. Only the halves of one set of columns are in memory.
//!
//! Splitting the board and comparing bit-sliced diagonals are ideas of N-Queens-Count-Sol by Evgeny
//! Kluev, which builds its halves from quarters.

mod bands;
mod block;
mod key;
mod key_list;
mod matching;

use sha2::{Digest, Sha256};

use super::sets::subsets;
use crate::problem::Problem;
use crate::search::split::{self, Split, Worker};
use crate::search::{About, Counters, Engine, Family, Goal, Identity, Run, Stop, Techniques};
use bands::Bands;
use key::Layout;
use key_list::Keys;
use matching::{KeepLacking, Matcher};

pub(crate) struct Halves;

impl Engine for Halves {
    fn about(&self) -> About {
        let about = About::new(
            "halves",
            "Lists the upper and lower halves of the board, and joins them.",
        );
        About {
            goals: &[Goal::Count],
            techniques: Techniques::ALL,
            family: Family::Tuned,
            splitter: Some(|problem, _| Some(Box::new(Tasks::new(problem.n())))),
            ..about.up_to(key::MAX_N).plain_boards_only()
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        split::count_all(&Tasks::new(problem.n()), run)
    }
}

/// A column set whose halves are to be paired with those of a task's top set.
struct Pairing {
    bottom: u32,
    /// The bits that a half's key must not have. On an odd board, these are the attacks of the
    /// middle row's queen.
    top_forbidden: u64,
    bottom_forbidden: u64,
    /// How many pairings, this one included, have the same count by symmetry.
    weight: u64,
}

/// One task for each column set of the top half that symmetry does not make redundant.
struct Tasks {
    n: usize,
    layout: Layout,
    bands: Bands,
    tops: Vec<u32>,
}

impl Tasks {
    fn new(n: usize) -> Self {
        let layout = Layout::new(n);
        let mut tasks = Self {
            n,
            layout,
            bands: Bands::new(layout, n),
            tops: Vec::new(),
        };
        tasks.tops = subsets((1 << n) - 1, n / 2)
            .filter(|&top| !tasks.pairings(top).is_empty())
            .collect();
        tasks
    }

    fn pairings(&self, top: u32) -> Vec<Pairing> {
        let n = self.n;
        let middle = self.n / 2;
        let rest = ((1 << n) - 1) ^ top;
        if n.is_multiple_of(2) {
            return self.up_to_mirrors(top, rest, 0);
        }
        if rest >> middle & 1 == 1 {
            // The top half does not use the middle column. By symmetry, this case is needed only
            // with a queen in the centre.
            return self.up_to_mirrors(top, rest ^ 1 << middle, self.layout.upwards(middle));
        }
        // The middle row's queen is left of the centre. The middle column's queen is above the
        // centre, and further from it. The two cannot be equally far away, so exactly one of the
        // eight images of a solution is like this.
        let pairing = |col: usize| Pairing {
            bottom: rest ^ 1 << col,
            top_forbidden: self.layout.upwards(col) | self.layout.middle_queen_within(middle - col),
            bottom_forbidden: self.layout.upwards(col),
            weight: 8,
        };
        (1..middle)
            .filter(|col| rest >> col & 1 == 1)
            .map(pairing)
            .collect()
    }

    /// Mirroring the columns, or swapping top and bottom, does not change the count. So only the
    /// smallest of those sets is kept.
    fn up_to_mirrors(&self, top: u32, bottom: u32, forbidden: u64) -> Vec<Pairing> {
        let mirror = |set: u32| set.reverse_bits() >> (32 - self.n);
        let images = [top, bottom, mirror(top), mirror(bottom)];
        if images.iter().any(|&image| image < top) {
            return Vec::new();
        }
        let weight = 4 / images.iter().filter(|&&image| image == top).count() as u64;
        vec![Pairing {
            bottom,
            top_forbidden: forbidden,
            bottom_forbidden: forbidden,
            weight,
        }]
    }
}

impl Split for Tasks {
    fn engine(&self) -> Identity {
        Halves.about().identity()
    }

    fn scheme(&self) -> &'static str {
        "column-sets/1"
    }

    fn tasks(&self) -> usize {
        self.tops.len()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        self.tops
            .iter()
            .for_each(|top| hasher.update(top.to_le_bytes()));
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        let [mut all_tops, mut tops, mut bottoms]: [Keys; 3] = Default::default();
        let mut lister = self.bands.lister(run.backend());
        let mut matcher = Matcher::new(self.layout, run);
        Box::new(move |task| {
            let mut solutions = 0;
            lister.list(self.tops[task], 0, &mut all_tops);
            for pairing in self.pairings(self.tops[task]) {
                let tops = match pairing.top_forbidden {
                    0 => &mut all_tops,
                    bits => {
                        run.backend().run(KeepLacking {
                            keys: all_tops.as_slice(),
                            bits,
                            out: &mut tops,
                        });
                        &mut tops
                    }
                };
                // A bottom half is a top half turned upside down.
                lister.list(pairing.bottom, pairing.bottom_forbidden, &mut bottoms);
                run.backend().vectorize(
                    #[inline(always)]
                    || {
                        for key in bottoms.as_mut_slice() {
                            *key = self
                                .layout
                                .upside_down(self.layout.lowered(*key, self.n % 2));
                        }
                    },
                );
                solutions += pairing.weight
                    * matcher.disjoint_pairs(tops.as_mut_slice(), bottoms.as_mut_slice())?;
            }
            run.add_counters(Counters {
                steps: Some(matcher.take_probes()),
                ..Counters::default()
            });
            Ok(solutions)
        })
    }
}
