//! The tables that show every row.

use itertools::Itertools;

use super::table::{Cell, Table};
use super::view::{View, heading_if_needed, shown, size_cell};
use crate::compare::Record;
use crate::sat::{Cardinality, Encoding, Model};
use crate::search::{Goal, Status};

impl View<'_> {
    /// One group for each problem and seed, with the cells that `cells` gives after size and
    /// engine.
    fn by_problem(
        &self,
        mut table: Table,
        cells: impl Fn(&Record, &[&Record]) -> Option<Vec<Cell>>,
    ) -> Option<Table> {
        let has_seeds = !self
            .comparison
            .results
            .iter()
            .filter_map(|row| row.seed)
            .all_equal();
        for rows in self.comparison.by_race() {
            let subject = &rows[0].subject;
            let mut size = Some(size_cell(subject));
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
            let seed = shown(rows[0].seed.filter(|_| has_seeds), |seed| {
                format!(", seed {seed}")
            });
            table.add(heading_if_needed(subject, &seed).as_deref(), full_rows);
        }
        table.trimmed()
    }

    pub(super) fn results(&self) -> Option<Table> {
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
                .filter_map(|row| row.first_identical(rows).time())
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
                    Status::Complete => Cell::of(row.count.clone(), Cell::Count),
                    _ => Cell::of(
                        row.count.as_ref().filter(|_| row.goal == Goal::Count),
                        |count| Cell::text(format!(">={count}")),
                    ),
                },
                Cell::of(row.optimum(), |(least, most)| {
                    if least == most {
                        Cell::Whole(least as u64)
                    } else {
                        Cell::text(format!("{least}..{most}"))
                    }
                }),
                row.time()
                    .map_or_else(|| Cell::NoAnswer(row.status.name()), Cell::Seconds),
                Cell::of(row.spread(), |spread| {
                    Cell::text(format!("±{:.0}%", 100.0 * spread))
                }),
                Cell::of(row.time().and(row.cpu_seconds), Cell::Seconds),
                Cell::of(
                    row.time()
                        .and(row.first_identical(rows).time())
                        .zip(fastest),
                    |(time, fastest)| Cell::Relative(time / fastest),
                ),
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

    pub(super) fn encodings(&self) -> Option<Table> {
        let names = [
            ">n",
            "engine",
            ">variables",
            ">auxiliary",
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

    pub(super) fn counters(&self) -> Option<Table> {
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
                ">states",
                ">widest_layer",
            ],
        )
    }

    pub(super) fn solver_counters(&self) -> Option<Table> {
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
                ">nodes",
                ">failures",
            ],
        )
    }

    fn some_counters(&self, title: &'static str, names: &[&'static str]) -> Option<Table> {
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
}
