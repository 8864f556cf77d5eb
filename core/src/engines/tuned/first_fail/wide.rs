//! First-fail for boards that are too wide for bit masks. It keeps a counter for each line, and
//! uses restarts.
//!
//! Such boards usually have many solutions, but one bad choice near the top can make the search
//! take practically forever. A few short runs in different random orders nearly always find a
//! solution sooner.

use fastrand::Rng;

use super::candidates::Candidates;
use super::lines::Lines;
use super::search::{Remaining, SearchResult, Start, search};
use crate::problem::Square;
use crate::search::{Flow, Run, observe};

const RESTARTS: u64 = 100;

pub(super) fn search_with_restarts(lines: &Lines, fixed: &[Square], run: &Run<'_>) -> Flow {
    let mut rng = run.options().rng();
    for attempt in 1..=RESTARTS + 1 {
        let budget = if attempt <= RESTARTS {
            200 * attempt
        } else {
            u64::MAX
        };
        let mut state = State {
            lines,
            candidates: Candidates::new(lines),
            placed: 0,
            rng: &mut rng,
        };
        let start = Start {
            budget,
            ..Start::new(lines, fixed)
        };
        if observe!(run, |observer| search(&mut state, start, observer))?
            != SearchResult::OutOfBudget
        {
            break;
        }
    }
    Ok(())
}

struct State<'a> {
    lines: &'a Lines,
    candidates: Candidates<'a>,
    placed: usize,
    rng: &'a mut Rng,
}

impl Remaining for State<'_> {
    type Untried = Vec<usize>;

    fn tightest(&self) -> Option<(usize, usize)> {
        let mut empty = 0;
        let mut tightest = (0, usize::MAX);
        for line in 0..self.lines.primary.len() {
            let left = self.candidates.left_on(line);
            empty += usize::from(left == 0);
            if left != 0 && left < tightest.1 {
                tightest = (line, left);
            }
        }
        // Each queen empties its own row and column.
        (empty == 2 * self.placed).then_some(tightest)
    }

    fn squares_on(&mut self, line: usize) -> Vec<usize> {
        let mut squares: Vec<usize> = self
            .lines
            .squares_on(line)
            .filter(|&square| self.is_possible(square))
            .collect();
        self.rng.shuffle(&mut squares);
        squares
    }

    fn next_square(&self, untried: &mut Vec<usize>) -> Option<usize> {
        untried.pop()
    }

    fn place(&mut self, square: usize) {
        self.placed += 1;
        self.candidates.place(square);
    }

    fn take_back(&mut self) {
        self.placed -= 1;
        self.candidates.take_back();
    }

    fn is_possible(&self, square: usize) -> bool {
        self.candidates.is_possible(square)
    }
}
