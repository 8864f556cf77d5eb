//! What one decision about one square does to a packed state.

/// Some adjacent bits within one word of a state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub(super) word: usize,
    pub(super) shift: u32,
    pub(super) bits: u32,
}

impl Field {
    pub(super) fn mask(self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    #[inline(always)]
    pub(super) fn read(self, state: &[u64]) -> u64 {
        (state[self.word] & self.mask()) >> self.shift
    }

    /// Sets all its bits in a mask.
    pub(super) fn mark(self, mask: &mut [u64]) {
        mask[self.word] |= self.mask();
    }
}

/// Updates the number of pieces in one group.
pub(super) struct Tally {
    pub(super) field: Field,
    pub(super) added: u64,
    /// The numbers of pieces with which the group can still end within its bounds.
    pub(super) viable: std::ops::RangeInclusive<u64>,
    /// With these numbers, the group stays within its bounds whatever follows. So they are all
    /// stored as one value.
    pub(super) settled: std::ops::Range<u64>,
    pub(super) settled_value: u64,
}

/// Drops a state that has more groups in need of a piece than the remaining pieces can serve.
pub(super) struct CoverBound {
    /// The bits of the groups that have begun and need a piece.
    pub(super) needs: Vec<u64>,
    /// The number of groups that need a piece and have not begun.
    pub(super) later_needs: u64,
    /// The largest number of those groups that one piece can be in.
    pub(super) served_by_one: u64,
    pub(super) pieces: Field,
    pub(super) max_pieces: u64,
}

/// One decision: to leave a square empty, or to put a piece on it. Each mask is as long as a state.
pub(super) struct Branch {
    /// A state that has any of these bits cannot take this branch.
    pub(super) forbidden: Vec<u64>,
    pub(super) cleared: Vec<u64>,
    pub(super) set: Vec<u64>,
    pub(super) tallies: Vec<Tally>,
    /// Several masks, one after the other. If a state has all bits of one mask, some group needs a
    /// piece and has no square left.
    pub(super) dead_ends: Vec<u64>,
    pub(super) cover_bound: Option<CoverBound>,
    /// What this branch adds to the cost that an objective minimises.
    pub(super) cost: u64,
}

/// The two branches of a square: without a piece, and with one. A branch that no state can take is
/// `None`.
pub(super) type Decision = [Option<Branch>; 2];

impl Branch {
    /// Writes the next state into `child`. Returns false if the branch leads to no solution.
    #[inline(always)]
    pub(super) fn apply(&self, state: &[u64], child: &mut [u64]) -> bool {
        let words = state.len();
        let forbidden = &self.forbidden[..words];
        let cleared = &self.cleared[..words];
        let set = &self.set[..words];
        let child = &mut child[..words];
        let mut clashes = 0;
        for word in 0..words {
            clashes |= state[word] & forbidden[word];
            child[word] = state[word] & !cleared[word] | set[word];
        }
        if clashes != 0 {
            return false;
        }
        for tally in &self.tallies {
            let held = tally.field.read(child) + tally.added;
            if !tally.viable.contains(&held) {
                return false;
            }
            let stored = if tally.settled.contains(&held) {
                tally.settled_value
            } else {
                held
            };
            child[tally.field.word] =
                child[tally.field.word] & !tally.field.mask() | stored << tally.field.shift;
        }
        if let Some(bound) = &self.cover_bound {
            let needs: u32 = child
                .iter()
                .zip(&bound.needs)
                .map(|(word, needs)| (word & needs).count_ones())
                .sum();
            if u64::from(needs) + bound.later_needs
                > (bound.max_pieces - bound.pieces.read(child)) * bound.served_by_one
            {
                return false;
            }
        }
        let has_all = |mask: &[u64]| {
            mask.iter()
                .zip(&*child)
                .all(|(mask, word)| mask & !word == 0)
        };
        self.dead_ends.is_empty() || !self.dead_ends.chunks_exact(words).any(has_all)
    }

    /// Marks the bits of a state that this branch may change.
    pub(super) fn mark_changed(&self, changed: &mut [u64]) {
        for (word, (cleared, set)) in changed.iter_mut().zip(self.cleared.iter().zip(&self.set)) {
            *word |= cleared | set;
        }
        for tally in &self.tallies {
            tally.field.mark(changed);
        }
    }
}
