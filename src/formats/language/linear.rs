//! The 0/1 linear model that LP and OPB share: a variable for each square, and a sum for each line.

use itertools::Itertools;

use super::Statement;
use crate::problem::{Direction, Line, OpenBoard, Square};

/// The sum of some squares is equal to the bound, or at most that.
pub(super) struct Constraint {
    pub(super) name: String,
    pub(super) squares: Vec<Square>,
    pub(super) is_equality: bool,
    pub(super) bound: usize,
}

/// The squares that have a variable, ascending. A line with no open square keeps a closed one, since
/// neither language has an empty sum.
pub(crate) fn numbered_squares(statement: &Statement<'_>) -> Vec<Square> {
    let (problem, n) = (statement.problem, statement.problem.n());
    if !statement.is_compact {
        return Square::all(n).collect();
    }
    let board = OpenBoard::new(problem);
    let stand_ins = board
        .needy_lines()
        .into_iter()
        .filter(|&line| board.squares_on(line).next().is_none())
        .filter_map(|line| line.squares(n).next());
    stand_ins
        .chain(board.squares.iter().copied())
        .chain(problem.queens().iter().copied())
        .sorted()
        .dedup()
        .collect()
}

/// The constraints, in groups with a title each.
pub(super) fn groups<'a>(
    statement: &'a Statement<'a>,
    squares: &'a [Square],
) -> Vec<(&'static str, Box<dyn Iterator<Item = Constraint> + 'a>)> {
    let (problem, n) = (statement.problem, statement.problem.n());
    let lines = move |direction: Direction, name: &'static str| {
        let lines = std::iter::once(()).flat_map(move |()| {
            squares
                .iter()
                .copied()
                .into_group_map_by(|&square| direction.line_through(square, n))
                .into_iter()
                .sorted()
        });
        let constraint = move |(line, squares): (Line, Vec<Square>)| Constraint {
            name: format!("{name}_{}", line.index + 1),
            squares,
            is_equality: !direction.is_diagonal(),
            bound: 1,
        };
        lines
            .map(constraint)
            .filter(|constraint| constraint.is_equality || constraint.squares.len() > 1)
    };
    let fixed = |name: &'static str, bound| {
        move |&square: &Square| Constraint {
            name: format!("{name}_{}_{}", square.row, square.col),
            squares: vec![square],
            is_equality: true,
            bound,
        }
    };
    let known = (1..)
        .zip(statement.known)
        .map(move |(number, solution)| Constraint {
            name: format!("not_{number}"),
            squares: solution.queens().collect(),
            is_equality: false,
            bound: n - 1,
        });
    vec![
        (
            "Exactly one queen in each row and column.",
            Box::new(lines(Direction::Row, "row").chain(lines(Direction::Column, "column"))),
        ),
        (
            "At most one queen on each diagonal.",
            Box::new(
                lines(Direction::Falling, "falling").chain(lines(Direction::Rising, "rising")),
            ),
        ),
        (
            "Given queens.",
            Box::new(problem.queens().iter().map(fixed("given", 1))),
        ),
        (
            "Blocked squares.",
            Box::new(
                squares
                    .iter()
                    .filter(|&&square| problem.is_blocked(square))
                    .map(fixed("blocked", 0)),
            ),
        ),
        ("Solutions that are known already.", Box::new(known)),
    ]
}
