//! Keeps the memory of the layers below a limit. All large buffers are counted here before they are
//! allocated.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::memory;
use crate::search::Stop;

/// Below this, asking the system how much memory is left would take longer than the count.
const WORTH_ASKING: u64 = 20_000_000;

pub(super) struct Budget {
    requested: u64,
    /// What the system can spare, once that has been asked.
    spare: OnceLock<u64>,
    used: AtomicU64,
    is_exceeded: AtomicBool,
}

impl Budget {
    pub(super) fn new(bytes: u64) -> Arc<Self> {
        Arc::new(Self {
            requested: bytes,
            spare: OnceLock::new(),
            used: AtomicU64::new(0),
            is_exceeded: AtomicBool::new(false),
        })
    }

    /// The limit in bytes: what was requested, or less if the system has less.
    pub(super) fn limit(&self) -> u64 {
        self.spare
            .get()
            .map_or(self.requested, |&spare| spare.min(self.requested))
    }

    pub(super) fn is_limited_by_system(&self) -> bool {
        self.limit() < self.requested
    }

    pub(super) fn is_exceeded(&self) -> bool {
        self.is_exceeded.load(Relaxed)
    }

    /// Returns an empty buffer with room for `capacity` items. An error means that the budget is
    /// exceeded.
    pub(super) fn buffer<T>(self: &Arc<Self>, capacity: usize) -> Result<Buffer<T>, Stop> {
        let bytes = capacity as u64 * size_of::<T>() as u64;
        let used = self.used.fetch_add(bytes, Relaxed) + bytes;
        let mut buffer = Buffer {
            items: Vec::new(),
            bytes,
            budget: Arc::clone(self),
        };
        if used > WORTH_ASKING {
            self.spare
                .get_or_init(|| memory::available().map_or(u64::MAX, |left| left / 4 * 3));
        }
        // The allocator needs some memory of its own, between and around the buffers.
        if used + used / 8 > self.limit() || buffer.items.try_reserve_exact(capacity).is_err() {
            self.is_exceeded.store(true, Relaxed);
        }
        if self.is_exceeded() {
            Err(Stop(()))
        } else {
            Ok(buffer)
        }
    }

    /// Like [`Self::buffer`], filled with copies of the item.
    pub(super) fn filled<T: Clone>(
        self: &Arc<Self>,
        length: usize,
        item: T,
    ) -> Result<Buffer<T>, Stop> {
        let mut buffer = self.buffer(length)?;
        buffer.resize(length, item);
        Ok(buffer)
    }
}

/// A vector whose capacity is counted in a budget. It must not grow past that capacity.
pub(super) struct Buffer<T> {
    items: Vec<T>,
    bytes: u64,
    budget: Arc<Budget>,
}

impl<T: Clone + Default> Buffer<T> {
    /// Makes the buffer at least this long. Its contents are then arbitrary.
    pub(super) fn make_room(&mut self, length: usize) -> Result<(), Stop> {
        if self.len() < length {
            let budget = Arc::clone(&self.budget);
            // The old items are freed first.
            *self = budget.buffer(0)?;
            *self = budget.filled(length + length / 8, T::default())?;
        }
        Ok(())
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
