//! A growing list of keys that vector code can write to.

use crate::vector::MAX_LANES;

/// Vector code writes a whole vector even if only some of its keys are wanted, so there is spare
/// room at the end.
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

    /// Returns room for `more` keys and one spare vector. Call [`Self::advance`] with the number
    /// that were written.
    #[inline(always)]
    pub(super) fn room(&mut self, more: usize) -> &mut [u64] {
        let needed = self.len + more + MAX_LANES;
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
