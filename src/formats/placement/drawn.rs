//! Placements as drawn boards, one or many.

use itertools::Itertools;

use super::{Each, other_size, written};
use crate::formats::grid::{self, Drawing};
use crate::formats::text::{Flaw, Text};
use crate::formats::tokens;
use crate::limit::Limit;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Square};

pub(super) fn is_drawn(text: &Text, n: usize) -> bool {
    // A sheet with a 1 for each queen, or an empty board, has no row that only a drawing could have.
    let is_whole_board = || {
        (2..=text.0.len().isqrt()).contains(&n)
            && text.lines().take(4 * n + 20).count() < 4 * n + 20
            && Drawing::read(text, Some(n)).is_ok_and(|drawing| {
                !drawing.is_blank() && drawing.width() == Some(n) && drawing.boards().is_ok()
            })
    };
    text.lines()
        .any(|(_, line)| grid::has_row_with_a_queen(line, n))
        || is_whole_board()
}

pub(super) fn read(text: &Text, problem: &Problem, each: Each<'_>) -> Result<(), Flaw> {
    let (n, drawing) = (problem.n(), Drawing::read(text, Some(problem.n()))?);
    let mut boards = Vec::new();
    for board in drawing.boards()? {
        if board.n != n {
            return Err(Flaw::at(
                board.line,
                format!("the drawn board has size {}, and the problem {n}", board.n),
            ));
        }
        boards.push((board.line, board.into_placement(problem)?));
    }
    // Programs often print a list beside each drawing. It has to say the same, from whichever side.
    let group = Symmetries::of(&Problem::plain(n));
    for (line, title) in drawing.titles(text) {
        if let Some(size) = tokens::other_size(title, n) {
            return Err(other_size(line, size, n));
        }
        let next = boards.partition_point(|&(start, _)| start < line);
        let beside = &boards[next.saturating_sub(1)..boards.len().min(next + 1)];
        let mut differs = false;
        let mut compare = |_, queens: Vec<Square>| {
            differs |= queens.len() == n && n > 2 && {
                let is_on_board = queens.iter().all(|queen| queen.is_on_board(n));
                !is_on_board
                    || !group
                        .class_of(&queens)
                        .iter()
                        .any(|image| beside.iter().map(|(_, drawn)| drawn).contains(image))
            };
        };
        if written::read(title, problem, true, &Limit::default(), &mut compare).is_ok() && differs {
            return Err(Flaw::at(
                line,
                "this placement is not the one that is drawn beside it; correct one, or leave one out",
            ));
        }
    }
    boards
        .into_iter()
        .for_each(|(line, queens)| each(line, queens));
    Ok(())
}
