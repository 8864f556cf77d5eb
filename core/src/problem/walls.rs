//! Walls, and the runs into which they cut the lines of a board.
//!
//! A run is a part of a row, a column or a diagonal that has no wall in it. The run at the start of
//! a line has the number of that line. Each wall starts one more run, which is numbered after all
//! the lines. A run is empty if another wall, or the edge of the board, comes straight after its
//! start.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::size::BoardSize;
use super::square::{Direction, Line, Square};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Walls {
    size: BoardSize,
    /// Ascending, without repeats.
    squares: Vec<Square>,
    /// For each direction: each wall with the number of its line, ascending.
    by_line: [Vec<(usize, Square)>; 4],
    /// For each direction: the number of runs that are not empty.
    run_counts: [usize; 4],
}

impl Walls {
    /// The squares must be on the board, ascending, and without repeats.
    pub(super) fn new(size: BoardSize, squares: Vec<Square>) -> Self {
        let by_line = Direction::ALL.map(|direction| {
            squares
                .iter()
                .map(|&wall| (direction.index_of(wall, size), wall))
                .sorted()
                .collect()
        });
        let mut walls = Self {
            size,
            squares,
            by_line,
            run_counts: [0; 4],
        };
        walls.run_counts = Direction::ALL.map(|direction| {
            let floor = size.squares().filter(|&square| !walls.contains(square));
            floor
                .map(|square| walls.run_through(direction, square))
                .unique()
                .count()
        });
        walls
    }

    pub(super) fn squares(&self) -> &[Square] {
        &self.squares
    }

    pub(super) fn contains(&self, square: Square) -> bool {
        self.squares.binary_search(&square).is_ok()
    }

    /// The number of runs in this direction that are not empty.
    pub(super) fn run_count(&self, direction: Direction) -> usize {
        self.run_counts[direction as usize]
    }

    /// The number of the run that holds the square, which must not be a wall.
    pub(super) fn run_through(&self, direction: Direction, square: Square) -> usize {
        let line = direction.index_of(square, self.size);
        let walls = &self.by_line[direction as usize];
        let earlier = walls.partition_point(|&wall| wall < (line, square));
        match earlier.checked_sub(1) {
            Some(last) if walls[last].0 == line => self.size.lines(direction) + last,
            _ => line,
        }
    }

    /// The squares of a run, ascending.
    pub(super) fn run(&self, direction: Direction, number: usize) -> Vec<Square> {
        let (index, start) = match number.checked_sub(self.size.lines(direction)) {
            Some(wall) => {
                let (line, wall) = self.by_line[direction as usize][wall];
                (line, Some(wall))
            }
            None => (number, None),
        };
        let after_start = Line { direction, index }
            .squares(self.size)
            .skip_while(|&square| Some(square) <= start);
        after_start
            .take_while(|&square| !self.contains(square))
            .collect()
    }
}
