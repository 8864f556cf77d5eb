//! The sentences below a comparison's tables.

use itertools::Itertools;

use super::figures::{duration, grouped};
use super::view::{View, heading, shown};
use crate::compare::{self, Comparison, Record};
use crate::search::{Goal, Status};
use crate::words::{counted, printable};

/// Which shards of a sweep are not there.
pub(crate) fn missing_parts(comparison: &Comparison) -> Option<String> {
    const MOST_NAMED: usize = 30;
    let missing = Some(&comparison.missing_shards).filter(|missing| !missing.is_empty())?;
    let more = shown(missing.len().checked_sub(MOST_NAMED + 1), |more| {
        format!(" and {} more", more + 1)
    });
    let verb = if missing.len() == 1 {
        "shard is"
    } else {
        "shards are"
    };
    Some(format!(
        "{} {verb} missing from this sweep: {}{more}",
        missing.len(),
        missing.iter().take(MOST_NAMED).join(", ")
    ))
}

impl View<'_> {
    /// The rules of the rows, unless all are N-queens.
    pub(super) fn rules(&self) -> Option<String> {
        let rows = &self.comparison.results;
        let titles = rows
            .iter()
            .filter(|row| row.subject.n.is_some())
            .map(|row| row.subject.rules_title())
            .unique()
            .join("; ");
        rows.iter()
            .any(|row| row.subject.rules.is_some())
            .then(|| printable(&titles))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let rows = &self.comparison.results;
        let mut notes = Vec::from_iter(self.rules().map(|rules| format!("Rules: {rules}.")));
        if rows.iter().any(|row| row.bound.is_some()) {
            let is_open = rows
                .iter()
                .filter_map(Record::optimum)
                .any(|(least, most)| least < most);
            let ranges = if is_open {
                " A range is where the optimum was known to lie."
            } else {
                ""
            };
            notes.push(format!("Only placements with the best number of pieces count, and times include proving it best.{ranges}"));
        }
        let threads = rows.iter().filter_map(|row| row.threads).max().unwrap_or(1);
        let marks = [
            (
                rows.iter().any(|row| row.uses.symmetry),
                "S symmetry".to_owned(),
            ),
            (
                rows.iter().any(|row| row.uses.vectors),
                format!(
                    "V vectors ({})",
                    self.comparison
                        .environments()
                        .map(|place| &place.simd)
                        .unique()
                        .join(", ")
                ),
            ),
            (threads > 1, format!("T threads ({threads})")),
            (
                rows.iter().any(|row| row.method.is_some()),
                "P another program, timed with its process start and parsing".to_owned(),
            ),
        ];
        let legend = marks
            .into_iter()
            .filter(|(used, _)| *used)
            .map(|(_, mark)| mark)
            .join(", ");
        if !legend.is_empty() {
            notes.push(format!(
                "Uses: {legend}. Only rows with the same letters are like for like."
            ));
        }
        if rows.iter().any(|row| row.goal == Goal::First) {
            notes.push(
                "The goal is a first solution: count 1 means solvable, and 0 that there is none."
                    .to_owned(),
            );
        }
        for rows in self.comparison.by_contender() {
            let label = &rows[0].label;
            let method = rows.iter().find_map(|row| {
                row.method
                    .as_ref()
                    .filter(|_| row.goal == Goal::Count && row.count.is_some())
            });
            notes.extend(method.map(|method| format!("{label} counts by {method}.")));
            // Sizes are named by stretches. Files and seeds come in no telling order.
            let is_stretch = rows
                .iter()
                .all(|row| row.subject.is_size() && row.seed == rows[0].seed);
            let stretches = match is_stretch {
                true => rows
                    .chunk_by(|a, b| trouble(a) == trouble(b))
                    .map(<[_]>::to_vec)
                    .collect(),
                false => compare::grouped(rows.iter().copied(), trouble),
            };
            for rows in stretches {
                notes.extend(
                    trouble(rows[0])
                        .map(|(what, why)| format!("{label} {what} {}{why}.", listed(&rows))),
                );
            }
        }
        notes.extend(
            rows.iter()
                .filter(|row| row.subject.n.is_none())
                .filter_map(|row| Some(format!("Not read: {}.", row.reason.as_ref()?))),
        );
        let versions = rows
            .iter()
            .filter_map(|row| Some(format!("{} {}", row.engine, row.version.as_ref()?)))
            .unique()
            .join(", ");
        if !versions.is_empty() {
            notes.push(format!("Versions: {versions}."));
        }
        if let Some(jobs) = self
            .comparison
            .environments()
            .map(|place| place.jobs())
            .max()
            .filter(|&jobs| jobs > 1)
        {
            notes.push(format!(
                "Up to {jobs} rows ran at a time (--jobs {jobs}). They shared the machine, which slows each."
            ));
        }
        notes.extend(missing_parts(self.comparison).map(|missing| format!("{missing}.")));
        if self
            .comparison
            .environments()
            .any(|place| place.is_browser())
        {
            notes.push("Timed in a browser, as WebAssembly: one thread, a coarse clock, and no vector instructions. Native times are shorter.".to_owned());
        }
        if self
            .comparison
            .environments()
            .any(|place| place.debug_build)
        {
            notes.push(
                "This is a debug build, so the times mean little; build with --release.".to_owned(),
            );
        }
        if !self.comparison.finished {
            notes.push(
                "The comparison was cut short; these are the rows that it reached.".to_owned(),
            );
        }
        notes
    }

    /// Whether any answer had another, or a published count, to be held against.
    pub(super) fn is_confirmed(&self) -> bool {
        self.confirmations() != (false, false)
    }

    /// Whether two contenders finished the same problem, and whether a count has a published one.
    fn confirmations(&self) -> (bool, bool) {
        let (rows, is_complete) = (&self.comparison.results, |row: &&Record| {
            row.status == Status::Complete
        });
        let among_engines = self.comparison.by_problem().iter().any(|rows| {
            !rows
                .iter()
                .copied()
                .filter(is_complete)
                .map(|row| &row.label)
                .all_equal()
        });
        (
            among_engines,
            rows.iter().filter(is_complete).any(|row| {
                row.published.is_some() && row.goal == Goal::Count
                    || row.published_pieces.is_some() && row.optimum().is_some()
            }),
        )
    }

    pub(super) fn verdict(&self) -> String {
        let rows = &self.comparison.results;
        let disputes = self.comparison.disputes();
        if let Some(first) = disputes.first() {
            let of_pieces = |pieces: Option<usize>| {
                shown(pieces, |pieces| {
                    format!(" with {}", counted(pieces, "piece"))
                })
            };
            let answer = |row: &&Record| {
                let relation = if row.status == Status::Complete {
                    ""
                } else {
                    ">="
                };
                Some(format!(
                    "{} {relation}{}{}",
                    row.label,
                    row.count?,
                    of_pieces(row.bound.and(row.pieces))
                ))
            };
            // A few of each answer are enough to show who stands where.
            let witnesses = compare::grouped(first.iter().copied(), |row| (row.count, row.pieces));
            let published = (shown(first[0].published, |count| format!(" {count}"))
                + &of_pieces(first[0].published_pieces))
                .into();
            let published = Option::filter(published, |values: &String| !values.is_empty())
                .map(|values| format!("published{values}"));
            let more = shown(Some(disputes.len() - 1).filter(|&more| more > 0), |more| {
                format!("; so do those on {} more", counted(more, "problem"))
            });
            return format!(
                "DISAGREEMENT on {}: {} differ{more}.",
                heading(&first[0].subject),
                witnesses
                    .into_iter()
                    .flat_map(|rows| rows.into_iter().take(3))
                    .filter_map(|row| answer(&row))
                    .unique()
                    .chain(published)
                    .join(", ")
            );
        }
        if let Some(row) = rows.iter().find(|row| row.wrong_answer) {
            return format!(
                "WRONG ANSWER from {} on {}.",
                row.label,
                heading(&row.subject)
            );
        }
        let is_complete = |row: &&Record| row.status == Status::Complete;
        let who = if rows.iter().all(|row| row.status == Status::Complete) {
            "All engines"
        } else {
            "The engines that finished"
        };
        match self.confirmations() {
            (true, true) => format!("{who} agree with each other and with the published counts."),
            (true, false) => format!("{who} agree with each other."),
            (false, true) => "The answers agree with the published counts.".to_owned(),
            (false, false) if !rows.iter().any(|row| is_complete(&row)) => {
                "No run finished, so there is nothing to agree on.".to_owned()
            }
            (false, false) => {
                "No two engines finished the same problem, so there is nothing to agree on."
                    .to_owned()
            }
        }
    }
}

/// What went wrong in a row, and why.
fn trouble(row: &Record) -> Option<(&'static str, String)> {
    let why = shown(row.reason.as_ref(), |reason| format!(": {reason}"));
    Some(match row.status {
        Status::Complete | Status::Interrupted => return None,
        Status::Timeout => (
            "timed out on",
            shown(row.timeout_seconds, |limit| {
                format!(" after {}", duration(limit))
            }),
        ),
        Status::GaveUp => ("gave up on", why),
        Status::Skipped => ("skipped", why),
        Status::Unsupported => ("declined", why),
        Status::Failed => ("failed on", why),
    })
}

fn listed(rows: &[&Record]) -> String {
    let subjects = rows.iter().map(|row| &row.subject).dedup().collect_vec();
    let runs = if subjects.len() < rows.len() {
        format!("{} runs of ", rows.len())
    } else {
        String::new()
    };
    runs + &match &subjects[..] {
        [only] if only.is_size() => format!("n = {}", only.problem),
        [only] => only.problem.clone(),
        [first, .., last] if subjects.iter().all(|subject| subject.is_size()) => {
            format!("n = {} to {}", first.problem, last.problem)
        }
        _ => format!("{} problems", grouped(subjects.len() as u64)),
    }
}
