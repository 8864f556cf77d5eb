//! What a comparison says, as tables and sentences. Every format for people starts from this.

use itertools::Itertools;
use serde::Serialize;

use super::figures::{duration, grouped};
use super::table::{Cell, Table};
use crate::compare::{Comparison, Environment, Record, Subject};
use crate::sat::{Encoding, Model};
use crate::search::{Goal, Status};
use crate::words::counted;
use crate::words::printable;

#[derive(Debug, Serialize)]
pub(super) struct Summary {
    pub(super) tables: Vec<Table>,
    pub(super) notes: Vec<String>,
    /// Whether the engines agree. It always comes last.
    pub(super) verdict: String,
}

impl Summary {
    pub(super) fn of(comparison: &Comparison) -> Self {
        let view = View::new(comparison);
        Self::with(
            [
                view.results(),
                view.encodings(),
                view.counters(),
                view.solver_counters(),
                view.growth(),
                view.totals(),
            ],
            &view,
        )
    }

    /// For the page, which has room to show the growth at every size.
    pub(super) fn without_growth(comparison: &Comparison) -> Self {
        let view = View::new(comparison);
        Self::with(
            [view.results(), view.encodings(), view.counters(), view.solver_counters(), view.totals()],
            &view,
        )
    }

    fn with(tables: impl IntoIterator<Item = Table>, view: &View<'_>) -> Self {
        let notes = view.notes().iter().map(|note| printable(note)).collect();
        Self {
            tables: tables.into_iter().filter_map(Table::trimmed).collect(),
            notes,
            verdict: printable(&view.verdict()),
        }
    }
}

pub(super) struct View<'a> {
    comparison: &'a Comparison,
    /// Whether rows differ in these, so that labels must name them.
    names_model: bool,
    names_encoding: bool,
    names_goal: bool,
}

fn shown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

impl<'a> View<'a> {
    pub(super) fn new(comparison: &'a Comparison) -> Self {
        let names_encoding = comparison
            .results
            .iter()
            .filter_map(|row| row.encoding.as_deref())
            .any(|name| name != Encoding::default().name());
        Self {
            comparison,
            names_model: comparison
                .results
                .iter()
                .filter_map(Record::model)
                .any(|name| name != Model::default().name()),
            names_encoding,
            names_goal: !comparison.results.iter().map(|row| row.goal).all_equal(),
        }
    }

    /// The same in all rows of a contender.
    pub(super) fn label(&self, row: &Record) -> String {
        let contender = row.contender();
        let model = shown(contender.model.filter(|_| self.names_model), |name| format!("/{name}"));
        let encoding = shown(contender.encoding.filter(|_| self.names_encoding), |name| format!("/{name}"));
        let details = [contender.source.as_deref(), Some(contender.goal).filter(|_| self.names_goal)];
        format!(
            "{}{model}{encoding}{}",
            contender.engine,
            details.into_iter().flatten().map(|detail| format!(" ({detail})")).join("")
        )
    }

    /// One group for each problem, with the cells that `cells` gives after size and engine.
    fn by_problem(
        &self,
        mut table: Table,
        cells: impl Fn(&Record, &[&Record]) -> Option<Vec<Cell>>,
    ) -> Table {
        for rows in self.comparison.by_problem() {
            let subject = &rows[0].subject;
            let mut size = subject.n.map(|n| Cell::Whole(n as u64));
            let full_rows = rows.iter().filter_map(|row| {
                let cells = cells(row, &rows)?;
                let chosen = if row.auto && row.engine != row.contender().engine {
                    format!(": {}", row.engine)
                } else {
                    String::new()
                };
                Some(
                    [vec![size.take().unwrap_or_default(), Cell::Label(self.label(row) + &chosen)], cells]
                        .concat(),
                )
            });
            table.add(
                Some(heading(subject))
                    .filter(|heading| *heading != format!("n = {}", subject.problem))
                    .as_deref(),
                full_rows,
            );
        }
        table
    }

    fn results(&self) -> Table {
        let names =
            [">n", "engine", ">count", ">median", ">spread", ">relative", ">memory", ">vars/clauses", "uses"];
        self.by_problem(Table::new("Results", &names), |row, rows| {
            let fastest = rows.iter().filter_map(|row| row.time()).min_by(f64::total_cmp);
            let uses = [
                (row.uses.symmetry, "S"),
                (row.uses.vectors, "V"),
                (row.uses.threads, "T"),
                (row.method.is_some(), "P"),
            ];
            let has_run = matches!(row.status, Status::Complete | Status::Timeout | Status::GaveUp);
            Some(vec![
                match row.status {
                    Status::Complete => Cell::of(row.count, Cell::Whole),
                    _ => Cell::of(row.count.filter(|_| row.goal == Goal::Count), |count| {
                        Cell::text(format!(">={count}"))
                    }),
                },
                row.time().map_or_else(|| Cell::text(row.status.name()), Cell::Seconds),
                Cell::of(row.spread(), |spread| Cell::text(format!("±{:.0}%", 100.0 * spread))),
                Cell::of(row.time().zip(fastest), |(time, fastest)| Cell::Relative(time / fastest)),
                Cell::of(row.peak_bytes.filter(|_| has_run), Cell::Bytes),
                Cell::of(row.variables.zip(row.clauses), |(variables, clauses)| {
                    Cell::text(format!("{variables}/{clauses}"))
                }),
                Cell::text(
                    uses.iter().filter(|(used, _)| *used && has_run).map(|(_, letter)| letter).join(""),
                ),
            ])
        })
    }

    fn encodings(&self) -> Table {
        let names = [">n", "engine", ">variables", ">helpers", ">clauses", ">encoding", ">solving"];
        self.by_problem(Table::new("Encodings", &names), |row, _| {
            let sizes = [
                row.variables.filter(|_| self.names_encoding || self.names_model)?,
                row.helper_variables?,
                row.clauses?,
            ];
            let times = [row.encode_seconds, row.solve_seconds].map(|time| Cell::of(time, Cell::Seconds));
            Some(sizes.map(Cell::Whole).into_iter().chain(times).collect())
        })
    }

    fn counters(&self) -> Table {
        self.some_counters(
            "Counters",
            &[">n", "engine", ">placements", ">backtracks", ">checks", ">calls", ">steps"],
        )
    }

    fn solver_counters(&self) -> Table {
        self.some_counters(
            "Solver counters",
            &[">n", "engine", ">decisions", ">propagations", ">conflicts", ">learned", ">restarts"],
        )
    }

    fn some_counters(&self, title: &'static str, names: &[&'static str]) -> Table {
        self.by_problem(Table::new(title, names), |row, _| {
            let own = row
                .counters?
                .named()
                .into_iter()
                .filter(|(name, _)| names.iter().any(|column| column[1..] == **name));
            Some(own.map(|(_, value)| Cell::of(value, Cell::Whole)).collect_vec())
                .filter(|values| values.iter().any(|value| *value != Cell::Empty))
        })
    }

    /// For each contender, the factor by which its time grows from each size to the next.
    pub(super) fn growth_steps(&self) -> Vec<(String, Vec<(usize, f64)>)> {
        let of_contender = |rows: Vec<&Record>| {
            let times = rows
                .iter()
                .filter(|row| row.subject.is_size())
                .filter_map(|row| row.subject.n.zip(row.time()));
            let neighbours = times.sorted_by_key(|&(n, _)| n).tuple_windows();
            let steps = neighbours
                .filter(|((a, _), (b, _))| b - a == 1)
                .map(|((_, before), (n, after))| (n, after / before));
            Some((self.label(rows[0]), steps.collect_vec())).filter(|(_, steps)| !steps.is_empty())
        };
        self.comparison.by_contender().into_iter().filter_map(of_contender).collect()
    }

    /// Even and odd sizes differ, so the last two steps are averaged.
    fn growth(&self) -> Table {
        let mut table = Table::new("Growth", &["engine", ">time for each step in n", "measured from"]);
        let row = |(label, steps): (String, Vec<(usize, f64)>)| match steps[..] {
            [.., (first, a), (last, b)] if last == first + 1 => Some(vec![
                Cell::Label(label),
                Cell::Factor((a * b).sqrt()),
                Cell::text(format!("n = {} to {last}", first - 1)),
            ]),
            _ => None,
        };
        table.add(None, self.growth_steps().into_iter().filter_map(row));
        table
    }

    fn totals(&self) -> Table {
        let mut table = Table::new(
            "Summary",
            &["engine", ">solved", ">unsolvable", ">timed out", ">other", ">total time"],
        );
        if self.comparison.results.iter().all(|row| row.subject.is_size()) {
            return table;
        }
        let totals = self.comparison.by_contender().into_iter().map(|rows| {
            let how_many = |test: &dyn Fn(&Record) -> bool| {
                Cell::Whole(rows.iter().filter(|row| test(row)).count() as u64)
            };
            vec![
                Cell::Label(self.label(rows[0])),
                how_many(&|row| row.status == Status::Complete && row.count > Some(0)),
                how_many(&|row| row.status == Status::Complete && row.count == Some(0)),
                how_many(&|row| row.status == Status::Timeout),
                how_many(&|row| !matches!(row.status, Status::Complete | Status::Timeout)),
                Cell::Seconds(rows.iter().filter_map(|row| row.seconds).sum()),
            ]
        });
        table.add(None, totals);
        table
    }

    fn notes(&self) -> Vec<String> {
        let rows = &self.comparison.results;
        let mut notes = Vec::new();
        let threads = rows.iter().filter_map(|row| row.threads).max().unwrap_or(1);
        let marks = [
            (rows.iter().any(|row| row.uses.symmetry), "S symmetry".to_owned()),
            (
                rows.iter().any(|row| row.uses.vectors),
                format!(
                    "V vectors ({})",
                    self.comparison.environments().map(|place| &place.simd).unique().join(", ")
                ),
            ),
            (threads > 1, format!("T threads ({threads})")),
            (
                rows.iter().any(|row| row.method.is_some()),
                "P another program, timed with its process start and parsing".to_owned(),
            ),
        ];
        let legend = marks.into_iter().filter(|(used, _)| *used).map(|(_, mark)| mark).join(", ");
        if !legend.is_empty() {
            notes.push(format!("Uses: {legend}. Ratios across marks are not like for like."));
        }
        if rows.iter().any(|row| row.goal == Goal::First) {
            notes.push(
                "The goal is a first solution: count 1 means solvable, and 0 that there is none.".to_owned(),
            );
        }
        for rows in self.comparison.by_contender() {
            let label = self.label(rows[0]);
            let method = rows.iter().find_map(|row| {
                row.method.as_ref().filter(|_| row.goal == Goal::Count && row.count.is_some())
            });
            notes.extend(method.map(|method| format!("{label} counts by {method}.")));
            for (trouble, rows) in &rows.iter().chunk_by(|row| trouble(row)) {
                let subjects = rows.map(|row| &row.subject).collect_vec();
                notes
                    .extend(trouble.map(|(what, why)| format!("{label} {what} {}{why}.", listed(&subjects))));
            }
        }
        notes.extend(
            rows.iter()
                .filter(|row| row.subject.n.is_none())
                .filter_map(|row| Some(format!("Not read: {}.", row.reason.as_ref()?))),
        );
        if self.comparison.environments().any(|place| place.debug_build) {
            notes.push("This is a debug build, so the times mean little; build with --release.".to_owned());
        }
        if !self.comparison.finished {
            notes.push("The comparison was cut short; these are the rows that it reached.".to_owned());
        }
        notes
    }

    fn verdict(&self) -> String {
        let rows = &self.comparison.results;
        let disputes = self.comparison.disputes();
        if let Some(first) = disputes.first() {
            let answer = |row: &&Record| {
                Some(format!(
                    "{} {}{}",
                    self.label(row),
                    if row.status == Status::Complete { "" } else { ">=" },
                    row.count?
                ))
            };
            let published = first[0].published.map(|count| format!("published {count}"));
            let more = shown(Some(disputes.len() - 1).filter(|&more| more > 0), |more| {
                format!("; so do those on {} more", counted(more, "problem"))
            });
            return format!(
                "DISAGREEMENT on {}: {} differ{more}.",
                heading(&first[0].subject),
                first.iter().filter_map(answer).chain(published).join(", ")
            );
        }
        if let Some(row) = rows.iter().find(|row| row.wrong_answer) {
            return format!("WRONG ANSWER from {} on {}.", self.label(row), heading(&row.subject));
        }
        let is_complete = |row: &&Record| row.status == Status::Complete;
        let among_engines = self
            .comparison
            .by_problem()
            .iter()
            .any(|rows| rows.iter().copied().filter(is_complete).count() > 1);
        let who = if rows.iter().all(|row| row.status == Status::Complete) {
            "All engines"
        } else {
            "The engines that finished"
        };
        match (among_engines, rows.iter().filter(is_complete).any(|row| row.published.is_some())) {
            (true, true) => format!("{who} agree with each other and with the published counts."),
            (true, false) => format!("{who} agree with each other."),
            (false, true) => "The answers agree with the published counts.".to_owned(),
            (false, false) => {
                "No two engines finished the same problem, so there is nothing to agree on.".to_owned()
            }
        }
    }
}

/// What went wrong in a row, and why.
fn trouble(row: &Record) -> Option<(&'static str, String)> {
    let why = shown(row.reason.as_ref(), |reason| format!(": {reason}"));
    Some(match row.status {
        Status::Complete | Status::Interrupted => return None,
        Status::Timeout => {
            ("timed out on", shown(row.timeout_seconds, |limit| format!(" after {}", duration(limit))))
        }
        Status::GaveUp => ("gave up on", why),
        Status::Skipped => ("skipped", why),
        Status::Unsupported => ("declined", why),
        Status::Failed => ("failed on", why),
    })
}

fn listed(subjects: &[&Subject]) -> String {
    match subjects {
        [only] if only.is_size() => format!("n = {}", only.problem),
        [only] => only.problem.clone(),
        [first, .., last] if subjects.iter().all(|subject| subject.is_size()) => {
            format!("n = {} to {}", first.problem, last.problem)
        }
        _ => format!("{} problems", grouped(subjects.len() as u64)),
    }
}

fn heading(subject: &Subject) -> String {
    let name = if subject.is_size() { format!("n = {}", subject.problem) } else { subject.problem.clone() };
    let squares = |noun, squares: &[crate::problem::Square]| {
        (!squares.is_empty()).then(|| format!("{noun} on {}", squares.iter().join(" ")))
    };
    let added = [
        squares("queens", &subject.queens),
        squares("blocks", &subject.blocks),
        subject.diagonals.map(|count| counted(count, "diagonal")),
    ];
    std::iter::once(name).chain(added.into_iter().flatten()).join(", ")
}

/// The machine, the versions and the command line.
pub(super) fn facts(place: &Environment) -> Vec<(&'static str, String)> {
    let cores = shown(place.cores, |cores| format!(", {}", counted(cores, "core")));
    let command =
        shlex::try_join(place.command.iter().map(String::as_str)).unwrap_or_else(|_| place.command.join(" "));
    let facts = [
        ("File", place.source.clone().unwrap_or_default()),
        (
            "Machine",
            format!(
                "{}{cores}, {} {}, vectors: {}",
                place.cpu.as_deref().unwrap_or("Unknown CPU"),
                place.os,
                place.arch,
                place.simd
            ),
        ),
        ("Versions", format!("queens {}, {}", place.version, place.sat_solver)),
        ("Date", place.date.clone()),
        ("Command", command),
    ];
    facts
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (name, printable(&value)))
        .collect()
}
