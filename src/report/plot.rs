//! The geometry of the plots. `templates/plot.svg` draws it.

use itertools::Itertools;
use serde::Serialize;

use super::figures::{duration, grouped};
use super::summary::View;
use crate::compare::{Comparison, Record};
use crate::search::Status;
use crate::words::printable;

const LEFT: f64 = 76.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 340.0;
const LEGEND_TOP: f64 = 412.0;
const LEGEND_LINE: f64 = 22.0;

#[derive(Serialize)]
pub(super) struct Plot {
    title: &'static str,
    x_name: &'static str,
    y_name: &'static str,
    frame: [f64; 4],
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    series: Vec<Series>,
    /// Where the legend explains the mark of a timeout, if there is one.
    timeout_key: Option<(f64, f64)>,
    pub(super) height: f64,
}

#[derive(Serialize)]
struct Series {
    label: String,
    key: (f64, f64),
    path: String,
    /// Leads on to a timeout, whose cross may lie under those of others.
    tail: String,
    points: Vec<Point>,
}

#[derive(Clone, Serialize)]
struct Point {
    x: f64,
    y: f64,
    is_timeout: bool,
    tip: String,
}

/// A value to plot, whether it is a timeout, and its words.
type Height = (f64, bool, String);

/// How values map to an axis.
#[derive(Clone, Copy)]
enum Scale {
    Whole,
    /// Logarithmic, for sizes that span orders of magnitude.
    Amount,
    Seconds,
}

struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
}

impl Axis {
    fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.minmax().into_option().unwrap_or((1.0, 1.0));
        let (low, high) = match scale {
            Scale::Whole => (low - 0.03 * (high - low).max(10.0), high + 0.03 * (high - low).max(10.0)),
            _ => (low.log10().floor(), high.log10().ceil().max(low.log10().floor() + 1.0)),
        };
        Self { scale, low, high }
    }

    /// To a tenth of a pixel.
    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let value = if matches!(self.scale, Scale::Whole) { value } else { value.log10() };
        (10.0 * (from + (to - from) * (value - self.low) / (self.high - self.low))).round() / 10.0
    }

    fn ticks(&self, from: f64, to: f64) -> Vec<(f64, String)> {
        let span = self.high - self.low;
        let steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = steps
            .into_iter()
            .find(|step| span / step <= if self.high < 100.0 { 12.0 } else { 6.0 })
            .unwrap_or(span);
        let marks = (0..=12)
            .map(|index| ((self.low / step).ceil() + f64::from(index)) * step)
            .filter(|&mark| mark <= self.high);
        let tick = |mark: f64| {
            let value = if matches!(self.scale, Scale::Whole) { mark } else { 10_f64.powf(mark) };
            let label = match self.scale {
                Scale::Seconds => duration(value).replace(".00 ", " ").replace(".0 ", " "),
                Scale::Amount if value >= 1e6 => format!("{} M", grouped((value / 1e6).round() as u64)),
                _ => grouped(value.round() as u64),
            };
            (self.place(value, from, to), label)
        };
        marks.map(tick).collect()
    }
}

/// A plot before it is laid out: points are still in their own units.
struct Draft {
    title: &'static str,
    x: (&'static str, Scale),
    y: (&'static str, Scale),
    is_staircase: bool,
    series: Vec<(String, Vec<Point>)>,
}

impl Draft {
    fn lay_out(mut self) -> Option<Plot> {
        self.series.retain(|(_, points)| !points.is_empty());
        let points = || self.series.iter().flat_map(|(_, points)| points);
        points().next()?;
        let x = Axis::new(self.x.1, points().map(|point| point.x));
        let y = Axis::new(self.y.1, points().map(|point| point.y).chain(self.is_staircase.then_some(0.0)));

        let longest = self.series.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).max(10);
        let columns = (((RIGHT - LEFT) / (52.0 + 7.5 * longest as f64)) as usize).max(1);
        let key = |index: usize| {
            (
                LEFT + ((index % columns) as f64 * (RIGHT - LEFT) / columns as f64).round(),
                LEGEND_TOP + (index / columns) as f64 * LEGEND_LINE,
            )
        };
        let timeout_key = points().any(|point| point.is_timeout).then(|| key(self.series.len()));
        let height = timeout_key.unwrap_or(key(self.series.len() - 1)).1 + LEGEND_LINE;

        let series = self.series.iter().enumerate().map(|(index, (label, points))| {
            let placed = |point: &Point| Point {
                x: x.place(point.x, LEFT, RIGHT),
                y: y.place(point.y, BOTTOM, TOP),
                ..point.clone()
            };
            let points = points.iter().map(placed).collect_vec();
            let steps = points.iter().filter(|point| !point.is_timeout).enumerate().map(
                |(position, Point { x, y, .. })| match position {
                    0 => format!("M{x} {y}"),
                    _ if self.is_staircase => format!("H{x} V{y}"),
                    _ => format!("L{x} {y}"),
                },
            );
            let tail = match &points[..] {
                [.., last, timeout] if timeout.is_timeout => {
                    format!("M{} {}L{} {}", last.x, last.y, timeout.x, timeout.y)
                }
                _ => String::new(),
            };
            Series {
                label: printable(label),
                tail,
                key: key(index),
                path: steps.format(" ").to_string(),
                points,
            }
        });
        Some(Plot {
            title: self.title,
            x_name: self.x.0,
            y_name: self.y.0,
            frame: [LEFT, RIGHT, TOP, BOTTOM],
            x_ticks: x.ticks(LEFT, RIGHT),
            y_ticks: y.ticks(BOTTOM, TOP),
            series: series.collect(),
            timeout_key,
            height,
        })
    }
}

/// Each plot that the comparison has data for.
pub(super) fn plots(comparison: &Comparison) -> Vec<Plot> {
    let view = View::new(comparison);
    let contenders = comparison.by_contender();
    let against_n = |rows: &[&Record], value: &dyn Fn(&Record) -> Option<Height>| {
        let point = |row: &&Record| {
            let (n, (y, is_timeout, tip)) = (row.subject.n.filter(|_| row.subject.is_size())?, value(row)?);
            (y.is_finite() && y > 0.0).then(|| Point {
                x: n as f64,
                y,
                is_timeout,
                tip: format!("n = {n}: {tip}"),
            })
        };
        rows.iter().filter_map(point).sorted_by(|a, b| a.x.total_cmp(&b.x)).collect_vec()
    };

    let time = |row: &Record| match row.status {
        Status::Timeout => row
            .timeout_seconds
            .or(row.seconds)
            .map(|limit| (limit, true, format!("timed out after {}", duration(limit)))),
        _ => row.time().map(|time| (time, false, duration(time))),
    };
    let times = Draft {
        title: "Time against board size",
        x: ("board size n", Scale::Whole),
        y: ("median time (log scale)", Scale::Seconds),
        is_staircase: false,
        series: contenders.iter().map(|rows| (view.label(rows[0]), against_n(rows, &time))).collect(),
    };

    let clauses = |row: &Record| {
        row.clauses.map(|clauses| (clauses as f64, false, format!("{} clauses", grouped(clauses))))
    };
    let encodings = comparison.results.iter().filter_map(|row| row.encoding.as_ref()).unique().collect_vec();
    let of_encoding = |name: &&String| {
        let rows = comparison
            .results
            .iter()
            .filter(|row| row.encoding.as_ref() == Some(name) && row.clauses.is_some());
        ((*name).clone(), against_n(&rows.unique_by(|row| &row.subject.problem).collect_vec(), &clauses))
    };
    let sizes = Draft {
        title: "CNF size against board size",
        x: ("board size n", Scale::Whole),
        y: ("clauses (log scale)", Scale::Amount),
        is_staircase: false,
        series: encodings.iter().filter(|_| encodings.len() > 1).map(of_encoding).collect(),
    };

    let decided = |rows: &Vec<&Record>| {
        let times = rows
            .iter()
            .filter(|row| !row.subject.is_size())
            .filter_map(|row| Some((row.time()?, &row.subject.problem)));
        let point = |(rank, (time, name)): (usize, (f64, &String))| Point {
            x: time,
            y: (rank + 1) as f64,
            is_timeout: false,
            tip: format!("{}: {}", printable(name), duration(time)),
        };
        let mut points = times.sorted_by(|a, b| a.0.total_cmp(&b.0)).enumerate().map(point).collect_vec();
        let timeouts =
            rows.iter().filter(|row| !row.subject.is_size() && row.status == Status::Timeout).collect_vec();
        if let Some(limit) = timeouts.first().and_then(|row| row.timeout_seconds).filter(|&limit| limit > 0.0)
        {
            let names = timeouts.iter().map(|row| printable(&row.subject.problem)).join(", ");
            points.push(Point {
                x: limit,
                y: points.len() as f64,
                is_timeout: true,
                tip: format!("timed out on {names}"),
            });
        }
        (view.label(rows[0]), points)
    };
    let instances = Draft {
        title: "Instances solved against time",
        x: ("time allowed for each instance (log scale)", Scale::Seconds),
        y: ("instances solved or refuted", Scale::Whole),
        is_staircase: true,
        series: contenders.iter().map(decided).collect(),
    };
    [times, sizes, instances].into_iter().filter_map(Draft::lay_out).collect()
}
