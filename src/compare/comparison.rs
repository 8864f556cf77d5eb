//! The results of a comparison, and their cross-check.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::environment::{Environment, missing_shards};
use super::measure::Measure;
use super::record::{Agreement, Record, grouped};
use super::standing::{Ranking, Standing};
use super::transition::{Level, Transition};
use super::{journal, labels};
use crate::formats::json::{MAX_BYTES, SCHEMA, parse_json};
use crate::formats::text::{InputError, Source};

/// The results of a [`Sweep`](super::Sweep). It serializes as the JSON of `compare`.
#[derive(Clone, Debug, Deserialize)]
pub struct Comparison {
    pub(crate) environment: Environment,
    /// If several comparisons are shown together, the environments of the others.
    #[serde(default)]
    pub(crate) other_environments: Vec<Environment>,
    pub(crate) results: Vec<Record>,
    pub(crate) agree: bool,
    /// False while the sweep is under way, and if it was cut short.
    #[serde(default = "yes")]
    pub(crate) finished: bool,
}

/// The JSON includes fields that are derived from the rows. Those fields are ignored when a file is
/// read.
impl Serialize for Comparison {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            schema: u64,
            environment: &'a Environment,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            other_environments: &'a [Environment],
            results: &'a [Record],
            agree: bool,
            finished: bool,
            summary: Vec<Standing<'a>>,
            virtual_best: Option<Standing<'a>>,
            missing_shards: Vec<String>,
            transition: Vec<Level<'a>>,
        }
        let rankings = Ranking::all(&self.results);
        let only_ranking = rankings.iter().exactly_one().ok();
        let best = only_ranking.and_then(|ranking| ranking.virtual_best(Measure::Time));
        let fields = Fields {
            schema: SCHEMA,
            environment: &self.environment,
            other_environments: &self.other_environments,
            results: &self.results,
            agree: self.agree,
            finished: self.finished,
            summary: rankings
                .iter()
                .flat_map(Ranking::entries)
                .map(|entry| entry.standing())
                .collect(),
            virtual_best: best.map(|entry| entry.standing()),
            missing_shards: self.missing_shards(),
            transition: Transition::of(&self.results).map_or(Vec::new(), |all| all.levels),
        };
        fields.serialize(serializer)
    }
}

fn yes() -> bool {
    true
}

impl Comparison {
    pub(crate) fn new(environment: Environment, results: Vec<Record>, finished: bool) -> Self {
        let mut comparison = Self {
            environment,
            other_environments: Vec::new(),
            results,
            agree: true,
            finished,
        };
        comparison.conclude();
        comparison
    }

    /// Reads what was saved as JSON, by this release or an earlier one.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let mut text = source.whole(MAX_BYTES)?.0;
        journal::mend(&mut text);
        let mut comparison: Self = parse_json(
            &text,
            source.name(),
            "the output of `compare --format json`",
        )?;
        comparison
            .results
            .iter_mut()
            .for_each(Record::complete_stored);
        comparison.conclude();
        Ok(comparison)
    }

    /// A row for each problem and contender.
    pub fn results(&self) -> &[Record] {
        &self.results
    }

    pub(crate) fn environments(&self) -> impl Iterator<Item = &Environment> {
        std::iter::once(&self.environment).chain(&self.other_environments)
    }

    pub(crate) fn missing_shards(&self) -> Vec<String> {
        missing_shards(self.environments())
    }

    /// The rows of each problem and goal, in the order in which the problems first come.
    pub(crate) fn by_problem(&self) -> Vec<Vec<&Record>> {
        grouped(&self.results, Record::question)
    }

    /// The rows of each problem, goal and seed. The rows of such a *race* compete with each other.
    pub(crate) fn by_race(&self) -> Vec<Vec<&Record>> {
        grouped(&self.results, Record::race)
    }

    /// The rows of each engine, encoding and source.
    pub(crate) fn by_contender(&self) -> Vec<Vec<&Record>> {
        grouped(
            self.results
                .iter()
                .filter(|record| record.subject.n.is_some()),
            Record::label,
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

    /// Assigns labels to the contenders, and cross-checks their answers.
    pub(super) fn conclude(&mut self) {
        labels::assign(&mut self.results);

        self.agree = self.disputes().is_empty();
    }

    /// Whether answers differ from each other or from a published count, or a board was invalid.
    pub fn has_wrong_answer(&self) -> bool {
        !self.agree || self.results.iter().any(|record| record.wrong_answer)
    }
}
