//! The usual ways in which a list of variables fills a board.

use itertools::{Itertools, iproduct};

use super::clues::Scheme;
use crate::problem::{OpenBoard, Problem, Square};
use crate::sat::{Lit, Numbering, Var};

/// The sets of squares to which people give a variable each: all, or for a puzzle the free ones.
pub(super) fn square_sets(problem: &Problem) -> Vec<(Vec<Square>, &'static str)> {
    let (all, open) = (
        Square::all(problem.n()).collect_vec(),
        OpenBoard::new(problem).squares,
    );
    let those = |keep: &dyn Fn(Square) -> bool| {
        all.iter()
            .copied()
            .filter(|&square| keep(square))
            .collect_vec()
    };
    let sets = [
        (those(&|_| true), ""),
        (open.clone(), ", open squares only"),
        (
            those(&|square| open.binary_search(&square).is_ok() || problem.is_given(square)),
            ", open and given squares only",
        ),
        (
            those(&|square| !problem.is_blocked(square)),
            ", without blocked squares",
        ),
        (
            those(&|square| !problem.is_blocked(square) && !problem.is_given(square)),
            ", empty squares only",
        ),
    ];
    sets.into_iter()
        .unique_by(|(squares, _)| squares.clone())
        .collect()
}

/// One variable for each of the squares.
pub(super) fn direct(
    problem: &Problem,
    squares: &[Square],
    variables: impl IntoIterator<Item = Var>,
) -> Numbering {
    with_givens(
        problem,
        squares
            .iter()
            .zip(variables)
            .map(|(&square, var)| (square, vec![var.is(true)])),
    )
}

/// A given queen that has no variable stands on no condition.
pub(crate) fn with_givens(
    problem: &Problem,
    entries: impl Iterator<Item = (Square, Vec<Lit>)>,
) -> Numbering {
    Numbering::table(
        problem.n(),
        entries.chain(problem.queens().iter().map(|&queen| (queen, Vec::new()))),
    )
}

fn digits(n: usize) -> Numbering {
    let base = 10_usize.pow(n.ilog10() + 1);
    let variable = |(row, col)| Var::from_index((row + 1) * base + col).is(true);
    Numbering::table(
        n,
        Square::all(n).map(|square| (square, vec![variable(square.indices())])),
    )
}

/// A way to say a row's column with several variables.
#[derive(Clone, Copy)]
pub(super) enum Code {
    /// Variable k says "past column k", or with `!sense` "up to it". People add one that is always
    /// true before the first, or one that is always false after the last.
    Ladder {
        sense: bool,
        before: bool,
        after: bool,
    },
    Bits {
        high_first: bool,
        from_one: bool,
    },
}

impl Code {
    /// The plainest of each scheme comes first.
    pub(super) fn all() -> impl Iterator<Item = Code> + Clone {
        let ladders =
            iproduct!([false, true], [false, true], [true, false]).map(|(before, after, sense)| {
                Self::Ladder {
                    sense,
                    before,
                    after,
                }
            });
        ladders.chain(
            iproduct!([false, true], [false, true]).map(|(from_one, high_first)| Self::Bits {
                high_first,
                from_one,
            }),
        )
    }

    pub(super) fn scheme(self) -> Scheme {
        if matches!(self, Self::Ladder { .. }) {
            Scheme::Order
        } else {
            Scheme::Log
        }
    }

    /// The number of variables for each row.
    pub(super) fn width(self, n: usize) -> usize {
        match self {
            Self::Ladder { before, after, .. } => n - 1 + usize::from(before) + usize::from(after),
            Self::Bits { from_one, .. } => {
                (n + usize::from(from_one)).next_power_of_two().ilog2() as usize
            }
        }
    }

    pub(super) fn words(self) -> String {
        match self {
            Self::Ladder { sense, .. } => {
                format!(
                    "order: each row's column is {} k",
                    if sense { "past" } else { "at most" }
                )
            }
            Self::Bits {
                high_first,
                from_one,
            } => {
                format!(
                    "log: each row's column from {}, {} bit first",
                    u8::from(from_one),
                    if high_first { "high" } else { "low" }
                )
            }
        }
    }

    /// `variable` gives each row's variables by their place.
    pub(super) fn numbering(self, n: usize, variable: impl Fn(usize, usize) -> Var) -> Numbering {
        let width = self.width(n);
        let literals = |(row, col): (usize, usize)| match self {
            Self::Ladder { sense, before, .. } => {
                let past = |k: usize| variable(row, k + usize::from(before)).is(sense);
                col.checked_sub(1)
                    .map(past)
                    .into_iter()
                    .chain((col + 1 < n).then(|| !past(col)))
                    .collect()
            }
            Self::Bits {
                high_first,
                from_one,
            } => {
                let place = |bit: usize| if high_first { width - 1 - bit } else { bit };
                (0..width)
                    .map(|bit| {
                        variable(row, place(bit)).is((col + usize::from(from_one)) >> bit & 1 == 1)
                    })
                    .collect()
            }
        };
        Numbering::table(
            n,
            Square::all(n).map(|square| (square, literals(square.indices()))),
        )
    }
}

/// The plainest numbering of a scheme, from variable 1 on.
pub(crate) fn plainest(scheme: Scheme, n: usize) -> (Numbering, String) {
    match Code::all().find(|code| code.scheme() == scheme) {
        Some(code) => (
            code.numbering(n, |row, place| Var::from_index(row * code.width(n) + place)),
            code.words(),
        ),
        None if scheme == Scheme::Digits => (digits(n), scheme.name().to_owned()),
        None => (Numbering::row_major(n), Scheme::RowMajor.name().to_owned()),
    }
}

/// The last variable of [`plainest`].
pub(crate) fn last_variable(scheme: Scheme, n: usize) -> usize {
    match Code::all().find(|code| code.scheme() == scheme) {
        Some(code) => n * code.width(n),
        None if scheme == Scheme::Digits => n * 10_usize.pow(n.ilog10() + 1) + n,
        None => n * n,
    }
}
