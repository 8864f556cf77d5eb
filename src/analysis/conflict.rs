//! Finds the rules, and the groups, that are enough to make a problem unsolvable.
//!
//! Both searches remove one item after the other, and leave it out if the problem stays unsolvable.

use std::time::Duration;

use itertools::Itertools;

use crate::engines::{Answer, find_one};
use crate::problem::{Problem, Rule, Square};
use crate::search::{Limit, Options};
use crate::words::enumerated;

/// With more groups that need a piece, the search for a few of them would take too long.
const MAX_CANDIDATES: usize = 300;
/// A sentence that names more groups is no help.
const MAX_NAMED: usize = 6;

/// A few groups that cannot all get the pieces that they need.
#[derive(Clone, Debug)]
pub(crate) struct Conflict {
    pub(crate) groups: Vec<Vec<Square>>,
    /// A clause that names the groups, and the rules that keep them from getting their pieces.
    pub(crate) words: String,
}

/// Returns the problem without the rules that it does not need to be unsolvable, as far as a brief
/// search can tell.
pub(super) fn fewest_rules(problem: &Problem, options: &Options, limit: &Limit) -> Problem {
    let limit = limit.within(Duration::from_secs(5));
    let mut rest = problem.with_total(None);
    let names = problem
        .rules()
        .list()
        .iter()
        .map(|rule| &rule.name)
        .filter(|name| !name.is_empty());
    for name in names.dedup() {
        let fewer = rest.without_rule(name);
        if find_one(&fewer, options, &limit.first_half()) == Answer::No {
            rest = fewer;
        }
    }
    rest
}

/// Looks for a conflict in a problem that has no solution. It gives up after a second.
pub(super) fn find(problem: &Problem, options: &Options, limit: &Limit) -> Option<Conflict> {
    let limit = limit.within(Duration::from_secs(1));
    let problem = problem.with_total(None);
    let geometry = problem.geometry();
    let needy = || {
        problem
            .rules()
            .list()
            .iter()
            .filter(|rule| rule.at_least > 0)
    };
    if needy()
        .map(|rule| geometry.numbers(&rule.shape))
        .sum::<usize>()
        > MAX_CANDIDATES
    {
        return None;
    }
    let groups = needy().flat_map(|rule| {
        geometry
            .whole_groups(rule)
            .map(move |group| (rule, group.number))
    });
    let mut kept: Vec<(&Rule, usize)> = groups.collect();
    let mut needed = 0;
    while needed < kept.len() {
        let fewer = [&kept[..needed], &kept[needed + 1..]].concat();
        match find_one(&problem.needing_only(&fewer), options, &limit.first_half()) {
            Answer::No => kept = fewer,
            _ if needed == MAX_NAMED => return None,
            _ => needed += 1,
        }
    }
    let core = fewest_rules(&problem.needing_only(&kept), options, &limit);
    let upper_bounds = core
        .rules()
        .list()
        .iter()
        .filter(|rule| rule.at_most < Rule::UNBOUNDED);
    let causes = enumerated(
        upper_bounds
            .map(|rule| rule.prohibition(problem.rules().piece()))
            .unique(),
    );
    let because = if causes.is_empty() { "" } else { ", because " };
    (!kept.is_empty()).then(|| Conflict {
        groups: kept
            .iter()
            .map(|(rule, group)| geometry.squares_of(&rule.shape, *group))
            .collect(),
        words: format!("{}{because}{causes}", geometry.cannot_all_be_served(&kept)),
    })
}
