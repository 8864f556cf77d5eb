//! Forward checking: each queen strikes out the squares that it attacks, and the search backs up as
//! soon as any later row has none left, instead of finding that out when it gets there.
//! Source: Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint Satisfaction
//! Problems", 1980.

use crate::engines::incidence::Incidence;
use crate::engines::tuned::first_fail::candidates::Candidates;
use crate::problem::{OpenBoard, Problem};
use crate::search::{About, Flow, Observed, Observer, Step};

pub(crate) struct ForwardChecking;

impl Observed for ForwardChecking {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        super::about("forward-checking", "Row by row; backs up as soon as any later row has no square left.")
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let lines = Incidence::new(&OpenBoard::new(problem));
        fill_from(0, &lines, &mut Candidates::new(&lines), observer)
    }
}

/// `row` counts the open rows only.
fn fill_from(
    row: usize,
    lines: &Incidence,
    candidates: &mut Candidates<'_>,
    observer: &mut impl Observer,
) -> Flow {
    observer.call();
    if row == lines.open_rows() {
        return observer.solution(candidates.queens().map(|queen| lines.squares[queen]));
    }
    if let Some(empty) = (row..lines.open_rows()).find(|&later| candidates.left_on(later) == 0) {
        observer.show(|| Step::DeadEnd(lines.needy[empty]));
        return Ok(());
    }
    observer.show(|| Step::Next(lines.needy[row], candidates.left_on(row)));
    for square in lines.squares_on(row) {
        if candidates.is_possible(square) {
            candidates.place(square);
            observer.place(lines.squares[square])?;
            observer.show(|| Step::Strike(candidates.just_struck()));
            fill_from(row + 1, lines, candidates, observer)?;
            candidates.take_back();
            observer.remove(lines.squares[square]);
        }
    }
    Ok(())
}
