//! The geometry of the plots. `templates/plot.svg` draws it.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use super::figures::{duration, grouped};
use super::plot::{Band, COLOURS, Mark, PlotData, Point, Scale, Style};
use crate::words::{printable, shortened};

pub(super) const WIDE: f64 = 650.0;
/// The width for a phone, where the wide plot would shrink until its text is unreadable.
pub(super) const NARROW: f64 = 370.0;
const LEFT: f64 = 76.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 340.0;
const LEGEND_TOP: f64 = 412.0;
const LEGEND_LINE: f64 = 22.0;
const LETTER_WIDTH: f64 = 7.5;
/// The distance by which overlapping marks are moved apart.
const DODGE: f64 = 14.0;
const MAX_DODGED: f64 = 126.0;

#[derive(Serialize)]
pub(super) struct Plot {
    title: String,
    x_name: String,
    y_name: String,
    frame: [f64; 4],
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    series: Vec<Series>,
    /// The diagonal of a scatter plot, or the line at 50%.
    guide: String,
    /// What the legend explains besides the series: a kind of mark or of band, its words and its
    /// place.
    keys: Vec<(Option<Mark>, &'static str, (f64, f64))>,
    width: f64,
    pub(super) height: f64,
}

#[derive(Serialize)]
struct Series {
    label: String,
    /// The label in the lines of the legend.
    lines: Vec<String>,
    key: (f64, f64),
    colour: String,
    path: String,
    /// The path to and from the points that are not answers.
    tail: String,
    /// The words for each, and its outline.
    bands: Vec<(&'static str, String)>,
    points: Vec<Point>,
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
        self.scale.is_linear()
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
        let span = self.high - self.low;
        let most = (to - from).abs() / room;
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

fn in_lines(text: &str, width: f64) -> Vec<String> {
    textwrap::wrap(&printable(text), (width / LETTER_WIDTH) as usize)
        .into_iter()
        .map(Into::into)
        .collect()
}

impl PlotData {
    pub(super) fn lay_out(&self, width: f64) -> Plot {
        let points = || self.points();
        let right = width - 24.0;
        let [x, y] = match self.style {
            Style::Scatter => {
                [Axis::new(self.x.1, points().flat_map(|point| [point.x, point.y])); 2]
            }
            style => {
                let heights = points()
                    .map(|point| point.y)
                    .chain(
                        self.curves
                            .iter()
                            .flat_map(|curve| &curve.bands)
                            .flat_map(Band::outline)
                            .map(|(_, y)| y),
                    )
                    .chain((style == Style::Staircase).then_some(0.0));
                [
                    Axis::new(self.x.1, points().map(|point| point.x)),
                    Axis::new(self.y.1, heights),
                ]
            }
        };

        let indent = if width < WIDE { 8.0 } else { LEFT };
        let longest = self
            .curves
            .iter()
            .map(|curve| curve.label.chars().count())
            .fold(12, usize::max);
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

        // A timeout only means "more than this", so overlapping crosses are moved further in that
        // direction.
        let place_of = |point: &Point| {
            (point.mark == Mark::Timeout && self.style != Style::Scatter)
                .then_some((point.x.to_bits(), point.y.to_bits()))
        };
        let stacked = points()
            .filter_map(place_of)
            .counts()
            .into_values()
            .max()
            .unwrap_or(1) as f64
            - 1.0;
        let dodge = DODGE.min(MAX_DODGED / stacked);
        let [across, up] = if self.style == Style::Staircase {
            [dodge, 0.0]
        } else {
            [0.0, dodge]
        };
        let last_x = right - stacked * across;
        let last_y = TOP + stacked * up;

        let mut crosses = HashMap::new();
        let mut series = Vec::new();
        let place =
            |(across, up): (f64, f64)| (x.place(across, LEFT, last_x), y.place(up, BOTTOM, last_y));
        for (curve, [red, green, blue]) in self.curves.iter().zip(COLOURS.iter().cycle()) {
            let mut placed = |point: &Point| {
                let earlier = place_of(point).map_or(0.0, |place| {
                    *crosses
                        .entry(place)
                        .and_modify(|count| *count += 1.0)
                        .or_insert(0.0)
                });
                let (x, y) = place((point.x, point.y));
                Point {
                    x: x + earlier * across,
                    y: y - earlier * up,
                    ..point.clone()
                }
            };
            let points = curve.points.iter().map(&mut placed).collect_vec();
            let lines = in_lines(&curve.label, width - indent - 40.0);
            let (path, tail) = self.paths(&points);
            let outline = |band: &Band| {
                band.outline()
                    .map(place)
                    .map(|(x, y)| format!("{x} {y}"))
                    .join(" ")
            };
            series.push(Series {
                label: printable(&curve.label),
                colour: format!("#{red:02x}{green:02x}{blue:02x}"),
                bands: curve
                    .bands
                    .iter()
                    .map(|band| (band.key(), outline(band)))
                    .collect(),
                key: next_key(lines.len()),
                lines,
                path,
                tail,
                points,
            });
        }
        let marks = self.marks().map(|mark| (Some(mark), mark.key()));
        let keys = marks.chain(self.kinds_of_band().map(|band| (None, band.key())));
        let keys = keys
            .map(|(mark, words)| (mark, words, next_key(1)))
            .collect();
        let guide = match (self.style, self.y.1) {
            (Style::Scatter, _) => format!("M{LEFT} {BOTTOM}L{right} {TOP}"),
            (_, Scale::Percent) => format!("M{LEFT} {}H{right}", y.place(50.0, BOTTOM, last_y)),
            _ => String::new(),
        };
        let in_one_line =
            |name: &str, room: f64| shortened(&printable(name), (room / LETTER_WIDTH) as usize);
        Plot {
            title: self.title.clone(),
            x_name: in_one_line(&self.x.0, width - 40.0),
            y_name: in_one_line(&self.y.0, BOTTOM),
            frame: [LEFT, right, TOP, BOTTOM],
            x_ticks: x.ticks(LEFT, last_x, 60.0),
            y_ticks: y.ticks(BOTTOM, last_y, 28.0),
            series,
            guide,
            keys,
            width,
            height: LEGEND_TOP + cell.div_ceil(columns) as f64 * LEGEND_LINE,
        }
    }

    /// Returns the line between answers, and the line between all other neighbouring points.
    fn paths(&self, points: &[Point]) -> (String, String) {
        let mut path = String::new();
        let mut tail = String::new();
        let mut is_under_way = false;
        for (from, to) in points
            .iter()
            .tuple_windows()
            .filter(|_| self.style != Style::Scatter)
        {
            let is_joined = from.mark == Mark::Answer && to.mark == Mark::Answer;
            let line = if is_joined { &mut path } else { &mut tail };
            if !(is_joined && is_under_way) {
                *line += &format!("M{} {}", from.x, from.y);
            }
            *line += &match self.style {
                Style::Staircase => format!("H{}V{}", to.x, to.y),
                _ => format!("L{} {}", to.x, to.y),
            };
            is_under_way = is_joined;
        }
        (path, tail)
    }
}
