//! Plots for `\input`, with the pgfplots package.

use itertools::Itertools;

use super::error::RenderError;
use super::latex_text::escaped;
use super::plot::{Band, COLOURS, Curve, Mark, PlotData, Scale, Style};
use crate::words::{printable, shortened};

/// TeX holds a plot in a memory of fixed size.
const MAX_POINTS: usize = 4_000;
/// This many letters fit across a page. The next constant is for a vertical axis.
const ACROSS: usize = 56;
const UP: usize = 34;

const SHAPES: [&str; 5] = ["*", "square*", "triangle*", "diamond*", "pentagon*"];
const DASHES: [&str; 3] = ["solid", "dashed", "dotted"];

pub(super) const NEEDS: &str = "% Needs \\usepackage{pgfplots}.\n";

/// Renders the plots one below the other.
pub(super) fn render(plots_data: &[PlotData]) -> Result<String, RenderError> {
    let pictures: Vec<String> = plots_data.iter().map(picture).try_collect()?;
    Ok(pictures.join("\\par\n"))
}

fn picture(plot_data: &PlotData) -> Result<String, RenderError> {
    if plot_data.points().count() > MAX_POINTS {
        return Err(RenderError::asked(format!(
            "{} has over {MAX_POINTS} points, which is too many for TeX; choose some with --contender, or use --format svg",
            plot_data.name
        )));
    }
    let mut lines = vec![format!(
        "% {}\n\\noindent\\begin{{tikzpicture}}\n\\begin{{axis}}[{}]",
        plot_data.title,
        options(plot_data)
    )];
    let guide = |ends: [(f64, f64); 2]| plot("gray, dashed, forget plot", ends);
    if plot_data.y.1 == Scale::Percent {
        let (left, right) = plot_data
            .points()
            .map(|point| point.x)
            .minmax()
            .into_option()
            .unwrap_or_default();
        lines.push(guide([(left, 50.0), (right, 50.0)]));
    } else if plot_data.style == Style::Scatter {
        let (low, high) = plot_data
            .points()
            .flat_map(|point| [point.x, point.y])
            .minmax()
            .into_option()
            .unwrap_or_default();
        lines.push(guide([(low, low), (high, high)]));
    }
    for (index, curve) in plot_data.curves.iter().enumerate() {
        lines.extend(plots(curve, index, plot_data.style));
    }
    let key = |style: &str, text: &str| {
        format!(
            "\\addlegendimage{{{style}}}\\addlegendentry{{{}}}",
            escaped(text)
        )
    };
    lines.extend(plot_data.marks().map(|mark| key(sign(mark), mark.key())));
    lines.extend(plot_data.kinds_of_band().map(|band| {
        key(
            &format!("area legend, fill=black, {}", shade(band)),
            band.key(),
        )
    }));
    Ok(lines.join("\n") + "\n\\end{axis}\n\\end{tikzpicture}\n")
}

fn options(plot_data: &PlotData) -> String {
    let mut options = vec![
        "compat=1.5, scale only axis, width=0.8\\linewidth, height=0.42\\linewidth, unbounded coords=jump".to_owned(),
        "font=\\footnotesize, ymajorgrids, grid style={black!12}, scaled ticks=false".to_owned(),
    ];
    for (axis, (name, scale), room) in [("x", &plot_data.x, ACROSS), ("y", &plot_data.y, UP)] {
        let unit = match scale {
            Scale::Seconds => " in s",
            Scale::Percent => " in \\%",
            _ => "",
        };
        let name = escaped(&shortened(
            &printable(name.trim_end_matches(" (log scale)")),
            room,
        ));
        options.push(format!("{axis}label={{{name}{unit}}}"));
        options.extend((!scale.is_linear()).then(|| format!("{axis}mode=log")));
        options.extend((*scale == Scale::Percent).then(|| format!("{axis}min=-3, {axis}max=103")));
    }
    let longest = plot_data
        .curves
        .iter()
        .map(|curve| curve.label.chars().count())
        .fold(12, usize::max);
    options.push(format!(
        "legend style={{at={{(0.5,0)}}, yshift=-3em, anchor=north, draw=none}}, legend cell align=left, legend columns={}",
        ((ACROSS + 8) / (longest + 8)).max(1)
    ));
    format!("\n  {}", options.join(",\n  "))
}

fn plots(curve: &Curve, index: usize, style: Style) -> Vec<String> {
    let [red, green, blue] = COLOURS[index % COLOURS.len()];
    let colour = format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}");
    let band = |band: &Band| {
        plot(
            &format!("fill={colour}, {}, forget plot", shade(band)),
            band.outline(),
        )
    };
    let mut lines = curve.bands.iter().map(band).collect_vec();
    let shape = SHAPES[index % SHAPES.len()];
    let dashes = DASHES[index / SHAPES.len() % DASHES.len()];
    let line = match style {
        Style::Lines => "mark size=1.6pt",
        Style::Staircase => "const plot, mark size=0.6pt",
        Style::Scatter => "only marks, mark size=1pt",
    };
    let look = format!("color={colour}, {dashes}, mark={shape}, mark options=solid, {line}");
    // pgfplots drops a plot that has no point, and with it its place in the legend.
    let label = escaped(&shortened(&printable(&curve.label), ACROSS));
    lines.push(format!(
        "\\addlegendimage{{{look}}}\\addlegendentry{{{label}}}"
    ));
    for mark in curve.points.iter().map(|point| point.mark).sorted().dedup() {
        let own = curve.points.iter().map(|point| {
            (
                point.x,
                if point.mark == mark {
                    point.y
                } else {
                    f64::NAN
                },
            )
        });
        let look = if mark == Mark::Answer {
            look.clone()
        } else {
            format!("color={colour}, {}", sign(mark))
        };
        lines.push(plot(&format!("{look}, forget plot"), own));
    }
    lines
}

fn sign(mark: Mark) -> &'static str {
    match mark {
        Mark::Timeout => "only marks, mark=x, mark size=3pt",
        Mark::AtLeast => "only marks, mark=triangle, mark size=2.5pt",
        Mark::GaveUp | Mark::Answer => "only marks, mark=o, mark size=2.5pt",
    }
}

fn shade(band: &Band) -> &'static str {
    if band.is_undecided {
        "draw=none, fill opacity=0.35"
    } else {
        "draw=none, fill opacity=0.15"
    }
}

fn plot(look: &str, points: impl IntoIterator<Item = (f64, f64)>) -> String {
    let number = |value: f64| (value as f32).to_string().to_lowercase();
    let points = points
        .into_iter()
        .map(|(x, y)| format!("({},{})", number(x), number(y)));
    let lines = points
        .chunks(8)
        .into_iter()
        .map(|mut line| line.join(" "))
        .join("\n  ");
    format!("\\addplot[{look}] coordinates {{\n  {lines}}};")
}
