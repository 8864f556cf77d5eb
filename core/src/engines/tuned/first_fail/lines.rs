//! An open board as numbered squares and numbered lines that refer to each other.

use std::collections::HashMap;

use crate::problem::{Direction, Line, OpenBoard, Square};

/// Squares are numbered as in [`OpenBoard::squares`]. The lines that need a queen come first, rows
/// before columns; the diagonals follow.
pub(super) struct Lines {
    pub(super) squares: Vec<Square>,
    pub(super) primary: Vec<Line>,
    /// For each line, its squares in ascending order.
    pub(super) members: Vec<Vec<u32>>,
    /// For each square: its row, its column and its two diagonals.
    lines: Vec<[u32; 4]>,
}

impl Lines {
    pub(super) fn new(board: &OpenBoard) -> Self {
        let primary = board.primary_items();
        let mut members = vec![Vec::new(); primary.len()];
        let mut diagonals: HashMap<Line, usize> = HashMap::new();
        let mut lines = Vec::with_capacity(board.squares.len());
        for (number, &square) in (0..).zip(&board.squares) {
            let [row, col] = board.primary_items_of(square);
            let [falling, rising] = [Direction::Falling, Direction::Rising].map(|direction| {
                *diagonals
                    .entry(direction.line_through(square, board.n))
                    .or_insert_with(|| {
                        members.push(Vec::new());
                        members.len() - 1
                    })
            });
            lines.push([row, col, falling, rising].map(|line| {
                members[line].push(number);
                line as u32
            }));
        }
        Self {
            squares: board.squares.clone(),
            primary,
            members,
            lines,
        }
    }

    /// How many queens are to be placed.
    pub(super) fn open_rows(&self) -> usize {
        self.primary.len() / 2
    }

    pub(super) fn lines_of(&self, square: usize) -> [usize; 4] {
        self.lines[square].map(|line| line as usize)
    }

    pub(super) fn row_and_column_of(&self, square: usize) -> [usize; 2] {
        let [row, col, ..] = self.lines_of(square);
        [row, col]
    }

    pub(super) fn squares_on(&self, line: usize) -> impl Iterator<Item = usize> {
        self.members[line].iter().map(|&square| square as usize)
    }

    /// Returns the squares that a queen here rules out, including its own.
    pub(super) fn in_line_with(&self, square: usize) -> impl Iterator<Item = usize> {
        self.lines_of(square)
            .into_iter()
            .flat_map(|line| self.squares_on(line))
    }
}
