//! Counts by sweeping over the squares, and keeps only the current layer.
//!
//! A few squares in a row change only some bits of a state. Two states that differ in the other
//! bits cannot merge within those squares. So a wide layer is cut into parts by the unchanged bits,
//! and each part goes through all those squares alone. A part fits in the processor's cache, and
//! threads share nothing.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::branch::Decision;
use super::budget::{Budget, Buffer};
use super::layer::{Format, Layer, hash};
use super::program::Program;
use super::value;
use crate::count::Count;
use crate::search::threads::share_out;
use crate::search::{Counters, Flow, LayerProgress, Run, Stop, lock};

/// The size that a part should have, in words. The next constant limits the number of parts in a
/// layer.
const PART_WORDS: usize = 12_000;
const MAX_PARTS: usize = 2_048;
/// The largest number of squares that are decided between two cuts.
const MAX_STRIDE: usize = 16;
/// This many states are sampled to tell whether a cut would be even.
const SAMPLE: usize = 256;

/// What a finished sweep has found.
#[derive(Default)]
pub(in crate::engines) struct Totals {
    pub(in crate::engines) count: Count,
    /// Under an objective, the best number of pieces.
    pub(in crate::engines) optimum: Option<usize>,
    /// Filled in only if the states keep their number of pieces.
    pub(in crate::engines) by_pieces: BTreeMap<usize, Count>,
}

/// Some records of the current layer.
type Chunk = Buffer<u64>;

pub(super) struct Sweep {
    program: Program,
    budget: Arc<Budget>,
    /// The number of squares that are decided.
    place: usize,
    format: Format,
    chunks: Vec<Chunk>,
    /// No count in the layer has more bits.
    count_bits: u32,
    states: u64,
    widest: u64,
    /// For how many squares the layer stayed below twice its width, in the last step.
    squares_to_double: usize,
}

/// The result of advancing one part.
struct Advanced {
    chunk: Chunk,
    count_bits: u32,
    /// Its number of states after each square.
    widths: Vec<u64>,
}

impl Sweep {
    pub(super) fn new(program: Program, budget: &Arc<Budget>) -> Result<Self, Stop> {
        let format = Format {
            state: program.words,
            value: 1,
        };
        let mut start = budget.filled(format.stride(), 0)?;
        start[format.state] = 1;
        let chunks = Vec::from_iter((!program.is_impossible).then_some(start));
        Ok(Self {
            program,
            budget: Arc::clone(budget),
            place: 0,
            format,
            chunks,
            count_bits: 1,
            states: 0,
            widest: 0,
            squares_to_double: MAX_STRIDE,
        })
    }

    fn width(&self) -> usize {
        self.chunks
            .iter()
            .map(|chunk| chunk.len() / self.format.stride())
            .sum()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.place == self.program.squares.len() || self.width() == 0
    }

    pub(super) fn progress(&self) -> LayerProgress {
        LayerProgress {
            decided: self.place,
            squares: self.program.squares.len(),
            widest: self.widest,
        }
    }

    pub(super) fn counters(&self) -> Counters {
        Counters {
            states: Some(self.states),
            widest_layer: Some(self.widest),
            ..Counters::default()
        }
    }

    /// Decides a few more squares. Returns the work that this took, roughly in nanoseconds.
    pub(super) fn advance(&mut self, run: &Run<'_>) -> Result<u64, Stop> {
        run.keep_going()?;
        let width = self.width();
        let parts = (width * self.format.stride() / PART_WORDS).clamp(1, MAX_PARTS);
        let (decisions, unchanged) = self.plan(parts);
        // A new count is a sum of old ones, each taken at most once for each way to decide these
        // squares.
        let count_bits = self.count_bits + width.ilog2() + 1 + decisions.len() as u32;
        let format = Format {
            value: value::words_for(count_bits),
            ..self.format
        };

        let parts = self.cut(parts, &unchanged, run)?;
        let part_count = parts.len();
        let advanced = Mutex::new(Vec::new());
        share_out(run, parts.into_iter(), part_count, |next_part| {
            let mut layer = Layer::new(format, &self.budget)?;
            while let Some(part) = next_part() {
                let done =
                    self.advance_part(part, &mut layer, format, &decisions, part_count == 1, run)?;
                lock(&advanced).push(done);
            }
            Ok(())
        })?;

        let advanced = std::mem::take(&mut *lock(&advanced));
        let squares = advanced[0].widths.len();
        let widths = (0..squares)
            .map(|square| advanced.iter().map(|part| part.widths[square]).sum::<u64>())
            .collect_vec();
        let states: u64 = widths.iter().sum();
        self.squares_to_double = widths
            .iter()
            .take_while(|&&later| later < 2 * width as u64)
            .count();
        self.place += squares;
        self.states += states;
        self.widest = widths.into_iter().fold(self.widest, u64::max);
        self.count_bits = advanced
            .iter()
            .map(|part| part.count_bits)
            .max()
            .unwrap_or(0);
        self.format = format;
        self.chunks = advanced.into_iter().map(|part| part.chunk).collect();
        let words = format.stride() as u64;
        let moved = if part_count > 1 {
            width + self.width()
        } else {
            0
        };
        // A layer that grows needs fresh memory, which is slow to touch for the first time.
        let added = self.width().saturating_sub(width);
        Ok(states * (8 + 2 * words)
            + moved as u64 * (10 + 4 * words)
            + added as u64 * 40 * words
            + 1_000 * squares as u64)
    }

    /// Returns the next squares, and the bits that none of them changes. It takes as many squares
    /// as possible while those bits still vary enough to cut the layer into `parts` parts.
    fn plan(&self, parts: usize) -> (Vec<Decision>, Vec<u64>) {
        let stride = self.format.stride();
        let words = self.format.state;
        let states = self
            .chunks
            .iter()
            .flat_map(|chunk| chunk.chunks_exact(stride));
        let sample = if parts > 1 {
            states.step_by(self.width().div_ceil(SAMPLE)).collect_vec()
        } else {
            Vec::new()
        };
        let mut decisions = Vec::new();
        let mut unchanged = vec![u64::MAX; words];
        // While the layers grow quickly, take only a few squares. Otherwise a part would outgrow the
        // cache, and one step could take a thousand times as long as the step before it.
        let max_squares = MAX_STRIDE.min(self.squares_to_double + 2);
        for place in (self.place..self.program.squares.len()).take(max_squares) {
            let decision = self.program.decision(place);
            let mut changed = vec![0; words];
            decision
                .iter()
                .flatten()
                .for_each(|branch| branch.mark_changed(&mut changed));
            let fewer = unchanged
                .iter()
                .zip(changed)
                .map(|(kept, changed)| kept & !changed)
                .collect_vec();
            let largest_share = || {
                sample
                    .iter()
                    .counts_by(|state| masked_hash(state, &fewer))
                    .into_values()
                    .max()
                    .unwrap_or(0)
            };
            if parts > 1
                && !decisions.is_empty()
                && largest_share() > (2 * SAMPLE / parts).clamp(6, SAMPLE / 4)
            {
                break;
            }
            decisions.push(decision);
            unchanged = fewer;
        }
        (decisions, unchanged)
    }

    /// Sorts the layer into parts by the unchanged bits. Each thread adds a chunk to each part.
    fn cut(
        &mut self,
        parts: usize,
        unchanged: &[u64],
        run: &Run<'_>,
    ) -> Result<Vec<Vec<Chunk>>, Stop> {
        let chunks = std::mem::take(&mut self.chunks);
        if parts == 1 {
            return Ok(vec![chunks]);
        }
        let stride = self.format.stride();
        let part_of = |record: &[u64]| {
            (((masked_hash(record, unchanged) >> 32) * parts as u64) >> 32) as usize
        };
        let threads = run.options().threads.get().min(chunks.len());
        let mut shares = Vec::from_iter((0..threads).map(|_| Vec::new()));
        chunks
            .into_iter()
            .enumerate()
            .for_each(|(position, chunk)| shares[position % threads].push(chunk));

        let sorted = Mutex::new(Vec::from_iter((0..parts).map(|_| Vec::new())));
        let sort = |share: Vec<Chunk>| -> Flow {
            let mut sizes = vec![0; parts];
            for chunk in &share {
                run.keep_going()?;
                chunk
                    .chunks_exact(stride)
                    .for_each(|record| sizes[part_of(record)] += stride);
            }
            let mut own: Vec<Chunk> = sizes
                .into_iter()
                .map(|size| self.budget.buffer(size))
                .try_collect()?;
            for chunk in share {
                run.keep_going()?;
                for record in chunk.chunks_exact(stride) {
                    own[part_of(record)].extend(record.iter().copied());
                }
            }
            lock(&sorted)
                .iter_mut()
                .zip(own)
                .for_each(|(part, chunk)| part.push(chunk));
            Ok(())
        };
        share_out(run, shares.into_iter(), threads, |next| {
            std::iter::from_fn(next).try_for_each(sort)
        })?;
        Ok(std::mem::take(&mut *lock(&sorted)))
    }

    /// Advances one part through the squares. If the part is the whole layer, it stops early when
    /// the layer should be cut.
    fn advance_part(
        &self,
        part: Vec<Chunk>,
        layer: &mut Layer,
        format: Format,
        decisions: &[Decision],
        is_whole: bool,
        run: &Run<'_>,
    ) -> Result<Advanced, Stop> {
        run.keep_going()?;
        let old_stride = self.format.stride();
        let len = part.iter().map(|chunk| chunk.len() / old_stride).sum();
        let mut free = layer.reset(len, format)?;
        for chunk in part {
            let records;
            (records, free) = free.split_at_mut(chunk.len() / old_stride * format.stride());
            if format.value == self.format.value {
                records.copy_from_slice(&chunk);
                continue;
            }
            for (old, new) in chunk
                .chunks_exact(old_stride)
                .zip(records.chunks_exact_mut(format.stride()))
            {
                new[..format.state].copy_from_slice(&old[..format.state]);
                value::resize(&old[format.state..], &mut new[format.state..]);
            }
        }
        let mut widths = Vec::with_capacity(decisions.len());
        for decision in decisions {
            layer.advance(decision, &mut [], run)?;
            widths.push(layer.len() as u64);
            if is_whole && layer.records().len() >= 2 * PART_WORDS {
                break;
            }
        }
        let mut chunk = self.budget.buffer(layer.records().len())?;
        chunk.extend_from_slice(layer.records());
        let values = chunk
            .chunks_exact(format.stride())
            .map(|record| &record[format.state..]);
        Ok(Advanced {
            count_bits: value::count_bits(values, format.value),
            chunk,
            widths,
        })
    }

    /// Adds up the last layer.
    pub(super) fn totals(&self) -> Totals {
        let records = self
            .chunks
            .iter()
            .flat_map(|chunk| chunk.chunks_exact(self.format.stride()));
        let best = records
            .map(|record| record.split_at(self.format.state))
            .min_set_by_key(|(_, value)| value::cost(value));
        let mut totals = Totals::default();
        for (state, own) in best {
            let count = value::to_count(value::digits(own));
            totals.count.0 += &count.0;
            totals.optimum = self.program.optimum(value::cost(own));
            totals
                .by_pieces
                .extend(self.program.pieces(state).map(|pieces| (pieces, count)));
        }
        totals
    }
}

/// The hash of some bits of a record's state. It is independent of the hash that a layer's table
/// uses.
#[inline(always)]
fn masked_hash(record: &[u64], mask: &[u64]) -> u64 {
    hash(
        mask.iter().zip(record).map(|(mask, word)| mask & word),
        0xD6E8_FEB8_6659_FD93,
    )
}
