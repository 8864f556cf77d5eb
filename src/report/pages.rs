//! SVG and HTML, from templates that escape everything put into them. No page loads anything.

use std::collections::HashMap;

use itertools::Itertools;
use minijinja::{AutoEscape, Environment};
use serde::Serialize;
use serde_json::{Value, json};

use super::artwork;
use super::contents::{Contents, shows_every_row};
use super::error::RenderError;
use super::layout::{NARROW, Plot, WIDE};
use super::notes::facts;
use super::plot::PlotData;
use super::table::Table;
use super::view::View;
use crate::analysis::trace::{Event, Glossary, Trace};
use crate::problem::{Problem, Rule, Solution, Square};
use crate::search::Family;
use crate::words::{counted, printable};

const TEMPLATES: [(&str, &str); 12] = [
    ("heat-map.svg", include_str!("templates/heat-map.svg")),
    ("walls.svg", include_str!("templates/walls.svg")),
    ("regions.svg", include_str!("templates/regions.svg")),
    ("plot.svg", include_str!("templates/plot.svg")),
    ("plots.svg", include_str!("templates/plots.svg")),
    ("boards.svg", include_str!("templates/boards.svg")),
    ("account.html", include_str!("templates/account.html")),
    ("comparison.html", include_str!("templates/comparison.html")),
    ("report.html", include_str!("templates/report.html")),
    ("trace.html", include_str!("templates/trace.html")),
    ("page.css", include_str!("templates/page.css")),
    ("trace.css", include_str!("templates/trace.css")),
];

const PLAYER: [&str; 9] = [
    include_str!("templates/player/address.js"),
    include_str!("templates/player/groups.js"),
    include_str!("templates/player/recording.js"),
    include_str!("templates/player/marks.js"),
    include_str!("templates/player/board.js"),
    include_str!("templates/player/charts.js"),
    include_str!("templates/player/graph.js"),
    include_str!("templates/player/card.js"),
    include_str!("templates/player/player.js"),
];

pub(super) const MAX_PICTURE_N: usize = 200;

pub(super) fn fill(template: &str, values: Value) -> Result<String, RenderError> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    for (name, source) in TEMPLATES {
        environment
            .add_template(name, source)
            .map_err(RenderError::of)?;
    }
    let page = environment
        .get_template(template)
        .and_then(|page| page.render(minijinja::value::Serde(values)));
    // XML 1.0 cannot represent these characters, even with escapes.
    let is_forbidden = |sign: char| matches!(sign, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    Ok(page
        .map_err(RenderError::of)?
        .replace(is_forbidden, "\u{FFFD}")
        + "\n")
}

fn laid_out(plots_data: &[PlotData], width: f64) -> Vec<Plot> {
    plots_data
        .iter()
        .map(|plot_data| plot_data.lay_out(width))
        .collect()
}

/// All plots of a comparison, one below the other.
pub(super) fn plots(view: &View<'_>, contents: &Contents) -> Result<String, RenderError> {
    let plots = laid_out(&contents.plots, WIDE);
    let tops = plots
        .iter()
        .scan(0.0, |top, plot| {
            Some(std::mem::replace(top, *top + plot.height))
        })
        .collect_vec();
    let height = plots.iter().map(|plot| plot.height).sum::<f64>().max(60.0);
    let problems = view
        .comparison
        .results
        .iter()
        .map(|row| printable(&row.subject.problem))
        .unique()
        .join(", ");
    fill(
        "plots.svg",
        json!({ "plots": plots, "tops": tops, "height": height, "problems": problems, "rules": view.rules() }),
    )
}

pub(super) fn findings(
    template: &str,
    view: &View<'_>,
    contents: &Contents,
) -> Result<String, RenderError> {
    let (rows, others): (Vec<&Table>, Vec<&Table>) = contents
        .tables
        .iter()
        .partition(|table| shows_every_row(table));
    let places = view
        .comparison
        .environments()
        .map(facts)
        .unique_by(|facts| {
            facts
                .iter()
                .filter(|(name, _)| !["Date", "Command"].contains(name))
                .cloned()
                .collect_vec()
        });
    let values = json!({
    "rules": view.rules(),
    "verdict": contents.verdict,
    "tone": view.tone(),
    "notes": contents.notes,
    "tables": others,
        "has_intervals": others.iter().flat_map(|table| &table.columns).any(|column| column.name.ends_with("interval")),
    "rows": rows,
    "folds_rows": view.is_large_set && !others.is_empty(),
    "plots": laid_out(&contents.plots, WIDE),
    "narrow_plots": laid_out(&contents.plots, NARROW),
    "environments": places.collect_vec(),
    });
    fill(template, values)
}

/// Solutions for a slide, each with its caption, as SVG. It goes up to n = 200.
pub fn picture(problem: &Problem, solutions: &[(Solution, String)]) -> Result<String, RenderError> {
    let boards = solutions
        .iter()
        .map(|(solution, caption)| (solution.queens().collect(), caption.as_str()));
    draw_boards(problem, &boards.collect_vec())
}

/// Draws an unsolved puzzle as SVG: its regions, blocked squares and pre-placed pieces.
pub(crate) fn puzzle_picture(problem: &Problem) -> Result<String, RenderError> {
    let stars = problem.rules().stored().stars;
    let caption =
        stars.map(|stars| format!("{} per row, column and region", counted(stars, "star")));
    draw_boards(
        problem,
        &[(problem.queens().to_vec(), &caption.unwrap_or_default())],
    )
}

/// The title of a picture of this problem.
pub(super) fn title(problem: &Problem) -> String {
    if problem.is_default() {
        format!("{} queens", problem.n())
    } else {
        format!(
            "{}, {}",
            problem.rules().stored().title(),
            problem.size().label()
        )
    }
}

/// Draws each board, with its pieces and its caption.
fn draw_boards(
    problem: &Problem,
    solutions: &[(Vec<Square>, &str)],
) -> Result<String, RenderError> {
    if problem.size().side() > MAX_PICTURE_N {
        return Err(RenderError::of(format!(
            "a picture supports sizes up to n = {MAX_PICTURE_N}; use a smaller board"
        )));
    }

    let indices =
        |squares: &mut dyn Iterator<Item = Square>| squares.map(Square::indices).collect_vec();
    let boards = solutions
        .iter()
        .map(|(pieces, caption)| json!({ "queens": indices(&mut pieces.iter().copied()), "caption": caption }));
    let columns = (solutions.len() * 4 / 3)
        .isqrt()
        .clamp(solutions.len().clamp(1, 4), 12);
    let values = json!({
        "n": problem.n(), "width": problem.width(), "walls": artwork::walls(problem),
        "title": title(problem), "crown": artwork::outline(problem.rules().piece()),
        "regions": artwork::regions(problem),
        "columns": columns,
        "rows": solutions.len().div_ceil(columns).max(1),
        "givens": indices(&mut problem.queens().iter().copied()),
        "blocks": indices(&mut problem.blocked_squares().unique()),
        "boards": boards.collect_vec(),
    });
    fill("boards.svg", values)
}

/// The page that plays traces. It only replays what it is given, and searches nothing itself.
pub(crate) fn trace(
    name: &str,
    problem: &Problem,
    traces: &[Trace],
) -> Result<String, RenderError> {
    // A search repeats itself, so each distinct event is stored once.
    let mut positions = HashMap::new();
    let mut runs = Vec::new();
    for trace in traces {
        let mut steps = Vec::with_capacity(trace.events.len());
        for event in &trace.events {
            let next = positions.len();
            steps.push(
                positions
                    .entry((
                        &event.text,
                        &event.literals,
                        event.level,
                        &event.squares,
                        &event.group,
                        (event.row, event.col),
                    ))
                    .or_insert((next, event))
                    .0,
            );
        }
        let style = match trace.family {
            _ if trace.events.iter().any(|event| event.level.is_some()) => "solver",
            _ if trace.events.iter().any(|event| event.states.is_some()) => "layers",
            Family::Sat => "oracle",
            Family::Local => "local",
            _ if trace.events.iter().any(|event| event.from.is_some()) => "local",
            _ => "tree",
        };
        runs.push(Replay {
            about: trace,
            style,
            glossary: trace.glossary.as_ref(),
            steps,
        });
    }
    let events = positions
        .into_values()
        .sorted_by_key(|&(position, _)| position)
        .map(|(_, event)| event)
        .collect();
    let data = Data {
        n: problem.n(),
        width: problem.width(),
        walls: artwork::walls(problem),
        piece: problem.rules().piece().name(),
        outline: artwork::outline(problem.rules().piece()),
        regions: artwork::regions(problem),
        rules: artwork::groups(problem, |rule| rule.at_most < Rule::UNBOUNDED)?,
        givens: problem.queens(),
        blocks: problem.blocked_squares().unique().collect(),
        events,
        runs: &runs,
    };
    // Only `<` could end the script element that holds it.
    let data = serde_json::to_string(&data)
        .map_err(RenderError::of)?
        .replace('<', "\\u003c");
    let cards = runs
        .iter()
        .map(|run| json!({ "about": run.about, "style": run.style }))
        .collect_vec();
    let title = match problem.rules() {
        rules if rules.are_default() => "N-queens".to_owned(),
        rules => printable(&rules.stored().title()),
    };
    fill(
        "trace.html",
        json!({ "title": title, "name": printable(name), "runs": cards, "data": data, "script": PLAYER.join("\n") }),
    )
}

#[derive(Serialize)]
struct Data<'a> {
    n: usize,
    width: usize,
    walls: Value,
    piece: &'static str,
    outline: &'static str,
    regions: Value,
    /// The rules that have an upper bound.
    rules: Value,
    givens: &'a [Square],
    blocks: Vec<Square>,
    events: Vec<&'a Event>,
    runs: &'a [Replay<'a>],
}

#[derive(Serialize)]
struct Replay<'a> {
    about: &'a Trace,
    style: &'static str,
    glossary: Option<&'a Glossary>,
    /// Positions in the events.
    steps: Vec<usize>,
}
