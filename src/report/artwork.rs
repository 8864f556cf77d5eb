//! The shapes from which a web page draws a problem. Pieces and regions are SVG paths, so that no
//! font is needed. A square has a side of 100.

use std::fmt::Write;

use serde_json::{Value, json};

use super::error::RenderError;
use crate::problem::{Piece, Problem, Rule, Square};

const MAX_MEMBERSHIPS: u64 = 2_000_000;

/// The colours of regions. They can repeat, because regions also have borders.
pub(crate) const TINTS: [&str; 12] = [
    "#f6c9a8", "#b9d7f2", "#c9e6b5", "#e3c6ea", "#f7eaa6", "#f4b8c1", "#b5e3dc", "#d8d2c4",
    "#c7c9f4", "#e4edcf", "#e0b98f", "#e9eef2",
];

pub(crate) fn outline(piece: Piece) -> &'static str {
    match piece {
        Piece::Queen => "M24 70 15 30l19 19 4-27 12 24 12-24 4 27 19-19-9 40zM24 74h52v9H24z",
        Piece::Rook => "M28 70l4-32-6-6V16h11v8h8v-8h10v8h8v-8h11v16l-6 6 4 32zM24 74h52v9H24z",
        Piece::Bishop => {
            "M36 70c-12-16-6-34 14-48 4 3 7 6 10 9L47 48l6 4 11-15c7 10 7 22 0 33zM44 16a6 6 0 1 0 0-.1zM24 74h52v9H24z"
        }
        Piece::Knight => {
            "M30 70c0-14 12-19 17-30-6 3-10 5-15 10l-11-8c6-10 11-17 18-21l1-9 8 7c20 2 28 22 24 51zM24 74h52v9H24z"
        }
        Piece::King => {
            "M30 70 20 46c8-10 20-8 26 0V31h-9v-8h9V13h8v10h9v8h-9v15c6-8 18-10 26 0L70 70zM24 74h52v9H24z"
        }
        Piece::Star => "M50 12l11 26 28 2-21 18 7 28-25-15-25 15 7-28-21-18 28-2z",
    }
}

/// The `stones` of all walls, and the `joints` between them.
pub(crate) fn walls(problem: &Problem) -> Value {
    let mut stones = String::new();
    let mut joints = String::new();
    for wall in problem.walls() {
        let (x, y) = (100 * wall.col.index(), 100 * wall.row.index());
        let _ = write!(stones, "M{x} {y}h100v100h-100z");
        let _ = write!(
            joints,
            "M{x} {y}m0 33h100m-100 34h100m-50-67v33m-25 0v34m50-34v34m-25 0v33"
        );
    }
    json!({ "stones": stones, "joints": joints })
}

/// The wanted rules with their `groups`. A square there is its position, row by row and from 0.
pub(crate) fn groups(
    problem: &Problem,
    is_wanted: fn(&&Rule) -> bool,
) -> Result<Value, RenderError> {
    let geometry = problem.geometry();
    let rules = problem.rules().list().iter().filter(is_wanted);
    if geometry.memberships(rules.clone()) > MAX_MEMBERSHIPS {
        return Err(RenderError::of(
            "the groups of these rules have over 2 million squares, which is too many to draw; \
             use a smaller board",
        ));
    }
    let describe = |rule: &Rule| {
        let groups = geometry.groups(rule, problem.size().squares().zip(0_usize..), &[]);
        json!({
            "name": rule.name,
            "line": rule.line,
            "words": rule.bounds(problem.rules().piece(), None),
            "relation": rule.relation(),
            "full": rule.in_a_full_group(problem.rules().piece()),
            "citation": rule.citation(),
            "room": rule.at_most.min(problem.size().area()),
            "groups": Vec::from_iter(groups.map(|group| group.members)),
        })
    };
    Ok(rules.map(describe).collect())
}

/// The `areas` of the regions, each with its tint and label; the `borders` between them; and the
/// `grid`.
pub(super) fn regions(problem: &Problem) -> Value {
    let (n, Some(regions)) = (problem.n(), problem.regions()) else {
        return Value::Null;
    };
    let mut areas = vec![String::new(); n];
    let mut borders = String::new();
    let mut grid = String::new();
    for square in Square::all(n) {
        let ((row, col), own) = (square.indices(), regions.of(square));
        let (x, y) = (100 * col, 100 * row);
        let _ = write!(areas[own], "M{x} {y}h100v100h-100z");
        for (before, side) in [
            (row.checked_sub(1).map(|row| Square::at(row, col)), "h100"),
            (col.checked_sub(1).map(|col| Square::at(row, col)), "v100"),
        ] {
            let is_border = before.is_some_and(|other| regions.of(other) != own);
            let _ = write!(
                if is_border { &mut borders } else { &mut grid },
                "M{x} {y}{side}"
            );
        }
    }
    // Colours follow the order of the labels, so that painting one square in the playground does
    // not change the colour of any other.
    let area = |(region, path)| {
        let label = regions.label(region);
        let rank = (0..n).filter(|&other| regions.label(other) < label).count();
        json!({ "path": path, "tint": TINTS[rank % TINTS.len()], "label": label })
    };
    json!({ "areas": Vec::from_iter(areas.iter().enumerate().map(area)), "borders": borders, "grid": grid })
}
