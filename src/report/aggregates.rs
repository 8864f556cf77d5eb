//! The tables that summarise many rows.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::notes::listed;
use super::size_axis::SizeAxis;
use super::table::{Cell, Table};
use super::view::{View, by_named_size, by_size, heading_if_needed, size_cell};
use crate::compare::measure::Distribution;
use crate::compare::standing::{Entry, Pairing, Ranking, on_shared_problems};
use crate::compare::transition::half_point;
use crate::compare::{Record, grouped};
use crate::problem::BoardSize;
use crate::search::Status;
use crate::words::counted;

const INTERVAL: &str = ">95% interval";
/// The columns of [`View::distribution`].
const DISTRIBUTION: [&str; 7] = [
    "engine",
    ">answered",
    ">gave up",
    ">mean",
    ">median",
    INTERVAL,
    ">maximum",
];

fn whole(number: usize) -> Cell {
    Cell::Whole(number as u64)
}

fn if_any(number: usize) -> Cell {
    Cell::of(Some(number).filter(|&number| number > 0), whole)
}

fn ended(rows: &[&Record], status: Status) -> usize {
    rows.iter().filter(|row| row.status == status).count()
}

fn answered(rows: &[&Record]) -> Cell {
    Cell::Share(
        ended(rows, Status::Complete),
        rows.iter().filter(|row| row.was_tried()).count(),
    )
}

/// A lead counts as real if chance alone would give it less often than this.
const SIGNIFICANCE: f64 = 0.05;

/// Whether a lead is in doubt. With five seeds the sign test is never significant, so a contender
/// that never loses also has a real lead if the whole interval of its factor is above 1.
fn may_be_chance(pairing: &Pairing) -> bool {
    let [_, losses, _] = pairing.score;
    let is_clear = matches!(pairing.ratio, Some((_, Some([low, _]))) if low > 1.0);
    pairing.p_value >= SIGNIFICANCE && !(losses == 0 && is_clear)
}

/// The number of answers, and the time of all runs.
fn total(entry: &Entry<'_>) -> (usize, f64) {
    (
        ended(&entry.rows, Status::Complete),
        entry.rows.iter().filter_map(|row| row.seconds).sum(),
    )
}

/// The contenders with the most answers come first, and among them the fastest.
fn by_totals<'a>(ranking: &'a Ranking<'_>) -> impl Iterator<Item = Entry<'a>> {
    let entries = ranking
        .entries()
        .filter(|entry| !entry.rows.is_empty())
        .map(|entry| (total(&entry), entry));
    entries
        .sorted_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)))
        .map(|(_, entry)| entry)
}

impl View<'_> {
    pub(super) fn totals(&self) -> Option<Table> {
        let mut table = Table::new(
            "Totals",
            &[
                "engine",
                ">answered",
                ">unsolvable",
                ">timed out",
                ">total time",
            ],
        );
        let line = |entry: Entry<'_>| {
            let (answers, seconds) = total(&entry);
            vec![
                Cell::Label(entry.label.to_owned()),
                Cell::Share(answers, entry.rows.len()),
                if_any(
                    entry
                        .rows
                        .iter()
                        .filter(|row| row.count() == Some(0))
                        .count(),
                ),
                if_any(ended(&entry.rows, Status::Timeout)),
                Cell::Seconds(seconds),
            ]
        };
        for ranking in &self.rankings {
            table.add(None, by_totals(ranking).map(line));
        }
        table.explained(self.basis_of_ranking())
    }

    /// Whether the ranking by PAR-2 differs from the order of the totals.
    pub(super) fn par2_changes_ranking(&self) -> bool {
        self.rankings
            .iter()
            .filter(|ranking| ranking.races() > 0)
            .any(|ranking| {
                let by_par2 = ranking
                    .ranked(self.measure)
                    .into_iter()
                    .map(|entry| entry.label);
                !by_par2.eq(by_totals(ranking).map(|entry| entry.label))
            })
    }

    /// Whether the best contender's lead over the second could be chance.
    pub(super) fn lead_may_be_chance(&self) -> bool {
        self.best_two()
            .is_some_and(|(first, second)| may_be_chance(&first.against(&second, self.measure)))
    }

    pub(super) fn summary(&self) -> Option<Table> {
        let names = [
            "engine",
            ">PAR-2",
            INTERVAL,
            ">solved",
            ">unsolvable",
            ">timed out",
            ">gave up",
            ">unsupported",
            ">failed",
            ">time spent",
        ];
        let mut table = Table::new("Summary", &names);
        let line = |entry: Entry<'_>| {
            let rows = &entry.rows;
            let with_count = |test: fn(u64) -> bool| {
                whole(
                    rows.iter()
                        .filter(|row| row.count_exact().is_some() && test(row.found()))
                        .count(),
                )
            };
            let endings = [
                Status::Timeout,
                Status::GaveUp,
                Status::Unsupported,
                Status::Failed,
            ];
            let mut cells = vec![
                Cell::Label(entry.label.to_owned()),
                Cell::Seconds(entry.par2(self.measure)?),
                Cell::of(entry.interval_of_par2(self.measure), |bounds| {
                    Cell::range(bounds, Cell::Seconds)
                }),
                with_count(|count| count > 0),
                with_count(|count| count == 0),
            ];
            cells.extend(endings.map(|status| if_any(ended(rows, status))));
            let spent = rows
                .iter()
                .filter_map(|row| row.seconds)
                .reduce(|a, b| a + b);
            cells.push(Cell::of(spent, Cell::Seconds));
            Some(cells)
        };
        for ranking in &self.rankings {
            let entries = ranking
                .ranked(self.measure)
                .into_iter()
                .chain(ranking.virtual_best(self.measure));
            table.add(None, entries.filter_map(line));
        }
        let time = if self.measure.is_counter() {
            "time"
        } else {
            self.measure.name()
        };
        let best = if self.contenders.len() > self.rankings.len() {
            " The virtual best is an imaginary contender that is always as fast as the \
             fastest one."
        } else {
            ""
        };
        let basis = self.basis_of_ranking();
        table.explained(format!(
            "PAR-2 is the mean {time}, where a run without an answer counts as twice the time \
             limit.{best} {basis}"
        ))
    }

    /// Says which problems the summary covers, and how the runs were made comparable.
    fn basis_of_ranking(&self) -> String {
        let ranked: usize = self.rankings.iter().map(|ranking| ranking.races()).sum();
        let left_out: usize = self.rankings.iter().map(|ranking| ranking.left_out).sum();
        let first_entries = self
            .rankings
            .iter()
            .filter_map(|ranking| ranking.entries().next());
        let problems = listed(&first_entries.flat_map(|entry| entry.rows).collect_vec());
        let mut text = if left_out == 0 {
            format!("Every line covers {problems}.")
        } else {
            let all = counted(ranked + left_out, "instance");
            format!(
                "Every line covers only the {ranked} of {all} that every contender ran: {problems}."
            )
        };
        if self.rankings.iter().any(|ranking| ranking.has_skipped) {
            text += " A size that was skipped after a timeout counts as a timeout.";
        }
        if self.rankings.iter().any(|ranking| ranking.is_cut) {
            text += " The time limits differ, so the shortest limit is applied to all contenders.";
        }
        text
    }

    pub(super) fn pair(&self) -> Option<Table> {
        let (first, second) = self.best_two()?;
        let pairing = first.against(&second, self.measure);
        let names = [
            "engine", ">wins", ">losses", ">ties", ">p", ">factor", INTERVAL,
        ];
        let mut table = Table::new("Head to head", &names);
        let (ratio, interval) = pairing.ratio.unzip();
        let mut cells = vec![Cell::Label(first.label.to_owned())];
        cells.extend(pairing.score.map(whole));
        cells.extend([
            Cell::Probability(pairing.p_value),
            Cell::of(ratio, Cell::Factor),
            Cell::of(interval.flatten(), |bounds| {
                Cell::range(bounds, Cell::Factor)
            }),
        ]);
        table.add(None, [cells]);
        let conclusion = if may_be_chance(&pairing) {
            "may be chance"
        } else {
            "is unlikely to be chance"
        };
        table.explained(format!(
            "The difference in {measure} between {own} and {other} {conclusion}. p is the \
             probability of so uneven a score between equally good contenders (the sign test). \
             The factor says how many times as much {other} typically needs. It is the geometric \
             mean over the {} of {} pairs of runs in which both answered and neither needed 0. {}",
            pairing.compared,
            first.rows.len(),
            self.basis_of_ranking(),
            own = first.label,
            other = second.label,
            measure = self.measure.name()
        ))
    }

    /// One contender's line.
    fn distribution(&self, label: &str, rows: &[&Record]) -> Vec<Cell> {
        let start = [
            Cell::Label(label.to_owned()),
            answered(rows),
            if_any(ended(rows, Status::GaveUp)),
        ];
        let figures = Distribution::of(rows, self.measure).map(|runs| {
            let [mean, median, maximum] =
                [runs.mean(), runs.median(), runs.quantile(1.0)].map(|figure| self.figure(figure));
            [
                mean,
                median,
                self.interval(runs.interval_of_median()),
                maximum,
            ]
        });
        start
            .into_iter()
            .chain(figures.unwrap_or_default())
            .collect()
    }

    fn over_runs(&self, what: &str) -> String {
        format!(
            "The figures are the {what}{}. \">=\" means that some runs have no answer, so the true value is at least this large.",
            self.measure.name()
        )
    }

    pub(super) fn effort(&self) -> Option<Table> {
        let mut table = Table::new("Effort", &DISTRIBUTION);
        for ranking in &self.rankings {
            let entries = ranking
                .ranked(self.measure)
                .into_iter()
                .filter(|entry| !entry.rows.is_empty());
            table.add(
                None,
                entries.map(|entry| self.distribution(entry.label, &entry.rows)),
            );
        }
        table.explained(format!(
            "{} {}",
            self.over_runs(""),
            self.basis_of_ranking()
        ))
    }

    pub(super) fn seeds(&self) -> Option<Table> {
        let mut table = Table::new(
            "Over seeds",
            &[&[">n"], &DISTRIBUTION[..], &[">quartiles"]].concat(),
        );
        for rows in self.comparison.by_problem() {
            let subject = &rows[0].subject;
            let line = |rows: &Vec<&Record>| {
                let quartiles = Distribution::of(rows, self.measure)
                    .map(|runs| [runs.quantile(0.25)[0], runs.quantile(0.75)[1]]);
                [
                    vec![size_cell(subject)],
                    self.distribution(rows[0].label(), rows),
                    vec![self.interval(quartiles)],
                ]
                .concat()
            };
            let contenders = grouped(rows.iter().copied(), Record::label);
            let seeded = contenders
                .iter()
                .filter(|rows| !rows.iter().map(|row| row.seed).all_equal());
            let title = heading_if_needed(subject, "");
            table.add(title.as_deref(), seeded.map(line));
        }
        table.explained(self.over_runs(""))
    }

    /// A line for each contender, and a column for each size.
    pub(super) fn sizes(&self) -> Option<Table> {
        let sizes = by_size(&self.comparison.results)
            .into_iter()
            .map(|(size, _)| size)
            .collect_vec();
        let names = std::iter::once("engine".to_owned())
            .chain(sizes.iter().map(|size| format!(">{}", size.label())));
        let mut table = Table::new("By size", &names.collect_vec());
        let cell = |rows: &[&Record]| match (Distribution::of(rows, self.measure), answered(rows)) {
            (Some(runs), Cell::Share(part, all)) if part < all && all > 1 => {
                Cell::Among(Box::new(self.figure(runs.median())), part, all)
            }
            (Some(runs), _) => self.figure(runs.median()),
            (None, Cell::Share(1.., _)) => Cell::Empty,
            (None, _) => Cell::NoAnswer(rows[0].status.name()),
        };
        let all_sizes = by_size(&self.comparison.results).into_iter();
        let shared = all_sizes
            .flat_map(|(_, rows)| on_shared_problems(&rows))
            .collect_vec();
        let line = |rows: &Vec<&Record>| {
            let own = by_size(
                shared
                    .iter()
                    .copied()
                    .filter(|row| row.label == rows[0].label),
            );
            let at = |size: &BoardSize| {
                Cell::of(own.iter().find(|(other, _)| other == size), |(_, rows)| {
                    cell(rows)
                })
            };
            std::iter::once(Cell::Label(rows[0].label.clone()))
                .chain(sizes.iter().map(at))
                .collect()
        };
        table.add(None, self.contenders.iter().map(line));
        table.explained(
            self.over_runs("median ") + " Each column covers the same problems for every contender. Brackets show how many runs answered.",
        )
    }

    pub(super) fn shares(&self) -> Option<Table> {
        let transition = self.transition.as_ref()?;
        let names = [
            ">n",
            &format!(">{}", transition.kind),
            ">solvable",
            ">undecided",
            INTERVAL,
        ];
        let mut table = Table::new("Phase transition", &names);
        for levels in transition.by_size() {
            let lines = levels.iter().map(|level| {
                vec![
                    whole(level.n),
                    whole(level.count),
                    Cell::Share(level.solvable, level.instances()),
                    if_any(level.undecided),
                    Cell::range([level.share_low, level.share_high], Cell::Percent),
                ]
            });
            table.add(None, lines);
        }
        table
            .explained("The interval allows for every possible outcome of any undecided instances.")
    }

    pub(super) fn half_points(&self) -> Option<Table> {
        let transition = self.transition.as_ref()?;
        let mut table = Table::new(
            "The 50% point",
            &[">n", &format!(">{}", transition.kind), INTERVAL],
        );
        let lines = transition
            .by_size()
            .filter(|levels| levels.len() > 1)
            .map(|levels| {
                let end = |value: f64| match value {
                    f64::NEG_INFINITY => Cell::Beyond("<=", Box::new(whole(levels[0].count))),
                    f64::INFINITY => {
                        Cell::Beyond(">=", Box::new(whole(levels[levels.len() - 1].count)))
                    }
                    _ => Cell::Number(value),
                };
                let range = |[low, high]: [f64; 2]| {
                    if low == high {
                        end(low)
                    } else {
                        Cell::Range(Box::new([low, high].map(end)))
                    }
                };
                let (point, interval) = half_point(levels);
                vec![whole(levels[0].n), range(point), Cell::of(interval, range)]
            });
        table.add(None, lines);
        table.explained(
            "At this point, half are solvable. It is a range if some instances are undecided.",
        )
    }

    pub(super) fn levels(&self) -> Option<Table> {
        let transition = self.transition.as_ref()?;
        let kind = format!(">{}", transition.kind);
        let mut table = Table::new(
            "Effort across the transition",
            &[&[">n", &kind], &DISTRIBUTION[..]].concat(),
        );
        for levels in transition.by_size() {
            let lines = levels.iter().flat_map(|level| {
                let contenders =
                    grouped(on_shared_problems(&level.rows), Record::label).into_iter();
                contenders.map(|rows| {
                    [
                        vec![whole(level.n), whole(level.count)],
                        self.distribution(rows[0].label(), &rows),
                    ]
                    .concat()
                })
            });
            table.add(None, lines);
        }
        table.explained(self.over_runs(""))
    }

    /// The factor by which the measure grows with each step in n.
    ///
    /// Even and odd sizes differ, so a factor is measured over two steps. The factor itself changes
    /// with n, so the table has a group of lines for each range in which some contender ended.
    pub(super) fn growth(&self) -> Option<Table> {
        // Boards with the same number of squares may differ, so there is no single sequence of
        // sizes.
        let axis = Some(self.size_axis).filter(|&axis| axis != SizeAxis::Squares)?;
        let unit = axis.name();
        let factor = format!(">{} for each step in {unit}", self.measure.name());
        let mut table = Table::new("Growth", &["engine", &factor, "measured from"]);
        let exact_median = |(size, rows): (BoardSize, Vec<&Record>)| {
            let [least, most] = Distribution::of(&rows, self.measure)?.median();
            (least == most && least > 0.0).then_some((axis.value(size), least))
        };
        let medians_of = |rows: &Vec<&Record>| {
            by_named_size(rows)
                .into_iter()
                .filter_map(exact_median)
                .collect()
        };
        let medians: Vec<BTreeMap<usize, f64>> = self.contenders.iter().map(medians_of).collect();
        let last_range =
            |own: &BTreeMap<usize, f64>| Some((*own.keys().nth_back(2)?, *own.keys().next_back()?));
        let ranges: BTreeSet<(usize, usize)> = medians.iter().filter_map(last_range).collect();
        for &(first, last) in &ranges {
            let lines = self
                .contenders
                .iter()
                .zip(&medians)
                .filter_map(|(rows, own)| {
                    let ratio = own.get(&last)? / own.get(&first)?;
                    Some(vec![
                        Cell::Label(rows[0].label.clone()),
                        Cell::Factor(ratio.powf(1.0 / (last - first) as f64)),
                        Cell::text(format!("{unit} = {first} to {last}")),
                    ])
                });
            table.add(None, lines);
        }
        let caution = if ranges.len() > 1 {
            " The factor changes with the size, so compare only lines that were measured over the same sizes."
        } else {
            ""
        };
        table.explained(format!(
            "Each time {unit} grows by 1, the {} is multiplied by this factor.{caution}",
            self.measure.name()
        ))
    }
}
