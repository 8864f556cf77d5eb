//! The sentences below a comparison's tables.

use itertools::Itertools;

use super::figures::{duration, grouped};
use super::view::{View, heading, shown};
use crate::compare::measure::Measure;
use crate::compare::sample::NO_RUN;
use crate::compare::{self, Comparison, Environment, Record};
use crate::search::{Goal, Status};
use crate::words::{counted, enumerated, printable};

/// Which shards of a sweep are not there.
pub(crate) fn missing_parts(comparison: &Comparison) -> Option<String> {
    const MAX_NAMED: usize = 30;
    let missing = Some(comparison.missing_shards()).filter(|missing| !missing.is_empty())?;
    let more = shown(missing.len().checked_sub(MAX_NAMED + 1), |more| {
        format!(" and {} more", more + 1)
    });
    let verb = if missing.len() == 1 {
        "shard is"
    } else {
        "shards are"
    };
    Some(format!(
        "{} {verb} missing from this comparison: {}{more}",
        missing.len(),
        missing.iter().take(MAX_NAMED).join(", ")
    ))
}

/// Reasons why the figures may mislead. Unless `is_detailed`, the load of the machine is mentioned
/// only if it changes the order of two rows.
pub(crate) fn caveats(comparison: &Comparison, is_detailed: bool) -> Vec<String> {
    let places = || comparison.environments();
    let jobs = places()
        .map(Environment::jobs)
        .max()
        .filter(|&jobs| jobs > 1);
    let stamps =
        places().filter_map(|place| place.sweep.as_ref().filter(|_| place.source.is_none()));
    let changed = stamps.tuple_windows().find_map(|(a, b)| a.changed_file(b));
    let said = |is_so: bool, sentence: &str| is_so.then(|| sentence.to_owned());
    let caveats = [
jobs.map(|jobs| format!("Up to {jobs} runs were made at the same time (--jobs {jobs}). They shared the machine, so \
     each was slower than it would be alone.")),
busy_machine(comparison, is_detailed),
changed.map(|file| format!("{} was not the same file in all parts of this comparison.", printable(file))),
missing_parts(comparison).map(|missing| format!("{missing}.")),
said(places().any(Environment::is_browser), "These times are from a browser, which has one thread, a coarse clock and no vector \
     instructions. The command line is faster."),
said(places().any(|place| place.debug_build), "This is a debug build, so the times mean little; build with --release."),
said(!comparison.finished, "The comparison was stopped early, so some rows are missing."),
];
    caveats.into_iter().flatten().collect()
}

/// Returns a note if the machine was busy. A search that has a core to itself is never idle, but
/// another program also waits while it starts.
fn busy_machine(comparison: &Comparison, is_detailed: bool) -> Option<String> {
    const SUSPECT: f64 = 1.5;
    const STARTING_SECONDS: f64 = 0.02;
    let slowdown = |row: &Record| {
        let (wall, cpu) = row.seconds.zip(row.cpu_seconds.filter(|&cpu| cpu > 0.0))?;
        let excused = if row.method.is_some() {
            STARTING_SECONDS
        } else {
            0.0
        };
        (wall - excused > SUSPECT * cpu).then_some(wall / cpu)
    };
    let is_overtaken = |race: &[&Record], row: &Record| {
        race.iter().any(|other| {
            other.time().is_some_and(|time| Some(time) < row.time())
                && other.threads == row.threads
                && other.cpu_seconds > row.cpu_seconds
        })
    };
    let changes_order = |race: &Vec<&Record>| {
        race.iter()
            .any(|row| slowdown(row).is_some() && is_overtaken(race, row))
    };
    if !is_detailed && !comparison.by_race().iter().any(changes_order) {
        return None;
    }
    let slowdowns = comparison.results.iter().filter_map(slowdown).collect_vec();
    Some(format!(
        "The machine seems to have been busy: {} took up to {:.1} times as long as the processor \
         worked on them. Use --measure cpu to leave out the waiting time.",
        counted(slowdowns.len(), "row"),
        slowdowns.iter().copied().reduce(f64::max)?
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

    /// Explains which techniques give some rows an advantage. It is the key to the letters in the
    /// table of rows. Without that table, it names the contenders.
    fn techniques(&self, has_letters: bool) -> Option<String> {
        type IsUsed = fn(&Record) -> bool;
        let rows = &self.comparison.results;
        let threads = rows.iter().filter_map(|row| row.threads).max().unwrap_or(1);
        let places = self.comparison.environments();
        let simd = places.map(|place| &place.simd).unique().join(", ");
        let techniques: [(char, String, IsUsed); 4] = [
            ('S', "symmetry".to_owned(), |row| row.uses.symmetry),
            ('V', format!("vectors ({simd})"), |row| row.uses.vectors),
            ('T', format!("threads ({threads})"), |row| {
                row.threads > Some(1)
            }),
            (
                'P',
                "another program, whose time includes starting it and reading its input".to_owned(),
                |row| row.method.is_some(),
            ),
        ];
        let mut said = Vec::new();
        for (letter, technique, is_used) in &techniques {
            let users = self
                .contenders
                .iter()
                .filter(|rows| rows.iter().any(|row| is_used(row)));
            let users = users.map(|rows| rows[0].label()).collect_vec();
            if has_letters && !users.is_empty() {
                said.push(format!("{letter} = {technique}"));
            } else if (1..self.contenders.len()).contains(&users.len()) {
                let verb = if users.len() == 1 { "uses" } else { "use" };
                said.push(format!("{} {verb} {technique}", enumerated(users)));
            }
        }
        let letters = |row: &Record| techniques.each_ref().map(|(.., is_used)| is_used(row));
        let advice = if rows.iter().map(letters).all_equal() {
            ""
        } else {
            " For a fair comparison, compare rows with the same letters."
        };
        if said.is_empty() {
            None
        } else if has_letters {
            Some(format!(
                "In the column \"uses\": {}.{advice}",
                said.join(", ")
            ))
        } else {
            Some(format!(
                "The contenders do not compete on equal terms: {}.",
                said.join("; ")
            ))
        }
    }

    /// A sentence for each set of contenders that gave the same solver the very same formula.
    fn identical_formulas(&self) -> Vec<String> {
        let mut sets = Vec::new();
        for race in self.comparison.by_race() {
            let alike = compare::grouped(race.iter().copied(), |row| {
                row.first_identical(&race).label()
            });
            sets.extend(alike.into_iter().filter(|rows| rows.len() > 1));
        }
        let labels = |rows: &[&Record]| enumerated(rows.iter().map(|row| row.label()));
        let sentence = |names: String| {
            let rows = sets
                .iter()
                .filter(|rows| labels(rows) == names)
                .map(|rows| rows[0])
                .collect_vec();
            format!(
                "{names} have identical formulas on {}, so they are not ranked against each \
                 other. Relative times and summaries use the runs of {}.",
                listed(&rows),
                rows[0].label()
            )
        };
        sets.iter()
            .map(|rows| labels(rows))
            .unique()
            .map(sentence)
            .collect()
    }

    pub(super) fn notes(&self, has_letters: bool, has_chosen_tables: bool) -> Vec<String> {
        let rows = &self.comparison.results;
        let mut notes = Vec::from_iter(self.rules().map(|rules| format!("Rules: {rules}.")));
        if rows.iter().any(|row| row.bound.is_some()) {
            let is_open = rows
                .iter()
                .filter_map(Record::optimum)
                .any(|(least, most)| least < most);
            let ranges = if is_open {
                " A range means that the optimum is only known to lie in that range."
            } else {
                ""
            };
            notes.push(format!(
                "Only placements with the best number of pieces are counted. The times include \
                 the proof that this number is the best.{ranges}"
            ));
        }
        notes.extend(self.techniques(has_letters));
        notes.extend(self.identical_formulas());
        if rows.iter().any(|row| row.goal == Goal::First) {
            notes.push(
                "The goal was to find one solution. A count of 1 means that there is a solution, \
                 and 0 means that there is none."
                    .to_owned(),
            );
        }
        if rows.iter().any(|row| row.shuffled) {
            let labels = rows
                .iter()
                .filter(|row| row.shuffled)
                .map(Record::engine)
                .unique();
            notes.push(format!(
                "Each seed shuffles the formula of {}.",
                enumerated(labels)
            ));
        }
        if self
            .rankings
            .iter()
            .any(|ranking| ranking.races() == 0 && self.is_a_set)
        {
            notes
                .push("No instance was run by every contender, so they are not ranked.".to_owned());
        }
        for rows in &self.contenders {
            let label = &rows[0].label;
            let method = rows.iter().find_map(|row| {
                row.method.as_ref().filter(|method| {
                    row.goal == Goal::Count && row.count.is_some() && !method.starts_with(NO_RUN)
                })
            });
            let is_trivial = |row: &&Record| row.method.as_deref() == Some(NO_RUN);
            let trivial = Some(rows.iter().copied().filter(is_trivial).collect_vec())
                .filter(|rows| !rows.is_empty());
            notes.extend(trivial.map(|rows| {
                format!(
                    "{label} was not run on {}, because the formula is trivial.",
                    listed(&rows)
                )
            }));
            notes.extend(method.map(|method| format!("{label} counts by {method}.")));
            // Sizes are named as ranges. Files and seeds have no meaningful order.
            let is_stretch = rows
                .iter()
                .all(|row| row.subject.is_size() && row.seed == rows[0].seed);
            let stretches = if is_stretch {
                rows.chunk_by(|a, b| trouble(a) == trouble(b))
                    .map(<[_]>::to_vec)
                    .collect()
            } else {
                compare::grouped(rows.iter().copied(), trouble)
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
                .filter_map(|row| {
                    Some(format!(
                        "A problem could not be read: {}.",
                        row.reason.as_ref()?
                    ))
                }),
        );
        let versions = rows
            .iter()
            .filter_map(|row| Some(format!("{} {}", row.engine, row.version.as_ref()?)))
            .unique()
            .join(", ");
        if !versions.is_empty() {
            notes.push(format!("Versions: {versions}."));
        }
        notes.extend(caveats(
            self.comparison,
            has_chosen_tables || self.measure == Measure::Cpu,
        ));
        notes
    }

    /// Returns the colour of the verdict on a web page. It is good only if the comparison finished,
    /// and some answer was cross-checked.
    pub(super) fn tone(&self) -> &'static str {
        let has_failure = self
            .comparison
            .results
            .iter()
            .any(|row| row.status == Status::Failed);
        match self.confirmations() {
            _ if self.whole.has_wrong_answer() => "wrong",
            (true, _) | (_, true) if self.comparison.finished && !has_failure => "good",
            _ => "open",
        }
    }

    /// Whether two contenders finished the same problem, and whether a count has a published one.
    fn confirmations(&self) -> (bool, bool) {
        let rows = &self.comparison.results;
        let is_complete = |row: &&Record| row.status == Status::Complete;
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
        let disputes = if self.whole.agree {
            Vec::new()
        } else {
            self.whole.disputes()
        };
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
                    row.count.as_ref()?,
                    of_pieces(row.bound.and(row.pieces))
                ))
            };
            // A few rows for each answer are enough to show who disagrees.
            let witnesses = compare::grouped(first.iter().copied(), |row| (&row.count, row.pieces));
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
        if let Some(row) = self.whole.results.iter().find(|row| row.wrong_answer) {
            return format!(
                "WRONG ANSWER from {} on {}.",
                row.label,
                heading(&row.subject)
            );
        }
        let answered = rows
            .iter()
            .filter(|row| row.status == Status::Complete)
            .count();
        let who = if answered == rows.len() {
            "All engines"
        } else {
            "The engines that finished"
        };
        let agreement = match (self.confirmations(), &self.contenders[..]) {
            ((true, true), _) => {
                format!("{who} agree with each other and with the published counts.")
            }
            ((true, false), _) => format!("{who} agree with each other."),
            _ if answered == 0 => "No run finished.".to_owned(),
            ((false, true), [_]) => "The answers agree with the published counts.".to_owned(),
            ((false, true), _) => {
                "The runs that finished agree with the published counts.".to_owned()
            }
            (_, [own]) => format!(
                "{} answered in {answered} of {}. Add a second engine for a cross-check.",
                own[0].label,
                counted(own.len(), "run")
            ),
            _ => {
                "No two engines finished the same problem, so nothing is cross-checked.".to_owned()
            }
        };
        let failed = self
            .contenders
            .iter()
            .filter(|rows| rows.iter().any(|row| row.status == Status::Failed));
        let failed = failed.map(|rows| rows[0].label()).collect_vec();
        match (self.comparison.finished, failed.is_empty()) {
            (true, true) => agreement,
            (true, false) => format!("{agreement} But {} failed.", enumerated(failed)),
            (false, _) => format!("The comparison was stopped early. So far: {agreement}"),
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
        Status::Unsupported => ("does not support", why),
        _ => ("failed on", why),
    })
}

/// Names the problems of the rows: one by name, sizes as a range, and many files by their number.
pub(super) fn listed(rows: &[&Record]) -> String {
    let subjects = rows.iter().map(|row| &row.subject).dedup().collect_vec();
    let runs = if subjects.len() < rows.len() {
        format!("{} runs of ", rows.len())
    } else {
        String::new()
    };
    runs + &match &subjects[..] {
        [only] => only.name(),
        [_, ..]
            if subjects
                .iter()
                .all(|subject| subject.is_size() && subject.n == subject.width) =>
        {
            let sizes = subjects
                .iter()
                .filter_map(|subject| subject.n)
                .sorted()
                .dedup()
                .collect_vec();
            let stretches = sizes
                .chunk_by(|a, b| a + 1 == *b)
                .map(|stretch| match stretch {
                    [first, .., last] => format!("{first} to {last}"),
                    _ => stretch[0].to_string(),
                });
            format!("n = {}", stretches.format(", "))
        }
        [first, .., last] if subjects.iter().all(|subject| subject.is_size()) => format!(
            "{} sizes from {} to {}",
            subjects.len(),
            first.problem,
            last.problem
        ),
        _ => format!("{} problems", grouped(subjects.len() as u64)),
    }
}

/// The machine, the versions and the command line.
pub(super) fn facts(place: &Environment) -> Vec<(&'static str, String)> {
    let cores = shown(place.cores, |cores| format!(", {}", counted(cores, "core")));
    let command = shlex::try_join(place.command.iter().map(String::as_str))
        .unwrap_or_else(|_| place.command.join(" "));
    let cpu = place.cpu.as_deref().unwrap_or("Unknown CPU");
    let machine = format!(
        "{cpu}{cores}, {} {}, vectors: {}",
        place.os, place.arch, place.simd
    );
    let facts = [
        ("File", place.source.clone().unwrap_or_default()),
        (
            "Machine",
            if place.is_browser() {
                "A web browser".to_owned()
            } else {
                machine
            },
        ),
        (
            "Versions",
            format!("queens {}, {}", place.version, place.sat_solver),
        ),
        ("Date", place.date.clone()),
        ("Command", command),
    ];
    facts
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (name, printable(&value)))
        .collect()
}
