//! The global constraint "all different", by matching. The rows need different columns; likewise
//! different diagonals, regions, or any other groups that split the board and hold one piece at most.
//!
//! If k rows can reach only k groups between them, they use those up: a Hall set. No other row can then
//! have a square there. A matching of rows to groups shows every such set, and once all are dealt with,
//! each square that is left belongs to some matching. With fewer than k groups there is no solution.
//! Sources: Hall, "On Representatives of Subsets", 1935; Régin, "A Filtering Algorithm for Constraints
//! of Difference in CSPs", 1994, who finds all these sets in one pass, as strongly connected components.

use std::collections::{BTreeMap, BTreeSet};

use super::domains::{Domains, Partition, Value, Variable};
use crate::search::{Observer, Step};

/// For each group that is matched, its variable.
type Matching = BTreeMap<usize, Variable>;

/// False at a dead end. What one partition removes may give another a new Hall set.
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
        // Try to find this variable a second group. If that fails, all that it reaches is used up.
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

/// Gives the variable a free group, or one whose owner can move on to another: an augmenting path.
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

/// As a trace shows it.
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
