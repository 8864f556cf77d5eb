//! Maintaining arc consistency (MAC). A square has support in another row if some square that is left
//! there is safe from it. At the start and after each placement, AC-3 strikes squares without support
//! until there are none.
//! Sources: Mackworth, "Consistency in Networks of Relations", 1977; Sabin and Freuder, "Contradicting
//! Conventional Wisdom in Constraint Satisfaction", 1994.

use std::collections::VecDeque;

use super::domains::{Domains, Removals};
use crate::problem::{Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Step};

fn backtrack(row: usize, domains: &mut Domains, observer: &mut impl Observer) -> Flow {
    observer.call();
    if row == domains.variables() {
        return observer.solution(domains.assignment());
    }
    observer.show(|| Step::Next(domains.line(row), domains.of(row).len()));
    for queen in domains.of(row).to_vec() {
        observer.place(queen)?;
        let mut removals = Removals::new();
        domains.prune(row, |square| square != queen, &mut removals);
        if ac3(
            arcs_to(row, domains).collect(),
            domains,
            &mut removals,
            observer,
        ) {
            backtrack(row + 1, domains, observer)?;
        }
        domains.restore(removals);
        observer.remove(queen);
    }
    Ok(())
}

/// False if a domain is left empty. Every arc that is not in the queue is consistent.
fn ac3(
    mut queue: VecDeque<(usize, usize)>,
    domains: &mut Domains,
    removals: &mut Removals,
    observer: &mut impl Observer,
) -> bool {
    while let Some((row, other)) = queue.pop_front() {
        let squares = unsupported(domains.of(row), domains.of(other));
        if !squares.is_empty() {
            domains.prune(row, |square| squares.contains(&square), removals);
            observer.show(|| Step::Revise {
                line: domains.line(row),
                against: domains.line(other),
                squares,
            });
            if domains.of(row).is_empty() {
                observer.show(|| Step::DeadEnd(domains.line(row)));
                return false;
            }
            queue.extend(arcs_to(row, domains).filter(|&(neighbour, _)| neighbour != other));
        }
    }
    true
}

fn unsupported(domain: &[Square], other: &[Square]) -> Vec<Square> {
    domain
        .iter()
        .copied()
        .filter(|square| other.iter().all(|&support| square.attacks(support)))
        .collect()
}

fn arcs_to(row: usize, domains: &Domains) -> impl Iterator<Item = (usize, usize)> + use<> {
    (0..domains.variables())
        .filter(move |&other| other != row)
        .map(move |other| (other, row))
}

pub(crate) struct Mac;

impl Observed for Mac {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        // The queue of arcs grows with the cube of the rows.
        About {
            most_open_rows: Some(100),
            ..About::backtracking(
                "mac",
                "Row by row; keeps every two rows arc consistent, by AC-3.",
            )
        }
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let mut domains = Domains::new(problem);
        let all_arcs = (0..domains.variables())
            .flat_map(|row| arcs_to(row, &domains))
            .collect();
        match ac3(all_arcs, &mut domains, &mut Removals::new(), observer) {
            true => backtrack(0, &mut domains, observer),
            false => Ok(()),
        }
    }
}
