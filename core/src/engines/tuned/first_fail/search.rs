//! The first-fail search. It is generic over the way in which the remaining squares are stored.

use super::lines::Lines;
use crate::problem::Square;
use crate::search::{Observer, Step, Stop};

/// The squares that remain while queens are placed and removed. Lines and squares are numbered as
/// in [`Lines`].
pub(super) trait Remaining {
    /// The squares of a line that are yet to be tried.
    type Untried;

    /// Among the rows and columns that need a queen, returns the first with the fewest squares, and
    /// its number of squares. Returns `None` if such a line has no square. At least one line must
    /// still need a queen.
    fn tightest(&self) -> Option<(usize, usize)>;
    fn squares_on(&mut self, line: usize) -> Self::Untried;
    fn next_square(&self, untried: &mut Self::Untried) -> Option<usize>;
    fn place(&mut self, square: usize);
    fn take_back(&mut self);
    fn is_possible(&self, square: usize) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchResult {
    /// The search finished after this many backtracks.
    Finished(u64),
    /// The budget ran out before any solution was reported, so a new search will not repeat a
    /// solution.
    OutOfBudget,
}

/// Where a search starts.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub(super) lines: &'a Lines,
    /// Queens that stand already, on squares of `lines`.
    pub(super) standing: &'a [Square],
    /// Queens that were fixed before `lines` was made.
    pub(super) fixed: &'a [Square],
    /// How many backtracks the search may make before its first solution.
    pub(super) budget: u64,
    /// Decides whether the queens that the search has placed in the remaining rows count as a
    /// solution.
    pub(super) admits: &'a (dyn Fn(&mut dyn Iterator<Item = Square>) -> bool + Sync),
}

impl<'a> Start<'a> {
    /// The start of a search of the whole board.
    pub(super) fn new(lines: &'a Lines, fixed: &'a [Square]) -> Self {
        Self {
            lines,
            standing: &[],
            fixed,
            budget: u64::MAX,
            admits: &|_| true,
        }
    }
}

/// Runs the search. It is a loop with its own stack, because only inlined code is compiled for the
/// vector back end.
#[inline(always)]
pub(super) fn search<R: Remaining>(
    remaining: &mut R,
    start: Start<'_>,
    observer: &mut impl Observer,
) -> Result<SearchResult, Stop> {
    let Start {
        lines,
        standing,
        fixed,
        mut budget,
        admits,
    } = start;
    let to_place = lines.open_rows() - standing.len();
    let mut backtracks = 0;
    let mut stack: Vec<(usize, R::Untried)> = Vec::with_capacity(to_place);
    loop {
        let mut untried = None;
        if stack.len() == to_place {
            let placed = || stack.iter().map(|&(square, _)| lines.squares[square]);
            if admits(&mut placed()) {
                budget = u64::MAX;
                observer.solution(placed().chain(standing.iter().chain(fixed).copied()))?;
            }
        } else if let Some((line, size)) = remaining.tightest() {
            observer.show(|| Step::Choose(lines.primary[line], size));
            untried = Some(remaining.squares_on(line));
        } else {
            observer.show(|| dead_end(remaining, lines, &stack));
        }

        // Take the next square of this line, or else back up to a line that has one.
        let (square, rest) = loop {
            if let Some(mut rest) = untried
                && let Some(square) = remaining.next_square(&mut rest)
            {
                break (square, rest);
            }
            let Some((square, rest)) = stack.pop() else {
                return Ok(SearchResult::Finished(backtracks));
            };
            remaining.take_back();
            observer.remove(lines.squares[square]);
            untried = Some(rest);
            backtracks += 1;
            if backtracks == budget {
                stack
                    .iter()
                    .rev()
                    .for_each(|&(square, _)| observer.remove(lines.squares[square]));
                return Ok(SearchResult::OutOfBudget);
            }
        };
        observer.place(lines.squares[square])?;
        observer.show(|| struck_by(square, remaining, lines));
        remaining.place(square);
        stack.push((square, rest));
    }
}

fn struck_by(queen: usize, remaining: &impl Remaining, lines: &Lines) -> Step {
    let struck = lines
        .in_line_with(queen)
        .filter(|&square| square != queen && remaining.is_possible(square));
    Step::Strike(struck.map(|square| lines.squares[square]).collect())
}

fn dead_end<T>(remaining: &impl Remaining, lines: &Lines, stack: &[(usize, T)]) -> Step {
    let is_alive = |square: usize| {
        remaining.is_possible(square) || stack.iter().any(|(queen, _)| *queen == square)
    };
    let empty = (0..lines.primary.len()).find(|&line| !lines.squares_on(line).any(is_alive));
    Step::DeadEnd(lines.primary[empty.unwrap_or_default()])
}
