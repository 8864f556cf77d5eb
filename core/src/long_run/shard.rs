//! Shards are equal ranges of a count's tasks. This file defines them, and adds up their results.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::SplitId;
use crate::problem::symmetry::Burnside;

pub const VERSION: u64 = 1;
const MAX_SHARDS: u32 = 1_000_000;

/// Part `index` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, of: 1 };

    pub fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.index) && self.of <= MAX_SHARDS
    }

    /// This shard's positions in the order of work. It is empty if there are more shards than
    /// tasks.
    pub fn share_of(self, tasks: usize) -> Range<usize> {
        let boundary = |index: u32| (tasks as u64 * u64::from(index) / u64::from(self.of)) as usize;
        boundary(self.index - 1)..boundary(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            text.split_once('/').and_then(|(index, of)| {
                Some(Self {
                    index: index.trim().parse().ok()?,
                    of: of.trim().parse().ok()?,
                })
            })
        };
        parse().filter(|shard| shard.is_valid()).ok_or_else(|| {
            format!("write I/K, as in 3/16, with I from 1 to K and K up to {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

/// The `shard` field of a result. `merge` uses it to check that the parts belong together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub version: u64,
    #[serde(flatten)]
    pub shard: Shard,
    pub split: SplitId,
    /// Present with `--unique`. A shard counts all solutions, and only the sum of all shards can be
    /// converted to symmetry classes.
    pub classes: Option<Burnside>,
}

/// One file given to `merge`.
pub struct Part {
    pub file: String,
    pub problem: String,
    pub problem_fingerprint: Option<String>,
    pub stamp: Stamp,
    /// `None` if the shard did not finish.
    pub count: Option<u64>,
    /// The command that makes shards of the same split, without its `--shard` flag.
    pub command: String,
}

/// Returns one shell command that makes these shards. The indices must be in ascending order.
fn command_for(indices: &[u32], of: u32, command: &str) -> String {
    let making =
        |index: &str| format!("{command} --shard {index}/{of} > shard-{index}-of-{of}.json");
    let stretch = |stretch: &[u32]| match stretch {
        [first, _, _, .., last] => format!("$(seq {first} {last})"),
        _ => stretch.iter().join(" "),
    };
    match indices {
        [only] => making(&only.to_string()),
        _ => {
            let all = indices
                .chunk_by(|index, next| index + 1 == *next)
                .map(stretch)
                .join(" ");
            format!("for i in {all}; do {}; done", making("$i"))
        }
    }
}

/// Returns the sum of all shards of one count, or a list of everything that is wrong with them.
pub fn merge(parts: &[Part]) -> Result<u64, Vec<String>> {
    // Assume that the most common kind of part is right, so that the message names the part that
    // differs.
    let kind = |part: &Part| {
        (
            part.problem_fingerprint.clone(),
            part.stamp.split.to_string(),
            part.stamp.shard.of,
        )
    };
    let votes = parts.iter().counts_by(kind);
    let Some(model) = parts.iter().rev().max_by_key(|part| votes[&kind(part)]) else {
        return Err(Vec::new());
    };
    let of = model.stamp.shard.of.min(MAX_SHARDS);

    let mut complaints = Vec::new();
    let mut counts: BTreeMap<u32, (&str, u64)> = BTreeMap::new();
    for part in parts {
        let shard = part.stamp.shard;
        let other = &model.file;
        let complaint = match part.count {
            _ if part.stamp.version != VERSION => format!(
                "has shard format {}, which another version of queens wrote; merge it with that \
                 version",
                part.stamp.version
            ),
            _ if !shard.is_valid() => format!("is damaged, because shard {shard} cannot exist"),
            _ if part.problem_fingerprint != model.problem_fingerprint => {
                format!(
                    "belongs to a different problem ({}) than {other} ({})",
                    part.problem, model.problem
                )
            }
            _ if shard.of != of => {
                format!("is one of {} shards, but {other} is one of {of}", shard.of)
            }
            _ if part.stamp.split != model.stamp.split => format!(
                "was split by {}, but {other} was split by {}",
                part.stamp.split, model.stamp.split
            ),
            _ if part.stamp.classes != model.stamp.classes => {
                format!("and {other} differ: only one of them was counted with --unique")
            }
            None => format!("is unfinished (shard {shard})"),
            Some(count) => match counts.insert(shard.index, (&part.file, count)) {
                Some((earlier, _)) => {
                    format!(
                        "repeats shard {shard}, which is also in {earlier}; name only one of \
                         these files"
                    )
                }
                None => continue,
            },
        };
        complaints.push(format!("{} {complaint}", part.file));
    }

    let missing = (1..=of)
        .filter(|index| !counts.contains_key(index))
        .collect_vec();
    if !missing.is_empty() {
        let listed = missing
            .iter()
            .take(50)
            .map(|index| format!("{index}/{of}"))
            .join(", ");
        let more = missing
            .get(50..)
            .filter(|rest| !rest.is_empty())
            .map(|rest| format!(" and {} more", rest.len()));
        complaints.push(format!(
            "Some shards are missing. Run the count again with --shard {listed}{}",
            more.unwrap_or_default()
        ));
        complaints.push(format!("  {}", command_for(&missing, of, &model.command)));
    }
    if !complaints.is_empty() {
        return Err(complaints);
    }
    let total = counts
        .values()
        .try_fold(0_u64, |total, &(_, count)| total.checked_add(count));
    let total = total.ok_or_else(|| {
        vec![
            "the sum of the counts does not fit in 64 bits, so one of the files must be damaged"
                .to_owned(),
        ]
    })?;
    Ok(model
        .stamp
        .classes
        .map_or(total, |burnside| burnside.classes(total)))
}
