//! Shows several saved comparisons as one.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::comparison::Comparison;
use super::environment::Stamp;
use super::record::Record;

/// Joins comparisons. Shards of one sweep become one run. Other comparisons also become one run if
/// they are from similar machines and have no row in common. Otherwise each row records the name of
/// its run.
pub(crate) fn join(mut named: Vec<(String, Comparison)>) -> Option<Comparison> {
    if named.len() == 1 {
        let (_, mut only) = named.pop()?;
        only.results.sort_by_key(|row| row.position);
        return Some(only);
    }
    let mut runs: Vec<(String, Comparison)> = Vec::new();
    // `seen` counts how many runs already have each shard. `places` holds the position of each run
    // of a sweep.
    let mut seen = HashMap::new();
    let mut places = HashMap::new();
    for (name, part) in named {
        let stamp = stamps(&part)
            .next()
            .filter(|stamp| stamp.shard.of > 1)
            .cloned();
        let place = stamp.map_or(runs.len(), |Stamp { id, shard, .. }| {
            let own = stamps(&part).map(|stamp| stamp.shard.index).unique();
            let repeat = own
                .map(|index| {
                    *seen
                        .entry((id.clone(), shard.of, index))
                        .and_modify(|runs| *runs += 1)
                        .or_insert(0)
                })
                .max();
            *places.entry((id, shard.of, repeat)).or_insert(runs.len())
        });
        match runs.get_mut(place) {
            Some((_, run)) => absorb(run, part),
            None => runs.push((name, part)),
        }
    }
    runs.iter_mut()
        .for_each(|(_, run)| run.results.sort_by_key(|row| row.position));

    let has_repeats = !runs
        .iter()
        .flat_map(|(_, run)| run.results.iter().map(Record::key).collect::<HashSet<_>>())
        .all_unique();
    let are_alike = runs
        .iter()
        .tuple_windows()
        .all(|((_, a), (_, b))| a.environment.is_like(&b.environment));
    if has_repeats || !are_alike {
        for (name, run) in &mut runs {
            let places = std::iter::once(&mut run.environment)
                .chain(&mut run.other_environments)
                .map(|place| &mut place.source);
            places
                .chain(run.results.iter_mut().map(|row| &mut row.source))
                .for_each(|source| _ = source.get_or_insert_with(|| name.clone()));
        }
    }
    let mut runs = runs.into_iter().map(|(_, run)| run);
    let mut whole = runs.next()?;
    runs.for_each(|run| absorb(&mut whole, run));
    whole.conclude();
    Some(whole)
}

fn stamps(comparison: &Comparison) -> impl Iterator<Item = &Stamp> {
    comparison
        .environments()
        .filter_map(|place| place.sweep.as_ref())
}

fn absorb(whole: &mut Comparison, part: Comparison) {
    whole
        .other_environments
        .extend(std::iter::once(part.environment).chain(part.other_environments));
    whole.results.extend(part.results);
    whole.finished &= part.finished;
}
