//! Engines side by side: repeats, time limits, statistics and the cross-check.

mod environment;
mod external;
pub(crate) mod process;
pub(crate) mod protocol;
mod record;
pub(crate) mod schedule;
mod solver_habits;
mod system;
pub(crate) mod worker;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(crate) use environment::Environment;
pub(crate) use record::{Record, Subject};
pub(crate) use solver_habits::SolverCommand;

use crate::formats::text::{Flaw, InputError, Source};
use crate::search::Status;

/// The version of every JSON document. Fields may be added within a version, but none changes.
pub(crate) const SCHEMA: u64 = 1;

/// The result of `compare`, and all that `report` needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Comparison {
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

    pub(crate) fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let mut comparison: Self = read_json(&mut source, "what `compare --format json` wrote")?;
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

    /// Whether some engine gave a wrong answer.
    pub(crate) fn has_wrong_answer(&self) -> bool {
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

/// Exact counts, the published one among them, must be equal, and no lower bound may exceed them.
fn agree(rows: &[&Record]) -> bool {
    let complete = rows.iter().filter(|row| row.status == Status::Complete).filter_map(|row| row.count);
    match complete.chain(rows.iter().filter_map(|row| row.published)).dedup().at_most_one() {
        Ok(Some(exact)) => rows.iter().all(|row| row.count <= Some(exact)),
        Ok(None) => true,
        Err(_) => false,
    }
}

/// Reads one of our JSON documents. `expected` says what it should be.
pub(crate) fn read_json<T: serde::de::DeserializeOwned>(
    source: &mut Source<'_>,
    expected: &str,
) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Stamp {
        schema: u64,
    }
    let lines = source.all_lines(1 << 30)?;
    let text = lines.iter().map(|(_, line)| line).join("\n");
    let unreadable = |error: serde_json::Error| {
        let line = lines.get(error.line().saturating_sub(1)).map_or(1, |(number, _)| *number);
        let cause = if error.is_eof() { "it is cut short".to_owned() } else { error.to_string() };
        let cause = cause.split(" at line ").next().unwrap_or_default();
        Flaw::at(line, format!("{cause}; this must be {expected}")).in_file(source.name())
    };
    let Stamp { schema } = serde_json::from_str(&text).map_err(unreadable)?;
    if schema != SCHEMA {
        let message = format!(
            "it has schema {schema}, and this queens reads schema {SCHEMA}; use the queens that wrote it"
        );
        return Err(Flaw::general(message).in_file(source.name()));
    }
    serde_json::from_str(&text).map_err(unreadable)
}
