//! A count that is broken down by pieces or by square, as a table and as a heat map.

use itertools::Itertools;
use serde_json::json;

use super::artwork;
use super::error::RenderError;
use super::pages::{self, MAX_PICTURE_N};
use crate::Count;
use crate::problem::Problem;
use crate::search::Breakdown;

/// The squares of a larger board are too small to hold a number.
const MAX_LABELLED_N: usize = 32;
/// If some count is larger, the squares show percentages instead.
const MAX_LABEL: u64 = 999_999;
/// The colours of the heat map, from the fewest solutions to the most.
const PALEST: [f64; 3] = [247.0, 251.0, 255.0];
const DARKEST: [f64; 3] = [8.0, 69.0, 148.0];

/// Returns the table as text, with its columns aligned on the right.
pub(crate) fn table(breakdown: &Breakdown) -> String {
    let rows: Vec<Vec<String>> = match breakdown {
        Breakdown::ByPieces(rows) => {
            let rows = rows
                .iter()
                .map(|row| vec![row.pieces.to_string(), row.count.to_string()]);
            [vec!["pieces".to_owned(), "solutions".to_owned()]]
                .into_iter()
                .chain(rows)
                .collect()
        }
        Breakdown::BySquare(rows) => rows
            .iter()
            .map(|row| row.iter().map(Count::to_string).collect())
            .collect(),
    };
    let columns = 0..rows.first().map_or(0, Vec::len);
    let widths = columns
        .map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0))
        .collect_vec();
    let line = |row: &Vec<String>| {
        let mut cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| " ".repeat(width - cell.len()) + cell);
        cells.join("  ") + "\n"
    };
    rows.iter().map(line).collect()
}

/// Draws the board as SVG. The more of the `total` solutions have a piece on a square, the darker
/// it is.
pub(crate) fn heat_map(
    problem: &Problem,
    counts: &[Vec<Count>],
    total: &Count,
) -> Result<String, RenderError> {
    let size = problem.size();
    let count_on = |square| {
        let (row, col) = crate::Square::indices(square);
        &counts[row][col]
    };
    // A pre-placed piece is in every solution, and would make all other squares pale.
    let highest = size
        .squares()
        .filter(|&square| !problem.is_given(square))
        .map(count_on)
        .max()
        .cloned()
        .unwrap_or_default();
    let label = |count: &Count| {
        if highest <= MAX_LABEL {
            count.to_string()
        } else {
            percentage(count, total)
        }
    };
    let squares = size.squares().map(|square| {
        let count = count_on(square);
        let shade = count.min(&highest).share_of(&highest);
        json!({
            "at": square.indices(),
            "fill": colour(shade),
            "is_dark": shade > 0.55,
            "is_given": problem.is_given(square),
            "label": (size.side() <= MAX_LABELLED_N).then(|| label(count)),
            "title": format!("{square}: {count}"),
        })
    });
    let piece = problem.rules().piece().name();
    let values = json!({
        "n": problem.n(),
        "width": problem.width(),
        "title": pages::title(problem),
        "caption": format!("Solutions with a {piece} on each square, out of {}", abbreviated(total)),
        "squares": squares.collect_vec(),
        "scale": [colour(0.0), colour(1.0)],
        "ends": [label(&Count::default()), label(&highest)],
        "crown": artwork::outline(problem.rules().piece()),
        "walls": artwork::walls(problem),
        "regions": artwork::regions(problem),
        "blocks": problem.blocked_squares().unique().map(|square| square.indices()).collect_vec(),
    });
    pages::fill("heat-map.svg", values)
}

/// Returns an error if the board is too large for a heat map.
pub(crate) fn check_drawable(problem: &Problem) -> Result<(), RenderError> {
    if problem.size().side() > MAX_PICTURE_N {
        return Err(RenderError::asked(format!(
            "a heat map can have at most {MAX_PICTURE_N} rows and columns; use --format text or json"
        )));
    }
    Ok(())
}

fn percentage(count: &Count, total: &Count) -> String {
    match 100.0 * count.share_of(total) {
        _ if *count == 0 => "0".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

/// A count that is too long for a caption is cut to its first three digits.
fn abbreviated(count: &Count) -> String {
    let digits = count.to_string();
    if digits.len() <= 20 {
        return digits;
    }
    format!(
        "about {}.{} × 10^{}",
        &digits[..1],
        &digits[1..3],
        digits.len() - 1
    )
}

fn colour(shade: f64) -> String {
    let channel = |channel: usize| {
        (PALEST[channel] + shade * (DARKEST[channel] - PALEST[channel])).round() as u8
    };
    format!("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2))
}
