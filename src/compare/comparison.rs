//! The results of a sweep, and their cross-check.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::environment::{Environment, missing_shards};
use super::record::{Agreement, Record};
use super::standing::Standing;
use super::{journal, labels};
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
    /// These three follow from the rest, and so are never read.
    #[serde(skip_deserializing)]
    pub(crate) summary: Vec<Standing>,
    #[serde(skip_deserializing)]
    pub(crate) virtual_best: Option<Standing>,
    #[serde(skip_deserializing)]
    pub(crate) missing_shards: Vec<String>,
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
            summary: Vec::new(),
            virtual_best: None,
            missing_shards: Vec::new(),
        };
        comparison.conclude();
        comparison
    }

    /// Reads what was saved as JSON, by this release or an earlier one.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let mut text = source.whole(MOST_BYTES)?.0;
        journal::mend(&mut text);
        let mut comparison: Self =
            parse_json(&text, source.name(), "what `compare --format json` wrote")?;
        comparison.conclude();
        Ok(comparison)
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
        grouped(&self.results, Record::problem_key)
    }

    /// The rows of each problem, goal and seed: those that race each other.
    pub(crate) fn by_race(&self) -> Vec<Vec<&Record>> {
        grouped(self.results.iter(), |record| {
            (record.problem_key(), record.seed)
        })
    }

    /// The rows of each engine, encoding and source.
    pub(crate) fn by_contender(&self) -> Vec<Vec<&Record>> {
        grouped(
            self.results
                .iter()
                .filter(|record| record.subject.n.is_some()),
            Record::contender,
        )
    }

    /// The rows of each problem on which answers differ.
    pub(crate) fn disputes(&self) -> Vec<Vec<&Record>> {
        let agree = |rows: &[&Record]| {
            let mut agreement = Agreement::default();
            rows.iter().all(|row| agreement.holds_with(row))
        };
        self.by_problem()
            .into_iter()
            .filter(|rows| !agree(rows))
            .collect()
    }

    /// Works out all that follows from the rows.
    pub(super) fn conclude(&mut self) {
        labels::assign(&mut self.results);
        self.summary = self
            .by_contender()
            .iter()
            .map(|rows| Standing::of(&rows[0].label, rows))
            .collect();
        let rules = self
            .results
            .iter()
            .filter(|row| row.subject.n.is_some())
            .map(|row| &row.subject.rules_fingerprint);
        self.virtual_best = (self.summary.len() > 1 && { rules }.all_equal())
            .then(|| Standing::of_best(&self.by_race()));
        self.missing_shards = missing_shards(self.environments());
        self.agree = self.disputes().is_empty();
    }

    /// Whether answers differ from each other or from a published count, or a board was invalid.
    pub fn has_wrong_answer(&self) -> bool {
        !self.agree || self.results.iter().any(|record| record.wrong_answer)
    }
}

pub(crate) fn grouped<'a, K: std::hash::Hash + Eq>(
    records: impl IntoIterator<Item = &'a Record>,
    key: impl Fn(&Record) -> K,
) -> Vec<Vec<&'a Record>> {
    let groups = records
        .into_iter()
        .enumerate()
        .into_group_map_by(|(_, record)| key(record));
    let in_order = groups.into_values().sorted_by_key(|group| group[0].0);
    in_order
        .map(|group| group.into_iter().map(|(_, record)| record).collect())
        .collect()
}
