//! The global constraint "all different", propagated by bipartite matching.
//!
//! The rows need different columns. They also need different diagonals, different regions, and
//! different groups of any other rule that divides the board and allows at most one piece in a
//! group.
//!
//! If k rows together can reach only k groups, they need all of those groups. Such rows are called
//! a Hall set. No other row can then use a square in these groups. If k rows can reach fewer than k
//! groups, there is no solution. A matching of rows to groups reveals every Hall set. After all of
//! them have been handled, each remaining square belongs to some matching.
//!
//! Sources: Hall, "On Representatives of Subsets", 1935; Régin, "A Filtering Algorithm for
//! Constraints of Difference in CSPs", 1994. Régin finds all Hall sets in one pass, as strongly
//! connected components.

use std::collections::{BTreeMap, BTreeSet};

use super::domains::{Domains, Partition, Value, Variable};
use crate::search::{Observer, Step};

/// Maps each matched group to its variable.
type Matching = BTreeMap<usize, Variable>;

/// Removes the values that belong to no matching, and returns false at a dead end. It repeats until
/// nothing changes, because a removal for one rule can create a Hall set for another.
pub(super) fn all_different(domains: &mut Domains, observer: &mut impl Observer) -> bool {
    let partitions = domains.partitions();
    loop {
        let removed_before = domains.removals();
        for partition in partitions.iter() {
            if !filter(partition, domains, observer) {
                return false;
            }
        }
        if domains.removals() == removed_before {
            return true;
        }
    }
}

fn filter(partition: &Partition, domains: &mut Domains, observer: &mut impl Observer) -> bool {
    let unassigned = Vec::from_iter(domains.unassigned());
    let mut matching = Matching::new();
    for &variable in &unassigned {
        let mut reached = BTreeSet::new();
        if !augment(variable, &mut matching, &mut reached, partition, domains) {
            let rows = reached
                .iter()
                .map(|group| matching[group])
                .chain([variable]);
            observer.show(|| hall_set(rows.collect(), &reached, &[], partition, domains));
            return false;
        }
    }
    for &variable in &unassigned {
        // Try to match this variable to a second group. If that fails, the groups that the attempt
        // reached belong to a Hall set.
        let mut reached = BTreeSet::new();
        if augment(
            variable,
            &mut matching.clone(),
            &mut reached,
            partition,
            domains,
        ) {
            continue;
        }
        let rows = BTreeSet::from_iter(reached.iter().map(|group| matching[group]));
        let mut excluded = Vec::new();
        for &other in unassigned.iter().filter(|other| !rows.contains(other)) {
            let is_used_up = |&value: &Value| reached.contains(&partition.group_of[value]);
            excluded.extend(domains.values(other).filter(is_used_up));
        }
        if !excluded.is_empty() {
            observer.show(|| hall_set(rows, &reached, &excluded, partition, domains));
        }
        for value in excluded {
            domains.remove(value);
        }
    }
    true
}

/// Looks for an augmenting path: gives the variable a free group, or a group whose variable can
/// move to another group.
fn augment(
    variable: Variable,
    matching: &mut Matching,
    reached: &mut BTreeSet<usize>,
    partition: &Partition,
    domains: &Domains,
) -> bool {
    for value in domains.values(variable) {
        let group = partition.group_of[value];
        if !reached.insert(group) {
            continue;
        }
        let is_available = match matching.get(&group) {
            None => true,
            Some(&owner) => augment(owner, matching, reached, partition, domains),
        };
        if is_available {
            matching.insert(group, variable);
            return true;
        }
    }
    false
}

/// Describes a Hall set as a step of a trace.
fn hall_set(
    variables: BTreeSet<Variable>,
    groups: &BTreeSet<usize>,
    excluded: &[Value],
    partition: &Partition,
    domains: &Domains,
) -> Step {
    Step::HallSet {
        rows: variables.into_iter().map(|v| domains.row(v)).collect(),
        groups: groups
            .iter()
            .map(|&group| domains.name_of(partition, group))
            .collect(),
        squares: domains.squares(excluded),
    }
}
