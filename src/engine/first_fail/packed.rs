//! The remaining squares as one bit mask for each row and column, for lines of up to 64 squares.
//!
//! Bit i of a line's mask is its i-th open square, so a sparse board needs only narrow masks, and
//! the whole state fits in a few vector registers. Placing a queen is one AND with a stored mask.

use std::ops::{BitAnd, BitOr, Not};

use super::search::{Ending, Remaining, Start, search};
use crate::engine::incidence::Incidence;
use crate::engine::observer::observe;
use crate::engine::{Run, Stop};

/// A board packed into masks of some width.
pub(super) trait PackedBoard: Sync {
    /// Searches with only the `possible` squares, or with all if that is `None`.
    fn search(&self, possible: Option<&[usize]>, start: Start<'_>, run: &Run<'_>) -> Result<Ending, Stop>;
}

/// Packs into the narrowest form that fits, if any does.
pub(super) fn pack(lines: &Incidence) -> Option<Box<dyn PackedBoard + '_>> {
    let longest = lines.members[..lines.needy.len()].iter().map(Vec::len).max().unwrap_or(0);
    Some(match (longest, lines.needy.len()) {
        (..=32, ..=64) => Box::new(Table::<u32, 64>::new(lines)),
        (..=16, ..=128) => Box::new(Table::<u16, 128>::new(lines)),
        (..=32, ..=128) => Box::new(Table::<u32, 128>::new(lines)),
        (..=64, ..=128) => Box::new(Table::<u64, 128>::new(lines)),
        (..=32, ..=256) => Box::new(Table::<u32, 256>::new(lines)),
        _ => return None,
    })
}

trait Mask: Copy + Ord + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    const EMPTY: Self;

    fn bit(position: usize) -> Self;
    fn widen(self) -> u64;
    /// Orders lines by their number of squares, then by position. Empty lines come last.
    fn rank(self, line: usize) -> Self;
    /// Adds one to `count` if this mask is empty.
    fn count_if_empty(self, count: Self) -> Self;
}

macro_rules! mask {
    ($($type:ty),*) => {$(
        impl Mask for $type {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn bit(position: usize) -> Self {
                1 << position
            }

            #[inline(always)]
            fn widen(self) -> u64 {
                self.into()
            }

            #[inline(always)]
            fn rank(self, line: usize) -> Self {
                (self.count_ones() as Self).wrapping_sub(1) << 8 | line as Self
            }

            #[inline(always)]
            fn count_if_empty(self, count: Self) -> Self {
                count.wrapping_add(Self::from(self == 0))
            }
        }
    )*};
}

mask!(u16, u32, u64);

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Masks<M, const LINES: usize>([M; LINES]);

struct Table<'a, M, const LINES: usize> {
    lines: &'a Incidence,
    /// For each square: its row and its column, each with the square's bit there.
    bits: Vec<[(usize, M); 2]>,
    /// For each line, the square of each bit.
    squares: [[u16; 64]; LINES],
    /// For each square, what a queen on it leaves.
    spared: Vec<Masks<M, LINES>>,
}

impl<'a, M: Mask, const LINES: usize> Table<'a, M, LINES> {
    fn new(lines: &'a Incidence) -> Self {
        let mut bits = vec![[(0, M::EMPTY); 2]; lines.squares.len()];
        let mut squares = [[0; 64]; LINES];
        for line in 0..lines.needy.len() {
            for (position, square) in lines.squares_on(line).enumerate() {
                bits[square][usize::from(line >= lines.open_rows())] = (line, M::bit(position));
                squares[line][position] = square as u16;
            }
        }
        let mut table = Self { lines, bits, squares, spared: Vec::new() };
        let spared_by = |queen| Masks(table.masks_of(lines.in_line_with(queen)).0.map(Not::not));
        table.spared = (0..lines.squares.len()).map(spared_by).collect();
        table
    }

    fn masks_of(&self, squares: impl Iterator<Item = usize>) -> Masks<M, LINES> {
        let mut masks = Masks([M::EMPTY; LINES]);
        for (line, bit) in squares.flat_map(|square| self.bits[square]) {
            masks.0[line] = masks.0[line] | bit;
        }
        masks
    }
}

impl<M: Mask, const LINES: usize> PackedBoard for Table<'_, M, LINES> {
    fn search(&self, possible: Option<&[usize]>, start: Start<'_>, run: &Run<'_>) -> Result<Ending, Stop> {
        let first = match possible {
            Some(squares) => self.masks_of(squares.iter().copied()),
            None => self.masks_of(0..self.bits.len()),
        };
        let to_place = self.lines.open_rows() - start.standing.len();
        let mut state = State { table: self, history: vec![first; to_place + 1], depth: 0, to_place };
        observe!(run, |observer| run.backend.vectorize(
            #[inline(always)]
            || search(&mut state, start, observer)
        ))
    }
}

struct State<'a, M, const LINES: usize> {
    table: &'a Table<'a, M, LINES>,
    /// The masks before each queen, and after the last.
    history: Vec<Masks<M, LINES>>,
    depth: usize,
    to_place: usize,
}

impl<M: Mask, const LINES: usize> Remaining for State<'_, M, LINES> {
    type Untried = (usize, u64);

    #[inline(always)]
    fn tightest(&self) -> Option<(usize, usize)> {
        let masks = &self.history[self.depth].0;
        let (mut empty, mut least) = (M::EMPTY, !M::EMPTY);
        for (line, mask) in masks.iter().enumerate() {
            empty = mask.count_if_empty(empty);
            least = least.min(mask.rank(line));
        }
        // A line that has its queen is empty too. Any empty line beyond those is a dead end.
        let all_alive = LINES - empty.widen() as usize == 2 * (self.to_place - self.depth);
        let least = least.widen() as usize;
        all_alive.then_some((least & 0xFF, (least >> 8) + 1))
    }

    #[inline(always)]
    fn squares_on(&mut self, line: usize) -> (usize, u64) {
        (line, self.history[self.depth].0[line].widen())
    }

    #[inline(always)]
    fn next_square(&self, (line, mask): &mut (usize, u64)) -> Option<usize> {
        if *mask == 0 {
            return None;
        }
        let position = mask.trailing_zeros() as usize;
        *mask &= *mask - 1;
        Some(usize::from(self.table.squares[*line % LINES][position % 64]))
    }

    #[inline(always)]
    fn place(&mut self, square: usize) {
        let mut masks = self.history[self.depth];
        for (mask, &spared) in masks.0.iter_mut().zip(&self.table.spared[square].0) {
            *mask = *mask & spared;
        }
        self.depth += 1;
        self.history[self.depth] = masks;
    }

    #[inline(always)]
    fn take_back(&mut self) {
        self.depth -= 1;
    }

    fn is_possible(&self, square: usize) -> bool {
        let (line, bit) = self.table.bits[square][0];
        self.history[self.depth].0[line] & bit != M::EMPTY
    }
}
