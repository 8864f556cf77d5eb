//! The common ways to give the squares of a board their variables.

use itertools::Itertools;

use super::clues::Scheme;
use super::row_code::RowCode;
use crate::problem::{BoardSize, OpenBoard, Problem, Square};
use crate::sat::{Lit, Numbering, Var};

/// The sets of squares that people give variables to, each with a phrase that describes it. In a
/// puzzle, some people leave out the squares that the puzzle has already decided.
pub(super) fn square_sets(problem: &Problem) -> Vec<(Vec<Square>, &'static str)> {
    let open = OpenBoard::new(problem).squares;
    let is_open = |square: Square| open.binary_search(&square).is_ok();
    let squares_where = |keep: &dyn Fn(Square) -> bool| {
        problem
            .size()
            .squares()
            .filter(|&square| keep(square))
            .collect_vec()
    };
    let sets = [
        (squares_where(&|_| true), ""),
        (squares_where(&is_open), ", open squares only"),
        (
            squares_where(&|square| is_open(square) || problem.is_given(square)),
            ", open and given squares only",
        ),
        (
            squares_where(&|square| !problem.is_blocked(square)),
            ", without blocked squares",
        ),
        (
            squares_where(&|square| !problem.is_blocked(square) && !problem.is_given(square)),
            ", empty squares only",
        ),
    ];
    sets.into_iter()
        .unique_by(|(squares, _)| squares.clone())
        .collect()
}

/// The numbering that gives each of the squares one of the variables, in order.
pub(super) fn direct(
    problem: &Problem,
    squares: &[Square],
    variables: impl IntoIterator<Item = Var>,
) -> Numbering {
    let entries = squares
        .iter()
        .zip(variables)
        .map(|(&square, variable)| (square, vec![variable.is(true)]));
    with_preplaced(problem, entries)
}

/// Makes a numbering from these entries. A pre-placed queen that has no entry is on every board.
pub(crate) fn with_preplaced(
    problem: &Problem,
    entries: impl Iterator<Item = (Square, Vec<Lit>)>,
) -> Numbering {
    let always_there = problem.queens().iter().map(|&queen| (queen, Vec::new()));
    Numbering::table(problem.size(), entries.chain(always_there))
}

/// The most common numbering of a scheme, starting at variable 1, and its description.
pub(crate) fn plainest(scheme: Scheme, size: BoardSize) -> (Numbering, String) {
    if let Some(code) = first_code_of(scheme) {
        let row_by_row = |row, place| Var::from_index(row * code.width(size.cols) + place);
        (code.numbering(size, row_by_row), code.words())
    } else if scheme == Scheme::Digits {
        let entry = |square: Square| {
            (
                square,
                vec![Var::from_index(as_digits(square, size.cols) - 1).is(true)],
            )
        };
        (
            Numbering::table(size, size.squares().map(entry)),
            scheme.name().to_owned(),
        )
    } else {
        (
            Numbering::row_major(size),
            Scheme::RowMajor.name().to_owned(),
        )
    }
}

/// Numberings that differ from row-major only on a rectangle, or on a board with walls.
pub(super) fn of_irregular_board(problem: &Problem) -> Vec<(Numbering, String)> {
    let size = problem.size();
    let in_order = |squares: &[Square], words: &str| {
        (
            direct(problem, squares, (0..).map(Var::from_index)),
            words.to_owned(),
        )
    };
    let mut numberings = Vec::new();
    if !size.is_square() {
        let by_columns = size
            .squares()
            .sorted_by_key(|square| square.col)
            .collect_vec();
        numberings.push(in_order(&by_columns, "column by column"));
    }
    if !problem.walls().is_empty() {
        let floor = size
            .squares()
            .filter(|&square| !problem.geometry().is_wall(square))
            .collect_vec();
        numberings.push(in_order(&floor, "row by row, without the walls"));
    }
    numberings
}

/// The number of the last variable of [`plainest`], on a square board.
pub(crate) fn last_variable(scheme: Scheme, n: usize) -> usize {
    match first_code_of(scheme) {
        Some(code) => n * code.width(n),
        None if scheme == Scheme::Digits => as_digits(Square::at(n - 1, n - 1), n),
        None => n * n,
    }
}

fn first_code_of(scheme: Scheme) -> Option<RowCode> {
    RowCode::all().find(|code| code.scheme() == scheme)
}

/// Writes the row and the column side by side: (2,3) is 23, or from n = 10 on 203.
fn as_digits(square: Square, n: usize) -> usize {
    let digits_of_column = n.ilog10() + 1;
    let (row, col) = square.indices();
    (row + 1) * 10_usize.pow(digits_of_column) + col + 1
}
