//! Forward checking: each queen takes the squares that it attacks out of the domains of the later
//! rows, and the search backs up as soon as one is empty, instead of finding that out when it gets there.
//! Source: Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint Satisfaction
//! Problems", 1980.

use super::domains::{Domains, Removals};
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Step};

fn backtrack(row: usize, domains: &mut Domains, observer: &mut impl Observer) -> Flow {
    observer.call();
    if row == domains.variables() {
        return observer.solution(domains.assignment());
    }
    if let Some(empty) = (row..domains.variables()).find(|&later| domains.of(later).is_empty()) {
        observer.show(|| Step::DeadEnd(domains.line(empty)));
        return Ok(());
    }
    observer.show(|| Step::Next(domains.line(row), domains.of(row).len()));
    for position in 0..domains.of(row).len() {
        let queen = domains.of(row)[position];
        observer.place(queen)?;
        let removals = forward_check(queen, row, domains);
        observer.show(|| Step::Strike(removals.iter().map(|&(_, square)| square).collect()));
        backtrack(row + 1, domains, observer)?;
        domains.restore(removals);
        observer.remove(queen);
    }
    Ok(())
}

/// Leaves the queen's row no other value, and the later rows none that it attacks.
fn forward_check(queen: Square, row: usize, domains: &mut Domains) -> Removals {
    let mut removals = Removals::with_capacity(4 * domains.variables());
    for later in row..domains.variables() {
        domains.prune(later, |square| queen.attacks(square), &mut removals);
    }
    debug_assert_eq!(domains.of(row), [queen]);
    removals
}

pub(crate) struct ForwardChecking;

impl Observed for ForwardChecking {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        About::backtracking(
            "forward-checking",
            "Row by row; backs up as soon as any later row has no square left.",
        )
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        backtrack(0, &mut Domains::new(problem), observer)
    }
}
