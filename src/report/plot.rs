//! A plot before any format has laid it out: its points are in their own units.

use itertools::Itertools;
use serde::Serialize;

use crate::compare::statistics::Bounds;

/// They can be told apart with any kind of colour blindness, and on a dark page.
pub(super) const COLOURS: [[u8; 3]; 7] = [
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0xb0, 0x4f, 0x8c],
    [0xb8, 0x86, 0x0b],
    [0x3f, 0xa3, 0xd8],
    [0x7a, 0x63, 0xd0],
];

pub(super) struct PlotData {
    /// The name for `--only`.
    pub(super) name: &'static str,
    pub(super) title: String,
    pub(super) x: (String, Scale),
    pub(super) y: (String, Scale),
    pub(super) style: Style,
    pub(super) curves: Vec<Curve>,
}

/// How values map to an axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Whole,
    /// With a line at 50.
    Percent,
    /// Logarithmic, as is the next.
    Amount,
    Seconds,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Lines,
    Staircase,
    /// Points alone, on two equal axes.
    Scatter,
}

pub(super) struct Curve {
    pub(super) label: String,
    pub(super) points: Vec<Point>,
    pub(super) bands: Vec<Band>,
}

#[derive(Clone, Serialize)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) mark: Mark,
    pub(super) tip: String,
}

/// The kind of a point. A line joins only answers, because a line between other points would
/// suggest values that are not known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Mark {
    Answer,
    Timeout,
    GaveUp,
    AtLeast,
}

/// An interval, or the range that undecided instances leave, at each x.
pub(super) struct Band {
    pub(super) is_undecided: bool,
    pub(super) spans: Vec<(f64, Bounds)>,
}

impl Scale {
    pub(super) fn is_linear(self) -> bool {
        matches!(self, Self::Whole | Self::Percent)
    }

    fn has_room_for(self, value: f64) -> bool {
        value.is_finite() && (self.is_linear() || value > 0.0)
    }
}

impl Mark {
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Answer => "",
            Self::Timeout => "timeout",
            Self::GaveUp => "some gave up",
            Self::AtLeast => "at least",
        }
    }
}

impl Band {
    pub(super) fn key(&self) -> &'static str {
        if self.is_undecided {
            "undecided"
        } else {
            "95% interval"
        }
    }

    /// Returns the outline, which runs along the lower ends and back along the upper ends.
    pub(super) fn outline(&self) -> impl Iterator<Item = (f64, f64)> {
        let edge = |end: usize| self.spans.iter().map(move |&(x, bounds)| (x, bounds[end]));
        edge(0).chain(edge(1).rev())
    }
}

impl Curve {
    pub(super) fn new(label: &str, points: Vec<Point>) -> Self {
        Self {
            label: label.to_owned(),
            points,
            bands: Vec::new(),
        }
    }

    /// Builds a curve with a band along each run of points whose interval has two finite ends.
    pub(super) fn with_intervals(label: &str, points: Vec<(Point, Option<Bounds>)>) -> Self {
        let span = |(point, interval): &(Point, Option<Bounds>)| {
            Some((point.x, interval.filter(|[_, high]| high.is_finite())?))
        };
        let spans = points.iter().map(span).collect_vec();
        let stretches = spans
            .split(Option::is_none)
            .filter(|stretch| !stretch.is_empty());
        let band = |stretch: &[Option<_>]| Band {
            is_undecided: false,
            spans: stretch.iter().flatten().copied().collect(),
        };
        Self {
            bands: stretches.map(band).collect(),
            ..Self::new(label, points.into_iter().map(|(point, _)| point).collect())
        }
    }
}

impl PlotData {
    /// Creates the plot, and keeps only the points that its axes can show.
    pub(super) fn new(
        title: String,
        [x, y]: [(String, Scale); 2],
        style: Style,
        mut curves: Vec<Curve>,
    ) -> Self {
        for curve in &mut curves {
            curve
                .points
                .retain(|point| x.1.has_room_for(point.x) && y.1.has_room_for(point.y));
            curve
                .bands
                .retain(|band| band.outline().all(|(_, end)| y.1.has_room_for(end)));
        }
        curves.retain(|curve| !curve.points.is_empty());
        Self {
            name: "",
            title,
            x,
            y,
            style,
            curves,
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        self.curves.iter().flat_map(|curve| &curve.points)
    }

    pub(super) fn has_points(&self) -> bool {
        !self.curves.is_empty()
    }

    /// The marks that a legend has to explain.
    pub(super) fn marks(&self) -> impl Iterator<Item = Mark> {
        self.points()
            .map(|point| point.mark)
            .filter(|&mark| mark != Mark::Answer)
            .sorted()
            .dedup()
    }

    /// A band of each kind.
    pub(super) fn kinds_of_band(&self) -> impl Iterator<Item = &Band> {
        self.curves
            .iter()
            .flat_map(|curve| &curve.bands)
            .unique_by(|band| band.is_undecided)
    }
}
