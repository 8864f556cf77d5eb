//! The squares that are still possible, with a trail to take changes back: what look-ahead needs.

use crate::engines::incidence::Incidence;
use crate::problem::Square;

pub(in crate::engines) struct Candidates<'a> {
    lines: &'a Incidence,
    possible: Vec<bool>,
    /// For each row and column, how many of its squares are possible.
    left: Vec<usize>,
    /// The squares that were struck out, oldest first.
    trail: Vec<u32>,
    /// For each queen: its square, and the length of the trail before it.
    queens: Vec<(usize, usize)>,
}

impl<'a> Candidates<'a> {
    pub(in crate::engines) fn new(lines: &'a Incidence) -> Self {
        let left = lines.members[..lines.needy.len()].iter().map(Vec::len).collect();
        Self { lines, possible: vec![true; lines.squares.len()], left, trail: Vec::new(), queens: Vec::new() }
    }

    pub(in crate::engines) fn left_on(&self, line: usize) -> usize {
        self.left[line]
    }

    pub(in crate::engines) fn is_possible(&self, square: usize) -> bool {
        self.possible[square]
    }

    /// Puts a queen down, and strikes out its own square and every one that it attacks.
    pub(in crate::engines) fn place(&mut self, queen: usize) {
        self.queens.push((queen, self.trail.len()));
        for square in self.lines.in_line_with(queen) {
            if std::mem::take(&mut self.possible[square]) {
                self.trail.push(square as u32);
                for line in self.lines.row_and_column_of(square) {
                    self.left[line] -= 1;
                }
            }
        }
    }

    /// Takes the last queen off, and brings back what it struck out.
    pub(in crate::engines) fn take_back(&mut self) {
        let Some((_, mark)) = self.queens.pop() else { return };
        for square in self.trail.drain(mark..).map(|square| square as usize) {
            self.possible[square] = true;
            for line in self.lines.row_and_column_of(square) {
                self.left[line] += 1;
            }
        }
    }

    pub(in crate::engines) fn queens(&self) -> impl Iterator<Item = usize> {
        self.queens.iter().map(|&(queen, _)| queen)
    }

    /// The other squares that the last queen struck out.
    pub(in crate::engines) fn just_struck(&self) -> Vec<Square> {
        let Some(&(queen, mark)) = self.queens.last() else { return Vec::new() };
        let struck =
            self.trail[mark..].iter().map(|&square| square as usize).filter(|&square| square != queen);
        struck.map(|square| self.lines.squares[square]).collect()
    }
}
