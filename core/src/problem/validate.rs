//! The validator. Its time is linear in the board size.
//!
//! For N-queens, it shares no code with the encoder or the engines, not even the numbering of
//! diagonals. So a single bug cannot affect both an answer and its validation. For other rules, it
//! counts the pieces in each group.

use itertools::Itertools;

use super::{Direction, Line, Problem, Row, Rule, Square};

/// One way in which a placement breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    #[error("{0} attacks {1} along a {2}")]
    Attack(Square, Square, &'static str),
    #[error("row {0} has no queen")]
    EmptyRow(Row),
    #[error("{0} is a blocked square")]
    Blocked(Square),
    #[error("{0} is a wall")]
    Wall(Square),
    #[error("the pre-placed {1} on {0} is missing")]
    MissingGiven(Square, &'static str),
    #[error("{0} is off the board")]
    OffBoard(Square),
    #[error("{0} is listed twice")]
    Twice(Square),
    #[error("{}", .0.words)]
    GroupViolation(Box<GroupViolation>),
}

/// A group that holds too many pieces, or too few.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupViolation {
    pub rule: String,
    pub group: Vec<Square>,
    /// Under a rule that every square must be covered, the square that is not.
    pub uncovered: Option<Square>,
    /// The group's pieces, if they are too many.
    crowd: Vec<Square>,
    words: String,
}

impl Violation {
    /// Describes the violation as a clause of a sentence about pre-placed pieces.
    pub fn about_preplaced(&self) -> String {
        match self {
            Self::Blocked(square) => {
                format!("the pre-placed piece on {square} is on a blocked square")
            }
            Self::GroupViolation(_) => format!("the pre-placed pieces break a rule: {self}"),
            _ => format!("the pre-placed queen on {self}"),
        }
    }

    /// The squares of the group that breaks a rule.
    pub fn group(&self) -> &[Square] {
        if let Self::GroupViolation(breach) = self {
            &breach.group
        } else {
            &[]
        }
    }

    /// The pieces that cause the violation.
    pub fn queens(&self) -> Vec<Square> {
        match *self {
            Self::Attack(a, b, _) => vec![a, b],
            Self::Blocked(square) | Self::Wall(square) | Self::Twice(square) => vec![square],
            Self::GroupViolation(ref breach) => breach.crowd.clone(),
            Self::EmptyRow(_) | Self::MissingGiven(..) | Self::OffBoard(_) => Vec::new(),
        }
    }
}

/// Returns up to `most` reasons why `queens` is not a solution. The list is empty for a solution.
pub fn violations(problem: &Problem, queens: &[Square], most: usize) -> Vec<Violation> {
    let mut violations = misplaced(problem, queens, most);
    let mut given_is_there = vec![false; problem.queens().len()];
    for queen in queens {
        if let Ok(position) = problem.queens().binary_search(queen) {
            given_is_there[position] = true;
        }
    }
    let rules = problem.rules();
    let missing = given_is_there.iter().positions(|there| !there);
    let missing =
        missing.map(|given| Violation::MissingGiven(problem.queens()[given], rules.piece().name()));
    violations.extend(missing.take(most - violations.len()));

    let room = most - violations.len();
    if problem.is_default() {
        let mut is_filled = vec![false; problem.n()];
        for queen in queens
            .iter()
            .filter(|queen| queen.row.index() < problem.n())
        {
            is_filled[queen.row.index()] = true;
        }
        let empty = is_filled.iter().positions(|filled| !filled);
        violations.extend(
            empty
                .map(|row| Violation::EmptyRow(Row::from_index(row)))
                .take(room),
        );
    } else if queens.iter().all(|&queen| problem.size().contains(queen)) {
        let lower_bounds = rules.list().iter().filter(|rule| rule.at_least > 0);
        let too_few = |rule| breaches(problem, rule, queens, |rule, held| held < rule.at_least);
        violations.extend(lower_bounds.flat_map(too_few).take(room));
    }
    violations
}

/// The rule's groups whose number of pieces `is_wrong`.
fn breaches(
    problem: &Problem,
    rule: &Rule,
    pieces: &[Square],
    is_wrong: fn(&Rule, usize) -> bool,
) -> impl Iterator<Item = Violation> {
    let geometry = problem.geometry();
    let tally = geometry
        .tally(&rule.shape, pieces)
        .into_iter()
        .map(|held| held as usize);
    tally.enumerate().filter_map(move |(number, held)| {
        let group = is_wrong(rule, held).then(|| geometry.squares_of(&rule.shape, number));
        let group = group.filter(|squares| !squares.is_empty())?;
        let (words, crowd) = if held < rule.at_least {
            (geometry.too_few(rule, number, held), Vec::new())
        } else {
            let crowd = pieces
                .iter()
                .copied()
                .filter(|piece| group.binary_search(piece).is_ok())
                .collect_vec();
            (geometry.too_many(rule, number, &crowd), crowd)
        };
        Some(Violation::GroupViolation(Box::new(GroupViolation {
            rule: rule.name.clone(),
            group,
            uncovered: (held == 0 && rule.is_cover()).then(|| geometry.size.square_at(number)),
            crowd,
            words,
        })))
    })
}

/// The groups that hold too many of these pieces.
fn crowded_groups(problem: &Problem, pieces: &[Square]) -> impl Iterator<Item = Violation> {
    let rules = problem.rules().list().iter();
    rules
        .filter(|rule| rule.at_most < pieces.len())
        .flat_map(|rule| breaches(problem, rule, pieces, |rule, held| held > rule.at_most))
}

/// Returns up to `most` violations that adding more queens could not repair.
pub(crate) fn misplaced(problem: &Problem, queens: &[Square], most: usize) -> Vec<Violation> {
    let n = problem.n();
    if let Some(&queen) = queens
        .iter()
        .find(|queen| queen.row.index() >= n || queen.col.index() >= problem.width())
    {
        return vec![Violation::OffBoard(queen)];
    }
    let blocked = queens.iter().filter(|&&queen| is_forbidden(problem, queen));
    let mut violations: Vec<Violation> = blocked
        .map(|&queen| Violation::Blocked(queen))
        .take(most)
        .collect();
    if !problem.is_default() {
        let twice = queens
            .iter()
            .sorted()
            .tuple_windows()
            .filter(|(a, b)| a == b);
        let on_walls = queens
            .iter()
            .filter(|&&piece| problem.geometry().is_wall(piece));
        let more = twice
            .map(|(&piece, _)| Violation::Twice(piece))
            .chain(on_walls.map(|&piece| Violation::Wall(piece)))
            .chain(crowded_groups(problem, queens));
        violations.extend(more.take(most - violations.len()));
    } else if queens.len() > 1 {
        let mut look = |name, line_of: &dyn Fn(usize, usize) -> usize| {
            let lines = queens
                .iter()
                .map(|queen| line_of(queen.row.index(), queen.col.index()));
            let pairs = equal_pairs(lines, 2 * n, most - violations.len());
            violations.extend(
                pairs
                    .into_iter()
                    .map(|(a, b)| Violation::Attack(queens[a], queens[b], name)),
            );
        };
        look("row", &|row, _| row);
        look("column", &|_, col| col);
        look("diagonal", &|row, col| row + col);
        look("diagonal", &|row, col| n + row - col);
    }
    violations
}

/// Looks in the problem's own lists, with diagonals numbered as CSPLib defines them.
fn is_forbidden(problem: &Problem, square: Square) -> bool {
    let ((row, col), parts) = (square.indices(), problem.parts());
    let diagonals = [
        (Direction::Rising, row + col),
        (Direction::Falling, row + problem.width() - 1 - col),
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
    use crate::problem::Solution;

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
        assert_eq!(violations(&problem, &by_rows(&[0, 1, 2, 3]), 100).len(), 6);
        assert_eq!(violations(&problem, &by_rows(&[0, 1, 2, 3]), 4).len(), 4);
    }

    #[test]
    fn givens_blocks_and_edges_are_checked() {
        let board = by_rows(&[1, 3, 0, 2]);
        let plain = Problem::new(4).unwrap();
        let blocked = plain.clone().with_blocks([Square::at(1, 3)]).unwrap();
        let given = plain.clone().with_queens([Square::at(0, 2)]).unwrap();
        assert_eq!(
            Solution::new(&blocked, &board),
            Err(Violation::Blocked(Square::at(1, 3)))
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
                Err(Violation::Blocked(blocked))
            );
        }
        assert_eq!(
            Solution::new(&given, &board),
            Err(Violation::MissingGiven(Square::at(0, 2), "queen"))
        );
        assert_eq!(
            Solution::new(&plain, &by_rows(&[1, 3, 0, 4])),
            Err(Violation::OffBoard(Square::at(3, 4)))
        );
    }
}
