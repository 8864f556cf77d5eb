//! The geometry of the plots. `templates/plot.svg` draws it.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use super::figures::{duration, grouped};
use crate::words::printable;

pub(super) const WIDE: f64 = 650.0;
/// For a phone, where the wide one would shrink until its words cannot be read.
pub(super) const NARROW: f64 = 370.0;
const LEFT: f64 = 76.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 340.0;
const LEGEND_TOP: f64 = 412.0;
const LEGEND_LINE: f64 = 22.0;
const LETTER_WIDTH: f64 = 7.5;
/// How far apart marks are set that would hide each other.
const DODGE: f64 = 14.0;
const MOST_DODGED: f64 = 126.0;

#[derive(Serialize)]
pub(super) struct Plot {
    title: String,
    x_name: String,
    y_name: String,
    frame: [f64; 4],
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    series: Vec<Series>,
    has_diagonal: bool,
    /// Where the legend explains the mark of a timeout, if there is one.
    timeout_key: Option<(f64, f64)>,
    width: f64,
    pub(super) height: f64,
}

#[derive(Serialize)]
struct Series {
    label: String,
    /// The label in the lines of the legend.
    lines: Vec<String>,
    key: (f64, f64),
    path: String,
    /// Leads on to a timeout.
    tail: String,
    points: Vec<Point>,
}

#[derive(Clone, Serialize)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) is_timeout: bool,
    pub(super) tip: String,
}

/// How values map to an axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Whole,
    Percent,
    /// Logarithmic, as is the next.
    Amount,
    Seconds,
}

#[derive(Clone, Copy)]
struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
}

impl Axis {
    fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.minmax().into_option().unwrap_or((1.0, 1.0));
        let (low, high, least_span) = match scale {
            Scale::Whole => (low, high, 2.0),
            Scale::Percent => (0.0, 100.0, 0.0),
            _ => (low.log10(), high.log10(), 0.6),
        };
        let margin = (0.04 * (high - low)).max((least_span - (high - low)) / 2.0);
        Self {
            scale,
            low: low - margin,
            high: high + margin,
        }
    }

    fn is_linear(&self) -> bool {
        matches!(self.scale, Scale::Whole | Scale::Percent)
    }

    /// To a tenth of a pixel.
    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let value = if self.is_linear() {
            value
        } else {
            value.log10()
        };
        (10.0 * (from + (to - from) * (value - self.low) / (self.high - self.low))).round() / 10.0
    }

    /// `room` is what a label needs along the axis.
    fn ticks(&self, from: f64, to: f64, room: f64) -> Vec<(f64, String)> {
        let room = if self.is_linear() && self.high < 99.0 {
            room.min(38.0)
        } else {
            room
        };
        let (span, most) = (self.high - self.low, (to - from).abs() / room);
        let round = |powers: std::ops::Range<i32>| {
            powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
        };
        let step = round(0..20)
            .find(|step| span / step <= most)
            .unwrap_or(span);
        let multiples = (0..=20)
            .map(|index| ((self.low / step).ceil() + f64::from(index)) * step)
            .filter(|&mark| mark <= self.high);
        let values = match self.is_linear() {
            true => multiples.filter(|&mark| mark >= 0.0).collect_vec(),
            false if span * 3.0 <= most.max(4.0) => round(-10..20)
                .filter(|value| (self.low..=self.high).contains(&value.log10()))
                .collect(),
            false => multiples.map(|mark| 10_f64.powf(mark)).collect(),
        };
        let label = |value: f64| match self.scale {
            Scale::Seconds => duration(value).replace(".00 ", " ").replace(".0 ", " "),
            Scale::Percent => format!("{}%", value.abs()),
            Scale::Amount if value >= 1e6 => format!("{} M", grouped((value / 1e6).round() as u64)),
            _ => grouped(value.round() as u64),
        };
        values
            .into_iter()
            .map(|value| (self.place(value, from, to), label(value)))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Lines,
    Staircase,
    /// Points alone, on two equal axes.
    Scatter,
}

/// A plot before it is laid out: points are still in their own units.
pub(super) struct Draft {
    pub(super) title: String,
    pub(super) x: (String, Scale),
    pub(super) y: (String, Scale),
    pub(super) style: Style,
    pub(super) series: Vec<(String, Vec<Point>)>,
}

fn in_lines(text: &str, width: f64) -> Vec<String> {
    textwrap::wrap(&printable(text), (width / LETTER_WIDTH) as usize)
        .into_iter()
        .map(Into::into)
        .collect()
}

/// An axis has room for one line, so a long name loses its middle.
fn shortened(text: &str, width: f64) -> String {
    let (letters, half) = (
        printable(text).chars().collect_vec(),
        (width / LETTER_WIDTH) as usize / 2,
    );
    match letters.len() > 2 * half {
        true => letters[..half]
            .iter()
            .chain(&['…'])
            .chain(&letters[letters.len() - half..])
            .collect(),
        false => letters.iter().collect(),
    }
}

impl Draft {
    pub(super) fn lay_out(&self, width: f64) -> Option<Plot> {
        let drawn = self
            .series
            .iter()
            .filter(|(_, points)| !points.is_empty())
            .collect_vec();
        let (points, right) = (|| drawn.iter().flat_map(|(_, points)| points), width - 24.0);
        points().next()?;
        let [x, y] = match self.style {
            Style::Scatter => {
                [Axis::new(self.x.1, points().flat_map(|point| [point.x, point.y])); 2]
            }
            style => {
                let heights = points()
                    .map(|point| point.y)
                    .chain((style == Style::Staircase).then_some(0.0));
                [
                    Axis::new(self.x.1, points().map(|point| point.x)),
                    Axis::new(self.y.1, heights),
                ]
            }
        };

        let indent = if width < WIDE { 8.0 } else { LEFT };
        let longest = drawn
            .iter()
            .map(|(label, _)| label.chars().count())
            .max()
            .unwrap_or(0)
            .max(10);
        let columns = (((right - indent) / (52.0 + LETTER_WIDTH * longest as f64)) as usize).max(1);
        let mut cell = 0;
        let mut next_key = |lines: usize| {
            let index = cell;
            cell += lines.max(1);
            (
                indent + ((index % columns) as f64 * (right - indent) / columns as f64).round(),
                LEGEND_TOP + (index / columns) as f64 * LEGEND_LINE,
            )
        };

        // A timeout only says "more than this", so crosses that would hide each other move on in that direction.
        let place_of = |point: &Point| {
            (point.is_timeout && self.style != Style::Scatter)
                .then_some((point.x.to_bits(), point.y.to_bits()))
        };
        let stacked = points()
            .filter_map(place_of)
            .counts()
            .into_values()
            .max()
            .unwrap_or(1) as f64
            - 1.0;
        let dodge = DODGE.min(MOST_DODGED / stacked);
        let [across, up] = if self.style == Style::Staircase {
            [dodge, 0.0]
        } else {
            [0.0, dodge]
        };
        let (last_x, last_y) = (right - stacked * across, TOP + stacked * up);

        let (mut crosses, mut series) = (HashMap::new(), Vec::new());
        for (label, points) in &drawn {
            let mut placed = |point: &Point| {
                let earlier = place_of(point).map_or(0.0, |place| {
                    *crosses
                        .entry(place)
                        .and_modify(|count| *count += 1.0)
                        .or_insert(0.0)
                });
                let (x, y) = (
                    x.place(point.x, LEFT, last_x),
                    y.place(point.y, BOTTOM, last_y),
                );
                Point {
                    x: x + earlier * across,
                    y: y - earlier * up,
                    ..point.clone()
                }
            };
            let (points, lines) = (
                points.iter().map(&mut placed).collect_vec(),
                in_lines(label, width - indent - 40.0),
            );
            let (path, tail) = self.paths(&points);
            series.push(Series {
                label: printable(label),
                key: next_key(lines.len()),
                lines,
                path,
                tail,
                points,
            });
        }
        let timeout_key = points().any(|point| point.is_timeout).then(|| next_key(1));
        Some(Plot {
            title: self.title.clone(),
            x_name: shortened(&self.x.0, width - 40.0),
            y_name: shortened(&self.y.0, BOTTOM),
            frame: [LEFT, right, TOP, BOTTOM],
            x_ticks: x.ticks(LEFT, last_x, 60.0),
            y_ticks: y.ticks(BOTTOM, last_y, 28.0),
            series,
            has_diagonal: self.style == Style::Scatter,
            timeout_key,
            width,
            height: LEGEND_TOP + cell.div_ceil(columns) as f64 * LEGEND_LINE,
        })
    }

    /// The line through the points, and that which leads on to the first timeout.
    fn paths(&self, points: &[Point]) -> (String, String) {
        let joined = points
            .iter()
            .filter(|point| !point.is_timeout && self.style != Style::Scatter);
        let steps = joined
            .enumerate()
            .map(|(position, Point { x, y, .. })| match position {
                0 => format!("M{x} {y}"),
                _ if self.style == Style::Staircase => format!("H{x} V{y}"),
                _ => format!("L{x} {y}"),
            });
        let timeout = points
            .iter()
            .tuple_windows()
            .find(|(_, next)| next.is_timeout && self.style != Style::Scatter);
        let tail = timeout
            .map(|(last, next)| format!("M{} {}L{} {}", last.x, last.y, next.x, next.y))
            .unwrap_or_default();
        (steps.format(" ").to_string(), tail)
    }
}
