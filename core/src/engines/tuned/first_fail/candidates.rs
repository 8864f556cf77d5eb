//! The squares that are still possible, with a trail for undoing changes.

use super::lines::Lines;

pub(super) struct Candidates<'a> {
    lines: &'a Lines,
    possible: Vec<bool>,
    /// For each row and column, how many of its squares are possible.
    left: Vec<usize>,
    /// The squares that were ruled out, oldest first.
    trail: Vec<u32>,
    /// For each queen, the length of the trail before it.
    marks: Vec<usize>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(lines: &'a Lines) -> Self {
        let left = lines.members[..lines.primary.len()]
            .iter()
            .map(Vec::len)
            .collect();
        Self {
            lines,
            possible: vec![true; lines.squares.len()],
            left,
            trail: Vec::new(),
            marks: Vec::new(),
        }
    }

    pub(super) fn left_on(&self, line: usize) -> usize {
        self.left[line]
    }

    pub(super) fn is_possible(&self, square: usize) -> bool {
        self.possible[square]
    }

    /// Places a queen, and rules out its own square and every square that it attacks.
    pub(super) fn place(&mut self, queen: usize) {
        self.marks.push(self.trail.len());
        for square in self.lines.in_line_with(queen) {
            if std::mem::take(&mut self.possible[square]) {
                self.trail.push(square as u32);
                for line in self.lines.row_and_column_of(square) {
                    self.left[line] -= 1;
                }
            }
        }
    }

    /// Removes the last queen, and restores the squares that it ruled out.
    pub(super) fn take_back(&mut self) {
        let Some(mark) = self.marks.pop() else { return };
        for square in self.trail.drain(mark..).map(|square| square as usize) {
            self.possible[square] = true;
            for line in self.lines.row_and_column_of(square) {
                self.left[line] += 1;
            }
        }
    }
}
