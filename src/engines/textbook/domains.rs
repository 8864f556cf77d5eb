//! The constraint view of the board: each row is a variable, and its domain is the squares that it
//! may still take.

use crate::problem::{Line, OpenBoard, Problem, Square};

/// The variables are the rows without a given queen, numbered from the top.
pub(super) struct Domains {
    rows: Vec<usize>,
    /// Each is ascending.
    domains: Vec<Vec<Square>>,
}

/// Values that were taken out of domains, each with its variable.
pub(super) type Removals = Vec<(usize, Square)>;

impl Domains {
    pub(super) fn new(problem: &Problem) -> Self {
        let board = OpenBoard::new(problem);
        Self {
            domains: board
                .rows
                .iter()
                .map(|&row| board.row(row).to_vec())
                .collect(),
            rows: board.rows,
        }
    }

    pub(super) fn variables(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn of(&self, row: usize) -> &[Square] {
        &self.domains[row]
    }

    pub(super) fn line(&self, row: usize) -> Line {
        Line::row(self.rows[row])
    }

    /// Takes the values that `is_ruled_out` out of a row's domain, and notes them in `removals`.
    pub(super) fn prune(
        &mut self,
        row: usize,
        is_ruled_out: impl Fn(Square) -> bool,
        removals: &mut Removals,
    ) {
        self.domains[row].retain(|&square| {
            if is_ruled_out(square) {
                removals.push((row, square));
            }
            !is_ruled_out(square)
        });
    }

    pub(super) fn restore(&mut self, removals: Removals) {
        for (row, square) in removals {
            let domain = &mut self.domains[row];
            domain.insert(domain.partition_point(|&other| other < square), square);
        }
    }

    /// Once each domain is down to one value, the queens.
    pub(super) fn assignment(&self) -> impl Iterator<Item = Square> {
        debug_assert!(self.domains.iter().all(|domain| domain.len() == 1));
        self.domains.iter().flatten().copied()
    }
}
