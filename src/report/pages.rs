//! SVG and HTML, from templates that escape everything put into them. No page loads anything.

use std::collections::HashMap;

use itertools::Itertools;
use minijinja::{AutoEscape, Environment};
use serde_json::{Value, json};

use super::error::RenderError;
use super::plot;
use super::summary::{Summary, View, facts};
use super::table::Cell;
use crate::analysis::trace::Trace;
use crate::compare::Comparison;
use crate::problem::{Problem, Solution, Square};
use crate::words::printable;

const TEMPLATES: [(&str, &str); 7] = [
    ("plot.svg", include_str!("templates/plot.svg")),
    ("plots.svg", include_str!("templates/plots.svg")),
    ("boards.svg", include_str!("templates/boards.svg")),
    ("report.html", include_str!("templates/report.html")),
    ("trace.html", include_str!("templates/trace.html")),
    ("page.css", include_str!("templates/page.css")),
    ("trace.css", include_str!("templates/trace.css")),
];

const TRACE_SCRIPT: &str = include_str!("templates/trace.js");

/// A crown in a square of side 100, so that no font is needed to show a queen.
const CROWN: &str = "M24 70 15 30l19 19 4-27 12 24 12-24 4 27 19-19-9 40zM24 74h52v9H24z";

fn fill(template: &str, values: Value) -> Result<String, RenderError> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).map_err(RenderError::of)?;
    }
    let page =
        environment.get_template(template).and_then(|page| page.render(minijinja::value::Serde(values)));
    // No escape can carry these in XML 1.0.
    let is_forbidden = |sign: char| matches!(sign, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    Ok(page.map_err(RenderError::of)?.replace(is_forbidden, "\u{FFFD}") + "\n")
}

/// All plots of a comparison, one below the other.
pub(super) fn plots(comparison: &Comparison) -> Result<String, RenderError> {
    let plots = plot::plots(comparison);
    let tops =
        plots.iter().scan(0.0, |top, plot| Some(std::mem::replace(top, *top + plot.height))).collect_vec();
    let height = plots.iter().map(|plot| plot.height).sum::<f64>().max(60.0);
    let problems = comparison.results.iter().map(|row| printable(&row.subject.problem)).unique().join(", ");
    fill("plots.svg", json!({ "plots": plots, "tops": tops, "height": height, "problems": problems }))
}

pub(super) fn report(comparison: &Comparison) -> Result<String, RenderError> {
    let steps = View::new(comparison).growth_steps();
    let sizes = steps.iter().flat_map(|(_, steps)| steps).map(|&(n, _)| n).sorted().dedup().collect_vec();
    let factors = |steps: &[(usize, f64)]| {
        let factor =
            |size: &usize| steps.iter().find(|(n, _)| n == size).map(|&(_, factor)| Cell::Factor(factor));
        sizes.iter().map(|size| factor(size).unwrap_or_default()).collect_vec()
    };
    let growth = steps.iter().map(|(label, steps)| (printable(label), factors(steps))).collect_vec();
    let values = json!({
        "summary": Summary::without_growth(comparison),
        "is_wrong": comparison.has_wrong_answer(),
        "plots": plot::plots(comparison),
        "sizes": sizes,
        "growth": growth,
        "environments": comparison.environments().map(facts).collect_vec(),
    });
    fill("report.html", values)
}

/// Solutions for a slide, each with its caption.
pub(crate) fn boards(problem: &Problem, solutions: &[(Solution, String)]) -> Result<String, RenderError> {
    let indices = |squares: &mut dyn Iterator<Item = Square>| squares.map(Square::indices).collect_vec();
    let boards = solutions
        .iter()
        .map(|(solution, caption)| json!({ "queens": indices(&mut solution.queens()), "caption": caption }));
    let columns = (solutions.len() * 4 / 3).isqrt().clamp(solutions.len().clamp(1, 4), 12);
    let values = json!({
        "n": problem.n(),
        "crown": CROWN,
        "columns": columns,
        "rows": solutions.len().div_ceil(columns).max(1),
        "givens": indices(&mut problem.queens().iter().copied()),
        "blocks": indices(&mut problem.blocked_squares().unique()),
        "boards": boards.collect_vec(),
    });
    fill("boards.svg", values)
}

/// The page that plays traces. It only replays what it is given, and searches nothing itself.
pub(crate) fn trace(name: &str, problem: &Problem, traces: &[Trace]) -> Result<String, RenderError> {
    // A search repeats itself, so each distinct event is stored once.
    let (mut distinct, mut positions) = (Vec::new(), HashMap::new());
    let mut runs = Vec::new();
    for trace in traces {
        let mut steps = Vec::with_capacity(trace.events.len());
        for event in &trace.events {
            steps.push(*positions.entry((event.engine, &event.text)).or_insert_with(|| {
                distinct.push(event);
                distinct.len() - 1
            }));
        }
        runs.push(json!({ "about": trace, "steps": steps }));
    }
    let blocks = problem.blocked_squares().unique().collect_vec();
    let data = json!({ "n": problem.n(), "crown": CROWN, "givens": problem.queens(), "blocks": blocks, "events": distinct, "runs": runs });
    fill(
        "trace.html",
        json!({ "name": printable(name), "traces": traces, "data": data, "script": TRACE_SCRIPT }),
    )
}
