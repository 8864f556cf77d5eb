//! Forward checking with minimum remaining values (MRV): always go on with the row that has the fewest
//! squares left, the topmost of equals. If the search is to fail, it had better fail soon.
//! Source: Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint Satisfaction
//! Problems", 1980, who call it the fail-first principle.

use super::domains::{Domains, Removals};
use crate::problem::Problem;
use crate::search::{About, Flow, Observed, Observer, Step};

fn backtrack(unassigned: &[usize], domains: &mut Domains, observer: &mut impl Observer) -> Flow {
    observer.call();
    let Some(&row) = unassigned.iter().min_by_key(|&&row| domains.of(row).len()) else {
        return observer.solution(domains.assignment());
    };
    observer.show(|| match domains.of(row).len() {
        0 => Step::DeadEnd(domains.line(row)),
        left => Step::ChooseRow(domains.line(row), left),
    });
    let others: Vec<usize> = unassigned
        .iter()
        .copied()
        .filter(|&other| other != row)
        .collect();
    for queen in domains.of(row).to_vec() {
        observer.place(queen)?;
        let mut removals = Removals::new();
        for &other in unassigned {
            domains.prune(other, |square| queen.attacks(square), &mut removals);
        }
        observer.show(|| Step::Strike(removals.iter().map(|&(_, square)| square).collect()));
        backtrack(&others, domains, observer)?;
        domains.restore(removals);
        observer.remove(queen);
    }
    Ok(())
}

pub(crate) struct Mrv;

impl Observed for Mrv {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        About::backtracking(
            "mrv",
            "Forward checking on the row with the fewest squares left.",
        )
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let mut domains = Domains::new(problem);
        backtrack(
            &Vec::from_iter(0..domains.variables()),
            &mut domains,
            observer,
        )
    }
}
