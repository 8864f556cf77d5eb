//! Stores the remaining squares as one bit mask for each row and column, for lines of up to 64
//! squares.
//!
//! Bit i of a line's mask stands for its i-th open square. So a sparse board needs only narrow
//! masks, and the whole state fits in a few vector registers. Placing a queen is one AND with a
//! stored mask.
//!
//! On a whole board without an empty line, each mask has the number of its line. Traces rely on
//! this.

use std::ops::{BitAnd, BitOr, Not};

use super::lines::Lines;
use super::search::{Remaining, SearchResult, Start, search};
use crate::search::{Run, Stop, observe};

/// A board packed into masks of some width.
pub(super) trait PackedBoard {
    fn search(&self, start: Start<'_>, run: &Run<'_>) -> Result<SearchResult, Stop>;

    /// Returns the number of bits in a mask, and the number of masks.
    #[cfg(test)]
    fn shape(&self) -> (usize, usize);
}

const MAX_LINES: usize = 256;
const MAX_LINE_LENGTH: u8 = 64;

/// Where a square is in the masks: its row and its column, each with the square's position there.
type Place = [(u8, u8); 2];

pub(super) fn pack_whole(lines: &Lines) -> Option<Box<dyn PackedBoard>> {
    pack(
        lines,
        &Vec::from_iter(0..lines.squares.len()),
        &Vec::from_iter(0..lines.primary.len()),
    )
}

/// Packs the `possible` squares into the narrowest form that fits, if any does. Only the rows and
/// columns that have such a square get a mask. `order` lists them all, and breaks ties between
/// them.
pub(super) fn pack(
    lines: &Lines,
    possible: &[usize],
    order: &[usize],
) -> Option<Box<dyn PackedBoard>> {
    let mut lengths = [0; MAX_LINES];
    let lengths = lengths.get_mut(..lines.primary.len())?;
    let mut places = vec![Place::default(); lines.squares.len()];
    for &square in possible {
        for (place, line) in places[square]
            .iter_mut()
            .zip(lines.row_and_column_of(square))
        {
            if lengths[line] == MAX_LINE_LENGTH {
                return None;
            }
            *place = (line as u8, lengths[line]);
            lengths[line] += 1;
        }
    }
    let mut mask_of_line = [0; MAX_LINES];
    let mut masks = 0;
    for &line in order {
        mask_of_line[line] = masks as u8;
        masks += usize::from(lengths[line] > 0);
    }
    for &square in possible {
        places[square] =
            places[square].map(|(line, position)| (mask_of_line[usize::from(line)], position));
    }
    Some(match (lengths.iter().copied().max().unwrap_or(0), masks) {
        (..=16, ..=32) => Box::new(Table::<u16, 32>::new(lines, possible, places)),
        (..=16, ..=64) => Box::new(Table::<u16, 64>::new(lines, possible, places)),
        (..=32, ..=64) => Box::new(Table::<u32, 64>::new(lines, possible, places)),
        (..=16, ..=128) => Box::new(Table::<u16, 128>::new(lines, possible, places)),
        (..=32, ..=128) => Box::new(Table::<u32, 128>::new(lines, possible, places)),
        (..=64, ..=128) => Box::new(Table::<u64, 128>::new(lines, possible, places)),
        (..=32, _) => Box::new(Table::<u32, MAX_LINES>::new(lines, possible, places)),
        _ => return None,
    })
}

trait Mask: Copy + Ord + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    const EMPTY: Self;

    fn bit(position: u8) -> Self;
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
            fn bit(position: u8) -> Self {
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

struct Table<M, const LINES: usize> {
    places: Vec<Place>,
    /// For each mask, the square of each bit.
    squares: [[u16; MAX_LINE_LENGTH as usize]; LINES],
    /// For each square, the squares that remain if a queen stands on it.
    spared: Vec<Masks<M, LINES>>,
    first: Masks<M, LINES>,
}

impl<M: Mask, const LINES: usize> Table<M, LINES> {
    fn new(lines: &Lines, possible: &[usize], places: Vec<Place>) -> Self {
        let none = Masks([M::EMPTY; LINES]);
        let mut first = none;
        let mut squares = [[0; MAX_LINE_LENGTH as usize]; LINES];
        let mut on_line = vec![none; lines.members.len()];
        for &square in possible {
            for (mask, position) in places[square] {
                let mask = usize::from(mask);
                let bit = M::bit(position);
                squares[mask][usize::from(position)] = square as u16;
                first.0[mask] = first.0[mask] | bit;
                for line in lines.lines_of(square) {
                    on_line[line].0[mask] = on_line[line].0[mask] | bit;
                }
            }
        }
        let mut spared = vec![none; lines.squares.len()];
        for &square in possible {
            let [a, b, c, d] = lines.lines_of(square).map(|line| &on_line[line].0);
            spared[square] = Masks(std::array::from_fn(|mask| {
                !(a[mask] | b[mask] | c[mask] | d[mask])
            }));
        }
        Self {
            places,
            squares,
            spared,
            first,
        }
    }
}

impl<M: Mask, const LINES: usize> PackedBoard for Table<M, LINES> {
    #[cfg(test)]
    fn shape(&self) -> (usize, usize) {
        (8 * size_of::<M>(), LINES)
    }

    fn search(&self, start: Start<'_>, run: &Run<'_>) -> Result<SearchResult, Stop> {
        let to_place = start.lines.open_rows() - start.standing.len();
        let mut state = State {
            table: self,
            history: vec![self.first; to_place + 1],
            depth: 0,
            to_place,
        };
        observe!(run, |observer| run.backend().vectorize(
            #[inline(always)]
            || search(&mut state, start, observer)
        ))
    }
}

struct State<'a, M, const LINES: usize> {
    table: &'a Table<M, LINES>,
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
        let mut empty = M::EMPTY;
        let mut least = !M::EMPTY;
        for (line, mask) in masks.iter().enumerate() {
            empty = mask.count_if_empty(empty);
            least = least.min(mask.rank(line));
        }
        // The mask of a line that has its queen is empty. Any further empty mask means a dead end.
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
        Some(usize::from(
            self.table.squares[*line % LINES][position % 64],
        ))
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
        let [(row, position), _] = self.table.places[square];
        self.history[self.depth].0[usize::from(row)] & M::bit(position) != M::EMPTY
    }
}
