//! The validator. It shares no code with the encoder or the engines, not even the numbering of
//! diagonals, so that one mistake cannot hide in both. Its time is linear in the board size.

use serde::Serialize;

use super::{Col, Direction, Line, Problem, Row, Square};

/// A placement that has passed the validator. There is no other way to make one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Solution(Vec<Col>);

/// One way in which a placement breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0} attacks {1} along a {2}")]
    Attack(Square, Square, &'static str),
    #[error("row {0} has no queen")]
    EmptyRow(Row),
    #[error("{0} is a blocked square")]
    Blocked(Square),
    #[error("the given queen on {0} is missing")]
    MissingGiven(Square),
    #[error("{0} is off the board")]
    OffBoard(Square),
}

impl Fault {
    /// The fault, said of given queens.
    pub(crate) fn as_given(self) -> String {
        match self {
            Self::Blocked(square) => {
                format!("the given queen on {square} stands on a blocked square")
            }
            _ => format!("the given queen on {self}"),
        }
    }

    /// The queens to blame.
    pub(crate) fn queens(self) -> Vec<Square> {
        match self {
            Self::Attack(a, b, _) => vec![a, b],
            Self::Blocked(square) => vec![square],
            Self::EmptyRow(_) | Self::MissingGiven(_) | Self::OffBoard(_) => Vec::new(),
        }
    }
}

impl Solution {
    pub(crate) fn new(problem: &Problem, queens: &[Square]) -> Result<Self, Fault> {
        if let Some(fault) = faults(problem, queens, 1).pop() {
            return Err(fault);
        }
        let mut columns = vec![Col::from_index(0); problem.n()];
        for queen in queens {
            columns[queen.row.index()] = queen.col;
        }
        Ok(Self(columns))
    }

    /// The queen's column in each row, top to bottom.
    pub fn columns(&self) -> &[Col] {
        &self.0
    }

    /// The queens, top to bottom.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        self.0.iter().enumerate().map(|(row, &col)| Square {
            row: Row::from_index(row),
            col,
        })
    }
}

impl std::fmt::Display for Solution {
    /// The columns, counted from 1, with a space between them.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        itertools::Itertools::format(self.0.iter(), " ").fmt(f)
    }
}

/// Up to `most` reasons why `queens` is not a solution; none if it is one.
pub(crate) fn faults(problem: &Problem, queens: &[Square], most: usize) -> Vec<Fault> {
    let mut faults = misplaced(problem, queens, most);
    let mut row_is_filled = vec![false; problem.n()];
    let mut given_is_there = vec![false; problem.queens().len()];
    for queen in queens {
        if let Some(filled) = row_is_filled.get_mut(queen.row.index()) {
            *filled = true;
        }
        if let Ok(position) = problem.queens().binary_search(queen) {
            given_is_there[position] = true;
        }
    }
    let missing = problem
        .queens()
        .iter()
        .zip(given_is_there)
        .filter(|(_, there)| !there);
    let missing = missing.map(|(&given, _)| Fault::MissingGiven(given));
    let empty = (0..problem.n()).filter(|&row| !row_is_filled[row]);
    let empty = empty.map(|row| Fault::EmptyRow(Row::from_index(row)));
    let room = most - faults.len();
    faults.extend(missing.chain(empty).take(room));
    faults
}

/// Up to `most` faults that more queens could not mend.
pub(crate) fn misplaced(problem: &Problem, queens: &[Square], most: usize) -> Vec<Fault> {
    let n = problem.n();
    if let Some(&queen) = queens
        .iter()
        .find(|queen| queen.row.index() >= n || queen.col.index() >= n)
    {
        return vec![Fault::OffBoard(queen)];
    }
    let blocked = queens.iter().filter(|&&queen| is_forbidden(problem, queen));
    let mut faults: Vec<Fault> = blocked
        .map(|&queen| Fault::Blocked(queen))
        .take(most)
        .collect();
    if queens.len() > 1 {
        let mut look = |name, line_of: &dyn Fn(usize, usize) -> usize| {
            let lines = queens
                .iter()
                .map(|queen| line_of(queen.row.index(), queen.col.index()));
            let pairs = equal_pairs(lines, 2 * n, most - faults.len());
            faults.extend(
                pairs
                    .into_iter()
                    .map(|(a, b)| Fault::Attack(queens[a], queens[b], name)),
            );
        };
        look("row", &|row, _| row);
        look("column", &|_, col| col);
        look("diagonal", &|row, col| row + col);
        look("diagonal", &|row, col| n + row - col);
    }
    faults
}

/// Looks in the problem's own lists, with diagonals numbered as CSPLib defines them.
fn is_forbidden(problem: &Problem, square: Square) -> bool {
    let ((row, col), parts) = (square.indices(), problem.parts());
    let diagonals = [
        (Direction::Rising, row + col),
        (Direction::Falling, row + parts.n - 1 - col),
    ];
    parts.blocks.binary_search(&square).is_ok()
        || diagonals.into_iter().any(|(direction, index)| {
            parts
                .excluded
                .binary_search(&Line { direction, index })
                .is_ok()
        })
}

/// Up to `most` pairs of positions that hold equal values. Every value is below `bound`.
fn equal_pairs(
    values: impl Iterator<Item = usize> + Clone,
    bound: usize,
    most: usize,
) -> Vec<(usize, usize)> {
    let mut seen = vec![false; bound];
    let mut pairs = Vec::new();
    for (position, value) in values.clone().enumerate() {
        if std::mem::replace(&mut seen[value], true) {
            // Each of these rescans yields a pair, so there are at most `most` of them.
            let earlier = values
                .clone()
                .take(position)
                .enumerate()
                .filter(|&(_, other)| other == value);
            pairs.extend(
                earlier
                    .map(|(first, _)| (first, position))
                    .take(most - pairs.len()),
            );
            if pairs.len() == most {
                break;
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_rows(columns: &[usize]) -> Vec<Square> {
        columns
            .iter()
            .enumerate()
            .map(|(row, &col)| Square::at(row, col))
            .collect()
    }

    #[test]
    fn of_all_boards_of_size_four_exactly_two_pass() {
        let problem = Problem::new(4).unwrap();
        let passing = (0..1u32 << 16).filter(|bits| {
            let queens: Vec<_> = (0..16)
                .filter(|i| bits >> i & 1 == 1)
                .map(|i| Square::at(i / 4, i % 4))
                .collect();
            Solution::new(&problem, &queens).is_ok()
        });
        assert_eq!(passing.count(), 2);
    }

    #[test]
    fn every_pair_on_a_line_is_named() {
        let problem = Problem::new(4).unwrap();
        assert_eq!(faults(&problem, &by_rows(&[0, 1, 2, 3]), 100).len(), 6);
        assert_eq!(faults(&problem, &by_rows(&[0, 1, 2, 3]), 4).len(), 4);
    }

    #[test]
    fn givens_blocks_and_edges_are_checked() {
        let board = by_rows(&[1, 3, 0, 2]);
        let plain = Problem::new(4).unwrap();
        let blocked = plain.clone().with_blocks([Square::at(1, 3)]).unwrap();
        let given = plain.clone().with_queens([Square::at(0, 2)]).unwrap();
        assert_eq!(
            Solution::new(&blocked, &board),
            Err(Fault::Blocked(Square::at(1, 3)))
        );
        for (direction, index, blocked) in [
            (Direction::Rising, 1, Square::at(0, 1)),
            (Direction::Falling, 5, Square::at(2, 0)),
        ] {
            assert_eq!(
                Solution::new(
                    &plain.clone().with_excluded([Line { direction, index }]),
                    &board
                ),
                Err(Fault::Blocked(blocked))
            );
        }
        assert_eq!(
            Solution::new(&given, &board),
            Err(Fault::MissingGiven(Square::at(0, 2)))
        );
        assert_eq!(
            Solution::new(&plain, &by_rows(&[1, 3, 0, 4])),
            Err(Fault::OffBoard(Square::at(3, 4)))
        );
    }
}
