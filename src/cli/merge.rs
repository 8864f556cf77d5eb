//! `queens merge`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json};
use super::problems::with_folders_opened;
use crate::compare::{Record, read_json};
use crate::formats::InputError;
use crate::formats::text::{Flaw, Source};
use crate::long_run::shard::{self, Part};
use crate::problem::{Problem, published};
use crate::search::Status;
use crate::words::printable;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens count 16 --shard 1/2 --format json > 1.json
  queens count 16 --shard 2/2 --format json > 2.json
  queens merge 1.json 2.json")]
pub(super) struct Args {
    /// What `count --shard I/K --format json` printed, one file for each shard, or a folder of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let (read, unreadable): (Vec<(Part, Record)>, Vec<InputError>) =
            with_folders_opened(&self.files)?.iter().map(|path| read_shard(path)).partition_result();
        let (parts, records): (Vec<Part>, Vec<Record>) = read.into_iter().unzip();
        let (total, first) = match (shard::merge(&parts), records.first()) {
            (Ok(total), Some(first)) if unreadable.is_empty() => (total, first),
            (merged, _) => {
                let complaints =
                    unreadable.iter().map(ToString::to_string).chain(merged.err().unwrap_or_default());
                return Err(Failure::usage(format!(
                    "these shards cannot be added up:\n  {}",
                    complaints.map(|text| printable(&text)).join("\n  ")
                )));
            }
        };
        let plain = first
            .subject
            .n
            .and_then(|n| Problem::new(n).ok())
            .filter(|plain| Some(plain.fingerprint()) == first.subject.problem_fingerprint);
        if let Some(expected) =
            plain.as_ref().and_then(published::count).filter(|&expected| !first.unique && expected != total)
        {
            return Err(Failure::new(
                Exit::Disagreement,
                format!("the shards add up to {total}, but the published count is {expected}"),
            ));
        }

        let sum = |part: fn(&Record) -> Option<f64>| records.iter().map(part).sum::<Option<f64>>();
        let seconds = sum(|record| record.seconds);
        let whole = Record {
            count: Some(total),
            seconds,
            samples: seconds.into_iter().collect(),
            encode_seconds: sum(|record| record.encode_seconds),
            solve_seconds: sum(|record| record.solve_seconds),
            counters: None,
            shard: None,
            ..first.clone()
        };
        match self.format {
            TextOrJson::Json => print_json(whole)?,
            TextOrJson::Text => print(&format!("{total}\n"))?,
        }
        Ok(Exit::Answered)
    }
}

fn read_shard(path: &Path) -> Result<(Part, Record), InputError> {
    const EXPECTED: &str = "what `count --shard I/K --format json` printed";
    let mut source = Source::open(path)?;
    let record: Record = read_json(&mut source, EXPECTED).map_err(|error| match error == source.empty() {
        true => Flaw::general("it is empty, so its shard is unfinished").in_file(source.name()),
        false => error,
    })?;
    let stamp = record.shard.clone().ok_or_else(|| {
        Flaw::general(format!("it is no shard; this must be {EXPECTED}")).in_file(source.name())
    })?;
    let part = Part {
        file: source.name().to_owned(),
        problem: record.subject.problem.clone(),
        problem_fingerprint: record.subject.problem_fingerprint.clone(),
        stamp,
        count: record.count.filter(|_| record.status == Status::Complete),
    };
    Ok((part, record))
}
