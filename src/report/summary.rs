//! What a comparison says, as tables and sentences. Every format for people starts from this.

use itertools::Itertools;
use serde::Serialize;

use super::overview;
use super::table::{Cell, Table};
use super::view::{View, heading, shown};
use crate::compare::{Comparison, Environment, Record};
use crate::sat::{Cardinality, Encoding, Model};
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
        let view = View { comparison };
        Self::with(
            view.details()
                .into_iter()
                .chain([view.growth()])
                .chain(overview::tables(comparison, overview::is_a_set(comparison))),
            &view,
        )
    }

    /// The overview, and the rest. The page has room to show the growth at every size in its own way.
    pub(super) fn for_page(comparison: &Comparison) -> (Vec<Table>, Self) {
        let view = View { comparison };
        (
            overview::tables(comparison, true)
                .rev()
                .filter_map(Table::trimmed)
                .collect(),
            Self::with(view.details(), &view),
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

impl View<'_> {
    fn details(&self) -> [Table; 4] {
        [
            self.results(),
            self.encodings(),
            self.counters(),
            self.solver_counters(),
        ]
    }

    /// One group for each problem and seed, with the cells that `cells` gives after size and engine.
    fn by_problem(
        &self,
        mut table: Table,
        cells: impl Fn(&Record, &[&Record]) -> Option<Vec<Cell>>,
    ) -> Table {
        let has_seeds = !self
            .comparison
            .results
            .iter()
            .filter_map(|row| row.seed)
            .all_equal();
        for rows in self.comparison.by_race() {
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
                    [
                        vec![
                            size.take().unwrap_or_default(),
                            Cell::Label(row.label.clone() + &chosen),
                        ],
                        cells,
                    ]
                    .concat(),
                )
            });
            table.add(
                Some(
                    heading(subject)
                        + &shown(rows[0].seed.filter(|_| has_seeds), |seed| {
                            format!(", seed {seed}")
                        }),
                )
                .filter(|heading| *heading != format!("n = {}", subject.problem))
                .as_deref(),
                full_rows,
            );
        }
        table
    }

    fn results(&self) -> Table {
        let names = [
            ">n",
            "engine",
            ">count",
            ">pieces",
            ">median",
            ">spread",
            ">cpu",
            ">relative",
            ">memory",
            ">vars/clauses",
            "uses",
        ];
        self.by_problem(Table::new("Results", &names), |row, rows| {
            let fastest = rows
                .iter()
                .filter_map(|row| row.time())
                .min_by(f64::total_cmp);
            let uses = [
                (row.uses.symmetry, "S"),
                (row.uses.vectors, "V"),
                (row.uses.threads, "T"),
                (row.method.is_some(), "P"),
            ];
            let has_run = matches!(
                row.status,
                Status::Complete | Status::Timeout | Status::GaveUp
            );
            Some(vec![
                match row.status {
                    Status::Complete => Cell::of(row.count, Cell::Whole),
                    _ => Cell::of(row.count.filter(|_| row.goal == Goal::Count), |count| {
                        Cell::text(format!(">={count}"))
                    }),
                },
                Cell::of(row.optimum(), |(least, most)| match least == most {
                    true => Cell::Whole(least as u64),
                    false => Cell::text(format!("{least}..{most}")),
                }),
                row.time()
                    .map_or_else(|| Cell::NoAnswer(row.status.name()), Cell::Seconds),
                Cell::of(row.spread(), |spread| {
                    Cell::text(format!("±{:.0}%", 100.0 * spread))
                }),
                Cell::of(row.time().and(row.cpu_seconds), Cell::Seconds),
                Cell::of(row.time().zip(fastest), |(time, fastest)| {
                    Cell::Relative(time / fastest)
                }),
                Cell::of(row.peak_bytes.filter(|_| has_run), Cell::Bytes),
                Cell::of(row.variables.zip(row.clauses), |(variables, clauses)| {
                    Cell::text(format!("{variables}/{clauses}"))
                }),
                Cell::text(
                    uses.iter()
                        .filter(|(used, _)| *used && has_run)
                        .map(|(_, letter)| letter)
                        .join(""),
                ),
            ])
        })
    }

    fn encodings(&self) -> Table {
        let names = [
            ">n",
            "engine",
            ">variables",
            ">helpers",
            ">clauses",
            ">encoding",
            ">solving",
        ];
        let is_usual = |row: &Record| {
            row.encoder.is_none()
                && row
                    .cardinality()
                    .is_none_or(|name| name == Cardinality::default().name())
                && row
                    .model()
                    .is_none_or(|name| name == Model::default().name())
                && row
                    .encoding()
                    .is_none_or(|name| name == Encoding::default().name())
        };
        let has_choices = !self.comparison.results.iter().all(is_usual);
        self.by_problem(Table::new("Encodings", &names), |row, _| {
            let sizes = [
                row.variables.filter(|_| has_choices)?,
                row.helper_variables?,
                row.clauses?,
            ];
            let times =
                [row.encode_seconds, row.solve_seconds].map(|time| Cell::of(time, Cell::Seconds));
            Some(sizes.map(Cell::Whole).into_iter().chain(times).collect())
        })
    }

    fn counters(&self) -> Table {
        self.some_counters(
            "Counters",
            &[
                ">n",
                "engine",
                ">placements",
                ">backtracks",
                ">checks",
                ">calls",
                ">steps",
            ],
        )
    }

    fn solver_counters(&self) -> Table {
        self.some_counters(
            "Solver counters",
            &[
                ">n",
                "engine",
                ">decisions",
                ">propagations",
                ">conflicts",
                ">learned",
                ">restarts",
            ],
        )
    }

    fn some_counters(&self, title: &'static str, names: &[&'static str]) -> Table {
        self.by_problem(Table::new(title, names), |row, _| {
            let own = row
                .counters?
                .named()
                .into_iter()
                .filter(|(name, _)| names.iter().any(|column| column[1..] == **name));
            Some(
                own.map(|(_, value)| Cell::of(value, Cell::Whole))
                    .collect_vec(),
            )
            .filter(|values| values.iter().any(|value| *value != Cell::Empty))
        })
    }

    /// For each contender, the factor by which its time grows from each size to the next.
    pub(super) fn growth_steps(&self) -> Vec<(String, Vec<(usize, f64)>)> {
        let of_contender = |rows: Vec<&Record>| {
            let times = overview::by_size(&rows)
                .into_iter()
                .filter_map(|rows| rows[0].subject.n.zip(overview::median_time(&rows)));
            let neighbours = times.sorted_by_key(|&(n, _)| n).tuple_windows();
            let steps = neighbours
                .filter(|((a, _), (b, _))| b - a == 1)
                .map(|((_, before), (n, after))| (n, after / before));
            Some((rows[0].label.clone(), steps.collect_vec()))
                .filter(|(_, steps)| !steps.is_empty())
        };
        self.comparison
            .by_contender()
            .into_iter()
            .filter_map(of_contender)
            .collect()
    }

    /// Even and odd sizes differ, so the last two steps are averaged.
    fn growth(&self) -> Table {
        let mut table = Table::new(
            "Growth",
            &["engine", ">time for each step in n", "measured from"],
        );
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
