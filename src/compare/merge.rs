//! Adds up the saved results of shards.

use itertools::Itertools;

use super::record::{Record, Subject};
use crate::formats::json::read_json;
use crate::formats::text::{InputError, ParseError, Source};
use crate::long_run::shard::{self, Part, Stamp};
use crate::problem::{Problem, Rules, published};
use crate::words::{as_word, printable};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MergeError {
    #[error("these shards cannot be added up:\n  {}", .0.iter().map(|text| printable(text)).join("\n  "))]
    Unfit(Vec<String>),
    #[error("the shards add up to {total}, but the published count is {expected}")]
    NotAsPublished { total: u64, expected: u64 },
}

pub(crate) fn merge<'a>(
    files: impl Iterator<Item = Result<Source<'a>, InputError>>,
) -> Result<Record, MergeError> {
    let (read, unreadable): (Vec<(Part, Record)>, Vec<InputError>) =
        files.map(|source| read_shard(source?)).partition_result();
    let (parts, records): (Vec<Part>, Vec<Record>) = read.into_iter().unzip();
    let (total, first) = match (shard::merge(&parts), records.first()) {
        (Ok(total), Some(first)) if unreadable.is_empty() => (total, first),
        (merged, _) => {
            let complaints = unreadable
                .iter()
                .map(ToString::to_string)
                .chain(merged.err().unwrap_or_default());
            return Err(MergeError::Unfit(complaints.collect()));
        }
    };
    let rules = first
        .subject
        .rules
        .clone()
        .map_or(Ok(Rules::default()), Rules::try_from)
        .ok();
    let plain = first
        .subject
        .size()
        .zip(rules)
        .and_then(|(size, rules)| Problem::of_size(size, rules).ok())
        .filter(|plain| Some(plain.fingerprint()) == first.subject.problem_fingerprint);
    if let Some(expected) = plain
        .as_ref()
        .and_then(published::count)
        .filter(|&expected| !first.unique && expected != total)
    {
        return Err(MergeError::NotAsPublished { total, expected });
    }

    let sum = |part: fn(&Record) -> Option<f64>| records.iter().map(part).sum::<Option<f64>>();
    let seconds = sum(|record| record.seconds);
    Ok(Record {
        count: Some(total.into()),
        pieces: records.iter().find_map(|record| record.pieces),
        seconds,
        samples: seconds.into_iter().collect(),
        encode_seconds: sum(|record| record.encode_seconds),
        solve_seconds: sum(|record| record.solve_seconds),
        counters: None,
        shard: None,
        ..first.clone()
    })
}

fn read_shard(mut source: Source<'_>) -> Result<(Part, Record), InputError> {
    const EXPECTED: &str = "the output of `count --shard I/K --format json`";
    let mut record: Record = read_json(&mut source, EXPECTED).map_err(|error| {
        if error == source.empty() {
            ParseError::general(
                "the file is empty, so its shard is unfinished; run that shard again",
            )
            .in_file(source.name())
        } else {
            error
        }
    })?;
    record.complete_stored();
    let stamp = record.shard.clone().ok_or_else(|| {
        ParseError::general(format!("the file is not a shard; it must be {EXPECTED}"))
            .in_file(source.name())
    })?;
    let part = Part {
        file: source.name().to_owned(),
        problem: record.subject.problem.clone(),
        problem_fingerprint: record.subject.problem_fingerprint.clone(),
        command: command(&record, &stamp, source.name()),
        stamp,
        count: record.count(),
    };
    Ok((part, record))
}

/// Returns the command that repeats a shard. It names the engine, because `auto` may now choose
/// another. A user's rules are taken from the shard's file.
fn command(record: &Record, stamp: &Stamp, file: &str) -> String {
    let Subject {
        problem,
        queens,
        blocks,
        walls,
        diagonals,
        ..
    } = &record.subject;
    let squares = [("--queen", queens), ("--block", blocks), ("--wall", walls)]
        .into_iter()
        .flat_map(|(flag, squares)| {
            squares
                .iter()
                .map(move |square| (flag, Some(format!("{},{}", square.row, square.col))))
        });
    let rules = record.subject.rules.as_ref();
    let is_built_in =
        |name: &str, text: &str| Rules::named(name).is_some_and(|own| own.text() == text);
    let flags = squares.chain([
        (
            "--rules",
            rules.map(|rules| {
                if is_built_in(&rules.name, &rules.text) {
                    &rules.name
                } else {
                    file
                }
                .to_owned()
            }),
        ),
        (
            "--stars",
            rules
                .and_then(|rules| rules.stars)
                .map(|stars| stars.to_string()),
        ),
        (
            "--pieces",
            rules
                .and_then(|rules| rules.piece_range())
                .map(|pieces| pieces.to_string()),
        ),
        ("--diagonals", diagonals.map(|taken| taken.to_string())),
        ("--engine", Some(stamp.split.engine.clone())),
        ("--model", record.choices.model.clone()),
        ("--encoding", record.choices.encoding.clone()),
    ]);
    let switches = [
        ("--rows-only", record.choices.rows_only),
        ("--no-symmetry", record.no_symmetry),
        ("--unique", record.unique),
    ];
    let words = (flags.filter_map(|(flag, value)| Some(format!("{flag} {}", as_word(&value?)))))
        .chain(
            switches
                .into_iter()
                .filter(|(_, is_set)| *is_set)
                .map(|(flag, _)| flag.to_owned()),
        );
    format!(
        "queens count {} {} --format json",
        as_word(problem),
        words.format(" ")
    )
}
