//! The tables and plots that a report can have, and which of them it shows.

use std::borrow::Cow;

use itertools::Itertools;

use super::error::RenderError;
use super::format::Format;
use super::plot::PlotData;
use super::table::{Cell, Table};
use super::view::{FEW, View};
use crate::compare::measure::Measure;
use crate::compare::{Comparison, Record};
use crate::words::{printable, quoted};

#[derive(Debug)]
pub(crate) struct Item {
    name: &'static str,
    summary: &'static str,
    make: Make,
    /// Whether the item is shown by default.
    is_usual: fn(&View<'_>) -> bool,
}

#[derive(Debug)]
enum Make {
    Table(fn(&View<'_>) -> Option<Table>),
    Plot(fn(&View<'_>) -> Option<PlotData>),
}

const fn table(
    name: &'static str,
    summary: &'static str,
    make: fn(&View<'_>) -> Option<Table>,
    is_usual: fn(&View<'_>) -> bool,
) -> Item {
    Item {
        name,
        summary,
        make: Make::Table(make),
        is_usual,
    }
}

const fn plot(
    name: &'static str,
    summary: &'static str,
    make: fn(&View<'_>) -> Option<PlotData>,
) -> Item {
    Item {
        name,
        summary,
        make: Make::Plot(make),
        is_usual: |_| true,
    }
}

fn has_few_rows(view: &View<'_>) -> bool {
    !view.is_large_set
}

fn has_several_sizes(view: &View<'_>) -> bool {
    !view
        .comparison
        .results
        .iter()
        .filter_map(|row| row.subject.size())
        .all_equal()
}

/// Whether the report shows summaries instead of every row.
fn is_summed_up(view: &View<'_>) -> bool {
    view.transition.is_none() && (view.is_large_set || view.measure != Measure::Time)
}

/// The tables of every row come first.
const TABLES_OF_ROWS: usize = 4;

#[rustfmt::skip]
static ITEMS: [Item; 20] = [
    table("results", "The count, time and memory of every run", |view| view.results(), has_few_rows),
    table("encodings", "The size of every formula, and the times to encode and to solve it", |view| view.encodings(), has_few_rows),
    table("counters", "The placements and backtracks of every run", |view| view.counters(), has_few_rows),
    table("solver-counters", "The conflicts, decisions and nodes of every run", |view| view.solver_counters(), has_few_rows),
    table("totals", "How many problems each contender answered, and in how much time", |view| view.totals(), |view| view.is_a_set),
    table("summary", "The contenders, ranked by PAR-2: the mean time, with a penalty for no answer", |view| view.summary(), |view| view.is_a_set && view.par2_changes_ranking()),
    table("pair", "The best two contenders, with a test of whether the difference is chance", |view| view.pair(), |view| view.is_large_set && view.lead_may_be_chance()),
    table("effort", "Mean, median and maximum for each contender", |view| view.effort(),
        |view| is_summed_up(view) && view.is_a_set && !has_several_sizes(view)),
    table("sizes", "The median for each contender and size", |view| view.sizes(),
        |view| is_summed_up(view) && (has_several_sizes(view) || !view.is_a_set)),
    table("seeds", "The spread over seeds, for each problem and contender", |view| view.seeds(),
        |view| view.comparison.results.iter().unique_by(|row| row.question()).nth(FEW).is_none()),
    table("transition", "The share of solvable instances for each number of constraints", |view| view.shares(), |_| true),
    table("half-point", "The number of constraints at which half of the instances are solvable", |view| view.half_points(), |_| true),
    table("transition-effort", "Mean, median and maximum for each number of constraints", |view| view.levels(), |_| true),
    table("growth", "The factor by which the time grows when n grows by 1", |view| view.growth(), |_| false),
    plot("share-plot", "The share of solvable instances, with its confidence interval", |view| view.share_plot()),
    plot("effort-plot", "The median against the number of constraints", |view| view.effort_plot()),
    plot("size-plot", "The median against board size", |view| view.size_plot()),
    plot("clauses-plot", "The size of each CNF against board size", |view| view.clauses_plot()),
    plot("cactus-plot", "How many instances each contender answers within a given time (a cactus plot)", |view| view.cactus_plot()),
    plot("scatter-plot", "The best two contenders, instance by instance", |view| view.scatter_plot()),
];

/// What a report is to show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub(crate) measure: Measure,
    /// The items to show. If this is empty, the default items are shown.
    pub(crate) only: Vec<&'static Item>,
    /// Labels or engines, as they were typed.
    pub(crate) contenders: Vec<String>,
}

impl Item {
    pub(crate) fn named(name: &str) -> Result<&'static Self, String> {
        let found = ITEMS
            .iter()
            .find(|item| item.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let known = ITEMS.iter().map(|item| item.name).join(", ");
            format!(
                "there is no table or plot {}; choose from {known}",
                quoted(name)
            )
        })
    }

    fn is_plot(&self) -> bool {
        matches!(self.make, Make::Plot(_))
    }

    /// Adds the item, if the results have the data for it.
    fn add_to(&self, contents: &mut Contents, view: &View<'_>) -> Option<()> {
        let name = self.name;
        match self.make {
            Make::Table(make) => contents.tables.push(Table {
                name,
                ..make(view)?
            }),
            Make::Plot(make) => contents.plots.push(PlotData {
                name,
                ..make(view).filter(PlotData::has_points)?
            }),
        }
        Some(())
    }
}

impl Selection {
    /// Whether the format can show what is named.
    pub(crate) fn suits(&self, format: Format) -> Result<(), RenderError> {
        let plot = self.only.iter().find(|item| item.is_plot());
        let table = self.only.iter().find(|item| !item.is_plot());
        Err(RenderError::asked(match (format, plot, table) {
            (Format::Json, ..) if !self.only.is_empty() => {
                "JSON always contains all results; leave out --only, or use --format csv for one \
                 table"
                    .to_owned()
            }
            (Format::Table | Format::Markdown | Format::Csv, Some(plot), _) => {
                format!(
                    "{} is a plot; use --format svg, html, latex or pgfplots",
                    plot.name
                )
            }
            (Format::Svg | Format::Pgfplots, _, Some(table)) => {
                format!(
                    "{} is a table; use --format table, markdown, csv, latex or html",
                    table.name
                )
            }
            (Format::Csv, ..) if self.only.len() > 1 => {
                "a CSV file holds one table; name one with --only".to_owned()
            }
            _ => return Ok(()),
        }))
    }

    /// The rows of the chosen contenders. A name may have commas of its own.
    pub(super) fn apply<'a>(
        &self,
        whole: &'a Comparison,
    ) -> Result<Cow<'a, Comparison>, RenderError> {
        let rows = &whole.results;
        let has_it = |measure: &Measure| rows.iter().any(|row| measure.of(row).is_some());
        if self.measure != Measure::Time && !has_it(&self.measure) {
            return Err(RenderError::asked(format!(
                "no row has the measure {}. These results have {}; run `compare --stats` to \
                 record the contenders' counters",
                self.measure.word(),
                Measure::all().filter(has_it).map(Measure::word).join(", ")
            )));
        } else if self.contenders.is_empty() {
            return Ok(Cow::Borrowed(whole));
        }
        let known = rows
            .iter()
            .filter(|row| row.subject.n.is_some())
            .unique_by(|row| row.label())
            .collect_vec();
        let matching = |name: &str| {
            let by = |field: fn(&Record) -> &str| {
                known
                    .iter()
                    .filter(|row| field(row).eq_ignore_ascii_case(name.trim()))
                    .map(|row| row.label())
                    .collect_vec()
            };
            [by(Record::label), by(Record::engine)]
                .into_iter()
                .find(|labels| !labels.is_empty())
        };
        let mut labels = Vec::new();
        for text in &self.contenders {
            for name in if matching(text).is_some() {
                vec![text.as_str()]
            } else {
                text.split(',').collect()
            } {
                labels.extend(matching(name).ok_or_else(|| {
                    let known = known.iter().map(|row| printable(row.label())).join(", ");
                    RenderError::asked(format!(
                        "there is no contender {}; choose from {known}",
                        quoted(name)
                    ))
                })?);
            }
        }
        let mut chosen = whole.clone();
        chosen.results.retain(|row| labels.contains(&row.label()));
        Ok(Cow::Owned(chosen))
    }
}

/// The contents of a report. Every format that is meant for people is rendered from this.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) tables: Vec<Table>,
    pub(super) plots: Vec<PlotData>,
    pub(super) notes: Vec<String>,
    /// Whether the engines agree. It always comes last.
    pub(super) verdict: String,
}

impl Contents {
    pub(super) fn of(view: &View<'_>, only: &[&Item], format: Format) -> Result<Self, RenderError> {
        let mut contents = Self {
            verdict: printable(&view.verdict()),
            ..Self::default()
        };
        for item in only.iter().unique_by(|item| item.name) {
            item.add_to(&mut contents, view).ok_or_else(|| {
                let there = available(view).map(|item| item.name).join(", ");
                RenderError::asked(format!(
                    "these results have no {}; choose from {there}",
                    item.name
                ))
            })?;
        }
        for (position, item) in ITEMS.iter().enumerate().filter(|_| only.is_empty()) {
            let is_shown = match format {
                // A web page has more room. It collapses the rows, and also summarises the sizes.
                Format::Html if item.name == "totals" => view.has_several_races(),
                Format::Html => position < TABLES_OF_ROWS || (item.is_usual)(view),
                Format::Svg => item.is_plot(),
                Format::Pgfplots => item.is_plot() && contents.plots.is_empty(),
                _ => !item.is_plot() && (item.is_usual)(view),
            };
            if is_shown {
                item.add_to(&mut contents, view);
            }
        }
        let notes = view.notes(
            contents.tables.iter().any(|table| table.name == "results"),
            !only.is_empty(),
        );
        contents.notes = notes.iter().map(|note| printable(note)).collect();
        if only.is_empty() && view.is_large_set && format != Format::Html {
            contents.notes.push("These tables summarise many runs. To see each run, add --only results. For a saved comparison, `queens report FILE --list` names the other tables.".to_owned());
        }
        Ok(contents)
    }
}

pub(super) fn shows_every_row(table: &Table) -> bool {
    ITEMS[..TABLES_OF_ROWS]
        .iter()
        .any(|item| item.name == table.name)
}

fn available(view: &View<'_>) -> impl Iterator<Item = &'static Item> {
    ITEMS
        .iter()
        .filter(|item| item.add_to(&mut Contents::default(), view).is_some())
}

impl Comparison {
    /// Returns the name and the summary of each table and plot that these results have.
    pub(crate) fn items(&self, selection: &Selection) -> Result<Table, RenderError> {
        let chosen = selection.apply(self)?;
        let view = View::new(&chosen, self, selection.measure);
        let mut table = Table::new("", &["name", "shows"]);
        table.add(
            None,
            available(&view).map(|item| [item.name, item.summary].map(Cell::text).into()),
        );
        Ok(table)
    }
}
