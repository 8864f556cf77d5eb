//! Inference: what follows for the other variables from the latest assignment.

use std::collections::VecDeque;

use super::all_different::all_different;
use super::domains::{Domains, Value, Variable};
use crate::search::{Inference, Observer, Step};

/// Removes values that cannot be part of a solution. Returns false at a dead end.
pub(super) fn infer(
    inference: Inference,
    domains: &mut Domains,
    observer: &mut impl Observer,
) -> bool {
    let may_go_on = match inference {
        Inference::None => {
            remove_attacked(domains, observer);
            true
        }
        Inference::Forward => forward_check(domains, observer),
        Inference::Arc => ac3(domains, observer),
        Inference::AllDifferent => {
            forward_check(domains, observer) && all_different(domains, observer)
        }
    };
    may_go_on && domains.can_meet_lower_bounds(observer)
}

/// Removes the values that the latest queen attacks, so that all remaining values are consistent
/// with the assignment.
fn remove_attacked(domains: &mut Domains, observer: &mut impl Observer) {
    if let Some(queen) = domains.latest() {
        domains.remove_attacked_by(queen);
        observer.show(|| Step::Strike(domains.removed_since_latest()));
    }
}

/// Forward checking: reports a dead end as soon as any domain is empty, without waiting for that
/// variable's turn. Source: Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint
/// Satisfaction Problems", 1980.
fn forward_check(domains: &mut Domains, observer: &mut impl Observer) -> bool {
    remove_attacked(domains, observer);
    for variable in domains.unassigned() {
        if domains.size(variable) == 0 {
            observer.show(|| Step::DeadEnd(domains.line(variable)));
            return false;
        }
    }
    true
}

/// AC-3. An arc (x, y) is consistent if each value of x has a support: a value of y that does not
/// conflict with it. Every arc that is not in the queue is consistent. Sources: Mackworth,
/// "Consistency in Networks of Relations", 1977; Sabin and Freuder, "Contradicting Conventional
/// Wisdom in Constraint Satisfaction", 1994.
fn ac3(domains: &mut Domains, observer: &mut impl Observer) -> bool {
    let mut queue = VecDeque::new();
    match domains.latest() {
        Some(queen) => queue.extend(arcs_to(domains.variable_of(queen), domains)),
        None => queue.extend(domains.unassigned().flat_map(|y| arcs_to(y, domains))),
    }
    while let Some((x, y)) = queue.pop_front() {
        if revise(x, y, domains, observer) {
            if domains.size(x) == 0 {
                observer.show(|| Step::DeadEnd(domains.line(x)));
                return false;
            }
            queue.extend(arcs_to(x, domains).filter(|&(neighbour, _)| neighbour != y));
        }
    }
    true
}

/// Removes the values of x that have no support in y. Returns true if it removed any.
fn revise(x: Variable, y: Variable, domains: &mut Domains, observer: &mut impl Observer) -> bool {
    let lacks_support = |&value: &Value| {
        domains
            .values(y)
            .all(|other| domains.conflict(value, other))
    };
    let unsupported = Vec::from_iter(domains.values(x).filter(lacks_support));
    if unsupported.is_empty() {
        return false;
    }
    observer.show(|| Step::Revise {
        line: domains.line(x),
        against: domains.line(y),
        squares: domains.squares(&unsupported),
    });
    for value in unsupported {
        domains.remove(value);
    }
    true
}

fn arcs_to(y: Variable, domains: &Domains) -> impl Iterator<Item = (Variable, Variable)> {
    domains
        .unassigned()
        .filter(move |&x| x != y)
        .map(move |x| (x, y))
}
