//! Finds lists of variables that may be the squares of a board, in the order in which they would
//! fill it.

use std::collections::HashSet;
use std::iter::{once, once_with};

use itertools::Itertools;

use super::MAX_N;
use super::propagate::Propagator;
use super::translation::Translation;
use crate::formats::Dimacs;
use crate::limit::Limit;
use crate::problem::Problem;
use crate::sat::{Lit, Numbering, Var};

pub(super) struct List {
    pub(super) variables: Vec<Var>,
    pub(super) words: &'static str,
}

pub(super) const FROM_ONE: &str = "ascending from 1";
const WITHOUT_AUXILIARIES: &str = "ascending, without the auxiliary variables";

/// No layout has more variables.
const MAX_LENGTH: usize = MAX_N * (MAX_N + 1);

pub(super) fn first(count: usize) -> List {
    List {
        variables: (0..count).map(Var::from_index).collect(),
        words: FROM_ONE,
    }
}

pub(super) fn named(file: &Dimacs) -> impl Iterator<Item = List> {
    file.remarks.named_variables().map(|variables| List {
        variables,
        words: "named in comments",
    })
}

pub(super) fn used(file: &Dimacs) -> List {
    List {
        variables: ascending(file.clauses.literals().iter()),
        words: "ascending",
    }
}

/// Returns the lists that the clauses suggest, with the cheapest to find first. `sizes` are the
/// acceptable lengths.
pub(super) fn from_clauses<'a>(
    file: &'a Dimacs,
    sizes: Vec<usize>,
    limit: &'a Limit,
) -> impl Iterator<Item = List> + 'a {
    let positive = move |length: Option<usize>| {
        let clauses = positive_clauses(file)
            .filter(move |clause| length.is_none_or(|length| clause.len() == length));
        let mut seen: HashSet<Lit> = HashSet::new();
        let disjoint = clauses.clone().filter(|clause| {
            clause.len() > 1 && !clause.iter().any(|lit| seen.contains(lit)) && {
                seen.extend(*clause);
                true
            }
        });
        [
            List {
                variables: ascending(clauses.flatten()),
                words: WITHOUT_AUXILIARIES,
            },
            List {
                variables: disjoint
                    .flatten()
                    .map(|lit| lit.var())
                    .unique()
                    .take(MAX_LENGTH + 1)
                    .collect(),
                words: "as in the at-least-one clauses",
            },
        ]
    };
    let lengths = once(())
        .flat_map(|()| line_lengths(file))
        .map(Some)
        .chain([None]);
    let busiest = once(()).flat_map(move |()| busiest(file, &sizes, limit));
    let from_corner = once(()).flat_map(move |()| from_corner(file, limit).unwrap_or_default());
    once_with(|| used(file))
        .chain(lengths.flat_map(positive))
        .chain(busiest)
        .chain(from_corner)
}

/// The formula with every variable as an auxiliary variable, numbered without gaps.
fn without_board(file: &Dimacs, limit: &Limit) -> Option<Translation> {
    Translation::new(file, &Numbering::table(1, []), &Problem::plain(1), limit).ok()
}

/// Returns the first n^2 variables, if variable 1 excludes the squares that a queen in the corner
/// of that board attacks. This finds boards whose auxiliary variables exclude as much as their
/// squares do.
fn from_corner(file: &Dimacs, limit: &Limit) -> Option<Vec<List>> {
    let dense = without_board(file, limit)?;
    let corner = dense
        .auxiliaries()
        .find(|&auxiliary| dense.original(auxiliary) == Some(Var::from_index(0).is(true)))?;
    let consequences = Propagator::shallow(&dense, |_| true).consequences(corner);
    let excluded: HashSet<usize> = consequences
        .into_iter()
        .filter_map(|lit| dense.original(lit))
        .filter(|lit| !lit.is_positive())
        .map(|lit| lit.var().index())
        .collect();
    let fits = |&n: &usize| {
        (1..n).all(|step| excluded.contains(&step) && excluded.contains(&(step * n)))
            && !excluded.contains(&(n + 2))
    };
    Some((4..=MAX_N).filter(fits).map(|n| first(n * n)).collect())
}

fn positive_clauses(file: &Dimacs) -> impl Iterator<Item = &[Lit]> + Clone {
    file.clauses
        .iter()
        .filter(|clause| clause.len() <= MAX_N && clause.iter().all(|lit| lit.is_positive()))
}

/// The sizes for which there are enough clauses such as "a queen in this row", the largest first.
pub(super) fn line_lengths(file: &Dimacs) -> Vec<usize> {
    let counts = positive_clauses(file).counts_by(<[Lit]>::len);
    let lengths = counts
        .into_iter()
        .filter(|&(length, count)| length > 1 && 2 * count > length);
    lengths
        .map(|(length, _)| length)
        .sorted()
        .rev()
        .take(3)
        .collect()
}

fn ascending<'a>(literals: impl Iterator<Item = &'a Lit>) -> Vec<Var> {
    literals
        .map(|lit| lit.var())
        .unique()
        .take(MAX_LENGTH + 1)
        .sorted()
        .collect()
}

/// Returns the variables that exclude the most others. A square excludes four lines, and an
/// auxiliary variable at most one. So the list ends where the number of exclusions drops the most.
fn busiest(file: &Dimacs, sizes: &[usize], limit: &Limit) -> Option<List> {
    let dense = without_board(file, limit)?;
    let is_line = |clause: &[Lit]| clause.len() > 2 && clause.iter().all(|lit| lit.is_positive());
    let mut propagator = Propagator::shallow(&dense, |clause| !is_line(clause));
    // Without a limit, long chains of implications, as in circuits, would take quadratic time.
    let mut steps_left = 500 * file.clauses.literals().len();
    let mut ranked = Vec::new();
    for auxiliary in dense.auxiliaries() {
        limit.check().ok()?;
        let consequences = propagator.consequences(auxiliary);
        steps_left = steps_left.checked_sub(consequences.len())?;
        ranked.push((
            consequences.iter().filter(|lit| !lit.is_positive()).count(),
            dense.original(auxiliary)?.var(),
        ));
    }
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    let drop_after = |size: usize| {
        Some((
            ranked.get(size.checked_sub(1)?)?.0 as f64 / (ranked.get(size)?.0 + 1) as f64,
            size,
        ))
    };
    let (_, size) = sizes
        .iter()
        .filter_map(|&size| drop_after(size))
        .filter(|&(drop, _)| drop >= 1.0)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let variables = ranked[..size]
        .iter()
        .map(|&(_, var)| var)
        .sorted()
        .collect();
    Some(List {
        variables,
        words: WITHOUT_AUXILIARIES,
    })
}
