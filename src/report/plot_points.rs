//! The plots of a comparison, as points.

use itertools::Itertools;

use super::figures::grouped;
use super::plot::{Band, Curve, Mark, PlotData, Point, Scale, Style};
use super::size_axis::SizeAxis;
use super::view::{View, by_named_size, heading, shown};
use crate::compare::measure::Distribution;
use crate::compare::standing::on_shared_problems;
use crate::compare::statistics::Bounds;
use crate::compare::{self, Record};
use crate::problem::BoardSize;
use crate::search::Status;
use crate::words::{printable, sentence};

fn size_axis(axis: SizeAxis, curves: &[Curve]) -> (String, Scale) {
    let sizes = curves
        .iter()
        .flat_map(|curve| &curve.points)
        .map(|point| point.x);
    let (least, most) = sizes.minmax().into_option().unwrap_or_default();
    let name = if axis == SizeAxis::Side {
        "board size n"
    } else {
        axis.name()
    };
    if least > 0.0 && most >= 100.0 && most >= 30.0 * least {
        (format!("{name} (log scale)"), Scale::Amount)
    } else {
        (name.to_owned(), Scale::Whole)
    }
}

fn gave_up<'a>(rows: &[&'a Record]) -> impl Iterator<Item = &'a Record> {
    rows.iter()
        .copied()
        .filter(|row| row.status == Status::GaveUp)
}

impl View<'_> {
    /// Chooses an axis. A logarithmic scale cannot show 0.
    fn axis(&self, name: &str, mut values: impl Iterator<Item = f64>) -> (String, Scale) {
        match (self.measure.is_counter(), values.any(|value| value <= 0.0)) {
            (true, true) => (name.to_owned(), Scale::Whole),
            (true, false) => (format!("{name} (log scale)"), Scale::Amount),
            (false, _) => (format!("{name} (log scale)"), Scale::Seconds),
        }
    }

    fn title(&self, against: &str) -> String {
        sentence(&format!("{} against {against}", self.measure.name()))
            .trim_end_matches('.')
            .to_owned()
    }

    /// Returns the median of the runs, and its interval. If all runs gave up, it is the median of
    /// what they had used by then.
    fn median(&self, x: usize, place: &str, rows: &[&Record]) -> Option<(Point, Option<Bounds>)> {
        let given_up = gave_up(rows)
            .filter_map(|row| self.measure.of(row))
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let runs = Distribution::of(rows, self.measure);
        let median = runs
            .as_ref()
            .map(Distribution::median)
            .or(given_up.get(given_up.len() / 2).map(|&used| [used; 2]))?;
        let (mark, remark) = match given_up.len() {
            _ if median[0] < median[1] && rows.iter().any(|row| row.status == Status::Timeout) => {
                (Mark::Timeout, ", timed out".to_owned())
            }
            0 => (Mark::Answer, String::new()),
            some => (
                Mark::GaveUp,
                format!(", gave up in {some} of {} runs", rows.len()),
            ),
        };
        let tip = format!("{place}: {}{remark}", self.figure(median));
        let interval = runs
            .filter(|_| mark != Mark::Timeout)
            .and_then(|runs| runs.interval_of_median());
        Some((
            Point {
                x: x as f64,
                y: median[0],
                mark,
                tip,
            },
            interval,
        ))
    }

    fn medians(&self, against: &str, x: (String, Scale), curves: Vec<Curve>) -> PlotData {
        let values = curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|point| point.y);
        let y = self.axis(&format!("median {}", self.measure.name()), values);
        PlotData::new(self.title(against), [x, y], Style::Lines, curves)
    }

    pub(super) fn size_plot(&self) -> Option<PlotData> {
        let curve = |rows: &Vec<&Record>| {
            let points = by_named_size(rows).into_iter().filter_map(|(size, rows)| {
                self.median(self.size_axis.value(size), &size.label(), &rows)
            });
            Curve::with_intervals(&rows[0].label, points.collect())
        };
        let curves = self.contenders.iter().map(curve).collect_vec();
        Some(self.medians("board size", size_axis(self.size_axis, &curves), curves))
    }

    pub(super) fn effort_plot(&self) -> Option<PlotData> {
        let transition = self.transition.as_ref()?;
        let kind = transition.kind;
        let mut curves = Vec::new();
        for levels in transition.by_size() {
            let size = shown(
                Some(levels[0].n).filter(|_| levels.len() < transition.levels.len()),
                |n| format!(", n = {n}"),
            );
            for label in self.contenders.iter().map(|rows| rows[0].label()) {
                let points = levels.iter().filter_map(|level| {
                    let rows = on_shared_problems(&level.rows)
                        .into_iter()
                        .filter(|row| row.label == label);
                    self.median(
                        level.count,
                        &format!("{} {kind}", level.count),
                        &rows.collect_vec(),
                    )
                });
                curves.push(Curve::with_intervals(
                    &format!("{label}{size}"),
                    points.collect(),
                ));
            }
        }
        Some(self.medians(kind, (format!("number of {kind}"), Scale::Whole), curves))
    }

    pub(super) fn share_plot(&self) -> Option<PlotData> {
        let transition = self.transition.as_ref()?;
        let kind = transition.kind;
        let mut curves = Vec::new();
        for levels in transition.by_size() {
            let points = levels.iter().map(|level| {
                let open = shown(Some(level.undecided).filter(|&open| open > 0), |open| {
                    format!(", and {open} undecided")
                });
                let point = Point {
                    x: level.count as f64,
                    y: 100.0 * level.share()[0],
                    mark: if level.undecided > 0 {
                        Mark::AtLeast
                    } else {
                        Mark::Answer
                    },
                    tip: format!(
                        "{} {kind}: {} of {}{open}",
                        level.count,
                        level.solvable,
                        level.instances()
                    ),
                };
                (
                    point,
                    Some([level.share_low, level.share_high].map(|share| 100.0 * share)),
                )
            });
            let mut curve =
                Curve::with_intervals(&format!("n = {}", levels[0].n), points.collect());
            if levels.iter().any(|level| level.undecided > 0) {
                let spans = levels
                    .iter()
                    .map(|level| (level.count as f64, level.share().map(|share| 100.0 * share)));
                curve.bands.push(Band {
                    is_undecided: true,
                    spans: spans.collect(),
                });
            }
            curves.push(curve);
        }
        let axes = [
            (format!("number of {kind}"), Scale::Whole),
            ("solvable".to_owned(), Scale::Percent),
        ];
        Some(PlotData::new(
            format!("Share of solvable instances against {kind}"),
            axes,
            Style::Lines,
            curves,
        ))
    }

    pub(super) fn clauses_plot(&self) -> Option<PlotData> {
        let rows = self
            .comparison
            .results
            .iter()
            .filter(|row| row.clauses > Some(0))
            .collect_vec();
        let names_model = !rows.iter().filter_map(|row| row.model()).all_equal();
        let names_rules = !rows
            .iter()
            .map(|row| &row.subject.rules_fingerprint)
            .all_equal();
        let name = |row: &Record| {
            let parts = [
                row.model().filter(|_| names_model),
                row.encoding(),
                row.cardinality(),
                row.encoder.as_deref(),
                names_rules.then_some(row.subject.variant.as_str()),
            ];
            parts.into_iter().flatten().join("/")
        };
        let point = |(size, rows): (BoardSize, Vec<&Record>)| {
            let clauses = rows[0].clauses?;
            let tip = format!("{}: {} clauses", size.label(), grouped(clauses));
            Some(Point {
                x: self.size_axis.value(size) as f64,
                y: clauses as f64,
                mark: Mark::Answer,
                tip,
            })
        };
        let kinds = compare::grouped(rows.iter().copied(), |row| {
            (name(row), &row.subject.rules_fingerprint)
        });
        let curve = |rows: &Vec<&Record>| {
            Curve::new(
                &name(rows[0]),
                by_named_size(rows).into_iter().filter_map(point).collect(),
            )
        };
        let curves = kinds.iter().map(curve).collect_vec();
        let axes = [
            size_axis(self.size_axis, &curves),
            ("clauses (log scale)".to_owned(), Scale::Amount),
        ];
        (kinds.len() > 1).then(|| {
            PlotData::new(
                "CNF size against board size".to_owned(),
                axes,
                Style::Lines,
                curves,
            )
        })
    }

    /// Uses only the races that all contenders ran, because a curve with more races would look
    /// better.
    pub(super) fn cactus_plot(&self) -> Option<PlotData> {
        let mut curves = Vec::new();
        for entry in self
            .rankings
            .iter()
            .filter(|_| self.is_a_set && self.has_several_races())
            .flat_map(|ranking| ranking.entries())
        {
            let used = |status: Status| {
                let rows = entry.rows.iter().filter(move |row| row.status == status);
                rows.filter_map(|&row| Some((self.measure.of(row)?, row)))
                    .sorted_by(|a, b| a.0.total_cmp(&b.0))
            };
            let answer = |(rank, (x, row)): (u32, (f64, &Record))| Point {
                x,
                y: f64::from(rank),
                mark: Mark::Answer,
                tip: format!("{}: {}", instance(row), self.value(x)),
            };
            let mut points = (1..).zip(used(Status::Complete)).map(answer).collect_vec();
            let (last, y) = points.last().map_or((0.0, 0.0), |point| (point.x, point.y));
            for (status, mark, words) in [
                (Status::GaveUp, Mark::GaveUp, "gave up"),
                (Status::Timeout, Mark::Timeout, "timed out"),
            ] {
                let mut rows = used(status);
                let tip = format!("{words} on {}", rows.len());
                points.extend(rows.next_back().map(|(x, _)| Point {
                    x: x.max(last),
                    y,
                    mark,
                    tip,
                }));
            }
            curves.push(Curve::new(entry.label, points));
        }
        let values = curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|point| point.x);
        let axes = [
            self.axis(
                &format!("{} for each instance", self.measure.name()),
                values,
            ),
            ("instances answered".to_owned(), Scale::Whole),
        ];
        Some(PlotData::new(
            format!("Instances solved against {}", self.measure.name()),
            axes,
            Style::Staircase,
            curves,
        ))
    }

    /// Draws a point for each race in which both contenders have a measure above zero.
    pub(super) fn scatter_plot(&self) -> Option<PlotData> {
        let (first, second) = self.best_two().filter(|_| self.is_a_set)?;
        let mut curves =
            ["solvable", "unsolvable", "undecided"].map(|kind| Curve::new(kind, Vec::new()));
        for (a, b) in first.rows.iter().zip(&second.rows) {
            let Some((x, y)) = self.measure.of(a).zip(self.measure.of(b)) else {
                continue;
            };
            let mark = match [a.status, b.status] {
                both if both.contains(&Status::Timeout) => Mark::Timeout,
                both if both.contains(&Status::GaveUp) => Mark::GaveUp,
                _ => Mark::Answer,
            };
            let tip = format!("{}: {} and {}", instance(a), self.value(x), self.value(y));
            let kind = a
                .count_exact()
                .or(b.count_exact())
                .map_or(2, |count| usize::from(*count == 0));
            curves[kind].points.push(Point { x, y, mark, tip });
        }
        let values = || {
            curves
                .iter()
                .flat_map(|curve| &curve.points)
                .flat_map(|point| [point.x, point.y])
        };
        let axes = [first.label, second.label]
            .map(|label| self.axis(&format!("{} of {label}", self.measure.name()), values()));
        Some(PlotData::new(
            "One contender against another".to_owned(),
            axes,
            Style::Scatter,
            curves.into(),
        ))
    }
}

fn instance(row: &Record) -> String {
    printable(&heading(&row.subject)) + &shown(row.seed, |seed| format!(", seed {seed}"))
}
