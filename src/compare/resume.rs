//! Decides which saved rows a sweep can reuse.

use std::collections::HashSet;

use itertools::Itertools;

use super::comparison::Comparison;
use super::design::{Case, Design};
use super::environment::Environment;
use super::record::Record;
use super::schedule::DEFAULT_LONG_RUNS;
use crate::search::Status;
use crate::words::printable;

/// The rows that need not run again, and their environments if those differ from this one.
#[derive(Default)]
pub(crate) struct Kept {
    pub(crate) rows: Vec<Record>,
    pub(crate) environments: Vec<Environment>,
}

/// Returns the rows to reuse. An error says how the saved sweep differs, if continuing would drop
/// its rows or mix rows that are not comparable.
pub(crate) fn keep(
    saved: Comparison,
    design: &Design,
    cases: &[Case],
    here: &Environment,
) -> Result<Kept, String> {
    if let Some((then, now)) = saved.environment.sweep.as_ref().zip(here.sweep.as_ref()) {
        if then.settings != now.settings {
            return Err(format!(
                "it was run with {}, but this command has {}",
                then.settings, now.settings
            ));
        } else if then.shard != now.shard {
            return Err(format!(
                "it is shard {}, but this command is {}",
                then.shard, now.shard
            ));
        } else if let Some(file) = then.changed_file(now) {
            return Err(format!(
                "the file {} has changed since then, so the saved rows are from a different \
                 program",
                printable(file)
            ));
        }
    }
    let environments = saved
        .environments()
        .filter(|place| !place.is_like(here) || place.jobs() > here.jobs())
        .cloned()
        .collect();
    let planned: HashSet<_> = design
        .races(cases)
        .flat_map(|race| design.blanks(race))
        .map(|row| row.key())
        .collect();
    // A file that could not be read may have been fixed since.
    let rows = saved
        .results
        .into_iter()
        .filter(|row| row.subject.n.is_some())
        .collect_vec();
    let has_our_limit = |row: &Record| {
        row.timeout_seconds
            .is_some_and(|limit| (limit / design.timeout.as_secs_f64() - 1.0).abs() < 1e-9)
    };
    if let Some(row) = rows
        .iter()
        .find(|row| !planned.contains(&row.key()) || !has_our_limit(row))
    {
        if planned.contains(
            &Record {
                shuffled: true,
                ..row.clone()
            }
            .key(),
        ) && !row.shuffled
        {
            return Err(format!(
                "its rows for {} used formulas that were not shuffled, but a seed now shuffles \
                 them",
                row.label
            ));
        }
        return Err(format!(
            "it has a row that this command does not produce: {} on {}",
            row.label, row.subject.problem
        ));
    }
    let is_done = |row: &Record| match row.status {
        Status::Complete => row.samples.len() >= design.runs.unwrap_or(DEFAULT_LONG_RUNS),
        status => status != Status::Interrupted,
    };
    Ok(Kept {
        rows: rows.into_iter().filter(is_done).collect(),
        environments,
    })
}
