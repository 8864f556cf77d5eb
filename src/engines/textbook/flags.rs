//! Backtracking, column by column, with a flag for each row and diagonal, so that an attack test is
//! three look-ups. Along a rising diagonal `row + col` is constant; along a falling one, `row - col`.
//! Source: Wirth, "Program Development by Stepwise Refinement", 1971.

use super::Plan;
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

pub(crate) struct Flags;

impl Observed for Flags {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        super::about("flags", "Column by column, with a flag for each row and diagonal.")
            .up_to(Plan::LARGEST_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let (n, plan) = (problem.n(), Plan::by_columns(problem));
        let mut state = State {
            n,
            rows: plan.start.clone(),
            row_taken: vec![false; n],
            rising_taken: vec![false; 2 * n],
            falling_taken: vec![false; 2 * n],
        };
        state.fill_from(0, &plan, observer)
    }
}

struct State {
    n: usize,
    /// `rows[col]` is where that column's queen stands.
    rows: Vec<usize>,
    row_taken: Vec<bool>,
    rising_taken: Vec<bool>,
    falling_taken: Vec<bool>,
}

impl State {
    fn fill_from(&mut self, col: usize, plan: &Plan, observer: &mut impl Observer) -> Flow {
        observer.call();
        let Some(col) = plan.open_from(col) else {
            return observer.solution(self.rows.iter().enumerate().map(|(col, &row)| Square::at(row, col)));
        };
        for &row in plan.positions(col) {
            let square = Square::at(row, col);
            if observer.test(square, self.is_safe(row, col)) {
                self.rows[col] = row;
                self.set_flags(row, col, true);
                observer.place(square)?;
                self.fill_from(col + 1, plan, observer)?;
                self.set_flags(row, col, false);
                observer.remove(square);
            }
        }
        Ok(())
    }

    fn is_safe(&self, row: usize, col: usize) -> bool {
        !self.row_taken[row] && !self.rising_taken[row + col] && !self.falling_taken[self.n + row - col]
    }

    fn set_flags(&mut self, row: usize, col: usize, taken: bool) {
        self.row_taken[row] = taken;
        self.rising_taken[row + col] = taken;
        self.falling_taken[self.n + row - col] = taken;
    }
}
