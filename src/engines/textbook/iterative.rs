//! The search of `recursive` as a loop. What the call stack remembered is now `tried`: how many
//! columns each row has been through.

use super::recursive::is_safe;
use super::{Plan, queens_by_row};
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer};

pub(crate) struct Iterative;

impl Observed for Iterative {
    const IS_RECURSIVE: bool = false;
    const TESTS_ATTACKS: bool = true;

    fn about() -> About {
        super::about("iterative", "The same search as a loop, with no recursion.").up_to(Plan::LARGEST_N)
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let (n, plan) = (problem.n(), Plan::by_rows(problem));
        let mut columns = plan.start.clone();
        let mut tried = vec![0; n];
        let mut row = plan.open_from(0).unwrap_or(n);
        loop {
            if row == n {
                observer.solution(queens_by_row(&columns))?;
            } else if let Some(&col) = plan.positions(row).get(tried[row]) {
                tried[row] += 1;
                if observer.test(Square::at(row, col), is_safe(row, col, &columns)) {
                    columns[row] = col;
                    observer.place(Square::at(row, col))?;
                    row = plan.open_from(row + 1).unwrap_or(n);
                }
                continue;
            } else {
                tried[row] = 0;
            }

            // The board is full, or this row has no column left: go back.
            let Some(previous) = plan.open_before(row) else { return Ok(()) };
            row = previous;
            observer.remove(Square::at(row, columns[row]));
        }
    }
}
