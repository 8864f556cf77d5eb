//! The results of a sweep, and their cross-check.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::environment::Environment;
use super::journal;
use super::record::{Record, agree};
use crate::formats::json::{MOST_BYTES, SCHEMA, parse_json};
use crate::formats::text::{InputError, Source};

/// The results of a [`Sweep`](super::Sweep). It serializes as the JSON of `compare`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    schema: u64,
    pub(crate) environment: Environment,
    /// Where several comparisons are shown together: the environments of the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_environments: Vec<Environment>,
    pub(crate) results: Vec<Record>,
    pub(crate) agree: bool,
    /// False while the sweep is under way, and if it was cut short.
    #[serde(default = "yes")]
    pub(crate) finished: bool,
}

fn yes() -> bool {
    true
}

impl Comparison {
    pub(crate) fn new(environment: Environment, results: Vec<Record>, finished: bool) -> Self {
        let mut comparison = Self {
            schema: SCHEMA,
            environment,
            other_environments: Vec::new(),
            results,
            agree: true,
            finished,
        };
        comparison.cross_check();
        comparison
    }

    /// Reads what was saved as JSON, by this release or an earlier one.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let mut text = source.whole(MOST_BYTES)?.0;
        journal::mend(&mut text);
        let mut comparison: Self = parse_json(&text, source.name(), "what `compare --format json` wrote")?;
        comparison.cross_check();
        Ok(comparison)
    }

    /// Shows several comparisons as one. Each row remembers the name of its own.
    pub(crate) fn join(named: Vec<(String, Comparison)>) -> Option<Self> {
        let is_alone = named.len() == 1;
        let mut parts = named.into_iter().map(|(name, mut part)| {
            if !is_alone {
                part.environment.source.get_or_insert_with(|| name.clone());
                part.results
                    .iter_mut()
                    .for_each(|record| _ = record.source.get_or_insert_with(|| name.clone()));
            }
            part
        });
        let mut whole = parts.next()?;
        for part in parts {
            whole.other_environments.extend(std::iter::once(part.environment).chain(part.other_environments));
            whole.results.extend(part.results);
            whole.finished &= part.finished;
        }
        whole.cross_check();
        Some(whole)
    }

    /// A row for each problem and contender.
    pub fn results(&self) -> &[Record] {
        &self.results
    }

    /// False if the sweep was cut short.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub(crate) fn environments(&self) -> impl Iterator<Item = &Environment> {
        std::iter::once(&self.environment).chain(&self.other_environments)
    }

    /// The rows of each problem and goal, in the order in which the problems first come.
    pub(crate) fn by_problem(&self) -> Vec<Vec<&Record>> {
        grouped(&self.results, |record| {
            (record.subject.problem.clone(), record.subject.problem_fingerprint.clone(), record.goal.name())
        })
    }

    /// The rows of each engine, encoding and source.
    pub(crate) fn by_contender(&self) -> Vec<Vec<&Record>> {
        grouped(self.results.iter().filter(|record| record.subject.n.is_some()), Record::contender)
    }

    /// The rows of each problem on which answers differ.
    pub(crate) fn disputes(&self) -> Vec<Vec<&Record>> {
        self.by_problem().into_iter().filter(|rows| !agree(rows)).collect()
    }

    fn cross_check(&mut self) {
        self.agree = self.disputes().is_empty();
    }

    /// Whether answers differ from each other or from a published count, or a board was invalid.
    pub fn has_wrong_answer(&self) -> bool {
        !self.agree || self.results.iter().any(|record| record.wrong_answer)
    }
}

fn grouped<'a, K: std::hash::Hash + Eq>(
    records: impl IntoIterator<Item = &'a Record>,
    key: impl Fn(&Record) -> K,
) -> Vec<Vec<&'a Record>> {
    let groups = records.into_iter().enumerate().into_group_map_by(|(_, record)| key(record));
    let in_order = groups.into_values().sorted_by_key(|group| group[0].0);
    in_order.map(|group| group.into_iter().map(|(_, record)| record).collect()).collect()
}
