//! Builds one solution for any plain board without searching. The queens form two staircases of
//! knight's moves.
//!
//! The queens take the even columns in order, and then the odd columns. If n divided by 6 leaves 2
//! or 3, the two staircases meet on a diagonal, so a few columns are swapped to avoid that. Source:
//! Bell and Stevens, "A Survey of Known Results and Research Areas for n-Queens", 2009, which
//! traces such patterns back to Pauls, 1874.

use crate::problem::{Problem, Square};
use crate::search::{About, Engine, Family, Goal, Options, Run, Stop};

pub(super) struct Construction;

/// The memory for each row that the solution and its validation need.
const BYTES_PER_ROW: u64 = 16;

impl Engine for Construction {
    fn about(&self) -> About {
        let about = About::new(
            "construction",
            "Builds one solution from a formula, without searching.",
        );
        About {
            goals: &[Goal::First],
            family: Family::Tuned,
            ..about.plain_boards_only()
        }
    }

    fn declines(&self, problem: &Problem, _: Goal, _: &Options) -> Option<String> {
        matches!(problem.n(), 2 | 3).then(|| "has no formula for n = 2 or 3".to_owned())
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        run.needs_memory(BYTES_PER_ROW * problem.n() as u64)?;
        // Columns count from 1 here, as in the literature.
        let n = problem.n();
        let every_other = |first: usize| (first..=n).step_by(2);
        let columns: Box<dyn Iterator<Item = usize>> = match n % 6 {
            2 => Box::new(
                every_other(2)
                    .chain([3, 1])
                    .chain(every_other(7))
                    .chain([5]),
            ),
            3 => Box::new(
                every_other(4)
                    .chain([2])
                    .chain(every_other(5))
                    .chain([1, 3]),
            ),
            _ => Box::new(every_other(2).chain(every_other(1))),
        };
        run.found(
            columns
                .enumerate()
                .map(|(row, number)| Square::at(row, number - 1)),
        )
    }
}
